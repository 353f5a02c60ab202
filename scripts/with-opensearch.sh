#!/usr/bin/env bash
# with-opensearch.sh COMMAND...: runs a command beside a scratch OpenSearch, and removes the server afterwards.
# The server listens on a free port of the loopback, and CLICKALIGN_TEST_OPENSEARCH holds its URL.
# Needs micromamba, which installs it from conda-forge, and Java 25.
set -euo pipefail
version=3.5.0
for program in micromamba java; do
  command -v $program >/dev/null || { echo "$0 needs $program on the PATH." >&2; exit 1; }
done

scratch=$(mktemp -d)
server=
trap '[ -z "$server" ] || { kill "$server" && wait "$server"; } 2>/dev/null || true; rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM

# It runs on the machine's Java, so the package's own is left out.
micromamba create --yes --quiet --no-deps --always-copy --prefix "$scratch/env" \
  --override-channels --channel conda-forge "opensearch=$version" >/dev/null
home=$scratch/env/libexec/opensearch
mkdir -p "$home"/{data,logs,plugins}

# OpenSearch refuses to run as root.
as_user=()
if [ "$(id -u)" = 0 ]; then
  chown -R nobody "$scratch"
  as_user=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
fi
java_home=$(java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java.home = //p')
(cd "$home" && exec ${as_user[@]+"${as_user[@]}"} env OPENSEARCH_JAVA_HOME="$java_home" \
  OPENSEARCH_JAVA_OPTS="-Xms512m -Xmx512m" OPENSEARCH_TMPDIR="$scratch" bin/opensearch \
  -Ediscovery.type=single-node -Enetwork.host=127.0.0.1 -Ehttp.port=0 -Etransport.port=0 -Enode.portsfile=true \
  -Ecluster.routing.allocation.disk.threshold_enabled=false) >"$scratch/server.log" 2>&1 &
server=$!

deadline=$((SECONDS + 180))
until [ -s "$home/logs/http.ports" ]; do
  if ! kill -0 "$server" 2>/dev/null || [ $SECONDS -gt $deadline ]; then
    echo "OpenSearch did not start. Its log ends with:" >&2
    tail -n 30 "$scratch/server.log" >&2
    exit 1
  fi
  sleep 0.5
done
CLICKALIGN_TEST_OPENSEARCH="http://$(head -n 1 "$home/logs/http.ports")" "$@"
