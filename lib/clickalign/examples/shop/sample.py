"""The shop's files, copied to a folder."""

import shutil
from pathlib import Path


def write_sample(folder: Path) -> Path:
    """Gives the path of the config."""
    for name in ("config.yaml", "products.csv", "search-console.csv"):
        shutil.copyfile(Path(__file__).with_name(name), folder / name)
    return folder / "config.yaml"
