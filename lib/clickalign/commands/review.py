"""clickalign review --model DIR/model --out labels.xlsx [FILE]..."""

import argparse
import shlex

from clickalign.commands.evaluate import add_query_arguments, models_and_queries, run_of
from clickalign.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", required=True, help="a model folder")
    parser.add_argument("--out", required=True, metavar="SHEET", help="a new .xlsx, .csv or .tsv file")
    parser.add_argument("--size", type=int, default=200, metavar="N", help="queries (default: %(default)s)")
    parser.add_argument(
        "--pick",
        choices=["traffic", "doubtful"],
        default="traffic",
        help="a fair sample to score on, or the queries where labels teach most (default: %(default)s)",
    )
    parser.add_argument(
        "--skip", action="append", default=[], metavar="FILE", help="queries already labelled"
    )
    parser.add_argument("--seed", type=int, default=0)
    add_query_arguments(parser)


def main(arguments: argparse.Namespace) -> None:
    from clickalign.formats.labelled import read_sentences
    from clickalign.formats.sheets import ENDINGS, sheet_bytes
    from clickalign.inspect.evaluate.queries import labelled_sets
    from clickalign.inspect.review import filled_in, like_traffic, most_doubtful
    from clickalign.storage import Location
    from clickalign.text.tokens import normalise

    out = Location.of(arguments.out)
    ending = next((ending for ending in ENDINGS if out.name.lower().endswith(ending)), None)
    if ending is None or arguments.size < 1:
        raise UserError(f"Give a --size of 1 or more, and an --out that ends in {', '.join(ENDINGS)}.")
    if out.exists():
        raise UserError(f"{out} exists, and may hold someone's labels. Choose another --out.")
    (parser,), queries = models_and_queries([arguments.model], arguments)
    own = labelled_sets(run_of([arguments.model], arguments)).values()
    done = {
        "",
        *map(normalise, [*read_sentences(arguments.skip), *(each["query"] for gold in own for each in gold)]),
    }
    unlabelled = [query for query in queries.searches if normalise(query) not in done]
    pool = [query for query in unlabelled if queries.masked(query) == query]
    if not pool:
        raise UserError("No query is left to label: each is labelled already, or holds a private word.")
    if arguments.pick == "traffic":
        chosen = like_traffic(pool, queries, arguments.size, arguments.seed)
    else:
        chosen = most_doubtful(pool, queries, arguments.size, parser)
    out.write_bytes(
        sheet_bytes([filled_in(parser.parse(query), queries.searches[query]) for query in chosen], ending)
    )
    print(
        f"Wrote {len(chosen):,} queries to {out}, drawn from {len(pool):,}; "
        f"{len(unlabelled) - len(pool):,} with a private word were left out.\n"
        f"Correct each row as [words](slot=value), and delete those that you do not read.\n"
        f"Slots: {', '.join([parser.domain['center']['name'], *parser.domain['relations']])}\n"
        f"Next: clickalign evaluate {shlex.join(['--model', arguments.model, arguments.out])}"
    )
