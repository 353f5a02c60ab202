"""The Spark installation that will run the job: its version, and its site's defaults."""

import os
import re
from collections.abc import Mapping
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

import javaproperties

from clickalign.errors import UserError

# Ours join the site's values of these, where any other value of the site's replaces ours.
_SEPARATORS = {
    "spark.jars": ",",
    "spark.jars.packages": ",",
    "spark.archives": ",",
    "spark.executorEnv.PYTHONPATH": ":",
}


class Site(NamedTuple):
    home: Path

    @staticmethod
    def find() -> Site:
        """As pyspark chooses: SPARK_HOME, else the jars that came with it."""
        return Site(Path(os.environ.get("SPARK_HOME") or str(distribution("pyspark").locate_file("pyspark"))))

    def versions(self) -> tuple[str, str]:
        """The major version of Spark, and the version of its Scala."""
        for jar in self.home.glob("jars/spark-core_*.jar"):
            if named := re.match(r"spark-core_(\d+\.\d+)-(\d+)\.", jar.name):
                return named[2], named[1]
        raise UserError(
            f"{self.home} has no jars/spark-core_*.jar. Unset SPARK_HOME, or point it at a Spark."
        )

    def graphframes(self) -> str:
        """The Maven coordinate that fits this Spark and the installed GraphFrames wheel."""
        spark, scala = self.versions()
        return f"io.graphframes:graphframes-spark{spark}_{scala}:{distribution('graphframes-py').version}"

    def has_graphframes(self, given: Mapping[str, str]) -> bool:
        listed = given.get("spark.jars", "") + given.get("spark.jars.packages", "")
        return "graphframes" in listed or any(self.home.glob("jars/*graphframes*.jar"))

    def defaults(self) -> dict[str, str]:
        folder = Path(os.environ.get("SPARK_CONF_DIR") or self.home / "conf")
        return read_properties(file) if (file := folder / "spark-defaults.conf").exists() else {}


def read_properties(file: Path) -> dict[str, str]:
    return {
        key: value.strip() for key, value in javaproperties.loads(file.read_text(errors="replace")).items()
    }


def beside(site: Mapping[str, str], ours: Mapping[str, str]) -> dict[str, str]:
    """What to set so that both hold.

    >>> beside({"spark.jars": "a.jar", "spark.master": "yarn"}, {"spark.jars": "b.jar", "spark.master": "local"})
    {'spark.jars': 'b.jar,a.jar'}
    """
    return {
        key: _SEPARATORS[key].join(filter(None, (value, site[key]))) if key in site else value
        for key, value in ours.items()
        if key not in site or key in _SEPARATORS
    }
