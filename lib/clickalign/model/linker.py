"""From a slot's words to catalog values."""

import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from clickalign.model.cues import NOUN, Cues
from clickalign.model.example import Slot
from clickalign.model.lexicon import Form, Lexicon, Meaning
from clickalign.model.link_index import LinkIndex, literal_target
from clickalign.model.memo import Memo
from clickalign.model.rules import Rules
from clickalign.model.slips import misspelled_keys
from clickalign.model.spelling import Speller
from clickalign.model.years import periods
from clickalign.text.keys import key_text
from clickalign.text.speech import Speech
from clickalign.text.tokens import words_of

CACHED_NAMES = 10_000
# What is left of a candidate that shares no central entity with another slot. Context outweighs any fame.
UNRELATED = 1e-9
# What is left of a name for each edit that it needs beyond the nearest name's.
PER_EDIT = 0.02
# What is left of Bär or of 5' where the query has another value of the same key to the letter: Bar, 5".
NOT_AS_TYPED = 0.01


class Link(NamedTuple):
    value: str
    entity: str | None
    target: str
    form: int
    similarity: float


Scored = list[tuple[Link, float]]


class Ranking(NamedTuple):
    weights: dict[Link, float]
    scored: Scored
    rivals: set[str]
    """Names with these very words, which only accents or signs tell apart."""


class Linker:
    """Ranks by popularity and clicks, unless the query's other slots fit only some of the candidates."""

    def __init__(
        self,
        lexicon: Lexicon,
        index: LinkIndex,
        domain: Mapping[str, Any],
        speech: Speech,
        rules: Rules,
        cues: Cues | None = None,
        speller: Speller | None = None,
    ) -> None:
        self.speller = speller
        self.word_classes = cues.classes if cues else {}
        self.lexicon, self.index, self.articles, self.rules = lexicon, index, speech.articles, rules
        relations = domain.get("relations", {})
        self.dates = {name for name, relation in relations.items() if relation["kind"] == "date"}
        self.kin = {
            group: {name for name, relation in relations.items() if relation["group"] == group}
            for group in domain.get("groups", {})
        }
        self.kin |= {name: members for members in list(self.kin.values()) for name in members}
        self._ranked = Memo(self._rank, CACHED_NAMES)

    def link(self, words: Sequence[str], slots: Sequence[Slot], typed: str = "") -> list[Scored]:
        """Each slot's candidates, best first. A score is a candidate's share times its spelling's similarity.

        `typed` is the query that the words come from.
        """
        alone = [
            self._ranked[label, last - first == len(words), *words[first:last]]
            for first, last, label in slots
        ]
        if self.rules.pins and (pinned := self.rules.pins.get(tuple(words))):
            chosen = [self._weighed(self._in_role(pinned.slots.get(slot, []), slot.label)) for slot in slots]
            alone = [
                _ranking(weights) if weights else usual for weights, usual in zip(chosen, alone, strict=True)
            ]
        linked = []
        for position, (weights, scored, rivals) in enumerate(alone):
            before = weights
            if rivals:
                weights = _as_typed(weights, rivals, typed)
            if len(weights) > 1:
                for other, *_ in alone[:position] + alone[position + 1 :]:
                    if other:
                        weights = {link: weight * self._fit(link, other) for link, weight in weights.items()}
            linked.append(scored if weights is before else _scored(weights))
        return linked

    def exact(self, words: Sequence[str]) -> list[Meaning]:
        """What the words are an alias of; or else the values with this name; or else with this whole spelling."""
        key = key_text(words, self.lexicon.numbers)
        if key in self.rules.phrases:
            return self.rules.phrases[key]
        lexicon = self.lexicon
        whole = [meaning for meaning in self._meanings(key) if meaning.form == Form.FULL]
        if len(whole) < 2:
            return whole
        names = {meaning: words_of(lexicon.name(meaning.value)) for meaning in whole}
        same_words = [meaning for meaning in whole if names[meaning] == list(words)]
        return same_words or [m for m in whole if key_text(names[m], lexicon.numbers) == key] or whole

    def _rank(self, name: tuple[Any, ...]) -> Ranking:
        """The candidates for a label and its words, which may be the whole query, with no context."""
        label, is_query, *words = name
        key = key_text(words, self.lexicon.numbers)
        if key in self.rules.phrases:
            return _ranking(self._weighed(self._in_role(self.rules.phrases[key], label)))
        if label in self.dates:
            links = [Link(p, None, literal_target(label, p), Form.FULL, 1.0) for p in periods(key)]
            if len(links) == 1:
                return _ranking({links[0]: 1.0})
            return _ranking({link: 1.0 + len(self.index.centers[link.target]) for link in links})
        meanings = self._in_role(self.exact(words), label) if is_query else []
        meanings = meanings or self._in_role(self._meanings(key), label)
        if not meanings and words[0] in self.articles:
            meanings = self._in_role(self._meanings(key_text(words[1:], self.lexicon.numbers)), label)
        weights = (
            self._weighed(meanings) or self._misspelled(label, words, key) or self._broader(label, words)
        )
        return _ranking(weights, words)

    def _broader(self, label: str, words: Sequence[str]) -> dict[Link, float]:
        """A kind of product is also what its longest ending names: a "brass door hinge" is a door hinge."""
        if label != self.lexicon.relations[0] and self.word_classes.get(words[-1]) == NOUN:
            for first in range(1, len(words)):
                meanings = self._in_role(self._meanings(key_text(words[first:], self.lexicon.numbers)), label)
                if whole := [meaning for meaning in meanings if meaning.form != Form.PART]:
                    return self._weighed(whole, 1 - first / len(words))
        return {}

    def _fit(self, link: Link, others: dict[Link, float]) -> float:
        centers = self.index.centers
        own = centers[link.target]
        return UNRELATED + sum(
            [p for other, p in others.items() if not own.isdisjoint(centers[other.target])]
        )

    def _meanings(self, key: str) -> list[Meaning]:
        if key in self.rules.phrases:
            return self.rules.phrases[key]
        number = self.lexicon.keys.get(key)
        return [] if number is None else self.lexicon.meanings(number)

    def _in_role(self, meanings: list[Meaning], label: str) -> list[Meaning]:
        """The values in the slot's role, or failing that in another role of the same group."""
        own = [meaning for meaning in meanings if meaning.relation == label]
        return own or [meaning for meaning in meanings if meaning.relation in self.kin.get(label, ())]

    def _weighed(self, meanings: list[Meaning], similarity: float = 1.0) -> dict[Link, float]:
        weights: dict[Link, float] = {}
        for meaning in meanings:
            name, entity = self.lexicon.name(meaning.value), self.lexicon.entity(meaning.value)
            target = entity or literal_target(meaning.relation, name)
            link = Link(name, entity, target, meaning.form, similarity)
            weights[link] = weights.get(link, 0.0) + meaning.share * (1 + self.index.clicks(target)) ** 0.5
        return weights

    def _misspelled(self, label: str, words: Sequence[str], key: str) -> dict[Link, float]:
        weights: dict[Link, float] = {}
        fame = self.lexicon.arrays["weight"]
        is_proper = label == self.lexicon.relations[0] or label in self.kin
        well_spelled = self.speller is not None and all(map(self.speller.knows, words))
        for edits, near in misspelled_keys(words, key, is_proper, well_spelled, self.lexicon, self.index):
            # A share compares values of one key only.
            meanings = self._in_role(self._meanings(near), label)
            meanings = [m._replace(share=fame.item(m.value) * PER_EDIT**edits) for m in meanings]
            weights = self._weighed(meanings, 1 - edits / len(key)) | weights
        return weights


def _ranking(weights: dict[Link, float], words: Sequence[str] = ()) -> Ranking:
    if len(weights) < 2:
        return Ranking(dict.fromkeys(weights, 1.0), [(link, link.similarity) for link in weights], set())
    weights = _shares(_one_for_each_target(weights))
    names = {_caseless(name) for name in {link.value for link in weights if link.form == Form.FULL}}
    rivals = {name for name in names if words_of(name) == words} if len(names) > 1 else set()
    return Ranking(weights, _scored(weights), rivals if len(rivals) > 1 else set())


def _as_typed(weights: dict[Link, float], rivals: set[str], typed: str) -> dict[Link, float]:
    """The rival that the query has to the letter takes nearly all that the rivals have between them."""
    query = _caseless(typed)
    if not (found := sorted(name for name in rivals if name in query)):
        return weights
    names = {link: name for link in weights if (name := _caseless(link.value)) in rivals}
    own = [link for link in names if names[link] == max(found, key=len)]
    gain = sum(weights[link] for link in names) / sum(weights[link] for link in own)
    return weights | {link: weights[link] * (gain if link in own else NOT_AS_TYPED) for link in names}


def _caseless(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def _scored(weights: dict[Link, float]) -> Scored:
    scored = [(link, share * link.similarity) for link, share in _shares(weights).items()]
    return sorted(scored, key=lambda pair: -pair[1])


def _one_for_each_target(weights: dict[Link, float]) -> dict[Link, float]:
    first: dict[str, Link] = {}
    merged: dict[Link, float] = {}
    for link, weight in weights.items():
        kept = first.setdefault(link.target, link)
        merged[kept] = merged.get(kept, 0.0) + weight
    return merged


def _shares(weights: dict[Link, float]) -> dict[Link, float]:
    total = sum(weights.values()) or 1.0
    return {link: weight / total for link, weight in weights.items()}
