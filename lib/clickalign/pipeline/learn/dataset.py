"""What was learned, as a dataset with its evidence and as more names for the lexicon."""

from collections.abc import Mapping, Sequence

import polars as pl

from clickalign.pipeline.learn.names import Name
from clickalign.pipeline.learn.words import Rewording

_TEXTS = dict.fromkeys(["kind", "text", "relation", "value"], pl.String)
SCHEMA = pl.Schema(
    _TEXTS | {"queries": pl.Int64, "clicks": pl.Int64, "share": pl.Float64, "chance": pl.Float64}
)


def learned_dataset(
    names: Sequence[Name],
    synonyms: Sequence[Rewording],
    spellings: Sequence[Rewording],
    clicks: Mapping[str, int],
) -> pl.DataFrame:
    """`share` of the clicks went to `value`, where `chance` would send that share."""
    rows: list[tuple[object, ...]] = [
        ("name", n.phrase, n.relation, n.name, round(n.queries), round(n.clicks), n.share, n.chance)
        for n in names
    ]
    for kind, found in (("synonym", synonyms), ("spelling", spellings)):
        rows += [
            (kind, r.typed, None, r.meant, max(round(r.queries), 1), clicks.get(r.typed), r.share, r.chance)
            for r in found
        ]
    learned = pl.DataFrame(rows, SCHEMA, orient="row").with_columns(pl.col("share", "chance").round(4))
    return learned.sort("kind", -pl.col("clicks").fill_null(0), "text")


def learned_gazetteer(names: Sequence[Name], gazetteer: pl.DataFrame) -> pl.DataFrame:
    """A gazetteer row for each name and each value that it stands for. Namesakes share a learned name."""
    columns = dict.fromkeys(["text", "relation", "name"], pl.String)
    learned = pl.DataFrame([name[:3] for name in names], columns, orient="row")
    values = gazetteer.drop("text", "spelling").unique(["relation", "value"])
    rows = learned.join(values, ["relation", "name"]).with_columns(spelling="text")
    return rows.select(*gazetteer.columns, learned=True).sort("text", "value")
