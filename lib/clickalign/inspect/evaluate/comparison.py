"""Scoring a set of either kind, and two models side by side."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any

from clickalign.inspect.evaluate.clicks import score_clicks
from clickalign.inspect.evaluate.dictionary import dictionary_parse
from clickalign.inspect.evaluate.labelled import score_parses, top_relation
from clickalign.inspect.evaluate.queries import Queries
from clickalign.inspect.evaluate.scores import bootstrap_difference
from clickalign.layout import HELD_OUT
from clickalign.model.parser import Parse, Parser

Measures = dict[str, Any]


def score(
    gold: Sequence[Parse], parses: Sequence[Parse], parser: Parser, main_slots: Collection[str] = ()
) -> Measures:
    if gold and "clicked" in gold[0]:
        return score_clicks(gold, parses, parser)
    measures = score_parses(gold, parses, main_slots)
    return {name: each for name, each in measures.items() if parser.tagger or "relation" in name}


def dictionary_scores(gold: Sequence[Parse], parser: Parser, main_slots: Collection[str] = ()) -> Measures:
    """A dictionary says nothing of what a query asks for."""
    measures = score(gold, [dictionary_parse(query["query"], parser) for query in gold], parser, main_slots)
    return {name: each for name, each in measures.items() if "relation" not in name}


def summary(queries: int, measures: Measures, dictionary: Measures) -> dict[str, Any]:
    """A set as `metrics.json` has it, without each query's tally."""

    def brief(full: Measures) -> Measures:
        return {
            name: {key: value for key, value in each.items() if key != "queries"}
            for name, each in full.items()
        }

    return {"queries": queries, "measures": brief(measures), "dictionary": brief(dictionary)}


def evaluated(parser: Parser, queries: Queries, main_slots: Collection[str] = ()) -> dict[str, Any]:
    """Each set's scores, beside those of a dictionary match."""
    return {
        name: summary(
            len(gold),
            score(gold, [parser.parse(query["query"]) for query in gold], parser, main_slots),
            dictionary_scores(gold, parser, main_slots),
        )
        for name, gold in queries.sets.items()
    }


def compared(
    before: Parser, after: Parser, queries: Queries, shown: int, main_slots: Collection[str] = ()
) -> dict[str, Any]:
    """Both models' scores with the 95% interval of each gain, and the parses that changed, the most searched first."""
    old, new = cache(before.parse), cache(after.parse)
    sets = {}
    for name, gold in queries.sets.items():
        was = score(gold, [old(query["query"]) for query in gold], before, main_slots)
        now = score(gold, [new(query["query"]) for query in gold], after, main_slots)
        # A model's likely results come from all of its run's clicks, the held-out ones too.
        fair = [
            measure for measure in now if measure in was and (name, measure) != (HELD_OUT, "likely_right")
        ]
        sets[name] = {
            "queries": len(gold),
            "measures": {each: _difference(was[each], now[each]) for each in fair},
        }
    changed = [query for query in queries.searches if _reading(old(query)) != _reading(new(query))]
    changed.sort(key=lambda query: (-queries.searches[query], query))
    everything = sum(map(queries.weight, queries.searches)) or 1
    changes = {
        "queries": len(queries.searches),
        "changed": len(changed),
        "percent_of_searches": 100 * sum(map(queries.weight, changed)) / everything,
        "most_searched": [
            {"query": queries.masked(query), "searches": queries.searches[query]}
            | {"before": _told(old(query), queries), "after": _told(new(query), queries)}
            for query in changed[:shown]
        ],
    }
    return {"sets": sets, "changes": changes}


def _difference(before: Mapping[str, Any], after: Mapping[str, Any]) -> dict[str, float]:
    gain, low, high = bootstrap_difference(before["queries"], after["queries"])
    return {
        "before": before["micro"]["f1"],
        "after": after["micro"]["f1"],
        "gain": gain,
        "low": low,
        "high": high,
    }


def _reading(parse: Parse) -> tuple[list[tuple[Any, ...]], str | None]:
    slots = [
        tuple(slot[key] for key in ("slot", "start", "end", "value", "entity")) for slot in parse["slots"]
    ]
    return slots, top_relation(parse["implicit"])


def _told(parse: Parse, queries: Queries) -> str:
    slots = []
    for slot in parse["slots"]:
        entity = f" ({slot['entity']})" if slot["entity"] else ""
        link = f" = {slot['value']}{entity}" if slot["value"] else ""
        text = queries.masked(parse["query"], slot["text"])
        slots.append(f'{slot["slot"]} "{text}"{link}')
    asked = top_relation(parse["implicit"])
    return "; ".join([*slots, *([f"asks for {asked}"] if asked else [])]) or "nothing"
