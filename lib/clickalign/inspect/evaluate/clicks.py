"""A model's parses against what people clicked."""

from collections.abc import Mapping, Sequence
from typing import Any

from clickalign.inspect.evaluate.scores import measured, share
from clickalign.inspect.evaluate.understanding import Understanding
from clickalign.model.link_index import literal_target
from clickalign.model.parser import Parse, Parser

# A result with fewer clicks, as a share of those of the query's most clicked one, is a stray.
MIN_SHARE_OF_TOP = 0.25
MAX_CLICKED = 30


def clicked_query(query: str, clicks: Mapping[str, float]) -> Parse:
    """The gold for a query, from its clicks by entity."""
    ranked = sorted(clicks, key=lambda entity: (-clicks[entity], entity))[:MAX_CLICKED]
    return {
        "query": query,
        "clicked": [e for e in ranked if clicks[e] >= MIN_SHARE_OF_TOP * clicks[ranked[0]]],
    }


def score_clicks(gold: Sequence[Parse], parses: Sequence[Parse], parser: Parser) -> dict[str, Any]:
    """Each measure is a share of all the queries. Links are right when one clicked result has them all."""
    links = [
        [s["entity"] or literal_target(s["slot"], s["value"]) for s in parse["slots"] if s["value"]]
        for parse in parses
    ]
    right = [_agree(query, targets, parser) for query, targets in zip(gold, links, strict=True)]
    likely = [
        _agree(query, _first_likely(parse, parser), parser) for query, parse in zip(gold, parses, strict=True)
    ]
    return {
        "links_right": measured(list(map(share, right))),
        "links_wrong": measured(
            [share(bool(targets) and not agree) for targets, agree in zip(links, right, strict=True)]
        ),
        "likely_right": measured(list(map(share, likely))),
        **Understanding(parser).measures(parses, [1] * len(parses)),
    }


def _first_likely(parse: Parse, parser: Parser) -> list[str]:
    """Where the parse predicts none, the central entity that it links."""
    center = parser.domain["center"]["name"]
    linked = [slot for slot in parse["slots"] if slot["slot"] == center]
    first = [*parse.get("likely", {}).get(center, ()), *linked][:1]
    return [each["entity"] for each in first if each["entity"]]


def _agree(gold: Parse, targets: Sequence[str], parser: Parser) -> bool:
    """A neighbour, such as a director, stands for its central entities."""
    centers = parser.links.centers
    clicked = frozenset[int]().union(*(centers[entity] for entity in gold["clicked"]))
    return bool(targets and clicked.intersection(*(centers[target] for target in targets)))
