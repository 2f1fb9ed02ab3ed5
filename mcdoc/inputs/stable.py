"""The stable laws, whose quantiles SciPy is slow to find, and can misplace."""

from typing import Any

import numpy as np
import scipy
from scipy.special import cosdg, log_ndtr, ndtr, sindg

from mcdoc._checks import Floats
from mcdoc.inputs import distributions

TINY = 1e-300  # stands for a tail that underflows


def is_stable(law: Any) -> bool:
    """Say whether this is a frozen ``levy_stable``."""
    return distributions.is_a(law, "levy_stable_frozen")


def in_s0(law: Any) -> Any:
    """Give the same law in Nolan's parameterisation S0, where loc and scale are plain.

    In SciPy's default, S1, the scale also shifts a skewed law with alpha = 1. Its
    ``rvs`` and ``cdf`` allow for that, but its ``ppf`` does not.
    """
    alpha, beta, loc, scale = _parameters(law)
    same = scipy.stats.levy_stable(alpha, beta, loc, scale)
    same.parameterization = "S0"
    return same


@np.errstate(all="ignore")
def of_normals(law: Any, z: Floats) -> Floats:
    """Make each draw from two standard normals, which the last axis holds.

    They give a uniform angle and an exponential, for the formula of Chambers, Mallows
    and Stuck (1976), "A method for simulating stable random variables", JASA 71,
    340-344. It is written in the angle's gap to its nearer end, so that both tails
    keep their precision. The lower end mirrors the upper, with the skew reversed.
    """
    alpha, beta, loc, scale = _parameters(law)
    side = np.copysign(1, z[..., 0])
    gap = np.maximum(np.pi * ndtr(-abs(z[..., 0])), TINY)
    exponential = np.maximum(-log_ndtr(z[..., 1]), TINY)
    skew, sine, x = side * beta, np.sin(gap), np.zeros(gap.shape)
    if (alpha != 1).any():
        p = (1 + skew) * sindg(90 * alpha)
        q = cosdg(90 * alpha) - skew * _tangent(alpha) * sindg(90 * alpha)
        first = p * np.cos(alpha * gap) - q * np.sin(alpha * gap)
        second = p * np.cos((1 - alpha) * gap) + q * np.sin((1 - alpha) * gap)
        x = first / sine * (second / sine / exponential) ** (1 / alpha - 1)
    if (alpha == 1).any():
        h = 1 + skew - skew * gap * 2 / np.pi
        log = np.log(sine / h) + np.log(exponential)
        x = np.where(alpha == 1, h / np.tan(gap) - skew * log * 2 / np.pi, x)
    return loc + scale * (side * x - beta * _tangent(alpha))


def _tangent(alpha: Floats) -> Floats:
    """Give tan(alpha pi / 2), or 0 where alpha is 1."""
    return np.where(alpha == 1, 0, scipy.special.tandg(90 * alpha))


def _parameters(law: Any) -> tuple[Floats, ...]:
    """Give alpha, beta, the location in S0 and the scale."""
    shapes, *place = distributions.parameters(law)
    alpha, beta, loc, scale = (np.asarray(x, float) for x in (*shapes, *place))
    if law.parameterization == "S1":
        shift = scipy.special.xlogy(scale, scale) * 2 / np.pi
        loc = loc + beta * np.where(alpha == 1, shift, scale * _tangent(alpha))
    return alpha, beta, loc, scale
