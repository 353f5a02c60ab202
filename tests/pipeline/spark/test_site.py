from pathlib import Path

import pytest

from clickalign.pipeline.spark.shipping import submit_command

PROFILES = Path(__file__).parents[3] / "conf"


@pytest.fixture
def options(tmp_path, monkeypatch):
    """The --conf options for a later Spark whose site has these defaults."""
    (tmp_path / "jars").mkdir()
    (tmp_path / "jars/spark-core_2.14-5.0.1-amzn-0.jar").touch()
    monkeypatch.setenv("SPARK_HOME", str(tmp_path))
    monkeypatch.setenv("SPARK_CONF_DIR", str(tmp_path))

    def submitted(defaults):
        (tmp_path / "spark-defaults.conf").write_text(defaults)
        command = submit_command("local[2]", PROFILES)
        assert command[0] == str(tmp_path / "bin/spark-submit") and "--properties-file" not in command
        return dict(word.split("=", 1) for word in command if word.startswith("spark."))

    return submitted


def test_the_jar_follows_spark_home_and_joins_the_sites_packages(options):
    ours, theirs = options("spark.jars.packages  io.delta:delta:3\n")["spark.jars.packages"].split(",")
    assert (ours.rpartition(":")[0], theirs) == ("io.graphframes:graphframes-spark5_2.14", "io.delta:delta:3")


def test_a_sites_own_graphframes_is_not_downloaded_again(options):
    found = options("spark.jars=/opt/graphframes.jar\n")
    assert "spark.jars.packages" not in found and found["spark.jars"] == "/opt/graphframes.jar"


def test_the_sites_settings_overrule_the_profiles_and_stay_off_the_command_line(options):
    found = options("# ours\nspark.driver.memory 9g\nspark.hadoop.fs.s3a.secret.key hunter2\n")
    assert "spark.driver.memory" not in found and "hunter2" not in str(found)
    assert found["spark.ui.enabled"] == "false"
