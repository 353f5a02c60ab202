"""What a query's click will probably go to: the central entity, and its categories by a vote."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, log
from typing import Any, NamedTuple

from clickalign.model.documents import Documents, Mask
from clickalign.model.files import Files, Read, dump_json
from clickalign.model.ranker import Ranker

LIKELY_FILE = "likely/likely.json"
VOTERS = 20
SHOWN, LEAST_SHOWN = 3, 0.01
_DOUBT = 1e-4


class Calibration(NamedTuple):
    """Platt scaling, from a share of the vote to the probability of the click."""

    slope: float = 1.0
    offset: float = 0.0

    def probability(self, share: float) -> float:
        return 1 / (1 + exp(-self.slope * log_odds(share) - self.offset))


def log_odds(share: float) -> float:
    return log((share + _DOUBT) / (1 - share + _DOUBT))


class Forecast(NamedTuple):
    """Each document's share: by the query's words, and by its own logged clicks if it has any."""

    ranked: dict[int, float]
    clicked: dict[int, float]


@dataclass(frozen=True)
class Forecaster:
    documents: Documents
    ranker: Ranker
    center: str
    calibrations: dict[str, Calibration]
    """For the central type and each relation that the clicks can predict."""

    def forecast(self, words: Sequence[str], typed: Sequence[str], allowed: Mask | None = None) -> Forecast:
        """`words` are the `typed` ones, mended."""
        odds = {document: exp(score) for document, score in self.ranker.best(words, VOTERS, allowed)}
        total = sum(odds.values())
        clicked = self.ranker.clicked(typed) or (
            self.ranker.clicked(words) if list(words) != list(typed) else {}
        )
        if allowed is not None:
            clicked = {document: share for document, share in clicked.items() if allowed[document]}
        return Forecast({document: value / total for document, value in odds.items()}, clicked)

    def likely(self, forecast: Forecast) -> dict[str, list[dict[str, Any]]]:
        """The `likely` of a parse."""
        documents, categories = self.documents, self.documents.categories
        rest = 1 - sum(forecast.clicked.values())
        likely = {
            self.center: [
                {"value": documents.name(number), "entity": documents.entity(number), "score": score}
                for number, score in self.best_documents(forecast)
            ]
        }
        voted, clicked = self.votes(forecast.ranked), self.votes(forecast.clicked)
        for relation in self.calibrations:
            if relation != self.center:
                likely[relation] = [
                    {"value": categories[number].name, "entity": categories[number].entity, "score": score}
                    for number, score in self._best(relation, voted[relation], clicked[relation], rest)
                ]
        return likely

    def best_documents(self, forecast: Forecast) -> list[tuple[int, float]]:
        """Each with the probability of its click."""
        return self._best(self.center, forecast.ranked, forecast.clicked, 1 - sum(forecast.clicked.values()))

    def votes(self, shares: dict[int, float]) -> dict[str, dict[int, float]]:
        """By relation, each category with the summed shares of the documents that have it."""
        totals: dict[int, float] = {}
        categories_of, total_of = self.documents.categories_of, totals.get
        for document, share in shares.items():
            for number in categories_of(document):
                totals[number] = total_of(number, 0.0) + share
        votes: dict[str, dict[int, float]] = defaultdict(dict)
        relations = self.documents.relations
        for number, total in totals.items():
            votes[relations[number]][number] = total
        return votes

    def _best(
        self, relation: str, ranked: dict[int, float], clicked: dict[int, float], rest: float
    ) -> list[tuple[int, float]]:
        probability = self.calibrations[relation].probability
        numbers = sorted(ranked, key=ranked.__getitem__, reverse=True)[:SHOWN]
        if clicked:
            scores = {
                n: clicked.get(n, 0.0) + rest * probability(ranked.get(n, 0.0)) for n in [*clicked, *numbers]
            }
            numbers = sorted(scores, key=scores.__getitem__, reverse=True)[:SHOWN]
        else:
            scores = {number: probability(ranked[number]) for number in numbers}
        return [(n, round(scores[n], 4)) for n in numbers if n == numbers[0] or scores[n] >= LEAST_SHOWN]

    def to_files(self) -> Files:
        settings = {
            "center": self.center,
            "language": self.ranker.language,
            "calibrations": self.calibrations,
        }
        return self.documents.to_files() | self.ranker.to_files("likely") | {LIKELY_FILE: dump_json(settings)}

    @staticmethod
    def from_files(read: Read) -> Forecaster:
        settings = json.loads(read(LIKELY_FILE))
        calibrations = {relation: Calibration(*pair) for relation, pair in settings["calibrations"].items()}
        ranker = Ranker.from_files(read, "likely", settings["language"])
        return Forecaster(Documents.from_files(read), ranker, settings["center"], calibrations)
