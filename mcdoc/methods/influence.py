"""Other statistics: each gives its value, and an influence value for every draw.

To first order a statistic errs as the mean of its influence values does. So it takes
that mean's interval, whether the draws are independent, in clusters or in chains.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Influenced = tuple[float, NDArray[np.float64]]

NEIGHBOURS = 16  # more would blur a jump, and fewer would add noise to a small share


def standard_deviation(values: ArrayLike) -> Influenced:
    """Give the standard deviation, and its influence values.

        influence = sd (z² - 1) / 2,  where z = (x - mean) / sd

    Its standard error is that of their mean, whatever the law of the values.

    Hampel (1974), Journal of the American Statistical Association 69, 383-393.

    >>> sd, influence = standard_deviation(np.random.default_rng(1).normal(0, 3, 10**6))
    >>> print(f"{sd:.1f} {influence.std():.1f}")  # for a normal, sd / sqrt(2)
    3.0 2.1
    """
    x = np.asarray(values, float)
    scale = np.ptp(x) or 1  # so that no square overflows or vanishes
    squares = ((x - x.mean()) / scale) ** 2
    sd = float(scale * np.sqrt(squares.sum() / (len(x) - 1)) if np.ptp(x) else 0)
    return sd, sd * (squares / (squares.mean() or 1) - 1) / 2


def expected_shortfall(values: ArrayLike, q: float) -> Influenced:
    """Give the mean of the values above their `q` quantile, and its influence values.

        shortfall = v + mean(max(x - v, 0)) / (1 - q),  where v is the quantile

    This form is least at the true v, so the error in v drops out. It also splits a tie
    at v rightly, which the plain mean of ``x[x > v]`` does not.

    Rockafellar and Uryasev (2000), Journal of Risk 2, 21-41.

    >>> z = np.random.default_rng(1).normal(size=10**7)
    >>> print(f"{expected_shortfall(z, 0.975)[0]:.2f}")  # exactly 2.3378
    2.34
    """
    x = np.asarray(values, float)
    v = np.quantile(x, q, method="inverted_cdf")
    excess = np.maximum(x - v, 0) / (1 - q)
    return float(v + excess.mean()), excess - excess.mean()


def ratio_of_means(above: ArrayLike, below: ArrayLike) -> Influenced:
    """Give the ratio of two means from the same draws, and its influence values.

        influence = (above - ratio below) / mean(below)

    This is the delta method. It needs the lower mean to be well away from 0.

    Kish (1965), Survey Sampling, Wiley.

    >>> ratio, influence = ratio_of_means([1, 2, 9], [1, 2, 3])
    >>> print(ratio, influence)  # the mean of the ratios is 5/3
    2.0 [-0.5 -1.   1.5]
    """
    a, b = np.asarray(above, float), np.asarray(below, float)
    ratio = float(a.mean() / b.mean())
    return ratio, (a - ratio * b) / b.mean()


def first_order_share(x: ArrayLike, y: ArrayLike, scrambles: int = 1) -> Influenced:
    """Give the share of an output's variance that one input explains on its own.

        share = Var(E(y | x)) / Var(y) = 1 - E((y - E(y | x))²) / Var(y)

    This is Sobol's first-order index, from draws already made. They are sorted by x,
    and a straight line through each run of neighbours stands for E(y | x). So the
    effect may have any shape. The influence values come with it. If the rows are
    several Sobol `scrambles` end to end, a run takes one row from each, since its rows
    must be independent.

    After Plischke, Borgonovo and Smith (2013), European Journal of Operational
    Research 226, 536-550.

    >>> x, noise = np.random.default_rng(1).normal(size=(2, 10**6))
    >>> print(f"{first_order_share(x, x**2 + noise)[0]:.2f}")  # exactly 2/3
    0.67
    """
    x, y = np.asarray(x, float), np.asarray(y, float)
    n, within = len(x), np.argsort(x.reshape(scrambles, -1), kind="stable")
    order = (within.T + np.arange(0, n, n // scrambles)).ravel()
    runs = n // (scrambles if scrambles > 1 else NEIGHBOURS)
    starts = np.linspace(0, n, runs, endpoint=False).astype(int)
    sizes = np.diff(starts, append=n)

    def local_mean(a: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.repeat(np.add.reduceat(a, starts) / sizes, sizes)

    z = ((y - y.mean()) / y.std(ddof=1))[order]
    dx = x[order] - np.repeat(x[order[starts]], sizes)  # so that ties are exactly 0
    dx, dz = dx - local_mean(dx), z - local_mean(z)
    spread = local_mean(dx**2)
    residuals = dz - dx * local_mean(dx * dz) / np.where(spread > 0, spread, 1)

    # Each line uses up two of its values, or one if its inputs all tie.
    size = np.repeat(sizes, sizes)
    left = residuals**2 * size / (size - 1 - (spread > 0))
    influence = np.empty(n)
    influence[order] = left.mean() * z**2 - left
    return float(1 - left.mean()), influence
