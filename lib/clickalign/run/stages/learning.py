"""The stage that learns what only the clicks know: spellings, synonyms, names and likely results."""

from collections import Counter
from dataclasses import replace
from functools import cache, cached_property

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
from clickalign.pipeline.learn.choosing import NameChooser
from clickalign.pipeline.learn.dataset import learned_dataset, learned_gazetteer
from clickalign.pipeline.learn.forecasting import HeldOut, calibrations, ranking_weights
from clickalign.pipeline.learn.signals import Signals
from clickalign.pipeline.learn.tables import Tables
from clickalign.pipeline.spark.batches import collect_rows
from clickalign.pipeline.split import drawn_for_holding_out
from clickalign.quantities.facts import QuantityFacts
from clickalign.quantities.finder import QuantityFinder
from clickalign.quantities.values import number_of
from clickalign.run.stages.clicks import kept_clicks
from clickalign.run.stages.lexicon import best_known_names
from clickalign.run.work import Work
from clickalign.text.stems import terms_of
from clickalign.text.tokens import normalise, words_of

# The model keeps the most popular part of a larger catalog, and the best evidenced part of larger counts.
MAX_PROPERTIES, MAX_COUNTS, MAX_REMEMBERED = 3_000_000, 1_500_000, 300_000
HELD_OUT_QUERIES = 3_000
TWIN = "twin"
"""The ranker that has not seen the held-out queries. It is scored, and not shipped."""


def learn(work: Work) -> None:
    if not work.config.learn.enabled:
        work.save_sample("learned", learned_dataset([], [], [], {}).to_arrow())
        return
    learner, language = Learner(work), work.config.language.code
    unmended = learner.tables.signals(with_held_out=False)
    speller, counts, spellings = learner.speller(unmended)
    tables = learner.tables.respelled(speller.learned)
    seen, held_out = tables.signals(with_held_out=False), learner.held_out(speller)
    synonyms = words.learned_synonyms(seen, counts, work.speech.plain_words | speller.halves, language)
    named = learner.names(seen, speller)

    catalog, center = documents.compile_documents(learner.properties, work.domain), work.domain.center.name
    weights = ranking_weights(seen, held_out, language)
    twin = seen.ranker(weights, language)
    calibrated = calibrations(Forecaster(catalog, twin, center, {}), held_out)
    ranker = tables.signals(with_held_out=True).ranker(weights, language, tables.memory())

    work.write(speller.to_files() | Forecaster(catalog, ranker, center, calibrated).to_files())
    notes = {
        "queries": held_out,
        "weights": weights,
        "synonyms": {each.typed: each.meant for each in synonyms},
    }
    work.write(twin.to_files(TWIN) | {f"{TWIN}/notes.json": dump_json(notes)})
    clicks = dict(learner.usage.select("phrase", "clicks").iter_rows())
    learned = learned_dataset(named, synonyms, spellings, clicks)
    work.save_sample("learned", learned.to_arrow())
    work.save_sample("learned_names", learned_gazetteer(named, learner.gazetteer).to_arrow())
    work.counts["learned"] = dict(Counter(learned["kind"]))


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
        held_out = drawn_for_holding_out(work.config.label.held_out, work.config.seed)
        self.pairs = work.save("evidence", phrases.with_evidence(work.table("mined"), held_out))
        usage = phrases.phrase_usage(kept_clicks(work), held_out)
        work.save_all(usage=usage, phrase_clicks=phrases.phrase_clicks(self.pairs))
        self.usage = self._public(self._best_of("usage", "queries"), "phrase")
        self.gazetteer = best_known_names(work)
        self.spelled = documents.with_long_names(self.gazetteer, self.properties, domain.center.name)
        configured = [*domain.never_match, *(alias for more in domain.aliases.values() for alias in more)]
        self.overruled = set(map(normalise, configured))

    def _best_of(self, table: str, by: str) -> DataFrame:
        """The table's rows for single words and pairs."""
        counts = self.work.table(table).where(F.size(F.split("phrase", " ")) <= 2)
        return (
            counts.orderBy(F.desc(by), *counts.columns).limit(MAX_COUNTS)
            if self.work.size(table) > MAX_COUNTS
            else counts
        )

    def _public(self, counts: DataFrame, column: str) -> pl.DataFrame:
        rows = collect_rows(counts)
        used = rows[column].unique().str.split(" ").explode().drop_nulls().unique()
        private = [word for word in used if not self.work.privacy.is_public(word)]
        return rows.filter(~pl.col(column).str.split(" ").list.eval(pl.element().is_in(private)).list.any())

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
    def centers(self) -> pl.DataFrame:
        centers = self.properties.filter(relation=self.work.domain.center.name)
        return centers.select("document", entity="center", popularity="weight")

    def _by_document(self, rows: pl.DataFrame) -> pl.DataFrame:
        return rows.join(self.centers.drop("popularity"), "entity").sort(rows.columns)

    @cached_property
    def tables(self) -> Tables:
        work = self.work
        totals = self.pairs.groupBy("entity", "held_out").agg(
            phrases.exact_sum(F.col("evidence")).alias("evidence")
        )
        return Tables(
            documents.document_texts(self.properties, self.spelled, work.domain.center.name, self.language),
            self._by_document(self._public(self._best_of("phrase_clicks", "evidence"), "phrase")),
            self._by_document(collect_rows(totals)),
            self._by_document(self._public(phrases.remembered_queries(self.pairs, MAX_REMEMBERED), "text")),
            self.centers["popularity"],
            self.language,
            silenced=[text for text in self.overruled if text and " " not in text],
            spellings={},
        )

    def speller(self, signals: Signals) -> tuple[Speller, Counter[str], list[words.Rewording]]:
        stop_words, configured = (
            self.work.speech.stop_words,
            {*self.overruled, *map(normalise, self.work.domain.parts())},
        )
        counts = words.catalog_counts(
            self.spelled.filter(~pl.col("code")), self.work.speech, configured, self.language
        )
        plain = Speller.of(counts, {}, self.language, stop_words)
        typed = self.tables.phrases["phrase"].unique().to_list()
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
        rows = self._by_document(collect_rows(drawn.select("text", F.inline("to"))))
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
        work.save_sample("values", names.nameable_values(self.properties, signals, work.domain).to_arrow())
        values = work.table("values")
        candidates = names.candidate_names(
            work.table("phrase_clicks"), work.table("usage"), values, work.table("gazetteer"), center
        )
        confirmed = self._public(names.confirmed_names(self.pairs, candidates, values, plain), "phrase")

        @cache
        def presence(word: str) -> float:
            terms = [signals.terms.get(stem) for stem in terms_of([word], self.language)[0]]
            return min(
                0.0 if term is None else signals.found[term] / max(signals.uses[term], 1e-9) for term in terms
            )

        refused = self.overruled | speller.halves
        # A relation's own name, such as "energy class", goes with whichever values its entities happen to share.
        wording = plain.union(*map(words_of, work.domain.parts()))
        allowed = [
            name
            for name in map(names.Name._make, confirmed.iter_rows())
            if name.phrase not in refused and not wording.issuperset(name.phrase.split(" "))
        ]
        chosen = NameChooser(presence, plain | {"&", "+"}, center, self.language).choose(allowed)
        return [name for name in chosen if not speller.mends(name.phrase.split(" "))]
