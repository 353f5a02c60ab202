"""A graph query as SPARQL 1.1 over the domain's paths. Values enter only as terms that pyoxigraph escapes."""

from urllib.parse import quote

from pyoxigraph import Literal, NamedNode

from clickalign.ask.graph_query import Constraint, GraphQuery, Path, Refusal, mediator_of, paths_of
from clickalign.config.domain import Domain
from clickalign.model.years import YEAR_IN_TEXT

LOCAL = "urn:clickalign:"
_XSD = "http://www.w3.org/2001/XMLSchema#"
_SIGNS = {"gt": ">", "ge": ">=", "lt": "<", "le": "<="}


def iri(term: str) -> NamedNode:
    """A table's ids and columns, and blank nodes, are no IRIs, so they get one."""
    try:
        return NamedNode(term)
    except ValueError:
        return NamedNode(LOCAL + quote(term, safe=""))


def to_sparql(query: GraphQuery, domain: Domain) -> str:
    """In a list, each row is an answer and a central entity that gives it, the most popular first."""
    lines = _Writer(query, domain).pattern()
    head, order = "ASK" if query.form == "whether" else "SELECT (COUNT(DISTINCT ?answer) AS ?count)", ""
    if query.form == "list":
        head = "SELECT DISTINCT ?answer ?answerName ?center ?centerName"
        names = _along(domain, domain.names[:1])
        lines += [f"OPTIONAL {{ ?{node} {names} ?{node}Name }}" for node in ("answer", "center")]
        order = "\nORDER BY "
        if domain.popularity:
            lines.append(f"OPTIONAL {{ ?center {_along(domain, [domain.popularity])} ?popularity }}")
            order += f"DESC(<{_XSD}double>(STR(?popularity))) "
        order += "?centerName ?center ?answerName ?answer"
    body = "".join(f"  {line}\n" for line in lines)
    return f"{head} WHERE {{\n{body}}}{order}"


class _Writer:
    def __init__(self, query: GraphQuery, domain: Domain) -> None:
        self.query, self.domain = query, domain
        shared = (mediator_of(domain, c.relation) for c in query.constraints if c.shares_mediator)
        self.mediators = {step: f"?node{n}" for n, step in enumerate(dict.fromkeys(filter(None, shared)))}

    def pattern(self) -> list[str]:
        domain, asked = self.domain, self.query.asked
        lines = self._centers()
        for number, constraint in enumerate(self.query.constraints):
            if constraint.extreme:
                value = _number(constraint, f"?value{number}")
                best = f"{'MIN' if constraint.extreme == 'least' else 'MAX'}(?number)"
                among = " ".join([*lines, f"BIND ({value} AS ?number)", "FILTER (BOUND(?number))"])
                lines = [f"{{ SELECT ({best} AS ?extreme) WHERE {{ {among} }} }}", *lines]
                lines.append(f"FILTER ({value} = ?extreme)")
        if asked == domain.center.name:
            lines.append("BIND (?center AS ?answer)")
        else:
            lines.append(self._reach(asked, "?answer", shared=True))
            # "Who acts with X" does not ask for X.
            same = [n for n, c in enumerate(self.query.constraints) if c.relation == asked and c.values]
            lines += [f"FILTER (?answer != ?value{n})" for n in same if not self.query.constraints[n].negated]
        return lines

    def _centers(self) -> list[str]:
        domain = self.domain
        # A type may be a node or a literal.
        names = [text for name in map(domain.expand, domain.center.type) for text in (name, iri(name).value)]
        types = ", ".join(str(Literal(text)) for text in dict.fromkeys(names))
        lines = [f"?center {_path([[step]])} {node} ." for step, node in self.mediators.items()]
        for number, constraint in enumerate(self.query.constraints):
            lines += self._constraint(constraint, f"?value{number}")
        return [
            *lines,
            f"?center {_along(domain, domain.types)} ?type .",
            f"FILTER (STR(?type) IN ({types}))",
        ]

    def _constraint(self, constraint: Constraint, variable: str) -> list[str]:
        if constraint.relation == self.domain.center.name:
            entities = [str(iri(value.entity or value.name)) for value in constraint.values]
            if constraint.negated:
                return [f"FILTER (?center NOT IN ({', '.join(entities)}))"]
            return [f"VALUES ?center {{ {' '.join(entities)} }}"]
        lines = [self._reach(constraint.relation, variable, constraint.shares_mediator)]
        if constraint.values and all(value.entity for value in constraint.values):
            entities = [str(iri(value.entity)) for value in constraint.values if value.entity]
            lines.insert(0, f"VALUES {variable} {{ {' '.join(entities)} }}")
        elif not constraint.extreme:
            lines.append(f"FILTER ({' || '.join(_tests(constraint, variable))})")
        return [f"FILTER NOT EXISTS {{ {' '.join(lines)} }}"] if constraint.negated else lines

    def _reach(self, label: str, variable: str, shared: bool) -> str:
        paths, mediator = paths_of(self.domain, label), mediator_of(self.domain, label)
        if shared and mediator is not None and mediator in self.mediators:
            return f"{self.mediators[mediator]} {_path([path[1:] for path in paths])} {variable} ."
        return f"?center {_path(paths)} {variable} ."


def _along(domain: Domain, paths: list[str]) -> str:
    return _path([domain.steps(path) for path in paths])


def _tests(constraint: Constraint, variable: str) -> list[str]:
    """A literal is compared as text, so its datatype and language do not matter."""
    tests = [
        f"{variable} = {iri(value.entity)}" if value.entity else f"STR({variable}) = {Literal(value.name)}"
        for value in constraint.values
    ]
    year = f'<{_XSD}integer>(REPLACE(STR({variable}), {Literal(YEAR_IN_TEXT)}, "$2"))'
    for period in constraint.periods:
        bounds = [(">=", period.first), ("<=", period.last)]
        if period.first == period.last:
            bounds = [("=", period.first)]
        tests.append(" && ".join(f"{year} {sign} {bound:d}" for sign, bound in bounds if bound is not None))
    for limits in constraint.ranges:
        number = _number(constraint, variable)
        tests.append(" && ".join(f"{number} {_SIGNS[test]} {float(end)!r}" for test, end in limits.tests()))
    return tests


def _number(constraint: Constraint, variable: str) -> str:
    """A literal without its unit, currency and marks of thousands."""
    if (mark := constraint.decimal_mark) is None:
        raise Refusal(
            f"The catalog writes {constraint.relation} in ways that SPARQL cannot compare, such as mixed units. "
            "Ask with --format text, or write its values as plain numbers."
        )
    digits = f'REPLACE(STR({variable}), "[^0-9{mark}-]", "")'
    pointed = digits if mark == "." else f'REPLACE({digits}, ",", ".")'
    return f"<{_XSD}double>({pointed})"


def _path(alternatives: list[Path]) -> str:
    return "|".join(
        "/".join(f"{'^' * backwards}{iri(predicate)}" for predicate, backwards in path)
        for path in alternatives
    )
