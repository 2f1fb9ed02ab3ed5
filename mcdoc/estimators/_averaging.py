"""The path from a function's outputs to their means, or to their shares of hits."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mcdoc import _printing
from mcdoc._checks import Floats
from mcdoc._engine.model import Control, Outputs
from mcdoc._engine.run import Chunk, Run
from mcdoc._summaries import Each, Moments
from mcdoc.estimators._designs import SCRAMBLES, Independent
from mcdoc.methods.means import heavy_side, most_kurtosis
from mcdoc.methods.variance_reduction import control_slopes, control_variates
from mcdoc.results.estimate import Estimate, Units
from mcdoc.results.mean import mean_of, plain_mean

PILOT_STAGE = 1
# Of the values' spread. The Asian call's control, a very good one, leaves 1 in 35.
NEAR_MATCH = 1 / 50
PILOT_SHARE, LARGEST_PILOT, PILOT_FOR_EACH_SLOPE = 1 / 32, 4096, 16


@dataclass(frozen=True)
class Tally:
    """One output's values: as they came, less the controls, and averaged by unit."""

    plain: Moments
    adjusted: Moments
    units: Moments

    def __add__(self, other: "Tally") -> "Tally":
        plain = self.plain + other.plain
        if self.units is self.plain:
            return Tally(plain, plain, plain)
        return Tally(plain, self.adjusted + other.adjusted, self.units + other.units)


@dataclass(frozen=True)
class Averaging:
    """How to average: over which design, and with controls of which exact means."""

    design: Independent = field(default_factory=Independent)
    means: tuple[float, ...] = ()
    slopes: dict[Any, Floats] = field(default_factory=dict)  # for each output
    pilot: int = 0  # the draws that they were fitted to

    def fitted(self, run: Run, draws: int) -> "Averaging":
        """Regress the outputs on the controls, in a pilot for a run of so many draws.

        The pilot's draws are set aside, so that the slopes can bring in no bias.
        """
        least = PILOT_FOR_EACH_SLOPE * (len(self.means) + 1)
        size = min(max(min(int(draws * PILOT_SHARE), LARGEST_PILOT), least), draws // 4)
        if not self.means or size < 4 * len(self.means):
            return self
        size, sizes = self.design.cut(run.sizes, size, 1)
        chunks = list(run.map(lambda chunk: chunk.outputs, size, PILOT_STAGE, sizes))
        pilot = {
            name: np.concatenate([self.design.for_slopes(x[name]) for x in chunks])
            for name in chunks[0]
        }
        slopes = {
            name: control_slopes(values, self._controls(pilot))
            for name, values in pilot.items()
            if not isinstance(name, Control)
        }
        return replace(self, slopes=slopes, pilot=size)

    def estimate(self, run: Run, draws: int) -> Any:
        """Make what is left of a fixed number of draws, and give the results."""
        tallies, made = self.tally(run, draws - self.pilot)
        made, outputs = made + self.pilot, self.outputs(tallies).items()
        return returned({k: self.result(x, made) for k, x in outputs}, run, made)

    def tally(self, run: Run, draws: int, stage: int = 0) -> tuple[Each[Tally], int]:
        """Tally each output and control over up to so many draws, and say how many."""
        draws, sizes = self.design.cut(run.sizes, draws, SCRAMBLES)
        return run.total(self.of_chunk, draws, stage, sizes), draws

    def of_chunk(self, chunk: Chunk) -> Each[Tally]:
        """Tally one chunk."""
        tallies: Each[Tally] = Each()
        for name, values in chunk.outputs.items():
            plain = adjusted = Moments.of(values)
            if name in self.slopes:
                controls, slopes = self._controls(chunk.outputs), self.slopes[name]
                values = control_variates(values, controls, self.means, slopes)
                adjusted = Moments.of(values)
            units = self.design.units(values)
            by_unit = adjusted if units is values else Moments.of(units)
            tallies[name] = Tally(plain, adjusted, by_unit)
        return tallies

    def outputs(self, tallies: Each[Tally]) -> dict[Any, Tally]:
        """Leave out the controls, and refuse one whose stated mean is plainly wrong."""
        for i, stated in enumerate(self.means):
            found = self.result(tallies[Control(i)], tallies[Control(i)].plain.size)
            low, high = found.interval(1 - 1e-9)
            if not low <= stated <= high:
                raise ValueError(
                    f"Control {i + 1} was given the mean {stated:.9g}, but it averages "
                    f"{found.estimate:.9g}, with a standard error of {found.se:.2g}. A "
                    "control's mean must be exact: its error goes into the estimate."
                )
        return {k: x for k, x in tallies.items() if not isinstance(k, Control)}

    def result(self, tally: Tally, made: int) -> Estimate:
        """Give an output's result. It cost so many draws `made`, pilots included."""
        plain, values, units = tally.plain, tally.adjusted, tally.units
        ways = []
        if self.design.unit != "draw":
            ways.append(_printing.counted(units.size, self.design.unit))
        if self.means:
            ways.append(_printing.counted(len(self.means), "control"))
        if not ways:
            return plain_mean(plain)

        # By the rule of three, a jump that no draw crossed can move the mean so far.
        floor = 3 * _unseen_jump(plain, values) / values.size
        se = units.se if plain.sd else 0
        if plain.sd and not 1e-14 * plain.sd < se < math.inf:  # all alike, or only one
            se = (floor or plain.se) / 2
        # Whether the tails are too heavy shows in the many values, not the few units.
        side = heavy_side(values.size, values.skewness, values.kurtosis)
        kurtosis = min(units.kurtosis, most_kurtosis(units.size))
        shape = Units(units.size, units.skewness, kurtosis, side, floor)
        shape = shape._replace(most=max(self.design.most_units, units.size))
        estimate = units.mean if plain.sd else plain.mean
        return mean_of(plain, estimate, se, shape, f"with {' and '.join(ways)}", made)

    def _controls(self, outputs: Outputs) -> Floats:
        return np.column_stack([outputs[Control(i)] for i in range(len(self.means))])


def _unseen_jump(plain: Moments, adjusted: Moments) -> float:
    """Guess how far the values, less their controls, may jump where no draw has been.

    There a control may part from the function by as much as the function varies. If it
    has matched nearly every draw, that is the only guide, so take the whole range.
    Otherwise take the size of the values that make most of the variance.
    """
    matched = adjusted.sd < NEAR_MATCH * plain.sd
    own = plain.greatest - plain.least if matched else plain.sd * plain.kurtosis**0.5
    return max(adjusted.greatest - adjusted.least, own)


def returned(results: Mapping[Any, Estimate], run: Run, made: int) -> Any:
    """Give a bare output's result alone, and named ones in a dict, with their seed."""
    if not results:
        raise ValueError(
            f"The condition in given was never met in {made:,} draws, so there is "
            "nothing to estimate from. Make more draws. For a continuous variable, "
            "give a range, not ==."
        )
    for result in results.values():
        result._set(seed=run.seed, _made=made if run.model.given else None)
    return results.get(None, results)
