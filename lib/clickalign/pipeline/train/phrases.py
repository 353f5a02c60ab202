"""Query patterns from each relation's wordings and the language's carriers."""

import random
import re
from collections.abc import Mapping
from dataclasses import dataclass

from clickalign.config.domain import PLACEHOLDER, Domain
from clickalign.config.language import Language
from clickalign.pipeline.train.draws import favouring_first
from clickalign.pipeline.train.filling import UNSAID, Filler
from clickalign.pipeline.train.phrasebook import Phrasebook
from clickalign.pipeline.train.wordings import DOERS, Wordings
from clickalign.text.speech import Speech, plural
from clickalign.text.tokens import words_of

_SLOT = re.compile(r"(\[\w+\??\])")
# The kinds of relation whose values are things in their own right, which can be listed and asked about.
NAMED_THINGS = (*DOERS, "whole")
NOUNLESS = 0.3
KEYWORD_FRAMES = ("{} {noun}", "{} {noun}", "{noun} {}")
LISTING, ASKING, ABOUT = 4, 4, 2
STATED_VALUES = {0: 1, 1: 14, 2: 4, 3: 1}
# The shares of the patterns that have each trait.
OTHER_THING, QUALIFIED, SINGULAR, ASKED_AS_QUESTION, WITH_NOUN, UNNAMED, USED = (
    0.2,
    0.15,
    0.3,
    0.65,
    0.35,
    0.06,
    0.25,
)


@dataclass(frozen=True)
class PhraseGrammar:
    """Makes one pattern from its own stream of `chance`."""

    domain: Domain
    wordings: Mapping[str, Wordings]
    language: Language
    book: Phrasebook
    speech: Speech
    filler: Filler
    chance: random.Random

    @property
    def center(self) -> str:
        return self.domain.center.name

    def draw(self) -> tuple[list[str], str]:
        """A pattern, and the relation that it asks for."""
        odds = [LISTING, ASKING * bool(self.domain.relations), ABOUT]
        text, asked = self.chance.choices([self._listing, self._asking, self._about], odds)[0]()
        parts = _SLOT.split(text)
        if not all(self.filler.can_fill(slot.strip(f"[]{UNSAID}")) for slot in parts[1::2]):
            return [f"[{self.center}]"], self.center
        return [word for i, part in enumerate(parts) for word in ([part] if i % 2 else words_of(part))], asked

    def _listing(self) -> tuple[str, str]:
        """Things with some stated values: "show me [colour] products by [brand]"."""
        asked = self._thing()
        noun, singular = self._noun(asked), self._happens(SINGULAR)
        before, after = [], []
        for name in self._stated(but=asked):
            own = self.wordings[name]
            frame = self.chance.choice([*own.statements, self.chance.choice(self.language.stating)])
            phrase = self._filled(frame, name, f"[{name}{UNSAID * (frame == '{}')}]", thing=noun)
            if self._is_question(frame) or "{thing" in frame:
                return phrase, asked if "{thing" in frame else self.center
            if own.head and frame == "{}" and asked == self.center:
                noun = phrase
            else:
                (before if frame.startswith("{}") else after).append(phrase)
        if len(before) == 1 and not after and asked == self.center and self._happens(NOUNLESS):
            return self._used(
                self.chance.choice(["{}", "{}", *self.language.lists]).replace("{}", before[0])
            ), asked
        if self.book.qualifiers and self._happens(QUALIFIED):
            before.insert(0, favouring_first(self.book.qualifiers, self.chance))
        if after and self.book.relatives and self._happens(QUALIFIED):
            after.insert(0, self.chance.choice(self.book.relatives))
        text = " ".join([*before, noun if singular or noun[0] == "[" else self._plural(noun), *after])
        frames = [*self.language.lists * 3, *self.book.several]
        frame = self.chance.choice(["{}", *self.book.one] if singular else frames)
        return self._carried(frame.replace("{}", text), usable=True), asked

    def _stated(self, but: str) -> list[str]:
        names = [name for name in self.domain.relations if name != but and self.filler.can_fill(name)]
        odds = [
            (1 + min(5, len(self.wordings[n].statements))) * round(0.1 + self.filler.coverage(n), 1)
            for n in names
        ]
        count = self.chance.choices(list(STATED_VALUES), list(STATED_VALUES.values()))[0]
        return list(dict.fromkeys(self.chance.choices(names, odds, k=count))) if names else []

    def _asking(self) -> tuple[str, str]:
        """A relation of a named thing: "what is the price of [product]"."""
        name = self.chance.choice(list(self.domain.relations))
        subject, questions = self._thing(but=name), self.wordings[name].questions
        named = self._named(subject)
        if self._happens(UNNAMED):
            named = self._filled(self.chance.choice(self.language.unnamed), subject, "")
        if questions and self._happens(ASKED_AS_QUESTION):
            frame = self.chance.choice(questions)
        else:
            frame = self.chance.choice([*self.language.asking, *KEYWORD_FRAMES]).replace("{}", "{c}")
            if frame.partition(" ")[0] in self.speech.articles and self._happens(SINGULAR):
                frame = self.chance.choice(self.language.about).replace("{}", frame)
        text = self._filled(frame, name, "", c=named, thing=self._noun(self._thing(but=name)))
        return self._carried(text), name

    def _about(self) -> tuple[str, str]:
        """A named thing in general: "information about [product]"."""
        groups = [name for name in self.domain.groups if self.filler.can_fill(name)]
        name = self.chance.choice([self._thing(), self.chance.choice([self.center, *groups * 3])])
        own, named = self.wordings[name], self._named(name)
        frames = [*self.language.about]
        if name not in self.domain.relations:
            frames += own.statements + [self.chance.choice(self.language.asking)] * (name in groups) * (
                len(own.nouns) - 1
            )
        text = self._filled(
            self.chance.choice(frames), name, named, noun=self.chance.choice(own.nouns[1:] or own.nouns)
        )
        asked = self.center if name in self.domain.relations and named[0] == "[" else name
        return self._carried(text, usable=name not in groups), asked

    def _thing(self, but: str | None = None) -> str:
        """Mostly the central type, and otherwise a relation whose values have names."""
        relations = self.domain.relations
        others = [
            n
            for n in relations
            if self.wordings[n].kind in NAMED_THINGS and n != but and self.filler.can_fill(n)
        ]
        if not others or not self._happens(OTHER_THING):
            return self.center
        return self.chance.choices(others, [round(0.1 + self.filler.coverage(name), 1) for name in others])[0]

    def _named(self, name: str) -> str:
        if name in self.domain.groups or not self._happens(WITH_NOUN):
            return f"[{name}]"
        return self._filled(self.chance.choice(self.language.naming), name, f"[{name}]")

    def _filled(self, frame: str, name: str, value: str, **given: str) -> str:
        """The frame with one of the label's nouns and verbs."""
        noun, verbs = self._noun(name), self.wordings[name].verbs
        words = {"": value, "c": f"[{self.center}]", "noun": noun, "nouns": self._plural(noun)} | given
        words["things"] = self._plural(words.setdefault("thing", noun))
        words["make"] = self.chance.choice(self.book.verbs or [""])
        if "{thing" in frame and self.book.verbs and self._happens(OTHER_THING):
            verbs = self.book.verbs
        words |= self.book.conjugated(favouring_first(verbs, self.chance)) if verbs else {}
        return PLACEHOLDER.sub(lambda match: words[match[1]], frame)

    def _carried(self, text: str, usable: bool = False) -> str:
        """With an opening such as "show me", or for a thing that can be used, such as "i want to read"."""
        is_question = self._is_question(text)
        if usable and not is_question and self._happens(USED):
            return self._used(text)
        if not self.language.carriers or self._happens(0.9 if is_question else 0.45):
            return text
        return f"{self.chance.choice(self.language.carriers)} {text}"

    def _used(self, text: str) -> str:
        if not (uses := self.wordings[self.center].verbs) or not self.book.requests:
            return text
        frame = self.chance.choice(self.book.requests)
        return frame.replace("{use}", favouring_first(uses, self.chance)).replace("{}", text)

    def _is_question(self, text: str) -> bool:
        return not self.speech.openers.isdisjoint(words_of(text.partition(" ")[0]))

    def _noun(self, name: str) -> str:
        return favouring_first(self.wordings[name].nouns, self.chance)

    def _plural(self, noun: str) -> str:
        return plural(noun, self.speech.plurals)

    def _happens(self, share: float) -> bool:
        return self.chance.random() < share
