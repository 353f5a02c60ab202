"""clickalign preview --run DIR QUERY..."""

import argparse
from collections.abc import Iterable

from clickalign.terminal import printable

SHOWN = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--run", required=True, metavar="DIR", help="the output folder of a run")
    parser.add_argument("queries", nargs="+", metavar="QUERY")


def main(arguments: argparse.Namespace) -> None:
    show_searches(arguments.run, arguments.queries)


def show_searches(folder: str, queries: Iterable[str]) -> None:
    import polars as pl

    from clickalign.inspect.finished import FinishedRun
    from clickalign.search.preview import Preview
    from clickalign.search.rewriter import Rewriter
    from clickalign.storage import Location

    out = FinishedRun(Location.of(folder)).out
    rewriter = Rewriter.load((out / "model").uri)
    preview = Preview(rewriter, pl.DataFrame((out / "datasets/properties").read_table()))
    for query in queries:
        search = rewriter.search(query)
        rows = {
            "search": [search.text],
            "filters": list(map(str, search.filters)),
            "relaxed": list(map(str, search.relaxed)),
            "before": preview.before(query, SHOWN) or ["no result"],
            "after": preview.after(query, SHOWN) or ["no result"],
        }
        print(f"\n{printable(query)}")
        for title, lines in rows.items():
            for number, line in enumerate(lines):
                print(f"  {'' if number else title:<9} {printable(line)}")
