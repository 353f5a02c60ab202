"""When a new model is clearly worse than the one that it would replace."""

from collections.abc import Iterator, Mapping
from typing import Any

from clickalign.errors import UserError
from clickalign.inspect.evaluate.view import TITLES

# Points of a score. The whole of the loss's 95% interval must also lie below zero.
MAX_LOSS = 5
# Each run scores its likely results on held-out clicks of its own, which differ from day to day.
MAX_UNPAIRED_LOSS = 15
# What must be left of the catalog, and of the clicks that reach it. A quiet day halves the clicks.
MIN_SHARE_LEFT = {"central entities": 0.75, "clicks that reach the catalog": 0.2}
_BETTER_WHEN_HIGHER = ("links_right", "slots", "values", "relations", "top_relation")


class Refused(UserError):
    """The gate kept the published model."""


def objections(before: Mapping[str, Any], after: Mapping[str, Any], sets: Mapping[str, Any]) -> Iterator[str]:
    """From the two runs' records, and the differences between their models on the same sets."""
    for name, least in MIN_SHARE_LEFT.items():
        was, now = before["sizes"][name], after["sizes"][name]
        if now < least * was:
            yield f"{name} fell from {was:,.0f} to {now:,.0f}"
    for name, compared in sets.items():
        for measure, found in compared["measures"].items():
            if measure in _BETTER_WHEN_HIGHER and found["gain"] <= -MAX_LOSS and found["high"] < 0:
                yield f'on {name}, "{TITLES[measure]}" fell from {found["before"]:.1f} to {found["after"]:.1f}'
    if (was := before["likely"]) and (now := after["likely"]):
        scores = was["micro"]["f1"], now["micro"]["f1"]
        if scores[0] - scores[1] >= MAX_UNPAIRED_LOSS and now["interval"][1] < was["interval"][0]:
            yield f'"{TITLES["likely_right"]}" fell from {scores[0]:.1f} to {scores[1]:.1f}'
