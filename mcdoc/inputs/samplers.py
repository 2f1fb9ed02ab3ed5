"""Turn any accepted `inputs` into one function ``(rng, size)``, and check its draws."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcdoc._engine.seeds import numbers_drawn, stream, was_used
from mcdoc._engine.sizes import largest_for
from mcdoc._guards import nans, rows
from mcdoc.inputs import distributions
from mcdoc.inputs.one_draw import PythonLoop

Inputs = Any  # a SciPy distribution, a list of them, or a function (rng, size)
Values = tuple[NDArray[Any], ...]
Sampler = Callable[[np.random.Generator, int], Values]


class Source(NamedTuple):
    """A sampler, and what a short trial of it showed."""

    sample: Sampler
    trial: Values  # what it drew from stream(0)
    numbers: float  # that a draw takes from its generator or returns, if that is more
    independent: bool  # by construction, as SciPy's own draws are
    holds_gil: bool  # so that workers must be processes

    @classmethod
    def of(cls, sample: Sampler, size: int = 2, *, holds_gil: bool = False) -> "Source":
        """Measure a sampler whose draws are known to be independent."""
        rng = stream(0)
        trial = tuple(part.copy() for part in sample(rng, size))
        numbers = max(numbers_drawn(rng), sum(part.nbytes for part in trial) / 8)
        return cls(sample, trial, numbers / size, True, holds_gil)


def as_source(inputs: Inputs) -> Source:
    """Make a sampler that returns a tuple of arrays, one row a draw, and try it."""
    if callable(inputs) and not distributions.is_law(inputs):
        return _own(partial(_call, inputs), isinstance(inputs, PythonLoop))
    laws = as_laws("inputs", inputs, ", or a function (rng, size)")
    sample = partial(draw_independent, laws)
    return (
        Source.of(sample) if all(map(distributions.is_scipys, laws)) else _own(sample)
    )


def as_laws(name: str, inputs: Inputs, also: str = "") -> tuple[Any, ...]:
    """Check a distribution, or a list of independent ones."""
    laws = tuple(inputs) if isinstance(inputs, list | tuple) and inputs else (inputs,)
    for law in laws:
        distributions.check(name, law, also)
    return laws


def draw_independent(
    laws: tuple[Any, ...], rng: np.random.Generator, size: int
) -> Values:
    """Draw from each law in turn, with one generator."""
    return tuple(_checked(distributions.draw(law, rng, size), size) for law in laws)


def _call(function: Callable[..., Any], rng: np.random.Generator, size: int) -> Values:
    # Asked for one draw, SciPy's multivariate laws drop the first axis.
    asked = size if isinstance(function, PythonLoop) else max(size, 2)
    drawn, made_nan = nans.watch(function, rng, asked)
    parts = drawn if isinstance(drawn, tuple) and drawn else (drawn,)
    values = tuple(_checked(part, asked)[:size] for part in parts)
    if made_nan and any(part.dtype == bool for part in values):  # it has compared them
        raise nans.refusal("inputs")
    return values


def _checked(drawn: Any, size: int) -> NDArray[Any]:
    array = np.asarray(drawn)
    if array.shape[:1] != (size,):
        raise ValueError(
            f"inputs must give one row for each draw: asked for {size}, it gave shape "
            f"{array.shape}. Pass size= on, and return several variables as a tuple."
        )
    if np.ma.is_masked(drawn) or (array.dtype.kind in "fc" and np.isnan(array).any()):
        raise ValueError(
            "inputs gave NaN or a masked value, which would pass for a miss. Check the "
            "parameters of the distribution, or the arithmetic in your sampler."
        )
    if array.dtype == object and any(x is None or x != x for x in array.flat):
        raise ValueError("inputs gave None or NaN as a draw. Is a return missing?")
    return array


def _own(sample: Sampler, is_loop: bool = False) -> Source:
    """Try the reader's own sampler, whose randomness must all come from its `rng`."""
    try:
        # A Python loop is the likeliest to be slow, so it gets the shortest trial.
        size = 4 if is_loop else min(largest_for(Source.of(sample).numbers), 32)
        source = Source.of(sample, size, holds_gil=is_loop)
    except (TypeError, AttributeError) as error:
        error.add_note(
            "A function given as inputs is called as inputs(rng, size), in that order. "
            "One given to mcdoc.sampler is called as draw_one(rng), for a single draw."
        )
        raise
    repeats = all(map(np.array_equal, source.trial, sample(used := stream(0), size)))
    if not was_used(used):
        problem = "never used it"
    elif not repeats:
        problem = "gave other draws from the same rng, so no run could be repeated"
    elif any(map(_repeats, source.trial, sample(stream(1), size))):
        problem = "gave the same draws from another rng, so every chunk would repeat"
    else:
        rows.check(sample, source.trial, largest_for(source.numbers))
        return source._replace(independent=False)
    raise ValueError(
        f"inputs must take all its randomness from the rng it is given, but {problem}. "
        "Write rng.normal(size=size) or dist.rvs(size, random_state=rng), and not "
        "np.random.normal or a fixed seed."
    )


def _repeats(a: NDArray[Any], b: NDArray[Any]) -> bool:
    """Say whether a column is the same in both, and too varied for that to be luck."""
    if a.shape != b.shape or a.dtype == object:
        return False
    a, b = a.reshape(len(a), -1), b.reshape(len(b), -1)
    return any(
        len(column) - np.unique_counts(column).counts.max() >= 10
        for column in a.T[(a == b).all(axis=0)]
    )
