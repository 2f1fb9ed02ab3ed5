"""Evaluate a margin in standard normal space: guarded, shared out, within a budget."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from tqdm import tqdm

from mcdoc._checks import Floats
from mcdoc._engine.model import Chunk, Function
from mcdoc._engine.pool import Pool
from mcdoc._guards import workers as same_everywhere
from mcdoc.inputs.normal_space import NormalSpace

PIECES, SMALLEST_PIECE = 16, 8  # they never depend on the workers, so nor does the cost
DEAREST = 3  # the NaN guard may evaluate a chunk twice more
TRIED_ALONE = 16


class Spent(Exception):
    """The evaluations asked for would pass the budget."""


@dataclass
class Margin:
    """The reader's margin as a function of rows of normals, with its cost so far."""

    function: Function
    space: NormalSpace
    draws: int
    pool: Pool
    bar: "tqdm[Any]"
    spent: int = 0
    asked: int = 0  # what was spent, less what the guards took
    limit: float = np.inf
    least: float = np.inf
    greatest: float = -np.inf

    @property
    def left(self) -> int:
        """The points that the rest of the budget should pay for, at today's price."""
        return (self.draws - self.spent) * (self.asked + 1) // (self.spent + 1)

    @property
    def safe(self) -> int:
        """The points that it is sure to pay for, whatever the guards take."""
        return (self.draws - self.spent) // DEAREST

    @contextmanager
    def allowance(self, points: float) -> Iterator[None]:
        """End the block quietly once it has asked for so many points."""
        self.limit = self.asked + points
        with suppress(Spent):
            yield
        self.limit = np.inf

    def __call__(self, z: Floats) -> Floats:
        if max(len(z), 2) > self.safe or self.asked + len(z) > self.limit:
            raise Spent
        # The task is sent to workers, so it must not hold `self`, with its pool.
        function, inputs = self.function, self.space(z)
        count = min(max(len(z) // SMALLEST_PIECE, 1), PIECES)
        edges = list(pairwise(len(z) * i // count for i in range(count + 1)))

        def task(i: int, to_try: int = 0) -> tuple[Floats, int]:
            piece = tuple(part[slice(*edges[i])].copy() for part in inputs)
            return _evaluate(function, Chunk(piece, to_try))

        pieces, costs = zip(*self.pool.in_order(task, range(count)), strict=True)
        cost = sum(costs)
        if not self.asked:
            # A slow margin has fewer draws tried alone. It is charged for them all, so
            # that the clock has no say in the answer.
            here, extra = task(0, TRIED_ALONE)
            same_everywhere.check(
                *(same_everywhere.checksum([x]) for x in (here, pieces[0]))
            )
            cost += max(extra, costs[0] + 2 * (len(here) + TRIED_ALONE // 4))
        values = np.concatenate(pieces)
        self.spent, self.asked = self.spent + cost, self.asked + len(z)
        self.least = min(self.least, values.min())
        self.greatest = max(self.greatest, values.max())
        self.bar.update(cost)
        return values


def _evaluate(function: Function, chunk: Chunk) -> tuple[Floats, int]:
    """Give a chunk's margins, and the number of evaluations that they took."""
    cost, boolean = 0, False

    def counted(*inputs: Any) -> Any:
        nonlocal cost, boolean
        cost += len(inputs[0])
        returned = function(*inputs)
        boolean = np.asarray(returned).dtype == bool
        return returned

    values = chunk.numbers(counted, "margin")
    if boolean:
        raise TypeError(
            "margin must return numbers, got True or False, which cannot say how near "
            "a draw came to failing. For the event `load > strength`, return "
            "`strength - load`. Join ways to fail with np.minimum."
        )
    return values, cost
