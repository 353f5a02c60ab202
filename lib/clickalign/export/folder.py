"""An export's folder: a training split, a validation split, and what the format keeps beside them."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, count
from pathlib import Path

from clickalign.errors import UserError
from clickalign.export import writers
from clickalign.export.rows import Labelled, logged_queries, lookup_tables, training_examples
from clickalign.export.synonyms import write_querqy, write_solr
from clickalign.inspect.finished import FinishedRun

Writer = Callable[[Iterable[Labelled], Path], int]
RULE_WRITERS = {"solr": write_solr, "querqy": write_querqy}


def export(run: FinishedRun, format: str, source: str, out: Path) -> dict[str, tuple[int, int]]:
    """Each split's file, with the rows written and the rows left out. The folder appears whole or not at all."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise UserError(f"{out} exists and is not an empty folder. Remove it, or choose another --out.")
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".export-", dir=out.parent) as scratch:
            draft = Path(scratch, "draft")
            draft.mkdir()
            counts = _write(run, format, source, draft)
            out.mkdir(exist_ok=True)
            for file in draft.iterdir():
                file.rename(out / file.name)
    except OSError as error:
        raise UserError(f"{out} cannot be written: {error}. Choose another --out.") from error
    return counts


def _write(run: FinishedRun, format: str, source: str, folder: Path) -> dict[str, tuple[int, int]]:
    if format in RULE_WRITERS:
        return RULE_WRITERS[format](run, folder)

    def splits() -> dict[str, Iterator[Labelled]]:
        train = training_examples(run) if source == "examples" else logged_queries(run, held_out=False)
        return {"train": train, "validation": logged_queries(run, held_out=True)}

    write: Writer
    if format == "spacy":
        asked = {relation for row in chain(*splits().values()) for relation in row.implicit or ()}
        write, ending = partial(writers.write_spacy, relations=sorted(asked)), "spacy"
    elif format == "rasa":
        write, ending = writers.write_rasa, "yml"
        writers.write_rasa_blocks("lookup", lookup_tables(run), folder / "lookups.yml")
    elif format == "jsonl":
        write, ending = writers.write_jsonl, "jsonl"
        writers.write_dataset_card(folder / "README.md")
    else:
        write, ending = writers.write_conll, "conll"
    counts = {}
    for split, rows in splits().items():
        # Loaders fail on an empty split.
        if first := next(rows, None):
            read, name = count(), f"{split}.{ending}"
            written = write((row for row, _ in zip(chain([first], rows), read, strict=False)), folder / name)
            counts[name] = written, next(read) - written
    return counts
