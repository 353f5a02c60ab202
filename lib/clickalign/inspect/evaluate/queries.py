"""The queries that a command works on: those of the files that it is given, or those of a model's run."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from clickalign.errors import UserError
from clickalign.formats.files import head
from clickalign.formats.judgments import is_judged, read_judged
from clickalign.formats.labelled import is_labelled, read_labelled, read_sentences
from clickalign.inspect.evaluate.click_file import read_click_file
from clickalign.inspect.evaluate.labelled import as_parse
from clickalign.inspect.finished import FinishedRun
from clickalign.layout import HELD_OUT, MINED, SAMPLES
from clickalign.model.parser import Parse, Parser
from clickalign.storage import Location
from clickalign.text.privacy import Privacy


@dataclass
class Queries:
    sets: dict[str, list[Parse]] = field(default_factory=dict)
    """The gold of each set that can be scored."""
    searches: Counter[str] = field(default_factory=Counter)
    weights: Mapping[str, float] = field(default_factory=dict)
    """In a sample, the searches that each query stands for."""
    privacy: dict[str, Privacy] = field(default_factory=dict)
    """For each query that comes from a log."""

    @staticmethod
    def of_traffic(
        sets: dict[str, list[Parse]], traffic: Sequence[Mapping[str, Any]], privacy: Privacy
    ) -> Queries:
        searches, weights = ({row["query"]: row[key] for row in traffic} for key in ("clicks", "weight"))
        return Queries(sets, Counter(searches), weights, dict.fromkeys(searches, privacy))

    @staticmethod
    def of_run(run: FinishedRun | None) -> Queries:
        if run is None or "samples" not in run.summary["stages"]:
            raise UserError(
                "Give a file of labelled queries or of clicks. Without one, the model must be in the output folder "
                "of a whole run of this version, or --run must name one."
            )
        drawn = run.place("samples", SAMPLES).read_json()
        sets = {HELD_OUT: drawn["held_out"]} | labelled_sets(run)
        return Queries.of_traffic(sets, drawn["traffic"], Privacy(run.public_words()))

    @staticmethod
    def of_files(
        paths: Iterable[str], parsers: Sequence[Parser], run: FinishedRun | None, settings: Mapping[str, Any]
    ) -> Queries:
        """Each is labelled or judged, a click log with these `settings`, or a .txt file of one query a line."""
        queries = Queries()
        for path in paths:
            place = Location.of(path)
            first, name = place.files()[0], path if place.name in queries.sets else place.name
            if is_labelled(first):
                queries.sets[name] = list(map(as_parse, read_labelled([path])))
                queries.searches.update(query["query"] for query in queries.sets[name])
            elif is_judged(first):
                judged = (each for file in place.files() for each in read_judged(file))
                queries.sets[name] = [{"query": query, "clicked": relevant} for query, relevant in judged]
                queries.searches.update(query["query"] for query in queries.sets[name])
            elif not settings and first.name.lower().endswith(".txt") and "\t" not in head(first, "utf-8"):
                queries.searches.update(read_sentences([path]))
            else:
                queries.sets[name], searches, privacy = read_click_file(path, settings, parsers, run)
                queries.searches.update(searches)
                queries.privacy |= dict.fromkeys(searches, privacy)
        return queries

    def weight(self, query: str) -> float:
        return self.weights.get(query, self.searches[query])

    def masked(self, query: str, text: str | None = None) -> str:
        """The query, or a piece of it, as it may be passed around."""
        text = query if text is None else text
        return self.privacy[query].masked_text(text) if query in self.privacy else text


def labelled_sets(run: FinishedRun | None) -> dict[str, list[Parse]]:
    """The gold of the run's `evaluate.sets`."""
    if run is None or not run.has("evaluate", "parses"):
        return {}
    names = (name for name in run.summary["config"]["evaluate"]["sets"] if name != MINED)
    return {name: run.place("evaluate", f"parses/{name}.json").read_json()["gold"] for name in names}
