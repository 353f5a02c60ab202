"""What a part of a central entity's name means: the likely result that has those words, as the clicks decide."""

from collections.abc import Container, Sequence

from clickalign.model.lexicon import Form
from clickalign.model.likely import Forecast, Forecaster
from clickalign.model.linker import Link, Scored
from clickalign.text.stems import terms_of
from clickalign.text.tokens import words_of

LIKELY_ENOUGH = 0.4
# A word that more than this share of the documents have tells none of them apart.
TELLS_NOTHING = 0.5


def by_telling_words(
    words: Sequence[str],
    links: Scored,
    forecast: Forecast,
    forecaster: Forecaster,
    stop_words: Container[str],
) -> Scored:
    """A slot's links. Those by a whole name, an alias or a learned name stay. With no telling word it has none."""
    if links and links[0][0].form != Form.PART:
        return links
    documents, ranker = forecaster.documents, forecaster.ranker
    stems = terms_of([word for word in words if word not in stop_words], ranker.language)[0]
    telling = {stem for stem in stems if ranker.spread_of(stem) <= TELLS_NOTHING}
    if not telling:
        return [] if stems else links
    for document, score in forecaster.best_documents(forecast):
        name, entity = documents.name(document), documents.entity(document)
        if score >= LIKELY_ENOUGH and telling.issubset(terms_of(words_of(name), ranker.language)[0]):
            others = [
                (link, min(share * (1 - score), score)) for link, share in links if link.entity != entity
            ]
            return [(Link(name, entity, entity, Form.PART, 1.0), score), *others]
    return links
