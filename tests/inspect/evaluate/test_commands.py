import json
import shutil

import polars as pl
import pytest

from clickalign.cli import main
from clickalign.formats.labelled import read_labelled
from clickalign.text.privacy import STAND_IN


@pytest.fixture
def printed(capsys):
    def command(*arguments):
        capsys.readouterr()
        main([*map(str, arguments), "--format", "json"])
        return json.loads(capsys.readouterr().out)

    return command


@pytest.fixture(scope="module")
def pages(demo_run):
    """Each entity's id and page, by its name. Of namesakes, the most popular."""
    entities, urls = (
        pl.read_parquet(demo_run / f"datasets/{name}/*.parquet") for name in ("entities", "urls")
    )
    listed = entities.join(urls, "entity").filter(pl.col("url") != pl.col("entity"))
    return {
        row["name"]: (row["entity"], f"https://{row['url']}") for row in listed.sort("popularity").to_dicts()
    }


def scores(scored, side="measures"):
    return {name: round(each["micro"]["f1"]) for name, each in scored[side].items()}


def test_links_agree_when_a_well_clicked_result_has_them_all(printed, demo_run, pages, write):
    clicks = [
        ("who directed titanic", "James Cameron", 9),
        ("james cameron avatar", "Avatar", 9),
        ("who directed inception", "Avatar", 9),
        ("who directed inception", "Inception", 1),
        ("what is it", "Avatar", 9),
    ]
    rows = [f"{query},{pages[name][1]}?utm_source=x,{count}" for query, name, count in clicks]
    log = write("log.csv", "\n".join(["query,url,clicks", *rows, "kettle,https://other.example/,5"]))
    scored = printed("evaluate", "--model", demo_run / "model", log)["sets"]["log.csv"]
    assert scored["queries"] == 4
    expected = {"links_right": 50, "links_wrong": 25, "queries_understood": 75, "words_understood": 100}
    assert scores(scored).items() >= expected.items()
    assert scores(scored, "dictionary").items() >= expected.items()


def test_a_model_away_from_its_run_needs_the_run_for_pages(printed, demo_run, pages, write, tmp_path):
    model = shutil.copytree(demo_run / "model", tmp_path / "copy")
    log = write("log.csv", f"query,url\navatar,{pages['Avatar'][1]}\n")
    with pytest.raises(SystemExit, match="name the model's run with --run"):
        printed("evaluate", "--model", model, log)
    assert (
        scores(printed("evaluate", "--model", model, "--run", demo_run, log)["sets"]["log.csv"])[
            "links_right"
        ]
        == 100
    )


def test_judged_results_count_as_clicked(printed, demo_run, pages, write):
    judged = write(
        "judged.jsonl",
        [{"query": query, "relevant": [pages["Avatar"][0]]} for query in ("avatar", "titanic")],
    )
    found = scores(printed("evaluate", "--model", demo_run / "model", judged)["sets"]["judged.jsonl"])
    assert (found["links_right"], found["links_wrong"], found["likely_right"]) == (50, 50, 50)


def test_without_a_file_the_scores_are_the_runs_own(printed, demo_run):
    found = printed("evaluate", "--model", demo_run / "model")["sets"]["held-out clicks"]
    own = json.loads((demo_run / "metrics.json").read_text())["held_out"]
    assert found["measures"]["links_right"] == own["measures"]["links_right"]
    assert "likely_right" not in found["measures"]


def test_changed_parses_come_most_searched_first_with_private_words_masked(
    printed, demo_run, pages, write, tmp_path
):
    fixed = shutil.copytree(demo_run / "model", tmp_path / "fixed")
    main(["fix", "--model", str(fixed), "never", "titanic"])
    clicks = [("titanic for zqnovak", "Titanic", 1), ("titanic cast", "Titanic", 7), ("avatar", "Avatar", 50)]
    log = write(
        "log.csv", "query,url,clicks\n" + "".join(f"{q},{pages[name][1]},{n}\n" for q, name, n in clicks)
    )
    found = printed("compare", demo_run / "model", fixed, log)
    assert [row["query"] for row in found["changes"]["most_searched"]] == [
        "titanic cast",
        f"titanic for {STAND_IN}",
    ]
    assert "zqnovak" not in json.dumps(found)
    assert found["changes"]["percent_of_searches"] == pytest.approx(100 * 8 / 58)
    links = found["sets"]["log.csv"]["measures"]["links_right"]
    assert (
        links["low"] <= links["gain"] == pytest.approx(links["after"] - links["before"]) and links["gain"] < 0
    )


@pytest.mark.parametrize(("pick", "name"), [("traffic", "labels.xlsx"), ("doubtful", "labels.csv")])
def test_an_unedited_review_agrees_with_its_model(printed, demo_run, tmp_path, pick, name):
    model, sheet, second = str(demo_run / "model"), str(tmp_path / name), str(tmp_path / "more.tsv")
    command = ["review", "--model", model, "--pick", pick, "--size", "40"]
    main([*command, "--out", sheet])
    scored = printed("evaluate", "--model", model, sheet)["sets"][name]
    assert scored["queries"] == 40
    assert scores(scored)["slots"] == scores(scored)["top_relation"] == 100
    with pytest.raises(SystemExit, match="may hold someone's labels"):
        main([*command, "--out", sheet])
    main([*command, "--out", second, "--skip", sheet])
    assert len({each.query for each in read_labelled([sheet, second])}) == 80


def test_no_phone_number_or_url_of_a_log_reaches_a_review(demo_run, pages, write, tmp_path):
    rows = "".join(f"{query}\t{pages['Avatar'][1]}\t50\n" for query in ("avatar", "call 415 555 0134"))
    log, sheet = write("clicks.txt", f"query\turl\tclicks\n{rows}"), str(tmp_path / "labels.csv")
    main(["review", "--model", str(demo_run / "model"), "--out", sheet, str(log)])
    assert [each.query for each in read_labelled([sheet])] == ["avatar"]
