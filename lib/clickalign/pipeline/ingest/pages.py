"""What the log needs of the catalog, and the page that each click was on."""

import polars as pl
import pyarrow as pa
from pyspark.sql import Column, DataFrame, Window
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
    rows = [dict(zip(_VARIED_PAGES.names, row, strict=True)) for row in pages]
    return rule, pa.Table.from_pylist(rows, _VARIED_PAGES)


def catalog_pages(urls: DataFrame, varied: DataFrame) -> DataFrame:
    """(entity, url, stands_in) for every page that may reach an entity."""
    plain = urls.where(~F.col("url").rlike(VARIED))
    return plain.select("entity", "url", F.lit(False).alias("stands_in")).unionByName(varied)


def clicked_pages(rows: DataFrame, listed: DataFrame) -> DataFrame:
    """(page, url, entities) for the clicked pages that the catalog lists, or whose path may be shown.

    Of a page's candidates the closest wins, and a URL that is listed itself stands in for no other.
    """
    path = F.when(~F.col("shown").endswith("/…"), _unlisted_url())
    clicked = rows.select("page", "others", path.alias("path")).distinct()
    keys = F.concat(F.array("page"), F.coalesce("others", F.array()))
    candidates = clicked.select("page", "path", F.posexplode(keys).alias("rank", "key"))
    found = candidates.join(listed.withColumn("key", F.xxhash64("url")), "key", "left")
    named = found.withColumn("url", F.coalesce("url", "path")).where(F.col("url").isNotNull())
    order = Window.partitionBy("page").orderBy(F.col("entity").isNull(), "rank", "stands_in")
    closest = named.withColumn("place", F.rank().over(order)).where("place = 1")
    return closest.groupBy("page", "url").agg(F.sort_array(F.collect_set("entity")).alias("entities"))


def with_urls(rows: DataFrame, clicked: DataFrame) -> DataFrame:
    """Adds each click's `url`, and as `entity` the first of those that list it."""
    names = clicked.select("page", "url", F.get("entities", 0).alias("entity"))
    return rows.join(names, "page", "left").withColumn("url", F.coalesce("url", _unlisted_url()))


def _unlisted_url() -> Column:
    """The page's digest follows the "…" that stands for its parameters or its path, and keeps it distinct."""
    shown = F.col("shown")
    return F.when(shown.endswith("…"), F.concat(shown, F.lower(F.hex("page")))).otherwise(shown)
