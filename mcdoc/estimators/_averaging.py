"""Average a function's outputs over a design, less what their controls explain."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcdoc import _checks
from mcdoc._checks import Floats
from mcdoc._engine.model import Chunk, Function
from mcdoc._engine.run import Run
from mcdoc._summaries import Each, Moments
from mcdoc.estimators._designs import Independent, design_named

Control = tuple[Function, float] | list[tuple[Function, float]] | None
Outputs = dict[Any, NDArray[np.float64 | np.bool_]]
Slopes = dict[Any, Floats]  # for each output, one for each control


@dataclass(frozen=True)
class ControlNumber:
    """A control's name among the outputs, which none of the reader's can equal."""

    number: int


@dataclass(frozen=True)
class Tally:
    """One output's values: as they came, less the controls, and averaged by unit."""

    plain: Moments
    adjusted: Moments
    units: Moments
    boolean: bool

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.plain + other.plain,
            self.adjusted + other.adjusted,
            self.units + other.units,
            self.boolean and other.boolean,
        )


@dataclass(frozen=True)
class Averaging:
    """What to average, and how."""

    function: Function
    design: Independent
    controls: list[tuple[Function, float]]

    @classmethod
    def of(cls, function: Function, design: str, control: Control) -> "Averaging":
        """Check the arguments that `expectation` and `expectation_within` share."""
        _checks.function("function", function, "lambda x: x**2")
        pairs: Any = [] if control is None else control
        if not isinstance(pairs, list | tuple) or (pairs and callable(pairs[0])):
            pairs = [pairs]
        for pair in pairs:
            if not (
                isinstance(pair, list | tuple) and len(pair) == 2 and callable(pair[0])
            ):
                raise TypeError(
                    "control must be (function, its exact mean), or a list of such "
                    f"pairs; got {_checks.show(control)}."
                )
        controls = [(f, _checks.number("A control's mean", mean)) for f, mean in pairs]
        return cls(function, design_named(design), controls)

    def evaluate(self, chunk: Chunk) -> Outputs:
        """Give every output and every control at a chunk's draws."""
        controls = {
            ControlNumber(i): chunk.copy().numbers(control, "control")
            for i, (control, _) in enumerate(self.controls)
        }
        return chunk.outputs(self.function) | controls

    def fit(self, run: Run, draws: int) -> tuple[Slopes, int]:
        """Regress the outputs on the controls, in a pilot for a run of so many draws.

        The pilot's draws are set aside, so that the slopes can bring in no bias.
        """
        least = 16 * (len(self.controls) + 1)
        size = min(max(min(draws // 32, 4096), least), draws // 4)
        if not self.controls or size < 4 * len(self.controls):
            return {}, 0
        run, size = self.design.plan(run, size, units=1)
        chunks = list(run.map(lambda values, _: values, size, stage=1))
        pilot = {
            k: np.concatenate(
                [self.design.for_slopes(x[k].astype(float)) for x in chunks]
            )
            for k in chunks[0]
        }
        names = [ControlNumber(i) for i in range(len(self.controls))]
        scales = np.array([Moments.of(chunks[0][name]).sd or 1 for name in names])
        x = np.column_stack([pilot.pop(name) for name in names]) / scales
        x -= x.mean(axis=0)
        # The ridge leaves out a control that is constant, or repeats another.
        normal = x.T @ x + 1e-10 * len(x) * np.eye(len(names))
        slopes = {
            name: np.linalg.solve(normal, x.T @ (y - Moments.of(y).mean)) / scales
            for name, y in pilot.items()
        }
        return slopes, size

    def tally(self, run: Run, slopes: Slopes, draws: int, stage: int) -> Each[Tally]:
        """Make up to so many draws, and tally each output and each control."""

        def summarise(outputs: Outputs) -> Each[Tally]:
            tallies: Each[Tally] = Each()
            for name, output in outputs.items():
                values = output.astype(float, copy=False)
                plain = adjusted = Moments.of(values)
                if name in slopes:
                    for i, (_, mean) in enumerate(self.controls):
                        noise = outputs[ControlNumber(i)] - mean
                        values = values - slopes[name][i] * noise
                    adjusted = Moments.of(values)
                units = self.design.units(values)
                by_unit = adjusted if units is values else Moments.of(units)
                tallies[name] = Tally(plain, adjusted, by_unit, output.dtype == bool)
            return tallies

        run, draws = self.design.plan(run, draws)
        return run.total(summarise, draws, stage)
