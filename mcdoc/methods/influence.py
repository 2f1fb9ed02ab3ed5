"""Other statistics: standard deviation, expected shortfall, ratio, share of variance.

Each function gives a statistic, and an influence value for every draw. To first order,
the error of a statistic equals the mean of its influence values. So the statistic's
standard error is the standard error of that mean, whether the draws are independent, in
clusters or in chains.
"""

from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Influenced = tuple[float, Floats]

# These set the number of pieces in `pieces_for`. They were tuned on sums of 50 inputs,
# on step functions and on exp(z).
PIECES_PER_ROOT_N, GROWTH_WITH_SHARE, MIN_DRAWS_PER_PIECE = 1 / 3, 30, 10
SMALL_SHARE = 0.02  # A share above this is fitted a second time, with more pieces.
# An input is treated as discrete if it has at least this many draws per distinct value.
DRAWS_PER_VALUE = 20


def standard_deviation(values: ArrayLike) -> Influenced:
    """Give the standard deviation of `values`, and an influence value for each draw.

        influence = sd × (((x - mean) / sd)² - 1) / 2,  for each value x

    Returns ``(sd, influence)``. A draw's influence value is its contribution to the
    estimate's error: to first order, that error is the mean of the influence values. So
    for n independent draws, the standard error of sd is ``influence.std() / sqrt(n)``.
    The values need not be normal.

    Hampel (1974), Journal of the American Statistical Association 69, 383-393.

    >>> sd, influence = standard_deviation(np.random.default_rng(1).normal(0, 3, 10**6))
    >>> print(f"{sd:.1f} {influence.std():.1f}")  # for a normal, sd / sqrt(2)
    3.0 2.1
    """
    x = np.asarray(values, float)
    scale = np.ptp(x) or 1  # Scaling stops the squares overflowing or underflowing.
    squares = ((x - x.mean()) / scale) ** 2
    sd = float(scale * np.sqrt(squares.sum() / (len(x) - 1)) if np.ptp(x) else 0)
    return sd, sd * (squares / (squares.mean() or 1) - 1) / 2


def expected_shortfall(values: ArrayLike, q: float) -> Influenced:
    """Give the expected shortfall: the mean of the values beyond their `q` quantile.

        shortfall = v + mean(max(x - v, 0)) / (1 - q),  where v is the q quantile

    In the formula, x is the array of `values`. With ``q=0.975``, the shortfall is the
    mean of the highest 2.5% of them.

    Returns ``(shortfall, influence)``. `influence` holds each draw's contribution to
    the estimate's error. For n independent draws, the standard error is
    ``influence.std() / sqrt(n)``.

    As a function of v, the formula has its minimum at the true quantile, so a small
    error in v has no first-order effect. The formula is also right when values are tied
    at v, which the plain mean of ``x[x > v]`` is not.

    Rockafellar and Uryasev (2002), Journal of Banking and Finance 26, 1443-1471.

    >>> z = np.random.default_rng(1).normal(size=10**7)
    >>> print(f"{expected_shortfall(z, 0.975)[0]:.2f}")  # exactly 2.3378
    2.34
    """
    x = np.asarray(values, float)
    v = np.quantile(x, q, method="inverted_cdf")
    excess = np.maximum(x - v, 0) / (1 - q)
    return float(v + excess.mean()), excess - excess.mean()


def ratio_of_means(above: ArrayLike, below: ArrayLike) -> Influenced:
    """Give mean(above) / mean(below), and an influence value for each draw.

        influence = (above - ratio × below) / mean(below)

    `above` and `below` hold the numerator and the denominator from the same n draws.
    Returns ``(ratio, influence)``. `influence` holds each draw's contribution to the
    estimate's error. For independent draws, the standard error is
    ``influence.std() / sqrt(n)``.

    This is the delta method. It is accurate only if the denominator's mean is many
    standard errors from 0. `mcdoc.Sample.ratio` uses Fieller's confidence interval,
    which has no such condition.

    Kish (1965), Survey Sampling, Wiley.

    >>> ratio, influence = ratio_of_means([1, 2, 9], [1, 2, 3])
    >>> print(ratio, influence)  # the mean of the ratios is 5/3
    2.0 [-0.5 -1.   1.5]
    """
    a, b = np.asarray(above, float), np.asarray(below, float)
    ratio = float(a.mean() / b.mean())
    return ratio, (a - ratio * b) / b.mean()


def fieller_limit(
    ratio: float, se: float, divisor_error: float, correlation: float, t: float
) -> float:
    """Give one of Fieller's confidence limits for a ratio of means.

        every r for which |mean(above - r below)| <= |t| se(above - r below)

    The two limits are the roots of that quadratic in r. `t` is the critical value:
    negative for the lower limit, and positive for the upper limit. `se` is the ratio's
    standard error by the delta method. `divisor_error` is the standard error of the
    denominator's mean, divided by that mean. `correlation` is the correlation between
    the errors of the ratio and of the denominator's mean.

    If the denominator's mean is within |t| standard errors of 0, the limit is infinite.

    Fieller (1954), Journal of the Royal Statistical Society B 16, 175-185.
    """
    if np.isinf(t) or abs(k := t * divisor_error) >= 1:
        return float(np.copysign(np.inf, t))
    root = np.sqrt(1 - k**2 * (1 - correlation**2))
    return float(ratio + t * se * (root - k * correlation) / (1 - k**2))


def first_order_share(x: ArrayLike, y: ArrayLike, scrambles: int = 1) -> Influenced:
    """Give the share of an output's variance that one input explains on its own.

        share = Var(E(y | x)) / Var(y) = 1 - E((y - E(y | x))²) / Var(y)

    This is Sobol's first-order sensitivity index, estimated from draws that you already
    have. `x` holds the input and `y` the output, with one entry for each draw. Leave
    `scrambles` at 1 for independent draws. If the draws come from `sobol_points`, set
    it to the number of scrambles (randomised copies of the points). `x` and `y` must
    then list the scrambles one after another, each with the same number of draws.

    Returns ``(share, influence)``. `influence` holds each draw's contribution to the
    estimate's error. For n independent draws, the standard error is about
    ``influence.std() / sqrt(n)``.

    E(y | x) is estimated by regressing y on a piecewise-linear function of x, so the
    input's effect may have any shape. The regression also fits some noise, which would
    inflate the share. That bias is estimated and subtracted. With Sobol points the bias
    is smaller, and it is estimated from the differences between the scrambles.

    After Plischke, Borgonovo and Smith (2013), European Journal of Operational
    Research 226, 536-550.

    >>> x, noise = np.random.default_rng(1).normal(size=(2, 10**6))
    >>> print(f"{first_order_share(x, x**2 + noise)[0]:.2f}")  # exactly 2/3
    0.67
    """
    x, y = np.asarray(x, float), np.asarray(y, float)
    n, order = len(x), np.argsort(x)
    x, z = x[order], (y[order] - y.mean()) / y.std()
    scramble = order * scrambles // n

    def knots_for(share: float) -> Floats:
        """Put a knot at each value of a discrete input, or else at quantiles of x."""
        if np.count_nonzero(np.diff(x)) < n / DRAWS_PER_VALUE:
            return np.unique(x)
        # Spacing the quantiles as sin² puts the knots closer together in the tails.
        angles = np.linspace(0, np.pi / 2, pieces_for(n, share) + 1)
        return np.unique(x[np.rint((n - 1) * np.sin(angles) ** 2).astype(int)])

    share, terms = _explained(x, z, knots_for(0), scramble)
    if share > SMALL_SHARE:
        share, terms = _explained(x, z, knots_for(share), scramble)
    influence = np.empty(n)
    influence[order] = terms
    return share, influence


def pieces_for(n: int, share: float) -> int:
    """Choose how many linear pieces to fit to `n` draws, given a rough `share`.

    Each piece adds noise, so a small share needs few pieces. But too few pieces smooth
    over a jump, and the share is then too low by a fraction of about 1 / pieces. So a
    large share needs many pieces.
    """
    wanted = PIECES_PER_ROOT_N * np.sqrt(n) * (1 + GROWTH_WITH_SHARE * share)
    return int(min(wanted, n / MIN_DRAWS_PER_PIECE)) + 1


def _explained(x: Floats, z: Floats, knots: Floats, scramble: Any) -> Influenced:
    """Regress the standardised output z on a piecewise-linear function of sorted x.

    Returns the share of the variance explained, and its influence values.
    """
    n, k = len(x), len(knots)
    if k == 1:
        return 0.0, np.zeros(n)

    # 1. Give each draw its linear interpolation weights on the two knots around it.
    place = np.interp(x, knots, np.arange(k))
    left = np.minimum(place.astype(int), k - 2)
    to_right = place - left
    to_left = 1 - to_right

    def by_knot(a: Floats, b: Floats, first: Any = left, size: int = k) -> Floats:
        """Add up `a` at each draw's left knot, and `b` at its right knot."""
        return np.bincount(first, a, size) + np.bincount(first + 1, b, size)

    # 2. Fit a value at each knot. The normal equations are tridiagonal.
    bands = np.bincount(left + 1, to_left * to_right), by_knot(to_left**2, to_right**2)
    fitted = scipy.linalg.solveh_banded(bands, by_knot(z * to_left, z * to_right))
    residuals = z - np.interp(x, knots, fitted)

    # 3. Correct for overfitting, which makes the residuals too small. Independent draws
    # need only a correction for the k degrees of freedom. With several scrambles,
    # measure the fitted noise from the residuals' sums in each scramble.
    squares = residuals**2 * (n - 1) / (n - k)
    unexplained = squares.mean()
    if (number := scramble.max() + 1) > 1:
        parts = residuals * to_left, residuals * to_right
        sums = by_knot(*parts, left + k * scramble, k * number).reshape(number, k).T
        noise = np.sum(sums * scipy.linalg.solveh_banded(bands, sums))
        unexplained = np.mean(residuals**2) + noise / n * number / (number - 1)
    return float(1 - unexplained), squares.mean() * z**2 - squares
