"""Map standard normals to a univariate law, by SciPy's quantiles."""

import math
from functools import partial
from typing import Any

import numpy as np
from scipy.special import ndtr

from mcdoc._checks import Floats
from mcdoc.inputs import distributions

FAR = 6  # SDs, or 1e-9 of tail, beyond which some of SciPy's quantiles are wrong
TOLERANCE = 1e-3  # the relative error allowed in the tail that a quantile leaves
LEAST_TAIL = 1e-300  # that is asked for; any less would soon underflow
LEAST_DISCRETE_TAIL = 1e-14  # for less, SciPy's search for 1 - tail may never end


def is_univariate(law: Any) -> bool:
    """Say whether a law has a quantile function."""
    return hasattr(law, "icdf") or distributions.is_a(law, "rv_frozen", "rv_generic")


@np.errstate(all="ignore")
def from_normals(law: Any, z: Floats) -> Floats:
    """Map standard normals to a univariate law, as far out as SciPy knows its tails."""
    x = _quantiles(law, z)
    for side in (-1, 1):
        if (rows := (side * z > FAR).any(axis=tuple(range(1, z.ndim)))).any():
            x[rows] = _far_out(law, side, z[rows], x[rows])
    if distributions.is_circular(law):
        x = (x - (low := distributions.support(law)[0])) % math.tau + low
    if (fixed := distributions.constants(law)) is not None:
        x = np.where(np.isnan(fixed), x, fixed)
    if np.isnan(x).any():
        raise ValueError(f"SciPy gave NaN as a quantile of {law}. Use plain draws.")
    return x


def _quantiles(law: Any, z: Floats) -> Floats:
    lower, upper = (law.icdf, law.iccdf) if hasattr(law, "icdf") else (law.ppf, law.isf)
    least = LEAST_DISCRETE_TAIL if distributions.is_discrete(law) else LEAST_TAIL
    tail = np.maximum(ndtr(-abs(z)), least)
    if np.ndim(law.support()[0]):  # array parameters must stay with their columns
        return np.where(z < 0, lower(tail), upper(tail))
    return np.piecewise(tail, [z < 0], [lower, upper])


def _far_out(law: Any, side: int, z: Floats, x: Floats) -> Floats:
    """Keep each quantile `x` that leaves the right tail, and bisect for the others."""
    tail = np.maximum(ndtr(-abs(z)), LEAST_TAIL)
    leaves, step = partial(_beyond, law, side), int(distributions.is_discrete(law))
    right = (left := leaves(x)) <= tail * (1 + TOLERANCE)
    right &= (leaves(x - side) if step else left) >= tail * (1 - TOLERANCE)
    right |= side * z <= FAR  # a row may hold nearer values
    if not (step or right.all()):  # if it is the tail that errs, the density vouches
        on = z + TOLERANCE / z  # a step that should pass about that share of the tail
        mass = side * (_quantiles(law, on) - x) * law.pdf(x)
        right |= abs(mass / (tail - ndtr(-abs(on))) - 1) < 10 * TOLERANCE
    if right.all():
        return x
    sds = np.multiply.outer([0, side * FAR], np.ones(z.shape[1:]))
    median, start = side * _quantiles(law, sds)  # a lower tail is mirrored
    low, high = start - step, np.where(right, start - step, np.inf)
    while True:
        jump = np.where(np.isinf(high), low - median + 2 * step, (high - low) / 2)
        middle = low + (np.floor(jump) if step else jump)
        if not (active := (low < middle) & (middle < high)).any():
            return np.where(right, x, side * (high if step else low))
        short = leaves(side * middle) > tail
        low = np.where(active & short, middle, low)
        high = np.where(active & ~short, middle, high)


def _beyond(law: Any, side: int, x: Floats) -> Floats:
    """The chance of a draw beyond `x`; 0 if it does not fall as the density says."""
    discrete = distributions.is_discrete(law)
    chance = law.cdf if side < 0 else law.ccdf if hasattr(law, "ccdf") else law.sf
    tail = chance(edge := x - (discrete and side < 0))
    # Step over the next mass, or 1% of the tail. The noise of 1 - cdf will not match.
    mass = law.pmf(x + side) if discrete else tail / 100
    fall = tail - chance(edge + side * (1 if discrete else mass / law.pdf(x)))
    return np.where(abs(fall - mass) <= mass / 2, tail, 0)
