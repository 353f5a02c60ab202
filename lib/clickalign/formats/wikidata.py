"""Wikidata's JSON dump.

Labels, aliases, sitelinks and P31 become s:name, s:alternateName, s:sameAs and rdf:type. Any other claim is
a triple under its property's id. `P161.statement` leads to a mediator with `P161.value` and each qualifier,
as in `P161.P453`.
"""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

import polars as pl

from clickalign.config.sources import GraphSource
from clickalign.formats.files import Share
from clickalign.formats.records import read_records, triples_of_records
from clickalign.formats.triples import NAME, RDF_TYPE, SCHEMA_ORG, Triple, Wanted, language_tags
from clickalign.storage import Location

_NO_SITELINKS = r'"sitelinks"\s*:\s*(?:\{\s*\}|\[\s*\])'
_DATE_LENGTHS = {"9": 4, "10": 7, "11": 10}
# Any other unit keeps its id.
_UNITS = {
    **{"Q11574": "second", "Q7727": "minute", "Q25235": "hour", "Q573": "day", "Q577": "year"},
    **{"Q174789": "mm", "Q174728": "cm", "Q11573": "m", "Q828224": "km"},
    **{"Q218593": "inch", "Q3710": "ft", "Q253276": "mile", "Q25343": "m²", "Q712226": "km²"},
    **{"Q41803": "g", "Q11570": "kg", "Q191118": "tonne", "Q100995": "lb", "Q11582": "l", "Q11229": "%"},
    **{"Q4917": "USD", "Q4916": "EUR", "Q25224": "GBP", "Q8146": "JPY", "Q80524": "INR", "Q39099": "CNY"},
    **{"Q202040": "KRW", "Q25344": "CHF", "Q1104069": "CAD", "Q259502": "AUD", "Q41044": "RUB"},
    **{"Q173117": "BRL", "Q122922": "SEK", "Q132643": "NOK", "Q25417": "DKK"},
}


def read_wikidata(
    file: Location, source: GraphSource, wanted: Wanted, share: Share
) -> Iterator[pl.DataFrame]:
    """An item with no sitelink and no central type, as most are, is passed over before it is parsed."""
    keep = pl.lit(True)
    if central := [name[1:] for name in wanted.center_types if name[0] == "Q" and name[1:].isdigit()]:
        text = pl.col("text")
        keep = ~text.str.contains(_NO_SITELINKS) | text.str.contains(
            rf'"numeric-id"\s*:\s*(?:{"|".join(central)})\b'
        )
    for batch in read_records(file, source.encoding, share, keep):
        yield triples_of_records(batch, lambda item: _item_triples(item, source, wanted), wanted)


def _item_triples(item: dict[str, Any], source: GraphSource, wanted: Wanted) -> Iterator[Triple]:
    if item["type"] != "item":
        return
    entity, languages = item["id"], language_tags(source.language)
    labels, aliases, sitelinks, claims = (
        item.get(k) or {} for k in ("labels", "aliases", "sitelinks", "claims")
    )
    regional = [tag for tag in labels if "-" in tag and tag.partition("-")[0] in languages]
    names = [labels[tag]["value"] for tag in [*languages, *regional] if tag in labels]
    names += [alias["value"] for tag in languages for alias in aliases.get(tag, ())]
    for rank, name in enumerate(dict.fromkeys(names)):
        yield entity, SCHEMA_ORG + "alternateName" if rank else NAME, name, True
    for tag in languages:
        if link := sitelinks.get(f"{tag.replace('-', '_')}wiki"):
            page = f"https://{tag}.wikipedia.org/wiki/{quote(link['title'].replace(' ', '_'))}"
            yield entity, SCHEMA_ORG + "sameAs", page, False
    yield entity, "sitelinks", str(len(sitelinks)), True
    for property, statements in claims.items():
        predicate = RDF_TYPE if property == "P31" else property
        if not (wanted.wants(predicate) or wanted.wants(f"{property}.statement") or property in source.urls):
            continue
        for number, statement in enumerate(_best_ranked(statements)):
            if value := _value(statement["mainsnak"], languages):
                yield entity, predicate, *value
                for template in source.urls.get(property, ()):
                    yield entity, wanted.url_predicate, template.replace("{}", value[0]), False
                # With no domain to ask for them, mediators would repeat every claim.
                if wanted.predicates and wanted.wants(f"{property}.statement"):
                    node = f"_:{entity}.{property}.{number}"
                    yield entity, f"{property}.statement", node, False
                    yield node, f"{property}.value", *value
                    for qualifier, snaks in (statement.get("qualifiers") or {}).items():
                        values = filter(None, (_value(snak, languages) for snak in snaks))
                        yield from ((node, f"{property}.{qualifier}", *each) for each in values)


def _best_ranked(statements: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A preferred statement supersedes the normal ones."""
    preferred = [each for each in statements if each.get("rank") == "preferred"]
    return preferred or [each for each in statements if each.get("rank") != "deprecated"]


def _value(snak: dict[str, Any], languages: list[str]) -> tuple[str, bool] | None:
    """The text of a snak and whether it is a literal. Unknown values and coordinates have none."""
    kind, value = snak.get("datavalue", {}).get("type"), snak.get("datavalue", {}).get("value")
    match kind:
        case "wikibase-entityid":
            return value.get("id") or f"Q{value['numeric-id']}", False
        case "string":
            return value, True
        case "quantity":
            amount, unit = value["amount"].removeprefix("+"), value.get("unit", "1").rpartition("/")[2]
            return amount if unit == "1" else f"{amount} {_UNITS.get(unit, unit)}", True
        case "monolingualtext" if value["language"] in languages:
            return value["text"], True
        case "time" if value["time"][0] == "+" and int(value["precision"]) >= 9:
            year, _, rest = value["time"][1:].partition("-")
            return f"{int(year):04}-{rest}"[: _DATE_LENGTHS.get(value["precision"], 10)], True
    return None
