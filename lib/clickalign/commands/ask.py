"""clickalign ask --model DIR/model QUESTION"""

import argparse
import json
import sys
from dataclasses import asdict

from clickalign.errors import UserError
from clickalign.terminal import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", required=True, help="the model folder of a run")
    parser.add_argument("question", nargs="+", metavar="QUESTION")
    parser.add_argument(
        "--format",
        choices=["text", "json", "sparql", "opensearch"],
        default="text",
        help="the answers as text or JSON, or the query for your own store (default: %(default)s)",
    )
    parser.add_argument("--limit", type=int, metavar="N", help="default: 20 answers on a terminal, else all")


def main(arguments: argparse.Namespace) -> None:
    """Standard output gets the answers alone, and standard error how the question was read."""
    from clickalign.ask.answerer import Answerer
    from clickalign.ask.opensearch import to_opensearch
    from clickalign.ask.sparql import to_sparql

    if arguments.limit is not None and arguments.limit < 1:
        raise UserError("--limit must be 1 or more.")
    answerer, question = Answerer.load(arguments.model), " ".join(arguments.question)
    reading = answerer.read(question)
    query, domain = reading.query, answerer.domain
    for line in (f"Read as: {query}", *reading.notes):
        print(printable(line), file=sys.stderr)
    if arguments.format == "sparql":
        print(to_sparql(query, domain))
    elif arguments.format == "opensearch":
        body = to_opensearch(query, domain)
        if body["size"] > 1:
            body["size"] = min(arguments.limit or body["size"], body["size"])
            print(
                f"The body asks for {body['size']:,} hits. hits.total says if there are more.",
                file=sys.stderr,
            )
        print(json.dumps(body, indent=2))
    else:
        answers = answerer.answer(query)
        shown = answers[: arguments.limit or (20 if sys.stdout.isatty() else None)]
        if arguments.format == "json":
            print(
                json.dumps({"question": question, **asdict(reading), "total": len(answers), "answers": shown})
            )
            return
        # Answers that come from different central entities say from which.
        sourced = query.asked != domain.center.name and len({tuple(a["of"]) for a in answers}) > 1
        for answer in shown:
            sources = answer["of"][:3] + ["..."] * (len(answer["of"]) > 3)
            print(printable(answer["value"]) + (f"\t{printable(', '.join(sources))}" if sourced else ""))
        if len(shown) < len(answers):
            print(f"and {len(answers) - len(shown):,} more; --limit shows them", file=sys.stderr)
