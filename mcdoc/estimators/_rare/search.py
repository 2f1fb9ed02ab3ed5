"""The search: run subset simulation until the margin fails, and keep what it found.

Points on one chain are alike, but those that descend from different first points are
not. So the first points are split into *batches*, which give an estimate each.
"""

import math
from itertools import islice
from typing import NamedTuple

import numpy as np

from mcdoc._checks import Floats
from mcdoc._summaries import Moments
from mcdoc.estimators._rare.margin import Margin
from mcdoc.methods.subset import MOST_LEVELS, STEPS, subset_levels

BATCHES = 20


class Search(NamedTuple):
    """The levels of a subset simulation, and its batches' estimates."""

    levels: tuple[tuple[float, float], ...]
    batches: Moments

    @property
    def estimate(self) -> float:
        """The probability of a failure; 0 if the search ended above 0."""
        return self.batches.mean

    @property
    def depth(self) -> float:
        """The levels down to 0 at the latest pace, or down to where it stalled."""
        recent, done = self.levels[-4:], len(self.levels)
        (before, _), (now, _) = recent[0], recent[-1]
        if not now < before < math.inf:
            return done
        # Levels get closer as they go, so allow half as many again.
        depth = done + 1.5 * now * (len(recent) - 1) / (before - now)
        return depth if depth < MOST_LEVELS else done


def descend(
    margin: Margin, chains: int, evaluations: float, rng: np.random.Generator
) -> tuple[Search, Floats]:
    """Follow the margin down to 0 if it can. Give the search and its failing points."""
    first = rng.standard_normal((STEPS * chains, margin.space.dimension))
    levels: list[tuple[float, float]] = []
    with margin.allowance(evaluations):
        steps = subset_levels(margin, first, rng)
        for level, chance, z, ancestors in islice(steps, MOST_LEVELS):
            levels.append((float(level), float(chance)))
            if level == 0:
                shares = np.bincount(ancestors % BATCHES, minlength=BATCHES) / len(z)
                return Search(tuple(levels), Moments.of(BATCHES * chance * shares)), z
            if len(levels) > 3 and level == levels[-4][0]:  # it has stalled
                break
    return Search(tuple(levels), Moments.of(np.zeros(BATCHES))), first[:0]
