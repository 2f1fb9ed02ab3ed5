"""Evaluate a margin in standard normal space: shared out, and within a budget."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import numpy as np

from mcdoc._checks import Floats
from mcdoc._engine.model import Values, rows
from mcdoc._engine.run import Run, watching_for_nan
from mcdoc.inputs.normal_space import NormalSpace

PIECES, SMALLEST_PIECE = 16, 8  # they never depend on the workers, so nor can rounding


class OverBudget(Exception):
    """The evaluations asked for would pass the budget."""


@dataclass
class Margin:
    """The reader's margin as a function of rows of normals, and a record of its use."""

    run: Run
    space: NormalSpace
    left: int  # the evaluations that remain
    reserved: float = 0  # of those, for later stages
    least: float = np.inf
    greatest: float = -np.inf
    failures: list[Floats] = field(default_factory=list)  # every failing point
    with_nan: Values | None = None  # the inputs at which it last made a NaN

    @contextmanager
    def allowance(self, evaluations: float) -> Iterator[None]:
        """End the block quietly if it asks for more than so many evaluations."""
        outer = self.reserved
        self.reserved = max(outer, self.left - evaluations)
        with suppress(OverBudget):
            yield
        self.reserved = outer

    def __call__(self, z: Floats) -> Floats:
        cost = max(len(z), 2)  # a lone point is passed twice over
        if self.left - cost < self.reserved:
            raise OverBudget
        # No input is left at exactly 0, where a ratio of two could be NaN.
        tiny = -1e-9 * np.sqrt(np.arange(z.shape[1]) + 1)
        inputs = self.space(z if z.all() else z + tiny * (z == 0))
        count = min(max(len(z) // SMALLEST_PIECE, 1), PIECES)
        # The task is sent to workers, so it must not hold `self`, with its pool.
        model, pieces = self.run.model, np.array_split(np.arange(len(z)), count)

        def task(i: int) -> tuple[Floats, bool]:
            with watching_for_nan() as nans:
                outputs, _ = model.evaluate(rows(inputs, pieces[i]))
            return outputs[None].astype(float), bool(nans)

        found, nans = zip(*self.run.pool.in_order(task, range(count)), strict=True)
        if any(nans):
            self.with_nan = rows(inputs, pieces[nans.index(True)])
        values, self.left = np.concatenate(found), self.left - cost
        self.least = min(self.least, values.min())
        self.greatest = max(self.greatest, values.max())
        self.failures.append(z[values < 0])
        self.run.bar.update(cost)
        return values
