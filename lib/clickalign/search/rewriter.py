"""A search for every query, whatever it holds."""

from pathlib import Path
from typing import Any

from clickalign.model.parser import MAX_QUERY_LENGTH, Parser
from clickalign.model.reading import Reading
from clickalign.search import boosts, demands
from clickalign.search.clauses import Boost, Search
from clickalign.search.opensearch import Fields, search_body

# Engines limit the clauses of a search, and nobody means the words beyond these.
MAX_WORDS = 32


class Rewriter:
    """One rewriter may serve any number of threads."""

    def __init__(self, parser: Parser) -> None:
        self.parser, self.fields = parser, Fields(parser.domain)

    @staticmethod
    def load(path: str | Path) -> Rewriter:
        return Rewriter(Parser.load(path))

    def rewrite(self, query: str) -> dict[str, Any]:
        """The search in no engine's terms."""
        return self.search(query).to_dict()

    def opensearch(self, query: str) -> dict[str, Any]:
        """The search as a body for OpenSearch or Elasticsearch."""
        return search_body(self.search(query), self.fields)

    def search(self, query: str) -> Search:
        search, weights = (
            self.unweighted(self.parser.read(query[:MAX_QUERY_LENGTH])),
            self.parser.search.weights,
        )
        weighted = [
            Boost(signal, match, text, round(weights[signal] * weight, 3), relation)
            for signal, match, text, weight, relation in search.boosts
            if weights[signal]
        ]
        return search._replace(query=query, boosts=weighted)

    def unweighted(self, reading: Reading) -> Search:
        """With every signal at a weight of 1."""
        parser, parse, forecaster = self.parser, reading.parse, self.parser.forecaster
        stated = list(demands.bounds(reading))
        stated += demands.exclusions(reading, parser, {at for demand in stated for at in demand.spent})
        spent = {at for demand in stated for at in demand.spent}
        slots = [
            linked
            for slot, linked in zip(reading.slots, parse["slots"], strict=True)
            if slot.first not in spent
        ]
        stated += demands.sure_values(reading, slots, parser.search.dependable)
        distinct = list(dict.fromkeys(demand.filter for demand in stated))[:MAX_WORDS]
        filters, relaxed, allowed = demands.relaxed(distinct, forecaster)

        pieces = [(at, reading.spelling(at)) for at in range(len(reading.words)) if at not in spent][
            :MAX_WORDS
        ]
        found: list[Boost] = []
        if pieces:
            found += [
                *boosts.text_boosts(pieces, reading, parser),
                *boosts.value_boosts(slots, reading, parser),
            ]
        if pieces and forecaster and (forecast := reading.forecast):
            likely = parse["likely"]
            if spent or allowed is not None:
                forecast = forecaster.forecast(*parser.sought(reading, spent), allowed)
                likely = forecaster.likely(forecast)
            found += boosts.likely_boosts(forecast, likely, forecaster)
        text = " ".join(piece for _, piece in pieces)
        return Search(parse["query"], parse["corrected"], text, filters, relaxed, found)
