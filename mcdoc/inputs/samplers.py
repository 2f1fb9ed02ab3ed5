"""Turn any form of the `inputs` argument into one function that makes the draws."""

import inspect
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from mcdoc._engine.model import Values
from mcdoc._engine.run import Source
from mcdoc.inputs import distributions
from mcdoc.inputs.joint import as_joint, checked, is_number
from mcdoc.inputs.mixture import Mixture
from mcdoc.inputs.one_draw import Loop

Inputs = Any  # a SciPy distribution, a list or dict of them, or a function (rng, size)
OR_A_SAMPLER = ", or a function (rng, size)"


def as_source(inputs: Inputs) -> Source:
    """Make a sampler that returns a tuple of arrays, each with a row per draw."""
    if isinstance(inputs, Loop):
        return Source(partial(_call, inputs), True, True, holds_gil=not inputs.compiled)
    if is_sampler(inputs):
        return Source(partial(_call, inputs), own=True)
    joint = as_joint("inputs", inputs, OR_A_SAMPLER)
    return Source(joint, own=not all(map(distributions.is_scipys, joint.laws)))


def is_sampler(inputs: Inputs) -> bool:
    """Say whether `inputs` is a function that makes its own draws."""
    return callable(inputs) and not (
        isinstance(inputs, Mapping) or distributions.is_distribution(inputs)
    )


def names_of(inputs: Inputs) -> tuple[str, ...]:
    """Give the inputs' names, or an empty tuple if they are passed by position."""
    if isinstance(inputs, Mapping):
        return as_joint("inputs", inputs).names
    return inputs.names if isinstance(inputs, Mixture) else ()


def labels_of(function: Any, inputs: Inputs, count: int) -> list[str]:
    """Label the inputs by dict key, or by argument name, or else as x1, x2, ..."""
    if given := names_of(inputs):
        return list(given)
    is_plain = inspect.isfunction(function)
    taken = inspect.signature(function).parameters.values() if is_plain else ()
    names = [x.name for x in taken if x.kind <= x.POSITIONAL_OR_KEYWORD][:count]
    return names + [f"x{i + 1}" for i in range(len(names), count)]


def numbers_in(inputs: Inputs) -> dict[int, Any]:
    """Give each input that is a plain number, keyed by its position.

    Integers become Python integers, which cannot overflow. Booleans become NumPy
    booleans, because in Python ~True is -2.
    """
    if inputs is None or is_sampler(inputs):
        return {}
    given = [inputs[name] for name in names_of(inputs)] or inputs
    numbers: dict[int, Any] = {}
    for place, x in enumerate(given if isinstance(given, list | tuple) else ()):
        if is_number(x):
            x = np.asarray(x).item()
            kind = (
                np.bool_
                if isinstance(x, bool)
                else int
                if isinstance(x, int)
                else float
            )
            numbers[place] = kind(x)
    return numbers


def _call(function: Callable[..., Any], rng: np.random.Generator, size: int) -> Values:
    # Ask for at least two draws, because SciPy's multivariate distributions drop the
    # first axis when they make only one.
    asked = size if isinstance(function, Loop) else max(size, 2)
    try:
        drawn = function(rng, asked)
    except (TypeError, AttributeError) as error:
        error.add_note(
            "A function given as inputs is called as inputs(rng, size), in that order. "
            "A function given to mcdoc.sampler is called as draw_one(rng), for one "
            "draw."
        )
        raise
    parts = drawn if isinstance(drawn, tuple) and drawn else (drawn,)
    return tuple(checked(part, asked, may_pad=True)[:size] for part in parts)
