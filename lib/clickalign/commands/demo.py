"""clickalign demo [movies|shop] [--out DIR]"""

import argparse
import filecmp
import shutil
import tempfile
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from clickalign.commands.parse import readable
from clickalign.commands.preview import show_searches
from clickalign.commands.run import run_config
from clickalign.errors import UserError
from clickalign.uris import local_path


class Sample(NamedTuple):
    description: str
    queries: list[str]
    searches: list[str]


SAMPLES = {
    "movies": Sample(
        "Fifty real films and a generated click log",
        [
            "who played jake sully in avatar",
            "Who directed Titanic?",
            "science fiction films by ridley scott",
            "how much did jurassic park earn",
            "cheap kettle near me",
        ],
        [],
    ),
    "shop": Sample(
        "A generated sports shop and its generated click log",
        ["red nike running shoes", "how much is the nova peak", "tnf rucksak under $100"],
        ["tnf rucksak under $100", "hoodies not blue"],
    ),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sample", nargs="?", choices=list(SAMPLES), default="movies", help="default: %(default)s"
    )
    parser.add_argument("--out", metavar="DIR", help="default: clickalign-demo, or clickalign-shop")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="override a setting")


def main(arguments: argparse.Namespace) -> None:
    from clickalign import Parser

    sample = SAMPLES[arguments.sample]
    out = local_path(
        arguments.out or ("clickalign-shop" if arguments.sample == "shop" else "clickalign-demo")
    )
    config = _place_sample(arguments.sample, out / "sample")
    print(f"{sample.description} are in {config.parent}.\n", flush=True)
    run_config(config, str(out), arguments.set)
    parser = Parser.load(out / "model")
    for query in sample.queries:
        print(f"\n{readable(parser.parse(query))}")
    if sample.searches:
        print("\nThe first results of a search, before and after its rewrite:")
        show_searches(str(out), sample.searches)
    print(f'\nTry your own: clickalign parse --model {out / "model"} "{sample.queries[1]}"')


def _place_sample(name: str, folder: Path) -> Path:
    """Files that are already there stay as they are, so a second demo reuses stages and loses no edit."""
    write_sample = import_module(f"clickalign.examples.{name}.sample").write_sample
    with tempfile.TemporaryDirectory() as scratch:
        config = write_sample(Path(scratch))
        for file in config.parent.iterdir():
            placed = folder / file.name
            try:
                folder.mkdir(parents=True, exist_ok=True)
                if not placed.exists():
                    shutil.move(file, placed)
                elif not filecmp.cmp(file, placed, shallow=False):
                    raise UserError(
                        f"{placed} differs from the bundled sample. Choose another --out, or run what is there "
                        f"with: clickalign run {folder / config.name} --out {folder.parent}"
                    )
            except OSError as error:
                raise UserError(
                    f"{folder} cannot be written: {error.strerror}. Choose another --out."
                ) from error
    return folder / config.name
