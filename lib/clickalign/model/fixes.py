"""`fixes.json`: what a person has changed in a finished model. No run writes it, and no checksum covers it."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any

from clickalign.errors import UserError
from clickalign.model.manifest import ModelFolder

FIXES_FILE = "fixes.json"
FIXES_FORMAT = 1


@dataclass(frozen=True)
class Named:
    """Words, and the catalog value that they stand for: its name or its id, and its relation."""

    text: str
    value: str | None = None
    slot: str | None = None


@dataclass(frozen=True)
class Pin:
    query: str
    slots: list[Named] = field(default_factory=list)
    implicit: list[str] | None = None
    """None leaves it to the model what the query asks for."""


@dataclass(frozen=True)
class Fixes:
    aliases: list[Named] = field(default_factory=list)
    never_match: list[str] = field(default_factory=list)
    pins: list[Pin] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return {"format": FIXES_FORMAT, **asdict(self)}

    @staticmethod
    def from_folder(folder: ModelFolder) -> Fixes:
        content = folder.read_unlisted(FIXES_FILE)
        if content is None:
            return Fixes()
        try:
            return _checked(json.loads(content))
        except (ValueError, TypeError, RecursionError) as error:
            raise UserError(
                f"{folder.place}/{FIXES_FILE} cannot be read: {error}. "
                "Mend it, or remove it and add the fixes again with `clickalign fix`."
            ) from error


def _checked(content: Any) -> Fixes:
    parts = _record(content, format=int, aliases=list, never_match=list, pins=list)
    if parts.get("format", FIXES_FORMAT) > FIXES_FORMAT:
        raise ValueError("a newer clickalign wrote it")
    pins = [_record(pin, "query", query=str, slots=list, implicit=list) for pin in parts.get("pins", [])]
    return Fixes(
        [_named(alias, "value") for alias in parts.get("aliases", [])],
        _texts(parts.get("never_match", [])),
        [
            Pin(
                pin["query"],
                [_named(slot, "slot") for slot in pin.get("slots", [])],
                _texts(pin["implicit"]) if "implicit" in pin else None,
            )
            for pin in pins
        ],
    )


def _named(content: Any, needed: str) -> Named:
    return Named(**_record(content, "text", needed, text=str, value=str, slot=str))


def _record(content: Any, *needed: str, **types: type) -> dict[str, Any]:
    """A JSON object without its nulls."""
    if not isinstance(content, dict):
        raise ValueError(f"{content!r:.60} is not an object with the keys {', '.join(types)}")
    record = {key: value for key, value in content.items() if value is not None}
    for key, value in record.items():
        if key not in types:
            raise ValueError(f'"{key}" is none of {", ".join(types)}')
        if not isinstance(value, types[key]):
            raise ValueError(f'"{key}" should be a {types[key].__name__}, and is {value!r:.60}')
    if missing := [key for key in needed if key not in record]:
        raise ValueError(f'{content!r:.60} has no "{missing[0]}"')
    return record


def _texts(content: list[Any]) -> list[str]:
    if not all(isinstance(text, str) for text in content):
        raise ValueError(f"{content!r:.60} should hold only texts")
    return content
