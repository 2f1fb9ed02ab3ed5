"""Quantiles of independent values."""

from functools import lru_cache

import numpy as np
import scipy
from numpy.typing import ArrayLike


def quantile_interval(
    ordered: ArrayLike, q: float, alpha: float = 0.05, worth: float = 1
) -> tuple[float, float, float]:
    """Estimate the `q` quantile, with a distribution-free confidence interval.

        P(X(r) <= quantile <= X(s)) >= P(r <= B < s),  for B ~ Binomial(n, q)

    `ordered` holds the n values, sorted in increasing order, and X(r) is the value of
    rank r. Returns ``(estimate, low, high)``, at the confidence level 1 - `alpha`. A
    limit is infinite if there are too few values to set it.

    The number of values below the true quantile is binomial, whatever their
    distribution. So the binomial's quantiles give the ranks r and s of the limits. If
    the values are not independent, set `worth` to their effective sample size divided
    by n. The effective sample size is the number of independent values that would give
    the same precision.

    Thompson (1936), Annals of Mathematical Statistics 7, 122-128.

    >>> print(quantile_interval(np.arange(1, 101), 0.5))
    (50.0, 40.0, 61.0)
    """
    x = np.asarray(ordered)
    # Round first: in floating point 0.07 * 100 is just above 7, and its ceiling is 8.
    middle = max(np.ceil(round(q * len(x), 6)), 1)
    estimate, low, high = (
        -np.inf if rank < 1 else np.inf if rank > len(x) else float(x[int(rank) - 1])
        for rank in (middle, *enclosing_ranks(len(x), q, alpha, worth))
    )
    return estimate, low, high


@lru_cache(256)  # a series asks for the same ranks at every step
def enclosing_ranks(
    n: int, q: float, alpha: float, worth: float = 1
) -> tuple[float, float]:
    """Give the ranks, counted from 1, of the limits for a quantile of `n` values."""
    binomial, m = scipy.stats.binom, max(int(n * worth), 1)
    r, s = binomial.ppf(alpha / 2, m, q), binomial.isf(alpha / 2, m, q) + 1
    # Rescale the ranks from the effective sample size m to n, rounding outwards.
    return np.floor((r - 0.5) * n / m + 0.5), np.ceil((s - 0.5) * n / m + 0.5)


def shortest_interval(values: ArrayLike, level: float = 0.95) -> tuple[float, float]:
    """Give the shortest interval that contains a proportion `level` of the `values`.

        minimise y(r + q) - y(r) over r,  where y is sorted and q = round(level × n)

    In the formula, y(r) is the value of rank r among the n values. Returns
    ``(low, high)``. This is a coverage interval: it says where single outcomes fall,
    and is not a confidence interval. For skewed values it is shorter than the interval
    that leaves out equal tails. Where the density is flat, the interval's ends need
    many draws to converge.

    JCGM 101 (2008), Propagation of distributions using a Monte Carlo method, 7.7.

    >>> waits = np.random.default_rng(1).exponential(size=10**6)
    >>> print(np.round(shortest_interval(waits), 1))  # equal tails give 0.03 and 3.69
    [0. 3.]
    """
    y = np.sort(np.asarray(values, float))
    q = min(int(level * len(y) + 0.5), len(y) - 1)
    r = np.argmin(y[q:] - y[: len(y) - q])
    return float(y[r]), float(y[r + q])
