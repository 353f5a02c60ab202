"""A search as a body for OpenSearch or Elasticsearch. Typed text goes only into clauses that have no syntax."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from clickalign.search.clauses import Boost, Filter, Search

Clause = dict[str, Any]
_COLUMN = re.compile(r"(?!\w+:\S)(?!.* / )[^^].*")


class Field(NamedTuple):
    nested: str
    """The path of the nested object that holds it, if any."""
    text: str
    keyword: str

    def holding(self, clause: Clause) -> Clause:
        nested = {"path": self.nested, "query": clause, "ignore_unmapped": True}
        return {"nested": nested} if self.nested else clause


class Fields:
    """A relation's field is the one in `domain.search_fields`, or else its column, or else its name."""

    def __init__(self, domain: Mapping[str, Any]) -> None:
        configured, center = domain["search_fields"], domain["center"]["name"]

        def field(name: str, paths: list[str]) -> Field:
            if name in configured:
                nested, _, own = configured[name].rpartition(" / ")
                return Field(nested.strip(), own.strip(), own.strip())
            column = paths[0] if _COLUMN.fullmatch(paths[0]) else name
            return Field("", column, f"{column}.keyword")

        self.of = {name: field(name, relation["path"]) for name, relation in domain["relations"].items()}
        self.of[center] = field(center, domain["names"])
        columns = [] if center in configured else filter(_COLUMN.fullmatch, domain["names"])
        self.names = list(dict.fromkeys([self.of[center].text, *columns]))
        named = [
            self.of[name] for name, relation in domain["relations"].items() if relation["kind"] == "name"
        ]
        self.values = [each.text for each in named if not each.nested]
        self.id = configured.get(f"{center}.id", "_id")
        self.members = {
            group: [name for name, relation in domain["relations"].items() if relation["group"] == group]
            for group in domain["groups"]
        }


def search_body(search: Search, fields: Fields) -> dict[str, Any]:
    should = [
        _boost(each, fields) for each in search.boosts if each.match != "words in values" or fields.values
    ]
    query: Clause = {"should": should, "minimum_should_match": 1} if should else {"must": {"match_all": {}}}
    if wanted := [_filter(each, fields) for each in search.filters if not each.negated]:
        query["filter"] = wanted
    if excluded := [_filter(each, fields) for each in search.filters if each.negated]:
        query["must_not"] = excluded
    if search.relaxed:
        query["_name"] = "relaxed: " + "; ".join(map(str, search.relaxed))
    return {"query": {"bool": query}}


def _boost(boost: Boost, fields: Fields) -> Clause:
    if boost.match == "entity":
        return {"constant_score": {"filter": {"term": {fields.id: boost.text}}, "boost": boost.weight}}
    if boost.relation is not None:
        field = fields.of[boost.relation]
        return {
            "constant_score": {
                "filter": field.holding({"term": {field.keyword: boost.text}}),
                "boost": boost.weight,
            }
        }
    searched = fields.values if boost.match == "words in values" else fields.names
    return _text(boost.text, searched, "phrase" if boost.match == "phrase" else "best_fields", boost.weight)


def _text(text: str, fields: list[str], kind: str, weight: float = 1.0) -> Clause:
    return {"multi_match": {"query": text, "fields": fields, "type": kind, "lenient": True, "boost": weight}}


def _filter(demand: Filter, fields: Fields) -> Clause:
    if demand.relation is None:
        return _text(demand.values[0], fields.names + fields.values, "phrase")
    if members := fields.members.get(demand.relation):
        return {"bool": {"should": [_filter(demand._replace(relation=name), fields) for name in members]}}
    field = fields.of[demand.relation]
    if not demand.values:
        bounds = {
            name: bound for name, bound in (("gte", demand.min), ("lte", demand.max)) if bound is not None
        }
        return field.holding({"range": {field.text: bounds}})
    having = field.holding({"terms": {field.keyword: list(demand.values)}})
    if demand.negated:
        return having
    # A result that does not say is kept, so an index without this field still finds something.
    return {
        "bool": {"should": [having, {"bool": {"must_not": field.holding({"exists": {"field": field.text}})}}]}
    }
