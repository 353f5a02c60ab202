import pytest

from clickalign.formats.triples import NAME, SCHEMA_ORG


def amount(number, unit, rank="normal"):
    value = {"amount": f"+{number}", "unit": f"http://www.wikidata.org/entity/{unit}" if unit else "1"}
    return {"mainsnak": {"datavalue": {"type": "quantity", "value": value}}, "rank": rank}


ITEM = {
    "type": "item",
    "id": "Q1",
    "labels": {tag: {"value": f"Name {tag}"} for tag in ("mul", "nb", "pt-br")},
    "sitelinks": {"nowiki": {"title": "Navn"}, "ptwiki": {"title": "Nome"}},
    "claims": {
        "P2047": [amount(5400, "Q11574"), amount(1, "Q11574", "deprecated")],
        "P2142": [amount(1, "Q8146"), amount(2, "Q8146", "preferred")],
        "P1113": [amount(12, None), amount(3, "Q99")],
    },
}


def test_quantities_keep_their_units_and_only_the_best_rank_counts(write, graph):
    triples, _ = graph(write("dump.json", [ITEM]), format="wikidata")
    assert {(predicate, value) for _, predicate, value in triples if predicate[0] == "P"} == {
        ("P2047", "5400 second"),
        ("P2142", "2 JPY"),
        ("P1113", "12"),
        ("P1113", "3 Q99"),
    }


@pytest.mark.parametrize(
    ("language", "name", "pages"),
    [
        ("nb", "Name nb", ["https://no.wikipedia.org/wiki/Navn"]),
        ("no", "Name nb", ["https://no.wikipedia.org/wiki/Navn"]),
        ("pt-BR", "Name pt-br", ["https://pt.wikipedia.org/wiki/Nome"]),
        ("fr", "Name mul", []),
    ],
)
def test_a_regional_language_has_its_label_and_its_wikipedia(write, graph, language, name, pages):
    triples, _ = graph(write("dump.json", [ITEM]), format="wikidata", language=language)
    assert [value for _, predicate, value in triples if predicate == NAME] == [name]
    assert [value for _, predicate, value in triples if predicate == SCHEMA_ORG + "sameAs"] == pages
