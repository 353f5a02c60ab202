"""One spelling for each URL."""

import re
from urllib.parse import unquote

_ADDRESS = re.compile(
    r"(?:(?P<scheme>https?:)?//(?:[^/?#@]*@)?)?(?P<host>[^/?#:\s]*)(?P<port>:\d+)?"
    r"(?P<path>/[^?#]*)?(?:\?(?P<query>[^#]*))?(?:#(?P<fragment>.*))?",
    re.IGNORECASE,
)
_HOST_NAME = re.compile(r"(?:[\w-]+\.)+[a-z]{2,}", re.IGNORECASE)
_MIRROR = re.compile(r"(?:^|(?<=\.))(?:www\d?|m|mobile)\.(?=[^.]+\.)")
_CAMPAIGN = re.compile(r"utm_|(?:[gdy]clid|[gw]braid|fbclid|msclkid|srsltid)=", re.IGNORECASE)
_PATH_SESSION = re.compile(r";\w+=[^/]*")


def canonical_url(url: str) -> str:
    """The URL without scheme, login, mirror host, campaign tags, anchor, percent-encoding or final slash.

    What is neither a web address nor a path, such as a catalog id, comes back as it is.

    >>> canonical_url("HTTPS://en.m.Wikipedia.org/wiki/Am%C3%A9lie/?utm_source=x&id=7#Plot")
    'en.wikipedia.org/wiki/Amélie?id=7'
    """
    url = url.strip()
    address = _ADDRESS.fullmatch(url)
    if not address or not (address["scheme"] or url[:1] == "/" or _HOST_NAME.fullmatch(address["host"])):
        return url
    host, port, path, query, fragment = address.group("host", "port", "path", "query", "fragment")
    page = _MIRROR.sub("", host.lower())
    if port not in (None, ":80", ":443"):
        page += port
    # A title that ends in a question mark, as in /wiki/Why?_(song), is written with it or with its escape.
    if query and query.startswith("_") and "=" not in query:
        path, query = f"{path or ''}%3F{query}", None
    if path:
        page += _decoded(_PATH_SESSION.sub("", path) if ";" in path else path, "?").rstrip("/")
    # Single-page applications keep the route, and its parameters, after "#/" or "#!".
    if fragment and fragment.startswith(("/", "!")):
        route, _, more = fragment.partition("?")
        page, query = f"{page}#{route}", f"{query or ''}&{more}"
    if query and (kept := sorted(_decoded(p, "&") for p in query.split("&") if p and not _CAMPAIGN.match(p))):
        page += "?" + "&".join(kept)
    return page or "/"


def _decoded(text: str, separator: str) -> str:
    return unquote(text).replace(separator, f"%{ord(separator):X}") if "%" in text else text
