"""Filling a pattern's placeholders with catalog values, said as people say them."""

import random
import string
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from clickalign.config.domain import Domain
from clickalign.model.example import Example, Slot
from clickalign.model.lexicon import Lexicon
from clickalign.text.speech import Speech

# How often each `Form` is drawn beside the full name.
FORM_ODDS = np.array([1, 0.5, 0.12, 0.4, 0.5])
MISSPELLED, SPOKEN, NUMBERED, OTHER_ROLE = 0.06, 0.4, 0.03, 0.5
UNSAID = "?"
"""Ends a placeholder whose context gives no role, so that the value's usual relation has to be that one."""


class Filler:
    def __init__(self, lexicon: Lexicon, domain: Domain, speech: Speech, chance: random.Random) -> None:
        self.lexicon, self.domain, self.speech, self.chance = lexicon, domain, speech, chance
        self.grouped = {name: r.group for name, r in domain.relations.items() if r.group}
        arrays = lexicon.arrays
        relation = arrays["relation"][arrays["value"]]
        odds = arrays["weight"][arrays["value"]] ** 0.8 * FORM_ODDS[arrays["form"]]
        self.pools: dict[str, tuple[list[int], list[float]]] = {}
        for number, name in enumerate(lexicon.relations):
            if len(meanings := np.flatnonzero(relation == number)):
                self.pools[name] = (
                    arrays["spelling"][meanings].tolist(),
                    list(accumulate(odds[meanings].tolist())),
                )
        self.members = {
            group: [name for name, r in domain.relations.items() if r.group == group and name in self.pools]
            for group in domain.groups
        }
        self.spoken = {digits: word for word, digits in reversed(lexicon.numbers.items())}

    def can_fill(self, label: str) -> bool:
        return label in self.pools or bool(self.members.get(label))

    def fill(self, pattern: Sequence[str], implicit: Sequence[str] | None, origin: str) -> Example:
        """`pattern` is words and "[label]" placeholders."""
        words: list[str] = []
        slots = []
        for position, word in enumerate(pattern):
            if word[0] != "[":
                words.append(word)
                continue
            label = word[1:-1].removesuffix(UNSAID)
            cue = self.speech.role_near(pattern, position, position + 1)
            usual = word[-2] == UNSAID or (label in self.grouped and not cue)
            value = self._as_said(self._value(label, usual, any_role=bool(cue) and not usual), label)
            slots.append(Slot(len(words), len(words) + len(value), label))
            words += value
        return Example(words, slots, implicit, origin)

    def _value(self, label: str, usual: bool, any_role: bool) -> list[str]:
        if label in self.members:
            members = self.members[label]
            label = self.chance.choices(members, [self.pools[name][1][-1] for name in members])[0]
        elif label in self.grouped and any_role and self.chance.random() < OTHER_ROLE:
            # Context comes before the catalog: anyone named after "directed by" is a director.
            label = self.chance.choice(self.members[self.grouped[label]])
        spellings, odds = self.pools[label]
        for _ in range(10):
            words = self.lexicon.strings.restore_key(
                self.chance.choices(spellings, cum_weights=odds)[0]
            ).split(" ")
            key = self.lexicon.key_of(words)
            assert key is not None
            likeliest = self.lexicon.senses(self.lexicon.arrays["signature"][key])[0].relation
            if not self.speech.plain_words.issuperset(words) and (not usual or likeliest == label):
                break
        return words

    def _as_said(self, words: list[str], label: str) -> list[str]:
        chance = self.chance
        if label == self.domain.center.name and chance.random() < NUMBERED:
            words = [*words, str(chance.randint(1, 5))]
        if chance.random() < SPOKEN:
            words = [piece for word in words for piece in self._aloud(word)]
        position = chance.randrange(len(words))
        if chance.random() < MISSPELLED and len(word := words[position]) > 4 and word.isalpha():
            at = chance.randrange(1, len(word))
            slip = chance.choice(["", chance.choice(string.ascii_lowercase), word[at] * 2])
            words[position] = word[:at] + slip + word[at + 1 :]
        return words

    def _aloud(self, word: str) -> list[str]:
        """A number in words, two digits at a time; any other word as it is."""
        if word in self.spoken:
            return [self.spoken[word]]
        if word.isdigit() and len(word) == 4:
            return self._aloud(word[:2]) + self._aloud(word[2:])
        if (
            word.isdigit()
            and len(word) == 2
            and (tens := word[0] + "0") in self.spoken
            and word[1] in self.spoken
        ):
            return [self.spoken[tens], self.spoken[word[1]]]
        return [word]
