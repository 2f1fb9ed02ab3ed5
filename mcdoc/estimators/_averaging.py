"""Average a function's outputs, allowing for any design and control variates."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mcdoc import _printing
from mcdoc._checks import Floats
from mcdoc._engine.model import Control, Outputs, rows
from mcdoc._engine.run import Chunk, Run
from mcdoc._engine.seeds import stream
from mcdoc._summaries import Each, Moments, Scrambles
from mcdoc.estimators._designs import DESIGNS, UNLEARNT, Design, draw, within_pairs
from mcdoc.estimators._effects import with_effects
from mcdoc.estimators._learning import learn, learning_size
from mcdoc.estimators._spikes import why_unseen
from mcdoc.inputs.declared import Rare, why_too_short
from mcdoc.inputs.samplers import Inputs
from mcdoc.methods.means import max_kurtosis
from mcdoc.methods.variance_reduction import control_slopes, control_variates
from mcdoc.results.mean import Mean, mean_of, plain_mean
from mcdoc.results.proportion import Proportion, proportion_of
from mcdoc.results.structures import UNIT_NAMES, DesignUnits
from mcdoc.results.uncertainty import design_error, nearly_match

PILOT_STAGE = 1
# The pilot that fits the controls' slopes: its usual proportion of the draws, its
# largest size, and its fewest draws for each slope.
PILOT_SHARE, LARGEST_PILOT, PILOT_FOR_EACH_SLOPE = 1 / 32, 4096, 16


@dataclass(frozen=True)
class Tally:
    """One output's values: plain, adjusted by the controls, and averaged by unit."""

    plain: Moments
    adjusted: Moments
    units: Any  # their `Moments`, or `Scrambles`
    name: Any = None  # of the output
    exposures: Any = 0  # `Rare.exposure` of each rare input, under a condition
    searched: tuple[float, ...] = ()  # the extremes that a search for spikes found

    def __add__(self, other: "Tally") -> "Tally":
        plain, exposures = self.plain + other.plain, self.exposures + other.exposures
        if self.units is self.plain:
            return Tally(plain, plain, plain, self.name, exposures)
        adjusted, units = self.adjusted + other.adjusted, self.units + other.units
        return Tally(plain, adjusted, units, self.name, exposures)


@dataclass(frozen=True)
class Averaging:
    """How to average: over which design, and with controls of which exact means."""

    design: Design = DESIGNS["independent"]
    means: tuple[float, ...] = ()
    rare: tuple[Rare, ...] = ()  # the inputs that a short run may miss an outcome of
    slopes: dict[Any, Floats] = field(default_factory=dict)  # for each output
    pilot: int = 0  # the draws that were spent on fitting the design and the slopes
    saw_jump: bool = False  # a few pilot draws made most of the residual variance

    @property
    def is_plain(self) -> bool:
        """Whether the draws are independent, and there are no controls."""
        return not (self.design.unit or self.means)

    def checked(self, run: Run, inputs: Inputs, draws: int) -> "Averaging":
        """Try the model on any outcome that a run of this many draws may miss."""
        return replace(self, rare=with_effects(self.rare, run.model, inputs, draws))

    def fitted(self, run: Run, draws: int) -> "Averaging":
        """Regress the outputs on the controls, in a pilot for a run of this size.

        The pilot's draws are set aside, so that fitting the slopes causes no bias.
        """
        least = PILOT_FOR_EACH_SLOPE * (len(self.means) + 1)
        size = min(max(min(int(draws * PILOT_SHARE), LARGEST_PILOT), least), draws // 4)
        if not self.means or size < 4 * len(self.means):
            return self
        # One long scramble serves best, since the pilot needs no standard error.
        design = replace(self.design, scrambles=min(self.design.scrambles, 1))
        chunks = list(draw(run, design, lambda x: x.outputs, size, PILOT_STAGE))
        size = sum(len(x[Control(0)]) for x in chunks)
        pilot = {
            name: np.concatenate([within_pairs(design, x[name]) for x in chunks])
            for name in chunks[0]
        }
        slopes = {
            name: control_slopes(values, self._controls(pilot))
            for name, values in pilot.items()
            if not isinstance(name, Control)
        }
        fitted = replace(self, slopes=slopes, pilot=size)
        adjusted = fitted._adjusted(pilot)
        left = [Moments.of(adjusted[name]) for name in slopes]
        saw_jump = any(x.kurtosis > max_kurtosis(x.size) for x in left)
        return replace(fitted, saw_jump=saw_jump)

    def learnt(self, run: Run, draws: int) -> "Averaging":
        """Fit the design to the function, if this many draws can pay for a pilot."""
        if not (size := learning_size(run, draws)):
            return replace(self, design=UNLEARNT)
        rng = stream(run.seed, PILOT_STAGE)
        design, used = learn(run, self.design, size, self._adjusted, rng)
        return replace(self, design=design, pilot=self.pilot + used)

    def estimate(self, run: Run, draws: int) -> Any:
        """Make the draws that the pilots have left, and give the results."""
        if self.design.learns:
            return self.learnt(run, draws).estimate(run, draws)
        tallies, made = self.tally(run, draws - self.pilot)
        made, outputs = made + self.pilot, self.outputs(tallies).items()
        return returned({k: self.result(x, made) for k, x in outputs}, run, made)

    def tally(
        self, run: Run, draws: int, stage: int = 0, held: Each[Tally] | None = None
    ) -> tuple[Each[Tally], int]:
        """Make up to `draws` draws. Give each output's tally, and the number made.

        Sobol points lengthen the scrambles of the tallies that are `held`.
        """
        shape = 0, 0
        if self.design.scrambles:
            # Scrambles span the stages, unless the design moves to other axes.
            stage = 0 if self.design.axes is None else PILOT_STAGE + 1
            shape = next(iter(held.values())).units.shape if held else shape
        total, made = Each[Tally](), 0
        for tallies, size in draw(run, self.design, self.of, draws, stage, shape):
            total, made = total + tallies, made + size
        return total, made

    def of(self, chunk: Chunk) -> tuple[Each[Tally], int]:
        """Tally one chunk, and count its draws."""
        tallies, outputs, weights = Each[Tally](), chunk.outputs, chunk.weights
        exposures: Any = 0
        if chunk.met is not None and self.rare:
            met = rows(chunk.inputs, chunk.met)
            exposures = np.array([x.exposure(met) for x in self.rare])
        for name, values in self._adjusted(outputs).items():
            plain = Moments.of(outputs[name])
            if weights is not None:
                plain = plain.reweighted(outputs[name], weights)
                is_control = isinstance(name, Control)
                centre = (
                    self.means[name[0]] if is_control else self.design.centres[name]
                )
                values = centre + weights * (values - centre)
            adjusted = plain if values is outputs[name] else Moments.of(values)
            units: Moments | Scrambles = adjusted
            if chunk.scrambles:
                units = Scrambles.of(values, chunk.scrambles)
            elif self.design.is_mirrored:
                units = Moments.of(within_pairs(self.design, values))
            tallies[name] = Tally(plain, adjusted, units, name, exposures)
        return tallies, len(chunk.inputs[0])

    def outputs(self, tallies: Each[Tally]) -> dict[Any, Tally]:
        """Leave out the controls, and refuse one whose stated mean is plainly wrong."""
        for i, stated in enumerate(self.means):
            tally = tallies[Control(i)]
            found = self.result(tally, tally.plain.size, cautious=True)
            low, high = found.interval(1 - 1e-9)
            if not low <= stated <= high:
                raise ValueError(
                    f"Control {i + 1} was given the mean {stated:.9g}, but it averages "
                    f"{found.estimate:.9g}, with a standard error of {found.se:.2g}. A "
                    "control's mean must be exact: its error goes into the estimate."
                )
        return {k: x for k, x in tallies.items() if not isinstance(k, Control)}

    def result(
        self, tally: Tally, made: int, cautious: bool = False
    ) -> Proportion | Mean:
        """Give an output's result. `made` counts all the draws, including any pilot.

        A `cautious` result always allows for an unseen jump.
        """
        plain, values, units = tally.plain, tally.adjusted, tally.units
        if isinstance(units, Scrambles):
            units = units.means
        ways = []
        if (design := self.design).unit:
            ways.append(
                _printing.counted(units.size, UNIT_NAMES[design.unit]) + design.note
            )
        if self.means:
            ways.append(_printing.counted(len(self.means), "control"))
        seen = np.fmax(plain.size, tally.exposures)
        doubt = why_too_short(self.rare, seen, [tally.name], self.is_plain)
        doubt = doubt or why_unseen(tally.searched, plain)
        if self.is_plain:
            return plain_mean(plain, doubt)

        cautious |= self.saw_jump or (bool(self.means) and nearly_match(plain, values))
        error = design_error(plain, values, units, design.max_units, cautious)
        error = error.allowing_for(values, values).doubted(doubt)
        how = f"with {' and '.join(ways)}"
        if values.are_flags(bool(doubt)) and not (self.pilot or self.means):
            return proportion_of(values, error, how, DesignUnits.min_efficiency)
        estimate = units.mean if plain.sd else plain.mean
        mean = mean_of(plain, estimate, error, how, made)
        return replace(mean, is_learnt=design.is_learnt)

    def _adjusted(self, outputs: Outputs) -> Outputs:
        """Subtract from each output what the controls explain."""
        adjusted = dict(outputs)
        for name in outputs.keys() & self.slopes.keys():
            controls, b = self._controls(outputs), self.slopes[name]
            adjusted[name] = control_variates(outputs[name], controls, self.means, b)
        return adjusted

    def _controls(self, outputs: Outputs) -> Floats:
        return np.column_stack([outputs[Control(i)] for i in range(len(self.means))])


def returned(results: Mapping[Any, Any], run: Run, made: int) -> Any:
    """Add the seed to the results. Give a dict only if the outputs have names."""
    if not results:
        raise ValueError(
            f"The condition in given was never met in {made:,} draws, so there is "
            "nothing to estimate from. Make more draws. For a continuous variable, "
            "give a range, not ==."
        )
    in_all = made if run.model.given else None
    results = {k: replace(x, seed=run.seed, made=in_all) for k, x in results.items()}
    return results.get(None, results)
