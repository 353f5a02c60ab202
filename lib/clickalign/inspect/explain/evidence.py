"""What a run's log says of one query: its clicks, the entities that they reach, and the labels that follow."""

from typing import Any

import polars as pl
import pyarrow.compute as pc

from clickalign.config.sources import ClickColumns
from clickalign.formats.clicks import clean_clicks
from clickalign.formats.privacy import HOLDS_NUMBER
from clickalign.inspect.finished import FinishedRun, Row
from clickalign.text.format1 import stored_text
from clickalign.text.tokens import normalise

DATASETS = ("explicit", "implicit", "slots")


def evidence_for(query: str, run: FinishedRun) -> dict[str, Any]:
    """Has `absent`, the reason, for a query that the run did not keep."""
    text = stored_text(query) if run.summary["format"] == 1 else normalise(query)
    its_own = pc.field("text") == text
    labelled = next(run.rows("label", "queries", its_own), None) if text else None
    if labelled is None:
        return {"absent": _why_absent(query, run)}
    clicks = run.rows("clicks", "log", its_own, ["url", "clicks"])
    pairs = sorted(
        run.rows("align", "aligned", its_own & pc.field("entity").is_valid()),
        key=lambda pair: (-pair["weight"], pair["entity"]),
    )
    wanted = pc.field("entity").isin([pair["entity"] for pair in pairs] or [""])
    names = {row["entity"]: row["name"] for row in run.rows("build", "entities", wanted, ["entity", "name"])}
    trained = run.rows("examples", "examples", its_own & (pc.field("origin") != "refilled"), ["origin"])
    return {
        "logged_as": labelled["query"],
        "clicks": sorted(clicks, key=lambda click: (-click["clicks"], click["url"])),
        "entities": [_entity(pair, names, text.split(" ")) for pair in pairs],
        "slots": [
            {
                "slot": slot["slot"],
                "text": labelled["query"][slot["start"] : slot["end"]],
                "value": slot["value"],
            }
            for slot in labelled["slots"]
        ],
        "asked": labelled["asked"] and {key: labelled["asked"][key] for key in ("relation", "entity")},
        "dropped": {name: labelled[f"not_in_{name}"] for name in DATASETS},
        "held_out": labelled["held_out"],
        "example_origins": sorted({row["origin"] for row in trained}),
    }


def _entity(pair: Row, names: dict[str, str], words: list[str]) -> Row:
    matches = [
        {"text": " ".join(words[match["first"] : match["last"]])}
        | {key: match[key] for key in ("relation", "name", "score")}
        for match in pair["matches"]
    ]
    kept = {key: pair[key] for key in ("entity", "url", "source", "weight")}
    return kept | {"name": names[pair["entity"]], "matches": matches}


def _why_absent(query: str, run: FinishedRun) -> str:
    """A dropped row keeps no text, so the reader's checks are put to the query anew."""
    typed = query.encode(errors="replace").decode()
    row = {"query": typed, "url": "https://page.example/", "_place": None, "_dropped": None}
    rows = pl.DataFrame([row], dict.fromkeys(row, pl.String))
    checked = clean_clicks(rows, ClickColumns(query="query", url="url"), None, None).row(0, named=True)
    if reason := checked["dropped"] or (checked["number"] and HOLDS_NUMBER):
        return f"a run drops such a query as it reads the log ({reason})"
    least = run.summary["config"]["min_clicks"]
    cause = (
        f"it has fewer clicks than min_clicks ({least})"
        if least > 1
        else "none of its rows has a usable click"
    )
    return f"the log does not have it, or {cause}"
