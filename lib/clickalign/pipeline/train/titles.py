"""Long titles as training data: the few words that a shopper types for "Acme 2 l steel electric kettle"."""

import random
from collections.abc import Sequence

from clickalign.model.cues import NOUN
from clickalign.model.example import Example, Slot
from clickalign.pipeline.train.draws import Urn, made_up_word
from clickalign.pipeline.train.filling import LONGEST_TYPED
from clickalign.pipeline.train.title_words import LONGEST_KIND, OTHER, PART, TitleWords
from clickalign.text.speech import plural

# With fewer kinds than this, the catalog lists all that people ask for, and a span is exactly a value.
FEWEST_KINDS = 100
EXTRA_PIECES = {0: 3, 1: 5, 2: 3, 3: 1}
# The shares of the queries that have each trait.
PLURAL, OTHER_NOUN, NEW_NOUN, WITH_PURPOSE = 0.3, 0.1, 0.04, 0.12
NEW_MAKER, SHORT_MAKER, TRAILING = 0.2, 0.3, 0.25

Piece = tuple[Sequence[str], str | None]
"""Some words, and their label if they are a value."""


def are_descriptive(words: TitleWords, rows: int) -> bool:
    """Whether many titles are long and hold their own kind, and the kinds are many."""
    kinds = {title.words[words.kind_of(title).last - 1] for title in words.marked}
    return (
        3 * sum(len(title.words) > LONGEST_TYPED for title in words.marked) > rows
        and len(kinds) >= FEWEST_KINDS
    )


class TitleQueries:
    def __init__(self, words: TitleWords, links: Sequence[str], seed: int) -> None:
        self.words, self.links = words, links
        self.titles = {" ".join(title.words): title for title in words.marked}
        self.urn = Urn(dict.fromkeys(self.titles, 1.0), seed)

    def draw(self, chance: random.Random) -> Example:
        """One title's kind, a few of its other words, and perhaps what it goes with."""
        title = self.titles[self.urn.draw(chance)]
        kind = self._kind(title, chance)
        pieces = self._pieces(title, kind[0], chance)
        count = min(len(pieces), chance.choices(list(EXTRA_PIECES), list(EXTRA_PIECES.values()))[0])
        before: list[Piece] = []
        after: list[Piece] = []
        for piece in dict.fromkeys(pieces[at] for at in sorted(chance.sample(range(len(pieces)), count))):
            (after if chance.random() < TRAILING else before).append(piece)
        if self.links and chance.random() < WITH_PURPOSE:
            purpose = self._kind(self.titles[self.urn.draw(chance)], chance)[0][-2:]
            after.append(([chance.choice(self.links), *purpose], None))
        said: list[str] = []
        sure = []
        for words, label in [*before, kind, *after]:
            said += words
            sure += [Slot(len(said) - len(words), len(said), label)] if label else []
        return Example(said, self.words.slots(said, sure), None, "titles")

    def _kind(self, title: Example, chance: random.Random) -> Piece:
        """The title's words up to its noun. Now and then the noun is one that the catalog has for no kind."""
        kind = self.words.kind_of(title)
        earlier = [slot.last for slot in title.slots if slot.last <= kind.first]
        *early, noun = title.words[
            max([0, kind.last - chance.randint(1, LONGEST_KIND), *earlier]) : kind.last
        ]
        others = [word for word in title.words if self.words.classes.get(word) in (PART, OTHER)]
        if (turn := chance.random()) < NEW_NOUN:
            noun = made_up_word(chance)
        elif others and turn < NEW_NOUN + OTHER_NOUN:
            early, noun = [*early[1:], noun], chance.choice(others)
        return [
            *early,
            plural(noun, self.words.speech.plurals) if chance.random() < PLURAL else noun,
        ], kind.label

    def _pieces(self, title: Example, kind: Sequence[str], chance: random.Random) -> list[Piece]:
        """In the title's order. Values are there twice, since people type them more than other words."""
        pieces: list[Piece] = []
        starts, at, words = {slot.first: slot for slot in title.slots}, 0, tuple(title.words)
        while at < len(words):
            last, label = starts[at][1:] if at in starts else (at + 1 + (not words[at].isalpha()), None)
            said = words[at:last]
            if label and label == self.words.maker:
                turn = chance.random()
                said = (
                    (made_up_word(chance),)
                    if turn < NEW_MAKER
                    else said[:1]
                    if turn > 1 - SHORT_MAKER
                    else said
                )
            is_plain = said[0] in self.words.small_words or self.words.classes.get(said[-1]) == NOUN
            if label != self.words.head and (label or not (is_plain or said[0] in kind)):
                pieces += [(said, label)] * (2 if label else 1)
            at = last
        return pieces
