"""The stage that learns what only the clicks know: spellings, synonyms, names and likely results."""

from collections import Counter
from dataclasses import replace
from functools import cached_property, partial

import polars as pl

from clickalign.model.files import dump_json
from clickalign.model.likely import Forecaster
from clickalign.model.parser import Parser
from clickalign.model.ranker import Ranker
from clickalign.model.spelling import Speller, mended
from clickalign.pipeline.catalog.entities import most_popular
from clickalign.pipeline.learn import documents, names, words
from clickalign.pipeline.learn.choosing import NameChooser, describing_stems
from clickalign.pipeline.learn.dataset import learned_dataset, learned_gazetteer
from clickalign.pipeline.learn.forecasting import HeldOut, calibrations, ranking_weights
from clickalign.pipeline.learn.signals import Signals
from clickalign.pipeline.learn.tables import Tables
from clickalign.pipeline.spark.batches import collect_rows
from clickalign.quantities.facts import QuantityFacts
from clickalign.quantities.finder import QuantityFinder
from clickalign.quantities.values import number_of
from clickalign.run.stages.evidence import Evidence
from clickalign.run.stages.lexicon import best_known_names
from clickalign.run.work import Work, release_memory
from clickalign.text.tokens import normalise, words_of

# The model keeps the most popular part of a larger catalog.
MAX_PROPERTIES = 3_000_000
TWIN = "twin"
"""The ranker that has not seen the held-out queries. It is scored, and not shipped."""


def learn(work: Work) -> None:
    if not work.config.learn.enabled:
        work.save_sample("learned", learned_dataset([], [], [], {}).to_arrow())
        return
    learner, language = Learner(work), work.config.language.code
    _, texts = work.together(learner.evidence.count, learner.texts)
    unmended = learner.tables(texts)
    speller, counts, spellings = learner.speller(unmended)
    work.write(speller.to_files())
    tables = unmended.respelled(speller.learned)
    seen = tables.signals(with_held_out=False)
    synonyms = words.learned_synonyms(seen, counts, work.speech.plain_words | speller.halves, language)
    release_memory()
    named, _ = work.together(
        partial(learner.names, seen, speller), partial(learner.write_rankers, tables, seen, speller, synonyms)
    )
    clicks = dict(learner.evidence.usage.select("phrase", "clicks").iter_rows())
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
        return documents.numbered(pl.DataFrame(work.find("properties").read_table()).drop("node"))
    return documents.numbered(collect_rows(most_popular(work.table("properties"), MAX_PROPERTIES)))


class Learner:
    def __init__(self, work: Work) -> None:
        self.work, self.language, domain = work, work.config.language.code, work.domain
        self.evidence, self.gazetteer = Evidence(work), best_known_names(work)
        configured = [*domain.never_match, *(alias for more in domain.aliases.values() for alias in more)]
        self.overruled = set(map(normalise, configured))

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

    def texts(self) -> documents.Texts:
        return documents.document_texts(
            self.properties, self.spelled, self.work.domain.center.name, self.language
        )

    def tables(self, texts: documents.Texts) -> Tables:
        centers = self.properties.filter(relation=self.work.domain.center.name)
        self.work.save_sample("document_numbers", centers.select("document", entity="center").to_arrow())
        clicked, totals, remembered = self.evidence.clicks()
        return Tables(
            texts,
            clicked,
            totals,
            remembered,
            centers["weight"],
            self.language,
            silenced=[text for text in self.overruled if text and " " not in text],
            spellings={},
        )

    def speller(self, tables: Tables) -> tuple[Speller, Counter[str], list[words.Rewording]]:
        stop_words, configured = (
            self.work.speech.stop_words,
            {*self.overruled, *map(normalise, self.work.domain.parts())},
        )
        counts = words.catalog_counts(
            self.spelled.filter(~pl.col("code")), self.work.speech, configured, self.language
        )
        plain = Speller.of(counts, {}, self.language, stop_words)
        typed = tables.phrases["phrase"].unique().to_list()
        # A copy, so that its numbered terms go when the spellings are known.
        signals = tables.respelled({}).signals(with_held_out=False)
        spellings = words.learned_spellings(plain, signals, typed)
        learned = {each.typed: each.meant for each in spellings}
        counts.update(words.log_counts(self.evidence.usage, plain, learned))
        return Speller.of(counts, learned, self.language, stop_words), counts, spellings

    def write_rankers(
        self, tables: Tables, seen: Signals, speller: Speller, synonyms: list[words.Rewording]
    ) -> None:
        work, language, center = self.work, self.language, self.work.domain.center.name
        held_out = [
            HeldOut(
                text, mended(text.split(" "), speller.mends(text.split(" "))), dict(zip(*clicks, strict=True))
            )
            for text, *clicks in self.evidence.held_out().iter_rows()
        ]
        catalog = documents.compile_documents(self.properties, work.domain)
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

    def names(self, signals: Signals, speller: Speller) -> list[names.Name]:
        work, plain, center = self.work, self.work.speech.plain_words, self.work.domain.center.name
        chooser = NameChooser(describing_stems(signals), plain | {"&", "+"}, center, self.language)
        work.save_sample(
            "values", names.nameable_values(self.properties, signals, work.domain, self.language).to_arrow()
        )
        values, clicked = self.evidence.by_hash("values"), work.table("phrase_clicks")
        nameless = names.nameless_phrases(work.table("usage"), work.table("gazetteer"), chooser.needed_stems)
        # Spark broadcasts these two only when it knows their size.
        candidates = work.save(
            "candidates", names.candidate_names(clicked, work.save("nameless", nameless), values, center)
        )
        confirmed = self.evidence.public(
            names.confirmed_names(self.evidence.pairs, candidates, values, plain), "phrase"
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
