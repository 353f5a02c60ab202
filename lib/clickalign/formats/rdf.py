"""N-Triples, N-Quads (Freebase's dumps among them) and Turtle."""

import hashlib
import re
from collections.abc import Iterator
from itertools import islice

import polars as pl
from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, parse

from clickalign.config.sources import GraphSource
from clickalign.errors import UserError
from clickalign.formats.files import Share, line_blocks, line_fault
from clickalign.formats.packed import opened
from clickalign.formats.triples import Triple, Wanted, language_tags, outside, stacked, triple_frame
from clickalign.storage import Location

NOT_RDF = "malformed: not an RDF statement"
_IRI = r'[^\x00-\x20<>"{}|^`\\]*'
_BLANK = r"_:[A-Za-z0-9_]+"
# A statement with no escape in it, as nearly all are. The rest go to a full parser.
_PLAIN = (
    rf"^(?:<(?P<subject>{_IRI})>|(?P<blank_subject>{_BLANK}))[ \t]+<(?P<predicate>{_IRI})>[ \t]+"
    rf'(?:<(?P<node>{_IRI})>|(?P<blank>{_BLANK})|"(?P<value>[^"\\]*)"'
    rf"(?:@(?P<language>[a-zA-Z]+)(?:-[a-zA-Z0-9]+)*|\^\^<{_IRI}>)?)[ \t]+(?:<{_IRI}>[ \t]+)?\.$"
)
_BAD_IRI = re.compile(r'[\x00-\x20<>"]')


def _blank_prefix(file: Location) -> str:
    """A blank node's label holds only within its file. The folder is left out so that data can move."""
    size = file.info().size
    return f"_:{hashlib.sha1(f'{file.parent.name}/{file.name}/{size}'.encode()).hexdigest()[:8]}."


def read_ntriples(
    file: Location, source: GraphSource, wanted: Wanted, share: Share
) -> Iterator[pl.DataFrame]:
    prefix, languages = _blank_prefix(file), language_tags(source.language)
    for lines in line_blocks(file, source.encoding, share):
        lines = lines.with_columns(dropped=line_fault())
        parts = lines.filter(pl.col("dropped").is_null()).drop("dropped")
        parts = parts.with_columns(parts=pl.col("text").str.extract_groups(_PLAIN)).unnest("parts")
        in_language = pl.col("language").str.to_lowercase().is_in(languages).fill_null(True)
        plain = parts.filter(
            pl.col("predicate").is_not_null() & wanted.test(pl.col("predicate")) & in_language
        )
        quick = plain.select(
            subject=pl.coalesce("subject", prefix + pl.col("blank_subject").str.slice(2)),
            predicate="predicate",
            object=pl.coalesce("node", "value", prefix + pl.col("blank").str.slice(2)),
            literal=pl.col("value").is_not_null(),
        )
        triples: list[Triple] = []
        faults = lines.drop_nulls("dropped").select(pl.format("line {}", "line"), "dropped").rows()
        statements = parts["predicate"].count()
        for number, text in parts.filter(pl.col("predicate").is_null()).select("line", "text").iter_rows():
            try:
                quads = list(parse(text, RdfFormat.N_QUADS, lenient=True))
                triples += [triple for quad in quads for triple in _kept(quad, prefix, wanted, languages)]
                statements += len(quads)
            except SyntaxError, ValueError:
                faults.append((f"line {number}", NOT_RDF))
        yield stacked([quick, triple_frame(triples, faults), outside(statements - len(quick) - len(triples))])


def read_turtle(file: Location, source: GraphSource, wanted: Wanted, share: Share) -> Iterator[pl.DataFrame]:
    """A statement depends on those before it, so one task reads the file, and a fault stops it."""
    prefix, languages = _blank_prefix(file), language_tags(source.language)
    # The parser labels anonymous nodes at random. Numbering them makes runs repeatable.
    blanks: dict[str, int] = {}

    def numbered(term: str) -> str:
        return f"{prefix}{blanks.setdefault(term, len(blanks))}" if term.startswith(prefix) else term

    with opened(file) as stream:
        quads = parse(stream, RdfFormat.TRIG, base_iri=source.base_url, lenient=True)
        try:
            while batch := list(islice(quads, max(share.block_bytes // 100, 1))):
                kept = (triple for quad in batch for triple in _kept(quad, prefix, wanted, languages))
                triples = triple_frame((numbered(s), p, numbered(o), literal) for s, p, o, literal in kept)
                yield stacked([triples, outside(len(batch) - len(triples))])
        except (SyntaxError, ValueError) as error:
            raise UserError(f"{file} is not valid Turtle: {error}") from None


def _kept(quad: Quad, prefix: str, wanted: Wanted, languages: list[str]) -> Iterator[Triple]:
    subject, predicate, value = _node(quad.subject, prefix), _node(quad.predicate, prefix), quad.object
    if not wanted.wants(predicate):
        return
    if not isinstance(value, Literal):
        yield subject, predicate, _node(value, prefix), False
    elif not value.language or value.language.lower().partition("-")[0] in languages:
        yield subject, predicate, value.value, True


def _node(term: object, prefix: str) -> str:
    if isinstance(term, BlankNode):
        return prefix + term.value
    if isinstance(term, NamedNode) and not _BAD_IRI.search(term.value):
        return term.value
    raise ValueError(f"{term} is not an IRI or a blank node")
