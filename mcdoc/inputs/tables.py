"""A table that stands in for a slow quantile function, as a function of normals.

A table is checked against its own law, and gives NaN wherever it cannot be trusted.
Its argument z has a row for each draw, and a column for each variable of the law. It
gives the quantile at the probability Φ(z), so distances in z are in SDs.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.polynomial.polynomial import polyvander
from scipy.special import ndtr

from mcdoc._checks import Floats

Quantiles = Callable[[Floats, Any], Floats]  # (z, wanted): right only where wanted

REACH = 5  # SDs. The one draw in 1.7 million beyond them is worked out for itself
FAR = 6  # SDs, or 1e-9 of tail, beyond which no table is trusted, nor some of SciPy
ERROR = 1e-8  # in SDs, so at most 4e-9 in probability
MASS_ERROR = 1e-9  # allowed in a sum of masses, or the integral of a density
TAIL_ERROR = 1e-3  # the relative error allowed in the tail that a quantile leaves
NO_MASS = 1e-12  # a tail that holds less is left out
LOG_ZERO = -746  # its exp rounds to 0
MOST_ENTRIES = 2**21  # for all the variables together
# These were tuned for speed on SciPy's families, at 10^5 draws. Most need no split.
CELLS, DEGREE, PARTS, SPLITS = 80, 5, 4, 2
BLOCK = 2**14  # numbers at a time, which stay in the processor's cache
WORTH_A_SPLIT = 3e-6  # the chance of a cell; each later call to SciPy has a fixed cost

# Chebyshev's points in a cell, its ends among them. Three are spare, to show an error.
NODES = (1 - np.cos(np.linspace(0, np.pi, DEGREE + 4))) / 2
FIT = np.linalg.pinv(polyvander(NODES, DEGREE))


class Polynomials:
    """A continuous law's quantiles, by a polynomial in each of many equal cells.

    Each cell has its own fit, so that a kink, a gap or a pole spoils no other. With
    `logs`, the fit is to the logs of the quantiles.
    """

    def __init__(self, quantiles: Quantiles, columns: int, logs: bool = False):
        self.logs = logs
        x = np.zeros((CELLS, len(NODES), columns))
        wanted = np.full((CELLS, 1, columns), True)
        for split in range(SPLITS + 1):
            # 1. Find the quantiles at the nodes of the new cells.
            self.width = width = 2 * REACH / len(x)
            starts = width * np.arange(len(x))[:, None, None] - REACH
            z = np.broadcast_to(starts + width * NODES[:, None], x.shape)
            wanted = np.broadcast_to(wanted, x.shape)
            found = quantiles(z.reshape(-1, columns), wanted.reshape(-1, columns))
            found = np.log(found).clip(LOG_ZERO) if logs else found
            x = np.where(wanted, found.reshape(x.shape), x)

            # 2. Fit each cell. Its least slope turns an error in x into one in z.
            fits = FIT @ (x - x[:, :1])
            fits[:, 0] += x[:, 0]
            error = abs(polyvander(NODES, DEGREE) @ fits - x).max(axis=1)
            slope = (np.diff(x, axis=1) / np.diff(z, axis=1)).min(axis=1)
            good = error <= ERROR * slope + 4 * np.spacing(abs(x).max(axis=1))
            fits = np.where(good[:, None], fits, np.nan)

            # 3. Split all cells, but ask the law again only in likely ones that failed.
            chance = ndtr(starts + width) - ndtr(starts)
            wanted = ~good[:, None] & (chance > WORTH_A_SPLIT)
            if split == SPLITS or not wanted.any() or 2 * x.size > MOST_ENTRIES:
                break
            finer = (np.arange(PARTS)[:, None] + NODES).ravel() / PARTS
            x = (polyvander(finer, DEGREE) @ fits).reshape(-1, *x.shape[1:])
            wanted = wanted.repeat(PARTS, axis=0)
        fits = np.pad(fits, [(1, 1), (0, 0), (0, 0)], constant_values=np.nan)
        self.cells = len(fits)  # with one of NaN at each end, for all that is beyond
        self.coefficients = fits.transpose(1, 2, 0).reshape(DEGREE + 1, -1)

    def __call__(self, z: Floats) -> Floats:
        x, rows = np.empty(z.shape), max(BLOCK // z.shape[1], 1)
        for start in range(0, len(z), rows):
            x[start : start + rows] = self._evaluate(z[start : start + rows])
        return x

    def _evaluate(self, z: Floats) -> Floats:
        t = (z / self.width + self.cells / 2).clip(0, self.cells - 1)
        t -= (cell := t.astype(np.intp))
        cell += self.cells * np.arange(z.shape[1])
        x = self.coefficients[-1].take(cell)
        for coefficient in self.coefficients[-2::-1]:  # Horner's rule
            x *= t
            x += coefficient.take(cell)
        return np.exp(x) if self.logs else x
