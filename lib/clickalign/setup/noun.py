"""The word for one thing in the catalog."""

import re
from pathlib import PurePosixPath

import polars as pl

from clickalign.config.domain import Domain
from clickalign.config.loading import built_in
from clickalign.config.sources import GraphSource
from clickalign.formats.catalog import ROW_TYPE
from clickalign.formats.joined import as_listed
from clickalign.setup.naming import singular, words_in
from clickalign.setup.sample import entity_names, entity_urls

MIN_QUERIES = 10
MIN_QUERY_SHARE = 0.03
_UNTELLING = re.compile(
    r"name|title|label|titel|nombre|nom|bezeichnung|primary|display|pref|full|short|long|original|\d+|item"
    r"|object|doc|document|entity|row|record|result|clicked|target|content|external|unique|variant|catalog"
    r"|export|data|detail|page|url|all|"
)
_SHOP_COLUMNS = re.compile(r"\b(sku|gtin|barcode|mpn|brands?|vendor)\b")


def central_noun(
    domain: Domain,
    triples: pl.DataFrame,
    source: GraphSource,
    clicked_column: str,
    clicks: pl.DataFrame,
    language: str,
) -> str:
    """A graph's type; for a table, a header such as book_id, the file's name, or what the queries say."""
    if domain.center.type != [ROW_TYPE]:
        return "_".join(words_in(domain.center.type[0])) or "item"
    nouns = [word.removesuffix("name") for word in words_in(domain.names[0])]
    nouns += _owner(source.id or "")
    headers = [" ".join(words_in(column)) for column in triples["predicate"].unique()]
    nouns += ["product" for header in headers if header.endswith("sku")]
    in_file = words_in(PurePosixPath(source.path[0]).name.partition(".")[0])
    nouns += [singular(word) for word in in_file if word.isalpha() and singular(word) != word]
    nouns += _owner(clicked_column)
    nouns += ["product" for header in headers if _SHOP_COLUMNS.search(header)]
    named = next((noun for noun in nouns if not _UNTELLING.fullmatch(noun)), None)
    return named or _noun_in_queries(domain, triples, clicks, language) or "item"


def _owner(header: str) -> list[str]:
    """The "book" of "book_id"."""
    words = words_in(header)
    return words[-2:-1] if words[-1:] == ["id"] else []


def _noun_in_queries(
    domain: Domain, triples: pl.DataFrame, clicks: pl.DataFrame, language: str
) -> str | None:
    """The word that follows an article in the most queries that reach the catalog, and is in few names."""
    words = built_in("languages", language)
    entities = entity_names(triples, domain)
    pages = entity_urls(triples, domain, entities["entity"])
    queries = clicks.filter(as_listed(clicks["url"], pages).is_not_null())["text"].unique()
    after_article = rf"\b(?:{'|'.join(words['articles'])}) (\p{{L}}+)"

    def shares(texts: pl.Series) -> pl.DataFrame:
        found = texts.str.extract(after_article).drop_nulls().alias("word").value_counts()
        return found.with_columns(share=pl.col("count") / max(len(texts), 1))

    nouns = shares(queries).join(shares(entities["name"].str.to_lowercase()), on="word", how="left")
    nouns = nouns.filter(
        pl.col("count") >= MIN_QUERIES,
        pl.col("share") - pl.col("share_right").fill_null(0) >= MIN_QUERY_SHARE,
        ~pl.col("word").is_in(words["stop_words"]),
    )
    return next(iter(nouns.sort("count", "word", descending=True)["word"]), None)
