import gzip
import re

import pytest
from pyoxigraph import BlankNode, RdfFormat, parse

from clickalign.config.domain import Domain
from clickalign.errors import UserError

S = "http://schema.org/"
DOMAIN = Domain(center={"name": "book", "type": "s:Book"}, relations={"author": {"path": "s:author"}})


def conformance_files(shared_data, kind):
    for manifest in sorted(shared_data.glob("formats/w3c/*/manifest.ttl")):
        facts = list(parse(path=manifest, base_iri="http://tests.example/"))
        chosen = {fact.subject for fact in facts if str(fact.object).endswith(f"{kind}Syntax>")}
        actions = (
            f.object.value for f in facts if f.subject in chosen and f.predicate.value.endswith("#action")
        )
        yield from (manifest.parent / action.rpartition("/")[2] for action in actions)


def test_every_positive_w3c_file_reads_as_a_strict_parser_reads_it(shared_data, graph):
    files = list(conformance_files(shared_data, "Positive"))
    assert len(files) == 94
    for file in files:
        expected = {
            tuple(f"_:{term.value}" if isinstance(term, BlankNode) else term.value for term in quad.triple)
            for quad in parse(path=file, format=RdfFormat.N_QUADS)
        }
        triples, dropped = graph(file, language=["en", "fr"])
        unprefixed = {tuple(re.sub(r"^_:\w{8}\.", "_:", term) for term in triple) for triple in triples}
        assert (unprefixed, dropped) == (expected, {}), file.name


def test_a_negative_w3c_file_is_malformed_unless_its_fault_is_a_relative_iri(shared_data, graph):
    files, accepted = list(conformance_files(shared_data, "Negative")), set()
    assert len(files) == 63
    for file in files:
        triples, dropped = graph(file)
        if triples:
            accepted.add(file.stem)
            as_written = re.findall(r'[<"]([^>"]*)[>"]', file.read_text().splitlines()[-1])
            assert triples == {tuple(as_written[:3])}
        else:
            assert list(dropped) == ["malformed: not an RDF statement"], file.name
    assert accepted == {"nq-syntax-bad-uri-01", *(f"nt-syntax-bad-uri-0{n}" for n in (6, 7, 8, 9))}


@pytest.mark.parametrize("name", ["freebase-dump-lines.nt.gz", "freebase-30k-films.nq.gz"])
def test_every_line_of_freebase_is_kept_or_counted(shared_data, graph, name):
    path = shared_data / "formats" / name
    lines = set(gzip.decompress(path.read_bytes()).splitlines())
    directed = {"director": {"path": "/film/film/directed_by"}}
    domain = Domain(
        center=DOMAIN.center, names="http://rdf.freebase.com/ns/type.object.name", relations=directed
    )
    triples, dropped = graph(path, domain.model_copy(update={"types": []}))
    wanted = re.compile(rb'</film/film/directed_by>|\t<[^>]*/type\.object\.name>\t.*"@en\t')
    assert len(triples) == sum(bool(wanted.search(line)) for line in lines) > 0
    assert list(dropped) == ["outside the domain"]


def test_turtle_and_ntriples_give_the_same_triples(write, graph):
    turtle = f'@prefix s: <{S}> .\n<urn:b> s:name "Caf\\u00e9"@en-GB, "Kaffee"@de ; s:author <urn:a> ; s:isbn "1" .'
    lines = "".join(f"{quad.triple} .\n" for quad in parse(turtle, RdfFormat.TURTLE))
    expected = {("urn:b", S + "name", "Café"), ("urn:b", S + "author", "urn:a")}, {"outside the domain": 2}
    assert graph(write("a.ttl", turtle), DOMAIN) == graph(write("a.nt.gz", lines), DOMAIN) == expected


def test_blank_nodes_of_two_files_stay_apart(write, tmp_path, graph):
    for name in ("a.nt", "b.nt"):
        write(name, '_:x <urn:p> "v" .\n')
    assert len(graph(tmp_path)[0]) == 2


def test_bytes_outside_the_encoding_garble_no_name(write, graph):
    path = write("a.nt", '<urn:b> <urn:p> "Café" .\n'.encode("latin-1"))
    assert graph(path) == (set(), {"malformed: bytes outside the encoding": 1})


def test_broken_turtle_stops_with_its_line(write, graph):
    with pytest.raises(UserError, match=r"not valid Turtle.*line 2"):
        graph(write("a.ttl", '<urn:b> <urn:p> "v" .\n<urn:b> s:name "v" .'))
