"""One `clickalign run`, with each stage's time, shuffle and peak memory."""

import json
import os
import re
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil
import yaml

CHECKOUT = Path(__file__).resolve().parent.parent
GIGABYTE = 1e9
Sample = tuple[int, int, float]
"""The bytes of all processes, those of the Python driver, and the CPU seconds so far."""


def write_config(out: Path, checkout: Path, graph: Path, logs: list[Path]) -> None:
    """The default recipe, with the checkout's own film domain."""
    out.mkdir(parents=True, exist_ok=True)
    domain = checkout / "lib/clickalign/examples/movies/domain.yaml"
    config = {"graph": str(graph), "clicks": {"path": list(map(str, logs))}, "domain": str(domain)}
    (out / "config.yaml").write_text(yaml.dump(config))


def measured_run(out: Path, checkout: Path, *more: str) -> dict[str, dict[str, float]]:
    """By stage, and for the "whole run". `memory` is that of all processes; `driver` is the Python driver's."""
    events = out / f"events-{time.time_ns()}"
    events.mkdir(parents=True)
    logging = {"enabled": "true", "dir": events.as_uri(), "compress": "false", "rolling.enabled": "false"}
    conf = json.dumps({f"spark.eventLog.{key}": value for key, value in logging.items()})
    config, environment = out / "config.yaml", os.environ | {"PYTHONPATH": str(checkout / "lib")}
    # Another version may need other libraries.
    python = own if (own := checkout / ".venv/bin/python").exists() else sys.executable
    command = [python, "-m", "clickalign", "run", config, "--out", out, "--set", f"spark.conf={conf}"]
    started, stages, samples = time.time(), {}, []
    with subprocess.Popen(
        [*command, *more], stdout=subprocess.PIPE, text=True, cwd=out, env=environment
    ) as run:
        threading.Thread(target=_watch, args=(run, samples), daemon=True).start()
        seen = 0
        for line in run.stdout:
            if finished := re.fullmatch(r" +(\w+) +([\d.]+) s\n", line):
                name, seconds = finished.groups()
                stages[name] = {"seconds": float(seconds)} | _peaks(samples[max(0, seen - 1) :])
                seen = len(samples)
                print(line, end="", file=sys.stderr, flush=True)
    if run.returncode:
        sys.exit(run.returncode)
    stages["whole run"] = {"seconds": time.time() - started} | _peaks(samples)
    shuffled = _shuffled(events)
    shuffled["whole run"] = shuffled.total()
    return {name: figures | {"shuffle": shuffled[name] / GIGABYTE} for name, figures in stages.items()}


def _watch(run: subprocess.Popen, samples: list[Sample]) -> None:
    """Resident sizes, so pages that Python workers share count for each."""
    driver, cpu = psutil.Process(run.pid), {}
    while run.poll() is None:
        with suppress(psutil.Error):
            family = [driver, *driver.children(recursive=True)]
            sizes = [each.memory_info().rss for each in family]
            cpu |= {each.pid: sum(each.cpu_times()[:2]) for each in family}
            samples.append((sum(sizes), sizes[0], sum(cpu.values())))
        time.sleep(1)


def _peaks(samples: list[Sample]) -> dict[str, float]:
    memory, driver, cpu = map(max, zip(*samples, strict=True))
    return {"cpu": cpu - samples[0][2], "memory": memory / GIGABYTE, "driver": driver / GIGABYTE}


def _shuffled(events: Path) -> Counter[str]:
    groups, written = {}, Counter()
    for line in (line for log in events.glob("[!.]*") for line in log.open()):
        if line.startswith('{"Event":"SparkListenerJobStart"') and line.endswith("\n"):
            job = json.loads(line)
            groups |= dict.fromkeys(job["Stage IDs"], job["Properties"].get("spark.jobGroup.id"))
        elif line.startswith('{"Event":"SparkListenerTaskEnd"') and line.endswith("\n"):
            task = json.loads(line)
            metrics = task.get("Task Metrics", {}).get("Shuffle Write Metrics", {})
            written[groups[task["Stage ID"]]] += metrics.get("Shuffle Bytes Written", 0)
    return written


def print_table(
    title: str, header: list[str], rows: list[list[object]], data: str = "generated data"
) -> None:
    """As Markdown, for the docs."""
    print(f"\n{title} ({os.cpu_count()} cores, {data})\n")
    for row in (header, ["---"] * len(header), *rows):
        print(
            "| " + " | ".join(f"{cell:,.2f}" if isinstance(cell, float) else str(cell) for cell in row) + " |"
        )
    sys.stdout.flush()
