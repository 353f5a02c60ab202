"""The stage that learns what only the clicks know: spellings, synonyms, names and likely results."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
import polars as pl
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from clickalign.model.files import dump_json
from clickalign.model.likely import Forecaster
from clickalign.model.parser import Parser
from clickalign.model.ranker import Ranker
from clickalign.model.spelling import Speller, mended
from clickalign.pipeline.catalog.entities import most_popular
from clickalign.pipeline.learn import documents, names, phrases, words
from clickalign.pipeline.learn.choosing import DESCRIBING, NameChooser
from clickalign.pipeline.learn.dataset import learned_dataset, learned_gazetteer
from clickalign.pipeline.learn.forecasting import HeldOut, calibrations, ranking_weights
from clickalign.pipeline.learn.signals import Signals
from clickalign.pipeline.learn.tables import Tables
from clickalign.pipeline.spark.batches import collect_rows, heaviest
from clickalign.pipeline.split import drawn_for_holding_out
from clickalign.quantities.facts import QuantityFacts
from clickalign.quantities.finder import QuantityFinder
from clickalign.quantities.values import number_of
from clickalign.run.stages.clicks import kept_clicks
from clickalign.run.stages.lexicon import best_known_names
from clickalign.run.work import Work
from clickalign.text.tokens import normalise, words_of

# The model keeps the most popular part of a larger catalog, and the best evidenced part of larger counts.
MAX_PROPERTIES, MAX_COUNTS, MAX_REMEMBERED = 3_000_000, 1_000_000, 300_000
HELD_OUT_QUERIES = 3_000
TWIN = "twin"
"""The ranker that has not seen the held-out queries. It is scored, and not shipped."""


def learn(work: Work) -> None:
    if not work.config.learn.enabled:
        work.save_sample("learned", learned_dataset([], [], [], {}).to_arrow())
        return
    learner, language = Learner(work), work.config.language.code
    work.together(learner.count, lambda: learner.texts)
    speller, counts, spellings = learner.speller()
    tables = learner.tables.respelled(speller.learned)
    seen = tables.signals(with_held_out=False)
    synonyms = words.learned_synonyms(seen, counts, work.speech.plain_words | speller.halves, language)
    work.write(speller.to_files())
    named, _ = work.together(
        partial(learner.names, seen, speller),
        partial(_write_rankers, learner, tables, seen, learner.held_out(speller), synonyms),
    )
    clicks = dict(learner.usage.select("phrase", "clicks").iter_rows())
    learned = learned_dataset(named, synonyms, spellings, clicks)
    work.save_sample("learned", learned.to_arrow())
    work.save_sample("learned_names", learned_gazetteer(named, learner.gazetteer).to_arrow())
    work.counts["learned"] = dict(Counter(learned["kind"]))


def _write_rankers(
    learner: "Learner",
    tables: Tables,
    seen: Signals,
    held_out: list[HeldOut],
    synonyms: list[words.Rewording],
) -> None:
    work, language = learner.work, learner.language
    catalog, center = documents.compile_documents(learner.properties, work.domain), work.domain.center.name
    weights = ranking_weights(seen, held_out, language)
    twin = seen.ranker(weights, language)
    calibrated = calibrations(Forecaster(catalog, twin, center, {}), held_out)
    notes = {
        "queries": held_out,
        "weights": weights,
        "synonyms": {each.typed: each.meant for each in synonyms},
    }
    work.write(twin.to_files(TWIN) | {f"{TWIN}/notes.json": dump_json(notes)})
    ranker = tables.signals(with_held_out=True).ranker(weights, language, tables.memory())
    work.write(Forecaster(catalog, ranker, center, calibrated).to_files())


def twin_of(parser: Parser, work: Work) -> Parser:
    """The parser with the ranker that has not seen the held-out queries."""
    if parser.forecaster is None:
        return parser
    ranker = Ranker.from_files(work.read, TWIN, work.config.language.code)
    return replace(parser, forecaster=replace(parser.forecaster, ranker=ranker))


def document_properties(work: Work) -> pl.DataFrame:
    if work.size("properties") <= MAX_PROPERTIES:
        return documents.numbered(pl.DataFrame(work.find("properties").read_table()))
    return documents.numbered(collect_rows(most_popular(work.table("properties"), MAX_PROPERTIES)))


class Learner:
    """Spark counts over the whole log. What reaches the driver is those counts, for public words only."""

    def __init__(self, work: Work) -> None:
        self.work, self.language, domain = work, work.config.language.code, work.domain
        self.gazetteer = best_known_names(work)
        configured = [*domain.never_match, *(alias for more in domain.aliases.values() for alias in more)]
        self.overruled = set(map(normalise, configured))

    def count(self) -> None:
        work = self.work
        held_out = drawn_for_holding_out(work.config.label.held_out, work.config.seed)

        def count_clicks() -> None:
            pairs = work.save("evidence", phrases.with_evidence(self._by_hash("mined"), held_out))
            work.save("phrase_clicks", phrases.phrase_clicks(pairs))

        work.together(
            count_clicks, lambda: work.save("usage", phrases.phrase_usage(kept_clicks(work), held_out))
        )

    @cached_property
    def pairs(self) -> DataFrame:
        return self.work.table("evidence")

    @cached_property
    def usage(self) -> pl.DataFrame:
        return self._public(collect_rows(self._best_of("usage", "queries", lambda rows: rows)), "phrase")

    def _by_hash(self, table: str) -> DataFrame:
        """Spark groups by an entity's hash several times as fast as by its id."""
        return self.work.table(table).withColumn("entity", F.xxhash64("entity"))

    def _best_of(self, table: str, by: str, chosen: Callable[[DataFrame], DataFrame]) -> DataFrame:
        """The `chosen` of the table's rows for single words and pairs."""
        counts = chosen(self.work.table(table).where(~F.col("phrase").like("% % %")))
        if self.work.size(table) <= MAX_COUNTS:
            return counts
        return heaviest(counts, F.round(100 * F.log1p(by)), MAX_COUNTS, *counts.columns)

    def _public(self, rows: pl.DataFrame, column: str) -> pl.DataFrame:
        used = rows.select(column).unique().with_columns(word=pl.col(column).str.split(" ")).explode("word")
        private = [
            word for word in used["word"].drop_nulls().unique() if not self.work.privacy.is_public(word)
        ]
        return rows.join(used.filter(pl.col("word").is_in(private)), column, "anti", maintain_order="left")

    @cached_property
    def properties(self) -> pl.DataFrame:
        work, properties = self.work, document_properties(self.work)
        finder = QuantityFinder(work.domain.model_dump(), work.speech, QuantityFacts.from_files(work.read))
        numeric = [name for name, relation in work.domain.relations.items() if relation.kind == "number"]
        cells = properties.filter(pl.col("relation").is_in(numeric)).select("relation", "name").unique()
        numbers = [number_of(text, relation, finder) for relation, text in cells.iter_rows()]
        read = cells.with_columns(number=pl.Series(numbers, dtype=pl.Float64))
        return properties.join(read, ["relation", "name"], "left", maintain_order="left")

    @cached_property
    def spelled(self) -> pl.DataFrame:
        return documents.with_long_names(self.gazetteer, self.properties, self.work.domain.center.name)

    @cached_property
    def texts(self) -> documents.Texts:
        return documents.document_texts(
            self.properties, self.spelled, self.work.domain.center.name, self.language
        )

    @cached_property
    def centers(self) -> pl.DataFrame:
        centers = self.properties.filter(relation=self.work.domain.center.name)
        self.work.save_sample("documents", centers.select("document", entity="center").to_arrow())
        return centers

    def _by_document(self, rows: DataFrame) -> DataFrame:
        return rows.join(self._by_hash("documents"), "entity").drop("entity")

    @cached_property
    def tables(self) -> Tables:
        popularity, evidence = self.centers["weight"], phrases.exact_sum(F.col("evidence")).alias("evidence")
        clicked, totals, remembered = self.work.together(
            lambda: collect_rows(self._best_of("phrase_clicks", "evidence", self._by_document)),
            lambda: collect_rows(self._by_document(self.pairs.groupBy("entity", "held_out").agg(evidence))),
            lambda: collect_rows(phrases.remembered_queries(self._by_document(self.pairs), MAX_REMEMBERED)),
        )
        return Tables(
            self.texts,
            self._public(clicked, "phrase"),
            totals.sort("document", "held_out"),
            self._public(remembered, "text"),
            popularity,
            self.language,
            silenced=[text for text in self.overruled if text and " " not in text],
            spellings={},
        )

    def speller(self) -> tuple[Speller, Counter[str], list[words.Rewording]]:
        stop_words, configured = (
            self.work.speech.stop_words,
            {*self.overruled, *map(normalise, self.work.domain.parts())},
        )
        counts = words.catalog_counts(
            self.spelled.filter(~pl.col("code")), self.work.speech, configured, self.language
        )
        plain = Speller.of(counts, {}, self.language, stop_words)
        typed = self.tables.phrases["phrase"].unique().to_list()
        # A copy, so that its numbered terms go when the spellings are known.
        signals = self.tables.respelled({}).signals(with_held_out=False)
        spellings = words.learned_spellings(plain, signals, typed)
        learned = {each.typed: each.meant for each in spellings}
        counts.update(words.log_counts(self.usage, plain, learned))
        return Speller.of(counts, learned, self.language, stop_words), counts, spellings

    def held_out(self, speller: Speller) -> list[HeldOut]:
        clicked = (
            self.pairs.where("held_out")
            .groupBy("text")
            .agg(F.collect_list(F.struct("entity", "weight")).alias("to"))
        )
        drawn = clicked.orderBy(F.xxhash64("text", F.lit(self.work.config.seed)), "text").limit(
            HELD_OUT_QUERIES
        )
        rows = collect_rows(self._by_document(drawn.select("text", F.inline("to")))).sort("text", "document")
        shares = rows.group_by("text", maintain_order=True).agg(
            "document", pl.col("weight") / pl.col("weight").sum()
        )
        return [
            HeldOut(
                text, mended(text.split(" "), speller.mends(text.split(" "))), dict(zip(*clicks, strict=True))
            )
            for text, *clicks in shares.iter_rows()
        ]

    def names(self, signals: Signals, speller: Speller) -> list[names.Name]:
        work, plain, center = self.work, self.work.speech.plain_words, self.work.domain.center.name
        described = np.flatnonzero(~signals.is_pair & (signals.found >= DESCRIBING * signals.uses.clip(1e-9)))
        describing = set(map(signals.terms.restore_key, described.tolist()))
        chooser = NameChooser(describing, plain | {"&", "+"}, center, self.language)
        nameable = names.nameable_values(self.properties, signals, work.domain, self.language)
        work.save_sample("values", nameable.to_arrow())
        values, usage = self._by_hash("values"), work.table("usage")
        nameless = work.save(
            "nameless", names.nameless_phrases(usage, work.table("gazetteer"), chooser.needed_stems)
        )
        candidates = work.save(
            "candidates", names.candidate_names(work.table("phrase_clicks"), nameless, values, center)
        )
        confirmed = self._public(
            collect_rows(names.confirmed_names(self.pairs, candidates, values, plain)), "phrase"
        )
        refused = self.overruled | speller.halves
        # A relation's own name, such as "energy class", goes with whichever values its entities happen to share.
        wording = plain.union(*map(words_of, work.domain.parts()))
        allowed = [
            name
            for name in map(names.Name._make, confirmed.iter_rows())
            if name.phrase not in refused and not wording.issuperset(name.phrase.split(" "))
        ]
        return [name for name in chooser.choose(allowed) if not speller.mends(name.phrase.split(" "))]
