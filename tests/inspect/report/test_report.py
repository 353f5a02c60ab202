import json
import shutil
from collections import Counter

import mlflow
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from playwright.sync_api import sync_playwright

from clickalign.config.loading import load_config
from clickalign.inspect.evaluate.labelled import score_parses
from clickalign.inspect.report.mistakes import NONE, mistakes_in
from clickalign.run.stages.reporting import report
from clickalign.run.work import Work
from clickalign.storage import Location

MARKUP = '<img src=x onerror="document.title=1"></td><script>document.title=1</script>{{ 7 * 7 }}'
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def open_page():
    """Opens a file in headless Chromium, and checks that it loads nothing else."""
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)

        def opened(path):
            page, requested = browser.new_page(viewport={"width": 1200, "height": 800}), []
            page.on("request", lambda request: requested.append(request.url))
            page.goto(path.as_uri())
            assert requested == [path.as_uri()]
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
            return page

        yield opened
        browser.close()


def parse(query, slots, implicit):
    places = [{"slot": slot, "start": start, "end": end} for slot, start, end in slots]
    return {"query": query, "slots": places, "explicit": [slot for slot, *_ in slots], "implicit": implicit}


def test_the_page_shows_the_runs_own_counts(open_page, demo_run):
    page, stages = (
        open_page(demo_run / "report.html"),
        json.loads((demo_run / "run.json").read_text())["stages"],
    )
    for reason, count in stages["label"]["counts"]["implicit"].items():
        assert f"{count:,} {reason}" in page.inner_text("#funnel")
    top = pl.read_parquet(demo_run / "datasets/unreached/*.parquet").sort("clicks", descending=True)["url"][0]
    assert page.inner_text("#unreached td") == top
    assert "budget" in page.inner_text("#weak") and "not accuracy" in page.inner_text("#scores")


def test_a_relation_opens_to_its_patterns_and_highlighted_queries(open_page, demo_run):
    director = open_page(demo_run / "report.html").locator("details:has(summary b:text-is('director'))")
    queries = pl.read_parquet(demo_run / "datasets/queries/*.parquet")
    stating = [
        row["pattern"] for row in queries.to_dicts() if "director" in [s["slot"] for s in row["slots"]]
    ]
    asking = pl.read_parquet(demo_run / "datasets/implicit/*.parquet").filter(relation="director")
    assert director.locator("summary .n").all_inner_texts()[1:] == [f"{len(stating):,}", f"{len(asking):,}"]
    mark = director.locator("mark[data-slot=director]").first
    assert not mark.is_visible()
    director.locator("summary").click()
    assert mark.is_visible()
    pattern, count = director.locator("td").all_inner_texts()[:2]
    assert int(count) == Counter(stating)[pattern] == max(Counter(stating).values())


def test_the_report_is_in_mlflow(demo_run, tracking_uri, tmp_path):
    client = mlflow.MlflowClient(tracking_uri)
    experiment = client.get_experiment_by_name("clickalign").experiment_id
    run = client.search_runs([experiment], f"run_name = '{demo_run.name}'")[-1]
    client.download_artifacts(run.info.run_id, "report.html", str(tmp_path))
    assert (tmp_path / "report.html").read_bytes() == (demo_run / "report.html").read_bytes()


def test_queries_urls_and_labels_stay_text_in_a_run_without_a_tagger(
    open_page, spark, demo_run, sample_config, tmp_path
):
    stages = json.loads((demo_run / "run.json").read_text())["stages"]
    config = load_config(sample_config, {"recipe": "pasupat2015"})
    earlier = [Location.of(demo_run / "stages" / record["folder"]) for record in stages.values()]
    work = Work(config, Location.of(tmp_path), earlier, lambda: spark, stages)
    queries = pq.read_table(demo_run / "datasets/queries").slice(0, 300)
    work.save_sample("queries", queries.set_column(0, "query", pa.array([MARKUP] * len(queries))))
    work.save_sample("unreached", pa.table({"url": [MARKUP], "clicks": [1], "queries": [1]}))
    gold, parses = [parse(MARKUP, [(MARKUP, 0, 4)], [MARKUP])], [parse(MARKUP, [], ["movie"])]
    scored = {"queries": 1, "measures": {"relations": score_parses(gold, parses, [])["relations"]}}
    sets = {"dev": scored, "mined": {"queries": 1, "measures": {}}}
    (work.folder / "metrics.json").write_json({"split": "hash", "sets": sets})
    (work.folder / "parses/dev.json").write_json({"gold": gold, "parses": parses})
    report(work)
    page = open_page(tmp_path / "report.html")
    assert page.locator("img, script").count() == 0 and page.title() == "clickalign: movie queries"
    for section in ("#relations", "#unreached", ".matrix", ".errors"):
        assert MARKUP in page.inner_text(section)
    assert page.locator(".matrix").count() == 1 and "uses no phrases" in page.inner_text("#weak")


def test_confusions_pair_each_label_with_what_was_found_in_its_place():
    gold = [
        parse("a b", [("actor", 0, 1)], ["movie"]),
        parse("c d", [("genre", 0, 1)], []),
        parse("e", [], []),
    ]
    found = [
        parse("a b", [("director", 0, 1)], ["movie"]),
        parse("c d", [("genre", 0, 3)], ["movie"]),
        gold[2],
    ]
    mistakes = mistakes_in(gold, found, ["slots", "relations"])
    slots, implicit = (confusion.counts for confusion in mistakes["confusions"].values())
    assert slots == {("actor", "director"): 1, ("genre", NONE): 1, (NONE, "genre"): 1}
    assert implicit == {("movie", "movie"): 1, (NONE, "movie"): 1, (NONE, NONE): 1}
    assert [pair[0]["query"] for pair in mistakes["errors"]] == ["a b", "c d"]
