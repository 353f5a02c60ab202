"""Query patterns from the domain's schema phrases and the language's carriers."""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from clickalign.config.domain import PLACEHOLDER, Domain
from clickalign.config.language import Language
from clickalign.pipeline.train.filling import UNSAID
from clickalign.text.speech import Speech, plural
from clickalign.text.tokens import words_of

_SLOT = re.compile(r"(\[\w+\??\])")


@dataclass
class Wordings:
    """One relation's phrases, sorted by what they do. Placeholders are "[label]" by now."""

    nouns: list[str]
    questions: list[str] = field(default_factory=list)
    """Ask for the relation: "who made [product]"."""
    requests: list[str] = field(default_factory=list)
    """Whole queries that state a value: "what does [brand] sell"."""
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)


class PhraseGrammar:
    def __init__(
        self,
        domain: Domain,
        language: Language,
        speech: Speech,
        can_fill: Callable[[str], bool],
        chance: random.Random,
    ) -> None:
        self.domain, self.language, self.speech, self.chance = domain, language, speech, chance
        self.center = domain.center.name
        self.nouns = domain.center.nouns or [self.center.replace("_", " ")]
        self.wordings = {
            name: self._sorted(name, part.phrases, can_fill) for name, part in domain.parts().items()
        }
        self.stated = [name for name in domain.relations if can_fill(name)]
        self.groups = [name for name in domain.groups if can_fill(name)]

    def _sorted(self, name: str, phrases: Sequence[str], can_fill: Callable[[str], bool]) -> Wordings:
        wordings = Wordings([name.replace("_", " ")])
        for phrase in phrases:
            labels = [label or name for label in PLACEHOLDER.findall(phrase)]
            if not all(map(can_fill, labels)):
                continue
            own = f"[{name}{UNSAID}]" if phrase == "{}" else f"[{name}]"
            text = PLACEHOLDER.sub(r"[\1]", phrase).replace("[]", own)
            if not labels:
                wordings.nouns.append(text)
            elif "{}" not in phrase:
                wordings.questions.append(text)
            elif name not in self.domain.relations or words_of(phrase)[:1] in [
                [w] for w in self.speech.openers
            ]:
                wordings.requests.append(text)
            else:
                (wordings.before if phrase.startswith("{}") else wordings.after).append(text)
        return wordings

    def draw(self) -> tuple[list[str], str]:
        """A pattern, and the relation that it asks for."""
        kinds = [self._listing, self._asking, self._about]
        text, asked = self.chance.choices(kinds, [4, 4 * bool(self.domain.relations), 2])[0]()
        parts = _SLOT.split(text)
        return [word for i, part in enumerate(parts) for word in ([part] if i % 2 else words_of(part))], asked

    def _listing(self) -> tuple[str, str]:
        """Central entities with some stated values: "show me [colour] products by [brand]"."""
        pick = self.chance.choice
        count = min(len(self.stated), self.chance.choices([0, 1, 2, 3], [1, 14, 4, 1])[0])
        odds = [1 + len(self.wordings[n].before + self.wordings[n].after) for n in self.stated]
        noun = pick(self.nouns)
        text = plural(noun, self.speech.plurals) if self.chance.random() < 0.85 else noun
        for name in dict.fromkeys(self.chance.choices(self.stated, odds, k=count) if count else []):
            wordings = self.wordings[name]
            framed = self._framed(self.language.stating, f"[{name}]", wordings.nouns[0])
            phrase = pick([*wordings.before, *wordings.after, *wordings.requests, framed])
            if phrase in wordings.requests:
                return phrase, self.center
            text = f"{phrase} {text}" if phrase in wordings.before else f"{text} {phrase}"
        return self._carried(pick(self.language.lists).replace("{}", text)), self.center

    def _asking(self) -> tuple[str, str]:
        """A relation of a named central entity: "what is the price of [product]"."""
        name = self.chance.choice(list(self.domain.relations))
        wordings = self.wordings[name]
        if wordings.questions and self.chance.random() < 0.45:
            text = self.chance.choice(wordings.questions)
        else:
            text = self._framed(self.language.asking, f"[{self.center}]", self.chance.choice(wordings.nouns))
            if text.partition(" ")[0] in self.speech.articles and self.chance.random() < 0.3:
                text = self.chance.choice(self.language.about).replace("{}", text)
        subject = self._named(self.center)
        if self.chance.random() < 0.08:
            subject = self._framed(self.language.unnamed, "", self.chance.choice(self.nouns))
        return self._carried(text.replace(f"[{self.center}]", subject)), name

    def _about(self) -> tuple[str, str]:
        """A named thing in general: "information about [product]"."""
        name = self.chance.choice([self.center, self.chance.choice([self.center, *self.groups * 3])])
        wordings = self.wordings[name]
        options = [
            frame.replace("{}", self._named(name)) for frame in self.language.about
        ] + wordings.requests
        options += [self._framed(self.language.asking, f"[{name}]", noun) for noun in wordings.nouns[1:]]
        return self._carried(self.chance.choice(options)), name

    def _named(self, name: str) -> str:
        if name != self.center or self.chance.random() < 0.65:
            return f"[{name}]"
        return self._framed(self.language.naming, f"[{name}]", self.chance.choice(self.nouns))

    def _framed(self, frames: Sequence[str], value: str, noun: str) -> str:
        return self.chance.choice(frames).replace("{}", value).replace("{noun}", noun)

    def _carried(self, text: str) -> str:
        is_question = text.partition(" ")[0].lower() in self.speech.openers
        if not self.language.carriers or self.chance.random() < (0.9 if is_question else 0.25):
            return text
        return f"{self.chance.choice(self.language.carriers)} {text}"
