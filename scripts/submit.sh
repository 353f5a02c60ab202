#!/usr/bin/env bash
# Runs a job on any Spark master, with the driver on this machine. docs/cluster.md has examples.
set -euo pipefail

if (($# < 2)); then
  cat >&2 <<'USAGE'
usage: scripts/submit.sh MASTER [spark-submit options] jobs/JOB.py CONFIG --out DIR [--set KEY=VALUE]...

  PYTHON           the Python that has clickalign (default: the checkout's .venv, else python3)
  EXECUTOR_PYTHON  the same minor version on the executors, with no packages (default: python3.X)
  PROFILE          a Spark properties file (default: the one in conf/ that fits MASTER)
  PACKAGES         more Maven coordinates, joined by commas, such as hadoop-aws
  JARS             local jars, joined by commas, in place of the GraphFrames download
  ARCHIVES         where the packed environment is kept (default: ~/.cache/clickalign)
USAGE
  exit 2
fi

root=$(cd "$(dirname "$0")/.." && pwd)
master=$1
shift
[[ -x $root/.venv/bin/python ]] && default_python=$root/.venv/bin/python || default_python=python3
python=${PYTHON:-$default_python}

facts=$("$python" -m clickalign.pipeline.spark.shipping facts)
{ read -r spark_home; read -r graphframes; read -r versioned_python; } <<<"$facts"
export SPARK_HOME=${SPARK_HOME:-$spark_home}

options=(--master "$master" --deploy-mode client --conf "spark.pyspark.driver.python=$python")
options+=(--conf spark.python.daemon.module=clickalign.pipeline.spark.worker)
if [[ -n ${JARS:-} ]]; then
  options+=(--jars "$JARS" ${PACKAGES:+--packages "$PACKAGES"})
else
  options+=(--packages "$graphframes${PACKAGES:+,$PACKAGES}")
fi

case $master in
  local*) profile=local ;;
  yarn) profile=yarn ;;
  k8s://*) profile=kubernetes ;;
  *) profile=standalone ;;
esac
options+=(--properties-file "${PROFILE:-$root/conf/$profile.conf}")

if [[ $profile == local ]]; then
  options+=(--conf "spark.pyspark.python=$python")
else
  archives=$("$python" -m clickalign.pipeline.spark.shipping pack "${ARCHIVES:-${XDG_CACHE_HOME:-$HOME/.cache}/clickalign}")
  options+=(
    --archives "$archives"
    --conf spark.executorEnv.PYTHONPATH=clickalign-code:clickalign-dependencies
    --conf "spark.pyspark.python=${EXECUTOR_PYTHON:-$versioned_python}"
  )
fi

exec "$SPARK_HOME/bin/spark-submit" "${options[@]}" "$@"
