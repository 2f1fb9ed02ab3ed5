"""Compute a distribution's quantiles accurately, even far into its tails.

A search for a rare event goes so far into the tails that some of SciPy's quantile
functions fail. So each extreme quantile is checked against its tail probability, and is
corrected if it is wrong.
"""

from typing import Any

import numpy as np
from scipy.special import ndtr

from mcdoc._checks import Floats
from mcdoc.inputs import distributions

# These were tuned on all of SciPy's families, out to |z| = 20.
FAR = 6  # A quantile is checked if |z| is above this, which is a tail of about 1e-9.
TAIL_ERROR = 1e-3  # This relative error is allowed in a tail probability.
SMALLEST_TAIL = 1e-300  # A smaller probability would be close to underflow.


def exact_quantiles(dist: Any, z: Floats) -> Floats:
    """Give the quantile at the probability Φ(z). `z` has a row for each draw."""
    x = _scipys_quantiles(dist, z)
    for side in (-1, 1):
        rows = (side * z > FAR).any(axis=tuple(range(1, z.ndim)))
        if rows.any() and distributions.has_cdf(dist):
            x[rows] = _corrected(dist, side, z[rows], x[rows])
    return x


def _scipys_quantiles(dist: Any, z: Floats) -> Floats:
    """Give SciPy's quantiles, from the nearer tail because Φ(z) would round to 1."""
    lower, upper = (
        (dist.icdf, dist.iccdf) if hasattr(dist, "icdf") else (dist.ppf, dist.isf)
    )
    # SciPy's search for an extreme discrete quantile may never end. So ask for nothing
    # beyond FAR, and leave `_corrected` to find such quantiles.
    smallest = ndtr(-FAR) if distributions.is_discrete(dist) else SMALLEST_TAIL
    tail = np.maximum(ndtr(-abs(z)), smallest)
    if z.ndim > 1:  # array parameters must stay with their columns
        return np.where(z < 0, lower(tail), upper(tail))
    return np.piecewise(tail, [z < 0], [lower, upper])


def _corrected(dist: Any, side: int, z: Floats, x: Floats) -> Floats:
    """Keep each extreme quantile `x` that is right, and find the rest by bisection."""
    right = (side * z <= FAR) | _is_right(dist, side, z, x)
    if right.all():
        return x

    # A lower tail is mirrored, so that the search always goes upwards.
    tail = np.maximum(ndtr(-abs(z)), SMALLEST_TAIL)
    step = 1 if distributions.is_discrete(dist) else 0
    sds = np.multiply.outer([0, side * FAR], np.ones(z.shape[1:]))
    median, start = side * _scipys_quantiles(dist, sds)
    low, high = start - step, np.where(right, start - step, np.inf)
    while True:
        # Double the distance from the median until it passes the quantile, then bisect.
        jump = np.where(np.isinf(high), low - median + 2 * step, (high - low) / 2)
        middle = low + (np.floor(jump) if step else jump)
        active = (low < middle) & (middle < high)
        if not active.any():
            return np.where(right, x, side * (high if step else low))
        too_near = _tail_beyond(dist, side, side * middle) > tail
        low = np.where(active & too_near, middle, low)
        high = np.where(active & ~too_near, middle, high)


def _is_right(dist: Any, side: int, z: Floats, x: Floats) -> Any:
    """Say whether the tail beyond each `x` has the probability Φ(-|z|)."""
    tail = np.maximum(ndtr(-abs(z)), SMALLEST_TAIL)
    beyond = _tail_beyond(dist, side, x) / tail
    if distributions.is_discrete(dist):
        with_x = _tail_beyond(dist, side, x - side) / tail
        return (beyond <= 1 + TAIL_ERROR) & (with_x >= 1 - TAIL_ERROR)
    right = abs(beyond - 1) <= TAIL_ERROR
    if right.all():
        return right

    # SciPy's tail probability may be wrong while its quantile is right. So also accept
    # a quantile if density × distance gives the right probability for a small step
    # further into the tail.
    further = z + TAIL_ERROR / z
    mass = side * (_scipys_quantiles(dist, further) - x) * dist.pdf(x)
    return right | (abs(mass / (tail - ndtr(-abs(further))) - 1) < 10 * TAIL_ERROR)


def _tail_beyond(dist: Any, side: int, x: Floats) -> Floats:
    """Give the probability beyond `x`, or 0 where SciPy's value is rounding noise.

    Over a small step, a true tail probability falls by the mass or density in that
    step. A tail that SciPy computes as 1 - cdf fails this test below about 1e-16.
    """

    def tail_at(x: Floats) -> Floats:
        if side > 0:
            return distributions.sf(dist, x)
        return dist.cdf(x - 1 if distributions.is_discrete(dist) else x)

    tail = tail_at(x)
    if distributions.is_discrete(dist):
        step, mass = 1, dist.pmf(x + side)
    else:
        step, mass = tail / 100 / dist.pdf(x), tail / 100
    fall = tail - tail_at(x + side * step)
    return np.where(abs(fall - mass) <= mass / 2, tail, 0)
