"""Named inputs with rank correlations, by a Gaussian copula."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mcdoc import _checks
from mcdoc._engine.model import Values
from mcdoc.inputs.normal_space import NormalSpace


class Correlated(dict[str, Any]):
    """A dict of inputs, with rank correlations among them.

    Normals with the correlation 2 sin(πr/6) have the rank correlation r, and each input
    is its own quantile of one. Ties make a discrete input's a little weaker.

    Parameters
    ----------
    inputs : dict
        A univariate SciPy distribution for each of your function's arguments.
    correlations : dict
        The rank correlation of each pair of names. Other pairs have none.

    Examples
    --------
    >>> import mcdoc
    >>> from scipy import stats
    >>> ranks = {"a": stats.uniform(), "b": stats.uniform()}
    >>> inputs = mcdoc.Correlated(ranks, {("a", "b"): 0.6})
    >>> run = mcdoc.expectation(lambda a, b: 12 * a * b - 3, inputs, draws=10**6, rng=1)
    >>> print(f"{run.estimate:.1f}")
    0.6
    """

    def __init__(
        self, inputs: Mapping[str, Any], correlations: Mapping[tuple[str, str], float]
    ) -> None:
        super().__init__(inputs)
        self.space, matrix = NormalSpace(inputs, "Correlated"), np.eye(len(self))
        if self.space.dimension != len(self):
            raise ValueError("Each input of Correlated must be one number a draw.")
        for pair, r in correlations.items():
            if not isinstance(pair, tuple) or len({*pair} & {*self}) != 2:
                raise ValueError(f"{pair!r} must be a pair of the names {list(self)}.")
            if (
                abs(_checks.number(str(pair), r)) > 1
                or correlations.get(pair[::-1], r) != r
            ):
                raise ValueError(
                    f"{pair} needs one correlation, from -1 to 1; got {r}."
                )
            i, j = map(list(self).index, pair)
            matrix[i, j] = matrix[j, i] = 2 * np.sin(np.pi * r / 6)
        sizes, axes = np.linalg.eigh(matrix)
        if sizes[0] < -1e-9:
            names = [
                x for x, part in zip(self, axes[:, 0], strict=True) if abs(part) > 1e-6
            ]
            raise ValueError(
                f"No Gaussian copula has those correlations among {names}."
            )
        self.root = self.space.root = axes * np.sqrt(sizes.clip(0)) @ axes.T

    def __call__(self, rng: np.random.Generator, size: int) -> Values:
        """Make `size` independent draws."""
        return self.space(rng.standard_normal((size, len(self))))
