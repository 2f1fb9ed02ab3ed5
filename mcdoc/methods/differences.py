"""Intervals for a difference."""

import numpy as np

from mcdoc.methods.binomial import solve
from mcdoc.methods.proportions import Limits, z_value


def mover_interval(a: tuple[float, ...], b: tuple[float, ...]) -> Limits:
    """Give limits for a - b, from two independent ``(estimate, low, high)``.

        low = a - b - sqrt((a - low_a)² + (high_b - b)²),  and likewise high

    The margins add as standard errors do, each on the side that matters, so a lopsided
    or an open interval carries over. This is the method of variance estimates recovery.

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
    """Give limits for d = P(a) - P(b), from `n` pairs and those that one alone hit.

        |only_a - only_b - n d| - correction <= z sqrt(n Var(one pair | d))

    It has length even if the two never disagree, and the continuity correction keeps
    its level if they seldom do. That is not proved, but summed exactly over a grid.

    Tango (1998), Statistics in Medicine 17, 891-908.

    >>> print(np.round(tango_interval(12, 3, 200), 4))
    [0.005  0.0923]
    """
    z = z_value(alpha)
    return _lower(only_a, only_b, n, z), -_lower(only_b, only_a, n, z)


def _lower(only_a: float, only_b: float, n: float, z: float) -> float:
    # Correct by half a step. The lead moves in ones, or in twos if all pairs disagree.
    lead = only_a - only_b - (1 + (only_a + only_b) / n) / 2
    if lead <= -n:
        return -1.0

    def excess(d: float) -> float:
        return lead - n * d - z * np.sqrt(n * _variance(only_a, only_b, n, d))

    return solve(excess, -1, (only_a - only_b) / n)


def _variance(only_a: float, only_b: float, n: float, d: float) -> float:
    """One pair's variance, under the likeliest law whose difference is `d`."""
    # The likeliest chance that b alone hits is the larger root of a quadratic.
    slope = only_a + only_b - d * (2 * n - only_a + only_b)
    discriminant = slope**2 + 8 * n * only_b * d * (1 - d)
    b_alone = (slope + np.sqrt(max(discriminant, 0))) / (4 * n)
    return max(2 * b_alone + d * (1 - d), 0)
