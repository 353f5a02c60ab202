import venv
from importlib.metadata import distribution

import pytest
from packaging.requirements import Requirement


@pytest.fixture(scope="session")
def environment_of():
    """Makes a virtual environment with links to just some packages and their dependencies, with no network."""

    def needed(requirements):
        parsed = map(Requirement, requirements)
        return [each for each in parsed if not each.marker or each.marker.evaluate({"extra": ""})]

    def made(requirements, folder):
        venv.create(folder, symlinks=True)
        site, pending, seen = next(folder.glob("lib/*/site-packages")), needed(requirements), set()
        while pending:
            package = distribution(pending.pop().name)
            if package.name not in seen:
                seen.add(package.name)
                for top in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
                    if not (site / top).exists():
                        (site / top).symlink_to(package.locate_file(top))
                pending += needed(package.requires or ())
        return {"PATH": str(folder / "bin"), "HOME": str(folder), "MLFLOW_DISABLE_TELEMETRY": "true"}

    return made
