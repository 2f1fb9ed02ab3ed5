"""Choose a Gaussian copula's parameter so that two inputs have a given correlation.

An input's *score* is the quantity that is correlated. For Pearson's correlation, the
score is the input's value. For Spearman's, it is the midrank, P(X < x) + P(X = x) / 2.
Either score is a function of the input's underlying normal z.

Standardise the two scores, and expand each in the orthonormal Hermite polynomials of
its z, with the coefficients a and b. If the normals have the correlation rho, Mehler's
formula gives the correlation of the scores:

    r(rho) = sum over k >= 1 of a[k] * b[k] * rho**k

See Xiao and Zhou (2019), "Matching a correlation coefficient by a Gaussian copula",
Communications in Statistics - Theory and Methods 48(7), 1728-1747.
"""

import math
from collections.abc import Mapping
from itertools import combinations

import numpy as np
import scipy
from scipy.special import ndtr, ndtri

from mcdoc._checks import Floats
from mcdoc.inputs.quantiles import QuantileMap
from mcdoc.inputs.tails import FAR

# The series and the grid were tuned on pairs of Bernoulli inputs, whose series converge
# most slowly. The error in r is then at most 0.0025 for events with a probability above
# 0.01, and 0.007 for rarer events.
TERMS = 2000
# All the terms beyond TERMS are approximated by this even power and the next odd power.
LAST_POWER = 4 * TERMS
FINE, COARSE = 0.002, 0.01  # the spacing of the grid of z, within FAR and beyond it
GRID_END = 8  # the largest |z| on the grid
# Ties are ignored if they remove less than this fraction of the variance of the ranks.
FEW_TIES = 1e-4
# A tail is too heavy for Pearson's correlation if the outcomes with |z| > 7 make up 1%
# of the variance. A t distribution passes with 2.5 degrees of freedom, but not 2.3.
HEAVY_BEYOND, HEAVY_SHARE = 7, 0.01

# The midpoints of the grid's cells, and the probability of each cell.
_EDGES = np.r_[np.arange(0, FAR, FINE), np.arange(FAR, GRID_END, COARSE), GRID_END]
_HALF, _MASSES = (_EDGES[:-1] + _EDGES[1:]) / 2, -np.diff(ndtr(-_EDGES))
GRID, WEIGHTS = np.r_[-_HALF[::-1], _HALF], np.r_[_MASSES[::-1], _MASSES]
POWERS = np.r_[1 : TERMS + 1, LAST_POWER, LAST_POWER + 1]


class Curve:
    """Two inputs' correlation r, as a function of their normals' correlation rho.

    This base class is for ``kind="copula"``, where r = rho.
    """

    def correlation(self, rho: float) -> float:
        """Give the inputs' correlation."""
        return rho

    def rho(self, r: float) -> float:
        """Give the normals' correlation that comes nearest to giving `r`."""
        return r


class NoTies(Curve):
    """Spearman's correlation of inputs with no ties is (6 / π) arcsin(rho / 2)."""

    def correlation(self, rho: float) -> float:
        return 6 / math.pi * math.asin(rho / 2)

    def rho(self, r: float) -> float:
        return 2 * math.sin(math.pi * r / 6)


class Series(Curve):
    """The correlation of any two standardised `scores`, by Mehler's formula."""

    def __init__(self, scores: Floats, coefficients: Floats) -> None:
        # The extreme correlations can be computed directly. At rho = 1 the two normals
        # are equal, and at rho = -1 one is the negative of the other.
        largest = WEIGHTS @ (scores[0] * scores[1])
        smallest = WEIGHTS @ (scores[0] * scores[1, ::-1])
        # Two extra terms, one even and one odd, make the series exact at rho = ±1.
        terms = coefficients[0] * coefficients[1]
        even = (largest + smallest) / 2 - terms[1::2].sum()
        odd = (largest - smallest) / 2 - terms[::2].sum()
        self.terms = np.append(terms, [even, odd])

    def correlation(self, rho: float) -> float:
        # Skip the powers of rho below exp(-37), or about 1e-16. They add nothing, and
        # are slow to compute.
        count = POWERS.searchsorted(37 / (1 - abs(rho))) if abs(rho) < 1 else None
        return float(self.terms[:count] @ rho ** POWERS[:count])

    def rho(self, r: float) -> float:
        if r == 0:
            return 0
        end = math.copysign(1, r)
        if abs(r) >= abs(self.correlation(end)):
            return end
        return scipy.optimize.brentq(lambda rho: self.correlation(rho) - r, 0, end)


def curves(maps: Mapping[str, QuantileMap], kind: str) -> dict[tuple[int, int], Curve]:
    """Give the curve of each pair of inputs i < j, for this kind of correlation."""
    pairs = list(combinations(range(len(maps)), 2))
    if kind == "copula":
        return dict.fromkeys(pairs, Curve())
    if kind == "pearson":
        needs_series = [True] * len(maps)
        scores = [_values(name, quantiles) for name, quantiles in maps.items()]
    else:
        needs_series = [_has_ties(quantiles) for quantiles in maps.values()]
        if not any(needs_series):
            return dict.fromkeys(pairs, NoTies())
        scores = [
            _midranks(quantiles(GRID)) if has_ties else ndtr(GRID)
            for quantiles, has_ties in zip(maps.values(), needs_series, strict=True)
        ]
    standard = np.array([_standardised(*x) for x in zip(maps, scores, strict=True)])
    coefficients = _hermite_coefficients(standard)
    return {
        (i, j): Series(standard[[i, j]], coefficients[[i, j]])
        if needs_series[i] or needs_series[j]
        else NoTies()
        for i, j in pairs
    }


def _has_ties(quantiles: QuantileMap) -> bool:
    """Say whether an input has enough ties to change a rank correlation.

    Ties at values with the probabilities p reduce the variance of the ranks by the
    fraction sum(p**3).
    """
    x = quantiles(ndtri(np.linspace(0, 1, 1001)[1:-1]))
    _, counts = np.unique(x, return_counts=True)
    return bool(np.sum((counts / len(x)) ** 3) > FEW_TIES)


def _midranks(x: Floats) -> Floats:
    """Give P(X < x) + P(X = x) / 2, for an input's values on the grid."""
    _, which = np.unique(x, return_inverse=True)
    masses = np.bincount(which, WEIGHTS)
    return (masses.cumsum() - masses / 2)[which]


@np.errstate(all="ignore")
def _values(name: str, quantiles: QuantileMap) -> Floats:
    """Give an input's values on the grid. Refuse it if its tails are too heavy."""
    x = quantiles(GRID).astype(float)
    variances = WEIGHTS * (x - WEIGHTS @ x) ** 2
    share = variances[abs(GRID) > HEAVY_BEYOND].sum() / variances.sum()
    if np.ptp(x) != 0 and not share < HEAVY_SHARE:
        raise ValueError(
            f"Pearson's correlation needs a finite variance. The variance of {name!r} "
            "is infinite, or depends on outcomes too rare for any run to draw. Use "
            'kind="rank", with rank correlations.'
        )
    return x


def _standardised(name: str, score: Floats) -> Floats:
    """Shift and scale a score to have mean 0 and variance 1."""
    if np.ptp(score) == 0:
        raise ValueError(
            f"{name!r} almost always takes one value, so it can have no correlation. "
            "Remove it from correlations."
        )
    centred = score - WEIGHTS @ score
    return centred / np.sqrt(WEIGHTS @ centred**2)


def _hermite_coefficients(scores: Floats) -> Floats:
    """Give E[score(Z) h_k(Z)] for k = 1 to TERMS, with a row for each score."""
    coefficients = np.empty((len(scores), TERMS))
    before, current = WEIGHTS, GRID * WEIGHTS  # h_0 and h_1, times the weights
    for k in range(1, TERMS + 1):
        coefficients[:, k - 1] = scores @ current
        following = (GRID * current - math.sqrt(k) * before) / math.sqrt(k + 1)
        before, current = current, following
    return coefficients
