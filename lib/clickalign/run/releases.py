"""The models that an output folder holds: the published one, the one before, and one set aside."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from clickalign.errors import UserError
from clickalign.layout import CANDIDATE, METRICS, MODEL, PREVIOUS, REPORT
from clickalign.model.fixes import FIXES_FILE
from clickalign.model.manifest import MANIFEST
from clickalign.model.reading import Parse
from clickalign.run.publishing import copy_model, model_files
from clickalign.storage import Location

RECORDS = "stages/releases.json"
"""For each model, what the gate needs of the run that made it. It holds logged queries."""


class Rival(NamedTuple):
    """The model that a run's is compared with."""

    folder: Location
    identity: str
    published: bool


def identity_of(model: Location) -> str | None:
    files = model_files(model)
    return hashlib.sha256(files[MANIFEST]).hexdigest()[:16] if files else None


def rival_of(model: Location, out: Location) -> Rival | None:
    """The published model or, where this one is published already, the one that it replaced."""
    own = identity_of(model)
    for folder in (out / MODEL, out / PREVIOUS / MODEL):
        if (identity := identity_of(folder)) not in (None, own):
            return Rival(folder, str(identity), published=folder == out / MODEL)
        if identity is None:
            break
    return None


def record_of(identity: str | None, out: Location) -> dict[str, Any]:
    return _records(out).get(identity or "", {})


def with_held_out(gold: list[Parse], records: Iterable[Mapping[str, Any]]) -> list[Parse]:
    """Adds other runs' held-out clicks, since a truncated catalog or an empty day also empties its own run's."""
    clicked: dict[str, set[str]] = {}
    for query in [*gold, *(query for record in records for query in record.get("held_out", ()))]:
        clicked.setdefault(query["query"], set()).update(query["clicked"])
    return [{"query": query, "clicked": sorted(entities)} for query, entities in sorted(clicked.items())]


def remember(out: Location, model: Location, record: dict[str, Any]) -> None:
    """Adds to a model's record, and forgets the models that the folder no longer holds."""
    identity, records = identity_of(model), _records(out)
    held = {identity_of(place / MODEL) for place in (out, out / PREVIOUS, out / CANDIDATE)}
    kept = {name: each for name, each in records.items() if name in held}
    (out / RECORDS).write_json(kept | {identity: records.get(identity or "", {}) | record})


def set_aside(results: dict[str, Location], out: Location, name: str) -> None:
    """Copies a model with its scores, its report and today's fixes, so that it can be tried as it would serve."""
    _copy(results, out / name)
    _mirror(out / MODEL / FIXES_FILE, out / name / MODEL / FIXES_FILE)


def _copy(results: dict[str, Location], target: Location) -> None:
    copy_model(results[MODEL], target / MODEL)
    for name in (METRICS, REPORT):
        _mirror(results.get(name), target / name)


def _mirror(source: Location | None, target: Location) -> None:
    if source and source.exists():
        target.replace_bytes(source.read_bytes())
    else:
        target.remove()


def held_in(folder: Location) -> dict[str, Location]:
    return {name: folder / name for name in (MODEL, METRICS, REPORT)}


def roll_back(out: Location) -> None:
    """The withdrawn model becomes the candidate, which only --force publishes again."""
    if not identity_of(out / PREVIOUS / MODEL):
        raise UserError(
            f"{out} has no model to go back to. It keeps one, in {PREVIOUS}/, from its second model on."
        )
    if identity_of(out / MODEL) not in (None, identity_of(out / PREVIOUS / MODEL)):
        set_aside(held_in(out), out, CANDIDATE)
        remember(out, out / MODEL, {"withdrawn": True})
    _copy(held_in(out / PREVIOUS), out)
    (out / PREVIOUS).remove()


def _records(out: Location) -> dict[str, dict[str, Any]]:
    return (out / RECORDS).read_json() if (out / RECORDS).exists() else {}
