"""Variance reduction."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def antithetic_pairs(values: ArrayLike, mirrored: ArrayLike) -> NDArray[np.float64]:
    """Average each value with the one from its draw's mirror image.

        (f(U) + f(1 - U)) / 2,  or for normals (f(Z) + f(-Z)) / 2

    The averages are independent, and the values within a pair are not. So take the
    standard error of what this returns, and divide by the root of the number of pairs.

    Hammersley and Morton (1956), Mathematical Proceedings of the Cambridge
    Philosophical Society 52, 449-475.

    >>> u = np.random.default_rng(1).random(10**6)
    >>> pairs = antithetic_pairs(np.exp(u), np.exp(1 - u))
    >>> print(f"{pairs.mean():.3f} {pairs.var():.4f}")  # e - 1; plain values have 0.242
    1.718 0.0039
    """
    return np.add(values, mirrored, dtype=float) / 2  # as booleans, 1 + 1 would be 1


def control_variates(
    values: ArrayLike,
    controls: ArrayLike,
    means: ArrayLike,
    slopes: ArrayLike | None = None,
) -> NDArray[np.float64]:
    """Take from each value the noise that controls with known means explain.

        Y - b (C - E[C]),  where b = Cov(Y, C) / Var(C)

    `controls` is one array, or has a column for each control. By default the slopes b
    are fitted to these values, which leaves a bias of order 1/n. Those that
    `control_slopes` fits to a separate pilot leave none.

    Lavenberg and Welch (1981), Management Science 27, 322-335.

    >>> u = np.random.default_rng(1).random(10**6)
    >>> y = control_variates(np.exp(u), controls=u, means=0.5)
    >>> print(f"{y.mean():.3f} {y.var():.4f}")  # e - 1; plain values have 0.242
    1.718 0.0039
    """
    y = np.asarray(values, float)
    noise = np.reshape(controls, (len(y), -1)) - np.asarray(means, float)
    b = control_slopes(y, noise) if slopes is None else np.atleast_1d(slopes)
    return y - np.einsum("ij,j", noise, b)


def control_slopes(values: ArrayLike, controls: ArrayLike) -> NDArray[np.float64]:
    """Regress values on controls. One that is constant or repeated does no harm."""
    y = np.asarray(values, float)
    c = np.asarray(controls, float).reshape(len(y), -1)
    scales = np.where(np.ptp(c, axis=0) > 0, np.ptp(c, axis=0), np.inf)
    standardised = (c - c.mean(axis=0)) / scales
    return np.linalg.lstsq(standardised, y - y.mean(), rcond=1e-7)[0] / scales
