"""The stage that compares the model with the one that it would replace."""

import hashlib
from collections.abc import Iterable
from typing import Any

from clickalign.errors import UserError
from clickalign.inspect.evaluate.comparison import compared
from clickalign.inspect.evaluate.queries import Queries
from clickalign.layout import HELD_OUT, METRICS, MODEL, SAMPLES
from clickalign.model.parser import Parse, Parser
from clickalign.run.gate import objections
from clickalign.run.releases import record_of, rival_of
from clickalign.run.work import Work
from clickalign.storage import Location

CHANGE, RECORD = "change.json", "release.json"
SHOWN_CHANGES = 10


def compare(work: Work) -> None:
    """Writes the model's record for the next run's gate, and the change since the last: null in a first run."""
    out, drawn, record = work.folder.parent.parent, work.find(SAMPLES).read_json(), _record(work)
    (work.folder / RECORD).write_json(record | {"held_out": drawn["held_out"]})
    rival = rival_of(work.find(MODEL), out)
    if rival is None or (before := _as_trained(rival.folder)) is None:
        (work.folder / CHANGE).write_json(None)
        return
    earlier, settings = record_of(rival.identity, out), work.config.evaluate
    # A truncated catalog or an empty day also empties the new run's held-out clicks, so the earlier run's count too.
    sets = {HELD_OUT: _merged([*earlier.get("held_out", ()), *drawn["held_out"]])}
    sets |= {name: work.find(f"parses/{name}.json").read_json()["gold"] for name in settings.sets}
    queries = Queries.of_traffic(sets, drawn["traffic"], work.privacy)
    change = compared(before, Parser.load(work.find(MODEL).uri), queries, SHOWN_CHANGES, settings.main_slots)
    gated = earlier.get("settings") == record["settings"]
    found = list(objections(earlier, record, change["sets"])) if gated else []
    (work.folder / CHANGE).write_json(change | {"only_data_changed": gated, "objections": found})


def _record(work: Work) -> dict[str, Any]:
    settings = work.config.model_dump_json(exclude={"graph", "clicks", "evaluate", "spark"})
    held_out = work.find(METRICS).read_json().get("held_out", {"measures": {}})
    return {
        "settings": hashlib.sha256(settings.encode()).hexdigest(),
        "sizes": {
            "central entities": work.records["build"]["counts"]["properties"][work.domain.center.name],
            "clicks that reach the catalog": work.records["samples"]["counts"]["clicks"]["reach the catalog"],
        },
        "likely": held_out["measures"].get("likely_right"),
    }


def _as_trained(folder: Location) -> Parser | None:
    """Without the fixes made since, which the new model is yet to get. None for one that cannot be opened."""
    try:
        return Parser.from_files(lambda name: (folder / name).read_bytes())
    except UserError:
        return None


def _merged(gold: Iterable[Parse]) -> list[Parse]:
    clicked: dict[str, set[str]] = {}
    for query in gold:
        clicked.setdefault(query["query"], set()).update(query["clicked"])
    return [{"query": query, "clicked": sorted(entities)} for query, entities in sorted(clicked.items())]
