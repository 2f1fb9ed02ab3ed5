"""Map standard normals to a univariate law, by its quantile function."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from mcdoc._checks import Floats
from mcdoc.inputs import densities, distributions, stable
from mcdoc.inputs.laws import Empirical
from mcdoc.inputs.steps import Steps
from mcdoc.inputs.tables import FAR, TAIL_ERROR, Polynomials, Quantiles

ROWS_FOR_A_TABLE = 256  # in a chunk; a few such take as many quantiles as a fit
SEARCHED_TOGETHER = 16  # for fewer quantiles, SciPy's search for each is quicker
TRIAL_DRAWS = 32  # which show where a law lies
STEEP = 1e-30  # a law whose trial draws span this ratio is fitted by its logs
CHEAP = "uniform_gen", "expon_gen", "triang_gen"  # their formulas beat any table
MONOTONE = "MonotonicTransformedDistribution", "ShiftedScaledDistribution"
LEAST_TAIL = 1e-300  # that is asked for; any less would soon underflow
LEAST_DISCRETE_TAIL = 1e-14  # for less, SciPy's search for 1 - tail may never end


class QuantileMap:
    """A map from standard normals to a univariate law, with a row for each draw.

    Many rows are read from a table. A few are left to SciPy, if it has a formula. That
    depends on the size of each call alone, so the draws are the same on any worker.
    """

    @np.errstate(all="ignore")
    def __init__(self, law: Any) -> None:
        law = stable.in_s0(law) if stable.is_stable(law) else law
        draws = distributions.draw(law, np.random.default_rng(0), TRIAL_DRAWS)
        self.law, self.shape, self.dtype = law, draws.shape[1:], draws.dtype
        self.fixed = distributions.constants(law)
        self.normal = None  # its mean and SD, since it needs no quantiles
        self.table: Callable[[Floats], Floats] | None = None
        self.inverse: Quantiles | None = None
        if isinstance(law, Empirical):
            return
        self.ends = [np.ravel(end) for end in law.support()]
        logs = not self.ends[0].any() and draws.min() < STEEP * draws.max()
        self.fit = partial(Polynomials, columns=draws[0].size, logs=logs)
        is_normal = distributions.is_a(getattr(law, "dist", law), "norm_gen", "Normal")
        if is_normal and self.fixed is None:
            sd = law.std() if hasattr(law, "std") else law.standard_deviation()
            self.normal = law.mean(), sd
        elif distributions.is_discrete(law):
            self.table = Steps(law, draws.astype(float))
        elif _has_no_formula(law) and self.fixed is None:
            self.inverse = densities.by_density(law, self.shape)
            self.table = self.fit(self.inverse) if self.inverse else None
        self.fewest_rows = 0 if self.table else ROWS_FOR_A_TABLE

    @np.errstate(all="ignore")
    def __call__(self, z: Floats) -> NDArray[Any]:
        if self.normal:
            return self.normal[0] + self.normal[1] * z
        if isinstance(self.law, Empirical):
            return self.law.ppf(ndtr(z))
        columns = z.reshape(len(z), math.prod(self.shape))
        if len(z) < self.fewest_rows:
            x = self._exact(columns, np.full(columns.shape, True))
        else:
            self.table = self.table or self.fit(self._exact)
            x = self.table(columns)
            x.clip(*self.ends, out=x)  # which rounding could pass
            for quantiles in self.inverse, self._exact:
                if quantiles and (missing := np.isnan(x)).any():
                    rows = np.unique(missing.nonzero()[0])
                    x[missing] = quantiles(columns[rows], missing[rows])[missing[rows]]
        if np.isnan(x).any():
            raise ValueError(
                f"SciPy gave NaN as a quantile of {self.law}. Check its "
                "parameters, or use plain independent draws."
            )
        if distributions.is_circular(self.law):
            x = (x - (low := distributions.support(self.law)[0])) % math.tau + low
        return x.reshape(z.shape).astype(self.dtype, copy=False)

    def of_uniforms(self, u: Floats) -> NDArray[Any]:
        """Do the same for uniforms, with no turn through normals where that is slow."""
        law = self.law
        if isinstance(law, Empirical):
            return law.ppf(u)
        if type(law) is scipy.stats.Uniform:
            return law.a + (law.b - law.a) * u
        if type(getattr(law, "dist", None)).__name__ in CHEAP:
            shapes, loc, scale = distributions.parameters(law)
            return np.add(loc, law.dist._ppf(u, *map(np.asarray, shapes)) * scale)
        if isinstance(self.table, Steps):
            x = self.table.of_uniforms(u.reshape(len(u), -1)).clip(*self.ends)
            if not np.isnan(x).any():
                return x.reshape(u.shape).astype(self.dtype)
        return self(ndtri(u))

    def _exact(self, columns: Floats, wanted: NDArray[np.bool_]) -> Floats:
        """Give the `wanted` quantiles, as far out as SciPy knows the law's tails."""
        # A column has its own parameters, so its wanted values are packed at its top.
        j, i = wanted.T.nonzero()
        places = np.arange(len(j)) - j.searchsorted(j), j
        packed = np.zeros((places[0].max(initial=0) + 1, columns.shape[1]))
        packed[places] = columns[i, j]
        x = _quantiles(self.law, z := packed.reshape(len(packed), *self.shape))
        for side in (-1, 1):
            if (rows := (side * packed > FAR).any(axis=1)).any():
                x[rows] = _far_out(self.law, side, z[rows], x[rows])
        if self.fixed is not None:
            x = np.where(np.isnan(self.fixed), x, self.fixed)
        found = np.empty(columns.shape)
        found[i, j] = x.reshape(packed.shape)[places]
        return found


def _has_no_formula(law: Any) -> bool:
    """Say whether SciPy finds each quantile of a continuous law by a search."""
    while distributions.is_a(law, *MONOTONE):
        law = law._dist
    if hasattr(law, "icdf"):
        return not (hasattr(law, "_overrides") and law._overrides("_icdf_formula"))
    has_own_search = distributions.is_a(getattr(law, "dist", law), "norminvgauss_gen")
    return has_own_search or distributions.lacks(law, "_ppf")


def _searched(law: Any, u: Floats) -> Floats:
    """Solve cdf(x) = u for all u at once, where SciPy's ppf takes them one by one."""
    from scipy.optimize.elementwise import bracket_root, find_root  # slow to import

    def gap(x: Floats, u: Floats, *shapes: Floats) -> Floats:
        return family.cdf(x, *shapes) - u

    frozen = law if hasattr(law, "dist") else law()
    family = frozen.dist
    shapes, loc, scale = distributions.parameters(frozen)
    args, start = (u, *shapes), family.support(*shapes)[0]
    bracket = bracket_root(gap, -1, 1, factor=10, args=args).bracket
    x = find_root(gap, bracket, args=args, tolerances={"xatol": family.xtol}).x
    return loc + scale * np.where(x < start + family.xtol, start, x)  # it may have mass


def _quantiles(law: Any, z: Floats) -> Floats:
    is_many = z.size >= SEARCHED_TOGETHER and abs(z).max() <= FAR
    if is_many and distributions.lacks(law, "_ppf"):
        with suppress(ArithmeticError, TypeError, ValueError):  # it may take no arrays
            if not np.isnan(x := _searched(law, ndtr(z))).any():
                return x
    lower, upper = (law.icdf, law.iccdf) if hasattr(law, "icdf") else (law.ppf, law.isf)
    least = LEAST_DISCRETE_TAIL if distributions.is_discrete(law) else LEAST_TAIL
    tail = np.maximum(ndtr(-abs(z)), least)
    if z.ndim > 1:  # array parameters must stay with their columns
        return np.where(z < 0, lower(tail), upper(tail))
    return np.piecewise(tail, [z < 0], [lower, upper])


def _far_out(law: Any, side: int, z: Floats, x: Floats) -> Floats:
    """Keep each quantile `x` that leaves the right tail, and bisect for the others."""
    tail = np.maximum(ndtr(-abs(z)), LEAST_TAIL)
    leaves, step = partial(_beyond, law, side), int(distributions.is_discrete(law))
    right = (left := leaves(x)) <= tail * (1 + TAIL_ERROR)
    right &= (leaves(x - side) if step else left) >= tail * (1 - TAIL_ERROR)
    right |= side * z <= FAR  # a row may hold nearer values
    if not (step or right.all()):  # if it is the tail that errs, the density vouches
        on = z + TAIL_ERROR / z  # a step that should pass about that share of the tail
        mass = side * (_quantiles(law, on) - x) * law.pdf(x)
        right |= abs(mass / (tail - ndtr(-abs(on))) - 1) < 10 * TAIL_ERROR
    if right.all():
        return x
    sds = np.multiply.outer([0, side * FAR], np.ones(z.shape[1:]))
    median, start = side * _quantiles(law, sds)  # a lower tail is mirrored
    low, high = start - step, np.where(right, start - step, np.inf)
    while True:
        jump = np.where(np.isinf(high), low - median + 2 * step, (high - low) / 2)
        middle = low + (np.floor(jump) if step else jump)
        if not (active := (low < middle) & (middle < high)).any():
            return np.where(right, x, side * (high if step else low))
        short = leaves(side * middle) > tail
        low = np.where(active & short, middle, low)
        high = np.where(active & ~short, middle, high)


def _beyond(law: Any, side: int, x: Floats) -> Floats:
    """The chance of a draw beyond `x`; 0 if it does not fall as the density says."""
    discrete = distributions.is_discrete(law)
    chance = law.cdf if side < 0 else partial(distributions.sf, law)
    tail = chance(edge := x - (discrete and side < 0))
    # Step over the next mass, or 1% of the tail. The noise of 1 - cdf will not match.
    mass = law.pmf(x + side) if discrete else tail / 100
    fall = tail - chance(edge + side * (1 if discrete else mass / law.pdf(x)))
    return np.where(abs(fall - mass) <= mass / 2, tail, 0)
