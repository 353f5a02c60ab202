"""The sample's catalog, and its graph in schema.org terms.

The films, people and roles are real. Budgets and takings (millions of dollars), scores and votes (thousands)
are rough figures. Every page is on a reserved `.example` host.
"""

import csv
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from clickalign.text.prefixes import BUILT_IN_PREFIXES
from clickalign.text.tokens import words_of

Film = dict[str, list[str]]
"""The values in each column of `films.csv`. Those of `cast` are written actor=character."""

_PREFIXES = BUILT_IN_PREFIXES | {"m": "https://movies.example/"}
_ENTITIES = {
    "director": ("s:director", "s:Person"),
    "writer": ("s:author", "s:Person"),
    "producer": ("s:producer", "s:Person"),
    "composer": ("s:musicBy", "s:Person"),
    "company": ("s:productionCompany", "s:Organization"),
    "genre": ("s:genre", "m:Genre"),
    "language": ("s:inLanguage", "s:Language"),
    "country": ("s:countryOfOrigin", "s:Country"),
}
_LITERALS = {
    "year": ("s:datePublished", "{}"),
    "rating": ("s:contentRating", "{}"),
    "minutes": ("s:duration", "PT{}M"),
    "budget": ("m:budget", "{}000000"),
    "revenue": ("m:revenue", "{}000000"),
    "score": ("m:score", "{}"),
    "votes": ("m:votes", "{}000"),
    "subject": ("s:keywords", "{}"),
    "award": ("s:award", "{}"),
}


def read_films() -> list[Film]:
    with Path(__file__).with_name("films.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter=";"))
    return [{column: cell.split("|") if cell else [] for column, cell in row.items()} for row in rows]


def film_path(film: Film) -> str:
    """The end of a film's id and of its pages' addresses."""
    return "film/" + "-".join(words_of(f"{film['title'][0]} {film['year'][0]}"))


def name_path(name: str) -> str:
    return "name/" + "-".join(words_of(name))


def listed_page(path: str) -> str:
    return f"https://www.films.example/{path}"


def film_triples(films: Iterable[Film]) -> Iterator[Triple]:
    described: set[str] = set()

    def entity(path: str, name: str, kind: str) -> Iterator[Triple]:
        if path not in described:
            described.add(path)
            yield Triple(_term(f"m:{path}"), _term("rdf:type"), _term(kind))
            yield Triple(_term(f"m:{path}"), _term("s:name"), Literal(name))
            yield Triple(_term(f"m:{path}"), _term("s:url"), NamedNode(listed_page(path)))

    for number, film in enumerate(films):
        subject = _term(f"m:{film_path(film)}")
        yield from entity(film_path(film), film["title"][0], "s:Movie")
        for column, (predicate, kind) in _ENTITIES.items():
            for name in film[column]:
                yield from entity(name_path(name), name, kind)
                yield Triple(subject, _term(predicate), _term(f"m:{name_path(name)}"))
        for column, (predicate, form) in _LITERALS.items():
            yield from (Triple(subject, _term(predicate), Literal(form.format(v))) for v in film[column])
        for billing, role in enumerate(film["cast"]):
            (actor, character), performance = role.split("="), BlankNode(f"role{number}x{billing}")
            yield from entity(name_path(actor), actor, "s:Person")
            yield Triple(subject, _term("s:actor"), performance)
            yield Triple(performance, _term("s:actor"), _term(f"m:{name_path(actor)}"))
            yield Triple(performance, _term("s:characterName"), Literal(character))


@lru_cache(maxsize=256)
def _term(prefixed: str) -> NamedNode:
    prefix, _, rest = prefixed.partition(":")
    return NamedNode(_PREFIXES[prefix] + rest)
