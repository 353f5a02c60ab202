"""A first domain from a sample of triples: the central type, its names, its pages and its relations."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from clickalign.config.domain import Center, Domain
from clickalign.config.sources import GraphSource
from clickalign.errors import UserError
from clickalign.formats.markup import PART_TYPES
from clickalign.formats.options import OPTION
from clickalign.formats.triples import RDF_TYPE
from clickalign.setup.naming import words_in
from clickalign.setup.survey import shortened
from clickalign.text.prefixes import BUILT_IN_PREFIXES

_NAMES = [
    r"name|title|label|titel|nombre|nom|bezeichnung",
    r"(primary|display|pref|full|\w+) (title|label)|(primary|display|full|product|item) name",
    r"\w+ name|\w*name",
]
_TITLES = r"((short|long|full|display|product|item|listing) ){0,2}(name|title)"
MIN_NAME_SHARE = 0.3
_NAME_SHAPE = r"^(?:[^\s/\d]+|\S+(?: \S+){1,19})$"
_ALIASES = r"(alternate|alt|other|original) (name|label|title)s?|alias(es)?|synonyms?"
_CODES = (
    r"((variant|option|product|item|google shopping) )?(sku|barcode|gtin ?\d*|ean ?\d*|upc|mpn|isbn ?\d*|asin)"
    r"|(part|article|item|model) (number|no)|artikelnummer"
)
_TYPES = r"type|is a|isa|instance of|a"
_ADDRESSES = r"(\w+ )*(url|uri|link|same as|webpage|homepage|page|permalink|website)"
_MEDIA = re.compile(r"image|thumb|photo|picture|poster|video|logo|embed|content|download", re.IGNORECASE)
_UNTELLING = {"row", "topic", "thing", "resource", "statement"}


@dataclass(frozen=True)
class Hints:
    """What the user has said of the central type."""

    type: str | None = None
    name: str | None = None
    names: str | None = None
    language: str = "en"


def _called(pattern: str, predicates: Iterable[str]) -> list[str]:
    return [predicate for predicate in predicates if re.fullmatch(pattern, " ".join(words_in(predicate)))]


def name_predicates(triples: pl.DataFrame, source: GraphSource, hints: Hints) -> list[str]:
    """The name, and with it the longer or shorter title that a table has beside it. The shortest is first."""
    name = _name_predicate(triples, source, hints)
    others = _called(_TITLES, triples["predicate"].unique(maintain_order=True))
    names = [name, *(other for other in others if other != name and _reword(triples, name, other))]
    if hints.names:
        return names
    return sorted(names, key=lambda each: _usual_length(triples.filter(predicate=each), triples, name))


def _usual_length(facts: pl.DataFrame, triples: pl.DataFrame, name: str) -> tuple[bool, float]:
    """A column that many rows leave empty comes last, however short."""
    sparse = len(facts) < len(triples.filter(predicate=name)) / 2
    return sparse, int(facts["object"].str.len_chars().sum()) / len(facts)


def _reword(triples: pl.DataFrame, name: str, other: str) -> bool:
    """Whether one mostly holds the other's words, as a product's title does and a person's job title does not."""
    words = pl.col("object").str.to_lowercase().str.extract_all(r"\w+")
    one, two = (triples.filter(predicate=each).select("subject", words=words) for each in (name, other))
    first, second = pl.col("words"), pl.col("words_right")
    shorter = pl.min_horizontal(first.list.len(), second.list.len())
    shared = one.join(two, on="subject").select(first.list.set_intersection(second).list.len() > shorter / 2)
    return shared.to_series().sum() > len(shared) / 2


def _name_predicate(triples: pl.DataFrame, source: GraphSource, hints: Hints) -> str:
    """Of the properties that hold many different short texts, the one called most like a name."""
    shaped = pl.col("object").str.contains(_NAME_SHAPE)
    texts = triples.filter("literal", ~pl.col("predicate").str.starts_with(OPTION)).filter(
        shaped, shaped.mean().over("predicate") > MIN_NAME_SHARE
    )
    counts = texts.group_by("predicate", maintain_order=True).agg(pl.col("object").n_unique())
    varied = counts.filter(pl.col("object") >= pl.col("object").max() / 5)
    ranked = varied.sort("object", descending=True, maintain_order=True)["predicate"]
    predicates = triples["predicate"].unique(maintain_order=True).to_list()
    if hints.names:
        found = _called(re.escape(" ".join(words_in(hints.names))), predicates)
    else:
        spaced = texts.filter(pl.col("object").str.contains(" "))["predicate"].unique()
        found = _called("name", counts["predicate"])
        found += [each for pattern in _NAMES for each in _called(pattern, ranked)]
        found += [each for each in varied["predicate"] if each in spaced]
    if not found:
        known = ", ".join([each for each in predicates if each != RDF_TYPE][:30]) or "no facts"
        raise UserError(f"{source.path[0]} has {known}. Say which holds the names with --names.")
    return found[0]


def draft_domain(
    triples: pl.DataFrame, names: list[str], pages: list[str], source: GraphSource, hints: Hints
) -> Domain:
    """With no relations yet. `pages` are the properties that the clicks are known to be on."""
    predicates = triples.group_by("predicate").len().sort("len", "predicate", descending=True)["predicate"]
    types = [RDF_TYPE] if RDF_TYPE in predicates else _called(_TYPES, predicates)[:1]
    if not types:
        raise UserError(f'{source.path[0]} gives no types. Give each entity an edge such as "type".')
    center = _central_type(triples, types[0], names[0], hints.type, source)
    linking = triples.filter(~pl.col("literal") | pl.col("object").str.contains(r"/|\.\D"))["predicate"]
    addresses = [
        each for each in _called(_ADDRESSES, predicates) if each in linking and not _MEDIA.search(each)
    ]
    return Domain(
        prefixes=_prefixes([center, *predicates]),
        center=Center(name="item", type=[center]),
        types=types,
        names=list(dict.fromkeys([*names, *_called(_ALIASES, predicates)])),
        codes=[each for each in _called(_CODES, predicates) if _tells_apart(triples, each)],
        urls=list(dict.fromkeys([*pages, *addresses])),
    )


def _tells_apart(triples: pl.DataFrame, predicate: str) -> bool:
    facts = triples.filter("literal", predicate=predicate).unique(["subject", "object"])
    return facts["object"].n_unique() > len(facts) / 2


def with_noun(domain: Domain, noun: str) -> Domain:
    center = Center(name=noun, type=domain.center.type, seeds=["{}", "{} " + noun.replace("_", " ")])
    return domain.model_copy(update={"center": center})


def with_prefixes(domain: Domain) -> Domain:
    """The same domain, with its IRIs shortened."""
    short = {
        key: [shortened(term, domain) for term in getattr(domain, key)]
        for key in ("types", "names", "codes", "urls")
    }
    center = domain.center.model_copy(update={"type": [shortened(domain.center.type[0], domain)]})
    return domain.model_copy(update=short | {"center": center})


def _central_type(
    triples: pl.DataFrame, types: str, name: str, given: str | None, source: GraphSource
) -> str:
    """The type whose named entities have the most facts."""
    named = triples.filter(predicate=name)["subject"].implode()
    typed = triples.filter(pl.col("subject").is_in(named), predicate=types).select("subject", type="object")
    facts = triples.filter(~pl.col("predicate").is_in([types, name])).group_by("subject").len()
    sizes = typed.unique().join(facts, on="subject", how="left").group_by("type").agg(pl.col("len").sum())
    ranked = sizes.sort("len", "type", descending=[True, False])["type"].to_list()
    if given:
        fitting = [
            each for each in ranked if given == each or words_in(given.split(":")[-1]) == words_in(each)
        ]
    else:
        fitting = sorted(ranked, key=_is_untelling)
    if not fitting:
        known = f"; it has {', '.join(ranked[:10])}. Give one of them as --type" if ranked else ""
        raise UserError(
            f"{source.path[0]} has nothing with both a name and {f'the type {given}' if given else 'a type'}{known}."
        )
    return fitting[0]


def _is_untelling(type: str) -> bool:
    return " ".join(words_in(type)) in _UNTELLING or bool(PART_TYPES.fullmatch(type))


def _prefixes(terms: list[str]) -> dict[str, str]:
    """Short names for the commonest namespaces."""
    prefixes: dict[str, str] = {}
    for term in terms:
        found = re.match(r"https?://(?:www\.|rdf\.)?([a-z]+).*[/#]", term)
        if (
            found
            and found[0] not in (BUILT_IN_PREFIXES | prefixes).values()
            and found[1] not in BUILT_IN_PREFIXES | prefixes
        ):
            prefixes[found[1]] = found[0]
    return prefixes
