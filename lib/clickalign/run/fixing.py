"""Changing a finished model's fixes. Each is checked against the model before it is written."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from clickalign.errors import UserError
from clickalign.layout import CANDIDATE, MARKER, MODEL, PREVIOUS
from clickalign.model.example import Slot
from clickalign.model.fixes import FIXES_FILE, Named, Pin
from clickalign.model.parser import MAX_QUERY_LENGTH, Parser
from clickalign.storage import Location
from clickalign.text.keys import key_text
from clickalign.text.tokens import words_of


class FixedModel:
    def __init__(self, folder: Location, parser: Parser) -> None:
        self.folder, self.parser = folder, parser

    @staticmethod
    @contextmanager
    def editing(path: str) -> Iterator[FixedModel]:
        """On a local disk, two editors take turns, so that neither loses the other's fix."""
        folder = Location.of(path)
        lock = os.open(folder.path, os.O_RDONLY) if folder.is_local and folder.exists() else None
        try:
            if lock is not None:
                fcntl.flock(lock, fcntl.LOCK_EX)
            yield FixedModel(folder, Parser.load(path))
        finally:
            if lock is not None:
                os.close(lock)

    def add_alias(self, alias: Named) -> None:
        self._refuse(alias.text, self._value_fault(alias))
        others = self._without_phrase(alias.text)
        self._save(**others | {"aliases": [*others["aliases"], alias]})

    def add_never(self, text: str) -> None:
        self._refuse(text, None)
        others = self._without_phrase(text)
        self._save(**others | {"never_match": [*others["never_match"], text]})

    def add_pin(self, pin: Pin) -> None:
        self._refuse(pin.query, self._pin_fault(pin))
        self._save(pins=[*self._without_pin(pin.query), pin])

    def remove(self, text: str) -> None:
        rest: dict[str, Any] = self._without_phrase(text) | {"pins": self._without_pin(text)}
        if replace(self.parser.fixes, **rest) == self.parser.fixes:
            raise UserError(f'{self.folder} has no fix for "{text}". The action `list` shows its fixes.')
        self._save(**rest)

    def lines(self) -> list[str]:
        """A line for each fix, with what a later catalog has made wrong in it."""
        fixes = self.parser.fixes
        lines = [(f"alias  {_shown(alias)}", self._value_fault(alias)) for alias in fixes.aliases]
        lines += [(f'never  "{text}"', None) for text in fixes.never_match]
        for pin in fixes.pins:
            asks = "" if pin.implicit is None else f"; asks for {', '.join(pin.implicit) or 'nothing'}"
            slots = ", ".join(map(_shown, pin.slots)) or "no slot"
            lines.append((f'pin    "{pin.query}": {slots}{asks}', self._pin_fault(pin)))
        return [f"{line}  [{fault}]" if fault else line for line, fault in lines]

    def _refuse(self, text: str, fault: str | None) -> None:
        if self.parser.tagger is None:
            raise UserError(f"{self.folder} has no slot tagger, so no slots to fix. Run with tagger.enabled.")
        if not words_of(text) or len(text) > MAX_QUERY_LENGTH or not text.isprintable():
            fault = f"A fix needs printable words, in at most {MAX_QUERY_LENGTH} characters."
        if fault:
            raise UserError(f"Nothing was changed in {self.folder}. {fault}")

    def _value_fault(self, named: Named) -> str | None:
        rules = self.parser.linker.rules
        if named.slot is not None and named.slot not in rules.labels:
            return self._no_relation(named.slot)
        if named.value is None or rules.meanings(named):
            return None
        words = words_of(named.value)
        labels = [named.slot] if named.slot else self.parser.lexicon.relations
        linked = [
            self.parser.linker.link(words, [Slot(0, len(words), label)])[0] for label in labels if words
        ]
        near = [f' It has "{links[0][0].value}".' for links in linked if links]
        return f'The catalog has no {named.slot or "value"} with the name or id "{named.value}".' + "".join(
            near[:1]
        )

    def _pin_fault(self, pin: Pin) -> str | None:
        rules = self.parser.linker.rules
        for named, place in zip(pin.slots, rules.places(pin), strict=True):
            if fault := self._value_fault(named):
                return fault
            if place is None:
                return f'The query lacks the words "{named.text}", or another slot has them.'
        return next(
            (self._no_relation(name) for name in pin.implicit or [] if name not in rules.labels), None
        )

    def _no_relation(self, name: str) -> str:
        return f'The model has no relation "{name}"; it has {", ".join(sorted(self.parser.linker.rules.labels))}.'

    def _without_phrase(self, text: str) -> dict[str, Any]:
        def differs(other: str) -> bool:
            numbers = self.parser.lexicon.numbers
            return key_text(words_of(other), numbers) != key_text(words_of(text), numbers)

        fixes = self.parser.fixes
        aliases = [alias for alias in fixes.aliases if differs(alias.text)]
        return {"aliases": aliases, "never_match": [*filter(differs, fixes.never_match)]}

    def _without_pin(self, query: str) -> list[Pin]:
        return [pin for pin in self.parser.fixes.pins if words_of(pin.query) != words_of(query)]

    def _save(self, **changes: Any) -> None:
        out = self.folder.parent.parent
        if self.folder.parent.name in (CANDIDATE, PREVIOUS) and (out / MARKER).exists():
            raise UserError(
                f"Nothing was changed in {self.folder}, since a run would replace its fixes. Fix {out / MODEL}: "
                "the models that follow it keep those."
            )
        fixes = replace(self.parser.fixes, **changes)
        try:
            (self.folder / FIXES_FILE).write_json(fixes.to_json())
        except OSError as error:
            raise UserError(f"{self.folder / FIXES_FILE} cannot be written: {error}") from error
        self.parser = replace(self.parser, fixes=fixes)


def _shown(named: Named) -> str:
    return f'"{named.text}" = ' + " ".join(filter(None, [named.slot, named.value and f'"{named.value}"']))
