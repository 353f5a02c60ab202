"""Queries that ask for nothing in the catalog."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from clickalign.model.example import LOOKALIKE, OFF_DOMAIN, Example, delexicalised
from clickalign.model.lexicon import Lexicon
from clickalign.pipeline.train.draws import lot_of, made_up_word
from clickalign.pipeline.train.phrasebook import Phrasebook
from clickalign.text.speech import Speech
from clickalign.text.tokens import words_of

NAMELESS = "nameless"
"""The origin of an off-domain query that teaches the tagger to find nothing."""
# The share of off-domain queries that teach the tagger. The classifier needs its errors on the rest.
NAMELESS_SHARE = 0.12
# Steps of link probability: clicks mostly confirm the name, and nearly always do.
LIKELY_STEP, SURE_STEP = 3, 4
# A wording belongs to the domain when this many reached queries have it, at this many times the others' rate.
FEWEST_REACHED, DOMAIN_LIFT = 5, 6


def off_domain_examples(
    unreached: Sequence[Example], reached: Sequence[Example], lexicon: Lexicon, speech: Speech, seed: int
) -> Iterator[Example]:
    """Every catalog is incomplete, so a query that is worded like those that reach it is no negative example."""
    typical = _typical_wordings(reached, unreached, speech)
    for example in unreached:
        words = example.words
        if not is_on_another_subject(words, lexicon, speech):
            continue
        if not typical.isdisjoint(_wordings(words, speech)):
            yield example._replace(origin=LOOKALIKE)
        elif lot_of(seed, *words) > NAMELESS_SHARE:
            yield example._replace(implicit=[])
        elif all(lexicon.link_step[mention.key] < LIKELY_STEP for mention in lexicon.mentions(words)):
            yield example._replace(origin=NAMELESS)


def is_on_another_subject(words: Sequence[str], lexicon: Lexicon, speech: Speech) -> bool:
    """Of a query whose clicks left the catalog. One with the central noun or a sure name only missed its page."""
    return speech.nouns.isdisjoint(words) and len(unnamed(words, lexicon)) == len(words)


def made_up_query(book: Phrasebook, speech: Speech, common: Sequence[str], chance: random.Random) -> Example:
    """For a log with few off-domain queries, from which every query would seem to ask for something."""
    stop_words = chance.sample(sorted(speech.stop_words), min(len(speech.stop_words), chance.randint(1, 2)))
    shuffled = chance.sample([*stop_words, "{}", "{}"], len(stop_words) + 2)
    frame = chance.choice([*book.elsewhere, *[" ".join(shuffled)] * (1 + len(book.elsewhere) // 2)])
    fillers = [
        chance.choice(common) if common and chance.random() < 0.5 else made_up_word(chance) for _ in "ab"
    ]
    words = words_of(frame.format(*fillers))
    return Example(words, [], [], OFF_DOMAIN)


def unnamed(words: Sequence[str], lexicon: Lexicon) -> list[str]:
    """The words outside the names that clicks nearly always confirm."""
    sure = [mention for mention in lexicon.mentions(words) if lexicon.link_step[mention.key] >= SURE_STEP]
    named = {position for mention in sure for position in range(mention.first, mention.last)}
    return [word for position, word in enumerate(words) if position not in named]


def _typical_wordings(reached: Sequence[Example], unreached: Sequence[Example], speech: Speech) -> set[str]:
    inside = Counter(w for e in reached for w in _wordings(delexicalised(e.words, e.slots), speech))
    outside = Counter(w for e in unreached for w in _wordings(e.words, speech))
    return {
        wording
        for wording, count in inside.items()
        if count >= FEWEST_REACHED and count * len(unreached) >= DOMAIN_LIFT * outside[wording] * len(reached)
    }


def _wordings(words: Sequence[str], speech: Speech) -> set[str]:
    """Each telling word together with the word before it."""
    pairs = pairwise(["^", *words])
    return {f"{before} {word}" for before, word in pairs if word not in speech.stop_words}
