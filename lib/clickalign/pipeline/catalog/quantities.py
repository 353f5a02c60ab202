"""What the catalog says of quantities: its relations' units, and how its names write them."""

from collections import Counter
from dataclasses import replace
from typing import Any

import pint
import polars as pl

from clickalign.config.domain import Domain
from clickalign.errors import UserError
from clickalign.quantities.amounts import Words, squashed
from clickalign.quantities.facts import QuantityFacts
from clickalign.quantities.finder import QuantityFinder
from clickalign.quantities.spellings import learn_spellings
from clickalign.quantities.values import measure_of, number_of, uses_decimal_comma
from clickalign.text.speech import Speech

# A relation with more than this share of numbers and quantities among its values is a measure.
MEASURE_SHARE = 0.5
VALUES_READ = 2_000


def compile_quantities(values: pl.DataFrame, domain: Domain, words: Words, speech: Speech) -> QuantityFinder:
    """`values` has the catalog's distinct pairs of relation and name, in an order that favours none."""
    registry: Any = pint.UnitRegistry()
    described = domain.model_dump()
    plain = QuantityFinder(described, speech, QuantityFacts(words))
    names = {key[0]: part["name"] for key, part in values.partition_by("relation", as_dict=True).items()}
    read = {relation: each.head(VALUES_READ).to_list() for relation, each in names.items()}
    numbers = [name for name, kind in plain.kinds.items() if kind == "number" and name in read]
    commas = [name for name in numbers if uses_decimal_comma(read[name], plain)]
    plain = QuantityFinder(described, speech, QuantityFacts(words, decimal_commas=commas))
    stated = {name: described["relations"][name].get("unit") for name in numbers}
    found = {name: _unit(name, stated[name], read[name], plain, registry) for name in numbers}
    units = {name: unit for name, unit in found.items() if unit}
    known = {unit: _factor(unit, registry) for unit in [*words["units"], *units.values()]}
    facts = replace(plain.facts, factors={unit: size for unit, size in known.items() if size}, units=units)
    finder = QuantityFinder(described, speech, facts)

    texts = values.filter(~pl.col("relation").is_in(numbers))["name"].unique(maintain_order=True).to_list()
    spellings = learn_spellings(texts, finder.reader)
    lowest = {
        name: min((n for text in names[name] if (n := number_of(text, name, finder))), default=0)
        for name in finder.scales.prices
        if name in names
    }
    measures = [name for name in domain.relations if name in read and _is_measure(read[name], finder)]
    return QuantityFinder(
        described, speech, replace(facts, lowest=lowest, measures=measures, **vars(spellings))
    )


def _unit(
    name: str, stated: str | None, values: list[str], finder: QuantityFinder, registry: Any
) -> str | None:
    """The domain's unit for the relation, else the one that most of its values have."""
    if not stated:
        units = Counter(measure[1] for text in values if (measure := measure_of(text, name, finder)))
        return units.most_common(1)[0][0] if units else None
    if stated in finder.words["currencies"]:
        return stated
    if unit := finder.reader.amounts.units.get(squashed(stated)):
        return unit
    is_currency = len(stated) == 3 and stated.isalpha() and stated.isupper()
    if not is_currency and not _factor(stated, registry):
        raise UserError(
            f'domain.relations.{name}.unit is "{stated}", which is no known unit. Give a name such as "inch" or '
            'a currency code such as "USD", or list it under language.quantities.units.'
        )
    return stated


def _factor(unit: str, registry: Any) -> list[Any] | None:
    """None for what converts to nothing by a factor: a gauge, a currency, or degrees Celsius."""
    if unit.isupper() and len(unit) == 3:
        return None
    try:
        zero, one = (registry.Quantity(number, unit).to_root_units() for number in (0.0, 1.0))
    except pint.PintError, ValueError, TypeError, AssertionError:
        return None
    return None if zero.magnitude else [str(one.units) or unit, one.magnitude]


def _is_measure(values: list[str], finder: QuantityFinder) -> bool:
    def measured(text: str) -> bool:
        return text.replace(".", "").isdigit() or bool(finder.find(text))

    return sum(map(measured, values)) > MEASURE_SHARE * len(values)
