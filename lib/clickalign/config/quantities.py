"""A language's words for quantities. docs/quantities.md describes them."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from clickalign.config.base import Settings, Strings


def _with_places(count: int) -> AfterValidator:
    def check(wordings: list[str]) -> list[str]:
        for wording in wordings:
            parts = re.split(r"\{(?:unit|money|)\}", wording)
            if len(parts) != count + 1 or (count == 1 and all(parts) == any(parts)):
                example = "between {} and {}" if count > 1 else 'under {}" or "{} or less'
                raise ValueError(f'"{wording}" is not of the form "{example}"')
        return wordings

    return AfterValidator(check)


Bounds = Annotated[Strings, _with_places(1)]


class Scale(Settings):
    """Something that can be compared, such as a price."""

    names: Strings = Field(default=[], description="What a relation on this scale may be called.")
    unit: str | None = Field(default=None, description='Its unit where the domain gives none, or "money".')
    words: Strings = Field(default=[], description='Other words that name it beside a number: "wide".')
    below: Bounds = []
    above: Bounds = []
    least: Strings = Field(default=[], description='Its superlatives: "cheapest".')
    most: Strings = []


class QuantityWords(Settings):
    """In a bound, {} is any number, {unit} one with a unit, and {money} one with a currency."""

    thousands: Literal[",", "."] = ","
    multipliers: dict[str, float] = {}
    currencies: dict[str, Strings] = Field(default={}, description="Spellings, by ISO 4217 code.")
    units: dict[str, Strings] = Field(default={}, description="Spellings, by the unit's name in Pint.")
    doubtful: Strings = Field(default=[], description="Spellings that are often no unit.")
    counted: Strings = Field(default=[], description="Words after a number that make it a count.")
    by: Strings = Field(default=["x", "×"], description="What stands between the sides of a dimension.")
    below: Bounds = []
    at_most: Bounds = []
    above: Bounds = []
    at_least: Bounds = []
    between: Annotated[Strings, _with_places(2)] = []
    least: Strings = Field(default=[], description='Superlatives that need a relation named: "lowest".')
    most: Strings = []
    scales: dict[str, Scale] = {}
