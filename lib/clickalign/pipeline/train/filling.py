"""Filling a pattern's placeholders with catalog values, said as people say them."""

import random
import string
from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from clickalign.config.domain import Domain
from clickalign.model.example import Example, Slot
from clickalign.model.lexicon import Form, Lexicon
from clickalign.pipeline.train.draws import Urn, favouring_first, made_up_word
from clickalign.text.speech import Speech, plural

# How often each form is drawn. Names learned from clicks come and go with the log, so they are not.
FORM_ODDS = {Form.FULL: 1, Form.NO_ARTICLE: 0.5, Form.SURNAME: 0.12, Form.PART: 0.4}
PLURAL_ODDS, CODE_ODDS, RAREST_RELATION = 0.2, 0.05, 0.1
# Below 1, so that less popular values get a turn.
POPULARITY_POWER = 0.9
MOST_SPELLINGS = 60_000
# The shares of the values that have each trait, and of an invented name's words that are new.
MISSPELLED, SPOKEN, NUMBERED, OTHER_ROLE = 0.06, 0.4, 0.03, 0.6
SHORTENED, DESCRIBED, INVENTED, NEW_WORD = 0.15, 0.9, 0.15, 0.3
# The share of the names of a number and a word that are typed as one, like "12mm".
JOINED = 0.3
# A relation with this many spellings has more outside the catalog.
OPEN_FROM = 500
# Nobody types a title of more words than this.
LONGEST_TYPED = 6
UNSAID = "?"
"""Ends a placeholder whose context gives no role, so that the value's usual relation has to be that one."""
Describe = Callable[[random.Random], Example]


class Filler:
    def __init__(
        self, lexicon: Lexicon, domain: Domain, speech: Speech, seed: int, describe: Describe | None = None
    ) -> None:
        """`describe` gives the few words that stand for a long title."""
        self.lexicon, self.center, self.speech = lexicon, domain.center.name, speech
        self.grouped = {name: r.group for name, r in domain.relations.items() if r.group}
        spellings = {
            name: _spellings(lexicon, number, speech) for number, name in enumerate(lexicon.relations)
        }
        self.urns = {name: Urn(odds, seed) for name, odds in spellings.items() if odds}
        named = {self.center, *(name for name, r in domain.relations.items() if r.kind == "name")}
        self.open = {self.center, *self.grouped} | {
            name for name in named if len(spellings[name]) >= OPEN_FROM
        }
        self.members = {
            group: [name for name in self.urns if self.grouped.get(name) == group] for group in domain.groups
        }
        self.spoken = {digits: word for word, digits in reversed(lexicon.numbers.items())}
        self.describe = describe
        weights = np.bincount(lexicon.arrays["relation"], lexicon.arrays["weight"])
        shares = (RAREST_RELATION + np.minimum(1, weights / weights[0])).round(1).tolist()
        self.prevalence: dict[str, float] = dict(zip(lexicon.relations, shares, strict=False))
        """About the share of the central entities that have each relation, in steps that a few more leave alone."""

    def can_fill(self, label: str) -> bool:
        return label in self.urns or bool(self.members.get(label))

    def fill(
        self, pattern: Sequence[str], implicit: Sequence[str] | None, origin: str, chance: random.Random
    ) -> Example:
        """`pattern` is words and "[label]" placeholders."""
        words: list[str] = []
        slots: list[Slot] = []
        for position, word in enumerate(pattern):
            if word[0] != "[":
                words.append(word)
                continue
            label = word[1:-1].removesuffix(UNSAID)
            cue = self.speech.role_near(pattern, position, position + 1)
            usual = word[-2] == UNSAID or (label in self.grouped and not cue)
            announced = label not in self.open and label.split("_")[-1] in pattern[position - 1 : position]
            value: Sequence[str] = self._value(label, usual, bool(cue) and not usual, announced, chance)
            if (
                label == self.center
                and len(value) > LONGEST_TYPED
                and self.describe
                and chance.random() < DESCRIBED
            ):
                value, inner, *_ = self.describe(chance)
            else:
                value = self._as_said(list(value), label, chance)
                inner = [Slot(0, len(value), label)]
            slots += [Slot(len(words) + first, len(words) + last, name) for first, last, name in inner]
            words += value
        return Example(words, slots, implicit, origin)

    def _value(
        self, label: str, usual: bool, any_role: bool, announced: bool, chance: random.Random
    ) -> list[str]:
        """A value may be a stop word where its relation's name has `announced` it, as in "size m"."""
        # Context comes before the catalog: anyone named after "directed by" is a director.
        if label in self.grouped and any_role and chance.random() < OTHER_ROLE:
            label = self.grouped[label]
        if members := self.members.get(label):
            label = chance.choices(members, [self.urns[name].total ** 0.5 for name in members])[0]
        for _ in range(10):
            words = self.urns[label].draw(chance).split(" ")
            key = self.lexicon.key_of(words)
            fits = not usual or key is None or self.lexicon.meanings(key, 1)[0].relation == label
            if fits and (announced or not self.speech.plain_words.issuperset(words)):
                break
        if label in self.open and chance.random() < INVENTED:
            return self._invented(words, self.urns[label].draw(chance).split(" "), chance)
        return words

    def _invented(self, one: list[str], other: list[str], chance: random.Random) -> list[str]:
        """A name that the catalog lacks: the start of one value and the end of another, perhaps with a new word."""
        words = one[: (len(one) + 1) // 2] + other[(len(other) + 1) // 2 :]
        words = [made_up_word(chance) if chance.random() < NEW_WORD else word for word in words]
        return [*words[:-1], made_up_word(chance)] if words == one else words

    def _as_said(self, words: list[str], label: str, chance: random.Random) -> list[str]:
        if label == self.center and len(words) > 2 and chance.random() < SHORTENED:
            words = self._shortened(words, chance)
        if label == self.center and chance.random() < NUMBERED:
            words = [*words, str(chance.randint(1, 5))]
        if chance.random() < SPOKEN:
            words = [piece for word in words for piece in self._aloud(word)]
        if len(words) == 2 and words[0][-1].isdigit() != words[1][0].isdigit() and chance.random() < JOINED:
            words = ["".join(words)]
        position = chance.randrange(len(words))
        if chance.random() < MISSPELLED and len(word := words[position]) > 4 and word.isalpha():
            at = chance.randrange(1, len(word))
            slip = chance.choice(["", chance.choice(string.ascii_lowercase), word[at] * 2])
            words[position] = word[:at] + slip + word[at + 1 :]
        return words

    def _shortened(self, words: list[str], chance: random.Random) -> list[str]:
        """A run of the name's words, from one telling word to another."""
        telling = [
            i for i, word in enumerate(words) if word not in self.speech.plain_words and word.isalpha()
        ]
        if len(telling) < 2:
            return words
        first, last = sorted([favouring_first(telling, chance), chance.choice(telling)])
        return words[first : last + 1]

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


def _spellings(lexicon: Lexicon, relation: int, speech: Speech) -> dict[str, float]:
    """The relation's likeliest spellings, each with its odds of being drawn."""
    arrays = lexicon.arrays
    form_odds = np.array([FORM_ODDS.get(form, 0) for form in Form])
    odds = arrays["weight"][arrays["value"]] ** POPULARITY_POWER * form_odds[arrays["form"]]
    odds *= np.where(np.isin(arrays["spelling"], arrays.get("codes", ())), CODE_ODDS, 1)
    meanings = np.flatnonzero((arrays["relation"][arrays["value"]] == relation) & (odds > 0))
    meanings = meanings[np.argsort(-odds[meanings], kind="stable")[:MOST_SPELLINGS]]
    spellings: dict[str, float] = defaultdict(float)
    for spelling, weight in zip(arrays["spelling"][meanings].tolist(), odds[meanings].tolist(), strict=True):
        spellings[lexicon.strings.restore_key(spelling)] += weight
    plurals = {plural(text, speech.plurals): text for text in spellings}
    return {
        text: odds * (1 if plurals.get(text, text) == text else PLURAL_ODDS)
        for text, odds in spellings.items()
    }
