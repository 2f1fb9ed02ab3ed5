"""Intervals that hold however often you look: confidence sequences."""

import numpy as np
from scipy.special import betaln, xlog1py, xlogy

from mcdoc.methods.binomial import solve
from mcdoc.methods.proportions import Limits

# This is m in `anytime_z`: the weight of the normal prior, as a number of draws. A
# larger m narrows a long run's interval and widens a short run's. It was tuned so that
# early intervals are wide enough to allow for a poorly estimated variance.
PRIOR_DRAWS = 30


def robbins(k: float, n: float, alpha: float = 0.05) -> Limits:
    """Give a confidence interval for a proportion that is valid at every `n` at once.

        every p with (n + 1) Binomial(k; n, p) > alpha

    Returns ``(low, high)`` for `k` hits in `n` draws. You may check the interval after
    every draw, and stop when you like. The probability that it ever misses the true
    proportion is at most `alpha`. A sequence of such intervals is called a confidence
    sequence.

    Binomial(k; n, p) is the probability of exactly k hits. The reciprocal of the left
    side is a likelihood ratio: the likelihood averaged over a uniform prior, divided by
    the likelihood at p. At the true p this ratio is a martingale: its expected next
    value is its current value. By Ville's inequality, the probability that it ever
    reaches 1 / alpha is at most alpha.

    Robbins (1970), Annals of Mathematical Statistics 41, 1397-1409.

    >>> print(np.round(robbins(300, 1000), 3))  # Clopper-Pearson's are 0.272 and 0.329
    [0.25  0.353]
    """

    def excess(p: float) -> float:
        log_density = xlogy(k, p) + xlog1py(n - k, -p) - betaln(k + 1, n - k + 1)
        # The log is -inf at p = 0 and p = 1, but the root finder needs finite values.
        return max(log_density - np.log(alpha), -1e9)

    low = solve(excess, 0, k / n) if k > 0 else 0.0
    return low, solve(excess, k / n, 1) if k < n else 1.0


def anytime_z(n: float, alpha: float = 0.05) -> float:
    """Give the multiplier z for which mean ± z se is valid at every `n` at once.

        z² = (1 + m / n) log((1 + n / m) / alpha²)

    Use z in place of 1.96 if you check a mean's confidence interval again and again as
    a run grows. `n` is the number of draws so far, and se is the mean's standard error.
    The probability that the interval ever misses the true mean is at most `alpha`. The
    constant m is ``PRIOR_DRAWS`` in the code. A larger m widens a short run's interval
    and narrows a long run's.

    This is Robbins' normal mixture boundary. The guarantee holds for normal values with
    a known variance, and is approximate for other values.

    Waudby-Smith, Arbour, Sinha, Kennedy and Ramdas (2024), Annals of Statistics 52,
    2613-2640.

    >>> n = np.arange(1, 10_001)
    >>> walks = np.random.default_rng(1).normal(size=(500, 10_000)).cumsum(axis=1)
    >>> for z in (1.96, anytime_z(n)):  # the proportion of runs that ever miss
    ...     print(f"{(abs(walks) > z * np.sqrt(n)).any(axis=1).mean():.1f}")
    0.7
    0.0
    """
    return np.sqrt((1 + PRIOR_DRAWS / n) * np.log((1 + n / PRIOR_DRAWS) / alpha**2))
