"""Intervals for a proportion.

Each function takes ``k`` hits in ``n`` independent draws, and returns the confidence
limits ``(low, high)``. In the formulas, z is the standard normal quantile with
probability ``alpha / 2`` above it. `mcdoc.interval` gives the same limits, and also
checks the arguments.
"""

from bisect import bisect_left
from collections.abc import Callable

import numpy as np
from scipy.special import betainc, betaincc, expit, ndtri, rel_entr

from mcdoc.methods.binomial import at_least, at_most, solve

Limits = tuple[float, float]


def z_value(alpha: float) -> float:
    """Give the standard normal quantile with probability ``alpha / 2`` above it."""
    return -ndtri(alpha / 2)


def within_range(k: float, n: float, low: float, high: float) -> Limits:
    """Clip limits to [0, 1]. With no hits `low` is 0, and with all hits `high` is 1."""
    return (0.0 if k == 0 else max(low, 0.0)), (1.0 if k == n else min(high, 1.0))


def wald(k: float, n: float, alpha: float = 0.05) -> Limits:
    """Give Wald's confidence interval: the estimate plus or minus z standard errors.

        p ± z sqrt(p (1 - p) / n),  where p = k / n

    In the formula, z is the standard normal's 1 - alpha/2 quantile.

    Returns ``(low, high)`` for `k` hits in `n` draws. With few hits or few misses, its
    coverage is far too low, and a limit can fall outside [0, 1].

    Brown, Cai and DasGupta (2001), Statistical Science 16, 101-133.

    >>> print(np.round(wald(1, 20), 4))
    [-0.0455  0.1455]
    """
    p = k / n
    half = z_value(alpha) * np.sqrt(p * (1 - p) / n)
    return p - half, p + half


def agresti_coull(k: float, n: float, alpha: float = 0.05) -> Limits:
    """Give the Agresti-Coull confidence interval: Wald's, with z² extra draws.

        p ± z sqrt(p (1 - p) / m),  where m = n + z² and p = (k + z²/2) / m

    In the formula, z is the standard normal's 1 - alpha/2 quantile.

    Returns ``(low, high)`` for `k` hits in `n` draws. Half of the imaginary extra draws
    are hits, so a 95% interval adds about two hits and two misses.

    Agresti and Coull (1998), The American Statistician 52, 119-126.

    >>> print(np.round(agresti_coull(7, 20), 4))
    [0.1799 0.5684]
    """
    added = z_value(alpha) ** 2
    return within_range(k, n, *wald(k + added / 2, n + added, alpha))


def wilson(k: float, n: float, alpha: float = 0.05) -> Limits:
    """Give Wilson's score confidence interval for a proportion.

        every p with |k/n - p| <= z sqrt(p (1 - p) / n)

    In the formula, z is the standard normal's 1 - alpha/2 quantile.

    Returns ``(low, high)`` for `k` hits in `n` draws. The standard error is computed at
    each candidate p, and not at the estimate k/n.

    Wilson (1927), Journal of the American Statistical Association 22, 209-212.

    >>> print(np.round(wilson(7, 20), 4))
    [0.1812 0.5671]
    """
    z = z_value(alpha)
    centre = (k + z**2 / 2) / (n + z**2)
    half = z * np.sqrt(k * (n - k) / n + z**2 / 4) / (n + z**2)
    return within_range(k, n, centre - half, centre + half)


def wilson_cc(k: float, n: float, alpha: float = 0.05) -> Limits:
    """Give Wilson's confidence interval with a continuity correction.

        every p with |k/n - p| - 1/(2n) <= z sqrt(p (1 - p) / n)

    In the formula, z is the standard normal's 1 - alpha/2 quantile.

    Returns ``(low, high)`` for `k` hits in `n` draws. These are Wilson's lower limit
    for k - 1/2 hits and Wilson's upper limit for k + 1/2 hits.

    Newcombe (1998), Statistics in Medicine 17, 857-872.

    >>> print(np.round(wilson_cc(7, 20), 4))
    [0.1631 0.5905]
    """
    low, _ = wilson(max(k - 0.5, 0), n, alpha)
    _, high = wilson(min(k + 0.5, n), n, alpha)
    return low, high


def logit(k: float, n: float, alpha: float = 0.05) -> Limits:
    """Give the logit confidence interval: Wald's for the log odds, transformed back.

        log(k / (n - k)) ± z sqrt(1/k + 1/(n - k))

    In the formula, z is the standard normal's 1 - alpha/2 quantile.

    Returns ``(low, high)`` for `k` hits in `n` draws. With no hits or all hits the log
    odds are infinite, so it returns the Clopper-Pearson interval.

    Brown, Cai and DasGupta (2001), Statistical Science 16, 101-133.

    >>> print(np.round(logit(7, 20), 4))
    [0.1768 0.5744]
    """
    if k in (0, n):  # the log odds are infinite
        return clopper_pearson(k, n, alpha)
    log_odds = np.log(k / (n - k))
    half = z_value(alpha) * np.sqrt(1 / k + 1 / (n - k))
    return expit(log_odds - half), expit(log_odds + half)


def arcsine(k: float, n: float, alpha: float = 0.05) -> Limits:
    """Give the arcsine confidence interval, from a variance-stabilising transform.

        arcsin(sqrt(k / n)) ± z / (2 sqrt(n))

    In the formula, z is the standard normal's 1 - alpha/2 quantile.

    Returns ``(low, high)`` for `k` hits in `n` draws. The formula gives limits for an
    angle whose variance hardly depends on the true proportion, and sin² transforms them
    back. Anscombe's variant, which is not used here, has (k + 3/8) / (n + 3/4) in place
    of k / n.

    Pires and Amado (2008), REVSTAT Statistical Journal 6, 165-197.

    >>> print(np.round(arcsine(7, 20), 4))
    [0.1618 0.5666]
    """
    angle = np.arcsin(np.sqrt(k / n))
    half = z_value(alpha) / (2 * np.sqrt(n))
    low, high = max(angle - half, 0), min(angle + half, np.pi / 2)
    return np.sin(low) ** 2, np.sin(high) ** 2


def clopper_pearson(k: float, n: float, alpha: float = 0.05) -> Limits:
    """Give the Clopper-Pearson ("exact") confidence interval for a proportion.

        every p with P(X >= k) >= alpha/2 and P(X <= k) >= alpha/2

    Returns ``(low, high)`` for `k` hits in `n` draws. In the formula, X ~ Binomial(n,
    p). The coverage is at least 1 - `alpha` for every n and every true proportion.

    Clopper and Pearson (1934), Biometrika 26, 404-413.

    >>> print(np.round(clopper_pearson(7, 20), 4))
    [0.1539 0.5922]
    """
    low = 0 if k == 0 else solve(lambda p: at_least(k, n, p) - alpha / 2)
    high = 1 if k == n else solve(lambda p: at_most(k, n, p) - alpha / 2)
    return low, high


def mid_p(k: float, n: float, alpha: float = 0.05) -> Limits:
    """Give the mid-p confidence interval for a proportion.

        every p with alpha/2 <= P(X < k) + P(X = k) / 2 <= 1 - alpha/2

    Returns ``(low, high)`` for `k` hits in `n` draws. In the formula, X ~ Binomial(n,
    p). Each tail counts only half of P(X = k). So the interval is narrower than
    Clopper-Pearson's, but its coverage can fall below 1 - `alpha`.

    Lancaster (1961), Journal of the American Statistical Association 56, 223-234.

    >>> print(np.round(mid_p(7, 20), 4))
    [0.1677 0.573 ]
    """

    def upper_tail(p: float) -> float:
        return (at_least(k, n, p) + at_least(k + 1, n, p)) / 2

    def lower_tail(p: float) -> float:
        return (at_most(k, n, p) + at_most(k - 1, n, p)) / 2

    low = 0 if k == 0 else solve(lambda p: upper_tail(p) - alpha / 2)
    high = 1 if k == n else solve(lambda p: lower_tail(p) - alpha / 2)
    return low, high


def jeffreys(k: float, n: float, alpha: float = 0.05) -> Limits:
    """Give Jeffreys' interval: the central part of the posterior under Jeffreys' prior.

        the alpha/2 and 1 - alpha/2 quantiles of Beta(k + 1/2, n - k + 1/2)

    Returns ``(low, high)`` for `k` hits in `n` draws. It is a Bayesian credible
    interval that also serves as an approximate confidence interval. With no hits the
    lower limit is set to 0, and with all hits the upper limit is set to 1.

    Brown, Cai and DasGupta (2001), Statistical Science 16, 101-133.

    >>> print(np.round(jeffreys(7, 20), 4))
    [0.1723 0.5678]
    """
    a, b = k + 0.5, n - k + 0.5
    low = solve(lambda p: betainc(a, b, p) - alpha / 2)
    high = solve(lambda p: betaincc(a, b, p) - alpha / 2)
    return within_range(k, n, low, high)


def likelihood_ratio(k: float, n: float, alpha: float = 0.05) -> Limits:
    """Give the likelihood ratio confidence interval for a proportion.

        every p with 2 [k log(k / np) + (n - k) log((n - k) / (n - np))] <= z²

    In the formula, z is the standard normal's 1 - alpha/2 quantile.

    Returns ``(low, high)`` for `k` hits in `n` draws. The left side is the deviance:
    twice the log of the ratio of the likelihood at k/n to the likelihood at p.

    Brown, Cai and DasGupta (2001), Statistical Science 16, 101-133.

    >>> print(np.round(likelihood_ratio(7, 20), 4))
    [0.1683 0.5679]
    """

    def term(observed: float, expected: float) -> float:
        # The two terms expected - observed, for hits and misses, sum to 0. They are
        # kept because they cancel the rounding error in `expected` when n is large.
        return rel_entr(observed, expected) + (expected - observed)

    def excess(p: float) -> float:
        deviance = 2 * (term(k, n * p) + term(n - k, n * (1 - p)))
        return deviance - z_value(alpha) ** 2

    low = 0 if k == 0 else solve(excess, 0, k / n)
    high = 1 if k == n else solve(excess, k / n, 1)
    return low, high


def blaker(k: float, n: float, alpha: float = 0.05) -> Limits:
    """Give Blaker's exact confidence interval for a proportion.

        every p with A + B > alpha

    Returns ``(low, high)`` for `k` hits in `n` draws. For X ~ Binomial(n, p), A is the
    smaller of the tail probabilities P(X <= k) and P(X >= k). B is the largest tail
    probability on the other side of the distribution that does not exceed A.

    The coverage is at least 1 - `alpha`, as Clopper-Pearson's is, and the interval is
    never wider than Clopper-Pearson's.

    Blaker (2000), Canadian Journal of Statistics 28, 783-798.

    >>> print(np.round(blaker(7, 20), 4))
    [0.1601 0.5781]
    """
    # An expected count may be fractional. Interpolate between the two nearest counts.
    if fraction := k % 1:
        a, b = blaker(k - fraction, n, alpha), blaker(k - fraction + 1, n, alpha)
        return a[0] + fraction * (b[0] - a[0]), a[1] + fraction * (b[1] - a[1])

    def limit(
        start: float,
        own: Callable[[float], float],
        opposite: Callable[[int, float], float],
    ) -> float:
        # `own(p)` is the tail probability at k, and `opposite(j, p)` is the probability
        # of the j most extreme counts on the other side. Start at Clopper-Pearson's
        # limit, with the largest j for which opposite <= own. Then move p towards k/n
        # until own + opposite exceeds alpha, or until j can grow by 1.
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
