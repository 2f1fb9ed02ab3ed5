"""Rare failures with known probabilities, for the tests and the benchmark.

Each answer is computed here, by formula or quadrature. `STANDARD` holds the usual
problems of structural reliability, and `HARD` those made to defeat a search.
"""

from collections.abc import Callable
from itertools import pairwise
from math import sqrt
from typing import Any, NamedTuple

import numpy as np
from scipy import integrate, linalg, stats
from scipy.special import ndtr

import mcdoc
from mcdoc._checks import Floats

Z = stats.norm()


class Problem(NamedTuple):
    """The first two arguments of `rare_probability`, and P(margin < 0)."""

    margin: Callable[..., Floats]
    inputs: Any
    exact: float


def normals(count: int) -> Any:
    """Independent standard normals, as one input with a column each."""
    return stats.norm(np.zeros(count))


def mean_of(given: Callable[[Floats], Floats], *kinks: float) -> float:
    """Integrate a conditional probability over a standard normal, between its kinks."""
    edges = sorted([*range(-12, 13, 2), *kinks])

    def term(z: Floats) -> Floats:
        return Z.pdf(z) * given(z)

    return float(sum(integrate.fixed_quad(term, *x, n=200)[0] for x in pairwise(edges)))


def either(*chances: float) -> float:
    """The chance of at least one of some independent events."""
    return float(-np.expm1(np.log1p(-np.array(chances)).sum()))


def four_branches(a: Floats, b: Floats) -> Floats:
    """A series system: two curved ways to fail, and two straight ones."""
    curved = 3 + 0.1 * (a - b) ** 2 - abs(a + b) / sqrt(2)
    return np.minimum(curved, 7 / sqrt(2) - abs(a - b))


def shaft(x: Floats) -> Floats:
    """The distance from the clearance to the nearer of its limits."""
    clearance = x[:, 0] - x[:, 1]
    return np.minimum(clearance - 0.020, 0.080 - clearance)


def wrong_way(a: Floats, b: Floats) -> Floats:
    """Falls fastest towards b = 5, though nearly all the failures have a > 4."""
    first = np.where(a > 3.5, 4 - a, 0.85 - 0.1 * a)
    return np.minimum(first, np.where(b > 2, 0.5 - 0.1 * b, 2.3 - b))


FIT = mcdoc.problems.shaft_fit()
STRENGTH, LOAD = stats.lognorm(0.1, scale=300), stats.gumbel_r(100, 12)
SHARED = 0.5 * np.eye(5) + 0.5  # five normals, each two with correlation 0.5
OBLIQUE = linalg.hadamard(16)[:, :8] / 4  # directions at right angles, along no axis

STANDARD = {
    "Plane, 10 inputs": Problem(
        lambda x: 5 * sqrt(10) - x.sum(axis=1), normals(10), ndtr(-5)
    ),
    "Four hyperbolas": Problem(
        lambda a, b: 12.5 - abs(a * b),
        [Z, Z],
        mean_of(lambda a: 2 * ndtr(-12.5 / abs(a))),
    ),
    "Product": Problem(
        lambda a, b: a * b - 146.14,
        [stats.norm(78064, 11710), stats.norm(0.0104, 0.00156)],
        mean_of(
            lambda z: ndtr(
                (146.14 - 0.0104 * (a := 78064 + 11710 * z)) / (0.00156 * abs(a))
            ),
            -78064 / 11710,
        ),
    ),
    "Four branches": Problem(
        four_branches,
        [Z, Z],
        mean_of(
            lambda v: np.where(abs(v) > 3.5, 1, 2 * ndtr(-3 - 0.2 * v**2)), -3.5, 3.5
        ),
    ),
    "Gumbel load": Problem(
        lambda strength, load: strength - load,
        [STRENGTH, LOAD],
        mean_of(lambda z: LOAD.sf(300 * np.exp(0.1 * z))),
    ),
    "Shaft in a bore": Problem(shaft, FIT.inputs, FIT.exact),
}

HARD = {
    "Wrong way first": Problem(wrong_way, [Z, Z], either(ndtr(-4), ndtr(-5))),
    "Hidden cliff, 10 inputs": Problem(
        lambda x: np.where(x[:, 0] > 4.8, -1, 5 - x[:, 1]),
        normals(10),
        either(ndtr(-4.8), ndtr(-5)),
    ),
    "Unequal regions and scales": Problem(
        lambda a, b, c: np.minimum.reduce([100 * (4.5 - a), 5 + b, (5.4 - c) / 100]),
        [Z, Z, Z],
        either(ndtr(-4.5), ndtr(-5), ndtr(-5.4)),
    ),
    "Twenty regions": Problem(
        lambda x: 5 - abs(x).max(axis=1), normals(10), either(*[2 * ndtr(-5)] * 10)
    ),
    "Outside a sphere": Problem(
        lambda x: 36 - (x**2).sum(axis=1), normals(5), stats.chi2.sf(36, 5)
    ),
    "Small island": Problem(
        lambda a, b: np.hypot(a - 3, b - 3) - 0.1,
        [Z, Z],
        stats.ncx2.cdf(0.01, 2, 18),
    ),
    "Correlated, all must fail": Problem(
        lambda x: 3 - x.min(axis=1),
        stats.multivariate_normal(np.zeros(5), SHARED),
        mean_of(lambda z: ndtr(z - 3 * sqrt(2)) ** 5),
    ),
    "Twenty exponentials": Problem(
        lambda x: x.sum(axis=1) - 5, stats.expon(np.zeros(20)), stats.gamma.cdf(5, 20)
    ),
    "Heavy tails": Problem(
        lambda a, b: 1e6 - a - b, [stats.cauchy()] * 2, stats.cauchy.sf(1e6, scale=2)
    ),
    "Rippled": Problem(
        lambda a, b: 4.5 - a + 0.3 * np.sin(40 * b),
        [Z, Z],
        mean_of(lambda b: ndtr(-4.5 - 0.3 * np.sin(40 * b))),
    ),
    "Staircase": Problem(lambda a, b: np.floor(7 - a - b), [Z, Z], ndtr(-7 / sqrt(2))),
    "Counts": Problem(
        lambda a, b: 20 - a - b,
        [stats.poisson(2), stats.poisson(3)],
        stats.poisson.sf(20, 5),
    ),
    "Not rare": Problem(lambda a, b: 1 - a - b, [Z, Z], ndtr(-1 / sqrt(2))),
    "One in fifty": Problem(lambda x: 2 - x, Z, ndtr(-2)),
    "Very rare": Problem(lambda a, b: 12 - a - b, [Z, Z], ndtr(-12 / sqrt(2))),
    "Plane, 100 inputs": Problem(lambda x: 50 - x.sum(axis=1), normals(100), ndtr(-5)),
    "Two planes, 100 inputs": Problem(
        lambda x: 45 - abs(x.sum(axis=1)), normals(100), 2 * ndtr(-4.5)
    ),
    "Paraboloid, 100 inputs": Problem(
        lambda x: 0.1 * (x[:, 1:] ** 2).sum(axis=1) - 4.5 - x[:, 0],
        normals(100),
        mean_of(lambda z: stats.chi2.cdf(45 + 10 * z, 99)),
    ),
    "A hundred regions": Problem(
        lambda x: 5 - x.max(axis=1), normals(100), either(*[ndtr(-5)] * 100)
    ),
    "Dot product, 40 inputs": Problem(
        lambda x: 25 - (x[:, :20] * x[:, 20:]).sum(axis=1),
        normals(40),
        mean_of(lambda z: ndtr(-25 / np.sqrt(stats.chi2.isf(ndtr(-z), 20) + 1e-9))),
    ),
    "Rare jump, 51 inputs": Problem(
        lambda x, jumps: 5 - x.sum(axis=1) / sqrt(50) - 6 * jumps,
        [normals(50), stats.bernoulli(1e-6)],
        (1 - 1e-6) * ndtr(-5) + 1e-6 * ndtr(1),
    ),
    "One heavy tail, 51 inputs": Problem(
        lambda x, t: 5 - x.sum(axis=1) / sqrt(50) - 0.05 * t,
        [normals(50), stats.t(4)],
        mean_of(lambda z: stats.t.sf((5 - z) / 0.05, 4), 4.5, 5, 5.5),
    ),
    "Ten in series": Problem(
        lambda x: 4.5 - x.max(axis=1), normals(10), either(*[ndtr(-4.5)] * 10)
    ),
    "Fifty in series, unequal scales": Problem(
        lambda x: (np.linspace(1, 10, 50) * (4.5 - x)).min(axis=1),
        normals(50),
        either(*[ndtr(-4.5)] * 50),
    ),
    "Eight oblique planes in series": Problem(
        lambda x: (np.arange(1, 9) * (4.5 - x @ OBLIQUE)).min(axis=1),
        normals(16),
        either(*[ndtr(-4.5)] * 8),
    ),
    "Oblique cliff": Problem(
        lambda x: np.where(x @ OBLIQUE[:, 0] > 4.6, -1, 4.8 - x @ OBLIQUE[:, 1]),
        normals(16),
        either(ndtr(-4.6), ndtr(-4.8)),
    ),
    "Bowl, 21 inputs": Problem(
        lambda x: 6.5 - x[:, 0] - 0.05 * (x[:, 1:] ** 2).sum(axis=1),
        normals(21),
        mean_of(lambda z: stats.chi2.sf((6.5 - z) / 0.05, 20), 6.5),
    ),
}
