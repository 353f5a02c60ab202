"""What every block of settings shares."""

import glob
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationInfo

from clickalign.uris import is_remote, local_path, spelled_out


class Settings(BaseModel):
    """Unknown keys are errors."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


def listed(value: Any) -> Any:
    """Lets a list of one be written without brackets."""
    return value if isinstance(value, list | tuple) else [value]


def locate(path: str, folder: Path) -> str:
    """A relative path is looked for beside the file that names it, then in the working directory."""
    if is_remote(path):
        return spelled_out(path)
    candidates = [(base / local_path(path)).resolve() for base in (folder, Path.cwd())]
    found = (c for c in candidates if c.exists() or glob.glob(str(c)))  # noqa: PTH207
    return str(next(found, candidates[0]))


def _located(path: str, info: ValidationInfo) -> str:
    return locate(path, (info.context or {}).get("folder", Path.cwd()))


InputPath = Annotated[str, AfterValidator(_located)]
InputPaths = Annotated[list[InputPath], BeforeValidator(listed)]
Strings = Annotated[list[str], BeforeValidator(listed)]
