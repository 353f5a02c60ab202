import json
import shutil
from collections import Counter

import mlflow
import polars as pl
import pyarrow as pa
import pytest
from playwright.sync_api import sync_playwright

from clickalign.config.loading import load_config
from clickalign.inspect.evaluate.labelled import score_parses
from clickalign.inspect.report.mistakes import NONE, mistakes_in
from clickalign.inspect.report.relations import describe_relations
from clickalign.run.stages.reporting import report
from clickalign.run.work import Work
from clickalign.storage import Location
from clickalign.text.privacy import Privacy
from clickalign.text.tokens import words_of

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


def test_the_page_opens_with_the_runs_own_figures(open_page, demo_run):
    page, metrics = open_page(demo_run / "report.html"), json.loads((demo_run / "metrics.json").read_text())
    assert page.locator(".tiles b").all_inner_texts() == [
        f"{metrics['traffic']['measures']['queries_understood']['micro']['f1']:.1f}%",
        f"{metrics['search']['rewritten'] - metrics['search']['plain']:+.1f}",
        f"{metrics['held_out']['measures']['links_right']['micro']['f1']:.1f}%",
        "First model",
    ]


def test_a_relation_that_many_queries_state_has_enough_evidence(sample_config):
    patterns = [{"relation": "genre", "use": "stated", "rank": 1, "total": 4369}]
    described = describe_relations(patterns, {}, load_config(sample_config).domain, uses_phrases=True)
    advice = {row["name"]: row["advice"] for row in described}
    assert advice["genre"] is None and advice["director"]


def test_users_text_stays_text_and_private_words_are_hidden(open_page, demo_run, sample_config, tmp_path):
    stages = json.loads((demo_run / "run.json").read_text())["stages"]
    config = load_config(sample_config, {"recipe": "pasupat2015"})
    earlier = [Location.of(demo_run / "stages" / record["folder"]) for record in stages.values()]
    work, query = Work(config, Location.of(tmp_path), earlier, None, stages), f"{MARKUP} zqnovak"
    work.privacy = Privacy(words_of(MARKUP))
    drawn = work.find("samples.json").read_json()
    drawn["patterns"][0] |= {"pattern": query, "sample": {"query": query, "slots": []}}
    (work.folder / "samples.json").write_json(drawn)
    work.save_sample("unreached", pa.table({"url": [MARKUP], "clicks": [1], "queries": [1]}))
    outlier = {
        "query": query,
        "url": MARKUP,
        "file": "/logs/bots.tsv",
        "day": None,
        "clicks": 9000,
        "counted": 1,
    }
    work.save_sample("outliers", pa.Table.from_pylist([outlier]))
    gold, parses = [parse(query, [(MARKUP, 0, 4)], [MARKUP])], [parse(query, [], ["movie"])]
    metrics = work.find("metrics.json").read_json()
    metrics["sets"] = {"dev": {"queries": 1, "measures": score_parses(gold, parses, [])}}
    (work.folder / "metrics.json").write_json(metrics)
    (work.folder / "parses/dev.json").write_json({"gold": gold, "parses": parses})
    report(work)
    page = open_page(tmp_path / "report.html")
    assert page.locator("img, script").count() == 0 and page.title() == "clickalign: movie queries"
    for section in ("#relations", "#unreached", "#outliers", ".matrix", ".errors"):
        assert MARKUP in page.text_content(section)
    assert "bots.tsv" in page.inner_text("#outliers") and "uses no phrases" in page.inner_text("#weak")
    assert "zq" not in page.content()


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
    mistakes = mistakes_in(gold, found, ["slots", "top_relation"])
    slots, implicit = (confusion.counts for confusion in mistakes["confusions"].values())
    assert slots == {("actor", "director"): 1, ("genre", NONE): 1, (NONE, "genre"): 1}
    assert implicit == {("movie", "movie"): 1, (NONE, "movie"): 1, (NONE, NONE): 1}
    assert [pair[0]["query"] for pair in mistakes["errors"]] == ["a b", "c d"]
