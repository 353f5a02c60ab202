"""Query patterns in every direction: from values to things, from a thing to its values, and about a thing."""

import re

from clickalign.config.domain import Domain
from clickalign.pipeline.train.draws import favouring_first
from clickalign.pipeline.train.filling import UNSAID, Filler
from clickalign.pipeline.train.frames import Speaker
from clickalign.pipeline.train.wordings import DOERS
from clickalign.text.tokens import words_of

_SLOT = re.compile(r"(\[\w+\??\])")
# The kinds of relation whose values are things in their own right, which can be listed and asked about.
NAMED_THINGS = (*DOERS, "whole")
KEYWORD_FRAMES = ("{} {noun}", "{} {noun}", "{noun} {}")
LISTING, ASKING, ABOUT = 4, 4, 2
STATED_VALUES = {0: 1, 1: 14, 2: 4, 3: 1}
# A relation with more ways to state it is stated more often, up to this many.
COUNTED_STATEMENTS = 5
# The shares of the patterns that have each trait.
OTHER_THING, QUALIFIED, RELATIVE, SINGULAR, NOUNLESS = 0.2, 0.15, 0.15, 0.3, 0.3
ASKED_AS_QUESTION, EMBEDDED, WITH_NOUN, NO_NAME = 0.65, 0.3, 0.35, 0.06
NARROWED_QUESTION, NARROWED_NAME = 0.08, 0.24


class PhraseGrammar:
    """Makes one pattern, from the speaker's stream of chance."""

    def __init__(self, domain: Domain, say: Speaker, filler: Filler) -> None:
        self.domain, self.say, self.filler = domain, say, filler
        self.center, self.wordings, self.chance = say.center, say.wordings, say.chance
        self.language, self.book = say.language, say.book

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
        say, pick, asked = self.say, self.chance.choice, self._thing()
        noun, singular = say.noun(asked), say.happens(SINGULAR)
        before: list[str] = []
        after: list[str] = []
        for name in self._stated(but=asked):
            frame = pick([*self.wordings[name].statements, pick(self.language.stating)])
            phrase = say.stating(frame, name, thing=noun)
            if say.is_whole(frame):
                return phrase, asked if "{thing" in frame else self.center
            if self.wordings[name].head and frame == "{}" and asked == self.center:
                noun = phrase
            else:
                (before if frame.startswith("{}") else after).append(phrase)
        if len(before) == 1 and not after and asked == self.center and say.happens(NOUNLESS):
            return say.used(pick(["{}", "{}", *self.language.lists]).replace("{}", before[0])), asked
        if self.book.qualifiers and say.happens(QUALIFIED):
            before.insert(0, favouring_first(self.book.qualifiers, self.chance))
        if after and self.book.relatives and say.happens(RELATIVE):
            after.insert(0, pick(self.book.relatives))
        text = " ".join([*before, noun if singular or noun[0] == "[" else say.plural(noun), *after])
        frames = ["{}", *self.book.one] if singular else [*self.language.lists * 3, *self.book.several]
        return say.carried(pick(frames).replace("{}", text), usable=True), asked

    def _asking(self) -> tuple[str, str]:
        """A relation of a named thing: "what is the price of [product]"."""
        say, pick = self.say, self.chance.choice
        name = pick(list(self.domain.relations))
        subject, questions = self._thing(but=name), self.wordings[name].questions
        named = self._named(subject, NARROWED_QUESTION, but=name)
        if say.happens(NO_NAME):
            named = say.filled(pick(self.language.unnamed), subject, "")
        if questions and say.happens(ASKED_AS_QUESTION):
            frame = pick(questions)
        else:
            frame = pick([*self.language.asking, *KEYWORD_FRAMES]).replace("{}", "{c}")
            if frame.partition(" ")[0] in say.speech.articles and say.happens(EMBEDDED):
                frame = pick(self.language.about).replace("{}", frame)
        return say.carried(say.filled(frame, name, "", c=named, thing=say.noun(self._thing(but=name)))), name

    def _about(self) -> tuple[str, str]:
        """A named thing in general: "information about [product]". A relation's bare value asks for its entities."""
        pick = self.chance.choice
        groups = [name for name in self.domain.groups if self.filler.can_fill(name)]
        name = pick([self._thing(), pick([self.center, *groups * 3])])
        named, relation = self._named(name, NARROWED_NAME), self.domain.relations.get(name)
        if relation and relation.group and named == f"[{name}]":
            name, named = relation.group, f"[{relation.group}]"
        own = self.wordings[name]
        is_relation, aspects = name in self.domain.relations, own.nouns[1:] if name in groups else []
        frames = [*self.language.about, *([] if is_relation else own.statements)]
        frames += [pick(self.language.asking).replace("{noun}", aspect) for aspect in aspects]
        text = self.say.carried(self.say.filled(pick(frames), name, named), usable=name not in groups)
        return text, self.center if is_relation and named == f"[{name}]" else name

    def _named(self, name: str, narrowed: float, but: str | None = None) -> str:
        """Perhaps with its noun, or with a value that tells it from its namesakes."""
        say, text = self.say, f"[{name}]"
        if name not in self.domain.groups and say.happens(WITH_NOUN):
            text = say.filled(self.chance.choice(self.language.naming), name, text)
        if name == self.center and say.happens(narrowed):
            for other in self._stated(but)[:1]:
                frame = self.chance.choice(self.wordings[other].statements or ["{}"])
                text += "" if say.is_whole(frame) else " " + say.stating(frame, other)
        return text

    def _stated(self, but: str | None) -> list[str]:
        names = [name for name in self.domain.relations if name != but and self.filler.can_fill(name)]
        ways = [1 + min(COUNTED_STATEMENTS, len(self.wordings[name].statements)) for name in names]
        odds = [each * self.filler.prevalence[name] for each, name in zip(ways, names, strict=True)]
        count = self.chance.choices(list(STATED_VALUES), list(STATED_VALUES.values()))[0]
        return list(dict.fromkeys(self.chance.choices(names, odds, k=count))) if names else []

    def _thing(self, but: str | None = None) -> str:
        """Mostly the central type, and otherwise a relation whose values have names."""
        others = [
            n for n in self.domain.relations if n != but and self.filler.can_fill(n) and self._is_named(n)
        ]
        if not others or not self.say.happens(OTHER_THING):
            return self.center
        return self.chance.choices(others, [self.filler.prevalence[name] for name in others])[0]

    def _is_named(self, name: str) -> bool:
        own = self.wordings[name]
        return own.kind in NAMED_THINGS or (
            own.kind == "plain" and not own.known and name in self.filler.open
        )
