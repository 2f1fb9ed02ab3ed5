"""The Gaussian copula that gives a set of inputs the requested correlations."""

from bisect import bisect_left
from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from mcdoc._checks import Floats
from mcdoc.inputs import distributions, matching
from mcdoc.inputs.quantiles import QuantileMap

KINDS = {
    "rank": "rank correlation",
    "pearson": "Pearson correlation",
    "copula": "copula correlation",
}
# `Correlated` promises each correlation to within 0.01. This much of that error may be
# spent on adjusting the matrix to make it valid, which allows for correlations that
# were rounded to two decimals. The rest covers the error of the series in `matching`.
TOLERANCE = 0.0075
ROUNDING = 1e-9  # An eigenvalue this close to 0 is treated as 0.
NEGLIGIBLE_LOG_DENSITY = -100  # A log density below this is treated as a density of 0.

Curves = dict[tuple[int, int], matching.Curve]


class Copula:
    """Named distributions F, each drawn as F⁻¹(Φ(z)) from correlated normals z."""

    def __init__(self, dists: Mapping[str, Any], wanted: Floats, kind: str) -> None:
        self.maps = {name: QuantileMap(dist) for name, dist in dists.items()}
        names, curves = list(dists), matching.curves(self.maps, kind)
        for (i, j), curve in curves.items():
            _check_range((names[i], names[j]), wanted[i, j], curve, kind)
        self.has_ties = any(isinstance(x, matching.Series) for x in curves.values())
        matrix = _valid_matrix(wanted, curves)
        if matrix is None:
            raise ValueError(_describe_conflict(names, wanted, curves))
        # These are the eigenvalues, the eigenvectors and the matrix's square root.
        self.sizes, self.axes = np.linalg.eigh(matrix)
        self.root = self.axes * np.sqrt(self.sizes.clip(0)) @ self.axes.T

    def correlate(self, z: ArrayLike) -> dict[str, Floats]:
        """Correlate independent standard normals `z`, with a row for each input."""
        return dict(zip(self.maps, self.root @ np.asarray(z), strict=True))

    def draw(self, rng: np.random.Generator, size: int) -> dict[str, NDArray[Any]]:
        """Make `size` draws of each input."""
        normals = self.correlate(rng.standard_normal((len(self.maps), size)))
        return {name: self.maps[name](z) for name, z in normals.items()}

    @np.errstate(all="ignore")
    def log_density(self, values: Mapping[str, NDArray[Any]]) -> Floats:
        """Give the copula's log density: log(joint density / product of marginals)."""
        if self.sizes[0] < ROUNDING:
            raise ValueError(
                f"With these correlations, one of {list(self.maps)} is determined by "
                "the others, so there is no joint density for importance weights. Use "
                "mcdoc.rare_probability, or compute that input from the others inside "
                "your event function."
            )
        z = np.array([self._normals(name, values[name]) for name in self.maps])
        squares = (1 / self.sizes - 1) @ (self.axes.T @ z) ** 2
        logs = -(squares + np.log(self.sizes).sum()) / 2
        return np.where(np.isinf(z).any(axis=0), -np.inf, logs)

    def _normals(self, name: str, x: NDArray[Any]) -> Floats:
        """Give z = Φ⁻¹(F(x)), the normal that corresponds to each value `x`.

        It is infinite outside the support, and NaN where rounding has lost the tail.
        """
        dist = self.maps[name].law
        if distributions.has_ties(dist) or distributions.is_circular(dist):
            raise ValueError(
                f"{name!r} is correlated, and has ties or is a circular distribution. "
                "Its value does not determine the copula's underlying normal, so an "
                "importance weight cannot be computed. Use mcdoc.rare_probability, "
                "which does not need the inputs' density."
            )
        below, above = dist.cdf(x), distributions.sf(dist, x)
        z = scipy.special.ndtri(np.minimum(below, above).clip(0)) * np.sign(
            above - below
        )
        lost = np.flatnonzero(np.isinf(z))  # outside the support, or by rounding
        z[lost[dist.logpdf(x[lost]) > NEGLIGIBLE_LOG_DENSITY]] = np.nan
        return z


def _check_range(
    pair: tuple[str, str], r: float, curve: matching.Curve, kind: str
) -> None:
    """Refuse a correlation that no two inputs with these distributions can have."""
    lowest, highest = curve.correlation(-1), curve.correlation(1)
    if not lowest - TOLERANCE <= r <= highest + TOLERANCE:
        raise ValueError(
            f"With their distributions, {pair} cannot have a {KINDS[kind]} of {r:g}. "
            f"The smallest possible is {lowest:.3g} and the largest is {highest:.3g}. "
            'Give a correlation in that range. Or pass kind="copula", so that every '
            "number is the correlation of the underlying normals, which may be from -1 "
            "to 1."
        )


def _pair_by_pair(wanted: Floats, curves: Curves) -> Floats:
    """Give the normals' correlation for each pair alone. The matrix may be invalid."""
    matrix = np.eye(len(wanted))
    for (i, j), curve in curves.items():
        matrix[i, j] = matrix[j, i] = curve.rho(wanted[i, j])
    return matrix


def _valid_matrix(wanted: Floats, curves: Curves) -> Floats | None:
    """Find a valid matrix for the normals that gives the `wanted` correlations."""
    exact = _pair_by_pair(wanted, curves)
    if _is_valid(exact):
        return exact

    # The exact matrix may be only slightly invalid, so try two nearby matrices. One is
    # the first valid matrix on the straight line from `exact` to `wanted`. The other is
    # `exact` with its negative eigenvalues set to 0, rescaled to a unit diagonal.
    on_the_way = next(filter(_is_valid, np.linspace(exact, wanted, 11)), None)
    eigenvalues, eigenvectors = np.linalg.eigh(exact)
    root = eigenvectors * np.sqrt(eigenvalues.clip(0))
    root /= np.linalg.norm(root, axis=1, keepdims=True)
    for matrix in on_the_way, root @ root.T:
        if matrix is not None and all(
            abs(curve.correlation(matrix[pair]) - wanted[pair]) <= TOLERANCE
            for pair, curve in curves.items()
        ):
            return matrix
    return None


def _is_valid(matrix: Floats) -> bool:
    """Say whether a correlation matrix is valid, that is, positive semidefinite."""
    return np.linalg.eigvalsh(matrix)[0] > -ROUNDING


def _describe_conflict(names: list[str], wanted: Floats, curves: Curves) -> str:
    """Name a minimal set of inputs whose correlations conflict, and suggest fixes."""
    # Drop an input if the others still conflict without it. Start with the inputs that
    # contribute least to the eigenvector of the most negative eigenvalue.
    matrix, kept = _pair_by_pair(wanted, curves), list(range(len(names)))
    for i in abs(np.linalg.eigh(matrix)[1][:, 0]).argsort():
        rest = [j for j in kept if j != i]
        kept = kept if _is_valid(matrix[np.ix_(rest, rest)]) else rest

    def is_too_strong(percent: int) -> bool:
        return not _is_valid(_pair_by_pair(wanted * percent / 100, curves))

    factor = (bisect_left(range(100), True, key=is_too_strong) - 1) / 100
    message = (
        "A Gaussian copula cannot give all those correlations among "
        f"{[names[k] for k in kept]}. Multiply every correlation by {factor:g} or less."
    )

    # Suggest a range for the weakest correlation, which the user may have forgotten.
    i, j = pair = min(combinations(kept, 2), key=lambda pair: abs(wanted[pair]))
    if limits := _valid_range(pair, matrix):
        low, high = (round(curves[pair].correlation(rho), 3) + 0 for rho in limits)
        left_out = "" if wanted[pair] else ", as for any pair that is left out"
        message += (
            f" Or give {names[i], names[j]} a correlation from {low:g} to {high:g}. "
            f"It is now {wanted[pair]:g}{left_out}."
        )
    return message


def _valid_range(pair: tuple[int, int], matrix: Floats) -> tuple[float, float] | None:
    """Give the range of one entry for which the whole matrix is valid, or else None.

    In that range, the pair's partial correlation given all other inputs is in [-1, 1].
    """
    rest = [k for k in range(len(matrix)) if k not in pair]
    cross = matrix[np.ix_(pair, rest)]
    explained = cross @ np.linalg.pinv(matrix[np.ix_(rest, rest)]) @ cross.T
    centred = matrix.copy()
    centred[pair] = centred[pair[::-1]] = centre = explained[0, 1]
    if not _is_valid(centred):
        return None
    half_width = np.sqrt(abs(np.prod(1 - np.diag(explained))))
    return centre - half_width, centre + half_width
