"""Each test is a process of its own, since a process starts Spark once."""

import os
import subprocess
import sys
import zipfile

import pytest


@pytest.fixture
def failure(sample_config, tmp_path):
    """What a run that must fail prints."""

    def run(*options, **variables):
        command = [
            sys.executable,
            "-m",
            "clickalign",
            "run",
            sample_config,
            "--out",
            tmp_path / "out",
            *options,
        ]
        environment = {name: value for name, value in (os.environ | variables).items() if value}
        ended = subprocess.run(command, env=environment, capture_output=True, text=True, cwd=tmp_path)
        assert (ended.returncode, ended.stderr.count("\n"), ended.stdout) == (1, 1, ""), ended.stderr
        return ended.stderr

    return run


def test_no_java_gives_one_message(failure, tmp_path):
    assert "No Java was found on PATH" in failure(PATH=str(tmp_path), JAVA_HOME="")


def test_an_old_java_gives_one_message(failure, tmp_path):
    java = tmp_path / "bin/java"
    java.parent.mkdir()
    java.write_text("#!/bin/sh\necho 'openjdk version \"21.0.2\"' >&2\n")
    java.chmod(0o755)
    assert "is too old" in failure(JAVA_HOME=str(tmp_path))


def test_a_jar_that_does_not_resolve_gives_one_message(failure, tmp_path):
    settings = tmp_path / "ivy.xml"
    settings.write_text(
        '<ivysettings><settings defaultResolver="empty"/><resolvers><filesystem name="empty">'
        f'<artifact pattern="{tmp_path}/[artifact].[ext]"/></filesystem></resolvers></ivysettings>'
    )
    conf = f"spark.conf={{spark.jars.ivySettings: {settings}, spark.jars.ivy: {tmp_path}}}"
    assert "could not load GraphFrames" in failure("--set", conf)


def test_local_jars_without_graphframes_give_one_message(failure, tmp_path):
    zipfile.ZipFile(tmp_path / "other.jar", "w").close()
    assert "could not load GraphFrames" in failure("--set", f"spark.jars={tmp_path}/other.jar")
