"""Estimate a quantile: draw, apply a function, sort.

References
----------
SciPy's ``stats.quantile_test(x, p=q).confidence_interval()`` gives the same interval.
"""

from dataclasses import dataclass, field

import numpy as np
import scipy

from mcdoc import _checks, _printing
from mcdoc._engine.model import Function
from mcdoc._engine.pool import Workers
from mcdoc._engine.run import start_run
from mcdoc._engine.seeds import Rng
from mcdoc._guards import independence
from mcdoc.inputs.samplers import Inputs, as_source
from mcdoc.intervals import Interval, sided
from mcdoc.planning.mean import draws_for_mean

MAX_QUANTILE_DRAWS = 10**8


def kernel(
    ordered: "np.typing.NDArray[np.floating]", q: float, alpha: float = 0.05
) -> tuple[float, float, float]:
    """Give a quantile of sorted values, and two of them that enclose the true one.

    The number of values below the true quantile is binomial, whatever their law, and
    that gives the two ranks. A limit is infinite if there are too few values to set it.

    >>> print(kernel(np.arange(1, 101), 0.5))
    (50.0, 40.0, 61.0)
    """
    n = len(ordered)
    # 0.07 * 100 is a hair over 7 in floating point, and must not go up to 8.
    middle = max(np.ceil(round(q * n, 6)), 1)
    first = scipy.stats.binom.ppf(alpha / 2, n, q)
    last = scipy.stats.binom.isf(alpha / 2, n, q) + 1
    estimate, low, high = (
        -np.inf if rank < 1 else np.inf if rank > n else float(ordered[int(rank) - 1])
        for rank in (middle, first, last)
    )
    return estimate, low, high


@dataclass(frozen=True, eq=False)
class Quantile(_printing.Printed):
    """An estimated quantile.

    Attributes
    ----------
    q : float
        The share of the distribution at or below the quantile.
    values : ndarray
        All the simulated values, sorted. Built by hand, they may be in any order,
        but those that plainly form a chain are refused.
    seed : int or None
        Pass it as `rng` to repeat the run.

    Examples
    --------
    >>> import mcdoc
    >>> print(mcdoc.Quantile(0.5, [7, 2, 9, 4, 1, 8, 3]).estimate)
    4.0
    """

    q: float
    values: _checks.Floats = field(repr=False)
    seed: int | None = None

    def __post_init__(self) -> None:
        values = _checks.sample("values", self.values)
        unsorted = (values[1:] < values[:-1]).any()
        if unsorted and independence.is_a_chain(values):
            raise ValueError(
                "These values follow on from each other, as a chain's do, and a "
                "quantile's interval needs independent draws. For a chain, estimate "
                "the share past a threshold: mcdoc.summarise(values > threshold, "
                "correlated=True). If they are independent, pass sorted(values)."
            )
        # A run's own values come sorted and locked, and may be too large to copy.
        if unsorted or values.flags.writeable or values.base is not None:
            values = np.sort(values)
            values.flags.writeable = False
        object.__setattr__(self, "q", _checks.proportion("q", self.q))
        object.__setattr__(self, "values", values)

    @property
    def draws(self) -> int:
        """The number of values."""
        return len(self.values)

    @property
    def estimate(self) -> float:
        """The least value with a share `q` of the values at or below it."""
        return kernel(self.values, self.q)[0]

    def interval(
        self, level: float = 0.95, *, alternative: str = "two-sided"
    ) -> Interval:
        """Find two of the values that enclose the quantile, whatever the distribution.

        A limit is infinite if there are too few draws to set it.
        """
        return sided(lambda a: kernel(self.values, self.q, a)[1:], level, alternative)

    def draws_needed(
        self,
        abs_error: float | None = None,
        rel_error: float | None = None,
        level: float = 0.95,
    ) -> int:
        """Taking this run as a pilot, find the draws in all that meet one target.

        The error follows from how far apart the values lie near the quantile. It plans
        for gaps as wide as the pilot leaves plausible, so that about 19 plans in 20 are
        enough.
        """
        name, error = _checks.one_target(abs_error=abs_error, rel_error=rel_error)
        n, q, (low, high) = self.draws, self.q, self.interval()
        if not np.isfinite(high - low) or low == high:
            raise ValueError(
                "This pilot cannot set a number of draws: near the quantile its values "
                "are too few, or tied. Make a larger one; with ties, more draws may "
                "well give the same value."
            )
        if name == "rel_error" and low <= 0 <= high:
            raise ValueError(
                "This pilot cannot tell the quantile from 0, so it cannot plan for a "
                "relative error. Give abs_error, or make a larger pilot."
            )
        gaps = (
            scipy.stats.binom.isf(0.025, n, q) + 1 - scipy.stats.binom.ppf(0.025, n, q)
        )
        # Each gap is about exponential, with mean 1 / (n * density).
        sparsity = n * (high - low) / scipy.special.gammaincinv(gaps, 0.05)
        sd = sparsity * np.sqrt(q * (1 - q))
        return draws_for_mean(sd, min(low, high, key=abs), name, error, level)

    def __str__(self) -> str:
        estimate, low, high = kernel(self.values, self.q)
        cause = "too few finite values lie beyond this quantile. Make more draws."
        return (
            f"{_printing.headline(estimate, low, high, 0.95)}\n"
            f"{self.q:.12g} quantile of {_printing.counted(self.draws, 'draw')}; order "
            f"statistics\n{_printing.GUARANTEED}{_printing.why_open(low, high, cause)}"
        )


def quantile(
    function: Function,
    inputs: Inputs,
    q: float,
    *,
    draws: float,
    rng: Rng = None,
    workers: Workers = 1,
    chunk: int | None = None,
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
    >>> print(f"{result.estimate:.1f}")
    2.0
    """
    _checks.function("function", function, "lambda x: x**2")
    q = _checks.proportion("q", q)
    draws = _checks.count(
        "draws, which quantile keeps in memory,", draws, most=MAX_QUANTILE_DRAWS
    )
    values, source = np.empty(draws), as_source(inputs)
    with start_run(
        lambda part: part.numbers(function),
        source,
        draws,
        rng,
        workers,
        chunk,
        progress,
    ) as run:
        for numbers, start in run.map(lambda *chunk: chunk, draws):
            values[start : start + len(numbers)] = numbers
    values.sort()
    values.flags.writeable = False
    return Quantile(q, values, run.seed)
