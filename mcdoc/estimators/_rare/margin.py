"""Evaluate a margin in standard normal space: shared out, and within a budget."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mcdoc._checks import Floats
from mcdoc._engine.model import Values, copied, rows
from mcdoc._engine.run import Run, watching_for_nan
from mcdoc.inputs.normal_space import NormalSpace

PIECES, SMALLEST_PIECE = 16, 8  # they never depend on the workers, so nor can rounding


class OverBudget(Exception):
    """The evaluations asked for would pass the budget."""


@dataclass
class Margin:
    """The reader's margin as a function of rows of normals, with its cost so far."""

    run: Run
    space: NormalSpace
    budget: int
    used: int = 0
    limit: float = np.inf
    least: float = np.inf
    greatest: float = -np.inf
    with_nan: Values | None = None  # the inputs at which it last made a NaN

    @property
    def left(self) -> int:
        """The evaluations that remain."""
        return self.budget - self.used

    @contextmanager
    def allowance(self, points: float) -> Iterator[None]:
        """End the block quietly once it has asked for so many points."""
        self.limit = self.used + points
        with suppress(OverBudget):
            yield
        self.limit = np.inf

    def __call__(self, z: Floats) -> Floats:
        cost = max(len(z), 2)  # a lone point is passed twice over
        if cost > self.left or self.used + len(z) > self.limit:
            raise OverBudget
        # The task is sent to workers, so it must not hold `self`, with its pool.
        model, inputs = self.run.model, self.space(z)
        count = min(max(len(z) // SMALLEST_PIECE, 1), PIECES)
        pieces = [slice(*x) for x in pairwise(len(z) * np.arange(count + 1) // count)]

        def task(i: int) -> tuple[Floats, bool]:
            with watching_for_nan() as nans:
                outputs, _ = model.evaluate(copied(rows(inputs, pieces[i])))
            return outputs[None].astype(float), bool(nans)

        found, nans = zip(*self.run.pool.in_order(task, range(count)), strict=True)
        if any(nans):
            self.with_nan = rows(inputs, pieces[nans.index(True)])
        values, self.used = np.concatenate(found), self.used + cost
        self.least = min(self.least, values.min())
        self.greatest = max(self.greatest, values.max())
        self.run.bar.update(cost)
        return values
