"""clickalign rollback DIR"""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="the output folder of a run")


def main(arguments: argparse.Namespace) -> None:
    from clickalign.errors import UserError
    from clickalign.layout import CANDIDATE, MARKER, MODEL
    from clickalign.run.lock import locked
    from clickalign.run.releases import roll_back
    from clickalign.storage import Location

    out = Location.of(arguments.folder)
    if not (out / MARKER).exists():
        raise UserError(
            f"{out} is no run's output folder. Give the folder that `clickalign run --out` wrote."
        )
    with locked(out):
        roll_back(out)
    print(f"{out / MODEL} is the model before again. The withdrawn one is in {out / CANDIDATE}.", flush=True)

    from clickalign.run.store import if_store_answers, tracked

    with if_store_answers(), tracked(f"{out.name} rollback"):
        import mlflow

        mlflow.set_tag("gate", "rolled back")
