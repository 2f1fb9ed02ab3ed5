"""Sobol points: how to make them, and how to fit them to a function.

Everything here is in normal space, where a draw is a row of standard normals. Rotating
such rows leaves their law alone, but it changes what Sobol points can do with them:
their first coordinates are the most even, and they suit sums of one-coordinate terms.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# A scramble has at most 2**BITS points. SciPy's usual 30 take far longer to scramble.
BITS = 20
# These were tuned on the first twelve problems of scripts/benchmark/mean_problems.py,
# and on eight sums and products of uniforms or normals.
SECANT_STEP = 0.5  # in SDs: long enough to cross some of a function's jumps
WIDE = 1.25  # the SD that a rotation gives to its first coordinate
WIDER = 1.5  # the same for a rare payoff
RARE_PAYOFF = 0.25  # such a function is off its median in under this share of draws
TRIAL_SCRAMBLES = 8
# The trials are short, and the earlier choices gain more from length when they do well.
# So a later choice must beat the best gain so far to this power.
HANDICAP = 1.1


def sobol_normals(dimension: int, size: int, rng: Any, start: int = 0) -> Floats:
    """Give rows of standard normals, evenly spread: one scramble of Sobol points.

        z = Φ⁻¹(u + e / n),  where e is uniform on (-1, 1) and n is their number

    Each point u is jittered by up to one cell, and reflected at 0 and 1, which keeps it
    uniform. Without that, a jump near a cell's edge could be missed by every scramble
    alike, and their spread would hide the error. Make n a power of two, up to 2²⁰. The
    same seed with a later `start` continues the scramble.

    Owen (1997), Annals of Statistics 25, 1541-1562.

    >>> means = [np.exp(sobol_normals(1, 4096, seed)).mean() for seed in range(16)]
    >>> print(f"{np.mean(means):.2f}")  # the root of e
    1.65
    """
    rng = np.random.default_rng(rng)
    points = scipy.stats.qmc.Sobol(dimension, bits=BITS, rng=rng)
    u = (points.fast_forward(start) if start else points).random(size)
    noise = np.random.default_rng([*rng.integers(2**63, size=2), start])
    cell = 2.0 ** -(start + size - 1).bit_length()
    centre = 2.0 ** -(BITS + 1)  # the points lie on a grid that includes 0 and not 1
    u += noise.uniform(centre - cell, centre + cell, u.shape)
    u = 1 - abs(1 - abs(u))
    return scipy.special.ndtri(u.clip(2**-53, 1 - 2**-53, out=u), out=u)


def learn_axes(
    function: Callable[[Floats], Any], dimension: int, draws: int, rng: Any
) -> tuple[str, Floats, float, Floats]:
    """Choose the axes along which Sobol points should run, from a pilot of `draws`.

        E f(Z) = c + E[w (f(A Z') - c)],  where w = s exp((Z₁² - Z'₁²) / 2)

    A is any rotation. Z' is Z with its first coordinate times s, which gives the tails
    more points, and the weight w undoes that. So every choice is unbiased on fresh
    points. Three are tried: the inputs' own axes, most important first; the principal
    directions of the gradients; and the regression slope, which jumps do not upset.

    Returns the winner's name, A, s and the median c. `function` may give a column for
    each of several outputs. `draws` is a power of two, with 8 or more for each input.

    Liu and Owen (2023), SIAM Journal on Numerical Analysis 61, 495-514.

    >>> def call(z):
    ...     return np.maximum(z.sum(axis=1) / np.sqrt(20) - 1, 0)
    >>> name, axes, scale, centre = learn_axes(call, 20, 4096, rng=1)
    >>> z, weights = along(sobol_normals(20, 2**14, rng=2), axes, scale)
    >>> estimate = centre[0] + np.mean(weights * (call(z) - centre[0]))
    >>> print(f"{estimate:.4f}")  # 0.08332; as many plain draws err by 0.002
    0.0833
    """
    rng, length = np.random.default_rng(rng), draws // 4 // TRIAL_SCRAMBLES

    def scrambles() -> Floats:
        seeds = rng.integers(2**63, size=TRIAL_SCRAMBLES)
        return np.vstack([sobol_normals(dimension, length, seed) for seed in seeds])

    # 1. Evaluate plain scrambles, and put the outputs that vary on one scale.
    z = scrambles()
    first = np.reshape(function(z), (len(z), -1)).astype(float)
    centre, varies = np.median(first, axis=0), np.ptp(first, axis=0) > 0
    if not varies.any():
        return "inputs", np.eye(dimension), 1.0, centre
    ranges = np.ptp(first[:, varies], axis=0)
    sds = ranges * (first[:, varies] / ranges).std(axis=0)  # no square can underflow

    def standard(values: Any) -> Floats:
        return (np.reshape(values, (len(values), -1)) - centre)[:, varies] / sds

    y = standard(first)
    paid = np.flatnonzero(y.any(axis=1))  # where the function is flat, it has no slope

    # 2. Step along each axis from some of those points. Only directions are kept, so
    # that a step across a jump counts for no more than any other.
    base = rng.permutation(paid)[: len(z) // dimension]
    steps = rng.choice([-SECANT_STEP, SECANT_STEP], (len(base), 1, 1))
    moved = (z[base, None] + steps * np.eye(dimension)).reshape(-1, dimension)
    rises = standard(function(moved)).reshape(len(base), dimension, -1) - y[base, None]
    gradients = rises.transpose(0, 2, 1).reshape(-1, dimension)
    gradients /= np.linalg.norm(gradients, axis=1, keepdims=True).clip(1e-300)
    slopes = np.linalg.solve(z.T @ z, z.T @ (y - y.mean(axis=0)))

    # 3. Try each rotation on scrambles of its own, and keep the best.
    order = np.argsort(-np.sum(gradients**2, axis=0), kind="stable")
    best = "inputs", np.eye(dimension)[:, order], 1.0, centre
    most = log_gain(y, length)
    scale = WIDER if len(paid) < RARE_PAYOFF * len(z) else WIDE
    for name, rows in [("gradients", gradients), ("slope", slopes.T)]:
        principal = np.linalg.svd(rows, full_matrices=False)[2]
        axes = np.linalg.qr(principal.T, mode="complete")[0]
        points, weights = along(scrambles(), axes, scale)
        gain = log_gain(weights[:, None] * standard(function(points)), length)
        if gain > HANDICAP * most:
            best, most = (name, axes, scale, centre), gain
    return best


def along(z: Floats, axes: Floats, scale: float) -> tuple[Floats, Floats]:
    """Lay coordinates along the columns of `axes`, widening the first. Give weights."""
    widened = axes * np.append(scale, np.ones(len(axes) - 1))
    return z @ widened.T, scale * np.exp((1 - scale**2) * z[:, 0] ** 2 / 2)


def log_gain(y: Floats, length: int) -> float:
    """Give the log of what scrambles gained, for outputs whose plain variance is 1.

    A scramble's halves and quarters are scrambles too, and they steady the figure.
    """
    sizes = length, length // 2, length // 4
    means = [y.reshape(-1, n, y.shape[1]).mean(axis=1) * np.sqrt(n) for n in sizes]
    variances = np.array([x.var(axis=0, ddof=1) for x in means])
    # Scrambles that all agree have most likely missed a rare payoff.
    return float(-np.log(np.where(variances > 0, variances, 1)).mean())
