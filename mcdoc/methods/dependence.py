"""Dependence: test whether values are correlated with earlier values in a sequence."""

import numpy as np
import scipy
from numpy.typing import ArrayLike

from mcdoc.methods.chains import lagged_products

# At most this many values or batch means are tested at once, which limits the time. A
# longer lag is tested later, on longer batches.
LONGEST = 2**17
MIN_LENGTH = 16  # A shorter sequence is not tested.
BATCH_FACTOR = (
    4  # Each round of tests uses batches this many times longer than the last.
)
# Two steps count as equal if they differ by at most this fraction of the median step,
# which allows for values that were rounded when they were saved.
STEP_TOLERANCE = 1e-3
# A sequence repeats if, beyond chance, more than this fraction of its steps recur.
REPEATED_FRACTION = 1 / 4
# That excess must also be this many standard errors, since the best of all the lags is
# the one that is tested.
REPEAT_Z = 6
HUGE = 1e300  # Infinite values are clipped to this, so that arithmetic gives no NaN.


def dependent_lag(values: ArrayLike, alpha: float = 1e-4) -> int:
    """Give a lag at which `values` are significantly positively correlated, or else 0.

        P(S >= s) <= exp(-v h(b s / v) / b²),  where h(u) = (1 + u) log(1 + u) - u

    Use it to check that values are independent before you treat them so. Pass them in
    the order in which they were made. The result is the first significant lag k that is
    found: values about k places apart are correlated. If the values are independent,
    `alpha` is the allowed probability of a false alarm, that is, of any result but 0.

    The values are replaced by their standardised ranks z. At lag k, S is the sum of the
    products z(i) z(i + k), and s is its observed value. The number of products is v,
    and b is an upper bound on one product. The formula is Bennett's inequality, and its
    right side serves as the p-value for that lag. This bound suits both continuous
    values, for which S is nearly normal, and a rare event's 0/1 values, for which S
    has a Poisson-like tail.

    Every lag is tested. The tests are then repeated on the means of longer and longer
    batches, which reveal weak but long-lasting dependence. `alpha` is divided among the
    tests, and short lags get the largest part.

    Bennett (1962), Journal of the American Statistical Association 57, 33-45.

    >>> rng = np.random.default_rng(1)
    >>> scores = rng.normal(size=(5, 200)) + rng.normal(size=200)  # 5 for each question
    >>> print(dependent_lag(scores.ravel()), dependent_lag(rng.normal(size=1000)))
    200 0
    """
    x, batch = np.clip(np.asarray(values, float), -HUGE, HUGE), 1
    while len(x) >= MIN_LENGTH:
        ranks = scipy.stats.rankdata(x[:LONGEST])
        if np.ptp(ranks):
            z, lags = (ranks - ranks.mean()) / ranks.std(), np.arange(1, len(ranks))
            v, b = len(z) - lags, np.max(z**2)
            u = np.maximum(b * lagged_products(z)[1:] / v, 0)
            log_tail = -v * ((1 + u) * np.log1p(u) - u) / b**2
            allowed = alpha / (2 * batch) / (lags * np.sum(1 / lags))
            if (found := lags[log_tail < np.log(allowed)]).size:
                return batch * int(found[0])
        x = (
            x[: len(x) // BATCH_FACTOR * BATCH_FACTOR]
            .reshape(-1, BATCH_FACTOR)
            .mean(axis=1)
        )
        batch *= BATCH_FACTOR
    return 0


def repeating_lag(values: ArrayLike) -> int:
    """Give a lag at which the sequence repeats itself, or else 0.

    Runs that reuse a seed repeat in this way. A step is the difference between two
    consecutive values. Many of the non-zero steps must recur at the lag.
    """
    steps = np.diff(np.clip(np.asarray(values, float), -HUGE, HUGE))
    if (moves := np.count_nonzero(steps)) < MIN_LENGTH:
        return 0
    lag = 2 + int(lagged_products(np.sign(steps))[2:-1].argmax())
    tolerance = STEP_TOLERANCE * np.median(abs(steps[steps != 0]))
    # Steps of discrete values also recur by chance. The count at the next lag measures
    # how often that happens.
    found, by_chance = (
        np.count_nonzero((abs(steps[k:] - steps[:-k]) <= tolerance) & (steps[k:] != 0))
        for k in (lag, lag + 1)
    )
    needed = max(REPEATED_FRACTION * moves, REPEAT_Z * (found + by_chance) ** 0.5)
    return lag if found - by_chance > needed else 0
