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
[[ -x $root/.venv/bin/python ]] && default_python=$root/.venv/bin/python || default_python=python3
exec "${PYTHON:-$default_python}" -m clickalign.pipeline.spark.shipping "$root/conf" "$@"
