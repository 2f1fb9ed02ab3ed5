"""The mean of independent values."""

import numpy as np
import scipy
from numpy.typing import ArrayLike

from mcdoc.methods.proportions import Limits

# Most of a sample's variance comes from about n / kurtosis of its values. If there are
# fewer than this many, the sample has probably missed still more extreme values. This
# was tuned on lognormal values, Pareto values and payoffs that are usually 0.
VALUES_BEHIND_THE_VARIANCE = 10
# A kurtosis up to this is always accepted. Small exponential samples seldom exceed it.
ORDINARY_KURTOSIS = 25
# `has_stable_variance` asks for five times as many values as a finite limit needs,
# because its callers rely on the variance itself being well estimated.
VALUES_FOR_A_STABLE_VARIANCE = 50


def hall_interval(values: ArrayLike, alpha: float = 0.05) -> Limits:
    """Give a confidence interval for the mean of independent, possibly skewed `values`.

        |T + a T²/3 + a² T³/27 + a/6| <= t,  where a = skewness / sqrt(n)

    Returns ``(low, high)``, at the confidence level 1 - `alpha`. The interval contains
    every candidate mean mu that satisfies the inequality, where T = (sample
    mean - mu) / standard error. There are n values, and t is the 1 - alpha/2 quantile
    of Student's t with n - 1 degrees of freedom.

    The cubic is Hall's transformation, which removes the skewness of T, to first order.
    The interval is then widened to contain Student's t interval too.

    If a few extreme values make up most of the variance, the limit on their side is
    infinite. If all the values are equal, both limits are infinite.

    Hall (1992), Journal of the Royal Statistical Society B 54, 221-228.

    >>> waits = [1, 1, 2, 2, 3, 4, 5, 7, 9, 14]  # Student's limits are 1.83 and 7.77
    >>> print(np.round(hall_interval(waits), 2))
    [1.83 9.8 ]
    """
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
) -> Limits:
    """Give `hall_interval` from a sample's moments. `kurtosis` is 3 for a normal."""
    if se == 0 or n < 2:  # Equal values say nothing about rarer, different values.
        return -np.inf, np.inf
    student = scipy.special.stdtrit(n - 1, alpha / 2) * np.array([1, -1])

    a = skewness / np.sqrt(n)
    y = -student - a / 6
    root = np.cbrt(1 + a * y)
    # This inverts the cubic. It equals 3 (1 - root) / a, but is accurate near a = 0.
    hall = -3 * y / (root**2 + root + 1)

    side = heavy_side(n, skewness, kurtosis)
    low = -np.inf if side < 0 else mean + se * min(student[0], hall[0])
    high = np.inf if side > 0 else mean + se * max(student[1], hall[1])
    return float(low), float(high)


def heavy_side(n: float, skewness: float, kurtosis: float) -> int:
    """Give 1 if a few high values dominate the variance, -1 if low values do, or 0."""
    return 0 if kurtosis <= max_kurtosis(n) else 1 if skewness > 0 else -1


def max_kurtosis(n: float) -> float:
    """Give the largest kurtosis of `n` values at which both limits are finite."""
    return max(ORDINARY_KURTOSIS, n / VALUES_BEHIND_THE_VARIANCE)


def has_stable_variance(n: float, kurtosis: float) -> bool:
    """Say whether the variance comes from many values: a stricter `heavy_side` test."""
    return kurtosis <= max(ORDINARY_KURTOSIS, n / VALUES_FOR_A_STABLE_VARIANCE)
