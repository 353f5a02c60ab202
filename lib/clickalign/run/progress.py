"""What a run prints: a line for each stage, and a closing summary."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from rich.console import Console

from clickalign.inspect.evaluate.view import score_table, show
from clickalign.layout import HELD_OUT, MINED

console = Console(highlight=False, markup=False, soft_wrap=True)
_SHOWN_COUNTS = [("build", "triples"), ("clicks", "clicks"), ("mine", "pairs"), ("learn", "learned")]
_SHOWN_COUNTS += [("label", name) for name in ("explicit", "implicit", "slots")] + [("examples", "examples")]


@contextmanager
def stage_progress(name: str, reused: bool) -> Iterator[None]:
    started = time.time()
    with console.status(name):
        yield
    console.print(f"  {name:<10} {'unchanged' if reused else f'{time.time() - started:6.1f} s'}")


def print_summary(
    records: Mapping[str, Any], metrics: Mapping[str, Any], change: Mapping[str, Any] | None
) -> None:
    console.print()
    for stage, name in _SHOWN_COUNTS:
        if counts := records.get(stage, {}).get("counts", {}).get(name):
            largest_first = sorted(counts, key=lambda reason: (reason != "kept", -counts[reason]))
            console.print(
                f"  {name:<10} " + "; ".join(f"{counts[reason]:,} {reason}" for reason in largest_first)
            )
    sets = {name: scored for name, scored in metrics.get("sets", {}).items() if name != MINED}
    if "held_out" in metrics:
        sets = {HELD_OUT: metrics["held_out"]} | sets
    if sets:
        show("", score_table(sets))
    if traffic := metrics.get("traffic"):
        model, plain = (
            traffic[side]["queries_understood"]["micro"]["f1"] for side in ("measures", "dictionary")
        )
        console.print(
            f"\n  The model understands {model:.1f}% of all searches, and a dictionary match {plain:.1f}%."
        )
    if search := metrics.get("search"):
        console.print(
            f"  Rewritten search scores {search['rewritten']:.1f} and plain search {search['plain']:.1f} "
            f"(nDCG@10 on the clicks of {search['queries']:,} held-out queries)."
        )
    if change:
        console.print(f"  The parse changed for {change['changes']['percent_of_searches']:.1f}% of searches.")
