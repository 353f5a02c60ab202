"""clickalign demo [--out DIR]"""

import argparse
import filecmp
import shutil
import tempfile
from pathlib import Path

from clickalign.commands.parse import readable
from clickalign.commands.run import run_config
from clickalign.errors import UserError
from clickalign.uris import local_path

QUERIES = [
    "who played jake sully in avatar",
    "Who directed Titanic?",
    "science fiction films by ridley scott",
    "how much did jurassic park earn",
    "cheap kettle near me",
]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", default="clickalign-demo", metavar="DIR", help="default: %(default)s")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="override a setting")


def main(arguments: argparse.Namespace) -> None:
    from clickalign import Parser

    out = local_path(arguments.out)
    config = _place_sample(out / "sample")
    print(f"Fifty real films and a generated click log are in {config.parent}.\n", flush=True)
    run_config(config, str(out), arguments.set)
    parser = Parser.load(out / "model")
    for query in QUERIES:
        print(f"\n{readable(parser.parse(query))}")
    print(f'\nTry your own: clickalign parse --model {out / "model"} "who wrote inception"')


def _place_sample(folder: Path) -> Path:
    """Files that are already there stay as they are, so a second demo reuses stages and loses no edit."""
    from clickalign.examples.movies.sample import write_sample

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
