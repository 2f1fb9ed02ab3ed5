"""Estimate a quantile: draw, apply a function, sort."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mcdoc import _checks
from mcdoc._engine.chunks import CHUNK
from mcdoc._engine.pool import Workers
from mcdoc._engine.run import start_run
from mcdoc._engine.seeds import Rng
from mcdoc.estimators.results import Quantile
from mcdoc.inputs.samplers import Inputs

MAX_QUANTILE_DRAWS = 10**8


def quantile(
    function: Callable[..., Any],
    inputs: Inputs,
    q: float,
    *,
    draws: float,
    rng: Rng = None,
    workers: Workers = 1,
    chunk: int = CHUNK,
    progress: bool = True,
) -> Quantile:
    """Estimate a quantile of a function of random inputs.

    Parameters
    ----------
    function : callable
        Takes one array for each input and returns a number for each draw.
    inputs
        As for `probability`.
    q : float
        The share of the distribution at or below the quantile: 0.5 is the median.
    draws : int
        The number of draws, at most 10⁸: every value is kept, at 8 bytes each.
    rng, workers, chunk, progress
        As for `probability`.

    Returns
    -------
    Quantile
        The estimate, with an interval that holds for any distribution.

    Examples
    --------
    >>> import mcdoc
    >>> from scipy import stats
    >>> result = mcdoc.quantile(abs, stats.norm(), 0.95, draws=10**6, rng=1)
    >>> round(result.estimate, 1)
    2.0
    """
    _checks.function("function", function, "lambda x: x**2")
    q = _checks.proportion("q", q)
    draws = _checks.count(
        "draws, which quantile keeps in memory,", draws, most=MAX_QUANTILE_DRAWS
    )
    values, filled = np.empty(draws), 0
    with start_run(inputs, draws, rng, workers, chunk, progress) as run:
        for numbers in run.map(lambda part: part.numbers(function).copy(), draws):
            values[filled : filled + len(numbers)] = numbers
            filled += len(numbers)
    values.sort()
    values.flags.writeable = False
    return Quantile(q, values, run.seed)
