"""Estimate an expectation: draw, apply a function, average."""

import math
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from typing import Any

import numpy as np
import scipy

from mcdoc import _checks, _printing
from mcdoc._engine.chunks import Function
from mcdoc._engine.pool import Workers
from mcdoc._engine.run import start_run
from mcdoc._engine.seeds import Rng
from mcdoc.binomial.intervals import Interval, sided
from mcdoc.estimators._summaries import Moments
from mcdoc.inputs.samplers import Inputs, as_source


def kernel(
    mean: float,
    se: float,
    n: float,
    skewness: float,
    kurtosis: float,
    alpha: float = 0.05,
) -> tuple[float, float]:
    """Give limits for the mean of `n` independent values, however skewed.

    They take in both Student's interval and Hall's, which corrects it for skewness.
    A limit that the values cannot set is infinite. A normal's `kurtosis` is 3.

    >>> x = np.random.default_rng(1).exponential(size=10_000)
    >>> shape = scipy.stats.skew(x), scipy.stats.kurtosis(x, fisher=False)
    >>> print(np.round(kernel(x.mean(), scipy.stats.sem(x), len(x), *shape), 1))
    [1. 1.]
    """
    if se == 0 or n < 2:  # values that were all alike say nothing of rarer ones
        return -np.inf, np.inf
    student = scipy.special.stdtrit(n - 1, alpha / 2) * np.array([1, -1])

    # Hall's cubic in the t statistic has no skewness, to first order. Invert it.
    a = skewness / np.sqrt(n)
    y = -student - a / 6
    root = np.cbrt(1 + a * y)
    hall = -3 * y / (root**2 + root + 1)

    low = mean + se * min(student[0], hall[0])
    high = mean + se * max(student[1], hall[1])
    # Then some ten values or fewer make most of the variance, and larger ones are due.
    if kurtosis > max(25, n / 10):
        return (float(low), np.inf) if skewness > 0 else (-np.inf, float(high))
    return float(low), float(high)


@dataclass(frozen=True)
class Mean(_printing.Printed):
    """An estimated expectation.

    Attributes
    ----------
    estimate : float
        The mean of the values.
    variance : float
        The variance of one value, with divisor ``draws - 1``.
    draws : int
        The number of values.
    seed : int or None
        Pass it as `rng` to repeat the run.
    se : float
        The standard error of the estimate.
    skewness, kurtosis : float
        The shape of the values. Built by hand, it is a normal's: 0 and 3.
    """

    estimate: float
    variance: float
    draws: int
    seed: int | None = None
    _: KW_ONLY
    se: float = math.nan
    skewness: float = field(default=0.0, repr=False)
    kurtosis: float = field(default=3.0, repr=False)

    def __post_init__(self) -> None:
        for name in ("estimate", "variance", "skewness", "kurtosis"):
            object.__setattr__(self, name, _checks.number(name, getattr(self, name)))
        object.__setattr__(self, "draws", _checks.count("draws", self.draws, least=2))
        if self.variance < 0 or self.se < 0:
            raise ValueError("A variance or a standard error cannot be negative.")
        if math.isnan(self.se):
            object.__setattr__(self, "se", math.sqrt(self.variance / self.draws))

    @classmethod
    def _of(cls, values: Moments, seed: int | None) -> "Mean":
        variance = values.se**2 * values.size
        shape: dict[str, Any] = {
            "skewness": values.skewness,
            "kurtosis": values.kurtosis,
        }
        return cls(values.mean, variance, values.size, seed, se=values.se, **shape)

    def interval(
        self, level: float = 0.95, *, alternative: str = "two-sided"
    ) -> Interval:
        """Find Student's interval, widened for skewness.

        A limit is infinite where the run cannot set it: when a few extreme values
        make most of the variance, or when all the values are equal.
        """
        shape = self.draws, self.skewness, self.kurtosis
        return sided(
            partial(kernel, self.estimate, self.se, *shape), level, alternative
        )

    def __str__(self) -> str:
        if self.se == 0:
            return (
                f"{_printing.in_full(self.estimate)} in all {self.draws:,} draws, so "
                "the error cannot be estimated: rarer values may exist. Make more "
                "draws."
            )
        low, high = self.interval()
        return (
            f"{_printing.headline(self.estimate, low, high, 0.95)}\n"
            f"mean of {self.draws:,} draws\n{_printing.APPROXIMATE}"
            f"{_printing.why_open(low, high, HEAVY)}"
        )


HEAVY = (
    "a few extreme values make most of the variance. Make more draws. If that never "
    "helps, the variance may be infinite: estimate a quantile instead."
)


def expectation(
    function: Function,
    inputs: Inputs,
    *,
    draws: float,
    rng: Rng = None,
    workers: Workers = 1,
    chunk: int | None = None,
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
    >>> print(f"mean {result.estimate:.1f}, variance {result.variance:.1f}")
    mean 1.0, variance 2.0
    """
    _checks.function("function", function, "lambda x: x**2")
    draws, source = _checks.count("draws", draws, least=2), as_source(inputs)
    with start_run(
        lambda part: part.numbers(function),
        source,
        draws,
        rng,
        workers,
        chunk,
        progress,
    ) as run:
        values = run.total(Moments.of, draws)
    return Mean._of(values, run.seed)
