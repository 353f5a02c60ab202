"""Saved HTML, WARC files and JSON-LD records."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import polars as pl

from clickalign.config.sources import GraphSource
from clickalign.errors import UserError
from clickalign.formats.files import Share
from clickalign.formats.markup import Markup
from clickalign.formats.packed import opened
from clickalign.formats.records import read_records, triples_of_records
from clickalign.formats.triples import Wanted, stacked, triple_frame
from clickalign.storage import Location

MAX_PAGE_BYTES = 10 << 20
PAGES_IN_BATCH = 20
BROKEN_PAGE = "broken page"
_OWN_URL = '//link[@rel="canonical"]/@href | //meta[@property="og:url"]/@content'


def read_html(file: Location, source: GraphSource, wanted: Wanted, share: Share) -> Iterator[pl.DataFrame]:
    with opened(file) as stream:
        content = stream.read(MAX_PAGE_BYTES + 1)
    yield _page_triples(content, None, None, None, source, wanted)


def read_warc(file: Location, source: GraphSource, wanted: Wanted, share: Share) -> Iterator[pl.DataFrame]:
    pages = (page for number, page in enumerate(_warc_pages(file)) if share.holds(number))
    while batch := [_page_triples(*page, source, wanted) for page in islice(pages, PAGES_IN_BATCH)]:
        yield stacked(batch)


def read_jsonld(file: Location, source: GraphSource, wanted: Wanted, share: Share) -> Iterator[pl.DataFrame]:
    for batch in read_records(file, source.encoding, share):
        yield triples_of_records(
            batch, lambda item: Markup([item], [], source.base_url, wanted).triples(), wanted
        )


def _warc_pages(file: Location) -> Iterator[tuple[bytes, str, str, str]]:
    """The content, content type, URL and place of each HTML page that was fetched with success."""
    from warcio.archiveiterator import ArchiveIterator
    from warcio.exceptions import ArchiveLoadFailed

    with opened(file) as stream:
        try:
            for number, record in enumerate(ArchiveIterator(stream), 1):
                http = record.http_headers if record.rec_type == "response" else None
                if (
                    http
                    and http.get_statuscode() == "200"
                    and "html" in http.get_header("Content-Type", "html")
                ):
                    content = record.content_stream().read(MAX_PAGE_BYTES + 1)
                    url = record.rec_headers.get_header("WARC-Target-URI")
                    yield content, http.get_header("Content-Type"), url, f"record {number}"
        except ArchiveLoadFailed as error:
            raise UserError(f"{file} is not a whole WARC file. Fetch it again.") from error


def _page_triples(
    content: bytes,
    content_type: str | None,
    url: str | None,
    place: str | None,
    source: GraphSource,
    wanted: Wanted,
) -> pl.DataFrame:
    if len(content) > MAX_PAGE_BYTES:
        return triple_frame([], [(place, "page too large")])
    try:
        items, urls = _extract(content, content_type)
        markup = Markup(items, [*urls, *filter(None, [url])], url or source.base_url, wanted)
        triples = list(markup.triples())
    except Exception:  # Three parsers meet arbitrary pages here, and each fails in ways of its own.
        return triple_frame([], [(place, BROKEN_PAGE)])
    faults = [] if triples else [(place, "page has no schema.org item")]
    return triple_frame((triple for triple in triples if wanted.wants(triple[1])), faults)


def _extract(content: bytes, content_type: str | None) -> tuple[list[Any], list[str]]:
    """The page's items in all three syntaxes, and the URLs that it gives for itself."""
    import extruct
    from extruct.utils import parse_html
    from w3lib.encoding import html_to_unicode

    page = html_to_unicode(content_type, content)[1].encode()
    tree = parse_html(page, "UTF-8")
    items, errors = [], []
    for script in tree.xpath('//script[@type="application/ld+json"]'):
        try:
            items += extruct.JsonLdExtractor().extract_items(script)
        except ValueError as error:
            errors.append(error)
    items += extruct.extract(tree, syntaxes=["microdata"], uniform=True)["microdata"]
    # RDFa takes ten times as long as the others, and few pages have it.
    if re.search(rb"\stypeof\s*=\s*[\"']?[\w:/.]+[\"'\s>]", page) and tree.xpath("//*[@typeof]"):
        items += extruct.extract(page, syntaxes=["rdfa"])["rdfa"]
    if errors and not items:
        raise errors[0]
    return items, [str(url) for url in tree.xpath(_OWN_URL)]
