"""Recording runs in MLflow. It happens last, so a store that is down costs no finished work."""

import hashlib
import json
import re
import tempfile
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from clickalign.run.progress import console
from clickalign.run.runner import Run
from clickalign.run.store import if_store_answers, tracked
from clickalign.storage import Location


def record(
    run: Run, name: str, parent: str | None = None, failure: str | None = None, model: Location | None = None
) -> None:
    """Parameters, input fingerprints, counts, timings, metrics, the gate's comparison, the report and the model."""
    summary = run.summary()
    with if_store_answers(), tracked(name, parent) as run_id, tempfile.TemporaryDirectory() as scratch:
        import mlflow

        settings = {
            key: value for key, value in summary["config"].items() if key not in ("domain", "language")
        }
        parameters = dict(_flat(settings)) | {
            key: _hash(summary["config"][key]) for key in ("domain", "language")
        }
        parameters |= {
            f"input.{i}.{Location(path).name}": _hash(run.inputs[path]) for i, path in enumerate(run.inputs)
        }
        mlflow.log_params({_as_key(key): str(value)[:5000] for key, value in parameters.items()})
        # Before the metrics, each of which MLflow would otherwise look up and log again for the model.
        logged = _log_model(run, model, Path(scratch)) if model else None
        metrics = {_as_key(key): value for key, value in figures(run).items()}
        mlflow.log_metrics(metrics, model_id=logged.model_id if logged else None)
        mlflow.log_dict(summary, "run.json")
        for result in {"metrics.json", "report.html"} & run.results.keys():
            run.results[result].copy_to(Location.of(scratch) / result)
            mlflow.log_artifact(f"{scratch}/{result}")
        if change := run.change:
            mlflow.log_dict(change, "change.json")
        if run.gate:
            mlflow.set_tag("gate", run.gate)
        if failure:
            mlflow.set_tag("failure", failure)
            mlflow.end_run("FAILED")
        elif parent is None:
            console.print(f"  MLflow run {run_id}" + (f", model {logged.model_uri}" if logged else ""))


def _log_model(run: Run, model: Location, scratch: Path) -> Any:
    """The input example is made of the domain's noun, so it gives away no logged query."""
    from clickalign.serve.pyfunc import log_model

    model.copy_to(Location.of(scratch / "model"))
    center = run.config.domain.center
    return log_model(scratch / "model", (center.nouns or [center.name])[:1])


def figures(run: Run) -> dict[str, float]:
    """Every number of a run by a dotted name, such as `test.relations.f1` or `test.slots.brand.recall`."""
    found: dict[str, Any] = {"seconds": {name: record["seconds"] for name, record in run.records.items()}}
    found["seconds"]["run"] = time.time() - run.started
    found["count"] = {name: record["counts"] for name, record in run.records.items()}
    metrics = run.metrics
    for name, scored in metrics.get("sets", {}).items():
        found[name] = {
            measure: scores["labels"] | scores["micro"] for measure, scores in scored["measures"].items()
        }
    for name in {"held_out", "traffic"} & metrics.keys():
        found[name] = _shares(metrics[name]["measures"]) | {
            "dictionary": _shares(metrics[name]["dictionary"])
        }
    if search := metrics.get("search"):
        found["search"] = {name: search[name] for name in ("queries", "plain", "rewritten", "weights")}
        found["search"]["gain"] = search["rewritten"] - search["plain"]
    if change := run.change:
        found["change"] = {name: compared["measures"] for name, compared in change["sets"].items()}
        found["change"]["percent_of_searches"] = change["changes"]["percent_of_searches"]
    return dict(_flat(found | {"unreached": metrics.get("unreached", {})}))


def _shares(measures: Mapping[str, Any]) -> dict[str, float]:
    return {name: scores["micro"]["f1"] for name, scores in measures.items()}


def _flat(content: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in content.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _as_key(name: str) -> str:
    return re.sub(r"[^\w. -]", "_", name)[:240]


def _hash(content: Any) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]
