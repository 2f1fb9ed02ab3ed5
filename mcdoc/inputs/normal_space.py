"""Write the inputs as a function of independent standard normals."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from mcdoc._checks import Floats
from mcdoc._engine.model import Values
from mcdoc.inputs import distributions
from mcdoc.inputs.quantiles import from_normals, is_univariate
from mcdoc.inputs.samplers import Inputs, as_laws, draw_independent


class NormalSpace:
    """A map from rows of `dimension` standard normals to draws of the inputs.

    Each univariate input takes one column, by its quantile function. A multivariate
    normal takes one for each of its variables. `user` names what needs the map.
    """

    def __init__(self, inputs: Inputs, user: str) -> None:
        self.root = getattr(inputs, "root", None)  # of the normals' correlations
        inputs = list(inputs.values()) if isinstance(inputs, Mapping) else inputs
        if callable(inputs) and not distributions.is_law(inputs):
            raise _unmappable(user, "a function")
        laws = as_laws("inputs", inputs)
        trial = draw_independent(laws, np.random.default_rng(0), 2)
        self.maps = [_map_for(law, user) for law in laws]
        self.examples = [part[0:1] for part in trial]
        self.ends = np.cumsum([example.size for example in self.examples])
        self.dimension = int(self.ends[-1])

    def __call__(self, z: Floats) -> Values:
        """Give one array for each input, of the shape and type that it draws."""
        blocks = np.split(
            z if self.root is None else z @ self.root, self.ends[:-1], axis=1
        )
        return tuple(
            f(block.reshape(len(z), *like.shape[1:])).astype(like.dtype, copy=False)
            for f, block, like in zip(self.maps, blocks, self.examples, strict=True)
        )


def _map_for(law: Any, user: str) -> Callable[[Floats], Floats]:
    if distributions.is_a(law, "multivariate_normal_frozen"):
        root = distributions.cholesky(law)
        if root is None:
            sizes, axes = np.linalg.eigh(law.cov)
            root = axes * np.sqrt(np.maximum(sizes, 0)) @ axes.T
        return lambda z: (law.mean + z.reshape(len(z), -1) @ root.T).reshape(z.shape)
    if not is_univariate(law):
        raise _unmappable(user, type(law).__name__.removesuffix("_frozen"))
    normal = distributions.is_a(getattr(law, "dist", law), "norm_gen", "Normal")
    if normal and distributions.constants(law) is None:
        mean = law.mean()  # a quantile function would take ten times as long
        sd = law.std() if hasattr(law, "std") else law.standard_deviation()
        return lambda z: mean + sd * z
    return partial(from_normals, law)


def _unmappable(user: str, got: str) -> TypeError:
    return TypeError(
        f"{user} chooses the random numbers itself, so inputs must be univariate SciPy "
        f"distributions or multivariate normals, alone or in a list; got {got}. Give "
        "the independent sources as inputs, such as stats.norm(np.zeros(12)) or "
        "[stats.uniform(), stats.uniform()], and build the variables from them in your "
        "function, for instance by stats.gamma(shape).ppf(u)."
    )
