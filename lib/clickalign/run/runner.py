"""Running the stages that are out of date, and publishing the results."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, partial
from importlib.metadata import version
from typing import Any

from pyspark.sql import SparkSession

from clickalign.config.settings import Config
from clickalign.config.sources import Source
from clickalign.errors import UserError
from clickalign.formats.labelled import read_labelled
from clickalign.layout import CANDIDATE, FORMAT_VERSION, METRICS, MODEL, PREVIOUS, SUMMARY
from clickalign.pipeline.spark.session import is_connect, start_spark
from clickalign.run import folder, releases
from clickalign.run.faults import explained, require_shared
from clickalign.run.gate import Refused
from clickalign.run.lock import locked, notes
from clickalign.run.plan import Stage, fingerprint, plan
from clickalign.run.progress import stage_progress
from clickalign.run.publishing import publish
from clickalign.run.stages.comparing import CHANGE, RECORD
from clickalign.run.store import warm_up
from clickalign.run.work import Work, release_memory
from clickalign.storage import Location, known_fingerprints

COMPRESSION_RATIO = 4
FINGERPRINTS = "stages/fingerprints.json"


@dataclass
class Run:
    config: Config
    started: float = field(default_factory=time.time)
    inputs: dict[str, list[Any]] = field(default_factory=dict)
    folders: dict[str, Location] = field(default_factory=dict)
    records: dict[str, dict[str, Any]] = field(default_factory=dict)
    """For each finished stage: `seconds`, `counts`, and whether it was `reused`."""
    results: dict[str, Location] = field(default_factory=dict)
    """What is published, by its place in the output folder."""
    gate: str | None = None
    """Where the model met a published one: "passed", "refused", "forced" or "settings changed"."""

    @property
    def change(self) -> dict[str, Any] | None:
        """From the model before to this run's."""
        return (self.folders["compare"] / CHANGE).read_json() if "compare" in self.folders else None

    @property
    def metrics(self) -> dict[str, Any]:
        return self.results[METRICS].read_json() if METRICS in self.results else {}

    def summary(self) -> dict[str, Any]:
        return {
            "format": FORMAT_VERSION,
            "version": version("clickalign"),
            # Spark's own settings may hold credentials.
            "config": self.config.model_dump(exclude={"spark"}),
            "inputs": self.inputs,
            "results": list(self.results),
            "gate": self.gate,
            "stages": {
                name: record | {"folder": self.folders[name].name} for name, record in self.records.items()
            },
        }


def prepare(config: Config, out: Location | None = None) -> Run:
    """For a config that passed `check_inputs`. A faulty file of labels is refused before anything is written."""
    labelled = config.examples.labelled
    read_labelled([*config.evaluate.sets.values(), *(labelled.path if labelled else [])])
    if out and (out / FINGERPRINTS).exists():
        known_fingerprints.update((out / FINGERPRINTS).read_json())
    return Run(config, inputs={path: fingerprint(path) for stage in plan(config) for path in stage.files})


def run_and_publish(run: Run, out: Location, until: str | None = None, force: bool = False) -> None:
    """Raises `Refused` when the gate keeps the published model, unless `force` is set."""
    with opened(out):
        # No model is published without passing the gate.
        run_stages(run, out, "compare" if until in ("model", "evaluate") else until)
        if MODEL in run.results:
            _pass_gate(run, out, force)
        publish(out, run.results, run.summary(), before_model=partial(_make_way, run, out))
        if MODEL in run.results:
            (out / CANDIDATE).remove()
        folder.prune(out, run.folders, keep=run.folders.values())


def _pass_gate(run: Run, out: Location, force: bool) -> None:
    model, change = run.results[MODEL], run.change or {"objections": [], "only_data_changed": False}
    rival = releases.rival_of(model, out)
    if rival and rival.published:
        objections = change["objections"]
        if releases.record_of(releases.identity_of(model), out).get("withdrawn"):
            objections = ["`clickalign rollback` withdrew this very model"]
        if objections and not force:
            _refuse(run, out, objections)
        run.gate = "forced" if objections else "passed" if change["only_data_changed"] else "settings changed"


def _make_way(run: Run, out: Location) -> None:
    if run.gate:
        releases.set_aside(releases.held_in(out), out, PREVIOUS)
    releases.remember(
        out, run.results[MODEL], (run.folders["compare"] / RECORD).read_json() | {"withdrawn": False}
    )


def _refuse(run: Run, out: Location, objections: list[str]) -> None:
    run.gate = "refused"
    releases.set_aside(run.results, out, CANDIDATE)
    if (out / SUMMARY).exists():
        published = [
            out / "stages" / each["folder"] for each in (out / SUMMARY).read_json()["stages"].values()
        ]
        folder.prune(out, run.folders, keep=[*published, *run.folders.values()])
    raise Refused(
        f"The new model was not published: {'; '.join(objections)}. {out / MODEL} is as it was, and the new one "
        f"is in {out / CANDIDATE}. Check the inputs, or run again with --force to publish it."
    )


def left_over(run: Run, out: Location) -> list[str]:
    """Results that an earlier run published, and that this one stopped short of."""
    names = (name for stage in plan(run.config) for name in stage.publishes)
    return [name for name in names if name not in run.results and (out / name).exists()]


@contextmanager
def opened(out: Location) -> Iterator[None]:
    folder.claim(out)
    with explained(f"while writing to {out}"), locked(out):
        yield


def run_stages(run: Run, out: Location, until: str | None = None) -> None:
    """A stage's folder is named after all that it depends on, and counts once `stage.json` is in it."""

    @cache
    def session() -> SparkSession:
        sources: list[Source] = [*run.config.graph, *run.config.clicks]
        if is_connect():
            raise UserError(
                "A run needs a classic Spark session, and this is Spark Connect. Unset SPARK_REMOTE."
            )
        tables = any(source.table for source in sources)
        spark = start_spark(run.config.spark, input_bytes(run.inputs), tables, meanwhile=warm_up)
        firsts = [Location(run.inputs[path][0][0]) for source in sources for path in source.path]
        require_shared(spark, [*notes(out), *firsts])
        return spark

    files = (file[0] for files in run.inputs.values() for file in files)
    (out / FINGERPRINTS).write_json(
        {file: known_fingerprints[file] for file in files if file in known_fingerprints}
    )
    keys: dict[str, str] = {}
    for stage in plan(run.config):
        if stage.name == "compare":
            rival = releases.rival_of(run.results[MODEL], out)
            stage = replace(stage, settings=[rival and rival.identity])
        keys[stage.name] = stage.key(keys, run.inputs)
        place = out / "stages" / f"{stage.name}-{keys[stage.name]}"
        reused = (place / "stage.json").exists()
        with stage_progress(stage.name, reused):
            if not reused:
                _execute(stage, run, place, session)
        run.folders[stage.name] = place
        run.records[stage.name] = (place / "stage.json").read_json() | {"reused": reused}
        run.results |= {name: place / name.rpartition("/")[2] for name in stage.publishes}
        if stage.name == until:
            break


def input_bytes(inputs: dict[str, list[Any]]) -> int:
    """About how large the fingerprinted files are once unpacked."""
    packed = (".gz", ".bz2", ".zst", ".parquet")
    files = (file for files in inputs.values() for file in files)
    return sum(size * (COMPRESSION_RATIO if name.endswith(packed) else 1) for name, size, _ in files)


def _execute(stage: Stage, run: Run, place: Location, session: Callable[[], SparkSession]) -> None:
    @cache
    def own_session() -> SparkSession:
        """Spark starts when a stage first asks for it."""
        session().sparkContext.setJobGroup(stage.name, stage.name)
        return session()

    place.remove()
    started, work = time.time(), Work(run.config, place, list(run.folders.values()), own_session, run.records)
    with explained(f"in stage {stage.name}"):
        stage.run(work)
    release_memory()
    if changed := [path for path in stage.files if fingerprint(path) != run.inputs[path]]:
        raise UserError(f"{changed[0]} changed while it was being read. Run again when it is complete.")
    (place / "stage.json").write_json({"seconds": round(time.time() - started, 2), "counts": work.counts})
