"""What the clicks taught, as rules for a search engine that runs no model."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from clickalign.inspect.finished import FinishedRun
from clickalign.model.parser import Parser
from clickalign.text.keys import key_text
from clickalign.text.tokens import words_of

# Anything else may be syntax in one of the formats.
_UNSAFE = re.compile(r"[^\w'./+&-]+")


class Rule(NamedTuple):
    typed: str
    meant: list[str]
    replaces: bool
    """A slip is replaced. Other words are kept beside what they mean."""


def write_solr(run: FinishedRun, folder: Path) -> dict[str, tuple[int, int]]:
    lines = [
        f"{rule.typed} => {', '.join(rule.meant if rule.replaces else [rule.typed, *rule.meant])}\n"
        for rule in _rules(run)
    ]
    (folder / "synonyms.txt").write_text("".join(lines), "utf-8")
    return {"synonyms.txt": (len(lines), 0)}


def write_querqy(run: FinishedRun, folder: Path) -> dict[str, tuple[int, int]]:
    """For Querqy's replace rewriter, and for its common rules rewriter, which should come after it."""
    rules = list(_rules(run))
    files = {
        "replace-rules.txt": [f"{rule.typed} => {rule.meant[0]}\n" for rule in rules if rule.replaces],
        "rules.txt": [
            f"{rule.typed} =>\n" + "".join(f"  SYNONYM: {meant}\n" for meant in rule.meant) + "\n"
            for rule in rules
            if not rule.replaces
        ],
    }
    for name, entries in files.items():
        (folder / name).write_text("".join(entries), "utf-8")
    return {name: (len(entries), 0) for name, entries in files.items()}


def _rules(run: FinishedRun) -> Iterator[Rule]:
    """The aliases of the config and of the model's fixes come in place of what was learned for the same words."""
    parser = Parser.load((run.out / "model").uri)
    overruling, lexicon = parser.linker.rules.phrases, parser.lexicon
    meanings, slips = defaultdict(list), set()
    for row in run.rows("learn", "learned"):
        if key_text(row["text"].split(" "), lexicon.numbers) not in overruling:
            meanings[row["text"]].append(row["value"])
            slips.update([row["text"]] * (row["kind"] == "spelling"))
    configured = [alias for aliases in parser.domain["aliases"].values() for alias in aliases]
    for alias in [*configured, *(fix.text for fix in parser.fixes.aliases)]:
        meant = overruling.get(key_text(words_of(alias), lexicon.numbers), [])
        meanings[alias] += [lexicon.name(meaning.value) for meaning in meant]
    for text, values in sorted(meanings.items()):
        typed = _plain(text)
        if typed and (
            others := [each for each in dict.fromkeys(map(_plain, values)) if each not in ("", typed)]
        ):
            yield Rule(typed, others, text in slips)


def _plain(text: str) -> str:
    words = (word.lstrip("+-") for word in _UNSAFE.sub(" ", text.lower()).split())
    return " ".join(word for word in words if any(map(str.isalnum, word)))
