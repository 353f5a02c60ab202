"""Which page a canonical URL is. The catalog's own URLs say which parameters count."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations

import langcodes

MAX_PARAMETERS = 3
ANY_PARAMETERS = "?"
"""Ends the page that stands for all the listed variants of a path."""

VARIED = r"\?|^[^/]*/(?:[A-Za-z]{2}(?:[-_][A-Za-z]{2,4})?|collections?|category|categories|c)/"
"""Finds the URLs that may have parameters, a locale or a collection, in Python and in Java."""

_VARIED = re.compile(VARIED)
_LOCALE = re.compile(r"/([a-z]{2})(?:[-_][a-z]{2,4})?(?=/.)", re.IGNORECASE)
_MARKETS = {"us", "gb", "au", "nz", "at", "jp", "cn", "kr", "mx", "dk", "cz"}
_COLLECTION = re.compile(r"/(?:collections?|category|categories|c)/[^/]+(?=/.)")
# On an unlisted page, these tell of the visit or the visitor. Even a digest of a password could be guessed.
_OF_THE_VISIT = re.compile(
    r"_|pf_rd_|mc_|gad_|(?:ref_\w*|referr?er|s?sid|uid|pos|position|igshid|next|pw|ssn|tel|otp|pin)$"
    r"|.*(?:sess|token|pass|secret|key$|auth|mail|phone|card|user|client|visitor|customer|(?:first|last)_?name|address)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class PageRule:
    needed: frozenset[tuple[str, str]] = frozenset()
    """The (host, parameter) pairs that the catalog needs to tell its pages apart."""

    @staticmethod
    def of(listed: Iterable[str]) -> PageRule:
        """From the catalog's URLs. One that stands alone on its site, as in watch?v=x, needs its parameters."""
        variants: dict[str, list[dict[str, str]]] = defaultdict(list)
        for url in listed:
            path, parameters = _parts(url)
            if parameters:
                variants[path].append(parameters)
        needed, paths = set(), defaultdict(list)
        for path, group in variants.items():
            needed |= {(_host(path), name) for name in _telling_apart(group)}
            paths[_host(path)].append(group)
        for host, groups in paths.items():
            if len(groups) == len(groups[0]) == 1:
                needed |= {(host, name) for name in groups[0][0] if not _OF_THE_VISIT.match(name)}
        return PageRule(frozenset(needed))

    def is_plain(self, url: str) -> bool:
        """Whether the URL can be no page but itself, as most can."""
        return not _VARIED.search(url) and _host(url) not in self._hosts

    @cached_property
    def _hosts(self) -> set[str]:
        return {host for host, _ in self.needed}

    def listed_as(self, url: str) -> list[str]:
        """The page that a catalog's URL is, then the pages that stand for it where none is listed itself."""
        path, parameters = _parts(url)
        query = _query(self._needed(path, parameters))
        plain = _without_prefixes(path)
        return list(dict.fromkeys([path + query, plain + query, plain + (query and ANY_PARAMETERS)]))

    def candidates(self, url: str) -> list[str]:
        """The listed pages that a clicked URL could be, the closest first.

        >>> PageRule(frozenset({("a.example", "id")})).candidates("a.example/en-gb/item?id=7&sid=x")[:3]
        ['a.example/en-gb/item?id=7', 'a.example/en-gb/item', 'a.example/item?id=7']
        """
        path, parameters = _parts(url)
        needed = self._needed(path, parameters)
        queries = [_query(some) for size in range(len(needed), -1, -1) for some in combinations(needed, size)]
        plain = _without_prefixes(path)
        pages = [each + query for each in dict.fromkeys([path, plain]) for query in queries]
        varies = not needed and _host(path) in self._hosts
        return [*pages, plain + ANY_PARAMETERS] if varies else pages

    def unlisted(self, url: str) -> str:
        """What sets a clicked page apart from all others, should the catalog not list it."""
        path, parameters = _parts(url)
        needed = self._needed(path, parameters)
        return path + _query(p for p in parameters.items() if p in needed or not _OF_THE_VISIT.match(p[0]))

    def _needed(self, path: str, parameters: dict[str, str]) -> list[tuple[str, str]]:
        return [pair for pair in parameters.items() if (_host(path), pair[0]) in self.needed][:MAX_PARAMETERS]


def _telling_apart(variants: list[dict[str, str]]) -> list[str]:
    """The fewest parameters, near enough, that keep all the variants of one path apart."""
    if len(variants) == 1:
        return []

    def kinds(names: list[str]) -> int:
        return len({tuple(map(variant.get, names)) for variant in variants})

    chosen: list[str] = []
    names = {name for variant in variants for name in variant}
    for name in sorted(names, key=lambda name: (bool(_OF_THE_VISIT.match(name)), -kinds([name]), name)):
        if kinds([*chosen, name]) > kinds(chosen):
            chosen.append(name)
    return chosen


def _parts(url: str) -> tuple[str, dict[str, str]]:
    path, _, query = url.partition("?")
    return path, dict(pair.partition("=")[::2] for pair in query.split("&")) if query else {}


def _host(path: str) -> str:
    return path.partition("/")[0]


def _query(parameters: Iterable[tuple[str, str]]) -> str:
    return "".join(f"{'&' if n else '?'}{name}={value}" for n, (name, value) in enumerate(parameters))


def _without_prefixes(path: str) -> str:
    """Without the locale and the collection of /en-gb/collections/boots/products/x."""
    start = place = len(_host(path))
    while (locale := _LOCALE.match(path, place)) and _is_locale(locale[1].lower()):
        place = locale.end()
    if collection := _COLLECTION.match(path, place):
        place = collection.end()
    return path[:start] + path[place:] if place > start else path


@cache
def _is_locale(code: str) -> bool:
    return code in _MARKETS or langcodes.tag_is_valid(code)
