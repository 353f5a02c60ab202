"""The stages in order, and everything on which each one's result depends."""

import hashlib
import json
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from clickalign.config.settings import Config
from clickalign.config.sources import Source
from clickalign.run.digest import package_digest
from clickalign.run.stages import (
    aligning,
    catalog,
    clicks,
    comparing,
    examples,
    labelling,
    learning,
    lexicon,
    mining,
    packaging,
    quantities,
    reporting,
    scoring,
    searching,
    training,
)
from clickalign.run.work import Work
from clickalign.storage import Location


@dataclass(frozen=True)
class Stage:
    name: str
    run: Callable[[Work], None]
    needs: Sequence[str]
    settings: Sequence[Any] = ()
    files: Sequence[str] = ()
    publishes: Sequence[str] = ()

    def key(self, earlier: dict[str, str], fingerprints: dict[str, list[Any]]) -> str:
        depends = [
            [earlier[name] for name in self.needs],
            package_digest(),
            self.settings,
            [fingerprints[path] for path in self.files],
        ]
        return hashlib.sha256(json.dumps(depends, default=BaseModel.model_dump).encode()).hexdigest()[:16]


def plan(c: Config) -> list[Stage]:
    unworded = {"phrases", "seeds", "nouns"}
    each = {"__all__": unworded}
    schema = c.domain.model_dump(
        exclude={"center": unworded, "relations": each, "groups": each, "cues": True, "search_fields": True}
    )
    speech = c.language.model_dump(
        include={"stop_words", "cues", "articles", "openers", "verbs", "plurals", "numbers"}
    )
    words = [speech, c.domain.center.nouns, c.domain.cues]
    numbers = [relation for relation in c.domain.relations.values() if relation.kind == "number"]
    seeds = [getattr(part, "seeds", []) for part in c.domain.parts().values()]
    labelled, adaptation = c.examples.labelled, c.tagger.adaptation
    learned_from = "tagger" if c.classifier.method == "tagged" else "examples" if labelled else "label"
    return [
        Stage(
            "build",
            catalog.build,
            [],
            [schema if c.domain.relations else c.domain, c.max_malformed_share, *_described(c.graph)],
            _paths(c.graph),
            _datasets("entities", "properties", "urls", "gazetteer", "dropped_triples"),
        ),
        Stage(
            "clicks",
            clicks.clicks,
            ["build"],
            [c.min_clicks, c.privacy, c.recency, c.language.code, *_described(c.clicks)],
            _paths(c.clicks),
            _datasets("dropped_clicks"),
        ),
        Stage("mine", mining.mine, ["clicks"], [c.mine, seeds], [], _datasets("mined", "unreached")),
        Stage("quantities", quantities.quantities, ["mine"], [c.language.quantities, words, numbers]),
        Stage(
            "learn",
            learning.learn,
            ["quantities"],
            [c.learn, c.label.held_out, c.seed],
            [],
            _datasets("learned"),
        ),
        Stage("lexicon", lexicon.lexicon, ["learn" if c.learn.enabled else "build"], words),
        Stage("align", aligning.align, ["mine", "lexicon"], [c.align, words]),
        Stage(
            "label",
            labelling.label,
            ["align", "lexicon"],
            [c.label, c.seed],
            [],
            _datasets("queries", "explicit", "implicit", "patterns", "slots"),
        ),
        Stage(
            "examples",
            examples.examples,
            ["label"],
            [
                c.examples,
                c.domain.model_dump(exclude={"search_fields"}),
                c.language.model_dump(exclude={"questions", "quantities"}),
            ],
            labelled.path if labelled else [],
            _datasets("examples"),
        ),
        Stage(
            "tagger",
            training.tagger,
            ["examples"],
            [c.tagger],
            adaptation.sentences + adaptation.leave_out if adaptation else [],
        ),
        Stage("relations", training.relations, [learned_from], [c.classifier]),
        Stage("links", packaging.links, ["mine", "lexicon"]),
        Stage("search", searching.search, ["tagger", "relations", "links"], [c.domain, c.language]),
        Stage(
            "model",
            packaging.model,
            ["search", "quantities"],
            publishes=["model"],
        ),
        Stage("samples", scoring.samples, ["label"]),
        Stage(
            "evaluate",
            scoring.evaluate,
            ["model", "samples"],
            [c.evaluate],
            list(c.evaluate.sets.values()),
            ["metrics.json"],
        ),
        # The runner adds the model that this one is compared with to its settings.
        Stage("compare", comparing.compare, ["evaluate"]),
        Stage(
            "report",
            reporting.report,
            ["compare"],
            [c.recipe],
            publishes=["report.html"],
        ),
    ]


def fingerprint(path: str) -> list[Any]:
    """Each file's name, size and content."""
    return [[file.uri, file.info().size, file.fingerprint()] for file in Location.of(path).files()]


def _datasets(*names: str) -> list[str]:
    return [f"datasets/{name}" for name in names]


def _paths(sources: Sequence[Source]) -> list[str]:
    return [path for source in sources for path in source.path]


def _described(sources: Sequence[Source]) -> list[Any]:
    """A Spark table has no fingerprint, so it always counts as changed."""
    return [[source, uuid.uuid4().hex if source.table else None] for source in sources]
