"""Quantiles from a density, for the laws whose quantiles SciPy finds by a search.

That search takes milliseconds. Here the density is fitted by a polynomial in each of
many intervals, or panels, and the integral of those is quick to invert.
"""

import copy
import warnings
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
import scipy
from numpy.polynomial import Chebyshev, Polynomial
from numpy.polynomial.chebyshev import chebvander
from scipy.special import ndtr

from mcdoc._checks import Floats
from mcdoc.inputs import distributions
from mcdoc.inputs.tables import FAR, MASS_ERROR, NO_MASS, Quantiles

PANEL_ERROR = MASS_ERROR / 100
# These were tuned for speed on SciPy's families and on mixtures. Most need no split,
# and a jump in the density needs nearly all.
DEGREE, MOST_PARTS, SPLITS, MOST_TO_SPLIT = 11, 64, 8, 64
MARKING_DRAWS = 8, 1024  # each adds a panel; few at first, as a density may be slow

# Chebyshev's points in a panel, kept just inside its ends, where a density may jump.
NODES = (1 - np.cos(np.linspace(0, np.pi, DEGREE + 1)) * (1 - 1e-9)) / 2
FIT = np.linalg.inv(chebvander(2 * NODES - 1, DEGREE)).T  # to a Chebyshev series
POWERS = np.zeros_like(FIT)  # from such a series to a power series
for k, row in enumerate(POWERS):
    row[: k + 1] = Chebyshev.basis(k, [0, 1]).convert(kind=Polynomial).coef
AREAS = POWERS @ (1 / np.arange(1, DEGREE + 2))  # and to its integral


def by_density(law: Any, shape: tuple[int, ...]) -> Quantiles | None:
    """Invert a law whose draws have this shape, if each variable's density allows."""
    # Variables that differ only in location and scale share their standard form's fit.
    shapes, loc, scale = _parameters(law)
    columns, inverses = defaultdict(list), []
    for j, (_, *form) in enumerate(np.broadcast(np.empty(shape), *shapes)):
        columns[tuple(form)].append(j)
    for parameters, js in columns.items():
        if not (inverse := _by_one_density(_with_parameters(law, parameters))):
            return None
        inverses.append((js, inverse))

    def quantiles(z: Floats, wanted: Any) -> Floats:
        x = np.full(z.shape, np.nan)
        for js, inverse in inverses:
            if wanted[:, js].any():
                x[:, js] = inverse(z[:, js], wanted[:, js])
        return (loc + scale * x.reshape(len(z), *shape)).reshape(z.shape)

    return quantiles


def _parameters(law: Any) -> tuple[Iterable[Any], Any, Any]:
    """Give a law's other parameters, and any location and scale that split off."""
    if not hasattr(law, "dist"):
        return getattr(law, "_original_parameters", {}).values(), 0, 1
    shapes, loc, scale = distributions.parameters(law)
    if distributions.lacks(law, "pdf"):
        return shapes, loc, scale
    return (*shapes, loc, scale), 0, 1  # its own pdf may use them in another way


def _with_parameters(law: Any, parameters: tuple[Any, ...]) -> Any:
    """Copy a law of either of SciPy's interfaces, with these as its parameters."""
    law = copy.copy(law)
    if hasattr(law, "dist"):
        law.args, law.kwds = parameters, {}
        if distributions.is_a(law.dist, "irwinhall_gen"):
            # Its density is this spline, which SciPy builds anew for every point.
            knots = np.arange(parameters[0] + 1)
            law.pdf = scipy.interpolate.BSpline.basis_element(knots)
    elif parameters:
        names = law._original_parameters
        law._update_parameters(**dict(zip(names, parameters, strict=True)))
    return law


def _by_one_density(law: Any) -> Quantiles | None:
    """Invert the integral of a density, if that comes to 1."""
    is_slow = distributions.lacks(law, "_rvs")  # each draw is a search too
    for size in MARKING_DRAWS[: 1 if is_slow else None]:
        draws = distributions.draw(law, np.random.default_rng(0), size)
        try:
            with warnings.catch_warnings(action="ignore"):  # about points so far out
                edges, fits = _fitted(law, _first_edges(law, draws))
        except (ArithmeticError, TypeError, ValueError):  # it may take no arrays
            return None
        if abs((fits @ AREAS).sum() - 1) < MASS_ERROR:  # or a peak lies between nodes
            return _inverse(edges, fits)
    return None


def _inverse(edges: Floats, fits: Floats) -> Quantiles:
    """Solve for t, which counts the panels, since their widths may differ vastly."""
    places = np.arange(len(edges))
    pdf = scipy.interpolate.PPoly((fits @ POWERS).T[::-1], places)
    grid = np.linspace(0, places[-1], 8 * places[-1] + 1)
    below = (cdf := pdf.antiderivative())(grid)

    def quantiles(z: Floats, wanted: Any) -> Floats:
        x, wanted = np.full(z.shape, np.nan), wanted & (abs(z) <= FAR)
        t = np.interp(u := ndtr(z[wanted]) * below[-1], below, grid)
        for _ in range(12):  # Newton's method
            gap, slope = cdf(t) - u, pdf(t)
            if (settled := abs(gap) <= 1e-15 * (u + slope * t)).all():
                break
            t = (t - gap / slope).clip(0, grid[-1])
        x[wanted] = np.where(settled, np.interp(t, places, edges), np.nan)
        return x

    return quantiles


def _first_edges(law: Any, draws: Floats) -> Floats:
    """Let the draws mark the peaks. Widen into each tail, and narrow into each end."""
    centre, spread, ends = np.median(draws), np.ptp(draws), law.support()
    if distributions.is_circular(law):  # its support is one turn
        return np.linspace(*distributions.support(law), len(draws))
    small, large = spread * 4.0 ** np.arange(-100, 0), spread * 2.0 ** np.arange(64)
    away = np.concatenate([small, large, -small, -large])
    x = np.r_[ends[0] + small, centre + large, ends[1] - small, centre - large]
    inside = (ends[0] < x) & (x < ends[1])
    x = np.append(x[inside][law.pdf(x[inside]) * abs(away[inside]) > NO_MASS], draws)
    beyond = 2 * x.min() - centre - spread, 2 * x.max() - centre + spread
    kinks = np.round(draws)  # a standard form's tend to be at whole numbers
    return np.unique(np.r_[x, np.r_[beyond, kinks].clip(*ends)])


def _fitted(law: Any, edges: Floats) -> tuple[Floats, Floats]:
    """Split panels until a polynomial fits. Give their edges, and their mass's fits."""
    starts, widths, done = edges[:-1], np.diff(edges), []
    for split in range(SPLITS + 1):
        density = law.pdf(starts[:, None] + widths[:, None] * NODES)
        fits = np.nan_to_num(density * widths[:, None], posinf=0) @ FIT
        again = abs(fits[:, -2:]).sum(axis=1) > PANEL_ERROR
        again &= split < SPLITS and again.sum() <= MOST_TO_SPLIT
        done.append(np.column_stack([starts, fits])[~again])
        if not again.any():
            break
        parts = min(4 ** (split + 1), MOST_PARTS)
        widths = np.repeat(widths[again] / parts, parts)
        starts = starts[again].repeat(parts) + widths * (np.arange(len(widths)) % parts)
    panels = np.vstack(done)
    panels = panels[panels[:, 0].argsort()]
    return np.append(panels[:, 0], edges[-1]), panels[:, 1:]
