"""A graph query as an OpenSearch or Elasticsearch filter over one document for each central entity."""

from typing import Any

from clickalign.ask.graph_query import Constraint, GraphQuery, Range, Refusal, Years, mediator_of, members
from clickalign.config.domain import Domain

Clause = dict[str, Any]
# The most that an index gives by default. Left unsaid, they are 10 and 3.
MAX_HITS, MAX_INNER_HITS = 10_000, 100


def to_opensearch(query: GraphQuery, domain: Domain) -> dict[str, Any]:
    """A search body. It has term-level clauses only, in which a value has no syntax.

    Every list of hits comes with its exact total, which tells when there are more than it holds.
    """
    wanted = [c for c in query.constraints if not c.negated and not c.shares_mediator]
    filters = [_clause(constraint, domain) for constraint in wanted]
    shared = [constraint for constraint in query.constraints if constraint.shares_mediator]
    for mediator in dict.fromkeys(mediator_of(domain, constraint.relation) for constraint in shared):
        together = [c for c in shared if mediator_of(domain, c.relation) == mediator]
        asked = [query.asked] if mediator_of(domain, query.asked) == mediator else []
        filters.append(_on_one_node(together, asked, domain))
    excluded = [_clause(constraint, domain) for constraint in query.constraints if constraint.negated]
    body: dict[str, Any] = {"query": {"bool": {"filter": filters, "must_not": excluded}}}
    body |= {"size": MAX_HITS if query.form == "list" else 0, "track_total_hits": True}
    if query.asked != domain.center.name:
        if query.form != "list":
            raise Refusal(f"A filter counts {domain.center.name} documents, not the values of {query.asked}.")
        body["_source"] = [_field(domain, name)[1] for name in members(domain, query.asked)]
    for constraint in (constraint for constraint in query.constraints if constraint.extreme):
        body |= _extreme(constraint, domain, body.get("_source", True))
    return body


def _extreme(constraint: Constraint, domain: Domain, source: list[str] | bool) -> Clause:
    """The one hit is an answer. The aggregation has all that tie with it."""
    parent, field = _field(domain, constraint.relation)
    if parent:
        raise Refusal(f"A superlative needs {constraint.relation} in a field that is not nested.")
    order = "asc" if constraint.extreme == "least" else "desc"
    ties = {"ties": {"top_hits": {"size": MAX_INNER_HITS, "_source": source}}}
    best = {"terms": {"field": field, "size": 1, "order": {"_key": order}}, "aggs": ties}
    return {"size": 1, "sort": [{field: order}], "aggs": {"extreme": best}}


def _on_one_node(constraints: list[Constraint], asked: list[str], domain: Domain) -> Clause:
    names = [constraint.relation for constraint in constraints] + asked
    parents = {_field(domain, member)[0] for name in names for member in members(domain, name)}
    if len(parents) > 1 or not (parent := parents.pop()):
        raise Refusal(
            f"{' and '.join(names)} must hold for the same node, which flat fields cannot say. Put them in one "
            f'nested field under domain.search_fields, as in "{names[0]}: parent / parent.{names[0]}".'
        )
    inner = [_match(c, name, domain) for c in constraints for name in members(domain, c.relation)[:1]]
    nested: Clause = {"path": parent, "query": {"bool": {"filter": inner}}}
    return {"nested": nested | ({"inner_hits": {"size": MAX_INNER_HITS}} if asked else {})}


def _clause(constraint: Constraint, domain: Domain) -> Clause:
    clauses = []
    for name in members(domain, constraint.relation) or [constraint.relation]:
        parent, match = _field(domain, name)[0], _match(constraint, name, domain)
        clauses.append({"nested": {"path": parent, "query": match}} if parent else match)
    return _any_of(clauses)


def _match(constraint: Constraint, name: str, domain: Domain) -> Clause:
    field = _field(domain, name)[1]
    if constraint.extreme:
        return {"exists": {"field": field}}
    if constraint.ranges:
        return _any_of([{"range": {field: _limits(limits)}} for limits in constraint.ranges])
    if constraint.periods:
        return _any_of([{"range": {field: _bounds(period)}} for period in constraint.periods])
    if f"{name}.id" in domain.search_fields and all(value.entity for value in constraint.values):
        return {"terms": {_field(domain, f"{name}.id")[1]: [value.entity for value in constraint.values]}}
    return {"terms": {field: list(dict.fromkeys(value.name for value in constraint.values))}}


def _limits(limits: Range) -> dict[str, float]:
    return {test.replace("e", "te"): end for test, end in limits.tests()}


def _bounds(period: Years) -> dict[str, str]:
    lower = {} if period.first is None else {"gte": f"{period.first}||/y"}
    upper = {} if period.last is None else {"lte": f"{period.last}||/y"}
    return lower | upper | {"format": "yyyy"}


def _any_of(clauses: list[Clause]) -> Clause:
    return clauses[0] if len(clauses) == 1 else {"bool": {"should": clauses, "minimum_should_match": 1}}


def _field(domain: Domain, name: str) -> tuple[str, str]:
    """The nested path, if any, and the field. With no field configured at all, each is its relation's name."""
    if domain.search_fields and name not in domain.search_fields:
        raise Refusal(f'domain.search_fields has no field for "{name}". Add one, and run again.')
    parent, _, field = domain.search_fields.get(name, name).rpartition(" / ")
    return parent.strip(), field.strip()
