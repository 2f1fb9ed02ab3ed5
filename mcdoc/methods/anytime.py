"""Intervals that hold however often you look: confidence sequences."""

import numpy as np
from scipy.special import betaln, xlog1py, xlogy

from mcdoc.methods.binomial import solve
from mcdoc.methods.proportions import Limits

# The mixture's prior is worth this many draws. More would narrow a long run's interval,
# and widen a short one's. Tuned so that a variance from few draws does no harm.
PRIOR_DRAWS = 30


def robbins(k: float, n: float, alpha: float = 0.05) -> Limits:
    """Give limits for a proportion that hold at every `n` at once.

        every p with (n + 1) Binomial(k; n, p) > alpha

    One over the left side is a likelihood ratio, with a flat prior above the line. At
    the true p it is a martingale, so its chance of ever passing 1 / alpha is at most
    alpha.

    Robbins (1970), Annals of Mathematical Statistics 41, 1397-1409.

    >>> print(np.round(robbins(300, 1000), 3))  # Clopper-Pearson's are 0.272 and 0.329
    [0.25  0.353]
    """

    def excess(p: float) -> float:
        log_density = xlogy(k, p) + xlog1py(n - k, -p) - betaln(k + 1, n - k + 1)
        return max(log_density - np.log(alpha), -1e9)  # finite at 0 and at 1

    low = solve(excess, 0, k / n) if k > 0 else 0.0
    return low, solve(excess, k / n, 1) if k < n else 1.0


def anytime_z(n: float, alpha: float = 0.05) -> float:
    """Give the standard errors within which a mean stays, at every `n` at once.

        z² = (1 + m / n) log((1 + n / m) / alpha²),  for a prior worth m draws

    This is Robbins' normal mixture. It is exact for normal values of known variance,
    and approximate for others.

    Waudby-Smith, Arbour, Sinha, Kennedy and Ramdas (2024), Annals of Statistics 52,
    2613-2640.

    >>> n = np.arange(1, 10_001)
    >>> walks = np.random.default_rng(1).normal(size=(500, 10_000)).cumsum(axis=1)
    >>> for z in (1.96, anytime_z(n)):  # the share of runs that ever stray so far
    ...     print(f"{(abs(walks) > z * np.sqrt(n)).any(axis=1).mean():.1f}")
    0.7
    0.0
    """
    return np.sqrt((1 + PRIOR_DRAWS / n) * np.log((1 + n / PRIOR_DRAWS) / alpha**2))
