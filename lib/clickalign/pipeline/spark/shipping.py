"""What `scripts/submit.sh` sends to executors: this package, and the very dependencies that the driver has."""

import hashlib
import os
import sys
import tarfile
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

# Executors bring their own Spark, and only the driver tracks runs.
LEFT_OUT = {"pyspark", "mlflow"}


def dependencies() -> list[Distribution]:
    found: dict[str, Distribution] = {}
    pending, seen = [("clickalign", "")], set()
    while pending:
        name, extra = wanted = pending.pop()
        if wanted in seen or name in LEFT_OUT:
            continue
        seen.add(wanted)
        found[name] = distribution(name)
        for needed in map(Requirement, found[name].requires or ()):
            if needed.marker is None or needed.marker.evaluate({"extra": extra}):
                pending += [(canonicalize_name(needed.name), each) for each in ("", *needed.extras)]
    return [found[name] for name in sorted(found) if name != "clickalign"]


def pack(folder: Path) -> str:
    """The value of `--archives`. The code has an archive of its own, so that an edit repacks little."""
    package = Path(__file__).parents[2]
    code = {f"clickalign/{file.relative_to(package)}": file for file in package.rglob("*")}
    installed = {str(file): Path(file.locate()) for each in dependencies() for file in each.files or ()}
    parts = {"code": code, "dependencies": installed}
    return ",".join(f"{_archive(folder, name, files)}#clickalign-{name}" for name, files in parts.items())


def _archive(folder: Path, name: str, files: dict[str, Path]) -> Path:
    """Named after its files' sizes and times, so it is reused until one of them changes."""
    kept = {
        inside: file
        for inside, file in sorted(files.items())
        if not {"..", "__pycache__", "tests"} & set(inside.split("/")) and file.is_file()
    }
    state = [(inside, (status := file.stat()).st_size, status.st_mtime_ns) for inside, file in kept.items()]
    archive = folder / f"{name}-{hashlib.sha256(repr(state).encode()).hexdigest()[:16]}.tar"
    if not archive.exists():
        folder.mkdir(parents=True, exist_ok=True)
        draft = archive.with_suffix(f".{os.getpid()}")
        with tarfile.open(draft, "w", dereference=True) as tar:
            for inside, file in kept.items():
                tar.add(file, inside)
        draft.rename(archive)
    return archive.absolute()


def facts() -> str:
    """Spark's home, the GraphFrames coordinate and the name of this Python, one a line."""
    spark = distribution("pyspark")
    python = f"python{sys.version_info.major}.{sys.version_info.minor}"
    return f"{spark.locate_file('pyspark')}\n{graphframes_coordinate(spark.version)}\n{python}"


def graphframes_coordinate(spark_version: str) -> str:
    """The Maven coordinate that fits a Spark and the installed GraphFrames wheel."""
    artifact = "spark3_2.12" if spark_version.startswith("3.") else "spark4_2.13"
    return f"io.graphframes:graphframes-{artifact}:{distribution('graphframes-py').version}"


if __name__ == "__main__":
    print(pack(Path(sys.argv[2])) if sys.argv[1] == "pack" else facts())
