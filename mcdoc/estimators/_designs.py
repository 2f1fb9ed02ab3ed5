"""Ways to place the draws. Each says what its independent units are."""

import math
from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np
import scipy
from numpy.typing import NDArray

from mcdoc import _checks
from mcdoc._checks import Floats
from mcdoc._engine.model import Values
from mcdoc._engine.run import Chunk, Run, Source
from mcdoc._engine.seeds import stream
from mcdoc._engine.sizes import Sizes
from mcdoc.inputs.normal_space import NormalSpace
from mcdoc.inputs.samplers import Inputs, as_source
from mcdoc.methods.sobol import BITS, along, sobol_points
from mcdoc.methods.variance_reduction import antithetic_pairs

T = TypeVar("T")
Labels = NDArray[np.intp]

LEAST_CHUNKS = 4  # for a run of Sobol points, so that workers can share it
CHOICES = {
    "inputs": " (along the inputs, most important first)",
    "gradients": " (rotated to the function's gradients)",
    "slope": " (rotated to the function's overall slope)",
}


class Independent:
    """Each draw is a unit."""

    unit = "draw"
    most_units = math.inf  # that a longer run is sure to have
    learns = False  # from a pilot, how to draw
    chosen = ""  # what it learnt, for the print

    def source(self, inputs: Inputs) -> Source:
        """Make the sampler."""
        return as_source(inputs)

    def cut(self, sizes: Sizes, draws: int) -> tuple[int, Sizes | None]:
        """Give the draws that make whole units, and any chunks that those need."""
        return draws, None

    def units(self, values: Floats) -> Floats:
        """Average a chunk's values within each unit, unless units span chunks."""
        return values

    def labelled(self, run: Run, draws: int) -> Iterator[tuple[Chunk, Labels | None]]:
        """Give up to so many draws, with each one's unit unless it is its own."""
        return run.map(lambda chunk: (chunk, None), draws)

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

    def cut(self, sizes: Sizes, draws: int) -> tuple[int, Sizes | None]:
        return draws // 2 * 2, sizes._replace(largest=max(sizes.largest // 2 * 2, 2))

    def units(self, values: Floats) -> Floats:
        return antithetic_pairs(*np.split(values, 2))

    def labelled(self, run: Run, draws: int) -> Iterator[tuple[Chunk, Labels | None]]:
        draws, sizes = self.cut(run.sizes, draws)
        for chunk in run.map(lambda chunk: chunk, draws, 0, sizes):
            pairs = np.arange(len(chunk.inputs[0]) // 2) + chunk.start // 2
            yield chunk, np.tile(pairs, 2)


class Sobol(Independent):
    """A unit is one scrambling of the first 2**k Sobol points."""

    unit = "Sobol scramble"
    scrambles = 15  # at least, and under twice that until each is as long as it may be
    most_units: float = scrambles

    def source(self, inputs: Inputs) -> Source:
        space = NormalSpace(inputs, f'design="{"auto" if self.learns else "sobol"}"')
        if space.dimension > (most := scipy.stats.qmc.Sobol.MAXDIM):
            raise ValueError(
                f"Sobol points take at most {most:,} numbers a draw, got "
                f'{space.dimension:,}. Use design="antithetic", or the default.'
            )

        def sample(rng: np.random.Generator, size: int) -> Values:
            whole = power_of_two(2 * size - 1)
            return space.of_uniforms(sobol_points(space.dimension, whole, rng)[:size])

        return Source(sample, space=space)

    def cut(self, sizes: Sizes, draws: int) -> tuple[int, Sizes | None]:
        """Make each chunk a whole scramble, as `source` does, for a pilot."""
        size = power_of_two(min(draws, sizes.largest, 2**BITS))
        return draws // size * size, Sizes(size, 1, size)

    def labelled(self, run: Run, draws: int) -> Iterator[tuple[Chunk, Labels | None]]:
        for chunk, scrambles in self.map(run, lambda x, s, _: (x, s), 0, draws):
            yield chunk, np.repeat(scrambles, len(chunk.inputs[0]) // len(scrambles))

    def next_stage(self, held: int, factor: float) -> tuple[int, int]:
        """Double each scramble, or add a few more if that would be too much."""
        fewest = math.ceil(held / self.scrambles)
        share = 1 if factor > 1.5 else max(factor - 1, 0.25)
        return max(int(held * share), fewest), fewest

    def map(
        self,
        run: Run,
        summarise: Callable[[Chunk, range, Floats | None], T],
        key: int,
        draws: int,
        number: int = 0,
        length: int = 0,
    ) -> Iterator[T]:
        """Add up to so many draws to a `number` of scrambles of that `length`.

        Those are lengthened as far as they can be, and the rest of the draws begin new
        ones. `summarise` gets a chunk, the scrambles that share it, and its weights.
        """
        space, seed = run.source.space, run.seed
        total, chunk = number * length + draws, power_of_two(run.sizes.largest)
        end = power_of_two(min(total // max(number, self.scrambles), 2**BITS))
        rows = min(draws // LEAST_CHUNKS, chunk)

        def carry_on(scrambles: range, starts: range) -> Iterator[T]:
            # Short scrambles share a chunk, since each chunk has a fixed cost.
            together = max(rows // max(end - starts.start, 1), 1)
            firsts = range(0, len(scrambles), together)

            def sharing(i: int) -> range:
                return scrambles[firsts[i // len(starts)] :][:together]

            def choose(i: int) -> tuple[Values, Floats | None]:
                size = min(chunk, end - (start := starts[i % len(starts)]))
                rng = stream(seed, 0, 0, key)
                u = sobol_points(space.dimension, size, rng, start, sharing(i))
                return self.place(space, u)

            return run.map_chosen(
                lambda i, x, weights: summarise(x, sharing(i), weights),
                choose,
                len(firsts) * len(starts),
            )

        yield from carry_on(range(number), range(length, end, chunk))
        yield from carry_on(range(number, total // end), range(0, end, chunk))

    def place(self, space: NormalSpace, u: Floats) -> tuple[Values, Floats | None]:
        """Turn Sobol points into draws of the inputs, and give any weights."""
        return space.of_uniforms(u), None


class Unlearnt(Sobol):
    """What "auto" comes to when its draws cannot pay for a pilot."""

    chosen = " (plain, with nothing learnt)"


class Auto(Unlearnt):
    """Sobol points, until `Averaging.learnt` puts another design in their place."""

    learns = True
    # The fewest whose interval is still of use, since long scrambles gain the most.
    scrambles = most_units = 6


class Learnt(Auto):
    """Sobol points along the axes that `learn_axes` chose."""

    learns = False

    def __init__(self, name: str, axes: Floats, scale: float) -> None:
        self.chosen, self.axes, self.scale = CHOICES[name], axes, scale

    def place(self, space: NormalSpace, u: Floats) -> tuple[Values, Floats | None]:
        z, weights = along(scipy.special.ndtri(u), self.axes, self.scale)
        return space(z), None if self.scale == 1 else weights


DESIGNS = {
    "independent": Independent(),
    "antithetic": Antithetic(),
    "sobol": Sobol(),
    "auto": Auto(),
}


def power_of_two(most: int) -> int:
    """Round down to a power of two, but not below 1."""
    return 1 << max(most, 1).bit_length() - 1


def design_named(name: str) -> Independent:
    """Look up the `design` argument."""
    _checks.choice("design", name, DESIGNS)
    return DESIGNS[name]
