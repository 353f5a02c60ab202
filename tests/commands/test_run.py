import subprocess
import sys

import pytest

from clickalign.cli import COMMANDS

HEAVY = {"pyspark", "mlflow", "pandas", "scipy"}


def command(*arguments):
    """The exit code, the messages, and the packages that were imported."""
    python = [sys.executable, "-X", "importtime", "-m", "clickalign"]
    ended = subprocess.run([*python, *arguments], capture_output=True, text=True)
    lines = ended.stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines if line.startswith("import time:")}
    return ended.returncode, [line for line in lines if not line.startswith("import time:")], imported


@pytest.mark.parametrize("name", COMMANDS)
def test_help_waits_for_no_heavy_library(name):
    code, _, imported = command(name, "--help")
    assert (code, imported & HEAVY) == (0, set())


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("aling.min_score=90", 'did you mean "align"'),
        ("align.min_score=900", "align.min_score: Input should be less than or equal to 100"),
        ("seed", "--set takes KEY=VALUE"),
    ],
)
def test_a_config_error_waits_for_no_heavy_library(sample_config, tmp_path, assignment, message):
    code, (printed,), imported = command("run", sample_config, "--out", tmp_path / "out", "--set", assignment)
    assert (code, imported & HEAVY) == (1, set())
    assert message in printed


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("clicks=absent.tsv", "absent.tsv does not exist"),
        ("clicks={path: clicks.tsv, columns: {url: page}}", 'no column "page"'),
        ("clicks=ftp://files.example/log.tsv", "ftp:// cannot be used"),
    ],
)
def test_a_bad_input_is_refused_before_anything_is_written(sample_config, tmp_path, assignment, message):
    code, (printed,), imported = command("run", sample_config, "--out", tmp_path / "out", "--set", assignment)
    assert (code, imported & {"pyspark", "mlflow"}) == (1, set())
    assert message in printed
    assert not (tmp_path / "out").exists()
