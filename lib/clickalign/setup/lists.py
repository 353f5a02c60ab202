"""Which of a table's columns hold lists or category paths, and the marks that part their items."""

import re

import polars as pl

from clickalign.formats.options import OPTION
from clickalign.setup.naming import names_a_role, relation_name, singular, words_in

MIN_LIST_SHARE = 0.05
MIN_LISTS = 3
_CATEGORY = re.compile(r"categor|kategorie|taxonomy|breadcrumb|department|product type")
_FULL_NAME = r"^\p{Lu}\S* (?:\S+ )*\p{Lu}\S+$"


def list_columns(triples: pl.DataFrame, names: list[str]) -> dict[str, str | list[str]]:
    texts = triples.filter(
        "literal",
        ~pl.col("predicate").is_in(names),
        ~pl.col("predicate").str.starts_with(OPTION),
        pl.col("object").str.contains(r"\p{L}|\|"),
        ~pl.col("object").str.contains(r"^(?:https?:|/)|</"),
    )
    marked = texts.filter(pl.col("object").str.contains("[|>;,/]").any().over("predicate"))
    columns = marked.partition_by("predicate", as_dict=True)
    found = {str(column): _separators(str(column), rows["object"]) for (column,), rows in columns.items()}
    return {column: marks if len(marks) > 1 else marks[0] for column, marks in found.items() if marks}


def _separators(column: str, cells: pl.Series) -> list[str]:
    """A list has one mark. A cell of categories may be a list of paths, and so have two."""
    if not _CATEGORY.search(" ".join(words_in(column))):
        return [mark for mark in "|>;,/" if _separates(mark, column, cells)][:1]
    level = next((mark for mark in ">/" if _has_levels(mark, cells)), None)
    if level is None:
        return [mark for mark in "|;," if _separates(mark, column, cells)][:1]
    return [*[mark for mark in "|;," if _parts_paths(mark, level, cells)][:1], level]


def _holding(mark: str, cells: pl.Series) -> pl.Series:
    return cells.filter(cells.str.contains(mark, literal=True))


def _has_levels(mark: str, cells: pl.Series) -> bool:
    """A slash also stands within a name, as in "Audio/Video", so most cells must have one."""
    return len(_holding(mark, cells)) > (len(cells) / 2 if mark == "/" else 0)


def _parts_paths(mark: str, level: str, cells: pl.Series) -> bool:
    """What follows the mark starts from a root, as the "Tea" of "Food > Coffee, Tea" does not."""
    roots = cells.str.split(level).list.first().str.split(mark).list.first().str.strip_chars()
    later = _holding(mark, cells).str.split(mark).list.slice(1).explode()
    rooted = later.str.split(level).list.first().str.strip_chars().is_in(roots.implode())
    return len(later) > 0 and (mark == "|" or rooted.sum() > len(later) / 2)


def _separates(mark: str, column: str, cells: pl.Series) -> bool:
    """A mark separates a list when the items that it leaves recur. "Doe, Jane" and "1,234" are no lists."""
    holding = _holding(mark, cells)
    lists, usual = holding.unique(), len(holding) >= MIN_LIST_SHARE * len(cells)
    if lists.is_empty():
        return False
    items = lists.str.split(mark).explode().str.strip_chars()
    alone = items.is_in(cells.implode()).sum() > len(items) / 2
    if mark == "|":  # Nothing but a list has a bar with no space beside it.
        return usual or alone or lists.str.contains(r"\S\|\S").sum() > len(lists) / 2
    noun = "".join(words_in(column)[-1:])
    if mark == "/" and noun in ("color", "colour"):  # Google Merchant's way to give several.
        return usual
    if not usual and len(lists) < MIN_LISTS:
        return False
    role = names_a_role(relation_name(column, english=True))
    if role and items.str.contains(_FULL_NAME).sum() > 0.8 * len(items):
        return True
    several = singular(noun) != noun and not role
    recur = items.n_unique() < 0.7 * len(items) and (several or len(items) > 2.1 * len(lists))
    if mark == "/":
        return several and usual and alone
    return alone or (usual and (mark == ">" or recur))
