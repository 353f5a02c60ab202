"""Prefixed names, such as s:Movie."""

from collections.abc import Mapping

BUILT_IN_PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "s": "http://schema.org/",
}


def expanded(term: str, prefixes: Mapping[str, str]) -> str:
    """The full IRI of a prefixed name. Anything else, such as a column's name, stays as it is."""
    prefix, colon, rest = term.partition(":")
    start = prefixes.get(prefix, BUILT_IN_PREFIXES.get(prefix))
    return start + rest if colon and start is not None else term
