"""The stages that go from datasets to a trained tagger and relation detector."""

import random
from collections import Counter

import polars as pl
from pyspark.sql import functions as F

from clickalign.formats.labelled import read_labelled, read_sentences
from clickalign.model.example import OFF_DOMAIN, Example
from clickalign.model.relations import RelationFeatures
from clickalign.model.tagger import Tagger
from clickalign.model.tagger_features import TaggerFeatures
from clickalign.pipeline.label.labeller import NO_ENTITY
from clickalign.pipeline.spark.batches import sample, thinned
from clickalign.pipeline.train.examples import HUMAN_WEIGHT, compose_examples, human_examples
from clickalign.pipeline.train.relations import RelationTrainer
from clickalign.pipeline.train.samples import collect_examples, from_rows, stratified, to_table
from clickalign.pipeline.train.tagger import adaptation_examples, train_tagger
from clickalign.run.work import Work
from clickalign.text.tokens import normalise

# Stratifying sorts each pattern's queries, so it starts from at most about this many.
STRATIFIED_FROM = 500_000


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
    usable = seen.where(F.col("not_in_slots").isNull() & wanted & (weight > 0))
    mined = collect_examples(
        stratified(usable, settings.max_mined, seed),
        F.col("asked.relation"),
        weight * F.coalesce("asked.weight", F.lit(1)),
    )
    unreached = sample(seen.where(F.col("not_in_slots") == NO_ENTITY), settings.off_domain, seed)
    off_domain = collect_examples(unreached, F.lit(None), F.lit(1), OFF_DOMAIN)
    return compose_examples(mined, off_domain, work.lexicon, work.domain, work.config)


def _stored_examples(work: Work) -> list[Example]:
    return from_rows(pl.DataFrame(work.find("examples").read_table()))


def tagger(work: Work) -> None:
    settings, seed = work.config.tagger, work.config.seed
    if not settings.enabled:
        return
    features, taught = (
        TaggerFeatures(work.lexicon if settings.gazetteer else None, work.speech),
        _stored_examples(work),
    )
    trained = train_tagger(taught, features, settings, seed)
    if adaptation := settings.adaptation:
        unseen = {"", *map(normalise, read_sentences(adaptation.leave_out))}
        texts = [text for text in map(normalise, read_sentences(adaptation.sentences)) if text not in unseen]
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
        work.speech, tagged, work.lexicon if settings.gazetteer and not tagged else None
    )
    trainer = RelationTrainer(work.spark, features, settings, work.config.seed)
    if tagged:
        detector = trainer.on_tags(
            _stored_examples(work), Tagger.from_files(work.read, work.lexicon, work.speech)
        )
    elif labelled:
        human = [
            example._replace(weight=1) for example in _stored_examples(work) if example.origin == "human"
        ]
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
    return collect_examples(explicit, F.lit(None), F.col("weight")), collect_examples(
        implicit, F.col("relation"), F.col("weight")
    )
