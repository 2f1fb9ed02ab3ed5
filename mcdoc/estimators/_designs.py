"""Ways to place the draws. Each says what its independent units are."""

from dataclasses import replace

import numpy as np
import scipy

from mcdoc import _checks
from mcdoc._checks import Floats
from mcdoc._engine.run import Run
from mcdoc._engine.sizes import Sizes
from mcdoc.inputs.normal_space import NormalSpace
from mcdoc.inputs.samplers import Inputs, Source, Values, as_source

SCRAMBLES = 15  # at least, and under twice that until each fills the largest chunk


class Independent:
    """Each draw is a unit."""

    unit = "draw"
    extends = True  # more draws can be added to those already made

    def source(self, inputs: Inputs) -> Source:
        """Make the sampler."""
        return as_source(inputs)

    def plan(self, run: Run, draws: int, units: int = SCRAMBLES) -> tuple[Run, int]:
        """Fit the chunks to whole units, and say how many of the draws can be used."""
        return run, draws

    def units(self, values: Floats) -> Floats:
        """Average a chunk's values within each unit."""
        return values

    def for_slopes(self, values: Floats) -> Floats:
        """Give what a control must explain in a pilot's chunk."""
        return self.units(values)

    def next_stage(self, held: int, factor: float, left: int) -> int:
        """Size a stage that is worth `factor` times the draws held; 0 means stop."""
        return min(int(held * (factor - 1)), left) // 2 * 2


class Antithetic(Independent):
    """A unit is a draw and its mirror image: quantile u with quantile 1 - u."""

    unit = "antithetic pair"

    def source(self, inputs: Inputs) -> Source:
        space = NormalSpace(inputs, 'design="antithetic"')

        def sample(rng: np.random.Generator, size: int) -> Values:
            z = rng.standard_normal((size // 2, space.dimension))
            return space(np.concatenate([z, -z]))

        return Source.of(sample)

    def plan(self, run: Run, draws: int, units: int = SCRAMBLES) -> tuple[Run, int]:
        even = max(run.sizes.largest // 2 * 2, 2)
        return replace(run, sizes=run.sizes._replace(largest=even)), draws // 2 * 2

    def units(self, values: Floats) -> Floats:
        return (values[: len(values) // 2] + values[len(values) // 2 :]) / 2


class Sobol(Independent):
    """A unit is a whole chunk: one scrambling of the first 2**k Sobol points."""

    unit = "Sobol scramble"
    extends = False  # longer scrambles soon outweigh all the shorter ones

    def source(self, inputs: Inputs) -> Source:
        space = NormalSpace(inputs, 'design="sobol"')

        def sample(rng: np.random.Generator, size: int) -> Values:
            u = scipy.stats.qmc.Sobol(space.dimension, rng=rng).random(size)
            # The points lie on a grid that includes 0. Move them to its cells' centres.
            return space(scipy.special.ndtri(u + 2**-31))

        return Source.of(sample)

    def plan(self, run: Run, draws: int, units: int = SCRAMBLES) -> tuple[Run, int]:
        most = min(max(draws // units, 1), run.sizes.largest)
        size = 2 ** (most.bit_length() - 1)
        return replace(run, sizes=Sizes(size, 1, size)), draws // size * size

    def units(self, values: Floats) -> Floats:
        return values.mean(axis=0, keepdims=True)

    def for_slopes(self, values: Floats) -> Floats:
        return values  # a pilot has too few scrambles to regress on

    def next_stage(self, held: int, factor: float, left: int) -> int:
        wanted = min(held * (2 if factor < 3 else 4), left)
        return wanted if factor > 1 and wanted >= 2 * held else 0


DESIGNS = {"independent": Independent(), "antithetic": Antithetic(), "sobol": Sobol()}


def design_named(name: str) -> Independent:
    """Look up the `design` argument."""
    _checks.choice("design", name, DESIGNS)
    return DESIGNS[name]
