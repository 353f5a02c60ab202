"""From a slot's words to catalog values."""

from collections.abc import Container, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

import marisa_trie
from rapidfuzz import process
from rapidfuzz.distance import OSA

from clickalign.model.example import Slot
from clickalign.model.lexicon import Form, Lexicon, Meaning
from clickalign.model.link_index import LinkIndex, literal_target
from clickalign.model.memo import Memo
from clickalign.model.years import periods
from clickalign.text.keys import key_text

SHORTEST_MISSPELLING = 5
MIN_SIMILARITY = 0.8
NEAR_KEYS = 250
CACHED_NAMES = 10_000
# What is left of a candidate that shares no central entity with another slot. Context outweighs any fame.
UNRELATED = 1e-9
# What is left of a name for each edit that it needs beyond the nearest name's.
PER_EDIT = 0.02


class Link(NamedTuple):
    value: str
    entity: str | None
    target: str
    form: int
    similarity: float


Scored = list[tuple[Link, float]]


class Linker:
    """Ranks by popularity and clicks, unless the query's other slots fit only some of the candidates."""

    def __init__(
        self, lexicon: Lexicon, index: LinkIndex, domain: Mapping[str, Any], articles: Container[str]
    ) -> None:
        self.lexicon, self.index, self.articles = lexicon, index, articles
        relations = domain.get("relations", {})
        self.dates = {name for name, relation in relations.items() if relation["kind"] == "date"}
        self.kin = {
            group: {name for name, relation in relations.items() if relation["group"] == group}
            for group in domain.get("groups", {})
        }
        self.kin |= {name: members for members in list(self.kin.values()) for name in members}
        self._ranked = Memo(self._rank, CACHED_NAMES)

    def link(self, words: Sequence[str], slots: Sequence[Slot]) -> list[Scored]:
        """Each slot's candidates, best first. A score is a candidate's share times its spelling's similarity."""
        alone = [self._ranked[label, *words[first:last]] for first, last, label in slots]
        linked = []
        for position, (weights, scored) in enumerate(alone):
            if len(weights) > 1 and len(alone) > 1:
                for other, _ in alone[:position] + alone[position + 1 :]:
                    if other:
                        weights = {link: weight * self._fit(link, other) for link, weight in weights.items()}
                scored = _scored(weights)
            linked.append(scored)
        return linked

    def _rank(self, name: tuple[str, ...]) -> tuple[dict[Link, float], Scored]:
        """The candidates for a label and its words, with no context."""
        weights = self._candidates(name[0], name[1:])
        return weights, _scored(weights)

    def _fit(self, link: Link, others: dict[Link, float]) -> float:
        centers = self.index.centers
        own = centers[link.target]
        return UNRELATED + sum(
            [p for other, p in others.items() if not own.isdisjoint(centers[other.target])]
        )

    def _candidates(self, label: str, words: Sequence[str]) -> dict[Link, float]:
        key = key_text(words, self.lexicon.numbers)
        if label in self.dates:
            links = [Link(p, None, literal_target(label, p), Form.FULL, 1.0) for p in periods(key)]
            if len(links) == 1:
                return {links[0]: 1.0}
            return _shares({link: 1.0 + len(self.index.centers[link.target]) for link in links})
        weights: dict[Link, float] = {}
        exact = self._meanings(self.lexicon.keys.get(key), label)
        if not exact and words[0] in self.articles:
            exact = self._meanings(self.lexicon.key_of(words[1:]), label)
        for near, similarity, trust in [(None, 1.0, 1.0)] if exact else self._near(key):
            for meaning in exact or self._meanings(near, label):
                name, entity = self.lexicon.name(meaning.value), self.lexicon.entity(meaning.value)
                target = entity or literal_target(meaning.relation, name)
                link = Link(name, entity, target, meaning.form, similarity)
                # A share compares values of one key only.
                fame = meaning.share if exact else self.lexicon.arrays["weight"].item(meaning.value)
                weights[link] = weights.get(link, 0.0) + trust * fame * (1 + self.index.clicks(target)) ** 0.5
        return _shares(_one_for_each_target(weights) if len(weights) > 1 else weights)

    def _meanings(self, key: int | None, label: str) -> list[Meaning]:
        """The values in the slot's role, or failing that in another role of the same group."""
        meanings = [] if key is None else self.lexicon.meanings(key)
        own = [meaning for meaning in meanings if meaning.relation == label]
        return own or [meaning for meaning in meanings if meaning.relation in self.kin.get(label, ())]

    def _near(self, key: str) -> list[tuple[int, float, float]]:
        """Keys that `key` may misspell. One slip leaves its beginning or its end whole."""
        if len(key) < SHORTEST_MISSPELLING:
            return []
        keys = self.lexicon.keys
        pool = _starting_alike(keys, key) | {
            k[::-1] for k in _starting_alike(self.index.backwards, key[::-1])
        }
        most = min(3, int(len(key) * (1 - MIN_SIMILARITY) + 1e-6))
        found = process.extract(key, list(pool), scorer=OSA.distance, score_cutoff=most, limit=None)
        # Another number makes another name, not a misspelling.
        near = sorted((edits, text) for text, edits, _ in found if _digits(text) == _digits(key))[:8]
        return [(keys[text], 1 - edits / len(key), PER_EDIT**edits) for edits, text in near]


def _scored(weights: dict[Link, float]) -> Scored:
    scored = [(link, share * link.similarity) for link, share in _shares(weights).items()]
    return sorted(scored, key=lambda pair: -pair[1])


def _starting_alike(keys: marisa_trie.Trie, key: str) -> set[str]:
    """Keys with the same beginning. Where those are too many, as after a common first name, a longer one."""
    pool: set[str] = set()
    for size in range(min((len(key) - 1) // 2, 7), len(key)):
        found = list(islice(keys.iterkeys(key[:size]), NEAR_KEYS))
        pool.update(found)
        if len(found) < NEAR_KEYS:
            break
    return pool


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))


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
