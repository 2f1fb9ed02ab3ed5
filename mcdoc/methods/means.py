"""The mean of independent values."""

import numpy as np
import scipy
from numpy.typing import ArrayLike

from mcdoc.methods.proportions import Limits

# About n / kurtosis values make most of a sample's variance. With fewer than this many,
# larger ones are due. Tuned on lognormal, Pareto and rarely paid values.
VALUES_BEHIND_THE_VARIANCE = 10
ORDINARY_KURTOSIS = 25  # a small exponential sample seldom passes it


def hall_interval(values: ArrayLike, alpha: float = 0.05) -> Limits:
    """Give limits for the mean of independent values, however skewed.

        |T + a T²/3 + a² T³/27 + a/6| <= t,  where a = skewness / sqrt(n)

    T is the mean's error over its standard error, and t is Student's quantile. The
    cubic in T has no skewness, to first order. The limits take in Student's as well,
    and one that the values cannot set is infinite.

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
    """Give `hall_interval` from moments alone. A normal's `kurtosis` is 3."""
    if se == 0 or n < 2:  # values that were all alike say nothing of rarer ones
        return -np.inf, np.inf
    student = scipy.special.stdtrit(n - 1, alpha / 2) * np.array([1, -1])

    a = skewness / np.sqrt(n)
    y = -student - a / 6
    root = np.cbrt(1 + a * y)
    hall = -3 * y / (root**2 + root + 1)  # the cubic's inverse, safe as a nears 0

    side = heavy_side(n, skewness, kurtosis)
    low = -np.inf if side < 0 else mean + se * min(student[0], hall[0])
    high = np.inf if side > 0 else mean + se * max(student[1], hall[1])
    return float(low), float(high)


def heavy_side(n: float, skewness: float, kurtosis: float) -> int:
    """Give 1 or -1 if a few high or low values make most of the variance, or else 0."""
    return 0 if kurtosis <= most_kurtosis(n) else 1 if skewness > 0 else -1


def most_kurtosis(n: float) -> float:
    """Give the most that `n` values may have for both limits to be set."""
    return max(ORDINARY_KURTOSIS, n / VALUES_BEHIND_THE_VARIANCE)


def is_spread_out(n: float, kurtosis: float) -> bool:
    """Say whether fifty values or more are behind the variance, and not just ten."""
    return kurtosis <= max(ORDINARY_KURTOSIS, n / 50)
