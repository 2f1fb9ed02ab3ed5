"""Turn any accepted `inputs` into one function ``(rng, size)``, and check its draws."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcdoc._engine.model import Values
from mcdoc._engine.run import Source
from mcdoc.inputs import distributions
from mcdoc.inputs.one_draw import Loop

Inputs = Any  # a SciPy distribution, a list or dict of them, or a function (rng, size)


def as_source(inputs: Inputs) -> Source:
    """Make a sampler that returns a tuple of arrays, one row a draw."""
    if isinstance(inputs, Mapping):  # a Correlated draws for itself
        return Source(inputs) if callable(inputs) else as_source(list(inputs.values()))
    if isinstance(inputs, Loop):
        return Source(partial(_call, inputs), True, True, holds_gil=not inputs.compiled)
    if callable(inputs) and not distributions.is_law(inputs):
        return Source(partial(_call, inputs), own=True)
    laws = as_laws("inputs", inputs, ", or a function (rng, size)")
    own = not all(map(distributions.is_scipys, laws))
    return Source(partial(draw_independent, laws), own)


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
    asked = size if isinstance(function, Loop) else max(size, 2)
    try:
        drawn = function(rng, asked)
    except (TypeError, AttributeError) as error:
        error.add_note(
            "A function given as inputs is called as inputs(rng, size), in that order. "
            "One given to mcdoc.sampler is called as draw_one(rng), for a single draw."
        )
        raise
    parts = drawn if isinstance(drawn, tuple) and drawn else (drawn,)
    return tuple(_checked(part, asked, may_pad=True)[:size] for part in parts)


def _checked(drawn: Any, size: int, may_pad: bool = False) -> NDArray[Any]:
    array = np.asarray(drawn)
    if array.shape[:1] != (size,):
        raise ValueError(
            f"inputs must give one row for each draw: asked for {size}, it gave shape "
            f"{array.shape}. Pass size= on, and return several variables as a tuple."
        )
    needs_numbers = array.dtype.kind in "fc" and not (may_pad and array.ndim > 1)
    if np.ma.is_masked(drawn) or (needs_numbers and np.isnan(array).any()):
        raise ValueError(
            "inputs gave NaN or a masked value, which would pass for a miss. Check the "
            "parameters of the distribution, or the arithmetic in your sampler. For a "
            "result such as 'never', return np.inf."
        )
    if array.dtype == object and any(x is None or np.any(x != x) for x in array.flat):
        raise ValueError("inputs gave None or NaN as a draw. Is a return missing?")
    return array
