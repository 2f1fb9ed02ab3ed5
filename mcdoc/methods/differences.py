"""A confidence interval for the difference between two rates, measured on pairs."""

import math

from mcdoc.methods.binomial import solve
from mcdoc.methods.proportions import Limits, z_value


def paired(only_a: float, only_b: float, n: float, alpha: float) -> Limits:
    """Every difference P(a) - P(b) that is within z of its own standard errors.

    Of `n` pairs, `only_a` were a hit for a alone, and `only_b` for b alone. This is
    Tango's score interval, with a continuity correction. It has length even if the two
    never disagree, and the correction keeps its level if they seldom do. That is not
    proved, but the tests sum its exact coverage over a grid.

    References
    ----------
    The score interval, as described for ``scoreci.mp`` in the R package PropCIs:
    https://search.r-project.org/CRAN/refmans/PropCIs/html/scoreci.mp.html
    """
    z = z_value(alpha)
    return _lower(only_a, only_b, n, z), -_lower(only_b, only_a, n, z)


def _lower(only_a: float, only_b: float, n: float, z: float) -> float:
    # Correct by half a step. The lead moves in ones, or in twos if all pairs disagree.
    lead = only_a - only_b - (1 + (only_a + only_b) / n) / 2
    if lead <= -n:
        return -1.0

    def excess(d: float) -> float:
        return lead - n * d - z * math.sqrt(n * _variance(only_a, only_b, n, d))

    return solve(excess, -1, (only_a - only_b) / n)


def _variance(only_a: float, only_b: float, n: float, d: float) -> float:
    """One pair's variance, under the likeliest law whose difference is `d`."""
    # The likeliest chance that b alone hits is the larger root of a quadratic.
    slope = only_a + only_b - d * (2 * n - only_a + only_b)
    discriminant = slope**2 + 8 * n * only_b * d * (1 - d)
    b_alone = (slope + math.sqrt(max(discriminant, 0))) / (4 * n)
    return max(2 * b_alone + d * (1 - d), 0)
