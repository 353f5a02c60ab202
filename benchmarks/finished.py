"""What the side-by-side benchmarks share: the tables of a run that `scale.py` made, and a stopwatch."""

import argparse
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

from clickalign.config.loading import load_config
from clickalign.pipeline.spark.session import start_spark
from clickalign.run.runner import input_bytes
from clickalign.run.work import Work
from clickalign.storage import Location


def arguments_for(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--run", type=Path, default=Path("out/benchmarks/run-1000000-1"), help="of scale.py")
    return parser


def finished_run(out: Path, name: str, config_file: Path | None = None) -> Work:
    """Reads the run's tables, and writes to an emptied folder of this name."""
    config, place = load_config(config_file or out / "config.yaml"), Location.of(out)
    summary = (place / "run.json").read_json()
    stages, size = summary["stages"], input_bytes(summary["inputs"])
    (place / name).remove()
    earlier = [place / "stages" / record["folder"] for record in stages.values()]
    return Work(config, place / name, earlier, cache(lambda: start_spark(config.spark, size)), stages)


def timed[Result](job: Callable[[], Result]) -> tuple[float, Result]:
    started = time.perf_counter()
    result = job()
    return time.perf_counter() - started, result
