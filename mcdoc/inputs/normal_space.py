"""Write the inputs as a function of independent standard normals."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from mcdoc._checks import Floats
from mcdoc._engine.model import Values
from mcdoc.inputs import distributions
from mcdoc.inputs.joint import Joint, as_joint
from mcdoc.inputs.mixture import Mixture
from mcdoc.inputs.quantiles import QuantileMap
from mcdoc.inputs.samplers import Inputs, is_sampler

Map = Callable[[Floats], NDArray[Any]]


class NormalSpace:
    """A map from rows of `dimension` standard normals to draws of the inputs.

    A univariate input uses one column, through its quantile function. A multivariate
    normal uses a column for each of its variables, and a constant uses no column.
    `user` names the feature that needs the map, for error messages.
    """

    def __init__(self, inputs: Inputs, user: str) -> None:
        if is_sampler(inputs):
            raise _unmappable(
                user, "a Mixture" if isinstance(inputs, Mixture) else "a function"
            )
        joint = as_joint("inputs", inputs)
        self.names, self.copula = joint.names, joint.copula
        examples = Joint(joint.laws)(np.random.default_rng(0), 2)
        self.maps: dict[Any, Map] = {}
        self.direct: dict[Any, Map] = {}  # the maps that can start from uniforms
        self.columns, self.shapes, end = {}, {}, 0
        for (name, dist), x in zip(joint.items(), examples, strict=True):
            shape = x.shape[1:]
            if distributions.is_constant(dist):
                self.maps[name], shape = partial(_repeat, x[:1]), (0,)
            elif self.copula and name in self.copula.maps:
                self.maps[name] = self.copula.maps[name]
            else:
                self.maps[name] = f = _map_for(dist, user)
                if isinstance(f, QuantileMap):
                    self.direct[name] = f.of_uniforms
            self.columns[name] = slice(end, end := end + math.prod(shape))
            self.shapes[name] = shape
        self.dimension = max(end, 1)  # a design needs a column, even if nothing varies

    def __call__(self, z: Floats) -> Values:
        """Give one array for each input, of the shape and type that it draws."""
        return self._apply(self.maps, self._blocks(z))

    def of_uniforms(self, u: Floats) -> Values:
        """Give the inputs from uniforms, converting to normals only where needed."""
        blocks = self._blocks(u)
        normals = {k: ndtri(x) for k, x in blocks.items() if k not in self.direct}
        return self._apply(self.maps | self.direct, blocks | normals)

    def _blocks(self, z: Floats) -> dict[Any, Floats]:
        return {
            name: z[:, columns].reshape(len(z), *self.shapes[name])
            for name, columns in self.columns.items()
        }

    def _apply(self, maps: dict[Any, Map], blocks: dict[Any, Floats]) -> Values:
        if self.copula:
            blocks |= self.copula.correlate([blocks[name] for name in self.copula.maps])
        return tuple(f(blocks[name]) for name, f in maps.items())


def _map_for(dist: Any, user: str) -> Map:
    if distributions.is_a(dist, "multivariate_normal_frozen"):
        root = distributions.cholesky(dist)
        if root is None:
            eigenvalues, eigenvectors = np.linalg.eigh(dist.cov)
            root = eigenvectors * np.sqrt(np.maximum(eigenvalues, 0)) @ eigenvectors.T
        return lambda z: (dist.mean + z.reshape(len(z), -1) @ root.T).reshape(z.shape)
    if not distributions.is_univariate(dist):
        raise _unmappable(user, type(dist).__name__.removesuffix("_frozen"))
    return QuantileMap(dist)


def _repeat(row: NDArray[Any], z: Floats) -> NDArray[Any]:
    return row.repeat(len(z), axis=0)


def _unmappable(user: str, got: str) -> TypeError:
    return TypeError(
        f"{user} chooses the random numbers itself, so inputs must be univariate SciPy "
        "distributions or multivariate normals, alone, in a list or in a dict; got "
        f"{got}. Make the underlying independent random numbers your inputs, such as "
        "stats.norm(np.zeros(12)) or [stats.uniform(), stats.uniform()]. Then build "
        "your variables from them inside your function, for example with "
        "stats.gamma(shape).ppf(u)."
    )
