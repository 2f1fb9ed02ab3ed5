"""Tables that stand in for a slow quantile function, as functions of standard normals.

A table is checked against its own law, and gives NaN wherever it cannot be trusted.
Its argument has a row for each draw, and a column for each variable of the law.
"""

import math
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy
from numpy.polynomial.polynomial import polyvander
from scipy.special import ndtr, ndtri

from mcdoc._checks import Floats
from mcdoc.inputs import distributions

Quantiles = Callable[[Floats, Any], Floats]  # (z, wanted): right only where wanted

REACH = 5  # SDs. The one draw in 1.7 million beyond them is left to the law itself
ERROR = 1e-8  # in SDs, so at most 4e-9 in probability
MASS_ERROR = 1e-9  # allowed in a sum of masses, or the integral of a density
# These were tuned for speed on SciPy's families, at 10^5 draws. Most need no split.
CELLS, DEGREE, PARTS, SPLITS = 80, 5, 4, 2
WORTH_A_SPLIT = 3e-6  # the chance of a cell; each later call to SciPy has a fixed cost
GRIDS = 257, 1025, 4097  # points at which to try integrating a density
MOST_MASSES, MOST_ENTRIES = 2**16, 2**20  # for one variable, and for all

# Chebyshev's points in a cell, its ends among them. Three are spare, to show an error.
NODES = (1 - np.cos(np.linspace(0, np.pi, DEGREE + 4))) / 2
FIT = np.linalg.pinv(polyvander(NODES, DEGREE))


class Polynomials:
    """A continuous law's quantiles, by a polynomial in each of many equal cells.

    Each cell has its own fit, so that a kink, a gap or a pole spoils no other.
    """

    def __init__(self, quantiles: Quantiles, columns: int):
        x = np.zeros((CELLS, len(NODES), columns))
        wanted = np.full((CELLS, 1, columns), True)
        for split in range(SPLITS + 1):
            # 1. Find the quantiles at the nodes of the new cells.
            self.width = width = 2 * REACH / len(x)
            starts = width * np.arange(len(x))[:, None, None] - REACH
            z = np.broadcast_to(starts + width * NODES[:, None], x.shape)
            wanted = np.broadcast_to(wanted, x.shape)
            found = quantiles(z.reshape(-1, columns), wanted.reshape(-1, columns))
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
            if split == SPLITS or not wanted.any() or x.size > MOST_ENTRIES:
                break
            finer = (np.arange(PARTS)[:, None] + NODES).ravel() / PARTS
            x = (polyvander(finer, DEGREE) @ fits).reshape(-1, *x.shape[1:])
            wanted = wanted.repeat(PARTS, axis=0)
        fits = np.pad(fits, [(1, 1), (0, 0), (0, 0)], constant_values=np.nan)
        self.cells = len(fits)  # with one of NaN at each end, for all that is beyond
        self.coefficients = fits.transpose(1, 2, 0).reshape(DEGREE + 1, -1)

    def __call__(self, z: Floats) -> Floats:
        t = (z / self.width + self.cells / 2).clip(0, self.cells - 1)
        t -= (cell := t.astype(np.intp))
        cell += self.cells * np.arange(z.shape[1])
        x = self.coefficients[-1].take(cell)
        for coefficient in self.coefficients[-2::-1]:  # Horner's rule
            x *= t
            x += coefficient.take(cell)
        return x


class Steps:
    """A discrete law's values, and the normals at which it steps between them."""

    def __init__(self, law: Any, centre: Any) -> None:
        """Add up the masses on both sides of `centre`, which may be any one draw."""
        if hasattr(table := getattr(law, "dist", law), "xk"):  # values of any spacing
            shift = law.support()[0] - table.xk[0]
            x, masses, tails = table.xk + shift, table.pk, np.zeros((2, 1))
        else:
            most = min(MOST_MASSES, MOST_ENTRIES / centre.size)
            for reach in 4 ** np.arange(2, max(math.log(most, 4), 3)):
                ends = np.add.outer([-reach - 1, reach], centre)
                tails = np.array([law.cdf(ends[0]), distributions.sf(law, ends[1])])
                if (tails := tails.reshape(2, -1)).max() < ndtr(-REACH):
                    break
            masses = law.pmf(x := np.add.outer(np.arange(-reach, reach + 1), centre))
        masses = masses.reshape(len(x), -1)
        # Each tail is added up from its own end, where it is small.
        below = np.vstack([tails[0], masses]).cumsum(axis=0)
        above = np.vstack([tails[1], masses[::-1]]).cumsum(axis=0)[::-1]
        steps = np.where(below < above, ndtri(below), -ndtri(above))
        self.steps = steps.clip(-REACH, REACH).T.copy()
        good = abs(below[-1] + tails[1] - 1) < MASS_ERROR
        x = np.where(good, x.reshape(masses.shape), np.nan)
        self.values = np.pad(x.T, [(0, 0), (1, 1)], constant_values=np.nan)

    def __call__(self, z: Floats) -> Floats:
        columns = zip(self.values, self.steps, z.T, strict=True)
        return np.array([x.take(steps.searchsorted(y)) for x, steps, y in columns]).T


def by_density(law: Any) -> Quantiles | None:
    """Invert the integral of a density, if a grid half as fine gives the same one.

    Where SciPy has no formula for a quantile, it takes milliseconds to find each.
    """
    draws = distributions.draw(law, np.random.default_rng(0), 32)
    centre, spread, ends = np.median(draws), scipy.stats.iqr(draws), law.support()
    if distributions.is_circular(law):  # its support is one turn
        _, centre, scale = law.dist._parse_args(*law.args, **law.kwds)
        ends = centre + scale * np.array([-math.pi, math.pi])
    # The grid is fine near the centre and the ends, and goes far into a heavy tail.
    # It stays just inside the support, at whose ends a density may jump.
    reach = np.arcsinh(np.subtract(ends, centre) / spread).clip(-25, 25)
    low, high = reach * (1 - 1e-13)
    for points in GRIDS:
        s = low + (high - low) * (1 - np.cos(np.linspace(0, np.pi, points))) / 2
        try:
            with warnings.catch_warnings(action="ignore"):  # about points so far out
                density = law.pdf(centre + spread * np.sinh(s))
        except (ArithmeticError, TypeError, ValueError):  # it may take no arrays
            return None
        density = np.nan_to_num(density * spread * np.cosh(s), posinf=0)
        if not len(inside := np.flatnonzero(density > 1e-16)):
            return None
        pdf, coarse = (
            scipy.interpolate.make_interp_spline(s[::n], density[::n], DEGREE)
            for n in (1, 2)
        )
        below = (cdf := pdf.antiderivative())(s)
        errors = np.append(coarse.antiderivative()(s) - below, below[-1] - 1)
        if abs(errors).max() < MASS_ERROR:
            break
        low, high = s.take([inside[0] - 1, inside[-1] + 1], mode="clip")
    else:
        return None

    def quantiles(z: Floats, wanted: Any) -> Floats:
        x, wanted = np.full(z.shape, np.nan), wanted & (abs(z) <= REACH)
        found = np.interp(u := ndtr(z[wanted]) * below[-1], below, s)
        for _ in range(8):  # Newton's method
            if (settled := abs(gap := cdf(found) - u) < 1e-15).all():
                break
            found = (found - gap / pdf(found)).clip(low, high)
        x[wanted] = np.where(settled, centre + spread * np.sinh(found), np.nan)
        return x

    return quantiles
