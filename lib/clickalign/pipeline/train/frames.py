"""Putting words into the sentence frames of one pattern."""

import random
from collections.abc import Mapping
from dataclasses import dataclass

from clickalign.config.domain import PLACEHOLDER
from clickalign.config.language import Language
from clickalign.pipeline.train.draws import favouring_first
from clickalign.pipeline.train.filling import UNSAID
from clickalign.pipeline.train.phrasebook import Phrasebook
from clickalign.pipeline.train.wordings import Wordings
from clickalign.text.speech import Speech, plural
from clickalign.text.tokens import words_of

# How often a request has a verb that fits any relation, and how often a pattern gets each kind of opening.
GENERAL_VERB, USED = 0.2, 0.25
CARRIED_QUESTION, CARRIED_PHRASE = 0.1, 0.55


@dataclass(frozen=True)
class Speaker:
    center: str
    wordings: Mapping[str, Wordings]
    language: Language
    book: Phrasebook
    speech: Speech
    chance: random.Random

    def filled(self, frame: str, name: str, value: str, **given: str) -> str:
        """The frame with the value, and with one of the label's nouns and verbs."""
        noun, verbs = self.noun(name), self.wordings[name].verbs
        words = {"": value, "c": f"[{self.center}]", "noun": noun, "nouns": self.plural(noun)} | given
        words["things"] = self.plural(words.setdefault("thing", noun))
        words["make"] = self.chance.choice(self.book.verbs or [""])
        if "{thing" in frame and self.book.verbs and self.happens(GENERAL_VERB):
            verbs = self.book.verbs
        words |= self.book.conjugated(favouring_first(verbs, self.chance)) if verbs else {}
        return PLACEHOLDER.sub(lambda match: words.get(match[1], match[1]), frame)

    def stating(self, frame: str, name: str, **given: str) -> str:
        """The frame with a placeholder for the relation's value."""
        return self.filled(frame, name, f"[{name}{UNSAID}]" if frame == "{}" else f"[{name}]", **given)

    def carried(self, text: str, usable: bool = False) -> str:
        """Perhaps with an opening such as "show me"."""
        is_question = self.is_question(text)
        if usable and not is_question and self.happens(USED):
            return self.used(text)
        if self.language.carriers and self.happens(CARRIED_QUESTION if is_question else CARRIED_PHRASE):
            return f"{self.chance.choice(self.language.carriers)} {text}"
        return text

    def used(self, text: str) -> str:
        """With what people do with a central entity: "i want to read"."""
        if not (uses := self.wordings[self.center].verbs) or not self.book.requests:
            return text
        frame = self.chance.choice(self.book.requests)
        return frame.replace("{use}", favouring_first(uses, self.chance)).replace("{}", text)

    def is_whole(self, frame: str) -> bool:
        """Whether a frame that states a value is a query by itself."""
        return self.is_question(frame) or "{thing" in frame

    def is_question(self, text: str) -> bool:
        return not self.speech.openers.isdisjoint(words_of(text.partition(" ")[0]))

    def noun(self, name: str) -> str:
        return favouring_first(self.wordings[name].nouns, self.chance)

    def plural(self, noun: str) -> str:
        return plural(noun, self.speech.plurals)

    def happens(self, share: float) -> bool:
        return self.chance.random() < share
