"""The stage that learns the catalog's units and their spellings, and which relation the clicks give each unit."""

import polars as pl

from clickalign.pipeline.catalog.quantities import VALUES_READ, compile_quantities
from clickalign.pipeline.catalog.quantity_routes import with_routes
from clickalign.run.stages.clicks import kept_clicks
from clickalign.run.work import Work

# Spellings are learned from about this many of the catalog's distinct names and values.
MAX_NAMES = 200_000


def quantities(work: Work) -> None:
    values = _values(work)
    finder = compile_quantities(
        values, work.domain, work.config.language.quantities.model_dump(), work.speech
    )
    # A price needs no clicks to be found.
    if set(finder.scales.units) - set(finder.scales.prices):
        sample = {
            name: values.filter(pl.col("relation") == name)["name"].head(VALUES_READ).to_list()
            for name in finder.scales.units
        }
        finder = with_routes(finder, kept_clicks(work), work.table("mined"), work.table("properties"), sample)
    work.write(finder.facts.to_files())


def _values(work: Work) -> pl.DataFrame:
    """Distinct pairs of relation and name, drawn and ordered by a hash of the name."""
    kept = pl.DataFrame(schema={"relation": pl.String, "name": pl.String})
    for batch in work.find("properties").read_batches(["relation", "name"]):
        kept = pl.concat([kept, pl.DataFrame(batch).unique()])
        if len(kept) > 4 * MAX_NAMES:
            kept = _drawn(kept)
    return _drawn(kept)


def _drawn(values: pl.DataFrame) -> pl.DataFrame:
    return values.unique().sort(pl.col("name").hash(), "name", "relation").head(MAX_NAMES)
