"""A language's small words, numbers and plurals, in the form that matching needs."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from clickalign.text.tokens import normalise, words_of

if TYPE_CHECKING:
    from clickalign.config.domain import Domain
    from clickalign.config.language import Language

ROLE_STEM, ROLE_REACH = 4, 4
SIGNS = {"and": "&"}
"""Brands are often English, so these hold in every language."""


@dataclass(frozen=True)
class Speech:
    stop_words: frozenset[str]
    cues: frozenset[str]
    nouns: frozenset[str]
    """The words for the central type, singular and plural."""
    articles: frozenset[str]
    openers: frozenset[str]
    verbs: frozenset[str]
    plurals: dict[str, str]
    numbers: dict[str, str]
    roles: dict[str, str]
    """The stems of words that give a role within a group, such as "dire", each with its relation."""
    signs: dict[str, str] = field(default_factory=dict)
    digraphs: dict[str, str] = field(default_factory=dict)
    inflections: frozenset[str] = frozenset()
    compound_links: frozenset[str] = frozenset()

    @staticmethod
    def of(language: Language, domain: Domain) -> Speech:
        def folded(texts: Sequence[str]) -> frozenset[str]:
            return frozenset(word for text in texts for word in words_of(text))

        nouns = [normalise(noun) for noun in domain.center.nouns or [domain.center.name]]
        return Speech(
            stop_words=folded(language.stop_words),
            cues=folded(language.cues + domain.cues),
            nouns=frozenset(nouns + [plural(noun, language.plurals) for noun in nouns]),
            articles=folded(language.articles),
            openers=folded(language.openers),
            verbs=folded(language.verbs),
            plurals=language.plurals,
            numbers={normalise(word): digits for word, digits in language.numbers.items()},
            roles=_role_stems(domain, folded(language.stop_words + language.cues + nouns)),
            signs={normalise(word): sign for word, sign in language.signs.items()},
            digraphs=language.digraphs,
            inflections=frozenset(language.inflections),
            compound_links=frozenset(language.compound_links),
        )

    @cached_property
    def written_forms(self) -> dict[str, str]:
        """The spoken numbers and signs, as a key has them."""
        return self.numbers | SIGNS | self.signs

    @cached_property
    def plain_words(self) -> frozenset[str]:
        """Words that say nothing about which entity is meant."""
        return self.stop_words | self.cues | self.nouns

    def role_near(self, words: Sequence[str], first: int, last: int) -> tuple[str, int] | None:
        """The role that the nearest telling word gives a name, and how many words after the name it is."""
        for distance in range(1, ROLE_REACH + 1):
            for position, offset in ((first - distance, -distance), (last + distance - 1, distance)):
                if 0 <= position < len(words) and (role := self.roles.get(words[position][:ROLE_STEM])):
                    return role, offset
        return None


def _role_stems(domain: Domain, plain: frozenset[str]) -> dict[str, str]:
    """From the grouped relations' names and phrases. A word that two relations use tells nothing."""
    users = defaultdict(set)
    for name, relation in domain.relations.items():
        for word in words_of(re.sub(r"\{\w*\}", " ", " ".join([name, *relation.phrases]))):
            if relation.group and word not in plain and word[:-1] not in plain:
                users[word[:ROLE_STEM]].add(name)
    return {stem: names.pop() for stem, names in users.items() if len(names) == 1}


def plural(noun: str, endings: dict[str, str]) -> str:
    """The first ending that fits decides."""
    for ending, replacement in endings.items():
        if noun.endswith(ending):
            return noun.removesuffix(ending) + replacement
    return noun


def singulars(noun: str, endings: dict[str, str]) -> list[str]:
    """Every word that `noun` may be the plural of.

    >>> singulars("hoodies", {"y": "ies", "s": "s", "": "s"})
    ['hoody', 'hoodie']
    """
    stems = (noun.removesuffix(several) + one for one, several in endings.items() if noun.endswith(several))
    return [stem for stem in dict.fromkeys(stems) if stem != noun and plural(stem, endings) == noun]


def written(words: Sequence[str], numbers: dict[str, str]) -> Sequence[str]:
    """One piece for each word, such that a spoken number's pieces join into its digits.

    >>> "".join(written("two thousand twelve".split(), {"two": "2", "thousand": "1000", "twelve": "12"}))
    '2012'
    """
    if numbers.keys().isdisjoint(words):
        return words
    pieces = [numbers.get(word, word) for word in words]
    room = 0  # The zeros of the word before, which this one may fill.
    for position, word in enumerate(words):
        digits = pieces[position]
        if word not in numbers or not digits.isdigit():
            room = 0
            continue
        if digits in ("100", "1000") and position and pieces[position - 1].isdigit():
            pieces[position] = digits[1:]
        elif len(digits) <= room and digits != "0":
            pieces[position - 1] = pieces[position - 1][: -len(digits)]
        room = len(digits) - len(digits.rstrip("0")) if digits != "0" else 0
    return pieces
