"""Confidence intervals for a mean."""

import numpy as np
import scipy
from numpy.typing import ArrayLike


def hall_interval(values: ArrayLike, alpha: float = 0.05) -> tuple[float, float]:
    """Find limits for the mean of independent values, however skewed."""
    x = np.asarray(values, float)
    if len(x) < 2 or not np.ptp(x):
        return -np.inf, np.inf
    z = (x - x.mean()) / x.std()
    se = x.std(ddof=1) / np.sqrt(len(x))
    return hall_limits(x.mean(), se, len(x), np.mean(z**3), np.mean(z**4), alpha)


def hall_limits(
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
    >>> print(np.round(hall_limits(x.mean(), scipy.stats.sem(x), len(x), *shape), 1))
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
