"""The two tails of the binomial law, for ``k`` hits in ``n`` draws.

They are incomplete beta functions, so they also make sense between whole counts.
"""

from collections.abc import Callable

import scipy
from scipy.special import betainc, betaincc


def at_least(k: float, n: float, p: float) -> float:
    """P(hits >= k)."""
    return 1.0 if k <= 0 else 0.0 if k >= n + 1 else betainc(k, n - k + 1, p)


def at_most(k: float, n: float, p: float) -> float:
    """P(hits <= k)."""
    return 0.0 if k <= -1 else 1.0 if k >= n else betaincc(k + 1, n - k, p)


def solve(f: Callable[[float], float], low: float = 0.0, high: float = 1.0) -> float:
    """Find where `f` crosses zero, to full relative precision however small.

    Inverting the tails this way stays right where ``scipy.stats.beta.ppf`` does not:
    for 1000 hits in 10⁹, that puts the lower limit above the upper.
    """
    return scipy.optimize.brentq(f, low, high, xtol=1e-45, maxiter=1000)
