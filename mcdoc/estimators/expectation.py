"""Estimate an expectation: draw, apply a function, average."""

import math
from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from mcdoc import _checks
from mcdoc._engine.chunks import CHUNK
from mcdoc._engine.pool import Workers
from mcdoc._engine.run import start_run
from mcdoc._engine.seeds import Rng
from mcdoc.estimators.results import Mean
from mcdoc.inputs.samplers import Inputs


def expectation(
    function: Callable[..., Any],
    inputs: Inputs,
    *,
    draws: float,
    rng: Rng = None,
    workers: Workers = 1,
    chunk: int = CHUNK,
    progress: bool = True,
) -> Mean:
    """Estimate the mean and variance of a function of random inputs.

    Parameters
    ----------
    function : callable
        Takes one array for each input and returns a finite number for each draw.
    inputs, draws, rng, workers, chunk, progress
        As for `probability`, with at least two draws.

    Returns
    -------
    Mean
        The estimate, with its standard error and interval.

    Examples
    --------
    >>> import mcdoc
    >>> from scipy import stats
    >>> result = mcdoc.expectation(lambda x: x**2, stats.norm(), draws=10**6, rng=1)
    >>> round(result.estimate, 1), round(result.variance, 1)
    (1.0, 2.0)
    """
    _checks.function("function", function, "lambda x: x**2")
    draws = _checks.count("draws", draws, least=2)
    with start_run(inputs, draws, rng, workers, chunk, progress) as run:
        total = reduce(
            merge, run.map(lambda part: moments(part.numbers(function)), draws)
        )
    return Mean(total.mean, total.squares / (draws - 1), draws, run.seed)


class Moments(NamedTuple):
    """A sample's size, its mean, and its sum of squares about that mean."""

    size: int
    mean: float
    squares: float


def moments(values: _checks.Floats) -> Moments:
    """Square deviations, not values: those would lose the variance of 1e9 + noise."""
    with np.errstate(over="ignore", invalid="ignore"):
        mean = float(values[0] + np.mean(values - values[0]))  # exact if all are equal
        squares = float(np.sum((values - mean) ** 2))
    if not math.isfinite(squares):
        raise ValueError(
            "function returned an infinite value, or one too large to square: "
            f"{values[np.abs(values).argmax()]:g}. It has no usable mean."
        )
    return Moments(len(values), mean, squares)


def merge(a: Moments, b: Moments) -> Moments:
    """Pool two samples: the squares within each, plus those between their means."""
    size, gap = a.size + b.size, b.mean - a.mean
    between = gap**2 * a.size * b.size / size
    return Moments(size, a.mean + gap * b.size / size, a.squares + b.squares + between)
