"""Each query's labels: its slots, what it asks for, and why it is left out of a dataset."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from clickalign.config.settings import LabelSettings
from clickalign.model.lexicon import Lexicon
from clickalign.pipeline.align.arrays import (
    Flags,
    Numbers,
    Reals,
    codes,
    opens,
    whole,
)
from clickalign.pipeline.label.evidence import Evidence
from clickalign.pipeline.label.roles import Choices, RoleModel
from clickalign.pipeline.label.slots import slots_in_roles
from clickalign.pipeline.label.split import Split
from clickalign.text.speech import Speech

NO_ENTITY = "no click reached an entity"
_CLICK = ["entity", "url", "source", "weight"]


class Labeller:
    def __init__(
        self, sample: pa.Table, lexicon: Lexicon, speech: Speech, center: str, settings: LabelSettings
    ) -> None:
        """Learns the split and the roles from a sample. The held-out side teaches no role."""
        self.lexicon, self.speech, self.center = lexicon, speech, center
        self.relations, self.keywords = sorted(lexicon.relations), settings.keyword_weight > 0
        known = Evidence(sample.sort_by("text"), speech, self.relations, center)
        labelled = known.has_slots
        self.split = Split.of(
            settings.held_out, known.queries.filter(labelled), known.natural[labelled], self.keywords
        )
        seen = ~self.split.holds_out(known.queries, known.natural)
        span, role = known.slot_options()
        self.slot_roles = RoleModel(
            _choices(span, role, seen[known.span_query[span]], known.slot_contexts)[1]
        )
        query, role = known.asked_options()
        self.asked_roles = RoleModel(_choices(query, role, seen[query], known.asked_contexts)[1])

    def label(self, rows: pa.Table) -> pa.Table:
        """The `queries` dataset, from the rows that `Evidence` takes."""
        evidence = Evidence(rows, self.speech, self.relations, self.center)
        queries, role = evidence.queries, self._slot_roles(evidence)
        page = evidence.pairs.select([*_CLICK, "partial"]).take(_or_null(evidence.page))
        no_slot = [
            (evidence.page < 0, NO_ENTITY),
            (~evidence.has_slots, "names nothing related to the entity"),
        ]
        unwanted = [*no_slot, (~(evidence.natural | self.keywords), "not spoken-style")]
        half_matched = np.asarray(page["partial"].fill_null(False))
        return pa.table(
            {name: queries[name] for name in ("query", "text", "clicks")}
            | {name: page[name] for name in _CLICK}
            | {
                "slots": slots_in_roles(evidence, role),
                "pattern": evidence.patterns(np.arange(len(queries)), role, self.relations),
                "asked": self._asked(evidence),
                "natural": evidence.natural,
                "grammatical": evidence.grammatical(),
                "held_out": self.split.holds_out(queries, evidence.natural),
                "not_in_explicit": _first_reason(*unwanted),
                "not_in_implicit": _first_reason(*unwanted, (evidence.asked < 0, "names the clicked entity")),
                "not_in_slots": _first_reason(*no_slot, (half_matched, "half-matched name")),
            }
        )

    def _slot_roles(self, evidence: Evidence) -> Numbers:
        span, role = evidence.slot_options()
        spans, choices = _choices(span, role, np.bincount(span)[span] > 1, evidence.slot_contexts)
        names = evidence.matches.field("name").take(evidence.candidate[opens(evidence.candidate_span)][spans])
        chosen = role[opens(span)]
        chosen[spans] = self.slot_roles.choose(choices, self._priors(names, choices))
        return chosen

    def _priors(self, names: pa.Array, choices: Choices) -> Reals:
        """For each option, how likely its choice's name is to be of that relation, going by the catalog."""
        name, distinct = codes(names)
        keys = (self.lexicon.key_of(text.split(" ")) for text in distinct.to_pylist())
        shares = [{} if key is None else self.lexicon.shares(key) for key in keys]
        options = zip(name[choices.choice].tolist(), choices.role.tolist(), strict=True)
        return np.array([shares[number].get(self.relations[role], 0.0) for number, role in options])

    def _asked(self, evidence: Evidence) -> pa.StructArray:
        query, role = evidence.asked_options()
        queries, choices = _choices(query, role, np.bincount(query)[query] > 1, evidence.asked_contexts)
        chosen = np.full(len(evidence.queries), -1)
        chosen[query] = role
        chosen[queries] = self.asked_roles.choose(choices)
        clicked = evidence.pairs.select(_CLICK).take(_or_null(evidence.asked))
        fields = [evidence.relations.take(_or_null(chosen)), *map(whole, clicked.columns)]
        return pa.StructArray.from_arrays(fields, ["relation", *_CLICK], mask=pa.array(chosen < 0))


def _choices(
    owner: Numbers, role: Numbers, wanted: Flags, contexts: Callable[[Numbers], pa.ListArray]
) -> tuple[Numbers, Choices]:
    """The spans or queries that own the wanted options, and a choice for each."""
    choice, owners = codes(owner[wanted])
    return owners, Choices(choice, role[wanted], contexts(owners))


def _or_null(positions: Numbers) -> pa.Array:
    return pa.array(positions, mask=positions < 0)


def _first_reason(*reasons: tuple[Flags, str]) -> pa.Array:
    tests, texts = zip(*reasons, strict=True)
    return pa.array(texts).take(_or_null(np.select(tests, range(len(tests)), -1)))
