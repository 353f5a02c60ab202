"""A question's numeric bounds and superlatives: "under $50", "longer than 2 hours", "the cheapest"."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from clickalign.ask.graph_query import Extreme, Range, Refusal
from clickalign.ask.marks import Span
from clickalign.ask.vocabulary import Vocabulary
from clickalign.model.parser import Parser
from clickalign.quantities.finder import Quantity
from clickalign.quantities.numbers import DIGIT
from clickalign.text.tokens import words_of

_ENDS: tuple[Extreme, ...] = ("least", "most")


class Comparison(NamedTuple):
    """The words from `first` up to `last` limit a number relation. `signs` is their place in the text."""

    first: int
    last: int
    relation: str
    limit: Range | Extreme
    signs: range = range(0)


class ComparisonFinder:
    def __init__(self, parser: Parser, vocabulary: Vocabulary) -> None:
        self.parser, self.vocabulary, self.scales = parser, vocabulary, parser.quantities.scales
        words = parser.quantities.words
        self.superlatives = [
            (words_of(text), end, self.scales.relations[name])
            for name, scale in words["scales"].items()
            for end in _ENDS
            for text in scale[end]
        ]
        self.superlatives += [
            (words_of(f"{text} {name}"), end, relations)
            for end in _ENDS
            for text in words[end]
            for name, relations in self.scales.named.items()
        ]
        self.superlatives.sort(key=lambda superlative: -len(superlative[0]))

    def bounds(self, text: str, words: Sequence[str], offsets: Sequence[Span]) -> Iterator[Comparison]:
        """An exact quantity that is no relation's, such as a size, is left to the tagger."""
        if not DIGIT.search(text):
            return
        for quantity in self.parser.quantities.find(text, self.parser.parse(text)["slots"]):
            if quantity.bounded and not quantity.relation:
                quantity = self._named_elsewhere(text, words, quantity)
            signs = range(quantity.start, quantity.end)
            inside = [
                at for at, (start, end) in enumerate(offsets) if start < signs.stop and signs.start < end
            ]
            if quantity.relation and inside:
                strict = quantity.reading.kind in ("below", "above")
                limit = Range(quantity.min, quantity.max, strict, quantity.unit)
                yield Comparison(inside[0], inside[-1] + 1, quantity.relation, limit, signs)

    def _named_elsewhere(self, text: str, words: Sequence[str], quantity: Quantity) -> Quantity:
        """The relation that another word speaks of, as in "films that earn more than $5 million"."""
        vocabulary, unit = self.vocabulary, quantity.reading.unit
        filled = vocabulary.filled(words)
        telling = {w for at, w in enumerate(words) if at not in filled} - vocabulary.pointers
        telling -= vocabulary.speech.plain_words
        fitting = [relation for relation in self.scales.units if self.scales.takes(relation, unit)]
        spoken = [name for name in fitting if any(vocabulary.holding(word, name) for word in telling)]
        if len(spoken) == 1:
            return self.parser.quantities.given(quantity.reading, spoken[0])
        bound = text[quantity.start : quantity.end]
        if fitting:
            raise Refusal(f'It is unclear what "{bound}" bounds. Name it: {" or ".join(spoken or fitting)}.')
        known = ", ".join(f"{name} ({own or 'no unit'})" for name, own in self.scales.units.items())
        raise Refusal(
            f'"{bound}" can be compared with no relation. The domain\'s numbers are: {known or "none"}. '
            "A relation's unit is set under domain.relations."
        )

    def extremes(self, words: Sequence[str], taken: Container[int]) -> Iterator[Comparison]:
        """The positions in `taken` belong to names or bounds."""
        stems, done = [self.vocabulary.stems(word) for word in words], 0
        for first in range(len(words)):
            for listed, end, relations in self.superlatives if first >= done else ():
                span = range(first, first + len(listed))
                if not relations or span.stop > len(words) or any(at in taken for at in span):
                    continue
                if all(
                    stems[at] & self.vocabulary.stems(word) for at, word in zip(span, listed, strict=True)
                ):
                    if len(relations) > 1:
                        said = " ".join(words[first : span.stop])
                        raise Refusal(f'"{said}" could compare {" or ".join(relations)}. Name one of them.')
                    yield Comparison(first, done := span.stop, relations[0], end)
                    break
