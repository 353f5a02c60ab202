"""Spark's counts over the whole log, for `learn`. What reaches the driver is capped, and has public words only."""

from dataclasses import dataclass
from functools import cached_property, partial

import polars as pl
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from clickalign.pipeline.learn import phrases
from clickalign.pipeline.spark.batches import collect_rows, heaviest, sample
from clickalign.pipeline.split import drawn_for_holding_out
from clickalign.run.stages.clicks import kept_clicks
from clickalign.run.work import Work

# The model keeps the best evidenced part of larger counts.
MAX_COUNTS, MAX_REMEMBERED = 1_000_000, 300_000
HELD_OUT_QUERIES = 3_000


@dataclass
class Evidence:
    work: Work

    def count(self) -> None:
        """Writes the tables `evidence`, `phrase_clicks` and `usage`."""
        work = self.work
        held_out = drawn_for_holding_out(work.config.label.held_out, work.config.seed)

        def count_clicks() -> None:
            pairs = work.save("evidence", phrases.with_evidence(self.by_hash("mined"), held_out))
            work.save("phrase_clicks", phrases.phrase_clicks(pairs))

        work.together(
            count_clicks, partial(work.save, "usage", phrases.phrase_usage(kept_clicks(work), held_out))
        )

    def by_hash(self, table: str) -> DataFrame:
        """With each entity's hash in place of its id, which makes a shorter key to group by."""
        return self.work.table(table).withColumn("entity", F.xxhash64("entity"))

    @cached_property
    def pairs(self) -> DataFrame:
        return self.work.table("evidence")

    @cached_property
    def usage(self) -> pl.DataFrame:
        return self.public(
            self._best_of("usage", self.work.table("usage"), F.col("queries"), "phrase"), "phrase"
        )

    def clicks(self) -> list[pl.DataFrame]:
        """By `document`: the clicks of each phrase, all clicks, and those of the queries that are kept whole."""
        clicked = self._by_document(self.work.table("phrase_clicks"))
        totals = self.pairs.groupBy("entity", "held_out").agg(
            phrases.exact_sum(F.col("evidence")).alias("evidence")
        )
        return self.work.together(
            lambda: self.public(
                self._best_of("phrase_clicks", clicked, F.col("evidence"), "phrase", "entity").drop("entity"),
                "phrase",
            ),
            lambda: collect_rows(self._by_document(totals)).sort("document", "held_out"),
            lambda: self.public(
                phrases.remembered_queries(self._by_document(self.pairs), MAX_REMEMBERED), "text"
            ),
        )

    def held_out(self) -> pl.DataFrame:
        """(text, document, weight) for some queries, with each one's documents and their shares as lists."""
        clicked = (
            self.pairs.where("held_out")
            .groupBy("text")
            .agg(F.collect_list(F.struct("entity", "weight")).alias("to"))
        )
        drawn = sample(clicked, HELD_OUT_QUERIES, self.work.config.seed).select("text", F.inline("to"))
        rows = collect_rows(self._by_document(drawn)).sort("text", "document")
        return rows.group_by("text", maintain_order=True).agg(
            "document", pl.col("weight") / pl.col("weight").sum()
        )

    def public(self, counts: DataFrame, column: str) -> pl.DataFrame:
        rows, privacy = collect_rows(counts), self.work.privacy
        used = rows.select(column).unique().with_columns(word=pl.col(column).str.split(" ")).explode("word")
        private = [word for word in used["word"].drop_nulls().unique() if not privacy.is_public(word)]
        return rows.join(used.filter(pl.col("word").is_in(private)), column, "anti", maintain_order="left")

    def _by_document(self, rows: DataFrame) -> DataFrame:
        """The table `document_numbers` numbers the central entities."""
        return rows.join(self.by_hash("document_numbers"), "entity")

    def _best_of(self, table: str, rows: DataFrame, count: Column, *drawn_by: str) -> DataFrame:
        """Of these rows of the table, those for single words and pairs."""
        short = rows.where(~F.col("phrase").like("% % %"))
        if self.work.size(table) <= MAX_COUNTS:
            return short
        return heaviest(short, F.round(100 * F.log1p(count)), MAX_COUNTS, *drawn_by)
