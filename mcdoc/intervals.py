"""Confidence intervals for a proportion, and their exact coverage."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike

from mcdoc import _checks
from mcdoc.methods.proportions import METHODS, Limits

# `coverage` computes an interval for every likely count. Their number grows with the
# binomial standard deviation, so this limit on the variance bounds the running time.
MAX_COVERAGE_VARIANCE = 10**7
# `coverage` ignores counts that are further from the mean than this many standard
# deviations plus this many counts. Their total probability is below 1e-14. The extra
# counts matter when hits are rare, since the binomial is then skewed.
TAIL_SDS, TAIL_COUNTS = 8, 20


class Interval(NamedTuple):
    """A confidence interval, as the named tuple ``(low, high)``.

    Unpack it with ``low, high = result.interval()``. Multiplying it by a number scales
    both limits, which is useful for a change of units.

    Attributes
    ----------
    low, high : float or ndarray
        The lower and upper limits. They are arrays if you gave arrays to
        `mcdoc.interval`.

    Examples
    --------
    >>> import mcdoc
    >>> low, high = 100 * mcdoc.interval(23, 1000)
    >>> print(f"{low:.1f}% to {high:.1f}%")
    1.5% to 3.4%
    """

    low: Any
    high: Any

    def __mul__(self, factor: Any) -> "Interval":
        """Scale the limits. A plain tuple would repeat them instead."""
        ends = np.multiply.outer(
            [self.low, self.high], _checks.number("factor", factor)
        )
        return Interval(*map(plain, np.sort(ends, axis=0)))

    def __rmul__(self, factor: Any) -> "Interval":
        return self * factor

    def __add__(self, other: Any) -> Any:
        """Refuse to add two intervals, which as tuples would be concatenated."""
        if isinstance(other, Interval):
            raise TypeError(
                "Intervals do not add: the sum of their limits is not the confidence "
                "interval for a sum. Estimate the sum itself, or use mcdoc.compare for "
                "a difference."
            )
        return tuple(self) + other


def interval(
    hits: ArrayLike,
    draws: ArrayLike,
    *,
    level: float = 0.95,
    method: str = "clopper-pearson",
    alternative: str = "two-sided",
) -> Interval:
    """Compute a confidence interval for a probability, from a count of hits.

    A *draw* is one independent repetition of an experiment, and a *hit* is a draw in
    which the event happened. The estimate of the probability is ``hits / draws``.

    Parameters
    ----------
    hits : int or array_like
        The number of draws in which the event happened.
    draws : int or array_like
        The total number of draws, up to 10¹⁵. Arrays are broadcast against `hits`.
    level : float
        The confidence level: the proportion of such intervals that should contain the
        true probability.
    method : str
        The default, ``"clopper-pearson"``, and ``"blaker"`` are exact: their chance of
        containing the true probability is at least `level`, for every probability and
        number of draws. The other methods are approximate: ``"mid-p"``, ``"jeffreys"``,
        ``"wilson"``, ``"wilson-cc"`` (with a continuity correction),
        ``"agresti-coull"``, ``"likelihood-ratio"``, ``"logit"``, ``"arcsine"`` and
        ``"wald"``.
    alternative : str
        ``"two-sided"`` gives both limits. As in SciPy, ``"less"`` gives an upper bound,
        with a lower limit of 0, and ``"greater"`` gives a lower bound, with an upper
        limit of 1.

    Returns
    -------
    Interval
        The named tuple ``(low, high)``. Wald's limits are not clipped, so they can fall
        outside [0, 1]. Every other method stays within [0, 1], with a lower limit of 0
        if there are no hits, and an upper limit of 1 if every draw is a hit.

    Examples
    --------
    The first interval is for 23 hits in 1,000 draws. The second result is an upper
    bound for an event that never happened in 10,000 draws.

    >>> import mcdoc
    >>> low, high = mcdoc.interval(23, 1000)
    >>> print(f"{low:.4f} to {high:.4f}")
    0.0146 to 0.0343
    >>> print(f"{mcdoc.interval(0, 10_000, alternative='less').high:.6f}")
    0.000300
    """
    k, n = _checks.tally(hits, draws)
    method = method_for(method, alternative)
    return sided(
        lambda alpha: broadcast_limits(k, n, alpha, method), level, alternative, (0, 1)
    )


def coverage(
    p: ArrayLike,
    draws: ArrayLike,
    *,
    level: float = 0.95,
    method: str = "clopper-pearson",
) -> Any:
    """Compute the exact coverage of a confidence interval for a probability.

    The coverage is the chance that the interval contains the true probability `p`. Use
    it to see whether a method reaches its confidence level. Nothing is simulated: the
    function adds up the binomial probabilities of all the counts whose interval
    contains `p`.

    Parameters
    ----------
    p : float or array_like
        The true probability.
    draws : int or array_like
        The number of independent draws. Arrays are broadcast against `p`. The variance
        of the count, ``draws * p * (1 - p)``, must be at most 10⁷.
    level : float
        The confidence level, which is the coverage that the method aims for.
    method : str
        The kind of interval, such as ``"wilson"`` or ``"wald"``. `mcdoc.interval` lists
        the methods.

    Returns
    -------
    float or ndarray
        The true coverage, from 0 to 1.

    Examples
    --------
    For a rare event, one more draw can lower the coverage of Wald's interval sharply.

    >>> import mcdoc
    >>> print(mcdoc.coverage(0.005, [591, 592], method="wald").round(3))
    [0.945 0.792]
    """
    ps, ns = _checks.proportions("p", p), _checks.counts("draws", draws)
    alpha = alpha_for(level, method)
    if (variance := np.max(ns * ps * (1 - ps), initial=0)) > MAX_COVERAGE_VARIANCE:
        raise ValueError(
            f"draws * p * (1 - p) must be at most {MAX_COVERAGE_VARIANCE:,}, got "
            f"{variance:,.0f}. With a variance this large, every method's coverage is "
            "very close to its confidence level."
        )
    limits_once = cache(limits)  # Nearby values of p need mostly the same intervals.

    def total(p: float, n: float) -> float:
        reach = TAIL_SDS * np.sqrt(n * p * (1 - p)) + TAIL_COUNTS
        k = np.arange(max(np.floor(n * p - reach), 0), min(n * p + reach, n) + 0.5)
        low, high = np.array([limits_once(j, n, alpha, method) for j in k.tolist()]).T
        return min(scipy.stats.binom.pmf(k, n, p)[(low <= p) & (p <= high)].sum(), 1)

    return plain(np.vectorize(total, otypes=[float])(ps, ns))


def method_for(method: str, alternative: str) -> str:
    """Check a method's name. A one-sided Blaker interval is Clopper-Pearson's."""
    _checks.choice("method", method, METHODS)
    one_sided_blaker = method == "blaker" and alternative != "two-sided"
    return "clopper-pearson" if one_sided_blaker else method


def sided(
    two_sided: Callable[[float], tuple[Any, Any]],
    level: float,
    alternative: str,
    ends: Limits = (-math.inf, math.inf),
) -> Interval:
    """Make a one- or two-sided interval from the equal-tailed ``two_sided(alpha)``.

    A one-sided bound puts all of alpha in one tail, so it is a limit of the two-sided
    interval for 2 × alpha. The other limit comes from `ends`, the range of possible
    values.
    """
    _checks.choice("alternative", alternative, ("two-sided", "less", "greater"))
    alpha = 1 - _checks.proportion("level", level)
    if alternative == "two-sided":
        return Interval(*two_sided(alpha))
    if alpha >= 0.5:
        raise ValueError(f"A one-sided level must be above 0.5, got {level}.")
    low, high = two_sided(2 * alpha)
    if alternative == "less":
        return Interval(plain(np.full(np.shape(low), ends[0], float)), high)
    return Interval(low, plain(np.full(np.shape(high), ends[1], float)))


def alpha_for(level: float, method: str) -> float:
    """Check a level and a method, and return ``1 - level``."""
    _checks.choice("method", method, METHODS)
    return 1 - _checks.proportion("level", level)


def limits(k: float, n: float, alpha: float, method: str) -> Limits:
    """Compute one interval for `k` hits in `n` draws, without checking the arguments.

    `k` may be an expected count, which need not be a whole number.
    """
    low, high = map(float, METHODS[method](k, n, alpha))
    return low, high


def broadcast_limits(k: ArrayLike, n: ArrayLike, alpha: float, method: str) -> Interval:
    """Compute `limits` for arrays of counts."""
    each = np.vectorize(limits, otypes=[float, float], excluded={2, 3})
    with np.errstate(all="ignore"):  # The root finder may try a limit of 0 or 1.
        low, high = each(k, n, alpha, method)
    return Interval(plain(low), plain(high))


def plain(array: _checks.Floats) -> Any:
    """Convert a scalar to a Python float, which prints plainly. Leave arrays alone."""
    return array if np.ndim(array) else float(array)
