"""Scores and comparisons as tables for the terminal."""

from collections.abc import Iterator, Mapping
from typing import Any

from rich.console import Console
from rich.table import Table

from clickalign.terminal import printable

TITLES = {
    "links_right": "links agree with the clicks",
    "links_wrong": "links disagree",
    "likely_right": "first likely result was clicked",
    "queries_understood": "queries understood",
    "words_understood": "words understood",
    "slots": "slot F1",
    "main_slots": "main-slot F1",
    "values": "linked-value F1",
    "relations": "relation F1",
    "top_relation": "top relation is right",
}
_PIPED_WIDTH = 200


def show(*parts: Any) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    console.width = console.width if console.is_terminal else _PIPED_WIDTH
    for part in parts:
        console.print(part, soft_wrap=isinstance(part, str))


def score_table(sets: Mapping[str, Any]) -> Table:
    """Each set has its `queries`, the model's `measures`, and those of a `dictionary` match."""
    table = _table("model", "95% interval", "dictionary match")
    for name, scored in sets.items():
        for row, measure in enumerate(filter(scored["measures"].__contains__, TITLES)):
            scores = scored["measures"][measure]
            plain = scored.get("dictionary", {}).get(measure)
            figures = [f"{scores['micro']['f1']:.1f}", "{:.1f} to {:.1f}".format(*scores["interval"])]
            figures.append(f"{plain['micro']['f1']:.1f}" if plain else "-")
            table.add_row(*_heading(name, scored, row), TITLES[measure], *figures)
    return table


def difference_table(sets: Mapping[str, Any]) -> Table:
    table = _table("before", "after", "gain", "95% interval")
    for name, compared in sets.items():
        for row, (measure, found) in enumerate(compared["measures"].items()):
            figures = ["{before:.1f}", "{after:.1f}", "{gain:+.1f}", "{low:+.1f} to {high:+.1f}"]
            table.add_row(
                *_heading(name, compared, row), TITLES[measure], *(f.format(**found) for f in figures)
            )
    return table


def change_lines(changes: Mapping[str, Any]) -> Iterator[str]:
    yield (
        f"  {changes['changed']:,} of {changes['queries']:,} parses changed, "
        f"which is {changes['percent_of_searches']:.1f}% of the searches."
    )
    for row in changes["most_searched"]:
        lines = (
            f"  {row['searches']:>7,}  {row['query']}",
            *(f"{side:>17}  {row[side]}" for side in ("before", "after")),
        )
        yield from ("", *map(printable, lines))


def _table(*figures: str) -> Table:
    table = Table("set", "queries", "measure", box=None, padding=(0, 0, 0, 2))
    for title in figures:
        table.add_column(title, justify="right", no_wrap=title.startswith("95"))
    return table


def _heading(name: str, scored: Mapping[str, Any], row: int) -> tuple[str, str]:
    return ("", "") if row else (printable(name), f"{scored['queries']:,}")
