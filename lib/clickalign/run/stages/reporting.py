"""The stage that writes the report."""

import polars as pl

from clickalign.inspect.report.mistakes import mistakes_in
from clickalign.inspect.report.page import funnel, render
from clickalign.inspect.report.relations import describe_relations, top_patterns
from clickalign.run.stages.scoring import MINED
from clickalign.run.work import Work
from clickalign.storage import Location

SHOWN_URLS = 20


def report(work: Work) -> None:
    config, metrics = work.config, work.find("metrics.json").read_json()
    patterns = top_patterns(work.table("queries"))
    facts = work.records["build"]["counts"]["properties"]
    uses_phrases = config.examples.phrases > 0 and config.classifier.method == "tagged"
    unreached = pl.DataFrame(work.find("unreached").read_table())
    sets = {}
    for name, scored in metrics["sets"].items():
        parsed = work.find(f"parses/{name}.json").read_json()
        mistakes = mistakes_in(parsed["gold"], parsed["parses"], list(scored["measures"]))
        sets[name] = scored | mistakes | {"automatic": name == MINED}
    sources = [*config.graph, *config.clicks]
    page = render(
        center=work.domain.center.name,
        recipe=config.recipe,
        inputs=[name for s in sources for name in [Location(path).name for path in s.path] or [str(s.table)]],
        steps=funnel(work.records),
        relations=describe_relations(patterns, facts, work.domain, uses_phrases),
        unreached=unreached.sort("clicks", "url", descending=[True, False]).head(SHOWN_URLS).to_dicts(),
        sets=sets,
        split=metrics["split"],
        off_catalog=metrics.get("unreached"),
    )
    work.write({"report.html": page.encode(errors="replace")})
