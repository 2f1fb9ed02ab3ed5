"""The Gaussian copula with given rank correlations."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from mcdoc._checks import Floats
from mcdoc.inputs import distributions
from mcdoc.inputs.quantiles import QuantileMap

ROUNDING = 1e-9  # an eigenvalue so near to 0 is 0
NIL = -100  # a log density that counts for nothing


class Copula:
    """Named laws, each drawn as its own quantile of one of some correlated normals."""

    def __init__(self, laws: Mapping[str, Any], ranks: Floats) -> None:
        if not _is_possible(ranks):
            raise ValueError(_describe_clash(list(laws), ranks))
        self.maps = {name: QuantileMap(law) for name, law in laws.items()}
        # At the edge of what is possible, no normals have these ranks. Go towards the
        # ranks' own matrix, which is valid, and at most 0.02 away.
        path = np.linspace(2 * np.sin(np.pi * ranks / 6), ranks, 11)
        self.sizes, self.axes = np.linalg.eigh(next(filter(_is_possible, path)))
        self.root = self.axes * np.sqrt(self.sizes.clip(0)) @ self.axes.T

    def correlate(self, z: ArrayLike) -> dict[str, Floats]:
        """Give each law's normals, from a row of independent ones for each."""
        return dict(zip(self.maps, self.root @ np.asarray(z), strict=True))

    def draw(self, rng: np.random.Generator, size: int) -> dict[str, NDArray[Any]]:
        """Make `size` draws of each law."""
        normals = self.correlate(rng.standard_normal((len(self.maps), size)))
        return {name: self.maps[name](z) for name, z in normals.items()}

    @np.errstate(all="ignore")
    def log_density(self, values: Mapping[str, NDArray[Any]]) -> Floats:
        """Give the log of the joint density over the product of the laws' own."""
        if self.sizes[0] < ROUNDING:
            raise ValueError(
                f"These correlations fix one of {list(self.maps)} by the others, so "
                "they have no joint density to weigh by. Use mcdoc.rare_probability, "
                "or work that input out in event."
            )
        z = np.array([self._normals(name, values[name]) for name in self.maps])
        squares = (1 / self.sizes - 1) @ (self.axes.T @ z) ** 2
        logs = -(squares + np.log(self.sizes).sum()) / 2
        return np.where(np.isinf(z).any(axis=0), -np.inf, logs)

    def _normals(self, name: str, x: NDArray[Any]) -> Floats:
        """Undo a quantile. It is infinite where the law has no mass; NaN if unknown."""
        law = self.maps[name].law
        if distributions.is_discrete(law) or distributions.is_circular(law):
            raise ValueError(
                f"{name!r} is correlated, and is discrete or wraps round a circle. So "
                "its value does not fix the copula's normal, and there is no formula "
                "for a weight. Use mcdoc.rare_probability, which needs none."
            )
        below, above = law.cdf(x), distributions.sf(law, x)
        z = scipy.special.ndtri(np.minimum(below, above).clip(0)) * np.sign(
            above - below
        )
        lost = np.flatnonzero(np.isinf(z))  # outside the support, or by rounding
        z[lost[law.logpdf(x[lost]) > NIL]] = np.nan
        return z


def _is_possible(matrix: Floats) -> bool:
    return np.linalg.eigvalsh(matrix)[0] > -ROUNDING


def _describe_clash(names: list[str], ranks: Floats) -> str:
    """Name a set of inputs that clash, with none to spare, and a cure."""
    # Drop each input that the clash can do without, the least involved first.
    kept = list(range(len(names)))
    for i in abs(np.linalg.eigh(ranks)[1][:, 0]).argsort():
        rest = [j for j in kept if j != i]
        kept = kept if _is_possible(ranks[np.ix_(rest, rest)]) else rest
    # The weakest pair may be one that was left out. The others confine it to where
    # its partial correlation is from -1 to 1.
    i, j = pair = min(combinations(kept, 2), key=lambda pair: abs(ranks[pair]))
    rest = [k for k in kept if k not in pair]
    cross = ranks[np.ix_(pair, rest)]
    explained = cross @ np.linalg.pinv(ranks[np.ix_(rest, rest)]) @ cross.T
    room = np.sqrt(abs(np.prod(1 - np.diag(explained)))) + ROUNDING
    low = np.ceil(1000 * (explained[0, 1] - room)) / 1000
    high = np.floor(1000 * (explained[0, 1] + room)) / 1000
    cure = (
        f"from {low + 0:g} to {high:g}" if low < high else f"of {explained[0, 1]:.9g}"
    )
    return (
        f"No inputs can have those correlations among {[names[k] for k in kept]}. "
        f"Weaken them, or give {names[i], names[j]} a correlation {cure}. It is now "
        f"{ranks[pair]:g}{'' if ranks[pair] else ', as for any pair that is left out'}."
    )
