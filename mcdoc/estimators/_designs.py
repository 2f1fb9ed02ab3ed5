"""Ways to place the draws. Each says what its independent units are."""

import math

import numpy as np
import scipy
from numpy.typing import NDArray

from mcdoc import _checks
from mcdoc._checks import Floats
from mcdoc._engine.model import Values
from mcdoc._engine.run import Source
from mcdoc._engine.sizes import Sizes
from mcdoc.inputs.normal_space import NormalSpace
from mcdoc.inputs.samplers import Inputs, as_source
from mcdoc.methods.variance_reduction import antithetic_pairs

SCRAMBLES = 15  # at least, and under twice that until each fills the largest chunk


class Independent:
    """Each draw is a unit."""

    unit = "draw"
    most_units = math.inf  # that a longer run is sure to have
    extends = True  # more draws can be added to those already made

    def source(self, inputs: Inputs) -> Source:
        """Make the sampler."""
        return as_source(inputs)

    def cut(self, sizes: Sizes, draws: int, units: int) -> tuple[int, Sizes | None]:
        """Give the draws that make whole units, and any chunks that those need."""
        return draws, None

    def units(self, values: Floats) -> Floats:
        """Average a chunk's values within each unit."""
        return values

    def labels(self, size: int) -> NDArray[np.intp]:
        """Number the unit of each draw in a chunk."""
        return np.arange(size)

    def for_slopes(self, values: Floats) -> Floats:
        """Give what a control must explain in a pilot's chunk."""
        return self.units(values)

    def next_stage(self, held: int, factor: float) -> tuple[int, int]:
        """Size a stage to reach `factor` times the draws held, and the least of use."""
        return max(int(held * (factor - 1)), 2), 2


class Antithetic(Independent):
    """A unit is a draw and its mirror image: quantile u with quantile 1 - u."""

    unit = "antithetic pair"

    def source(self, inputs: Inputs) -> Source:
        space = NormalSpace(inputs, 'design="antithetic"')

        def sample(rng: np.random.Generator, size: int) -> Values:
            z = rng.standard_normal((math.ceil(size / 2), space.dimension))
            return space(np.concatenate([z, -z])[:size])

        return Source(sample)

    def cut(self, sizes: Sizes, draws: int, units: int) -> tuple[int, Sizes | None]:
        return draws // 2 * 2, sizes._replace(largest=max(sizes.largest // 2 * 2, 2))

    def units(self, values: Floats) -> Floats:
        return antithetic_pairs(*np.split(values, 2))

    def labels(self, size: int) -> NDArray[np.intp]:
        return np.arange(size) % (size // 2)


class Sobol(Independent):
    """A unit is a whole chunk: one scrambling of the first 2**k Sobol points."""

    unit = "Sobol scramble"
    most_units = SCRAMBLES
    extends = False  # longer scrambles soon outweigh all the shorter ones

    def source(self, inputs: Inputs) -> Source:
        space = NormalSpace(inputs, 'design="sobol"')
        if space.dimension > (most := scipy.stats.qmc.Sobol.MAXDIM):
            raise ValueError(
                f'design="sobol" takes at most {most:,} numbers a draw, got '
                f'{space.dimension:,}. Use design="antithetic", or the default.'
            )

        def sample(rng: np.random.Generator, size: int) -> Values:
            points = scipy.stats.qmc.Sobol(space.dimension, rng=rng)
            u = points.random_base2((size - 1).bit_length())[:size]
            # The points lie on a grid that includes 0. Move them to its cells' centres.
            return space(scipy.special.ndtri(u + 2**-31))

        return Source(sample)

    def cut(self, sizes: Sizes, draws: int, units: int) -> tuple[int, Sizes | None]:
        size = 2 ** (min(max(draws // units, 1), sizes.largest).bit_length() - 1)
        return draws // size * size, Sizes(size, 1, size)

    def units(self, values: Floats) -> Floats:
        return values.mean(axis=0, keepdims=True)

    def labels(self, size: int) -> NDArray[np.intp]:
        return np.zeros(size, int)

    def for_slopes(self, values: Floats) -> Floats:
        return values  # a pilot has too few scrambles to regress on

    def next_stage(self, held: int, factor: float) -> tuple[int, int]:
        return held * (2 if factor < 3 else 4), 2 * held


DESIGNS = {"independent": Independent(), "antithetic": Antithetic(), "sobol": Sobol()}


def design_named(name: str) -> Independent:
    """Look up the `design` argument."""
    _checks.choice("design", name, DESIGNS)
    return DESIGNS[name]
