"""clickalign serve --model DIR/model [--port P]"""

import argparse

from clickalign.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model", required=True, help="the model folder of a run; changes to it are taken up"
    )
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8000, help="0 takes a free one (default: %(default)s)")
    parser.add_argument(
        "--workers", type=int, default=1, metavar="N", help="processes, each with its own model (default: 1)"
    )


def main(arguments: argparse.Namespace) -> None:
    from clickalign.serve.server import serve

    if arguments.workers < 1 or not 0 <= arguments.port <= 65535:
        raise UserError("--workers must be 1 or more, and --port from 0 to 65535.")
    serve(arguments.model, arguments.host, arguments.port, arguments.workers)
