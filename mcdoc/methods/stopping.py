"""Stopping rules for a probability: each is valid whatever its value."""

from bisect import bisect_left

import numpy as np
from scipy.special import gammainc, gammaincc

from mcdoc.methods.proportions import clopper_pearson


def two_stage_size(hits: int, draws: int, error: float, alpha: float = 0.05) -> int:
    """From a pilot's hits and draws, size a fresh stage that is within `error`.

        the least n with high(n p, n) - p <= error,  where high is Clopper-Pearson's

    Of the probabilities that the pilot leaves plausible, p is the hardest: the nearest
    to 1/2. The size is fixed before the stage starts, so its interval is valid.

    After Stein (1945), Annals of Mathematical Statistics 16, 243-258.

    >>> print(two_stage_size(0, 0, 0.01), two_stage_size(25, 500, 0.01))
    9701 2818
    """
    plausible = clopper_pearson(min(hits, draws - hits), draws, 0.1)[1] if draws else 1
    p = min(plausible, 0.5)

    def enough(n: int) -> bool:
        return clopper_pearson(p * n, n, alpha)[1] - p <= error

    hoeffding = int(np.log(2 / alpha) / error**2)  # more than any p needs
    return bisect_left(range(min(hoeffding, 10**15) + 1), True, 1, key=enough)


def gamma_bernoulli(
    hits: int, draws: int, error: float, rng: np.random.Generator
) -> tuple[float, float, float]:
    """Give an estimate and its limits, from a run that ended at hit number `hits`.

        estimate = (hits - 1) / R,  where R adds up an exponential for each draw

    R times the probability is then Gamma(hits), whatever the probability. So one count,
    from `hits_needed`, always gives a relative `error`.

    Huber (2017), Random Structures and Algorithms 50, 173-182.

    >>> rng, hits = np.random.default_rng(1), hits_needed(0.01)
    >>> draws = rng.geometric(3e-4, hits).sum()
    >>> print(hits, f"{gamma_bernoulli(hits, draws, 0.01, rng)[0]:.1e}")
    38415 3.0e-04
    """
    estimate = min((hits - 1) / rng.standard_gamma(draws), 1.0)
    return estimate, estimate / (1 + error), min(estimate / (1 - error), 1.0)


def hits_needed(error: float, alpha: float = 0.05) -> int:
    """Find the least k for which (k - 1) / Gamma(k) is within `error` of 1."""

    def enough(k: int) -> bool:
        too_high = gammainc(k, (k - 1) / (1 + error))
        too_low = gammaincc(k, (k - 1) / (1 - error))
        return too_high + too_low <= alpha

    return bisect_left(range(10**16), True, 1, key=enough)
