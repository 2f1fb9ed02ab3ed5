"""Fit a distribution to stated percentiles, such as the 10th and the 90th."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import scipy
from scipy.special import exprel, ndtri

from mcdoc import _checks
from mcdoc._checks import Floats

SYMMETRIC = 1e-6  # A shifted lognormal with a smaller sigma is treated as a normal.
WIDEST = 20  # This is the largest sigma that is tried, since larger ones overflow.


def from_quantiles(quantiles: Mapping[float, float], family: str = "lognormal") -> Any:
    """Make a distribution that matches two or three stated quantiles exactly.

    Use it for an input that an expert has described by percentiles, such as P10 and
    P90, the 10th and the 90th. Two quantiles give a lognormal or a normal distribution.
    Three give a shifted lognormal, which is mirrored if the quantiles are skewed to the
    left. Three symmetric quantiles give a normal.

    Each of these distributions has at least one unbounded tail, and a shifted lognormal
    can take negative values. So check that the result's extreme quantiles,
    ``ppf(0.001)`` and ``ppf(0.999)``, are plausible.

    Parameters
    ----------
    quantiles : dict
        The value at each cumulative probability: ``{0.1: 80, 0.9: 200}`` for a P10 of
        80 and a P90 of 200. If the values are all equal, the input is a constant.
    family : {"lognormal", "normal"}
        The distribution to fit to two quantiles: ``"lognormal"`` or ``"normal"``. A
        lognormal is always positive, and skewed to the right. A normal is symmetric.

    Returns
    -------
    distribution
        A SciPy distribution, to use as an input.

    Examples
    --------
    >>> import mcdoc
    >>> cost = mcdoc.from_quantiles({0.1: 80, 0.5: 100, 0.9: 200})
    >>> print(cost.ppf([0.1, 0.5, 0.9, 0.99]).round())
    [ 80. 100. 200. 539.]
    """
    _checks.choice("family", family, ("lognormal", "normal"))
    p, x = _checked(quantiles)
    if x[0] == x[-1]:
        return scipy.stats.rv_discrete(values=([x[0]], [1]))
    z = ndtri(p)
    if len(x) == 2 and family == "lognormal":
        if x[0] <= 0:
            raise ValueError(
                f"A lognormal is always positive, so it has no quantile of {x[0]:g}. "
                'Pass family="normal", or give a third quantile.'
            )
        sigma = np.log(x[1] / x[0]) / (z[1] - z[0])
        return scipy.stats.lognorm(sigma, scale=x[0] * np.exp(-sigma * z[0]))
    if len(x) == 2 or abs(sigma := _sigma(z, x)) < SYMMETRIC:
        sd = (x[-1] - x[0]) / (z[-1] - z[0])
        return scipy.stats.norm(x[0] - sd * z[0], sd)
    if family == "normal":
        raise ValueError(
            f"No normal distribution has the quantiles {x.tolist()}, which are skewed. "
            "Leave out family, or give only two of them."
        )

    # Solve x = shift + scale exp(sigma z). A left skew makes sigma and scale negative.
    scale = (x[2] - x[0]) / (np.exp(sigma * z[2]) - np.exp(sigma * z[0]))
    shift = x[1] - scale * np.exp(sigma * z[1])
    if sigma > 0:
        return scipy.stats.lognorm(sigma, shift, scale)
    from mcdoc.inputs._mirrored import mirrored_lognorm  # slow to import

    return mirrored_lognorm(-sigma, shift, -scale)


def _checked(quantiles: Any) -> tuple[Floats, Floats]:
    """Give the probabilities in order, and their values."""
    if not hasattr(quantiles, "items") or len(quantiles) not in (2, 3):
        raise TypeError(
            "quantiles must be a dict of two or three probabilities and their values, "
            f"such as {{0.1: 80, 0.9: 200}}; got {_checks.show(quantiles)}."
        )
    points = sorted(
        (
            _checks.proportion("A key of quantiles", p),
            _checks.cell(f"The {p} quantile", x),
        )
        for p, x in quantiles.items()
    )
    p, x = np.transpose(points)
    if np.ptp(x) and (np.diff(x) <= 0).any():
        raise ValueError(
            f"A higher probability needs a higher value, got {dict(points)}. Each key "
            "is the probability of an outcome at or below its value, so P10 is the low "
            "end."
        )
    return p, x


def _sigma(z: Floats, x: Floats) -> float:
    """Find the sigma at which exp(sigma z) has the same ratio of gaps as `x` has."""
    below, above = np.diff(z)

    def excess(sigma: float) -> float:
        ratio = above * exprel(sigma * above) / (below * exprel(-sigma * below))
        return np.log(ratio * (x[1] - x[0]) / (x[2] - x[1]))

    if excess(-WIDEST) * excess(WIDEST) > 0:
        raise ValueError(
            f"The quantiles {x.tolist()} are too skewed for a lognormal. Check the "
            "values, or give only two of them."
        )
    return scipy.optimize.brentq(excess, -WIDEST, WIDEST, xtol=1e-15)
