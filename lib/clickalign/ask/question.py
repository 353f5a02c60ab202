"""A question taken apart: its linked values, its marks, and the words that are left."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from clickalign.ask.comparisons import Comparison, ComparisonFinder
from clickalign.ask.graph_query import Extreme, Range, Refusal, Years
from clickalign.ask.marks import BOUNDS, Mark, MarkFinder, Span
from clickalign.ask.repairs import Repairer
from clickalign.ask.vocabulary import Vocabulary
from clickalign.model.example import Slot
from clickalign.model.linker import Scored
from clickalign.model.parser import MAX_QUERY_LENGTH, Parser
from clickalign.model.years import years_of
from clickalign.text.tokens import words_of

# Words lose their punctuation, and with it the meaning of "-horror" and "<1990".
_SIGN = re.compile(r"""[^\w\s,.?!¿¡'’"“”„«»:;()&\u0300-\u036f–—-]|(?<!\S)[!–—-](?=\w)|(?<=\d)[–—-](?!\w)""")


class Term(NamedTuple):
    """The words from `first` up to `last` give a value of `label`, or limit it to a `period`."""

    first: int
    last: int
    label: str
    links: Scored
    period: Years | Range | Extreme | None


@dataclass(frozen=True)
class Question:
    words: list[str]
    terms: list[Term]
    marks: list[Mark]
    """All but the bounds on a year, which are part of their terms."""
    loose: list[int]
    """The positions of the words that are no term, mark or filler."""
    ranking: list[str]
    """What the model takes the question to ask for, the likeliest first."""

    def text(self, part: Term | Mark) -> str:
        return " ".join(self.words[part.first : part.last])


class Splitter:
    """The tagger learned from searches, which seldom negate or compare, so it reads the question without that."""

    def __init__(self, parser: Parser, vocabulary: Vocabulary) -> None:
        self.parser, self.vocabulary = parser, vocabulary
        self.finder = MarkFinder(vocabulary.questions, parser.speech)
        self.repairer = Repairer(parser.linker, vocabulary, self.finder)
        self.comparer = ComparisonFinder(parser, vocabulary)

    def split(self, text: str) -> Question:
        if len(text) > MAX_QUERY_LENGTH:
            raise Refusal(f"The question has {len(text)} characters, and the limit is {MAX_QUERY_LENGTH}.")
        words, offsets = self.parser.compounds.words_and_offsets(text)
        if not words:
            raise Refusal("The question has no word.")
        compared = list(self.comparer.bounds(text, words, offsets))
        names = self._names(words)
        compared += self.comparer.extremes(words, _covered(compared) | self._spelled(words))
        marks = self.finder.find(words, names | _covered(compared))
        bounds = {mark.years[0][0]: mark for mark in marks if mark.kind in BOUNDS}
        hidden = _covered([*compared, *(m for m in marks if m.kind == "negations" or m.kind in BOUNDS)])
        hidden -= {at for mark in bounds.values() for at in range(*mark.years[0])}
        tagged = self._tag(words, [at for at in range(len(words)) if at not in hidden])
        marked = _covered([*marks, *compared])
        years = [Slot(*mark.years[0], self._date(mark, tagged)) for mark in bounds.values()]
        negations = _covered([mark for mark in marks if mark.kind == "negations"])
        pieces = [piece for slot in tagged for piece in _cut(slot, marked)]
        slots = sorted(self.repairer.repair(words, pieces, marked, negations) + years)
        terms = self._linked(words, slots, bounds, negations)
        _refuse_signs(text, offsets, terms, compared)
        terms += [Term(each.first, each.last, each.relation, [], each.limit) for each in compared]
        terms.sort(key=lambda term: term.first)
        taken = _covered([*marks, *terms]) | self.vocabulary.filled(words)
        loose = [at for at in range(len(words)) if at not in taken]
        others = [mark for mark in marks if mark.kind not in BOUNDS]
        return Question(words, terms, others, loose, self.parser.relations.ranking(words, slots))

    def _tag(self, words: Sequence[str], shown: Sequence[int]) -> list[Slot]:
        if self.parser.tagger is None:
            raise Refusal("This model has no slot tagger, so it finds no value. Run with tagger.enabled.")
        slots = [slot for slot, _ in self.parser.tag([words[at] for at in shown])] if shown else []
        return [Slot(shown[first], shown[last - 1] + 1, label) for first, last, label in slots]

    def _names(self, words: Sequence[str]) -> set[int]:
        """The positions of names that hold a mark's word, as "No Country for Old Men" does."""
        marks, linker, names = self.finder.find(words), self.parser.linker, set()
        marked, filled = _covered(marks), self.vocabulary.filled(words)
        for slot in self._tag(words, range(len(words))):
            inside = _covered([slot])
            links = linker.link(words, [slot])[0]
            if not links or slot.label in linker.dates:
                continue
            link = links[0][0]
            spelled = link.similarity == 1 or {words[at] for at in inside & marked} <= set(
                words_of(link.value)
            )
            # "The music to 1917" is no bound, where "before 1917" is.
            weak = any(m.years and m.years[0] == slot[:2] and _covered([m]) - inside <= filled for m in marks)
            if weak or (spelled and inside - marked - filled):
                names |= inside
        return names

    def _spelled(self, words: Sequence[str]) -> set[int]:
        """The positions of whole names of several words that the tagger finds, as "The Longest Day" is."""
        lexicon, stop_words = self.parser.lexicon, self.parser.speech.stop_words
        slots = [
            s for s in self._tag(words, range(len(words))) if len(set(words[s[0] : s[1]]) - stop_words) > 1
        ]
        return _covered([slot for slot in slots if lexicon.key_of(words[slot.first : slot.last]) is not None])

    def _date(self, bound: Mark, tagged: Sequence[Slot]) -> str:
        dates = self.parser.linker.dates
        chosen = {slot.label for slot in tagged if slot[:2] == bound.years[0]} & dates or dates
        if len(chosen) != 1:
            cause = f"it could be {' or '.join(sorted(chosen))}" if chosen else "the domain has no date"
            raise Refusal(f"The question bounds a year, but {cause}.")
        return min(chosen)

    def _linked(
        self, words: Sequence[str], slots: list[Slot], bounds: dict[int, Mark], negations: set[int]
    ) -> list[Term]:
        linker, terms = self.parser.linker, []
        # A value that is ruled out, or a year that is only a bound, is no hint to which namesake is meant.
        plain = [s for s in slots if s.first not in bounds and s.first < min(negations, default=len(words))]
        together = dict(zip(plain, linker.link(words, plain), strict=True))
        for slot in slots:
            if not (links := together.get(slot) or linker.link(words, [slot])[0]):
                name = " ".join(words[slot.first : slot.last])
                raise Refusal(f'The catalog has no {slot.label} that is spelled like "{name}".')
            if bound := bounds.get(slot.first):
                ends = [linker.link(words, [Slot(*year, slot.label)])[0][0][0].value for year in bound.years]
                terms.append(Term(bound.first, bound.last, slot.label, links, _period(bound.kind, ends)))
            else:
                period = Years(*years_of(links[0][0].value)) if slot.label in linker.dates else None
                terms.append(Term(*slot, links, period))
        return terms


def _period(kind: str, ends: list[str]) -> Years:
    years = [year for end in ends for year in years_of(end)]
    first, last = min(years), max(years)
    return {
        "between": Years(first, last),
        "before": Years(None, first - 1),
        "until": Years(None, last),
        "after": Years(last + 1, None),
        "since": Years(first, None),
    }[kind]


def _covered(parts: Sequence[Slot | Mark | Term | Comparison]) -> set[int]:
    return {at for part in parts for at in range(part.first, part.last)}


def _cut(slot: Slot, marked: set[int]) -> Iterator[Slot]:
    for is_mark, run in groupby(range(slot.first, slot.last), marked.__contains__):
        if not is_mark and (positions := list(run)):
            yield Slot(positions[0], positions[-1] + 1, slot.label)


def _refuse_signs(
    text: str, offsets: Sequence[Span], terms: Sequence[Term], compared: Sequence[Comparison]
) -> None:
    for sign in _SIGN.finditer(text):
        inside = any(offsets[t.first][0] <= sign.start() < offsets[t.last - 1][1] for t in terms)
        inside = inside or any(sign.start() in each.signs for each in compared)
        if not inside and not any(sign[0] in t.links[0][0].value and sign[0] != "-" for t in terms):
            raise Refusal(f"The sign {sign[0]!r} is not understood. Say it in words.")
