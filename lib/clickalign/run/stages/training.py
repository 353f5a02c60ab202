"""The stages that go from examples to a trained tagger and relation detector."""

import random

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from clickalign.formats.labelled import read_sentences
from clickalign.model.cues import Cues
from clickalign.model.example import Example
from clickalign.model.relations import RelationFeatures
from clickalign.model.tagger import Tagger
from clickalign.model.tagger_features import TaggerFeatures
from clickalign.pipeline.spark.batches import sample
from clickalign.pipeline.train.draws import keyed, unseen
from clickalign.pipeline.train.human import HUMAN
from clickalign.pipeline.train.lessons import Lessons
from clickalign.pipeline.train.relations import RelationTrainer
from clickalign.pipeline.train.samples import LARGEST_SAMPLE
from clickalign.pipeline.train.stored import collect_examples, from_table
from clickalign.pipeline.train.tagger import adaptation_examples, train_tagger
from clickalign.run.stages.examples import FOLDED
from clickalign.run.work import Work
from clickalign.text.tokens import normalise


def _cues(work: Work) -> Cues | None:
    settings = work.config.examples
    is_composed = settings.phrases and not (settings.labelled and settings.labelled.alone)
    return Cues.from_files(work.read) if is_composed else None


def _stored_examples(work: Work) -> list[Example]:
    return from_table(work.find("examples").read_table())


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
        kept = random.Random(seed).sample(
            texts, min(len(texts), work.config.examples.max_mined or LARGEST_SAMPLE)
        )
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
        lessons = Lessons(work.lexicon.relations, work.speech.stop_words, work.config.seed)
        folded = work.table(FOLDED) if work.size(FOLDED) else None
        detector = trainer.on_tags(_stored_examples(work), folded, trained, lessons)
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
        logged = collect_examples(frame, asked, F.col("weight"))
        masked = (work.privacy.masked(example.words) for example in logged)
        return [
            e._replace(words=unseen(words, keyed(*words))) for e, words in zip(logged, masked, strict=True)
        ]

    return public(explicit, F.lit(None)), public(implicit, F.col("relation"))
