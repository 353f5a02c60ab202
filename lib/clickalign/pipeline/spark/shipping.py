"""What `scripts/submit.sh` runs. It sends executors this package, and the very dependencies that the driver has."""

import hashlib
import os
import sys
import tarfile
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from clickalign.errors import UserError
from clickalign.pipeline.spark.java import require_java
from clickalign.pipeline.spark.site import Site, beside, read_properties

_PROFILES = {"local": "local", "yarn": "yarn", "k8s://": "kubernetes"}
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
    """The value of `spark.archives`. The code has an archive of its own, so that an edit repacks little."""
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


def submit_command(master: str, profiles: Path) -> list[str]:
    """spark-submit and its options. PROFILE overrules the site's spark-defaults.conf, and that overrules ours."""
    site, variables = Site.find(), os.environ
    command = [str(site.home / "bin/spark-submit"), "--master", master, "--deploy-mode", "client"]
    given = site.defaults()
    if profile := variables.get("PROFILE"):
        given |= read_properties(Path(profile))
        # By name, since it may hold secrets.
        command += ["--properties-file", profile, "--load-spark-defaults"]
    kind = next((kind for start, kind in _PROFILES.items() if master.startswith(start)), "standalone")
    ours = {} if profile else read_properties(profiles / f"{kind}.conf")
    download = not variables.get("JARS") and not site.has_graphframes(given)
    packages = filter(None, [site.graphframes() if download else None, variables.get("PACKAGES")])
    ours |= {"spark.jars": variables.get("JARS", ""), "spark.jars.packages": ",".join(packages)}
    pythons = {"spark.pyspark.driver.python": sys.executable, "spark.pyspark.python": sys.executable}
    if kind != "local":
        cache = Path(variables.get("XDG_CACHE_HOME") or Path.home() / ".cache", "clickalign")
        ours["spark.archives"] = pack(Path(variables.get("ARCHIVES") or cache))
        ours["spark.executorEnv.PYTHONPATH"] = "clickalign-code:clickalign-dependencies"
        versioned = f"python{sys.version_info.major}.{sys.version_info.minor}"
        pythons["spark.pyspark.python"] = variables.get("EXECUTOR_PYTHON") or given.get(
            "spark.pyspark.python", versioned
        )
    options = beside(given, ours) | pythons
    return command + [
        word for key, value in options.items() if value for word in ("--conf", f"{key}={value}")
    ]


if __name__ == "__main__":
    try:
        require_java()
        submit = submit_command(master=sys.argv[2], profiles=Path(sys.argv[1]))
    except (UserError, OSError) as error:
        sys.exit(f"clickalign: {error}")
    os.execve(submit[0], submit + sys.argv[3:], os.environ | {"SPARK_HOME": str(Site.find().home)})
