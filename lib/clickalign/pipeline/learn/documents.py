"""The central entities as documents: their categories, their numbers, and the terms of their text."""

from typing import NamedTuple

import marisa_trie
import numpy as np
import polars as pl
from scipy import sparse

from clickalign.config.domain import Domain
from clickalign.model.documents import Category, Documents
from clickalign.model.files import Arrays
from clickalign.text.stems import stems_of
from clickalign.text.tokens import normalise

# A relation is category-like when a value has this many documents on average, and a document few values.
DOCUMENTS_PER_CATEGORY, CATEGORIES_PER_DOCUMENT = 4, 5


class Texts(NamedTuple):
    """The matrices are document by term."""

    terms: pl.Series
    in_name: sparse.csr_array
    """How often the document's name has the term."""
    has: sparse.csr_array
    """Whether any of its names and values has it."""


def numbered(properties: pl.DataFrame) -> pl.DataFrame:
    """Adds each central entity's `document` number, in the order of their ids."""
    return properties.with_columns(document=pl.col("center").rank("dense").cast(pl.Int32) - 1).sort(
        "document"
    )


def category_relations(properties: pl.DataFrame, domain: Domain) -> list[str]:
    counts = properties.group_by("relation").agg(
        rows=pl.len(), values=pl.col("value").n_unique(), documents=pl.col("document").n_unique()
    )
    fitting = counts.filter(
        pl.col("values") > 1,
        pl.col("rows") >= DOCUMENTS_PER_CATEGORY * pl.col("values"),
        pl.col("rows") <= CATEGORIES_PER_DOCUMENT * pl.col("documents"),
    )
    return [name for name, r in domain.relations.items() if r.kind == "name" and name in fitting["relation"]]


def compile_documents(properties: pl.DataFrame, domain: Domain) -> Documents:
    """`properties` are numbered, and have the `number` of each value of a numeric relation."""
    centers = properties.filter(relation=domain.center.name)
    strings = marisa_trie.Trie([*centers["center"], *centers["name"]])
    held = properties.filter(pl.col("relation").is_in(category_relations(properties, domain)))
    categories = held.group_by("relation", "name").agg(pl.col("entity").min()).sort("relation", "name")
    held = held.join(categories.with_row_index("category"), ["relation", "name"]).select(
        "document", "category"
    )
    held = held.unique().sort("document", "category")
    arrays: Arrays = {
        "entity": np.array([strings[entity] for entity in centers["center"]], dtype=np.int32),
        "name": np.array([strings[name] for name in centers["name"]], dtype=np.int32),
        "first_category": np.searchsorted(held["document"], np.arange(len(centers) + 1)).astype(np.int32),
        "category": held["category"].cast(pl.Int32).to_numpy(),
    }
    for (relation,), rows in sorted(
        properties.drop_nulls("number").partition_by("relation", as_dict=True).items()
    ):
        ordered = rows.sort("document", "number")
        arrays |= {f"{relation}.{column}": ordered[column].to_numpy() for column in ("document", "number")}
    return Documents(strings, arrays, list(map(Category._make, categories.iter_rows())))


def with_long_names(gazetteer: pl.DataFrame, properties: pl.DataFrame, center: str) -> pl.DataFrame:
    """Adds the central entities' names that are too long for anyone to type whole. Their words still count."""
    left_out = properties.filter(relation=center).join(
        gazetteer.filter(~pl.col("code")), ["relation", "value"], "anti"
    )
    texts = pl.Series(map(normalise, left_out["name"]), dtype=pl.String)
    rows = left_out.select("relation", "value", "name", spelling="name", text=texts, count=1, code=False)
    return pl.concat([gazetteer, rows.filter(pl.col("text") != "")], how="diagonal_relaxed")


def document_texts(properties: pl.DataFrame, names: pl.DataFrame, center: str, language: str) -> Texts:
    """Pairs of words are taken from the central entities' names alone."""
    names = names.select(
        "relation",
        "value",
        "text",
        central=pl.col("relation") == center,
        shown=pl.col("spelling") == pl.col("name"),
    ).with_row_index("row")
    used = _terms(names, language).join(names.select("row", "central", "shown"), "row")
    used = used.filter(pl.col("central") | ~pl.col("is_pair"))
    terms = used.select(pl.col("term").unique().sort()).with_row_index("column")
    held = properties.select("document", "relation", "value").join(
        names.select("relation", "value", "row"), ["relation", "value"]
    )
    cells = held.select("document", "row").unique().join(used.join(terms, "term").drop("term"), "row")
    shape = properties["document"].n_unique(), len(terms)
    return Texts(
        terms["term"],
        as_matrix(cells.filter("central", "shown", ~pl.col("is_pair")), pl.lit(1), shape),
        as_matrix(cells.select("document", "column").unique(), pl.lit(1), shape),
    )


def _terms(texts: pl.DataFrame, language: str) -> pl.DataFrame:
    """(row, term, is_pair): `terms_of` each text, with each distinct word stemmed once."""
    words = (
        texts.filter(pl.col("text") != "").select("row", word=pl.col("text").str.split(" ")).explode("word")
    )
    distinct = words["word"].unique()
    stemmed = pl.Series("term", [list(stems_of(word, language)) for word in distinct], pl.List(pl.String))
    stems = words.join(pl.DataFrame([distinct, stemmed]), "word", maintain_order="left").explode("term")
    pairs = stems.select("row", neighbours("term").alias("term"), is_pair=True).drop_nulls()
    return pl.concat([stems.select("row", "term", is_pair=False), pairs])


def neighbours(column: str) -> pl.Expr:
    """Each value and the next of the same `row`, joined by a space."""
    both = pl.concat_str(column, pl.col(column).shift(-1), separator=" ")
    return pl.when(pl.col("row") == pl.col("row").shift(-1)).then(both)


def as_matrix(rows: pl.DataFrame, value: pl.Expr, shape: tuple[int, int]) -> sparse.csr_array:
    """`document` by `column`, with the sum of `value`."""
    cells = rows.select(pl.col("document", "column").cast(pl.Int32), value=value.cast(pl.Float64))
    return sparse.csr_array((cells["value"], (cells["document"], cells["column"])), shape)
