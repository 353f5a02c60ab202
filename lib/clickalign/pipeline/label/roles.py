"""Choosing among several roles: share the weight between them, then let the words around them decide."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clickalign.pipeline.align.arrays import Numbers, Reals, first_of, highest, look_up, numbers, ranges

ROUNDS = 3
LEAST_PRIOR = 0.05


class Choices(NamedTuple):
    """Choice `choice[i]` has the option `role[i]`, in ascending order of both. Each choice has `contexts`."""

    choice: Numbers
    role: Numbers
    contexts: pa.ListArray


class RoleModel:
    """How often each context goes with each role, across all entities."""

    def __init__(self, choices: Choices) -> None:
        self.contexts = pc.unique(choices.contexts.values)
        option, context = self._known(choices)
        self.keys, key = np.unique(_key(context, choices.role[option]), return_inverse=True)
        # A rare word such as "directed" says more than "who".
        sightings = np.bincount(look_up(choices.contexts.values, self.contexts))
        self.rarity = np.log1p(len(choices.contexts) / sightings)
        self.counts = np.zeros(len(self.keys))
        for _ in range(ROUNDS):
            odds = self._odds(choices, option, context)
            shares = odds / np.bincount(choices.choice, odds)[choices.choice]
            self.counts = np.bincount(key, shares[option]).astype(np.float64)

    def choose(self, choices: Choices, prior: Reals | float = 0.0) -> Numbers:
        """Each choice's role. `prior` has a share for each option."""
        odds = self._odds(choices, *self._known(choices)) * (prior + LEAST_PRIOR)
        return choices.role[first_of(choices.choice, highest(choices.choice, odds))]

    def _known(self, choices: Choices) -> tuple[Numbers, Numbers]:
        """Each option with each of its choice's contexts that the model has seen."""
        sizes = numbers(choices.contexts.value_lengths())[choices.choice]
        places = ranges(numbers(choices.contexts.offsets)[choices.choice], sizes)
        context = look_up(choices.contexts.values, self.contexts)[places]
        return np.repeat(np.arange(len(sizes)), sizes)[context >= 0], context[context >= 0]

    def _odds(self, choices: Choices, option: Numbers, context: Numbers) -> Reals:
        """A weighted geometric mean of the smoothed counts."""
        counts = np.append(self.counts, 0)[look_up(_key(context, choices.role[option]), self.keys)]
        weights, size = self.rarity[context], len(choices.role)
        total = np.bincount(option, weights, size)
        return np.exp(np.bincount(option, weights * np.log1p(counts), size) / np.where(total > 0, total, 1))


def _key(context: Numbers, role: Numbers) -> Numbers:
    return context << 24 | role
