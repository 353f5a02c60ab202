"""What the tagger sees of each word."""

from bisect import bisect
from collections.abc import Container, Sequence
from functools import partial
from typing import NamedTuple

from clickalign.model.cues import LINK, NOUN, Cues
from clickalign.model.lexicon import Lexicon
from clickalign.model.matcher import Matcher
from clickalign.model.memo import Memo
from clickalign.text.speech import ROLE_STEM, Speech

STEM = 6
ORDINARY_BOUNDS = (1, 10, 60)


class Described(NamedTuple):
    """The features that follow from what the lexicon knows of a name."""

    sense: str
    opening: list[str]
    following: list[str]
    unsaid: list[list[str]]
    """The catalog's view of the role, for when no word gives one: without and with the central noun."""


class TaggerFeatures:
    def __init__(self, lexicon: Lexicon | None, speech: Speech, cues: Cues | None = None) -> None:
        self.lexicon, self.cues = lexicon, cues
        self.speech = cues.widen(speech) if cues else speech
        self._matcher = Matcher(lexicon, self.speech.plain_words) if lexicon else None
        self._described: dict[tuple[int, int, int, bool], Described] = {}
        self._kinds = Memo(partial(_kind, lexicon, cues)) if lexicon else {}

    def of(self, words: Sequence[str], hidden: Container[tuple[int, int]] = ()) -> list[list[str]]:
        """Names at the `hidden` places are treated as unknown to the catalog."""
        numbers, size = self.speech.numbers, STEM if self.lexicon else None
        shapes = [f"#{len(x)}" if x.isdigit() else "#" if x in numbers else x[:size] for x in words]
        w = ["^", "^", *shapes, "$", "$"]
        features = [
            [f"w={c}", f"-1={b}", f"+1={d}", f"+2={e}", f"-2={a} {b}", f"<={b} {c}", f">={c} {d}"]
            for a, b, c, d, e in zip(w, w[1:], w[2:], w[3:], w[4:], strict=False)
        ]
        if self.lexicon is None:
            for own, word in zip(features, words, strict=True):
                own += (f"start={word[:4]}", f"end={word[-3:]}")
        else:
            kinds = ["^", *[self._kinds[word] for word in words], "$"]
            _add_word_kinds(features, kinds)
            if self.cues and self.cues.descriptive:
                _add_places(features, words, kinds, self.speech)
            self._add_names(features, words, w, kinds, self.lexicon, hidden)
        return features

    def _add_names(
        self,
        features: list[list[str]],
        words: Sequence[str],
        w: list[str],
        kinds: list[str],
        lexicon: Lexicon,
        hidden: Container[tuple[int, int]],
    ) -> None:
        noun = not self.speech.nouns.isdisjoint(words)
        signatures, sizes = lexicon.arrays["signature"], lexicon.arrays["words"]
        has_role = not self.speech.roles.keys().isdisjoint([word[:ROLE_STEM] for word in words])
        reach, asked = 0, self.cues and self.cues.asked(words)
        exact, misspelled = self._matcher.find(words) if self._matcher else ([], {})
        for mention in sorted([*exact, *misspelled], key=lambda m: (m.first, -m.last)):
            first, last, key = mention
            link, size = lexicon.link_step.item(key), last - first
            if (first, last) in hidden or link == 0:
                continue
            facts = (
                signatures.item(key),
                link,
                min(size, 4),
                sizes.item(key) != size or mention in misspelled,
            )
            sense, opening, following, unsaid = self._described.get(facts) or self._describe(lexicon, facts)
            if last <= reach:
                features[first].append(f"within B {sense} {link > 1}")
                for position in range(first + 1, last):
                    features[position].append(f"within I {sense}")
                continue
            reach = last
            for position in range(first + 1, last):
                features[position] += following
            before, after = w[first + 1], w[last + 2]
            features[first] += opening
            if has_role and (cue := self.speech.role_near(words, first, last)):
                features[first] += (f"role {cue}", f"role {cue[0]} {cue[1] > 0} {sense}")
            else:
                features[first] += unsaid[noun]
            features[first] += (
                f"{sense}<{before}",
                f"{sense}>{after}",
                f"name<{w[first]} {before}",
                f"name>{after}",
                f"name>{after} {w[last + 3]}",
            )
            if self.cues:
                features[first] += (
                    f"{sense}<k {kinds[first]}",
                    f"{sense}>k {kinds[last + 1]}",
                    f"{sense} asks {asked}",
                )
            if size > 1:
                features[first] += [
                    f"with {word}" for word in w[max(2, first - 2) : first + 2] + w[last + 2 : last + 6]
                ]
            if first:
                features[first - 1].append(f"before {sense}")
            if last < len(features):
                features[last].append(f"after {sense}")

    def _describe(self, lexicon: Lexicon, facts: tuple[int, int, int, bool]) -> Described:
        signature, link, size, inexact = facts
        senses = lexicon.senses(signature)
        top = senses[0].relation
        shared = [f"link{link} size{size}", f"{top} link{link}", f"top {top} size{size} {inexact}"]
        shared += [f"{sense.relation} form{sense.form} rank{sense.rank} {min(size, 2)}" for sense in senses]
        opening = [f"B {feature}" for feature in shared]
        if self.cues:
            opening.append(f"B {top} rank{senses[0].rank} {min(size, 2)} {link in (0, 1)}")
        unsaid = [[f"{s.relation} share{s.share} {noun}" for s in senses] for noun in (False, True)]
        self._described[facts] = Described(top, opening, [f"I {feature}" for feature in shared], unsaid)
        return self._described[facts]


def _kind(lexicon: Lexicon, cues: Cues | None, word: str) -> str:
    if cues and word in cues.labels:
        return cues.labels[word]
    if cues and cues.descriptive and word in cues.classes:
        return cues.classes[word]
    if cues and cues.descriptive and not word.isalpha():
        return "number" if word[0].isdigit() else "code"
    kind = f"{lexicon.word_kind(word)}/{bisect(ORDINARY_BOUNDS, lexicon.ordinary.get(word, 0))}"
    return f"{kind} {cues.classes[word]}" if cues and word in cues.classes else kind


def _add_places(features: list[list[str]], words: Sequence[str], kinds: list[str], speech: Speech) -> None:
    """How far each word is from the last noun before any "for" or "with", which is where a kind mostly ends."""
    noun, link = None, len(words)
    for at, word in enumerate(words):
        if kinds[at + 1].startswith(NOUN):
            noun = at
        elif noun is not None and (word in speech.stop_words or kinds[at + 1] == LINK):
            link = at
            break
    for at, own in enumerate(features):
        place = "linked" if at >= link else "none" if noun is None else max(-3, min(2, at - noun))
        own += (f"place {place} {kinds[at + 1]}", f"place {place} {min(link - at, 3)} {kinds[at + 2]}")


def _add_word_kinds(features: list[list[str]], kinds: list[str]) -> None:
    """For names that the catalog lacks or spells otherwise: what their words are typical of."""
    for own, before, kind, after in zip(features, kinds, kinds[1:], kinds[2:], strict=False):
        own += (f"k={kind}", f"k<{before} {kind}", f"k>{kind} {after}")
