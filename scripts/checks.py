"""What every drill does: a run, and the comparison of its outcome with an undisturbed one's."""

import os
import sys
from pathlib import Path

from loopback import (
    differing,
    started,
)

from clickalign.storage import Location


def check(holds: object, claim: str) -> None:
    print(f"{'ok    ' if holds else 'FAILED'} {claim}", flush=True)
    if not holds:
        sys.exit(1)


def check_equal(reference: Path, out: Path | str, after: str) -> None:
    ours, theirs = Location.of(reference), Location.of(out)
    same = (ours / "run.json").read_json()["results"]
    complete = (theirs / "run.json").read_json()["results"] == same
    check(complete and not differing(ours, theirs), f"the datasets equal the local run's {after}")
    if "metrics.json" in same:
        scores = [(each / "metrics.json").read_json() for each in (ours, theirs)]
        check(scores[0] == scores[1], "and so do the model's scores")


def local_run(config: Path, out: Path, *options: str):
    command = [sys.executable, "-m", "clickalign", "run", config, "--out", out, *options]
    return started(command, out.with_suffix(".log"), os.environ)
