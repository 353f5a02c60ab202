"""The training set: mined queries, refilled patterns, schema phrases, off-domain queries and human labels."""

import random
import string
from collections import defaultdict
from collections.abc import Iterator, Sequence

from clickalign.config.domain import Domain
from clickalign.config.settings import Config
from clickalign.formats.labelled import LabelledQuery
from clickalign.model.example import OFF_DOMAIN, Example, Slot, delexicalised
from clickalign.model.lexicon import Lexicon
from clickalign.pipeline.train.cleaning import cleaned
from clickalign.pipeline.train.filling import Filler
from clickalign.pipeline.train.phrases import PhraseGrammar
from clickalign.text.speech import Speech
from clickalign.text.tokens import offsets_of, words_of

# A human label counts as this many automatic ones.
HUMAN_WEIGHT = 4
DROPPED_WORD, STRAY_WORD = 0.15, 0.3
# The share of off-domain queries that teach the tagger. The classifier needs its errors on the rest.
NAMELESS_SHARE = 0.25
FEWEST_OFF_DOMAIN = 200


def compose_examples(
    mined: Sequence[Example], unreached: Sequence[Example], lexicon: Lexicon, domain: Domain, config: Config
) -> list[Example]:
    """Everything that needs no human label. `unreached` are queries whose clicks led to no entity."""
    settings, speech, chance = config.examples, Speech.of(config.language, domain), random.Random(config.seed)
    examples = list(cleaned(mined, lexicon, speech, domain) if settings.clean else mined)
    filler = Filler(lexicon, domain, speech, chance)
    strays = _stray_words([*examples, *unreached], lexicon, chance)
    examples += _refilled(examples, filler, settings.refilled, chance)
    grammar = PhraseGrammar(domain, config.language, speech, filler.can_fill, chance)
    for _ in range(settings.phrases):
        pattern, asked = grammar.draw()
        examples.append(filler.fill(_roughened(pattern, strays, speech, chance), [asked], "phrases"))
    off_domain = list(_off_domain(unreached, lexicon, speech, chance))
    lacking = min(FEWEST_OFF_DOMAIN, settings.off_domain) - len(off_domain)
    return [*examples, *off_domain, *(_made_up_query(speech, chance) for _ in range(lacking))]


def _refilled(mined: Sequence[Example], filler: Filler, count: int, chance: random.Random) -> list[Example]:
    """Mined patterns with other values. Each implicit relation's patterns get a fairer turn than in the log."""
    by_relation: dict[tuple[str, ...], dict[tuple[str, ...], Example]] = defaultdict(dict)
    for example in mined:
        if all(filler.can_fill(slot.label) for slot in example.slots):
            pattern = tuple(delexicalised(example.words, example.slots))
            by_relation[tuple(example.implicit or ())][pattern] = example
    pools = [list(patterns.items()) for patterns in by_relation.values()]
    drawn = chance.choices(pools, [len(pool) ** 0.5 for pool in pools], k=count) if pools else []
    return [
        filler.fill(pattern, example.implicit, "refilled")._replace(weight=example.weight)
        for pattern, example in map(chance.choice, drawn)
    ]


def _roughened(pattern: list[str], strays: Sequence[str], speech: Speech, chance: random.Random) -> list[str]:
    """Real queries skip small words and hold others that no phrase foresaw."""
    small = [position for position, word in enumerate(pattern) if word in speech.stop_words]
    if small and len(pattern) > 1 and chance.random() < DROPPED_WORD:
        del pattern[chance.choice(small)]
    if strays and chance.random() < STRAY_WORD:
        pattern.insert(chance.randint(0, len(pattern)), chance.choice(strays))
    return pattern


def _stray_words(examples: Sequence[Example], lexicon: Lexicon, chance: random.Random) -> list[str]:
    """Words that the log has outside names: the common ones by frequency, and each rare one once."""
    patterns = (delexicalised(e.words, e.slots) if e.slots else _unnamed(e.words, lexicon) for e in examples)
    words = [word for pattern in patterns for word in pattern if word[0] != "["]
    rare = {word for word in words if word.isalpha() and lexicon.word_kind(word) < len(lexicon.relations)}
    return chance.sample(words, min(len(words), len(lexicon.ordinary) // 2)) + sorted(rare)


def _off_domain(
    unreached: Sequence[Example], lexicon: Lexicon, speech: Speech, chance: random.Random
) -> Iterator[Example]:
    """A click outside the graph proves little when the query has the domain's noun, or is mostly its names."""
    for example in unreached:
        if not speech.nouns.isdisjoint(example.words) or _is_mostly_names(example.words, lexicon, speech):
            continue
        if chance.random() > NAMELESS_SHARE:
            yield example._replace(implicit=[])
        elif all(lexicon.link_step[key] < 3 for _, _, key in lexicon.mentions(example.words)):
            yield example._replace(origin="nameless")


def _made_up_query(speech: Speech, chance: random.Random) -> Example:
    """For a log with few off-domain queries, from which every query would seem to ask for something."""
    words = ["".join(chance.choices(string.ascii_lowercase, k=7)) for _ in range(chance.randint(1, 3))]
    words += chance.sample(sorted(speech.stop_words), min(len(speech.stop_words), chance.randint(0, 2)))
    return Example(chance.sample(words, len(words)), [], [], OFF_DOMAIN)


def _is_mostly_names(words: Sequence[str], lexicon: Lexicon, speech: Speech) -> bool:
    """As "red puma boots" is, which clicked a listing page that no product owns."""
    others = _unnamed(words, lexicon)
    return len(words) - len(others) > sum(word not in speech.plain_words for word in others)


def _unnamed(words: Sequence[str], lexicon: Lexicon) -> list[str]:
    """The words outside the names that clicks nearly always confirm."""
    sure = [mention for mention in lexicon.mentions(words) if lexicon.link_step[mention.key] >= 4]
    named = {position for first, last, _ in sure for position in range(first, last)}
    return [word for position, word in enumerate(words) if position not in named]


def human_examples(labelled: Sequence[LabelledQuery], weight: float) -> Iterator[Example]:
    """A file in which no query has an implicit relation is taken to label slots only."""
    has_implicit = any(query.implicit for query in labelled)
    for query in labelled:
        offsets = offsets_of(query.query)
        slots: list[Slot] = []
        for slot in sorted(query.slots, key=lambda slot: slot.start):
            inside = [i for i, (start, end) in enumerate(offsets) if start < slot.end and slot.start < end]
            if inside and not (slots and slots[-1].last > inside[0]):
                slots.append(Slot(inside[0], inside[-1] + 1, slot.slot))
        if offsets:
            implicit = sorted(query.implicit) if has_implicit else None
            yield Example(words_of(query.query), slots, implicit, "human", weight)
