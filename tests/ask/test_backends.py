"""Both backends against a plain filter over the sample's table of films."""

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import RdfFormat, Store

from clickalign.ask.graph_query import Constraint, GraphQuery, Range, Refusal, Value, Years
from clickalign.ask.opensearch import to_opensearch
from clickalign.ask.sparql import to_sparql
from clickalign.ask.store import Graph
from clickalign.config.domain import Domain
from clickalign.examples.movies.films import film_path, name_path, read_films

FILMS, BASE = read_films(), "https://movies.example/"
LITERALS = {"character", "rating", "subject"}


def values(film, relation):
    roles = [role.split("=") for role in film["cast"]]
    people = [
        name for column in ("director", "writer", "producer", "company", "composer") for name in film[column]
    ]
    derived = {"actor": [a for a, _ in roles], "character": [c for _, c in roles], "movie": film["title"]}
    return (film | derived | {"person": people + derived["actor"]})[relation]


def value(relation, name):
    return Value(name, None if relation in LITERALS else BASE + name_path(name))


@st.composite
def graph_queries(draw):
    film, constraints = draw(st.sampled_from(FILMS)), []
    relations = st.sampled_from(["director", "actor", "character", "genre", "subject", "person"])
    for relation in draw(st.lists(relations, max_size=2)):
        sources = [film, *draw(st.lists(st.sampled_from(FILMS), max_size=1))]
        chosen = [value(relation, draw(st.sampled_from(values(source, relation)))) for source in sources]
        constraints.append(Constraint(relation, tuple(chosen), negated=draw(st.booleans())))
    if draw(st.booleans()):
        for relation in ("actor", "character"):
            chosen = value(relation, draw(st.sampled_from(values(film, relation))))
            constraints.append(Constraint(relation, (chosen,), shares_mediator=True))
    if not constraints or draw(st.booleans()):
        year = int(film["year"][0])
        period = draw(
            st.sampled_from([Years(year, year), Years(None, year), Years(year, None), Years(1990, 1999)])
        )
        constraints.append(Constraint("release_date", periods=(period,), negated=draw(st.booleans())))
    if draw(st.booleans()):
        score, strict = float(film["score"][0]), draw(st.booleans())
        limits = draw(
            st.sampled_from([Range(score, None, strict), Range(None, score, strict), Range(8, 8.5)])
        )
        constraints.append(
            Constraint("star_rating", ranges=draw(st.sampled_from([(limits,), limits.outside()])))
        )
    if extreme := draw(st.sampled_from([None, None, "least", "most"])):
        constraints.append(Constraint("revenue", extreme=extreme))
    return GraphQuery("movie", tuple(constraints))


def within(number, limits):
    inside = (limits.min or 0) <= number <= (limits.max or 99)
    return inside and not (limits.strict and number in (limits.min, limits.max))


def meets(film, query):
    def holds(constraint):
        if constraint.extreme:
            return bool(film["revenue"])
        if constraint.ranges:
            return any(within(float(film["score"][0]), limits) for limits in constraint.ranges)
        year = int(film["year"][0])
        dated = any((p.first or 0) <= year <= (p.last or 9999) for p in constraint.periods)
        return dated or any(v.name in values(film, constraint.relation) for v in constraint.values)

    role = "=".join(c.values[0].name for c in query.constraints if c.shares_mediator)
    return all(holds(c) != c.negated for c in query.constraints) and (not role or role in film["cast"])


def expected(query):
    films = [film for film in FILMS if meets(film, query)]
    if films and (extreme := query.constraints[-1].extreme):
        best = (min if extreme == "least" else max)(int(film["revenue"][0]) for film in films)
        films = [film for film in films if int(film["revenue"][0]) == best]
    return {BASE + film_path(film) for film in films}


@pytest.fixture(scope="module")
def whole_graph(sample_config):
    store = Store()
    store.load(path=sample_config.parent / "graph.nt", format=RdfFormat.N_TRIPLES)
    return store


@given(graph_queries())
def test_the_embedded_store_and_the_original_graph_give_the_right_films(answerer, whole_graph, query):
    assert {answer["entity"] for answer in answerer.graph.answers(query)} == expected(query)
    assert {row["answer"].value for row in whole_graph.query(to_sparql(query, answerer.domain))} == expected(
        query
    )


@given(
    st.text() | st.sampled_from(['x") } #', '" || true || "', "> } UNION { ?center ?p ?o", "\\u0022 || true"])
)
def test_a_value_cannot_alter_either_query(answerer, whole_graph, text):
    def query(name):
        genre, character = Value(name, f"urn:x:{name}"), Value(f"~{name}")
        return GraphQuery("movie", (Constraint("genre", (genre,)), Constraint("character", (character,))))

    sparql = to_sparql(query(text), answerer.domain)
    assert sparql.count("\n") == to_sparql(query("plain"), answerer.domain).count("\n")
    assert not list(whole_graph.query(sparql))
    assert to_opensearch(query(text), answerer.domain)["query"]["bool"]["filter"] == [
        {"terms": {"genre": [text]}},
        {"nested": {"path": "cast", "query": {"terms": {"cast.character": [f"~{text}"]}}}},
    ]


def test_a_year_is_found_in_any_date_of_a_table_without_iris():
    relations = {"launch": {"path": "launch day", "kind": "date"}}
    domain = Domain(center={"name": "item", "type": "item"}, names="title", types="type", relations=relations)
    days = {"sku 1": "1999-12-31", "sku 2": "31/01/2000", "sku 3": "March 2000", "sku 4": "soon"}
    rows = [
        (sku, *fact)
        for sku, day in days.items()
        for fact in [("type", "item", False), ("title", sku.upper(), True), ("launch day", day, True)]
    ]
    graph = Graph(pl.DataFrame(rows, ["subject", "predicate", "object", "literal"], orient="row"), domain)
    found = graph.answers(GraphQuery("item", (Constraint("launch", periods=(Years(2000, 2000),)),)))
    assert [(answer["entity"], answer["value"]) for answer in found] == [
        ("sku 2", "SKU 2"),
        ("sku 3", "SKU 3"),
    ]


def test_the_filter_uses_the_configured_fields(answerer):
    query = answerer.read("who directed movies before 1990 that are not horror").query
    assert to_opensearch(query, answerer.domain) == {
        "query": {
            "bool": {
                "filter": [{"range": {"released": {"lte": "1989||/y", "format": "yyyy"}}}],
                "must_not": [{"terms": {"genre": ["horror"]}}],
            }
        },
        "_source": ["director"],
        "size": 10_000,
        "track_total_hits": True,
    }


@pytest.mark.parametrize(
    ("fields", "reason"), [({}, "flat fields cannot say"), ({"movie": "title"}, "has no field")]
)
def test_fields_that_cannot_say_the_query_are_refused(answerer, fields, reason):
    query = answerer.read("who played jake sully in avatar").query
    with pytest.raises(Refusal, match=reason):
        to_opensearch(query, answerer.domain.model_copy(update={"search_fields": fields}))


@pytest.fixture(scope="module")
def search(opensearch):
    """Searches a temporary index of the sample's films."""
    keywords = [{"text": {"match_mapping_type": "string", "mapping": {"type": "keyword"}}}]
    types = {"cast": {"type": "nested"}, "released": {"type": "date"}}
    types |= {"score": {"type": "float"}, "revenue": {"type": "long"}}
    documents = {}
    for film in FILMS:
        cast = [dict(zip(("actor", "character"), role.split("="), strict=True)) for role in film["cast"]]
        fields = {"id": BASE + film_path(film), "cast": cast, "keywords": film["subject"]}
        fields |= {"released": f"{film['year'][0]}-07-15", "producer": film["producer"] + film["company"]}
        documents[fields["id"]] = film | fields
    index = opensearch({"mappings": {"dynamic_templates": keywords, "properties": types}}, documents)

    def hits(body):
        found = index.search(body)
        buckets = found.get("aggregations", {}).get("extreme", {}).get("buckets")
        return (buckets[0]["ties"] if buckets else found)["hits"]["hits"]

    return hits


@given(graph_queries())
def test_opensearch_gives_the_right_films(search, answerer, query):
    assert {hit["_source"]["id"] for hit in search(to_opensearch(query, answerer.domain))} == expected(query)


def test_opensearch_gives_the_one_performance(search, answerer):
    (hit,) = search(to_opensearch(answerer.read("who played jake sully in avatar").query, answerer.domain))
    assert [role["_source"]["actor"] for role in hit["inner_hits"]["cast"]["hits"]["hits"]] == [
        "Sam Worthington"
    ]


def test_opensearch_gives_every_answer_of_a_long_list(opensearch, answerer):
    cast = [{"actor": f"Actor {number}", "character": "Extra"} for number in range(12)]
    roles = {"type": "nested", "properties": {"character": {"type": "keyword"}}}
    index = opensearch({"mappings": {"properties": {"cast": roles}}}, {n: {"cast": cast} for n in range(15)})
    query = GraphQuery("actor", (Constraint("character", (Value("Extra"),), shares_mediator=True),))
    hits = index.search(to_opensearch(query, answerer.domain))["hits"]["hits"]
    assert [len(hit["inner_hits"]["cast"]["hits"]["hits"]) for hit in hits] == [12] * 15


def test_sparql_is_refused_for_numbers_that_it_would_misread(answerer):
    query = GraphQuery("movie", (Constraint("runtime", extreme="most", decimal_mark=None),))
    with pytest.raises(Refusal, match="SPARQL cannot compare"):
        to_sparql(query, answerer.domain)
