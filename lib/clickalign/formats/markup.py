"""schema.org items, as JSON-LD or as extruct gives microdata and RDFa, turned into triples."""

import hashlib
import html
import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin

from clickalign.config.base import listed
from clickalign.formats.triples import RDF_TYPE, SCHEMA_ORG, Triple, Wanted
from clickalign.text.tokens import normalise
from clickalign.text.urls import canonical_url

Item = dict[str, list[Any]]

_VOCABULARY = re.compile(r"^(?:https?://(?:www\.)?schema\.org/|schema:)")
_SUPERSEDED = {name + "s": name for name in ("actor", "director", "award", "review", "performer", "founder")}
_ADDRESSES = ("url", "sameAs")
# What a page says of itself and its site, and not of its subject.
_FURNITURE = re.compile(
    r"Web(Site|Page)|\w+Page|BreadcrumbList|ItemList|SiteNavigation\w+|WP\w+|(Image|Video)Object"
)
_YEAR_IN_BRACKETS = re.compile(r"(?<=\S) \((?:1[89]|20)\d\d\)$")
MAX_TEXT = 500
MAX_DEPTH = 8


class Markup:
    """The items of one page or record.

    An item of the central type is identified by its URL. Any other named item is identified by its type and
    name, since pages link a person in many ways or not at all.
    """

    def __init__(self, items: list[Any], own_urls: list[str], base_url: str | None, wanted: Wanted) -> None:
        self.wanted = wanted
        self.own_urls = [urljoin(base_url or "", url.strip()) for url in own_urls]
        self.base_url = next(iter(self.own_urls), base_url or "")
        self.by_id: dict[str, Item] = {}
        members = [
            member for item in items if isinstance(item, dict) for member in listed(item.get("@graph", item))
        ]
        self.items = [item for member in members if isinstance(item := self._tidied(member), dict)]
        self.main = self._main_item()

    def triples(self) -> Iterator[Triple]:
        seen: set[int] = set()
        for item in self.items:
            if "@type" in item:
                yield from self._triples(item, self._identity(item), seen)

    def _tidied(self, value: Any, depth: int = 0) -> Item | str | None:
        """Short property names, every value in a list, and items with one @id as one object."""
        if not isinstance(value, dict):
            return None if value is None or isinstance(value, list) else html.unescape(str(value)).strip()
        if "@value" in value or depth > MAX_DEPTH:
            return self._tidied(value.get("@value"))
        item = self.by_id.setdefault(str(value["@id"]), {}) if "@id" in value else {}
        for key, values in value.items():
            name = _VOCABULARY.sub("", key)
            if name in ("@type", "@id") or name.isalnum():
                tidied = [each for each in (self._tidied(v, depth + 1) for v in listed(values)) if each]
                if name == "@type":
                    short = (_VOCABULARY.sub("", str(each)) for each in tidied)
                    tidied = [each[0].upper() + each[1:] for each in short if each.isalnum()]
                if tidied:
                    item.setdefault(_SUPERSEDED.get(name, name), []).extend(tidied)
        return item

    def _is_central(self, item: Item) -> bool:
        return any(SCHEMA_ORG + name in self.wanted.center_types for name in item.get("@type", ()))

    def _main_item(self) -> Item | None:
        """What the page is about. A page that lists several things of one type is about none of them."""
        inner = [each for item in self.items for each in item.get("mainEntity", ()) if isinstance(each, dict)]
        named = {id(item): item for item in self.items + inner if "name" in item and "@type" in item}.values()
        subjects = [item for item in named if not _FURNITURE.fullmatch(item["@type"][0])]
        main = max([item for item in named if self._is_central(item)] or subjects, key=len, default=None)
        rivals = {_name(item) for item in named if main and item["@type"][0] == main["@type"][0]}
        return main if len(rivals) == 1 else None

    def _urls(self, item: Item) -> list[str]:
        is_main = self.main is not None and (item.get("@type"), _name(item)) == (
            self.main["@type"],
            _name(self.main),
        )
        own = [urljoin(self.base_url, text) for value in item.get("url", ()) if (text := _address(value))]
        ids = [text for text in item.get("@id", ()) if re.fullmatch(r"https?://[^#]+", text)]
        if is_main and self.own_urls:
            # Microdata often marks every link on the page as the item's url.
            return self.own_urls + (own if len(own) == 1 else [])
        return own or ids

    def _identity(self, item: Item) -> str:
        by_url = self._is_central(item) if self.wanted.center_types else item is self.main
        if by_url and (urls := self._urls(item)):
            return canonical_url(urls[0])
        if name := normalise(_name(item)):
            return f"{item.get('@type', ['Thing'])[0]}/{name}"
        own = {key: [v for v in values if isinstance(v, str)] for key, values in item.items() if key != "@id"}
        inner = [_name(v) for values in item.values() for v in values if isinstance(v, dict)]
        content = json.dumps([self.own_urls[:1], own, sorted(inner)], sort_keys=True)
        return f"_:{hashlib.sha1(content.encode()).hexdigest()[:20]}"

    def _triples(self, item: Item, subject: str, seen: set[int]) -> Iterator[Triple]:
        if id(item) in seen:
            return
        seen.add(id(item))
        yield from ((subject, RDF_TYPE, SCHEMA_ORG + name, False) for name in item.get("@type", ()))
        yield from ((subject, SCHEMA_ORG + "url", url, False) for url in self._urls(item))
        for value in item.get("sameAs", ()):
            if text := _address(value):
                yield subject, SCHEMA_ORG + "sameAs", urljoin(self.base_url, text), False
        for name, values in item.items():
            if name[0] == "@" or name in _ADDRESSES:
                continue
            yield from ((subject, SCHEMA_ORG + name, text, True) for text in _texts(name, values))
            for value in values:
                if isinstance(value, dict) and value.keys() - {"@id"}:
                    node = self._identity(value)
                    yield subject, SCHEMA_ORG + name, node, False
                    yield from self._triples(value, node, seen)


def _name(item: Item) -> str:
    return next(iter(_texts("name", item.get("name", []))), "")


def _address(value: Any) -> str | None:
    return value if isinstance(value, str) else next(iter(value.get("@id", ())), None)


def _texts(property: str, values: list[Any]) -> list[str]:
    """Microdata often marks both the values and the block around them; the block spans lines."""
    texts = [value for value in values if isinstance(value, str) and len(value) <= MAX_TEXT]
    texts = [" ".join(text.split()) for text in [text for text in texts if "\n" not in text] or texts]
    if property == "keywords":
        return [word.strip() for text in texts for word in text.split(",") if word.strip()]
    return [_YEAR_IN_BRACKETS.sub("", text) for text in texts[:1]] if property == "name" else texts
