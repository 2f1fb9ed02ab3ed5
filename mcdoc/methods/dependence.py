"""Dependence: what the order of some values shows."""

import numpy as np
import scipy
from numpy.typing import ArrayLike

from mcdoc.methods.chains import lagged_products

LONGEST = 2**17  # values or batches tested at one scale; longer lags show at the next
FEWEST, COARSER = 16, 4  # each scale averages so many values of the one before
SAME_STEP = 1e-3  # of the typical step, which leaves room for a file's rounding


def dependent_lag(values: ArrayLike, alpha: float = 1e-4) -> int:
    """Give a lag at which values are more alike than chance allows, or else 0.

        P(S >= s) <= exp(-v h(b s / v) / b²),  where h(u) = (1 + u) log(1 + u) - u

    S adds up the v products of standardised ranks at one lag, and b bounds a product.
    The bound is a normal tail for varied values, and a Poisson tail for rare flags. It
    is tried at every lag, and again on the means of ever longer batches, where weak but
    slow dependence shows. Those tests share `alpha`, and short lags get the most.

    Bennett (1962), Journal of the American Statistical Association 57, 33-45.

    >>> rng = np.random.default_rng(1)
    >>> scores = rng.normal(size=(5, 200)) + rng.normal(size=200)  # 5 for each question
    >>> print(dependent_lag(scores.ravel()), dependent_lag(rng.normal(size=1000)))
    200 0
    """
    x, batch = np.clip(np.asarray(values, float), -1e300, 1e300), 1
    while len(x) >= FEWEST:
        ranks = scipy.stats.rankdata(x[:LONGEST])
        if np.ptp(ranks):
            z, lags = (ranks - ranks.mean()) / ranks.std(), np.arange(1, len(ranks))
            v, b = len(z) - lags, np.max(z**2)
            u = np.maximum(b * lagged_products(z)[1:] / v, 0)
            log_tail = -v * ((1 + u) * np.log1p(u) - u) / b**2
            allowed = alpha / (2 * batch) / (lags * np.sum(1 / lags))
            if (found := lags[log_tail < np.log(allowed)]).size:
                return batch * int(found[0])
        x = x[: len(x) // COARSER * COARSER].reshape(-1, COARSER).mean(axis=1)
        batch *= COARSER
    return 0


def repeating_lag(values: ArrayLike) -> int:
    """Give a lag at which a quarter of the steps recur, as with one seed; or 0."""
    steps = np.diff(np.clip(np.asarray(values, float), -1e300, 1e300))
    if (moves := np.count_nonzero(steps)) < FEWEST:
        return 0
    lag = 2 + int(lagged_products(np.sign(steps))[2:-1].argmax())
    close = SAME_STEP * np.median(abs(steps[steps != 0]))
    # Values that often tie recur by chance, and as often at the next lag.
    found, by_chance = (
        np.count_nonzero((abs(steps[k:] - steps[:-k]) <= close) & (steps[k:] != 0))
        for k in (lag, lag + 1)
    )
    return (
        lag if found - by_chance > max(moves / 4, 6 * (found + by_chance) ** 0.5) else 0
    )
