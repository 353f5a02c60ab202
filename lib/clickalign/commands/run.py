"""clickalign run CONFIG --out DIR"""

import argparse
from pathlib import Path


def add_config_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", required=True, metavar="DIR", help="the output folder, by path or URI")
    parser.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="override a setting, as in seed=2"
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("config", metavar="CONFIG", help="the YAML config")
    add_config_arguments(parser)
    parser.add_argument(
        "--until", choices=["build", "mine", "label", "model", "evaluate"], help="stop after this stage"
    )
    parser.add_argument(
        "--force", action="store_true", help="publish the model even if the gate finds it worse"
    )


def main(arguments: argparse.Namespace) -> None:
    run_config(Path(arguments.config), arguments.out, arguments.set, arguments.until, arguments.force)


def run_config(
    path: Path, folder: str, assignments: list[str], until: str | None = None, force: bool = False
) -> None:
    from clickalign.config.loading import load_config, parse_overrides

    config = load_config(path, parse_overrides(assignments))

    from clickalign.setup.preflight import check_inputs

    check_inputs(config)

    # These load Spark's libraries, which takes seconds.
    from clickalign.run.progress import console, print_summary
    from clickalign.run.runner import left_over, prepare, run_and_publish
    from clickalign.run.tracking import record
    from clickalign.storage import Location

    out = Location.of(folder)
    run = prepare(config, out)
    try:
        run_and_publish(run, out, until, force)
    except Exception as error:
        if run.gate == "refused":
            print_summary(run.records, run.metrics, run.change)
        if run.records:
            record(run, out.name, failure=str(error)[:1000])
        raise
    print_summary(run.records, run.metrics, run.change)
    console.print(
        f"\n  Wrote {', '.join(dict.fromkeys(name.partition('/')[0] for name in run.results))} to {out}"
    )
    if run.gate:
        console.print(f"  Gate: {run.gate}. `clickalign rollback {out}` goes back to the model before.")
    if older := left_over(run, out):
        console.print(f"  Left as an earlier run wrote them: {', '.join(older)}")
    record(run, out.name, model=out / "model" if "model" in run.results else None)
