"""The stage that compares the model with the one that it would replace."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from clickalign.errors import UserError
from clickalign.inspect.evaluate.comparison import compared
from clickalign.inspect.evaluate.queries import Queries
from clickalign.layout import HELD_OUT, METRICS, MODEL, SAMPLES, SUMMARY
from clickalign.model.parser import Parser
from clickalign.model.snapshot import snapshot
from clickalign.run.gate import objections
from clickalign.run.releases import record_of, rival_of, with_held_out
from clickalign.run.work import Work
from clickalign.storage import Location

CHANGE, RECORD = "change.json", "release.json"
SHOWN_CHANGES = 10
_NO_SETTINGS = ("graph", "clicks", "evaluate", "spark")


def compare(work: Work) -> None:
    """Writes the model's record for the next run's gate, and the change since the last: null in a first run."""
    out, drawn = work.folder.parent.parent, work.find(SAMPLES).read_json()
    record = _record(work.config.model_dump(), work.records, work.find(METRICS).read_json())
    (work.folder / RECORD).write_json(record | {"held_out": drawn["held_out"]})
    rival = rival_of(work.find(MODEL), out)
    if rival is None or (before := _as_trained(rival.folder)) is None:
        (work.folder / CHANGE).write_json(None)
        return
    earlier, settings = record_of(rival.identity, out) or _published_record(out), work.config.evaluate
    sets = {HELD_OUT: with_held_out(drawn["held_out"], [earlier])}
    sets |= {name: work.find(f"parses/{name}.json").read_json()["gold"] for name in settings.sets}
    queries = Queries.of_traffic(sets, drawn["traffic"], work.privacy)
    change = compared(before, Parser.load(work.find(MODEL).uri), queries, SHOWN_CHANGES, settings.main_slots)
    gated = earlier.get("settings") == record["settings"]
    found = list(objections(earlier, record, change["sets"])) if gated else []
    (work.folder / CHANGE).write_json(change | {"only_data_changed": gated, "objections": found})


def _record(
    config: Mapping[str, Any], stages: Mapping[str, Any], metrics: Mapping[str, Any]
) -> dict[str, Any]:
    settings = {key: value for key, value in config.items() if key not in _NO_SETTINGS}
    return {
        "settings": hashlib.sha256(json.dumps(settings).encode()).hexdigest(),
        "sizes": {
            "central entities": stages["build"]["counts"]["properties"][config["domain"]["center"]["name"]],
            "clicks that reach the catalog": stages["samples"]["counts"]["clicks"]["reach the catalog"],
        },
        "likely": metrics.get("held_out", {"measures": {}})["measures"].get("likely_right"),
    }


def _published_record(out: Location) -> dict[str, Any]:
    """For a folder whose `stages/` was deleted. A run of the first format has too little to go by."""
    summary = (out / SUMMARY).read_json() if (out / SUMMARY).exists() else {"stages": {}}
    if "samples" not in summary["stages"] or not (out / METRICS).exists():
        return {}
    return _record(summary["config"], summary["stages"], (out / METRICS).read_json())


def _as_trained(folder: Location) -> Parser | None:
    """Without the fixes made since, which the new model is yet to get. None for one that cannot be opened."""
    try:
        return Parser.from_files(snapshot(lambda name: (folder / name).read_bytes()))
    except UserError:
        return None
