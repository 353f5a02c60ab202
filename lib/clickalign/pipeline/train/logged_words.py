"""The nouns and verbs that the log itself uses for the central type and for each relation."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from clickalign.config.domain import Domain
from clickalign.model.example import Example, delexicalised
from clickalign.pipeline.train.phrasebook import Entry, Phrasebook
from clickalign.text.speech import Speech, plural

# A word needs this many distinct patterns, and this share of those in which it stands in such a place.
FEWEST_PATTERNS, LEAST_SHARE = 3, 0.6


def logged_words(
    mined: Iterable[Example], domain: Domain, book: Phrasebook, speech: Speech
) -> dict[str, Entry]:
    """ "Sung by [artist]" gives the artist a verb, and "the tune [song]" gives the song a noun."""
    patterns = {tuple(delexicalised(example.words, example.slots)) for example in mined}
    said = Counter(word for pattern in patterns for word in pattern)
    participles: dict[str, Counter[str]] = defaultdict(Counter)
    appositions: dict[str, Counter[str]] = defaultdict(Counter)
    for pattern in patterns:
        for first, second, third in zip(pattern, pattern[1:], pattern[2:], strict=False):
            if third[0] == "[" and second == book.doer_link:
                participles[first][third[1:-1]] += 1
            elif third[0] == "[" and first in speech.articles:
                appositions[second][third[1:-1]] += 1

    nouns, verbs = defaultdict(list), defaultdict(list)
    for word, label in _settled(participles, speech):
        if label in domain.relations and (bases := book.bases(word)):
            verbs[label].append(max(bases, key=lambda base: said[base]))
    for word, label in _settled(appositions, speech):
        # "The new [song]" stands in the same place, but an adjective has no plural.
        if (several := plural(word, speech.plurals)) != word and said[several] >= FEWEST_PATTERNS:
            nouns[label].append(word)
    return {
        label: Entry(kind="agent" if verbs[label] else "plain", nouns=nouns[label], verbs=verbs[label])
        for label in domain.parts()
    }


def _settled(labels_by_word: dict[str, Counter[str]], speech: Speech) -> Iterable[tuple[str, str]]:
    """The words that mostly go with one label."""
    for word, labels in sorted(labels_by_word.items()):
        label, count = labels.most_common(1)[0]
        is_word = word.isalpha() and word not in speech.plain_words
        if is_word and count >= max(FEWEST_PATTERNS, LEAST_SHARE * labels.total()):
            yield word, label
