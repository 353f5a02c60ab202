"""The speller's vocabulary, the slips that clicks explain, and synonyms."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
import wordfreq
from numpy.typing import NDArray

from clickalign.model.spelling import REAL, SETTLED, Speller, pair_term
from clickalign.pipeline.learn.documents import neighbours
from clickalign.pipeline.learn.phrases import ESTABLISHED_CLICKS, ESTABLISHED_QUERIES, is_beyond_chance
from clickalign.pipeline.learn.signals import Signals
from clickalign.text.speech import Speech, plural
from clickalign.text.stems import stem, terms_of
from clickalign.text.tokens import normalise

# The language's words count for their frequency times this, up to half a use in the catalog.
LANGUAGE_SCALE, MOST_FOR_LANGUAGE, RAREST_IN_LANGUAGE = 2e4, 0.5, 1e-7
# A word whose clicks go mostly to one document is a name for it, and no synonym for a word of its title.
MOST_FOR_ONE_DOCUMENT = 0.4
# A word that stands in one pair in this share of its queries, as "hot" in "hot water", means nothing alone.
BOUND_IN_PAIR = 0.6
MIN_SPELLING_SHARE, MIN_SYNONYM_SHARE = 0.5, 0.5


class Rewording(NamedTuple):
    """People type `typed` where the catalog has `meant`."""

    typed: str
    meant: str
    queries: float
    share: float
    chance: float


def catalog_counts(
    gazetteer: pl.DataFrame, speech: Speech, configured: Collection[str], language: str
) -> Counter[str]:
    """The words and pairs of the catalog's names, their plurals, the language's words and the `configured` ones."""
    words = gazetteer.with_row_index("row").select(
        "row", uses=pl.col("count").sqrt().round(), word=pl.col("text").str.split(" ")
    )
    words = words.explode("word")
    distinct = words["word"].unique().to_list()
    words = words.with_columns(
        stem=pl.col("word").replace_strict(distinct, [stem(w, language) for w in distinct])
    )
    terms = pl.concat([words.select("uses", term="word"), words.select("uses", term=neighbours("stem"))])
    counts: Counter[str] = Counter(dict(terms.drop_nulls().group_by("term").sum().iter_rows()))
    for word, count in _language_counts(language):
        counts[word] += count  # type: ignore[assignment]
    for word in (plural(word, speech.plurals) for word in distinct if word.isalpha()):
        counts[word] = max(counts[word], 2 * REAL)  # type: ignore[assignment]
    for word in {*speech.plain_words, *speech.numbers, *" ".join(configured).split()}:
        counts[word] = max(counts[word], SETTLED)
    return counts


def _language_counts(language: str) -> Iterator[tuple[str, float]]:
    if language in wordfreq.available_languages():
        for word, frequency in wordfreq.get_frequency_dict(language).items():
            if frequency >= RAREST_IN_LANGUAGE and word.isalpha():
                yield (
                    word if word.isascii() else normalise(word),
                    min(frequency * LANGUAGE_SCALE, MOST_FOR_LANGUAGE),
                )


def learned_spellings(speller: Speller, signals: Signals, phrases: Collection[str]) -> list[Rewording]:
    """For the log's unknown words and split words: the likeliest reading that the clicked documents have."""
    queries, has, found = signals.queries.tocsc(), signals.has.tocsc(), []

    def term(words: Sequence[str]) -> int | None:
        stems, pairs = terms_of(words, speller.language)
        return signals.terms.get((pairs or stems)[0])

    for phrase in sorted(phrases):
        words = phrase.split(" ")
        if len(words) == 1:
            readings = (
                [] if speller.knows(phrase) else [meant for _, meant in sorted(speller.readings(phrase))]
            )
        else:
            readings = [("".join(words),)] if speller.may_join(*words) else []
        if not readings or (typed := term(words)) is None or not signals.uses[typed]:
            continue
        clicked = slice(*queries.indptr[typed : typed + 2])
        for reading in readings:
            if (meant := term(reading)) is not None and meant != typed:
                having = np.isin(queries.indices[clicked], has.indices[slice(*has.indptr[meant : meant + 2])])
                if (share := queries.data[clicked][having].sum() / signals.uses[typed]) >= MIN_SPELLING_SHARE:
                    found.append(
                        Rewording(
                            phrase, " ".join(reading), signals.uses[typed], share, signals.frequency[meant]
                        )
                    )
                    break
    return found


def log_counts(usage: pl.DataFrame, speller: Speller, spellings: Mapping[str, str]) -> Counter[str]:
    """The log's real words, the established ones that are no slips, and the pairs of all those."""
    counts: Counter[str] = Counter()
    rows = usage.select("phrase", "queries", "clicks").sort(pl.col("phrase").str.contains(" ")).iter_rows()
    for phrase, queries, clicks in rows:
        words = phrase.split(" ")
        if len(words) == 1 and phrase not in spellings:
            if speller.knows(phrase) or queries >= ESTABLISHED_QUERIES or clicks >= ESTABLISHED_CLICKS:
                counts[phrase] = queries
        elif len(words) == 2 and phrase not in spellings and all(word in counts for word in words):
            counts[pair_term(words[0], words[1], speller.language)] += queries
    return counts


def learned_synonyms(
    signals: Signals, counts: Mapping[str, float], refused: frozenset[str], language: str
) -> list[Rewording]:
    """For each word that its clicked documents mostly lack, the most telling word that they have in its place."""
    commonest_last = sorted(
        (word for word in counts if " " not in word), key=lambda word: (counts[word], word)
    )
    spelled = {stem(word, language): word for word in commonest_last if counts[word] >= 1}
    lacking, expansions, found = signals.uses - signals.found, signals.expansions, []
    spread = signals.queries.max(axis=0).toarray().ravel() <= MOST_FOR_ONE_DOCUMENT * signals.uses
    for term in np.flatnonzero(
        (lacking.round() >= ESTABLISHED_QUERIES) & (lacking > signals.found) & spread & ~_bound(signals)
    ):
        row = slice(*expansions.indptr[term : term + 2])
        others, shares = expansions.indices[row], expansions.data[row]
        if len(others) and shares.max() >= MIN_SYNONYM_SHARE:
            best = np.argmax((shares >= MIN_SYNONYM_SHARE) * shares * -np.log(signals.frequency[others]))
            typed, meant = (spelled.get(signals.terms.restore_key(number)) for number in (term, others[best]))
            evidence = lacking[term], shares[best], signals.frequency[others[best]]
            if typed and meant and (typed + meant).isalpha() and refused.isdisjoint([typed, meant]):
                found.append(Rewording(typed, meant, *evidence))
    return sorted(each for each in found if is_beyond_chance(each.queries, each.share, each.chance))


def _bound(signals: Signals) -> NDArray[np.bool_]:
    bound = np.zeros(len(signals.terms), dtype=bool)
    for pair in np.flatnonzero(signals.is_pair & (signals.uses > 1)):
        for word in map(signals.terms.get, signals.terms.restore_key(pair).split(" ")):
            if word is not None and signals.uses[pair] >= BOUND_IN_PAIR * signals.uses[word]:
                bound[word] = True
    return bound
