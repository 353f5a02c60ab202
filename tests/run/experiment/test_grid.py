import json
import shutil
from pathlib import Path

import mlflow
import pytest

from clickalign import Parser
from clickalign.cli import main
from clickalign.errors import UserError
from clickalign.run.experiment.grid import load_grid

GRIDS = Path(__file__).parents[3] / "conf/grids"
LABELLED = [
    {"query": f"{start} {title}", "explicit": ["movie"], "implicit": [asked],
     "slots": [{"slot": "movie", "start": len(start) + 1, "end": len(start) + 1 + len(title)}]}
    for start, asked in [("who directed", "director"), ("zorp of", "budget")]
    for title in ("avatar", "titanic", "jaws", "inception", "the matrix", "alien")
]  # fmt: skip


def test_the_shipped_grids_hold_every_row_of_both_papers():
    rows = {path.stem: len(load_grid(path, {}).rows) for path in GRIDS.glob("*.yaml")}
    assert (rows["pasupat2015"], rows["tur2012"]) == (1 + 2 * (12 + 2 + 1), 2 * 6)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("[{name: a}, {name: a}]", 'two rows named "a"'),
        ("[{name: a, against: b}]", "no earlier row"),
        ("[{name: a, vary: {tagger.dropout: [0, 7]}}]", 'row "a, dropout=7": .*tagger.dropout'),
    ],
)
def test_a_wrong_row_is_refused_before_any_runs(sample_config, tmp_path, rows, message):
    (tmp_path / "grid.yaml").write_text(f"config: {sample_config}\nrows: {rows}")
    with pytest.raises(UserError, match=message):
        load_grid(tmp_path / "grid.yaml", {})


def test_rows_share_stages_and_are_compared_as_nested_runs(demo_run, sample_config, tmp_path, capsys):
    out, labelled = shutil.copytree(demo_run, tmp_path / "out"), tmp_path / "labelled.jsonl"
    labelled.write_text("\n".join(map(json.dumps, LABELLED)))
    (tmp_path / "papers.yaml").write_text(f"""
        config: {sample_config}
        set:
          evaluate.sets: {{own: {labelled}}}
          examples: {{max_mined: 400, clean: false, refilled: 0, phrases: 0, off_domain: 0}}
          tagger.enabled: false
          classifier.max_examples: 1000
          classifier.l2: 0.1
        rows:
          - {{name: Majority, set: {{classifier.method: majority}}}}
          - {{name: Combined, set: {{classifier.method: combined}}, against: Majority}}
          - name: Semi-supervised and adapted
            set:
              classifier.method: combined
              examples.labelled.path: {labelled}
              tagger.enabled: true
              tagger.adaptation.sentences: {labelled}
            against: Combined
    """)
    before = set((out / "stages").glob("mine-*"))
    main(["experiment", str(tmp_path / "papers.yaml"), "--out", str(out)])

    assert set((out / "stages").glob("mine-*")) == before
    majority, combined, taught = json.loads((out / "comparison.json").read_text())["grids"]["papers"]
    scores = [row["figures"]["own.relations.f1"] for row in (majority, combined, taught)]
    assert scores[0] < scores[1] < scores[2]
    gain, low, high = combined["gains"]["own.relations.f1"]
    assert gain == pytest.approx(scores[1] - scores[0]) and 0 < low <= gain <= high
    assert f"{gain:+.1f}" in capsys.readouterr().out
    assert list(Parser.load(taught["models"][0]).parse("zorp of up")["implicit"]) == ["budget"]

    runs = mlflow.search_runs(search_all_experiments=True, output_format="list")
    (parent,) = [run.info.run_id for run in runs if run.info.run_name == "papers"]
    assert sum(run.data.tags.get("mlflow.parentRunId") == parent for run in runs) == 3
