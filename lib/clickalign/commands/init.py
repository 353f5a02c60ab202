"""`clickalign init`: a commented, working config from a catalog and click logs."""

import argparse
import re
import shlex
from pathlib import Path

from clickalign.errors import UserError
from clickalign.terminal import printable

COLUMNS_SHOWN = 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("catalog", metavar="CATALOG", help="a table, an RDF or Wikidata dump, or saved pages")
    parser.add_argument("clicks", metavar="CLICKS", nargs="+", help="click logs")
    parser.add_argument(
        "--out", metavar="CONFIG", type=Path, default=Path("clickalign.yaml"), help="default: %(default)s"
    )
    parser.add_argument("--force", action="store_true", help="replace CONFIG if it exists")
    parser.add_argument("--name", help="the word for one thing in the catalog, such as product")
    parser.add_argument("--type", help="the central type of a graph; default: the one with the most facts")
    parser.add_argument("--names", metavar="COLUMN", help="the column or predicate that holds the names")
    parser.add_argument("--language", default="en", help="of the queries; default: %(default)s")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="a setting of the catalog or the logs, such as graph.encoding=windows-1252 or clicks.columns.url=Target",
    )


def main(arguments: argparse.Namespace) -> None:
    from clickalign.config.loading import built_in, load_sources, parse_overrides
    from clickalign.formats.joined import as_listed
    from clickalign.setup.domain_draft import Hints
    from clickalign.setup.draft import draft_config
    from clickalign.setup.sample import entity_names, entity_urls
    from clickalign.setup.writing import config_text

    out: Path = arguments.out
    if out.exists() and not arguments.force:
        raise UserError(f"{out} exists. Choose another --out, or add --force to replace it.")
    built_in("languages", arguments.language)
    sources = load_sources(arguments.catalog, arguments.clicks, parse_overrides(arguments.set))
    name = arguments.name and "_".join(re.findall(r"\w+", arguments.name.lower()))
    draft = draft_config(*sources, Hints(arguments.type, name, arguments.names, arguments.language))
    domain = draft.domain
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(config_text(draft.graph, draft.clicks, domain, arguments.language, out), "utf-8")
    except OSError as error:
        raise UserError(f"{out} cannot be written: {error.strerror}.") from error

    entities = entity_names(draft.triples, domain)
    reached = as_listed(draft.clicked, entity_urls(draft.triples, domain, entities["entity"])).count()
    reasons: dict[str, list[str]] = {}
    for column, reason in draft.left_out.items():
        reasons.setdefault(reason, []).append(column)
    left_out = "".join(
        f"  {'' if number else 'Left out':<14}{reason}: {printable(_some(columns))}\n"
        for number, (reason, columns) in enumerate(reasons.items())
    )
    popularity = f"  Popularity    {printable(domain.popularity)}\n" if domain.popularity else ""
    print(
        f"Wrote {out}.\n"
        f"  Central type  {domain.center.name} ({entities['central'].sum():,} seen), "
        f"named by {printable(', '.join(domain.names))}\n"
        f"  Relations     {', '.join(domain.relations) or 'none found'}\n"
        f"{popularity}{left_out}"
        f"  Clicks        {reached:,} of the {len(draft.clicked):,} rows seen reach the catalog\n"
        f"Next: clickalign check {shlex.quote(str(out))}"
    )


def _some(columns: list[str]) -> str:
    more = len(columns) - COLUMNS_SHOWN
    return ", ".join(columns[:COLUMNS_SHOWN]) + (f" and {more:,} more" if more > 0 else "")
