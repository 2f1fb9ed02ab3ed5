"""Variance reduction."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def antithetic_pairs(values: ArrayLike, mirrored: ArrayLike) -> NDArray[np.float64]:
    """Average each value with the value from its antithetic, or mirrored, draw.

        (f(U) + f(1 - U)) / 2,  or for normals (f(Z) + f(-Z)) / 2

    Here f is the simulated function, U is uniform on (0, 1), and Z is standard normal.
    `values` holds f(U) and `mirrored` holds f(1 - U), for the same draws U. Returns the
    average of each pair, and the mean of those averages is the estimate.

    The two values in a pair are dependent, but the averages are independent. So the
    standard error is the standard deviation of the averages, divided by the square root
    of the number of pairs.

    Hammersley and Morton (1956), Mathematical Proceedings of the Cambridge
    Philosophical Society 52, 449-475.

    >>> u = np.random.default_rng(1).random(10**6)
    >>> pairs = antithetic_pairs(np.exp(u), np.exp(1 - u))
    >>> print(f"{pairs.mean():.3f}")  # exactly e - 1
    1.718
    >>> print(f"{pairs.var():.4f}")  # one unpaired value has a variance of 0.242
    0.0039
    """
    return np.add(values, mirrored, dtype=float) / 2  # as booleans, 1 + 1 would be 1


def control_variates(
    values: ArrayLike,
    controls: ArrayLike,
    means: ArrayLike,
    slopes: ArrayLike | None = None,
) -> NDArray[np.float64]:
    """Reduce the variance of `values`, using control variates whose means are known.

        Y - b (C - E[C]),  where b = Cov(Y, C) / Var(C)

    A control variate C is a simulated quantity that is correlated with the output Y.
    `values` holds Y for each of the n draws. `controls` holds C for the same draws, as
    one array or with a column for each control. `means` holds the exact E[C] of each
    control. Returns the adjusted values: use their mean and its standard error as
    usual.

    By default, the coefficients b are fitted to these same draws, which causes a bias
    of order 1/n. To avoid the bias, call ``control_slopes(values, controls)`` on a
    separate pilot run, and pass its result as `slopes`.

    Lavenberg and Welch (1981), Management Science 27, 322-335.

    >>> u = np.random.default_rng(1).random(10**6)
    >>> y = control_variates(np.exp(u), controls=u, means=0.5)
    >>> print(f"{y.mean():.3f}")  # exactly e - 1
    1.718
    >>> print(f"{y.var():.4f}")  # without the control, the variance is 0.242
    0.0039
    """
    y = np.asarray(values, float)
    noise = np.reshape(controls, (len(y), -1)) - np.asarray(means, float)
    b = control_slopes(y, noise) if slopes is None else np.atleast_1d(slopes)
    return y - np.einsum("ij,j", noise, b)


def control_slopes(values: ArrayLike, controls: ArrayLike) -> NDArray[np.float64]:
    """Regress `values` on `controls`. A constant or duplicated control does no harm."""
    y = np.asarray(values, float)
    c = np.asarray(controls, float).reshape(len(y), -1)
    scales = np.where(np.ptp(c, axis=0) > 0, np.ptp(c, axis=0), np.inf)
    standardised = (c - c.mean(axis=0)) / scales
    return np.linalg.lstsq(standardised, y - y.mean(), rcond=1e-7)[0] / scales
