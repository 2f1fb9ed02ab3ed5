"""Eleven confidence intervals for a proportion, each written as its formula.

Each takes ``k`` hits, ``n`` draws and ``alpha = 1 - level``, and returns the two
limits. `mcdoc.interval` checks the arguments and keeps the limits within [0, 1].
"""

import math
from bisect import bisect_left
from collections.abc import Callable

from scipy.special import betainc, betaincc, expit, ndtri, rel_entr

from mcdoc.methods.binomial import at_least, at_most, solve

Limits = tuple[float, float]


def z_value(alpha: float) -> float:
    """The normal quantile that leaves ``alpha / 2`` in each tail."""
    return -ndtri(alpha / 2)


def wald(k: float, n: float, alpha: float) -> Limits:
    """The estimate, give or take z standard errors."""
    p = k / n
    half = z_value(alpha) * math.sqrt(p * (1 - p) / n)
    return p - half, p + half


def agresti_coull(k: float, n: float, alpha: float) -> Limits:
    """Wald, after adding z**2 imaginary draws, half of them hits."""
    added = z_value(alpha) ** 2
    return wald(k + added / 2, n + added, alpha)


def wilson(k: float, n: float, alpha: float) -> Limits:
    """Every p that is within z of its own standard errors of the estimate."""
    z = z_value(alpha)
    centre = (k + z**2 / 2) / (n + z**2)
    half = z * math.sqrt(k * (n - k) / n + z**2 / 4) / (n + z**2)
    return centre - half, centre + half


def wilson_cc(k: float, n: float, alpha: float) -> Limits:
    """Wilson with a continuity correction: half a hit outwards on each side."""
    low, _ = wilson(max(k - 0.5, 0), n, alpha)
    _, high = wilson(min(k + 0.5, n), n, alpha)
    return low, high


def logit(k: float, n: float, alpha: float) -> Limits:
    """Wald on the log odds, transformed back."""
    if k in (0, n):  # the log odds are infinite
        return clopper_pearson(k, n, alpha)
    log_odds = math.log(k / (n - k))
    half = z_value(alpha) * math.sqrt(1 / k + 1 / (n - k))
    return expit(log_odds - half), expit(log_odds + half)


def arcsine(k: float, n: float, alpha: float) -> Limits:
    """Wald on the angle arcsin(sqrt(p)), whose variance hardly depends on p."""
    angle = math.asin(math.sqrt(k / n))
    half = z_value(alpha) / (2 * math.sqrt(n))
    low, high = max(angle - half, 0), min(angle + half, math.pi / 2)
    return math.sin(low) ** 2, math.sin(high) ** 2


def clopper_pearson(k: float, n: float, alpha: float) -> Limits:
    """Every p under which neither tail at k is less likely than alpha / 2."""
    low = 0 if k == 0 else solve(lambda p: at_least(k, n, p) - alpha / 2)
    high = 1 if k == n else solve(lambda p: at_most(k, n, p) - alpha / 2)
    return low, high


def mid_p(k: float, n: float, alpha: float) -> Limits:
    """Clopper-Pearson, with only half the chance of exactly k in each tail."""

    def upper_tail(p: float) -> float:
        return (at_least(k, n, p) + at_least(k + 1, n, p)) / 2

    def lower_tail(p: float) -> float:
        return (at_most(k, n, p) + at_most(k - 1, n, p)) / 2

    low = 0 if k == 0 else solve(lambda p: upper_tail(p) - alpha / 2)
    high = 1 if k == n else solve(lambda p: lower_tail(p) - alpha / 2)
    return low, high


def jeffreys(k: float, n: float, alpha: float) -> Limits:
    """The middle of the posterior Beta(k + 1/2, n - k + 1/2), with equal tails."""
    a, b = k + 0.5, n - k + 0.5
    low = solve(lambda p: betainc(a, b, p) - alpha / 2)
    high = solve(lambda p: betaincc(a, b, p) - alpha / 2)
    return low, high


def likelihood_ratio(k: float, n: float, alpha: float) -> Limits:
    """Every p whose deviance is at most z**2."""

    def term(seen: float, expected: float) -> float:
        # The differences add to zero over hits and misses. Keeping them cancels
        # the rounding in `expected`, which matters when n is large.
        return rel_entr(seen, expected) + (expected - seen)

    def excess(p: float) -> float:
        deviance = 2 * (term(k, n * p) + term(n - k, n * (1 - p)))
        return deviance - z_value(alpha) ** 2

    low = 0 if k == 0 else solve(excess, 0, k / n)
    high = 1 if k == n else solve(excess, k / n, 1)
    return low, high


def blaker(k: float, n: float, alpha: float) -> Limits:
    """Every p under which a count as extreme as k has a chance above alpha.

    That chance is the tail at k plus the largest opposite tail that is no bigger.
    """
    if share := k % 1:  # an expected count: go part of the way between its neighbours
        a, b = blaker(k - share, n, alpha), blaker(k - share + 1, n, alpha)
        return a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])

    def limit(
        start: float,
        own: Callable[[float], float],
        opposite: Callable[[int, float], float],
    ) -> float:
        # At Clopper-Pearson's limit the opposite tail has room for j counts. Moving
        # inwards, p is accepted once the two tails pass alpha, or one more count fits.
        sizes = range(1, int(n) + 1)
        j = bisect_left(sizes, True, key=lambda j: opposite(j, start) > own(start))

        def accepted(p: float) -> float:
            return max(own(p) + opposite(j, p) - alpha, own(p) - opposite(j + 1, p))

        return start if accepted(start) >= 0 else solve(accepted, start, k / n)

    low, high = clopper_pearson(k, n, alpha)
    if k > 0:
        low = limit(low, lambda p: at_least(k, n, p), lambda j, p: at_most(j - 1, n, p))
    if k < n:
        high = limit(
            high, lambda p: at_most(k, n, p), lambda j, p: at_least(n - j + 1, n, p)
        )
    return low, high


METHODS: dict[str, Callable[[float, float, float], Limits]] = {
    "clopper-pearson": clopper_pearson,
    "blaker": blaker,
    "mid-p": mid_p,
    "jeffreys": jeffreys,
    "wilson": wilson,
    "wilson-cc": wilson_cc,
    "agresti-coull": agresti_coull,
    "likelihood-ratio": likelihood_ratio,
    "logit": logit,
    "arcsine": arcsine,
    "wald": wald,
}
