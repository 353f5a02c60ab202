"""The relations that a sample of triples shows for a domain's central type."""

from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from clickalign.config.domain import Domain, Group, Relation
from clickalign.formats.markup import PART_TYPES
from clickalign.formats.triples import CODE
from clickalign.setup.columns import Column, most_telling_of_popularity, why_redundant
from clickalign.setup.naming import first_phrases, names_a_role, relation_name
from clickalign.setup.sample import entity_names, follow
from clickalign.setup.units import unit_of
from clickalign.text.prefixes import BUILT_IN_PREFIXES

MAX_RELATIONS = 25
MIN_PERSONS = 10
_PERSON_TYPE = r"(?i)(?:^|[/#.])person$|^Q5$"


class Survey(NamedTuple):
    domain: Domain
    left_out: dict[str, str]
    """The reason for each path that is no relation."""


def survey_of(triples: pl.DataFrame, domain: Domain, language: str) -> Survey:
    """The domain with the relations, groups and popularity that the triples show."""
    columns = sorted(_columns(triples, domain), key=lambda column: (-round(column.coverage, 1), column.steps))
    popularity = most_telling_of_popularity(columns)
    center, relations, groups = domain.center.name, dict[str, Relation](), dict(domain.groups)
    left_out = {}
    for column in (column for column in columns if column is not popularity):
        path = _path(column, domain)
        name = relation_name(column.header, language == "en")
        if len(relations) >= MAX_RELATIONS and name not in relations:
            left_out[path] = f"beyond the {MAX_RELATIONS} fullest"
            continue
        if reason := column.why_unsearched() or why_redundant(column, columns):
            left_out[path] = reason
            continue
        kind = column.kind()
        name = relation_name(column.header, language == "en", kind == "number")
        name += "_value" if name in (center, "person", *domain.groups) else ""
        persons = column.types.filter(column.types.str.contains(_PERSON_TYPE)).unique().sort().to_list()
        person = bool(persons) or (
            names_a_role(name) and column.mostly("person") and column.values.n_unique() > MIN_PERSONS
        )
        if name in relations and relations[name].kind != kind:
            left_out[path] = f"unlike the other {name}"
        elif name in relations:
            relations[name] = relations[name].model_copy(update={"path": [*relations[name].path, path]})
        else:
            group = "person" if person and center != "person" else None
            if group and (persons or group not in groups) and group not in domain.groups:
                groups[group] = Group(type=[shortened(each, domain) for each in persons])
            relations[name] = Relation(
                path=[path],
                kind=kind,
                unit=unit_of(column, columns) if kind == "number" else None,
                group=group,
                phrases=first_phrases(name, kind, center, person, language),
                seeds=["{}"] if group and len(column.types) else [],
            )
    roles = [name for name, relation in relations.items() if relation.group]
    if len(roles) == 1 and "person" not in domain.groups:  # With one role, a name leaves none in doubt.
        relations[roles[0]] = relations[roles[0]].model_copy(update={"group": None})
        del groups["person"]
    found = domain.popularity or (popularity and _path(popularity, domain))
    return Survey(
        domain.model_copy(update={"relations": relations, "groups": groups, "popularity": found}), left_out
    )


def shortened(term: str, domain: Domain) -> str:
    prefixes = (BUILT_IN_PREFIXES | domain.prefixes).items()
    return next((f"{name}:{term[len(iri) :]}" for name, iri in prefixes if term.startswith(iri)), term)


def _path(column: Column, domain: Domain) -> str:
    return " / ".join(shortened(step, domain) for step in column.steps)


def _columns(triples: pl.DataFrame, domain: Domain) -> Iterator[Column]:
    """An unnamed node, or a part such as an offer, is a mediator, and the paths through it have two steps."""
    entities = entity_names(triples, domain)
    centers = entities.filter("central").select(center="entity")
    own = (*domain.types, *domain.names, *domain.codes, *domain.urls)
    taken = [step for path in own for step, _ in domain.steps(path)]
    facts = triples.filter(~pl.col("predicate").is_in([*taken, CODE])).select(
        "subject", "predicate", "object", "literal"
    )
    types = follow(triples, domain, domain.types)
    parts = types.filter(pl.col("end").str.contains(f"^{PART_TYPES.pattern}$"))["start"]
    whole = entities.filter(pl.col("central") | ~pl.col("entity").is_in(parts.implode()))
    names = whole.select(object="entity", name="name", literal=False)

    def step_from(reached: pl.DataFrame) -> pl.DataFrame:
        return reached.join(facts, on="subject").join(names, on=["object", "literal"], how="left")

    first = step_from(centers.with_columns(subject="center", through=pl.lit(None, pl.String)))
    unnamed = ~pl.col("literal") & pl.col("name").is_null()
    second = step_from(first.filter(unnamed).select("center", subject="object", through="predicate"))
    ends = pl.concat([first, second]).filter(
        ~unnamed, pl.col("literal") | (pl.col("object") != pl.col("center"))
    )
    kinds = types.group_by(object="start").agg(types="end").with_columns(literal=False)
    typed = ends.join(kinds, on=["object", "literal"], how="left")
    columns = typed.group_by("through", "predicate").agg(
        pl.col("types").explode().drop_nulls().unique(),
        values=pl.coalesce("name", "object"),
        coverage=pl.col("center").n_unique() / len(centers),
    )
    for steps, kind, values, coverage in zip(
        columns.select("through", "predicate").rows(),
        columns["types"],
        columns["values"],
        columns["coverage"],
        strict=True,
    ):
        yield Column(tuple(filter(None, steps)), values, coverage, kind)
