"""Stopping rules for a probability: each rule is valid whatever the true value is."""

from bisect import bisect_left

import numpy as np
from scipy.special import gammainc, gammaincc

from mcdoc.methods.proportions import clopper_pearson

# The plausible probabilities are those in the pilot's 90% confidence interval. This
# choice affects how often the margin of error is met, but not the final coverage.
PILOT_ALPHA = 0.1


def two_stage_size(hits: int, draws: int, error: float, alpha: float = 0.05) -> int:
    """Give the number of fresh draws needed to estimate a probability within ± `error`.

        the smallest n with high(n p, n) - p <= error

    `hits` and `draws` are the counts from a pilot run. With no pilot, pass 0 for both.

    In the formula, p is the worst case in the pilot's 90% confidence interval: the
    value nearest to 1/2, which needs the most draws. By symmetry, a p above 1/2 is
    replaced by 1 - p. The function high(k, n) is the upper Clopper-Pearson limit for k
    hits in n draws, at the confidence level 1 - `alpha`.

    Estimate the probability from the fresh draws alone. Their number is fixed before
    they start, so their confidence interval is valid.

    After Stein (1945), Annals of Mathematical Statistics 16, 243-258.

    >>> print(two_stage_size(0, 0, 0.01), two_stage_size(25, 500, 0.01))
    9701 2818
    """
    rarer = min(hits, draws - hits)
    p = min(clopper_pearson(rarer, draws, PILOT_ALPHA)[1], 0.5) if draws else 0.5

    def enough(n: int) -> bool:
        return clopper_pearson(p * n, n, alpha)[1] - p <= error

    hoeffding = int(np.log(2 / alpha) / error**2)  # an upper bound on n for any p
    return bisect_left(range(min(hoeffding, 10**15) + 1), True, 1, key=enough)


def gamma_bernoulli(
    hits: int, draws: int, error: float, rng: np.random.Generator
) -> tuple[float, float, float]:
    """Estimate a probability to a relative `error`, by drawing until enough hits occur.

        estimate = (hits - 1) / R,  where R = E_1 + E_2 + ... + E_draws

    First choose a confidence level 1 - alpha, and get `hits` from the helper function
    ``hits_needed(error, alpha)``. Simulate until that many hits have occurred, and pass
    the number of `draws` that it took. Each E is an independent standard exponential,
    and `rng` is the NumPy generator that simulates their sum R.

    Returns ``(estimate, low, high)``. With ``error=0.01``, the estimate is within 1% of
    the true probability, at the confidence level that you chose.

    For any true probability p, the product p R has a Gamma(hits) distribution. So the
    distribution of the relative error does not depend on p, and the same number of hits
    is enough for every p.

    Huber (2017), Random Structures and Algorithms 50, 173-182.

    >>> rng, hits = np.random.default_rng(1), hits_needed(0.01)
    >>> draws = rng.geometric(3e-4, hits).sum()
    >>> print(hits, f"{gamma_bernoulli(hits, draws, 0.01, rng)[0]:.1e}")
    38415 3.0e-04
    """
    estimate = min((hits - 1) / rng.standard_gamma(draws), 1.0)
    return estimate, estimate / (1 + error), min(estimate / (1 - error), 1.0)


def hits_needed(error: float, alpha: float = 0.05) -> int:
    """Give the number of hits that `gamma_bernoulli` needs for a relative `error`.

    It is the smallest k for which (k - 1) / Gamma(k) is within `error` of 1, with
    probability at least 1 - `alpha`.
    """

    def enough(k: int) -> bool:
        too_high = gammainc(k, (k - 1) / (1 + error))
        too_low = gammaincc(k, (k - 1) / (1 - error))
        return too_high + too_low <= alpha

    return bisect_left(range(10**16), True, 1, key=enough)
