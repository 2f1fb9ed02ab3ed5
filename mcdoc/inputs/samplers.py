"""Turn any accepted `inputs` into one function ``(rng, size)``, and check its draws."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcdoc._engine.seeds import stream, was_used
from mcdoc.inputs import distributions
from mcdoc.inputs.one_draw import PythonLoop

Inputs = Any  # a SciPy distribution, a list of them, or a function (rng, size)
Values = tuple[NDArray[Any], ...]
Sampler = Callable[[np.random.Generator, int], Values]


def as_sampler(inputs: Inputs, chunk: int) -> Sampler:
    """Make a sampler that returns a tuple of arrays, one row a draw."""
    if callable(inputs) and not (hasattr(inputs, "rvs") or hasattr(inputs, "icdf")):
        sampler = partial(_call, inputs)
        # A Python loop is the likeliest to be slow, so it gets the shortest trial.
        _try_out(sampler, 4 if isinstance(inputs, PythonLoop) else min(chunk, 32))
        return sampler
    laws = as_laws("inputs", inputs, ", or a function (rng, size)")
    return partial(draw_independent, laws)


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
    drawn = function(rng, asked)
    parts = drawn if isinstance(drawn, tuple) and drawn else (drawn,)
    return tuple(_checked(part, asked)[:size] for part in parts)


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


def _try_out(sampler: Sampler, size: int) -> None:
    """Refuse a function whose randomness does not all come from its `rng`."""
    used = stream(0)
    try:
        first = [part.copy() for part in sampler(used, size)]
    except (TypeError, AttributeError) as error:
        error.add_note(
            "A function given as inputs is called as inputs(rng, size), in that order. "
            "One given to mcdoc.sampler is called as draw_one(rng), for a single draw."
        )
        raise
    if not was_used(used):
        problem = "never used it"
    elif not all(map(np.array_equal, first, sampler(stream(0), size))):
        problem = "gave other draws from the same rng, so no run could be repeated"
    elif any(map(_repeats, first, sampler(stream(1), size))):
        problem = "gave the same draws from another rng, so every chunk would repeat"
    else:
        return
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
