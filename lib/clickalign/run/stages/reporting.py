"""The stage that writes the report."""

from typing import Any

import polars as pl

from clickalign.inspect.report.mistakes import mistakes_in
from clickalign.inspect.report.page import funnel, render
from clickalign.inspect.report.relations import describe_relations
from clickalign.layout import METRICS, MINED, REPORT, SAMPLES
from clickalign.run.stages.comparing import CHANGE
from clickalign.run.work import KEPT, Work
from clickalign.storage import Location

SHOWN_ROWS = 15


def report(work: Work) -> None:
    config, metrics = work.config, work.find(METRICS).read_json()
    patterns = work.find(SAMPLES).read_json()["patterns"]
    facts = work.records["build"]["counts"]["properties"]
    uses_phrases = config.examples.phrases > 0 and config.classifier.method == "tagged"
    unreached = pl.DataFrame(work.find("unreached").read_table())
    learned = pl.DataFrame(work.find("learned").read_table())
    sets = {}
    for name, scored in metrics["sets"].items():
        parsed = work.find(f"parses/{name}.json").read_json()
        mistakes = mistakes_in(parsed["gold"], parsed["parses"], list(scored["measures"]))
        sets[name] = scored | mistakes | {"automatic": name == MINED}
    sources = [*config.graph, *config.clicks]
    page = render(
        work.privacy,
        center=work.domain.center.name,
        recipe=config.recipe,
        inputs=[name for s in sources for name in [Location(path).name for path in s.path] or [str(s.table)]],
        steps=funnel(work.records, KEPT),
        relations=describe_relations(patterns, facts, work.domain, uses_phrases),
        unreached=unreached.sort("clicks", "url", descending=[True, False]).head(SHOWN_ROWS).to_dicts(),
        sets=sets,
        held_out=metrics.get("held_out"),
        search=metrics.get("search"),
        learned={kind: _first_rows(learned.filter(kind=kind)) for kind in learned["kind"].unique().sort()},
        outliers=_first_rows(pl.DataFrame(work.find("outliers").read_table())),
        traffic=metrics["traffic"],
        gaps=work.find("gaps.json").read_json(),
        change=work.find(CHANGE).read_json(),
        split=metrics["split"],
    )
    work.write({REPORT: page.encode(errors="replace")})


def _first_rows(table: pl.DataFrame) -> dict[str, Any]:
    return {"total": len(table), "rows": table.head(SHOWN_ROWS).to_dicts()}
