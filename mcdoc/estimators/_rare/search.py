"""Search for failures by subset simulation, within a budget of evaluations.

Points on one chain are correlated, but points that descend from different first points
are not. So the first points are split into *batches*, which give an estimate each.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np

from mcdoc._checks import Floats
from mcdoc._engine.model import rows
from mcdoc._engine.run import Chunk, Run
from mcdoc._summaries import Moments
from mcdoc.inputs.normal_space import NormalSpace
from mcdoc.methods.subset import MAX_LEVELS, STEPS, subset_levels

BATCHES = 20
# Points are shared among workers in pieces. The pieces do not depend on the number of
# workers, so that rounding, and hence the result, does not either.
PIECES, SMALLEST_PIECE = 16, 8


class OverBudget(Exception):
    """The evaluations asked for would pass the budget."""


@dataclass
class Margin:
    """The limit-state function of rows of standard normals, and a record of its use."""

    run: Run
    space: NormalSpace
    left: int  # the evaluations that remain
    reserved: float = 0  # the evaluations that are kept for later stages
    least: float = np.inf
    greatest: float = -np.inf
    failures: list[Floats] = field(default_factory=list)  # every failing point

    @contextmanager
    def allowance(self, evaluations: float) -> Iterator[None]:
        """End the block quietly if it asks for more than these `evaluations`."""
        outer = self.reserved
        self.reserved = max(outer, self.left - evaluations)
        with suppress(OverBudget):
            yield
        self.reserved = outer

    def __call__(self, z: Floats) -> Floats:
        cost = max(len(z), 2)  # a lone point is evaluated twice
        if self.left - cost < self.reserved:
            raise OverBudget
        # No input is left at exactly 0, where a ratio of two could be NaN.
        tiny = -1e-9 * np.sqrt(np.arange(z.shape[1]) + 1)
        inputs = self.space(z if z.all() else z + tiny * (z == 0))
        count = min(max(len(z) // SMALLEST_PIECE, 1), PIECES)
        pieces = np.array_split(np.arange(len(z)), count)
        found = self.run.map_chosen(
            lambda chunk: chunk.outputs[None],
            lambda i: Chunk(rows(inputs, pieces[i])),
            count,
        )
        values, self.left = np.concatenate([*found], dtype=float), self.left - cost
        self.least = min(self.least, values.min())
        self.greatest = max(self.greatest, values.max())
        self.failures.append(z[values < 0])
        return values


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
        """The levels that it should take to reach 0, or those so far if it stalled."""
        recent, done = self.levels[-4:], len(self.levels)
        (before, _), (now, _) = recent[0], recent[-1]
        if not now < before < math.inf:
            return done
        # Levels get closer as they go, so allow half as many again.
        depth = done + 1.5 * now * (len(recent) - 1) / (before - now)
        return depth if depth < MAX_LEVELS else done


def descend(
    margin: Margin, chains: int, evaluations: float, rng: np.random.Generator
) -> tuple[Search, Floats]:
    """Follow the margin down to 0 if it can. Give the search and its failing points."""
    first = rng.standard_normal((STEPS * chains, margin.space.dimension))
    levels: list[tuple[float, float]] = []
    with margin.allowance(evaluations):
        steps = subset_levels(margin, first, rng)
        for level, chance, z, ancestors in islice(steps, MAX_LEVELS):
            levels.append((float(level), float(chance)))
            if level == 0:
                shares = np.bincount(ancestors % BATCHES, minlength=BATCHES) / len(z)
                return Search(tuple(levels), Moments.of(BATCHES * chance * shares)), z
            if len(levels) > 3 and level == levels[-4][0]:  # it has stalled
                break
    return Search(tuple(levels), Moments.of(np.zeros(BATCHES))), first[:0]
