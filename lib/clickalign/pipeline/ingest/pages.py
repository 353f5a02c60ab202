"""What the log needs of the catalog, and the page that each click was on."""

import polars as pl
import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from clickalign.formats.privacy import CODE
from clickalign.pipeline.spark.batches import collect_rows
from clickalign.text.pages import VARIED, PageRule

_VARIED_PAGES = pa.schema({"entity": pa.string(), "url": pa.string(), "stands_in": pa.bool_()})


def collect_codes(triples: DataFrame) -> pl.Series:
    """The digits of the long numbers among the catalog's ids and values."""
    values = triples.select(F.explode(F.array("subject", "object")).alias("value"))
    plain = values.where(~F.col("value").rlike(r"^(_:|https?:)"))
    numbers = plain.select(F.explode(F.regexp_extract_all("value", F.lit(CODE), 0)).alias("number"))
    return collect_rows(numbers.select(F.regexp_replace("number", r"\D", "").alias("code")))["code"].unique()


def varied_pages(urls: DataFrame) -> tuple[PageRule, pa.Table]:
    """The catalog's rule, and the pages of those of its URLs that have parameters, a locale or a collection."""
    varied = sorted(collect_rows(urls.where(F.col("url").rlike(VARIED)).select("entity", "url")).rows())
    rule = PageRule.of(dict.fromkeys(url for _, url in varied))
    pages = [
        (entity, page, rank > 0) for entity, url in varied for rank, page in enumerate(rule.listed_as(url))
    ]
    own = {page for _, page, stands_in in pages if not stands_in}
    kept = dict.fromkeys(row for row in pages if not (row[2] and row[1] in own))
    return rule, pa.Table.from_pylist(
        [dict(zip(_VARIED_PAGES.names, row, strict=True)) for row in kept], _VARIED_PAGES
    )


def catalog_pages(urls: DataFrame, varied: DataFrame) -> DataFrame:
    """(entity, url) for every page that reaches an entity. A page that is listed itself stands in for none."""
    plain = urls.where(~F.col("url").rlike(VARIED)).select("entity", "url")
    stand_ins = varied.where("stands_in").join(plain, "url", "left_anti")
    return plain.unionByName(
        varied.where("not stands_in").unionByName(stand_ins).drop("stands_in")
    ).distinct()


def name_pages(rows: DataFrame, listed: DataFrame) -> DataFrame:
    """(page, url) for the clicked pages that the catalog lists, and for those clicked often enough to be shown."""
    path = F.when(~F.col("shown").endswith("/…"), _unlisted_url())
    clicked = rows.select("page", "others", path.alias("path")).distinct()
    keys = F.concat(F.array("page"), F.coalesce("others", F.array()))
    candidates = clicked.select("page", "path", F.posexplode(keys).alias("rank", "key"))
    found = candidates.join(listed.select(F.xxhash64("url").alias("key"), "url"), "key", "left")
    closest = F.min(F.when(F.col("url").isNotNull(), F.struct("rank", "url")))["url"]
    named = found.where(F.col("url").isNotNull() | F.col("path").isNotNull())
    return named.groupBy("page").agg(F.coalesce(closest, F.max("path")).alias("url"))


def with_urls(rows: DataFrame, names: DataFrame) -> DataFrame:
    return rows.join(names, "page", "left").withColumn("url", F.coalesce("url", _unlisted_url()))


def _unlisted_url() -> Column:
    """The page's digest follows the "…" that stands for its parameters or its path, and keeps it distinct."""
    shown = F.col("shown")
    return F.when(shown.endswith("…"), F.concat(shown, F.lower(F.hex("page")))).otherwise(shown)
