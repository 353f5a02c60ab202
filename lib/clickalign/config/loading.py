"""A config file, its recipe, its domain and language files, and --set overrides, as one checked `Config`."""

import os
import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError

from clickalign.config.base import Settings, listed, locate
from clickalign.config.settings import Config
from clickalign.config.sources import ClickSource, GraphSource
from clickalign.errors import UserError

PACKAGE = Path(__file__).parent.parent
_VARIABLE = re.compile(r"\$\{(\w+)(?::-([^}]*))?\}")
MAX_DEPTH = 30
MAX_VALUES = 1_000_000


class _Loader(yaml.BaseLoader):
    """Leaves scalars as text for the settings to type, so "no", "on" and "007" stay words."""

    def construct_scalar(self, node: Any) -> Any:
        if node.style is None and node.value in ("", "~", "null"):
            return None
        return _VARIABLE.sub(_environment_value, node.value)

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        seen = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                raise yaml.MarkedYAMLError(problem=f'"{key.value}" is set twice', problem_mark=key.start_mark)
            seen.add(key.value)
        return super().construct_mapping(node, deep)

    def construct_document(self, node: Any) -> Any:
        """An alias repeats all that it stands for, so a few lines of them can stand for billions of values."""
        waiting = [(node, 0)]
        for _ in range(MAX_VALUES):
            if not waiting:
                return super().construct_document(node)
            inner, depth = waiting.pop()
            if depth > MAX_DEPTH:
                raise RecursionError
            if isinstance(inner, yaml.CollectionNode):
                items = (item[1] if isinstance(item, tuple) else item for item in inner.value)
                waiting += [(item, depth + 1) for item in items]
        raise yaml.YAMLError(f"it stands for over {MAX_VALUES:,} values.")


def _parsed(text: str | bytes) -> Any:
    try:
        return yaml.load(text, _Loader)
    except RecursionError:
        raise yaml.YAMLError(f"it is nested over {MAX_DEPTH} levels deep.") from None


def _environment_value(variable: re.Match[str]) -> str:
    value = os.environ.get(variable[1]) or variable[2]
    if value is None:
        raise UserError(f"The config uses ${{{variable[1]}}}, and that environment variable is not set.")
    return value


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        content = _parsed(path.read_bytes())
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from error
    except yaml.YAMLError as error:
        raise UserError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(content, dict):
        raise UserError(f"{path} must hold keys and their values.")
    return content


def parse_overrides(assignments: Iterable[str]) -> dict[str, Any]:
    """KEY=VALUE texts as a mapping. Values are YAML."""
    overrides = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise UserError(f'--set takes KEY=VALUE, not "{assignment}".')
        try:
            overrides[key.strip()] = _parsed(value)
        except yaml.YAMLError as error:
            raise UserError(f'The value in --set "{assignment}" is not valid YAML. Quote it.') from error
    return overrides


def load_config(path: str | Path, overrides: Mapping[str, Any] | None = None) -> Config:
    """Reads a config. The keys of `overrides` are dotted, as in `mine.walk.min_probability`."""
    path, overrides = Path(path), overrides or {}
    content = read_yaml(path) | {key: value for key, value in overrides.items() if "." not in key}
    if isinstance(content.get("domain"), str):
        content["domain"] = {"extends": content["domain"]}
    if isinstance(content.get("domain"), dict) and content["domain"].get("extends"):
        content["domain"] = _extended(content["domain"], path.parent)
    if not isinstance(content.get("language"), dict):
        content["language"] = {"code": content.get("language") or "en"}
    for key, value in overrides.items():
        if "." in key:
            _assign(content, key, value)
    language = content["language"]
    if "stop_words" not in language or _built_in_file("languages", language.get("code", "en")).exists():
        content["language"] = _changed(built_in("languages", language.get("code", "en")), language)
    content = _merged(built_in("recipes", content.get("recipe") or "default"), content)
    config = checked(Config, content, path)
    graph = [source.in_language(config.language.code) for source in config.graph]
    return config.model_copy(update={"graph": graph})


def _changed(language: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """Another mark for thousands, say, leaves the units as they are."""
    if isinstance(own.get("quantities"), dict):
        own = own | {"quantities": language["quantities"] | own["quantities"]}
    return language | own


def _extended(domain: dict[str, Any], folder: Path) -> dict[str, Any]:
    """The domain file under `extends`, changed by the other keys, and `without` some of its relations."""
    merged = _merged(read_yaml(Path(locate(str(domain.pop("extends")), folder))), domain)
    for name in listed(merged.pop("without", [])):
        if merged.get("relations", {}).pop(name, None) is None:
            raise UserError(f'domain.without names "{name}", which is no relation of the extended domain.')
    return merged


def load_sources(
    catalog: str, logs: list[str], overrides: Mapping[str, Any]
) -> tuple[GraphSource, ClickSource]:
    """The sources of a config that is yet to be written. `overrides` start with `graph.` or `clicks.`."""
    content = {"graph": {"path": catalog}, "clicks": {"path": logs}}
    for key, value in overrides.items():
        _assign(content, key, value)
    sources = checked(_Sources, content, Path("--set"))
    return sources.graph, sources.clicks


class _Sources(Settings):
    graph: GraphSource
    clicks: ClickSource


def checked[Checked: BaseModel](model: type[Checked], content: dict[str, Any], path: Path) -> Checked:
    try:
        return model.model_validate(content, context={"folder": path.parent})
    except ValidationError as error:
        faults = "; ".join(_describe(fault, model) for fault in error.errors())
        raise UserError(f"{path}: {faults}.") from None


def _describe(fault: Mapping[str, Any], model: type[BaseModel]) -> str:
    place = ".".join(str(step) for step in fault["loc"])
    if fault["type"] == "extra_forbidden":
        schema = model.model_json_schema()
        known = {key for block in (schema, *schema.get("$defs", {}).values()) for key in block["properties"]}
        key = str(fault["loc"][-1])
        near = get_close_matches(key.lower(), known - {key}, n=1)
        return f'unknown key "{place}"' + (f' (did you mean "{near[0]}"?)' if near else "")
    if fault["type"] == "missing":
        return f'"{place}" is missing'
    return f"{place or 'config'}: {fault['msg'].removeprefix('Value error, ')}"


def _built_in_file(folder: str, name: str) -> Path:
    return PACKAGE / folder / f"{name}.yaml"


def built_in(folder: str, name: str) -> dict[str, Any]:
    if not _built_in_file(folder, name).exists():
        known = ", ".join(sorted(file.stem for file in (PACKAGE / folder).glob("*.yaml")))
        raise UserError(f'"{name}" is not among the built-in {folder}: {known}.')
    return read_yaml(_built_in_file(folder, name))


def _merged(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    both = [key for key in over if isinstance(base.get(key), dict) and isinstance(over[key], dict)]
    return base | over | {key: _merged(base[key], over[key]) for key in both}


def _assign(content: dict[str, Any], key: str, value: Any) -> None:
    *steps, last = key.split(".")
    place: Any = content
    try:
        for step in steps:
            place = place[int(step)] if isinstance(place, list) else place.setdefault(step, {})
        place[int(last) if isinstance(place, list) else last] = value
    except (ValueError, IndexError, TypeError, AttributeError) as error:
        raise UserError(
            f'"{key}" is no place in the config. Items of a list go by number, from 0.'
        ) from error
