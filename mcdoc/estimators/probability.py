"""Estimate a probability: draw, check the event, count.

References
----------
SciPy's ``stats.binomtest(k, n).proportion_ci(method="exact")`` gives the same
interval, and credits it to Clopper and Pearson, Biometrika 26 (1934), 404-413.
"""

import math
from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from mcdoc import _checks, _printing, intervals
from mcdoc._engine.model import Chunk, Function
from mcdoc._engine.pool import Workers
from mcdoc._engine.run import start_run
from mcdoc._engine.seeds import Rng
from mcdoc._printing import counted
from mcdoc._summaries import Count
from mcdoc.inputs.samplers import Inputs, as_source
from mcdoc.intervals import Interval
from mcdoc.planning.probability import draws_needed


def kernel(hits: float, draws: float, alpha: float = 0.05) -> tuple[float, ...]:
    """Give the share of hits, its standard error, and Clopper and Pearson's limits.

    >>> print(np.round(kernel(hits=23, draws=1000), 4))
    [0.023  0.0047 0.0146 0.0343]
    """
    estimate, misses = hits / draws, draws - hits
    se = float(np.sqrt(estimate * (1 - estimate) / draws))

    def too_few(p: float) -> float:  # P(this many hits or more), less alpha / 2
        return scipy.special.betainc(hits, misses + 1, p) - alpha / 2

    def too_many(p: float) -> float:  # P(this many hits or fewer), less alpha / 2
        return scipy.special.betaincc(hits + 1, misses, p) - alpha / 2

    solve = {"a": 0, "b": 1, "xtol": 1e-45, "maxiter": 1000}
    low = scipy.optimize.brentq(too_few, **solve) if hits else 0.0
    high = scipy.optimize.brentq(too_many, **solve) if misses else 1.0
    return estimate, se, low, high


@dataclass(frozen=True)
class Proportion(_printing.Printed):
    """An estimated probability: so many hits in so many draws.

    Attributes
    ----------
    hits, draws : int
        How often the event happened, and in how many draws.
    seed : int or None
        Pass it as `rng` to repeat the run.
    efficiency : float
        What each draw is worth as an independent one: 1, unless they are a chain.

    Examples
    --------
    >>> import mcdoc
    >>> print(mcdoc.Proportion(hits=23, draws=1000))
    0.0230 (95% interval 0.0146 to 0.0343)
    23 hits in 1,000 draws; Clopper-Pearson
    coverage guaranteed for independent draws
    """

    hits: int
    draws: int
    seed: int | None = None
    efficiency: float = field(default=1.0, kw_only=True, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "hits", _checks.count("hits", self.hits, least=0))
        object.__setattr__(self, "draws", _checks.count("draws", self.draws))
        if self.hits > self.draws:
            _checks.tally(self.hits, self.draws)
        if not 0 < self.efficiency <= 1:
            raise ValueError(f"efficiency must be up to 1, got {self.efficiency}.")

    @property
    def estimate(self) -> float:
        """The share of draws that were hits."""
        return self.hits / self.draws

    @property
    def se(self) -> float:
        """The estimated standard error. With few hits, trust `interval` instead."""
        return kernel(*self._effective())[1]

    @property
    def effective_draws(self) -> float:
        """How many independent draws would have been as precise."""
        return self.draws * self.efficiency

    @property
    def resolution(self) -> float:
        """The step between possible estimates, ``1 / draws``."""
        return 1 / self.draws

    def interval(
        self,
        level: float = 0.95,
        method: str = "clopper-pearson",
        *,
        alternative: str = "two-sided",
    ) -> Interval:
        """Find a confidence interval, by any method of `mcdoc.interval`."""
        return intervals.unchecked(*self._effective(), level, method, alternative)

    def draws_needed(
        self,
        abs_error: float | None = None,
        rel_error: float | None = None,
        level: float = 0.95,
    ) -> int:
        """Taking this run as a pilot, find the draws in all that meet one target.

        It plans for the hardest probability that the pilot leaves plausible, so that
        about 19 plans in 20 are enough. After `given`, only draws that meet it count.
        """
        name, error = _checks.one_target(abs_error=abs_error, rel_error=rel_error)
        low, high = self.interval(0.9)
        if name == "abs_error":
            nearest_a_half = min(max(low, 0.5), high)
            needed = draws_needed(nearest_a_half, abs_error=error, level=level)
        elif self.hits:
            needed = draws_needed(low, rel_error=error, level=level)
        else:
            raise ValueError(
                "A pilot with no hits cannot plan for a relative error. Make a larger "
                "one, or see mcdoc.probability_within and mcdoc.rare_probability."
            )
        return math.ceil(needed / self.efficiency)

    def _effective(self) -> tuple[float, float]:
        """Give the hits and draws of an independent run that is as precise."""
        return self.hits * self.efficiency, self.effective_draws

    def __str__(self) -> str:
        _, _, low, high = kernel(*self._effective())
        how = f"; Clopper-Pearson\n{_printing.GUARANTEED}"
        if self.efficiency < 1:
            worth = _printing.worth(self.effective_draws)
            how = f" in a chain; {worth}\ncoverage approximate"
        return (
            f"{_printing.share(self.estimate, low, high, 0.95)}\n"
            f"{counted(self.hits, 'hit')} in {counted(self.draws, 'draw')}{how}"
        )


def probability(
    event: Function,
    inputs: Inputs,
    *,
    draws: float,
    given: Function | None = None,
    rng: Rng = None,
    workers: Workers = 1,
    chunk: int | None = None,
    progress: bool = True,
) -> Proportion:
    """Estimate the probability of an event by the share of draws in which it happens.

    Parameters
    ----------
    event : callable
        Takes one array for each input and returns True or False for each draw. It
        sees a chunk of draws at a time, and is refused if a draw's answer depends on
        the others.
    inputs : distribution, list of distributions, or callable
        A SciPy distribution such as ``stats.norm()`` or ``stats.Normal()``; a list of
        independent ones; or, for any joint law, a function ``(rng, size)`` that
        returns an array or a tuple of arrays. The first axis counts draws.
    draws : int
        The number of draws. Memory does not grow with it.
    given : callable, optional
        Another event, for a conditional probability. `event` sees only the draws that
        meet it, and those are the result's ``draws``.
    rng : int, numpy.random.Generator or None
        The seed. With none, the result's ``seed`` still lets you repeat the run.
    workers : int or concurrent.futures.Executor
        How many threads to use, with -1 for all cores, or an executor such as Dask's.
        The answer does not depend on it.
    chunk : int, optional
        The most draws held at once by a worker. The default follows the size of a draw,
        and is 131,072 for one float. Lower it if `event` is slow or builds large
        arrays. Like the seed, it decides which numbers are drawn.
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
    >>> print(f"{result.estimate:.2f}")
    0.16
    """
    _checks.function("event", event, "lambda x: x > 1")
    if given is not None:
        _checks.function("given", given, "lambda x: x > 0")
    draws, source = _checks.count("draws", draws), as_source(inputs)

    def hits(part: Chunk) -> Any:
        if given is not None:
            part = part.where(part.copy().hits(given, "given"))
        return part.hits(event)

    with start_run(hits, source, draws, rng, workers, chunk, progress) as run:
        count = run.total(Count.of, draws)
    if not count.draws:
        raise ValueError(
            f"The condition in given was never met in {draws:,} draws, so there is "
            "nothing to count. Make more draws. For a continuous variable, give a "
            "range, not ==."
        )
    return Proportion(count.hits, count.draws, run.seed)


def convergence(
    event: Function,
    inputs: Inputs,
    *,
    draws: ArrayLike,
    rng: Rng = None,
    workers: Workers = 1,
    chunk: int | None = None,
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
    list[Proportion]
        One for each checkpoint. The last is what `probability` gives with that seed.

    Examples
    --------
    >>> import mcdoc
    >>> from scipy import stats
    >>> run = mcdoc.convergence(lambda x: x > 1, stats.norm(), draws=[10, 1000], rng=1)
    >>> print([step.resolution for step in run])
    [0.1, 0.001]
    """
    _checks.function("event", event, "lambda x: x > 1")
    stops, source = _checks.rising_counts("draws", draws), as_source(inputs)

    def count(hits: Any, start: int) -> tuple[Count, list[Count]]:
        """Count a chunk's hits: all of them, and up to each checkpoint within it."""
        first, last = (bisect_right(stops, x) for x in (start, start + len(hits)))
        return Count.of(hits), [Count.of(hits[: n - start]) for n in stops[first:last]]

    before, counts = Count(0, 0), []
    with start_run(
        lambda part: part.hits(event), source, stops[-1], rng, workers, chunk, progress
    ) as run:
        for whole, parts in run.map(count, stops[-1]):
            counts += [before + part for part in parts]
            before += whole
    return [Proportion(count.hits, count.draws, run.seed) for count in counts]
