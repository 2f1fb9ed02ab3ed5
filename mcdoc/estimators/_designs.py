"""The sampling designs, such as antithetic pairs, and how each makes its draws."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np
import scipy
from numpy.typing import NDArray

from mcdoc import _checks
from mcdoc._checks import Floats
from mcdoc._engine.model import Values
from mcdoc._engine.run import Chunk, Run, Source
from mcdoc._engine.seeds import stream
from mcdoc.inputs.normal_space import NormalSpace
from mcdoc.inputs.samplers import Inputs, as_source
from mcdoc.methods.sobol import BITS, rotate, sobol_points
from mcdoc.methods.variance_reduction import antithetic_pairs

T = TypeVar("T")

LEAST_CHUNKS = 4  # in a run of Sobol points, so that workers can share the run
# A smooth function gains far more from long scrambles, so "auto" gives it the fewest
# scrambles that still give a useful interval. A rough function gains little from
# length, and more scrambles give it a narrower and steadier interval. Tuned on `TUNED`,
# in scripts/benchmark/mean_problems.py.
FEW_SCRAMBLES, MANY_SCRAMBLES = 6, 12


@dataclass(frozen=True, eq=False)
class Design:
    """How to draw. The draws fall into independent units, which give the error."""

    name: str
    is_mirrored: bool = False  # antithetic: a draw at quantile u is paired with 1 - u
    # The smallest number of Sobol scrambles, or 0 for random points. A scramble's
    # length is a power of two, so a run may have up to twice this many to use up its
    # draws.
    scrambles: int = 0
    learns: bool = False  # a pilot may yet replace this design with a better one
    is_learnt: bool = False  # a pilot has chosen this design
    note: str = ""  # on what was learnt, for the printed result
    # What was learnt, as `learn_axes` gives it. The centres are by output.
    axes: Floats | None = None  # None for plain Sobol points
    scale: float = 1.0
    centres: dict[Any, float] = field(default_factory=dict)

    @property
    def unit(self) -> str:
        """What its independent units are, unless they are single draws."""
        return "scramble" if self.scrambles else "pair" if self.is_mirrored else ""

    @property
    def max_units(self) -> float:
        """The number of units past which a longer run only lengthens each unit."""
        return self.scrambles or math.inf


SOBOL = Design("sobol", scrambles=15)
# What "auto" falls back to when its draws cannot pay for a pilot.
UNLEARNT = replace(SOBOL, name="auto", note=" (plain Sobol points, with no pilot)")
DESIGNS = {
    "independent": Design("independent"),
    "antithetic": Design("antithetic", is_mirrored=True),
    "sobol": SOBOL,
    "auto": replace(UNLEARNT, scrambles=FEW_SCRAMBLES, learns=True),
}


def design_named(name: str) -> Design:
    """Look up the `design` argument."""
    _checks.choice("design", name, DESIGNS)
    return DESIGNS[name]


def source_for(design: Design, inputs: Inputs) -> Source:
    """Make the sampler. For Sobol points, only the checks of the model call it."""
    if not design.unit:
        return as_source(inputs)
    space = NormalSpace(inputs, f'design="{design.name}"')
    if design.scrambles and space.dimension > (most := scipy.stats.qmc.Sobol.MAXDIM):
        raise ValueError(
            f"Sobol points take at most {most:,} numbers a draw, got "
            f'{space.dimension:,}. Use design="antithetic", or the default.'
        )

    def pairs(rng: np.random.Generator, size: int) -> Values:
        z = rng.standard_normal((math.ceil(size / 2), space.dimension))
        return space(np.concatenate([z, -z])[:size])

    def scramble(rng: np.random.Generator, size: int) -> Values:
        whole = power_of_two(2 * size - 1)
        return space.of_uniforms(sobol_points(space.dimension, whole, rng)[:size])

    return Source(pairs if design.is_mirrored else scramble, space=space)


def draw(
    run: Run,
    design: Design,
    summarise: Callable[[Chunk], T],
    draws: int,
    stage: int = 0,
    held: tuple[int, int] = (0, 0),
) -> Iterator[T]:
    """Make up to `draws` draws, in whole units, and yield each chunk's summary.

    Each `stage` has different random numbers. Sobol points first lengthen the
    scrambles that the stage already `held`, given as their number and their length.
    """
    if design.scrambles:
        return _draw_scrambles(run, design, summarise, draws, stage, *held)
    if design.is_mirrored:  # a pair must not be split between two chunks
        even = run.sizes._replace(largest=max(run.sizes.largest // 2 * 2, 2))
        return run.map(summarise, draws // 2 * 2, stage, even)
    return run.map(summarise, draws, stage)


def _draw_scrambles(
    run: Run,
    design: Design,
    summarise: Callable[[Chunk], T],
    draws: int,
    stage: int,
    number: int,
    length: int,
) -> Iterator[T]:
    space, seed = run.source.space, run.seed
    total, largest = number * length + draws, power_of_two(run.sizes.largest)
    end = power_of_two(min(total // max(number, design.scrambles), 2**BITS))
    rows = min(draws // LEAST_CHUNKS, largest)

    def extend(scrambles: range, start: int) -> Iterator[T]:
        """Make the points of some scrambles, from number `start` up to the `end`."""
        # Short scrambles share a chunk, since each chunk has a fixed cost.
        together = max(rows // max(end - start, 1), 1)
        firsts, starts = range(0, len(scrambles), together), range(start, end, largest)

        def choose(i: int) -> Chunk:
            group, part = divmod(i, len(starts))
            sharing = scrambles[firsts[group] :][:together]
            size, rng = min(largest, end - starts[part]), stream(seed, 0, 0, stage)
            u = sobol_points(space.dimension, size, rng, starts[part], sharing)
            if design.axes is None:
                return Chunk(space.of_uniforms(u), scrambles=sharing)
            z, weights = rotate(scipy.special.ndtri(u), design.axes, design.scale)
            needed = None if design.scale == 1 else weights
            return Chunk(space(z), scrambles=sharing, weights=needed)

        return run.map_chosen(summarise, choose, len(firsts) * len(starts))

    yield from extend(range(number), length)
    yield from extend(range(number, total // end), 0)


def within_pairs(design: Design, values: Floats) -> Floats:
    """Average a chunk's values within each antithetic pair, if there are pairs."""
    return antithetic_pairs(*np.split(values, 2)) if design.is_mirrored else values


def unit_labels(design: Design, chunk: Chunk) -> NDArray[np.intp] | None:
    """Number the unit of each of a chunk's draws, unless each draw is a unit."""
    size = len(chunk.inputs[0])
    if chunk.scrambles:
        return np.repeat(chunk.scrambles, size // len(chunk.scrambles))
    if design.is_mirrored:
        return np.tile(np.arange(size // 2) + chunk.start // 2, 2)
    return None


def next_stage(design: Design, held: int, factor: float) -> tuple[int, int]:
    """Size a stage to multiply the draws by `factor`. Also give its smallest size."""
    if not design.scrambles:
        return max(int(held * (factor - 1)), 2), 2
    # Double each scramble, or add a few more scrambles if that would be too much.
    one_scramble = math.ceil(held / design.scrambles)
    growth = 1 if factor > 1.5 else max(factor - 1, 0.25)
    return max(int(held * growth), one_scramble), one_scramble


def power_of_two(most: int) -> int:
    """Round down to a power of two, but not below 1."""
    return 1 << max(most, 1).bit_length() - 1
