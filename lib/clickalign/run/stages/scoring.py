"""The stages that score the model. Only the first needs Spark, so a new labelled set is scored without it."""

from functools import cache
from typing import Any

from pyspark.sql import Column
from pyspark.sql import functions as F

from clickalign.formats.labelled import read_labelled
from clickalign.inspect.evaluate.clicks import clicked_query, score_clicks
from clickalign.inspect.evaluate.comparison import dictionary_scores, score, summary
from clickalign.inspect.evaluate.dictionary import dictionary_parse
from clickalign.inspect.evaluate.labelled import as_parse
from clickalign.inspect.evaluate.understanding import Understanding
from clickalign.inspect.report.relations import top_patterns
from clickalign.layout import METRICS, MINED, MODEL, SAMPLES
from clickalign.model.parser import Parse, Parser
from clickalign.pipeline.label.labeller import NO_ENTITY
from clickalign.pipeline.samples import held_out_clicks, traffic_sample
from clickalign.pipeline.spark.batches import collect_rows, sample
from clickalign.pipeline.split import drawn_for_holding_out
from clickalign.pipeline.train.off_domain import is_on_another_subject
from clickalign.run.stages.learning import twin_of
from clickalign.run.work import Work
from clickalign.text.tokens import words_of

# A share of this many queries is known to within two points.
SAMPLE_SIZE = 3_000


def samples(work: Work) -> None:
    """Writes the logged queries that the scores and the report rest on."""
    queries, seed = work.table("queries"), work.config.seed
    held_out = queries.where("held_out")

    def drawn(condition: Column, *columns: str) -> list[Parse]:
        chosen = sample(held_out.where(condition), SAMPLE_SIZE, seed)
        return collect_rows(chosen.select("query", *columns)).sort("query").to_dicts()

    # `learn` holds out by hash, so it has seen most of what a split by date holds out.
    unlearned = drawn_for_holding_out(work.config.label.held_out, seed) | F.lit(not work.config.learn.enabled)
    clicked = held_out_clicks(held_out.where(unlearned), work.table("mined"), SAMPLE_SIZE, seed)
    found = {
        "held_out": [clicked_query(query, clicks) for query, clicks in clicked],
        "traffic": traffic_sample(queries, SAMPLE_SIZE, seed),
        "labelled": drawn(F.col("not_in_slots").isNull(), "slots"),
        "unreached": drawn(F.col("not_in_slots") == NO_ENTITY),
        "patterns": top_patterns(queries),
    }
    (work.folder / SAMPLES).write_json(found)
    reaching = queries.where(F.col("entity").isNotNull()).agg(F.sum("clicks")).collect()[0][0]
    work.counts["clicks"] = {"reach the catalog": round(reaching or 0)}


def evaluate(work: Work) -> None:
    """Writes `metrics.json`, `gaps.json`, and for each set `parses/<set>.json`: its gold, parses and tallies."""
    parser, drawn = Parser.load(work.find(MODEL).uri), work.find(SAMPLES).read_json()
    settings, parse = work.config.evaluate, cache(parser.parse)
    metrics: dict[str, Any] = {"sets": {}, "split": work.find("split.json").read_json()["by"]}

    if gold := drawn["held_out"]:
        twin = twin_of(parser, work)
        measures = score_clicks(gold, [twin.parse(query["query"]) for query in gold], twin)
        metrics["held_out"] = summary(len(gold), measures, dictionary_scores(gold, parser))

    if parser.forecaster and (search := work.find("held_out.json").read_json()["search"])["queries"]:
        metrics["search"] = search

    queries, weights = ([row[key] for row in drawn["traffic"]] for key in ("query", "weight"))
    understanding, parses = Understanding(parser), list(map(parse, queries))
    plain = understanding.measures([dictionary_parse(query, parser) for query in queries], weights)
    metrics["traffic"] = summary(len(queries), understanding.measures(parses, weights), plain)
    (work.folder / "gaps.json").write_json(understanding.gaps(parses, weights, work.privacy))

    sets = {name: list(map(as_parse, read_labelled([path]))) for name, path in settings.sets.items()}
    # Clicks do not say what most queries ask for, so the mined set scores slots alone.
    sets[MINED] = [
        {"query": row["query"], "explicit": [], "implicit": []}
        | {"slots": [{key: slot[key] for key in ("slot", "start", "end")} for slot in row["slots"]]}
        for row in drawn["labelled"]
    ]
    for name, gold in sets.items():
        parses = [parse(query["query"]) for query in gold]
        measures = score(gold, parses, parser, settings.main_slots)
        tallies = {measure: scores["queries"] for measure, scores in measures.items()}
        (work.folder / "parses" / f"{name}.json").write_json(
            {"gold": gold, "parses": parses, "tallies": tallies}
        )
        plain = {} if name == MINED else dictionary_scores(gold, parser, settings.main_slots)
        metrics["sets"][name] = summary(len(gold), measures, plain)

    left = (parse(row["query"]) for row in drawn["unreached"])
    known = parser.lexicon, parser.speech
    if unreached := [each for each in left if is_on_another_subject(words_of(each["corrected"]), *known)]:
        answered = sum(bool(each["implicit"]) for each in unreached)
        metrics["unreached"] = {
            "queries": len(unreached),
            "percent_with_implicit": 100 * answered / len(unreached),
        }
    (work.folder / METRICS).write_json(metrics)
