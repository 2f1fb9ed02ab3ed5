"""Map standard normals z to a univariate distribution F, by x = F⁻¹(Φ(z)).

SciPy's quantile functions can be far slower than its draws. So most quantiles come from
a formula or a precomputed table. A table is checked against the distribution function,
and gives NaN wherever it is not accurate. SciPy's own quantiles fill those gaps.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from mcdoc._checks import Floats
from mcdoc.inputs import distributions
from mcdoc.inputs.distributions import describe
from mcdoc.inputs.laws import Empirical
from mcdoc.inputs.tails import FAR, exact_quantiles

ERROR = 1e-8  # A table's error in z may be this large, or at most 4e-9 in probability.
# A distribution is refused if SciPy's cdf(ppf(u)) differs from u by more than this.
DISAGREEMENT = 1e-6
EXAMPLE_DRAWS = 32  # These first draws show the shape, type and range of the values.
REACH = 5  # A spline covers |z| up to this. One draw in 1.7 million lies beyond.
CELLS = 1024  # This many meet ERROR for PERT, gamma, t and Weibull distributions.
MAX_ENTRIES = 2**20  # This limits the memory used by the tables of one array input.
# The rest were tuned for speed on Poisson, geometric and gamma distributions.
MAX_VALUES = 2**18  # the longest table for one discrete variable
SLOTS_PER_VALUE, MAX_SLOTS = 8, 2**14  # the size of the guide table in `Steps`
BLOCK = 2**14  # Look-ups are made in blocks of this size, to fit the processor's cache.


def _randint(u: Floats, low: Any, high: Any) -> Floats:
    return np.maximum(low + np.ceil(u * (high - low)) - 1, low)


# Formulas that are faster than any table. Each takes the family's shape parameters.
OF_NORMALS: dict[str, Callable[..., Floats]] = {
    "norm_gen": lambda z: z,
    "lognorm_gen": lambda z, s: np.exp(s * z),
    "uniform_gen": ndtr,
    "randint_gen": lambda z, low, high: _randint(ndtr(z), low, high),
}
OF_UNIFORMS: dict[str, Callable[..., Floats]] = {
    "uniform_gen": lambda u: u,
    "randint_gen": _randint,
    "expon_gen": lambda u: -np.log1p(-u),
    "triang_gen": lambda u, c: np.where(
        u < c, np.sqrt(c * u), 1 - np.sqrt((1 - c) * (1 - u))
    ),
}


class QuantileMap:
    """A map from standard normals to a univariate distribution, with a row per draw.

    Each value depends only on its own normal, so the draws do not depend on how a run
    is divided among workers.
    """

    @np.errstate(all="ignore")
    def __init__(self, dist: Any) -> None:
        self.law, self.is_risk = dist, distributions.is_a(dist, "Risk")
        if isinstance(dist, Empirical) or self.is_risk:
            return
        draws = distributions.draw(dist, np.random.default_rng(0), EXAMPLE_DRAWS)
        if np.isnan(draws).any():
            raise ValueError(f"{describe(dist)} gave NaN. Check its parameters.")
        if draws.dtype.kind == "i" and abs(draws.astype(float)).max() > 2**53:
            raise _refusal(dist, "its values pass 2**53, where floats skip integers")
        if distributions.is_a(dist, "levy_stable_frozen"):
            # SciPy's cdf cuts off the tails too, so no check would show the fault.
            raise _refusal(dist, "SciPy's quantiles of this family cut off its tails")
        self.dtype = draws.dtype

        # Variables that differ only in location and scale share one table.
        self.standard, self.loc, self.scale = distributions.standard_form(dist)
        self.family = type(getattr(self.standard, "dist", self.standard)).__name__
        self.shapes = [np.asarray(x, float) for x in getattr(self.standard, "args", ())]
        self.table: Spline | Steps | None = None
        if self.family in OF_NORMALS:
            return
        self.table_shape = np.shape(self.standard.support()[0])
        if not distributions.has_cdf(dist):  # a table could not be checked
            return
        if distributions.is_discrete(dist):
            self.table = Steps(self.standard, self.table_shape)
        elif CELLS * math.prod(self.table_shape) <= MAX_ENTRIES:
            # A density may reject arrays or overflow, and SciPy's numerical inversion
            # may fail. Without a spline, SciPy's own quantiles are used.
            with suppress(ArithmeticError, RuntimeError, TypeError, ValueError):
                self.table = Spline(self.standard, self.table_shape)
        self._check_quartiles(draws.shape[1:])

    def __call__(self, z: Floats) -> NDArray[Any]:
        if isinstance(self.law, Empirical):
            return self.law.ppf(ndtr(z))
        if self.is_risk:
            return self.law.of_normals(z)
        x = self._quantiles(z)
        if distributions.is_circular(self.law):
            low, _ = distributions.support(self.law)
            x = (x - low) % math.tau + low
        return x.astype(self.dtype, copy=False)

    def of_uniforms(self, u: Floats) -> NDArray[Any]:
        """Give the quantiles at the uniforms `u`, through normals only if needed."""
        if isinstance(self.law, Empirical) or self.is_risk:
            return self.law.ppf(u)
        if self.family in OF_UNIFORMS:
            x = OF_UNIFORMS[self.family](u, *self.shapes)
        elif isinstance(self.table, Steps):
            x = self.table.of_uniforms(u)
            if np.isnan(x).any():
                return self(ndtri(u))
        else:
            return self(ndtri(u))
        return (self.loc + self.scale * x).astype(self.dtype, copy=False)

    @np.errstate(all="ignore")
    def _quantiles(self, z: Floats) -> Floats:
        if self.family in OF_NORMALS:
            return self.loc + self.scale * OF_NORMALS[self.family](z, *self.shapes)
        x = np.full(z.shape, np.nan)
        if self.table:
            step = max(BLOCK // math.prod(z.shape[1:]), 1)
            for start in range(0, len(z), step):
                x[start : start + step] = self.table(z[start : start + step])
        if (missing := np.isnan(x)).any():
            # With array parameters, SciPy must be given all the variables of a draw.
            rows = missing.any(axis=tuple(range(-len(self.table_shape), 0)))
            x[missing] = exact_quantiles(self.standard, z[rows])[missing[rows]]
            if np.isnan(x).any():
                raise _refusal(self.law, "SciPy gave NaN as a quantile")
            if self.dtype.kind == "i":  # a huge count must not overflow an integer
                x = x.clip(-(2**62), 2**62)
        return self.loc + self.scale * x

    def _check_quartiles(self, shape: tuple[int, ...]) -> None:
        """Refuse a distribution unless its quartiles agree with its cdf."""
        u = np.multiply.outer([0.25, 0.5, 0.75], np.ones(shape))
        x = self._quantiles(ndtri(u))
        # At a jump in the cdf, u lies between its values just below x and just above.
        gap = ERROR * (x[-1] - x[0]) + 4 * np.spacing(abs(x))
        below = self.law.cdf(x - 1 if isinstance(self.table, Steps) else x - gap)
        above = self.law.cdf(x + gap)
        if ((below > u + DISAGREEMENT) | (above < u - DISAGREEMENT)).any():
            raise _refusal(self.law, "SciPy's quantiles contradict its cdf")


class Spline:
    """A cubic Hermite spline of x = F⁻¹(Φ(z)), whose slope is φ(z) / f(x).

    Each cell is fitted only to its own two ends, so a kink or a gap in the distribution
    affects no other cell.
    """

    def __init__(self, dist: Any, shape: tuple[int, ...]) -> None:
        self.width = width = 2 * REACH / CELLS
        z = np.linspace(-REACH, REACH, CELLS + 1).reshape(-1, *[1] * len(shape))
        x = _knots(dist, ndtr(z))
        slopes = _normal_density(z) / dist.pdf(x) * width
        spline = scipy.interpolate.CubicHermiteSpline(
            np.arange(CELLS + 1), np.nan_to_num(x), np.nan_to_num(slopes, posinf=0)
        )

        # A cubic's error is largest at the midpoint of its cell.
        middles = z[:-1] + width / 2
        errors = dist.cdf(spline(np.arange(CELLS) + 0.5)) - ndtr(middles)
        trusted = abs(errors) <= ERROR * _normal_density(middles)
        cubics = np.where(trusted, spline.c, np.nan).reshape(4, CELLS, -1)

        # An extra cell at each end gives NaN for every z beyond the spline's range.
        cubics = np.pad(cubics, [(0, 0), (1, 1), (0, 0)], constant_values=np.nan)
        self.coefficients = cubics.transpose(0, 2, 1).reshape(4, -1)
        self.starts = (CELLS + 2) * np.arange(math.prod(shape)).reshape(shape)

    def __call__(self, z: Floats) -> Floats:
        place = (z / self.width + (CELLS / 2 + 1)).clip(0, CELLS + 1)
        cell = place.astype(np.intp)
        place -= cell
        cell += self.starts
        x = self.coefficients[0].take(cell)
        for coefficient in self.coefficients[1:]:  # Horner's rule
            x *= place
            x += coefficient.take(cell)
        return x


def _knots(dist: Any, u: Floats) -> Floats:
    """Give the quantiles at the increasing probabilities `u`."""
    if u.ndim > 1 or not distributions.lacks(dist, "_ppf"):
        return distributions.quantiles(dist, u)
    # SciPy has no formula, and would search for each quantile in turn.
    from scipy.stats.sampling import NumericalInversePolynomial  # slow to import

    low, median, high = dist.ppf([u[0], 0.5, u[-1]])
    inverse = NumericalInversePolynomial(
        dist, center=median, domain=(low, high), u_resolution=1e-13
    )
    return inverse.ppf((u - u[0]) / (u[-1] - u[0]))


def _normal_density(z: Floats) -> Floats:
    return np.exp(-(z**2) / 2) / math.sqrt(2 * math.pi)


class Steps:
    """A discrete distribution's values, and the cumulative probability of each."""

    def __init__(self, dist: Any, shape: tuple[int, ...]) -> None:
        listed = getattr(dist, "dist", dist)
        if hasattr(listed, "xk"):  # from rv_discrete(values=...), with any spacing
            values, cdf = np.r_[np.nan, listed.xk], np.r_[0, listed.pk.cumsum()]
        else:
            values, cdf = _whole_numbers(dist)

        # The table leaves out the two far tails, and gives NaN for them.
        values[0] = np.nan
        values = np.insert(values, len(values), np.nan, axis=0)
        cdf = np.insert(cdf.clip(ndtr(-FAR), ndtr(FAR)), len(cdf), 1, axis=0)

        # Add 2j to the probabilities of variable j, so that all the variables can be
        # looked up in one sorted array.
        self.starts = 2.0 * np.arange(math.prod(shape)).reshape(shape)
        self.values = np.moveaxis(values, 0, -1).ravel()
        self.cdf = np.moveaxis(cdf + self.starts, 0, -1).ravel()
        # A guide table avoids most binary searches. It divides u into equal slots, and
        # stores the index of the answer at the start of each slot.
        self.slots = min(SLOTS_PER_VALUE * len(cdf), MAX_SLOTS)
        marks = np.arange(self.cdf[-1] * self.slots + 1) / self.slots
        self.guide = self.cdf.searchsorted(marks)

    def __call__(self, z: Floats) -> Floats:
        return self.of_uniforms(ndtr(z))

    def of_uniforms(self, u: Floats) -> Floats:
        """Give the smallest value whose cumulative probability is at least `u`."""
        u = u + self.starts
        index = self.guide.take((u * self.slots).astype(np.intp))
        later = self.cdf.take(index) < u
        index[later] = self.cdf.searchsorted(u[later])
        return self.values.take(index)


def _whole_numbers(dist: Any) -> tuple[Floats, Floats]:
    """Give the whole numbers that hold nearly all of the probability, and their cdf."""
    draws = distributions.draw(dist, np.random.default_rng(0), EXAMPLE_DRAWS)
    lowest, highest = dist.support()
    low, high = draws.min(axis=0) - 1.0, draws.max(axis=0) + 1.0
    max_length = min(MAX_VALUES, MAX_ENTRIES // draws[0].size)
    while True:  # widen the range of the draws until both tails beyond it are small
        width = np.max(high - low)
        first, last = dist.cdf([low, high])
        is_short = first > ndtr(-FAR), last < ndtr(FAR)
        if width >= max_length or not np.any(is_short):
            break
        low = np.maximum(low - width * is_short[0], lowest - 1)
        high = np.minimum(high + 2 * width * is_short[1], highest)

    values = np.add.outer(np.arange(min(width, max_length) + 1), low)
    if not distributions.lacks(dist, "_cdf"):
        return values, dist.cdf(values)
    if is_short[1].any():  # SciPy's sum for a far quantile could exhaust the memory
        raise _refusal(dist, "SciPy must add up its long tail one value at a time")
    masses = dist.pmf(values)
    masses[0] = first
    return values, masses.cumsum(axis=0)


def _refusal(dist: Any, cause: str) -> ValueError:
    return ValueError(
        "A design, a correlation or rare_probability needs the quantiles of "
        f"{describe(dist)}, but {cause}. Use plain independent draws, or replace this "
        "distribution with a similar one."
    )
