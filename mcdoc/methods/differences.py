"""Intervals for a difference."""

import numpy as np

from mcdoc.methods.binomial import solve
from mcdoc.methods.proportions import Limits, z_value


def mover_interval(a: tuple[float, ...], b: tuple[float, ...]) -> Limits:
    """Give a confidence interval for a - b, from the intervals of independent a and b.

        low = a - b - sqrt((a - low_a)² + (high_b - b)²)

        high = a - b + sqrt((high_a - a)² + (b - low_b)²)

    `a` and `b` are each ``(estimate, low, high)``, at the same confidence level. In the
    formulas, a and b stand for the two estimates. Returns ``(low, high)`` at that
    level.

    The distances from the estimates to their limits are combined as standard errors
    are, but separately for each side. So an asymmetric interval, or an unbounded limit,
    carries over to the difference. This is the method of variance estimates recovery
    (MOVER).

    Zou and Donner (2008), Statistics in Medicine 27, 1693-1702.

    >>> print(mover_interval((10, 7, 15), (4, -8, 8)))
    (1.0, 19.0)
    """
    (x, x_low, x_high), (y, y_low, y_high) = a, b
    below, above = np.hypot(x - x_low, y_high - y), np.hypot(x_high - x, y - y_low)
    return float(x - y - below), float(x - y + above)


def tango_interval(
    only_a: float, only_b: float, n: float, alpha: float = 0.05
) -> Limits:
    """Give a confidence interval for d = P(a) - P(b), from `n` paired draws.

        |only_a - only_b - n d| - correction <= z sqrt(n V(d))

    `only_a` counts the pairs in which event a happened and event b did not, and
    `only_b` counts the reverse. Returns ``(low, high)``, the range of d that satisfies
    the inequality, at the confidence level 1 - `alpha`.

    Each pair has a difference: 1 if only a happened, -1 if only b happened, and
    otherwise 0. V(d) is the maximum likelihood estimate of that difference's variance,
    given that its mean is d. The correction is (1 + (only_a + only_b) / n) / 2, and z
    is the standard normal's 1 - alpha/2 quantile.

    This is Tango's score interval, with a continuity correction. It has a positive
    width even if a and b never disagree. When a and b seldom disagree, the correction
    keeps the coverage from falling below the confidence level. That is not proved, but
    was checked by computing the exact coverage over a grid of cases.

    Tango (1998), Statistics in Medicine 17, 891-908.

    >>> print(np.round(tango_interval(12, 3, 200), 4))
    [0.005  0.0923]
    """
    z = z_value(alpha)
    return _lower(only_a, only_b, n, z), -_lower(only_b, only_a, n, z)


def _lower(only_a: float, only_b: float, n: float, z: float) -> float:
    # The continuity correction is half the spacing of only_a - only_b. That spacing is
    # 1 if few pairs disagree, and 2 if all pairs disagree.
    """Give the lower limit. Swapping a and b gives the negative of the upper limit."""
    difference = only_a - only_b - (1 + (only_a + only_b) / n) / 2
    if difference <= -n:
        return -1.0

    def excess(d: float) -> float:
        return difference - n * d - z * np.sqrt(n * _variance(only_a, only_b, n, d))

    return solve(excess, -1, (only_a - only_b) / n)


def _variance(only_a: float, only_b: float, n: float, d: float) -> float:
    """Give the maximum likelihood estimate of one pair's variance, given `d`."""
    # The estimate of P(b happens and a does not) is the larger root of a quadratic.
    slope = only_a + only_b - d * (2 * n - only_a + only_b)
    discriminant = slope**2 + 8 * n * only_b * d * (1 - d)
    b_alone = (slope + np.sqrt(max(discriminant, 0))) / (4 * n)
    return max(2 * b_alone + d * (1 - d), 0)
