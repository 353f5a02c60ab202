"""General knowledge of a language: its words for schema.org's types and properties, and its sentence frames."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from clickalign.config.base import Settings, Strings
from clickalign.config.domain import Center, Domain, Relation
from clickalign.config.loading import PACKAGE, read_yaml
from clickalign.text.speech import plural
from clickalign.text.tokens import normalise

_KINDS_OF_VALUE = {"date": "time", "number": "amount"}
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
# A shorter noun ends too many unrelated words to be the head of a compound.
SHORTEST_COMPOUND_HEAD = 6


class Entry(Settings):
    """The words for a type or a property."""

    kind: str = "plain"
    nouns: Strings = []
    verbs: Strings = []
    phrases: Strings = []
    also: Strings = []
    """Other names that catalogs give it."""
    head: bool = False
    """Whether its values are nouns for the central entity, as "kettle" is for a product."""


class Frames(Settings):
    asks: Strings = []
    states: Strings = []


class Phrasebook(Settings):
    conjugation: dict[str, dict[str, str]] = {}
    doers: dict[str, str] = {}
    doer_link: str = ""
    verbs: Strings = []
    qualifiers: Strings = []
    links: Strings = []
    one: Strings = []
    several: Strings = []
    relatives: Strings = []
    requests: Strings = []
    elsewhere: Strings = []
    kinds: dict[str, Frames] = {}
    types: dict[str, Entry] = {}
    properties: dict[str, Entry] = {}

    def of_center(self, center: Center) -> Entry:
        return _looked_up(self.types, [center.name, *center.nouns], center.type) or Entry()

    def of_relation(self, name: str, relation: Relation) -> Entry:
        """The entry that the relation's name or path points to, or what its name and values suggest."""
        kind = _KINDS_OF_VALUE.get(relation.kind)
        fitting = {
            key: entry
            for key, entry in self.properties.items()
            if entry.kind == kind or (not kind and entry.kind != "amount")
        }
        if found := _looked_up(fitting, [name], relation.path):
            return found
        *early, last = _spaced(name).split() or [name]
        if early and last == self.doer_link:
            return Entry(kind="agent", verbs=self.bases(early[-1])[:1])
        if relation.group and (verb := plural(last, self.doers)) != last:
            return Entry(kind="agent", verbs=[verb])
        return Entry(kind=kind or ("agent" if relation.group else "plain"))

    def heads(self, domain: Domain) -> list[str]:
        """The relations whose values are nouns for the central entity."""
        return [name for name, relation in domain.relations.items() if self.of_relation(name, relation).head]

    def conjugated(self, verb: str) -> dict[str, str]:
        """The verb in each form that a frame can ask for. Of several words, the first is the verb."""
        first, space, rest = verb.partition(" ")
        rules, forms = self.conjugation, {"do": verb}
        for form in ("does", "doing", "did", "done"):
            endings = rules.get(form, {}) | (rules.get("past", {}) if form in ("did", "done") else {})
            forms[form] = plural(first, endings) + space + rest
        return forms

    def bases(self, participle: str) -> list[str]:
        """The verbs of which a word may be the participle, the shortest first."""
        endings = self.conjugation.get("done", {}) | self.conjugation.get("past", {})
        guesses = {participle.removesuffix(new) + old for old, new in endings.items()}
        return sorted((verb for verb in guesses if self.conjugated(verb)["done"] == participle), key=len)


@cache
def phrasebook_of(language: str) -> Phrasebook:
    """Empty for a language that has none."""
    path = PACKAGE / "languages" / "phrasebooks" / f"{language.partition('-')[0]}.yaml"
    return Phrasebook.model_validate(read_yaml(path) if path.is_file() else {})


def _looked_up(entries: Mapping[str, Entry], names: Sequence[str], paths: Sequence[str]) -> Entry | None:
    """By a whole name, then a path's last step, then a name's last word, a compound's head, and any word."""
    by_name: dict[str, Entry] = {}
    places = [
        (place, name, entry)
        for key, entry in entries.items()
        for place, name in [*enumerate(entry.nouns), *[(0.5, other) for other in (key, *entry.also)]]
    ]
    for _, name, entry in sorted(places, key=lambda place: place[0]):
        by_name.setdefault(_spaced(name), entry)
    whole = [*map(_spaced, names), *(_spaced(re.split(r"[:/#]", path)[-1]) for path in paths)]
    words = whole[0].split()[::-1]
    heads = [name for name in by_name if len(name) >= SHORTEST_COMPOUND_HEAD and whole[0].endswith(name)]
    for name in [*whole, *words[:1], *heads, *words]:
        for spelling in (name, name.removesuffix("s"), name.removesuffix("ies") + "y"):
            if spelling in by_name:
                return by_name[spelling]
    return None


def _spaced(name: str) -> str:
    return normalise(_CAMEL_HUMP.sub(" ", name).replace("_", " "))
