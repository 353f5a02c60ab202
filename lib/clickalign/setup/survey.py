"""The relations that a sample of triples shows for a domain's central type."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import polars as pl

from clickalign.config.domain import BUILT_IN_PREFIXES, Domain, Group, Relation
from clickalign.formats.triples import CODE
from clickalign.setup.naming import first_phrases, names_a_role, relation_name, words_in
from clickalign.setup.sample import entity_names, follow

MAX_RELATIONS = 25
MIN_COVERAGE = 0.02
MAX_VALUE_WORDS = 6
_POPULARITY = re.compile(r"vote|popular|rating count|sitelinks|sold|sales|views|review count|num reviews")
_NOT_SEARCHED = re.compile(
    r"\b(id|ids|uuid|guid|key|slug|handle|description|headline|text|body|review|trailer|video|image|thumbnail"
    r"|modified|updated|created|best|worst|position|count|num|likes)\b"
)
_PERSON_TYPE = r"(?i)(?:^|[/#.])person$|^Q5$"
_SHAPES = {
    "url": r"^(?:https?:/)?/\S*$",
    "flag": r"(?i)^(?:true|false|yes|no|y|n|0|1)$",
    "date": r"^(?:1[6-9]|20)\d\d(?:$|-\d\d?)|^\d\d?[./ ]\w+[./ ](?:1[6-9]|20)\d\d",
    "number": r"^[^\w\s]?\s?\d[\d.,\s]*(?:e[+-]?\d+|[^\w\s]|[A-Z]{3})?$|^PT?\d[\dDTHMS]+$",
    "code": r"^\S*\d{4}\S*$",
    "person": r"^\p{Lu}\S*(?: \S+){0,2} \p{Lu}\S+$",
}


@dataclass(frozen=True)
class Column:
    """The values at the end of one path from the central entities."""

    steps: tuple[str, ...]
    values: pl.Series
    coverage: float
    types: pl.Series

    @property
    def words(self) -> str:
        return " ".join(word for step in self.steps for word in words_in(step))

    def mostly(self, shape: str) -> bool:
        return self.values.str.contains(_SHAPES[shape]).sum() >= 0.7 * len(self.values)

    def kind(self) -> Literal["name", "date", "number"] | None:
        """None for what nobody types into a search box: addresses, flags, codes, prose."""
        wordy = self.values.str.count_matches(" ").ge(MAX_VALUE_WORDS).sum() > len(self.values) / 2
        constant = len(self.values) > 20 and self.values.n_unique() == 1
        if "/key/" in self.steps[-1]:  # Freebase's namespace of identifiers.
            return None
        if _NOT_SEARCHED.search(self.words) or wordy or constant or self.mostly("url") or self.mostly("flag"):
            return None
        if self.mostly("date"):
            return "date"
        if self.mostly("number"):
            long = self.values.str.contains(r"^\d{10,}$").sum() > len(self.values) / 2
            return None if long else "name" if "size" in self.words else "number"
        return None if self.mostly("code") else "name"


def with_relations(triples: pl.DataFrame, domain: Domain, language: str) -> Domain:
    """The domain with the relations, groups and popularity that the triples show."""
    columns = sorted(_columns(triples, domain), key=lambda column: (-round(column.coverage, 1), column.steps))
    counts = (c for c in columns if _POPULARITY.search(c.words) and c.mostly("number"))
    popularity = min(counts, key=lambda column: "vote" not in column.words, default=None)
    center, relations, groups = domain.center.name, dict[str, Relation](), dict(domain.groups)
    for column in columns:
        if column is popularity or column.coverage < MIN_COVERAGE or not (kind := column.kind()):
            continue
        name = relation_name(column.steps[-1], center, language == "en", kind == "number")
        name += "_value" if name in (center, "person", *domain.groups) else ""
        persons = column.types.filter(column.types.str.contains(_PERSON_TYPE)).unique().sort().to_list()
        person = bool(persons) or (
            names_a_role(name) and column.mostly("person") and column.values.n_unique() > 10
        )
        if name in relations:
            paths = [*relations[name].path, _path(column, domain)]
            relations[name] = relations[name].model_copy(update={"path": paths})
        elif len(relations) < MAX_RELATIONS:
            group = "person" if person and center != "person" else None
            if group and (persons or group not in groups) and group not in domain.groups:
                groups[group] = Group(type=[shortened(each, domain) for each in persons])
            phrases = first_phrases(name, kind, center, person, language)
            seeds = ["{}"] if group and len(column.types) else []
            relations[name] = Relation(
                path=[_path(column, domain)], kind=kind, group=group, phrases=phrases, seeds=seeds
            )
    roles = [name for name, relation in relations.items() if relation.group]
    if len(roles) == 1 and "person" not in domain.groups:  # With one role, a name leaves none in doubt.
        relations[roles[0]] = relations[roles[0]].model_copy(update={"group": None})
        del groups["person"]
    found = popularity and _path(popularity, domain)
    return domain.model_copy(
        update={"relations": relations, "groups": groups, "popularity": domain.popularity or found}
    )


def shortened(term: str, domain: Domain) -> str:
    prefixes = (BUILT_IN_PREFIXES | domain.prefixes).items()
    return next((f"{name}:{term[len(iri) :]}" for name, iri in prefixes if term.startswith(iri)), term)


def _path(column: Column, domain: Domain) -> str:
    return " / ".join(shortened(step, domain) for step in column.steps)


def _columns(triples: pl.DataFrame, domain: Domain) -> Iterator[Column]:
    """An unnamed node is a mediator, and the paths through it have two steps."""
    entities = entity_names(triples, domain)
    centers = entities.filter("central").select(center="entity")
    taken = [step for path in (*domain.types, *domain.names, *domain.urls) for step, _ in domain.steps(path)]
    facts = triples.filter(~pl.col("predicate").is_in([*taken, CODE])).select(
        "subject", "predicate", "object", "literal"
    )
    names = entities.select(object="entity", name="name", literal=False)

    def step_from(reached: pl.DataFrame) -> pl.DataFrame:
        return reached.join(facts, on="subject").join(names, on=["object", "literal"], how="left")

    first = step_from(centers.with_columns(subject="center", through=pl.lit(None, pl.String)))
    unnamed = ~pl.col("literal") & pl.col("name").is_null()
    second = step_from(first.filter(unnamed).select("center", subject="object", through="predicate"))
    ends = pl.concat([first, second]).filter(~unnamed, pl.col("object") != pl.col("center"))
    types = follow(triples, domain, domain.types)
    for (through, predicate), rows in ends.group_by("through", "predicate"):
        linked = rows.filter(~pl.col("literal"))["object"]
        yield Column(
            (through, predicate) if through else (predicate,),
            rows["name"].fill_null(rows["object"]),
            rows["center"].n_unique() / len(centers),
            types.filter(pl.col("start").is_in(linked.implode()))["end"],
        )
