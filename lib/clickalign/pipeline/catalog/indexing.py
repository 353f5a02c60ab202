"""Compiling the catalog into the model's link index, and into the graph that `ask` reads.

Tables come in batches and are held as categories, which takes a fraction of the memory of their strings.
"""

import io
from collections.abc import Iterable

import marisa_trie
import numpy as np
import polars as pl
import pyarrow as pa

from clickalign.config.domain import Domain
from clickalign.model.lexicon import Lexicon
from clickalign.model.link_index import LinkIndex, literal_target
from clickalign.model.years import YEAR_IN_TEXT

PROPERTY_COLUMNS = ["center", "relation", "entity", "name"]
TRIPLE_COLUMNS = ["predicate", "subject", "object", "literal"]


def compile_link_index(
    properties: Iterable[pa.RecordBatch], clicks: pl.DataFrame, lexicon: Lexicon, domain: Domain
) -> LinkIndex:
    """`clicks` has entity and clicks."""
    pairs = pl.concat(_targets(pl.DataFrame(batch), domain).cast(pl.Categorical) for batch in properties)
    names = pairs["target"].unique().cast(pl.String).sort()
    targets = marisa_trie.Trie(names.to_list())
    numbered = pl.DataFrame([names, pl.Series("number", [targets[name] for name in names], pl.Int32)])
    centers = pairs.select(pl.col("center").unique().sort()).with_row_index("rank", offset=1)
    postings = (
        pairs.join(numbered.cast({"target": pl.Categorical}), "target", "inner")
        .join(centers, "center", "inner")
        .select("number", center=pl.col("rank").cast(pl.Int32))
        .unique()
        .sort("number", "center")
    )
    clicked = numbered.join(clicks, left_on="target", right_on="entity", how="left").sort("number")
    arrays = {
        "first_center": np.searchsorted(postings["number"], np.arange(len(targets) + 1)).astype(np.int32),
        "centers": postings["center"].to_numpy(),
        "clicks": clicked["clicks"].fill_null(0).cast(pl.Int64).to_numpy(),
    }
    return LinkIndex(targets, marisa_trie.Trie([key[::-1] for key in lexicon.keys]), arrays)


def _targets(properties: pl.DataFrame, domain: Domain) -> pl.DataFrame:
    def of_kind(kind: str) -> pl.DataFrame:
        names = [name for name, relation in domain.relations.items() if relation.kind == kind]
        return properties.filter(pl.col("relation").is_in(names + [domain.center.name] * (kind == "name")))

    def literal(name: pl.Expr) -> pl.Expr:
        return pl.format(literal_target("{}", "{}"), "relation", name)

    year = pl.col("name").str.extract(YEAR_IN_TEXT, 2)
    return pl.concat(
        [
            of_kind("name").select("center", target=pl.coalesce("entity", literal(pl.col("name")))),
            of_kind("date").select("center", target=literal(year)),
            of_kind("date").select("center", target=literal(year.str.head(3) + "0s")),
        ]
    ).drop_nulls()


def compile_graph(triples: Iterable[pa.RecordBatch], domain: Domain) -> bytes:
    """A Parquet file of the triples that a question can reach."""
    wanted = pl.col("predicate").is_in(sorted(domain.model_copy(update={"urls": []}).predicates()))
    held = pl.concat(
        pl.DataFrame(batch).filter(wanted).cast({pl.String: pl.Categorical}) for batch in triples
    )
    # A table's cell is a literal even where it holds another table's id.
    paths = [path for relation in domain.relations.values() for path in relation.path]
    steps = [predicate for path in paths for predicate, _ in domain.steps(path)]
    is_id = pl.col("predicate").is_in(steps) & pl.col("object").is_in(pl.col("subject").unique().implode())
    ordered = held.with_columns(pl.col("literal") & ~is_id).sort(TRIPLE_COLUMNS)
    content = io.BytesIO()
    ordered.select(TRIPLE_COLUMNS).lazy().cast({pl.Categorical: pl.String}).sink_parquet(content)
    return content.getvalue()
