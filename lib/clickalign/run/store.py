"""Reaching MLflow's store, and the experiment in it that a run belongs to."""

import itertools
import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from clickalign.run.progress import console

os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "2")
os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")
os.environ.setdefault("MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR", "false")

# In the working directory, where `mlflow ui` looks.
DEFAULT_STORE = "mlflow.db"
DEFAULT_EXPERIMENT = "clickalign"
_OUTER_RUN, _EXPERIMENT_ID, _EXPERIMENT_NAME = (
    "MLFLOW_RUN_ID",
    "MLFLOW_EXPERIMENT_ID",
    "MLFLOW_EXPERIMENT_NAME",
)


def warm_up() -> None:
    """The seconds of importing MLflow and opening a local store, for spending while something else is awaited."""
    from mlflow.utils.requirements_utils import warn_dependency_requirement_mismatches

    import_module("mlflow.pyfunc")
    if _uri().startswith("sqlite:"):
        _client()
    # The first such check, which logging a model makes, lists the files of every installed package.
    warn_dependency_requirement_mismatches(["numpy"])


@contextmanager
def tracked(name: str, parent: str | None = None) -> Iterator[str]:
    """An MLflow run, and its id. Within `mlflow run` or a caller's active run, it is that run's child."""
    import mlflow

    client, active = _client(), mlflow.active_run()
    parent = parent or (active.info.run_id if active else os.environ.get(_OUTER_RUN))
    outer = _if_live(lambda: client.get_run(parent).info) if parent else None
    experiment = _experiment(client, outer.experiment_id if outer else os.environ.get(_EXPERIMENT_ID))
    with _variables_set_aside():
        mlflow.set_experiment(experiment_id=experiment)
        with mlflow.start_run(run_name=name, parent_run_id=parent if outer else None, nested=True) as started:
            yield started.info.run_id


@contextmanager
def if_store_answers() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        cause = re.sub(r"//[^/@\s]*@", "//", " ".join(str(error).split()))[:300]
        console.print(
            f"\n  MLflow did not record this: {cause}\n  No result is lost. Run again to record it."
        )


def _uri() -> str:
    return os.environ.get("MLFLOW_TRACKING_URI") or f"sqlite:///{Path(DEFAULT_STORE).absolute()}"


def _client() -> Any:
    import mlflow

    logging.getLogger("mlflow").setLevel(logging.ERROR)
    logging.getLogger("alembic").setLevel(logging.ERROR)
    # MLflow would try such a file again and again, for minutes.
    if (file := _uri().removeprefix("sqlite:///")) != _uri():
        nearest = next(place for place in (Path(file), *Path(file).absolute().parents) if place.exists())
        if not os.access(nearest, os.W_OK):
            raise PermissionError(f"{file} cannot be written. Set MLFLOW_TRACKING_URI.")
    mlflow.set_tracking_uri(_uri())
    return mlflow.MlflowClient()


def _experiment(client: Any, wanted: str | None) -> str:
    """The one with this id, else the named one. A deleted one stays deleted, and a numbered one follows it."""
    if wanted and _if_live(lambda: client.get_experiment(wanted)):
        return wanted
    first = os.environ.get(_EXPERIMENT_NAME) or DEFAULT_EXPERIMENT
    for name in itertools.chain([first], (f"{first}-{number}" for number in itertools.count(2))):
        found = client.get_experiment_by_name(name)
        if found is None or found.lifecycle_stage == "active":
            break
    if wanted or name != first:
        console.print(
            f'  MLflow\'s experiment "{wanted or first}" is deleted or unknown, so this goes to "{name}".'
        )
    return found.experiment_id if found else client.create_experiment(name)


def _if_live(look_up: Any) -> Any:
    """The run or experiment, unless the store lacks it or has deleted it."""
    from mlflow.exceptions import MlflowException

    try:
        found = look_up()
    except MlflowException as error:
        if error.error_code in ("RESOURCE_DOES_NOT_EXIST", "INVALID_PARAMETER_VALUE"):
            return None
        raise
    return found if found.lifecycle_stage == "active" else None


@contextmanager
def _variables_set_aside() -> Iterator[None]:
    """MLflow would read them again, and it writes its own choice into them."""
    names = (_OUTER_RUN, _EXPERIMENT_ID, _EXPERIMENT_NAME)
    saved = {name: os.environ.pop(name) for name in names if name in os.environ}
    try:
        yield
    finally:
        os.environ.pop(_EXPERIMENT_ID, None)
        os.environ.update(saved)
