"""Estimate a probability: draw, check the event, count."""

from bisect import bisect_right
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcdoc import _checks
from mcdoc._engine.chunks import CHUNK, Chunk
from mcdoc._engine.pool import Workers
from mcdoc._engine.run import start_run
from mcdoc._engine.seeds import Rng
from mcdoc.estimators.results import Proportion
from mcdoc.inputs.samplers import Inputs


def probability(
    event: Callable[..., Any],
    inputs: Inputs,
    *,
    draws: float,
    rng: Rng = None,
    workers: Workers = 1,
    chunk: int = CHUNK,
    progress: bool = True,
) -> Proportion:
    """Estimate the probability of an event by the share of draws in which it happens.

    Parameters
    ----------
    event : callable
        Takes one array for each input and returns True or False for each draw. It
        sees a chunk of draws at a time, so no draw's answer may depend on the others.
    inputs : distribution, list of distributions, or callable
        A SciPy distribution such as ``stats.norm()`` or ``stats.Normal()``; a list of
        independent ones; or, for any joint law, a function ``(rng, size)`` that
        returns an array or a tuple of arrays. The first axis counts draws.
    draws : int
        The number of draws. Memory does not grow with it.
    rng : int, numpy.random.Generator or None
        The seed. With none, the result's ``seed`` still lets you repeat the run.
    workers : int or concurrent.futures.Executor
        How many threads to use, with -1 for all cores, or an executor such as Dask's.
        The answer does not depend on it.
    chunk : int
        The most draws held at once by a worker, 131,072 by default. Lower it if one
        draw is a large array. Like the seed, it decides which numbers are drawn.
    progress : bool
        Show a bar after two seconds, on a terminal or in a notebook.

    Returns
    -------
    Proportion
        The estimate, with its standard error and interval.

    Examples
    --------
    >>> import mcdoc
    >>> from scipy import stats
    >>> result = mcdoc.probability(lambda x: x > 1, stats.norm(), draws=10**6, rng=1)
    >>> round(result.estimate, 2)
    0.16
    """
    _checks.function("event", event, "lambda x: x > 1")
    draws = _checks.count("draws", draws)
    with start_run(inputs, draws, rng, workers, chunk, progress) as run:
        hits = sum(run.map(lambda part: np.count_nonzero(part.hits(event)), draws))
    return Proportion(int(hits), draws, run.seed)


def convergence(
    event: Callable[..., Any],
    inputs: Inputs,
    *,
    draws: ArrayLike,
    rng: Rng = None,
    workers: Workers = 1,
    chunk: int = CHUNK,
    progress: bool = True,
) -> list[Proportion]:
    """Follow the estimate of a probability through the checkpoints of a single run.

    Parameters
    ----------
    event, inputs
        As for `probability`.
    draws : sequence of int
        The checkpoints, in rising order.
    rng, workers, chunk, progress
        As for `probability`.

    Returns
    -------
    list of Proportion
        One for each checkpoint. The last is what `probability` gives with that seed.

    Examples
    --------
    >>> import mcdoc
    >>> from scipy import stats
    >>> run = mcdoc.convergence(lambda x: x > 1, stats.norm(), draws=[10, 1000], rng=1)
    >>> [step.resolution for step in run]
    [0.1, 0.001]
    """
    _checks.function("event", event, "lambda x: x > 1")
    stops = _checks.rising_counts("draws", draws)

    def count(part: Chunk) -> tuple[int, list[int]]:
        """Count the chunk's hits: all of them, and up to each checkpoint within it."""
        hits, end = part.hits(event), part.start + part.size
        within = stops[bisect_right(stops, part.start) : bisect_right(stops, end)]
        so_far = [int(np.count_nonzero(hits[: stop - part.start])) for stop in within]
        return int(np.count_nonzero(hits)), so_far

    before, totals = 0, []
    with start_run(inputs, stops[-1], rng, workers, chunk, progress) as run:
        for hits, so_far in run.map(count, stops[-1]):
            totals += [before + k for k in so_far]
            before += hits
    return [Proportion(k, n, run.seed) for k, n in zip(totals, stops, strict=True)]
