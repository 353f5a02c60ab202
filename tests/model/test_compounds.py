import pytest

from clickalign.config.domain import Domain
from clickalign.config.language import Language
from clickalign.config.loading import built_in
from clickalign.model.compounds import Compounds
from clickalign.text.speech import Speech

NAMES = {
    "material": ["Seide", "Eiche", "Glas", "Weißgold"],
    "category": ["Bluse", "Tür", "Tisch", "Schuh", "Hand", "Handschuh", "Ring"],
    "use": ["Arbeit", "Kind"],
}


def compounds(linker_of, language):
    domain = Domain(center={"name": "product", "type": "row"})
    return Compounds(
        linker_of(NAMES, language).lexicon, Speech.of(Language(**built_in("languages", language)), domain)
    )


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Seidenbluse", {"seide": "Seiden", "bluse": "bluse"}),
        ("neue Eichtüren", {"neue": "neue", "eiche": "Eich", "turen": "türen"}),
        ("Arbeitshandschuhe", {"arbeit": "Arbeits", "handschuhe": "handschuhe"}),
        ("Kinderglastisch", {"kind": "Kinder", "glas": "glas", "tisch": "tisch"}),
        ("Weißgoldring", {"weissgold": "Weißgold", "ring": "ring"}),
        ("Handschuh", {"handschuh": "Handschuh"}),
        ("Tischler Hering", {"tischler": "Tischler", "hering": "Hering"}),
    ],
)
def test_a_compound_splits_into_the_fewest_catalog_words(linker_of, text, parts):
    words, offsets = compounds(linker_of, "de").words_and_offsets(text)
    assert [(word, text[start:end]) for word, (start, end) in zip(words, offsets, strict=True)] == [
        *parts.items()
    ]


def test_a_language_without_compounds_splits_nothing(linker_of):
    assert compounds(linker_of, "en").words_of("glastisch") == ["glastisch"]
