"""The stages that go from datasets to a trained tagger and relation detector."""

import random
from collections import Counter

import polars as pl
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from clickalign.formats.labelled import read_labelled, read_sentences
from clickalign.model.cues import Cues
from clickalign.model.example import MINED, OFF_DOMAIN, Example
from clickalign.model.relations import RelationFeatures
from clickalign.model.tagger import Tagger
from clickalign.model.tagger_features import TaggerFeatures
from clickalign.pipeline.label.labeller import NO_ENTITY
from clickalign.pipeline.spark.batches import sample, thinned
from clickalign.pipeline.train.cleaning import HALF_MATCHED
from clickalign.pipeline.train.draws import keyed, unseen
from clickalign.pipeline.train.examples import Composer
from clickalign.pipeline.train.human import HUMAN, HUMAN_WEIGHT, human_examples
from clickalign.pipeline.train.lessons import Lessons
from clickalign.pipeline.train.phrasebook import phrasebook_of
from clickalign.pipeline.train.relations import RelationTrainer
from clickalign.pipeline.train.samples import (
    collect_examples,
    collect_titles,
    from_rows,
    stratified,
    to_table,
)
from clickalign.pipeline.train.tagger import adaptation_examples, train_tagger
from clickalign.pipeline.train.title_words import Title
from clickalign.run.work import Work
from clickalign.text.privacy import STAND_IN
from clickalign.text.tokens import normalise

# Stratifying sorts each pattern's queries, so it starts from at most about this many.
STRATIFIED_FROM = 500_000
TITLES = 20_000


def examples(work: Work) -> None:
    settings, seed = work.config.examples, work.config.seed
    composed = [] if settings.labelled and settings.labelled.alone else _automatic_examples(work)
    if settings.labelled:
        labelled = read_labelled(settings.labelled.path)
        # One shuffle, so a smaller limit gives a subset of a larger one.
        random.Random(seed).shuffle(labelled)
        composed += human_examples(labelled[: settings.labelled.limit], HUMAN_WEIGHT if composed else 1)
    work.save_sample("examples", to_table(composed))
    work.counts["examples"] = dict(Counter(example.origin for example in composed))


def _automatic_examples(work: Work) -> list[Example]:
    settings, seed = work.config.examples, work.config.seed
    seen = thinned(
        work.table("queries").where(~F.col("held_out")), STRATIFIED_FROM / work.size("queries"), seed
    )
    wanted = {"all": F.lit(True), "none": F.lit(False)}.get(settings.mined, F.col(settings.mined))
    weight = F.when(F.col("natural"), 1).otherwise(work.config.label.keyword_weight)
    titles, is_partial = _titles(work), F.col("not_in_slots").isNotNull() & (F.size("slots") > 0)
    mendable = F.col("entity").isNotNull() & (~is_partial | F.lit(bool(titles)))
    usable = mendable if settings.clean else F.col("not_in_slots").isNull()
    reached = collect_examples(
        stratified(seen.where(usable & wanted & (weight > 0)), settings.max_mined, seed),
        F.col("asked.relation"),
        weight * F.coalesce("asked.weight", F.lit(1)),
        F.when(is_partial, HALF_MATCHED).otherwise(MINED),
    )
    left = sample(seen.where(F.col("not_in_slots") == NO_ENTITY), settings.off_domain, seed)
    unreached = collect_examples(left, F.lit(None), F.lit(1), OFF_DOMAIN)
    composer = Composer(reached, unreached, titles, work.lexicon, work.domain, work.config, work.privacy)
    if composer.cues:
        work.write(composer.cues.to_files())
    return composer.examples()


def _titles(work: Work) -> list[Title]:
    """Only where a relation gives the kind of product."""
    book, domain = phrasebook_of(work.config.language.code), work.domain
    if work.config.examples.phrases and book.heads(domain):
        return collect_titles(work.table("entities"), work.table("properties"), domain.center.name, TITLES)
    return []


def _cues(work: Work) -> Cues | None:
    settings = work.config.examples
    is_composed = settings.phrases and not (settings.labelled and settings.labelled.alone)
    return Cues.from_files(work.read) if is_composed else None


def _stored_examples(work: Work) -> list[Example]:
    return from_rows(pl.DataFrame(work.find("examples").read_table()))


def tagger(work: Work) -> None:
    settings, seed = work.config.tagger, work.config.seed
    if not settings.enabled:
        return
    features, taught = (
        TaggerFeatures(work.lexicon if settings.gazetteer else None, work.speech, _cues(work)),
        _stored_examples(work),
    )
    trained = train_tagger(taught, features, settings, seed)
    if adaptation := settings.adaptation:
        left_out = {"", *map(normalise, read_sentences(adaptation.leave_out))}
        texts = [
            text for text in map(normalise, read_sentences(adaptation.sentences)) if text not in left_out
        ]
        kept = random.Random(seed).sample(texts, min(len(texts), work.config.examples.max_mined))
        adapted = adaptation_examples(
            work.spark, trained, taught, [t.split(" ") for t in kept], adaptation.prior_weight
        )
        trained = train_tagger(adapted, features, settings, seed)
        work.counts["adaptation"] = {"sentences": len(kept)}
    work.write(trained.to_files())


def relations(work: Work) -> None:
    settings, labelled = work.config.classifier, work.config.examples.labelled
    tagged = settings.method == "tagged"
    features = RelationFeatures(
        work.speech,
        tagged,
        work.lexicon if settings.gazetteer and not tagged else None,
        cues=_cues(work) if tagged else None,
    )
    trainer = RelationTrainer(work.spark, features, settings, work.config.seed)
    if tagged:
        trained = Tagger.from_files(work.read, work.lexicon, work.speech)
        detector = trainer.on_tags(
            _stored_examples(work), Lessons(trained, work.lexicon.relations, work.config.seed)
        )
    elif labelled:
        human = [example._replace(weight=1) for example in _stored_examples(work) if example.origin == HUMAN]
        detector = trainer.supervised(
            human, prior=None if labelled.alone else trainer.on_words(*_paper_sets(work))
        )
    else:
        detector = trainer.on_words(*_paper_sets(work))
    work.write(detector.to_files())


def _paper_sets(work: Work) -> tuple[list[Example], list[Example]]:
    explicit, implicit = (
        sample(
            work.table(name).where(~F.col("held_out")), work.config.classifier.max_examples, work.config.seed
        )
        for name in ("explicit", "implicit")
    )

    def public(frame: DataFrame, asked: Column) -> list[Example]:
        masked = ((e, work.privacy.masked(e.words)) for e in collect_examples(frame, asked, F.col("weight")))
        return [
            e._replace(words=unseen(words, keyed(*words)) if STAND_IN in words else words)
            for e, words in masked
        ]

    return public(explicit, F.lit(None)), public(implicit, F.col("relation"))
