"""Text that a web page or a URL has escaped, as it was written."""

import html
import re
from html.entities import html5
from urllib.parse import unquote_plus

ENTITY = r"&(?:amp;)*(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]{1,31};)"
"""Polars and Spark read this pattern alike, so they can pick the few cells that need Python."""
_ENTITY = re.compile(ENTITY)
_PERCENT_ESCAPE = re.compile(r"%[0-9A-Fa-f]{2}")
_BARE_PERCENT_OR_SPACE = re.compile(r"%(?![0-9A-Fa-f]{2})|\s")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ufffd]")
# A redirect encodes a query a second time.
MOST_ENCODINGS = 2


def unescape_cell(text: str) -> str:
    """Decodes HTML entities, also those escaped twice. One needs its semicolon, so URLs stay as they are.

    >>> unescape_cell("Pots &amp;amp; Pans, Baker&#39;s, ?a=1&copy=2, R&D;")
    "Pots & Pans, Baker's, ?a=1&copy=2, R&D;"
    """
    return _ENTITY.sub(_character, text) if "&" in text else text


def unescape_query(text: str) -> str:
    """Decodes percent-encoding and HTML entities. A percent sign that a person typed stays.

    >>> [unescape_query(text) for text in ("caf%C3%A9+s24%2B", "h%26m jeans", "100%acrylic", "50% off")]
    ['café s24+', 'h&m jeans', '100%acrylic', '50% off']
    """
    for _ in range(MOST_ENCODINGS):
        if not _PERCENT_ESCAPE.search(text):
            break
        # A plus is a space only in a query that is encoded throughout.
        decoded = unquote_plus(text.replace("+", "%2B") if _BARE_PERCENT_OR_SPACE.search(text) else text)
        if _CONTROL.search(decoded):
            break
        text = decoded
    return unescape_cell(text)


def _character(entity: re.Match[str]) -> str:
    name = entity[1]
    return html.unescape(f"&{name}") if name[0] == "#" or name in html5 else entity[0].replace("&amp;", "&")
