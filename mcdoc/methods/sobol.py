"""Sobol points: how to make them, and how to adapt them to a function.

Sobol points fill the unit cube more evenly than random points do. A *scramble* is one
randomised copy of the points.

To adapt the points, each draw is written as a row of independent standard normals.
Rotating the rows does not change their distribution, but it does change how well Sobol
points work. The points are most evenly spread in their first coordinates, and they work
best on a sum of terms that each depend on one coordinate.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray
from scipy.special import ndtri

from mcdoc.methods.rotations import bridge_axes, gradient_axes, input_axes, slope_axes

Floats = NDArray[np.float64]
Digits = NDArray[np.uint32]  # Each integer holds the binary digits of a fraction.

BITS = 20  # A coordinate has this many binary digits, which allows 2**BITS points.

# The constants below were tuned on `TUNED`, in scripts/benchmark/mean_problems.py.

# The step of a finite difference, in standard deviations. It is long, so that some
# steps cross any jumps in the function.
SECANT_STEP = 0.5
# The first coordinate is widened to this standard deviation, to put more points in its
# tails. A rare payoff gets the larger value.
WIDE, WIDER = 1.25, 1.5
# A payoff is rare if it differs from its median in less than this proportion of draws.
RARE_PAYOFF = 0.25
TRIAL_SCRAMBLES = 8  # The pilot tests each choice of axes on this many scrambles.
# The pilot's scrambles are short, and the inputs' own axes gain the most from longer
# scrambles. So a rotation is chosen only if its log gain exceeds the log gain of the
# inputs' axes by this factor.
ROTATION_PENALTY = 1.1


class Layout(NamedTuple):
    """One choice of axes for Sobol points, as in `learn_axes`, and its pilot score."""

    name: str
    axes: Floats
    scale: float
    centre: Floats
    gain: float = 0.0  # the log of the variance reduction factor
    is_smooth: bool = False  # whether that factor exceeded n, for scrambles of n points


def sobol_points(
    dimension: int, size: int, rng: Any, start: int = 0, scrambles: range = range(1)
) -> Floats:
    """Give scrambled Sobol points: uniform on the unit cube, but evenly spread.

        x = L s + d,  in binary digits and modulo 2

        u = x + e / n,  where e is uniform on (-1, 1)

    A scramble is one randomised copy of the Sobol points. Estimate a mean from each of
    several scrambles, and take the standard error from the spread of those estimates.

    In the first formula, s is the vector of binary digits of one coordinate of a Sobol
    point, and x is that coordinate after scrambling. Each scramble has its own random
    digits d, and its own random lower triangular matrix L with ones on the diagonal.

    The second formula adds a random jitter to x, and gives the returned coordinate u.
    Here n is ``start + size`` rounded up to a power of two. If u falls outside (0, 1),
    it is reflected back inside, which keeps it uniform. The jitter matters if the
    function that you average has a jump near a multiple of 1/n. Without the jitter,
    every scramble could put the same number of points on each side of the jump. The
    estimates would then agree too closely, and their spread would understate the error.

    - `dimension` is the number of coordinates of a point.
    - `size` is the number of points in each scramble. Use a power of two, up to 2²⁰.
    - `rng` is a seed or a NumPy generator.
    - `start` is the index of the first point. With the same seed, a later `start`
      continues the same scrambles.
    - `scrambles` is a range of scramble numbers: ``range(16)`` makes the first 16. With
      the same seed, ``range(16, 32)`` makes the next 16.

    Returns an array with a row for each point, one scramble after another.

    Matoušek (1998), Journal of Complexity 14, 527-556.

    >>> u = sobol_points(2, 4096, rng=1, scrambles=range(16))
    >>> means = np.exp(u.sum(axis=1)).reshape(16, 4096).mean(axis=1)
    >>> print(f"{means.mean():.4f}")  # exactly (e - 1)²; plain draws have se 0.005
    2.9525
    """
    seed, stop = int(np.random.default_rng(rng).integers(2**63)), start + size
    digits = (stop - 1).bit_length()

    # 1. Draw each scramble's d, and the columns of its L, for each coordinate.
    shape = len(scrambles), BITS + 1, dimension
    ones = 2 ** np.arange(BITS + 1)[:, None]
    random = np.random.PCG64(seed).advance(scrambles.start * shape[1] * dimension)
    columns = (random.random_raw(shape) % ones.astype(np.uint64)).astype(np.uint32)
    shift, columns = columns[:, -1:], columns[:, :-1] | ones[:-1].astype(np.uint32)

    # 2. Point i is the sum, modulo 2, of the basis points that the binary digits of i
    # select. So only those few basis points need scrambling. For speed, sum them
    # separately for the low and the high digits of i, and then combine every pair.
    basis = _sums(columns, _basis(dimension, digits))
    step = 2 ** (size.bit_length() // 2)
    low = _sums(basis, np.arange(step)[:, None]) ^ shift
    high = _sums(basis, np.arange(start - start % step, stop, step)[:, None])
    pairs = (high[:, :, None] ^ low[:, None]).reshape(len(scrambles), -1, dimension)
    points = pairs[:, start % step :][:, :size].reshape(-1, dimension)

    # 3. The points are integers, in units of 2**-BITS. Add half a unit to centre them,
    # then jitter, rescale and reflect them. Working in place saves time and memory.
    noise = np.random.Generator(np.random.SFC64([seed, scrambles.start, start]))
    cell = 2.0 ** (BITS - digits)
    u = noise.random(points.shape)
    u *= 2 * cell
    u += points
    u += 0.5 - cell
    u = np.abs(u, out=u)
    u *= 2.0**-BITS
    u = np.minimum(u, 2 - u, out=u)
    return u.clip(2**-53, 1 - 2**-53, out=u)


@lru_cache(64)
def _basis(dimension: int, digits: int) -> Digits:
    """Give Sobol points 1, 2, 4 and so on, unscrambled, in units of 2**-BITS."""
    sobol = scipy.stats.qmc.Sobol(dimension, scramble=False, bits=BITS)
    points = [
        sobol.fast_forward(2**j - sobol.num_generated).random(1) for j in range(digits)
    ]
    return (np.reshape(points, (digits, dimension)) * 2**BITS).astype(np.uint32)


def _sums(vectors: Digits, numbers: NDArray[Any]) -> Digits:
    """For each number, sum modulo 2 the vectors that its binary digits select."""
    places = np.arange(vectors.shape[1])[:, None, None]
    picked = (numbers >> places & 1).astype(np.uint32) * vectors[:, :, None]
    return np.bitwise_xor.reduce(picked, axis=1)


def learn_axes(
    function: Callable[[Floats], Any], dimension: int, draws: int, rng: Any
) -> tuple[str, Floats, float, Floats]:
    """Choose a rotation of the inputs that makes Sobol points work well for `function`.

        E f(Z) = c + E[w (f(A Z') - c)],  where w = s exp((1 - s²) Z₁² / 2)

    Sobol points are most evenly spread in their first coordinates. So a short pilot run
    looks for a rotation matrix A after which the function depends mostly on those
    coordinates. The pilot also chooses a factor s that stretches the first coordinate,
    to put more points in its tails.

    The formula rewrites the mean of f(Z), where Z is a vector of standard normals. Z'
    is Z with its first coordinate Z₁ multiplied by s, and the importance weight w
    corrects for that stretching. The constant c is the median of f in the pilot run,
    and subtracting c reduces the noise that w adds. The formula holds for every A, s
    and c, so an estimate from fresh points is unbiased whatever the pilot chooses.

    - `function` is f. It takes an array with a row of standard normals for each draw,
      and returns a value for each draw, or a column for each of several outputs.
    - `dimension` is the number of normals in a row.
    - `draws` is the number of evaluations that the pilot run may use. It must be a
      power of two, and at least 8 × `dimension`.
    - `rng` is a seed or a NumPy generator.

    Returns ``(name, A, s, c)``, where c has an entry for each output. To use them,
    make fresh Sobol points, and convert them to standard normals z. Then
    ``rotate(z, A, s)`` gives the points A Z' and the weights w. Average the right side
    of the formula over those points, as the example does.

    The pilot compares up to four choices of A on small sets of Sobol points, and the
    name says which it chose:

    - ``"inputs"``: no rotation, except to put the most influential inputs first if that
      clearly helps;
    - ``"gradients"``: the principal directions of the function's gradients;
    - ``"slope"``: the direction of the coefficients in a linear regression of f(Z) on
      Z, which suits a function with jumps;
    - ``"bridge"``: the Brownian bridge, which treats the inputs as the steps of a path.

    Liu and Owen (2023), SIAM Journal on Numerical Analysis 61, 495-514.

    >>> def call(z):
    ...     return np.maximum(z.sum(axis=1) / np.sqrt(20) - 1, 0)
    >>> name, axes, scale, centre = learn_axes(call, 20, 4096, rng=1)
    >>> z, weights = rotate(ndtri(sobol_points(20, 2**14, rng=2)), axes, scale)
    >>> estimate = centre[0] + np.mean(weights * (call(z) - centre[0]))
    >>> print(f"{estimate:.4f}")  # exactly 0.08332; plain draws have se 0.002
    0.0833
    """
    return best_layout(function, dimension, draws, rng)[:4]


def best_layout(
    function: Callable[[Floats], Any], dimension: int, draws: int, rng: Any
) -> Layout:
    """Run the pilot of `learn_axes`, and give the layout that cut the variance most.

    Steps 1 and 2 each use a quarter of `draws`. Each layout tested later uses an
    eighth.
    """
    rng, length = np.random.default_rng(rng), draws // 8 // TRIAL_SCRAMBLES

    def scrambles(size: int) -> Floats:
        return ndtri(sobol_points(dimension, size, rng, 0, range(TRIAL_SCRAMBLES)))

    # 1. Evaluate unrotated scrambles, and standardise the outputs that vary.
    z = scrambles(2 * length)
    first = np.reshape(function(z), (len(z), -1)).astype(float)
    centre, varies = np.median(first, axis=0), np.ptp(first, axis=0) > 0
    if not varies.any():
        return Layout("inputs", np.eye(dimension), 1.0, centre)
    ranges = np.ptp(first[:, varies], axis=0)
    sds = ranges * (first[:, varies] / ranges).std(axis=0)  # scaled to avoid underflow

    def standard(values: Any) -> Floats:
        return (np.reshape(values, (len(values), -1)) - centre)[:, varies] / sds

    def scored(name: str, axes: Floats, scale: float, y: Floats) -> Layout:
        n = len(y) // TRIAL_SCRAMBLES
        gain = log_gain(y, n)
        return Layout(name, axes, scale, centre, gain, is_smooth=gain > math.log(n))

    def trial(name: str, axes: Floats, scale: float) -> Layout:
        points, weights = rotate(scrambles(length), axes, scale)
        return scored(name, axes, scale, weights[:, None] * standard(function(points)))

    # 2. Estimate the regression slopes. Measure the gradients only at points where an
    # output differs from its median, since a payoff is often flat elsewhere.
    y = standard(first)
    slopes = np.linalg.solve(z.T @ z, z.T @ (y - y.mean(axis=0))).T
    active = np.flatnonzero(y.any(axis=1))
    some = rng.permutation(active)[: len(z) // dimension]
    gradients = unit_gradients(lambda x: standard(function(x)), z[some], y[some], rng)

    # 3. Test the gradients' axes, with the first coordinate widened. This layout suits
    # a smooth function.
    wide = WIDER if len(active) < RARE_PAYOFF * len(z) else WIDE
    best = trial("gradients", gradient_axes(gradients), wide)

    # 4. If the gain was too small for a smooth function, test two more rotations. Then
    # test the best of the three without widening.
    if not best.is_smooth:
        slope = trial("slope", slope_axes(slopes, gradients), wide)
        bridge = trial("bridge", bridge_axes(dimension), wide)
        widened = max(best, slope, bridge, key=attrgetter("gain"))
        unwidened = trial(widened.name, widened.axes, 1.0)
        best = max(widened, unwidened, key=attrgetter("gain"))

    # 5. Keep the inputs' own axes, unless the rotation is clearly better than step 1.
    unrotated = scored("inputs", input_axes(gradients), 1.0, y)
    return best if best.gain > ROTATION_PENALTY * unrotated.gain else unrotated


def unit_gradients(
    function: Callable[[Floats], Floats], z: Floats, y: Floats, rng: np.random.Generator
) -> Floats:
    """Estimate gradients by finite differences at the points z, whose values are y.

    Returns a row for each point and output. Each row is scaled to length 1, so that a
    step across a jump cannot dominate the other rows.
    """
    points, dimension = z.shape
    steps = rng.choice([-SECANT_STEP, SECANT_STEP], (points, 1, 1))
    moved = (z[:, None] + steps * np.eye(dimension)).reshape(-1, dimension)
    rises = function(moved).reshape(points, dimension, -1) - y[:, None]
    gradients = rises.transpose(0, 2, 1).reshape(-1, dimension)
    return gradients / np.linalg.norm(gradients, axis=1, keepdims=True).clip(1e-300)


def rotate(z: Floats, axes: Floats, scale: float) -> tuple[Floats, Floats]:
    """Multiply the first coordinate of z by `scale`, and rotate the rows by `axes`.

    Returns the new points, and the importance weights that correct for the scaling.
    """
    widened = axes * np.append(scale, np.ones(len(axes) - 1))
    return z @ widened.T, scale * np.exp((1 - scale**2) * z[:, 0] ** 2 / 2)


def log_gain(y: Floats, length: int) -> float:
    """Give the log of the variance reduction factor of scrambles of `length` points.

    The outputs y must be standardised, so that independent draws have variance 1. The
    halves and quarters of a scramble are also scrambles, and averaging over all three
    lengths makes the result less noisy.
    """
    sizes = length, length // 2, max(length // 4, 1)
    means = [y.reshape(-1, n, y.shape[1]).mean(axis=1) * np.sqrt(n) for n in sizes]
    variances = np.array([x.var(axis=0, ddof=1) for x in means])
    # Scrambles that agree exactly have probably all missed a rare payoff, so a variance
    # of 0 counts as no gain.
    return float(-np.log(np.where(variances > 0, variances, 1)).mean())
