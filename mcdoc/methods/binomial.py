"""The two tails of the binomial distribution, for ``k`` hits in ``n`` draws.

Each tail is an incomplete beta function, so ``k`` and ``n`` need not be whole numbers.
"""

from collections.abc import Callable

import scipy
from scipy.special import betainc, betaincc


def at_least(k: float, n: float, p: float) -> float:
    """Give P(X >= k), for X ~ Binomial(n, p)."""
    return 1.0 if k <= 0 else 0.0 if k >= n + 1 else betainc(k, n - k + 1, p)


def at_most(k: float, n: float, p: float) -> float:
    """Give P(X <= k), for X ~ Binomial(n, p)."""
    return 0.0 if k <= -1 else 1.0 if k >= n else betaincc(k + 1, n - k, p)


def solve(f: Callable[[float], float], low: float = 0.0, high: float = 1.0) -> float:
    """Find the root of `f` between `low` and `high`, to full relative precision.

    Solving for a limit this way is more reliable than ``scipy.stats.beta.ppf``, which
    puts the lower limit above the upper limit for 1000 hits in 10⁹ draws.
    """
    return scipy.optimize.brentq(f, low, high, xtol=1e-45, maxiter=1000)
