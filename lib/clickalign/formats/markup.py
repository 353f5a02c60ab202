"""schema.org items, as JSON-LD or as extruct gives microdata and RDFa, turned into triples."""

import hashlib
import html
import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin

from clickalign.config.base import listed
from clickalign.formats.options import OPTION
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
# What belongs to one item, whatever its name: two offers called "Default Title" are not one offer.
PART_TYPES = re.compile(
    r"(?:http://schema\.org/)?(?:\w*(?:Offer|Value|Rating|Review|Specification|Role|Action|Address|Details)"
    r"|HowTo(?:Step|Section|Supply|Tool)|NutritionInformation|MonetaryAmount|ListItem|Question|Answer|Comment"
    r"|ContactPoint|GeoCoordinates|InteractionCounter|CourseInstance|(?:Image|Video|Audio)Object)"
)
_PART_PROPERTIES = ("offers", "additionalProperty", "priceSpecification", "review", "aggregateRating")
# What a variant does not hand to its group.
_VARIANTS_OWN = ("@id", "@type", "name", "description", "image", "isVariantOf")
_YEAR_IN_BRACKETS = re.compile(r"(?<=\S) \((?:1[89]|20)\d\d\)$")
MAX_TEXT = 500
MAX_DEPTH = 8


class Markup:
    """The items of one page or record.

    An item of the central type is identified by its URL. A part of an item, such as an offer, is that item's
    alone. Any other named item is identified by its type and name, since pages link a person in many ways
    or not at all.
    """

    def __init__(self, items: list[Any], own_urls: list[str], base_url: str | None, wanted: Wanted) -> None:
        self.wanted = wanted
        self.own_urls = [urljoin(base_url or "", url.strip()) for url in own_urls]
        self.base_url = next(iter(self.own_urls), base_url or "")
        self.by_id: dict[str, Item] = {}
        self.nodes: dict[int, str] = {}
        members = [
            member for item in items if isinstance(item, dict) for member in listed(item.get("@graph", item))
        ]
        tidied = [item for member in members if isinstance(item := self._tidied(member), dict)]
        self.items = _grouped(tidied)
        self.main = self._main_item()

    def triples(self) -> Iterator[Triple]:
        seen: set[int] = set()
        for item in self.items:
            if "@type" in item:
                yield from self._triples(item, self.nodes.setdefault(id(item), self._identity(item)), seen)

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
            if "ProductGroup" in item["@type"]:  # Each variant may have a page of its own.
                return [*own[:1], *self.own_urls, *own[1:]]
            return self.own_urls + (own if len(own) == 1 else [])
        return own or ids

    def _identity(self, item: Item, owner: str = "", property: str = "") -> str:
        central = self._is_central(item) if self.wanted.center_types else item is self.main
        if central and (urls := self._urls(item)):
            return canonical_url(urls[0])
        part = property in _PART_PROPERTIES or any(map(PART_TYPES.fullmatch, item.get("@type", ())))
        if (name := normalise(_name(item))) and (central or not part):
            return f"{item.get('@type', ['Thing'])[0]}/{name}"
        content = json.dumps([owner or self.own_urls[:1], _content(item)], sort_keys=True)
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
                    node = self.nodes.setdefault(id(value), self._identity(value, subject, name))
                    yield subject, SCHEMA_ORG + name, node, False
                    yield from self._triples(value, node, seen)
                    if name == "additionalProperty" and _name(value):
                        option = OPTION + _name(value).lower().replace(" / ", "/")
                        yield from ((subject, option, t, True) for t in _texts(name, value.get("value", [])))


def _content(item: Item, depth: int = 2) -> dict[str, list[Any]]:
    """Items may refer to each other in a circle, so the depth is bounded."""
    return {
        key: [
            each if isinstance(each, str) else _content(each, depth - 1) if depth else "" for each in values
        ]
        for key, values in item.items()
        if key != "@id"
    }


def _grouped(items: list[Item]) -> list[Item]:
    """A ProductGroup is the product. It takes its variants' values, and they are no items themselves."""
    for item in list(items):
        for group in item.get("isVariantOf", ()):
            if isinstance(group, dict) and "name" in group:
                group.setdefault("@type", ["ProductGroup"])
                group.setdefault("hasVariant", []).append(item)
                items = [*items, group]
    variants = set()
    inner = [each for item in items for each in item.get("mainEntity", ()) if isinstance(each, dict)]
    for group in (item for item in items + inner if "ProductGroup" in item.get("@type", ())):
        group["@type"] = ["Product", "ProductGroup"]
        for variant in group.pop("hasVariant", ()):
            if isinstance(variant, dict) and variant is not group and id(variant) not in variants:
                variants.add(id(variant))
                for key in sorted(variant.keys() - _VARIANTS_OWN):
                    group.setdefault(key, []).extend(variant[key])
    return [item for item in items if id(item) not in variants]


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
