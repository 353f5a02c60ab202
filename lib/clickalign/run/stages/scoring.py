"""The stage that scores the model."""

from typing import Any

from pyspark.sql import functions as F

from clickalign.formats.labelled import read_labelled
from clickalign.inspect.evaluate.labelled import as_parse, score_parses
from clickalign.model.parser import Parse, Parser
from clickalign.pipeline.label.labeller import NO_ENTITY
from clickalign.pipeline.spark.batches import collect_rows, sample
from clickalign.run.work import Work

HELD_OUT_SAMPLE = 10_000
MINED = "mined"


def evaluate(work: Work) -> None:
    """Writes `metrics.json`, and for each set `parses/<set>.json`: the gold, the parses and the tallies."""
    parser = Parser.from_files(lambda name: work.read(f"model/{name}"))
    settings, held_out = work.config.evaluate, work.table("queries").where("held_out")

    def drawn(condition: Any, *columns: Any) -> list[Parse]:
        chosen = sample(held_out.where(condition), HELD_OUT_SAMPLE, work.config.seed)
        return collect_rows(chosen.select("query", *columns)).sort("query").to_dicts()

    sets = {name: list(map(as_parse, read_labelled([path]))) for name, path in settings.sets.items()}
    # Clicks do not say what most queries ask for, so the mined set scores slots alone.
    sets[MINED] = [
        row | {"explicit": [], "implicit": []} for row in drawn(F.col("not_in_slots").isNull(), "slots")
    ]
    metrics: dict[str, Any] = {"sets": {}, "split": work.find("split.json").read_json()["by"]}
    for name, gold in sets.items():
        parses = [parser.parse(query["query"]) for query in gold]
        measures = score_parses(gold, parses, settings.main_slots)
        if parser.tagger is None:
            measures = {measure: scores for measure, scores in measures.items() if measure == "relations"}
        tallies = {measure: scores.pop("queries") for measure, scores in measures.items()}
        (work.folder / "parses" / f"{name}.json").write_json(
            {"gold": gold, "parses": parses, "tallies": tallies}
        )
        metrics["sets"][name] = {"queries": len(gold), "measures": measures}
    if unreached := drawn(F.col("not_in_slots") == NO_ENTITY):
        answered = sum(bool(parser.parse(row["query"])["implicit"]) for row in unreached)
        metrics["unreached"] = {
            "queries": len(unreached),
            "percent_with_implicit": 100 * answered / len(unreached),
        }
    (work.folder / "metrics.json").write_json(metrics)
