"""Write the inputs as a function of independent standard normals."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.special import ndtr

from mcdoc import _checks
from mcdoc._engine.model import Values
from mcdoc.inputs import distributions
from mcdoc.inputs.samplers import Inputs, as_laws, draw_independent


class NormalSpace:
    """A map from rows of `dimension` standard normals to draws of the inputs.

    Each univariate input takes one column, by its quantile function. A multivariate
    normal takes one for each of its variables. `user` names what needs the map.
    """

    def __init__(self, inputs: Inputs, user: str) -> None:
        if callable(inputs) and not distributions.is_law(inputs):
            raise _unmappable(user, "a function")
        laws = as_laws("inputs", inputs)
        trial = draw_independent(laws, np.random.default_rng(0), 2)
        self.maps = [_map_for(law, user) for law in laws]
        self.examples = [part[0:1] for part in trial]
        self.ends = np.cumsum([example.size for example in self.examples])
        self.dimension = int(self.ends[-1])

    def __call__(self, z: _checks.Floats) -> Values:
        """Give one array for each input, of the shape and type that it draws."""
        blocks = np.split(z, self.ends[:-1], axis=1)
        return tuple(
            to_input(block.reshape(len(z), *like.shape[1:])).astype(
                like.dtype, copy=False
            )
            for to_input, block, like in zip(
                self.maps, blocks, self.examples, strict=True
            )
        )


def is_univariate(law: Any) -> bool:
    """Say whether a law has a quantile function."""
    return hasattr(law, "icdf") or distributions.is_a(law, "rv_frozen", "rv_generic")


def from_normals(law: Any, z: _checks.Floats) -> _checks.Floats:
    """Map standard normals to a univariate law, accurately far into both tails."""
    lower, upper = (law.icdf, law.iccdf) if hasattr(law, "icdf") else (law.ppf, law.isf)
    tail = np.maximum(ndtr(-abs(z)), 1e-300)
    if np.ndim(law.support()[0]):  # array parameters must stay with their columns
        x = np.where(z < 0, lower(tail), upper(tail))
    else:
        x, below = np.empty(z.shape), z < 0
        x[below], x[~below] = lower(tail[below]), upper(tail[~below])
    if (lost := ~np.isfinite(x) & (abs(z) > 8)).any():
        # Some quantile functions work from 1 - tail, which rounds to 1.
        x = np.where(lost, from_normals(law, z.clip(-8, 8)), x)
        x = np.where(lost & (z > 0), _beyond(law, x, tail), x)
    if distributions.is_circular(law):
        return (x + math.pi) % (2 * math.pi) - math.pi
    return x


def _beyond(law: Any, start: _checks.Floats, tail: _checks.Floats) -> _checks.Floats:
    """Find the least value from `start` up that leaves at most `tail`, by bisection."""
    survival = law.ccdf if hasattr(law, "ccdf") else law.sf
    low, high = start, start + 100 * (abs(start) + 1)
    for _ in range(50):
        middle = (low + high) / 2
        far = survival(middle) <= tail
        low, high = np.where(far, low, middle), np.where(far, middle, high)
    return np.round(high) if distributions.is_discrete(law) else high


def _map_for(law: Any, user: str) -> Callable[[_checks.Floats], _checks.Floats]:
    if distributions.is_a(law, "multivariate_normal_frozen"):
        root = distributions.cholesky(law)
        if root is None:
            sizes, axes = np.linalg.eigh(law.cov)
            root = axes * np.sqrt(np.maximum(sizes, 0)) @ axes.T
        return lambda z: (law.mean + z.reshape(len(z), -1) @ root.T).reshape(z.shape)
    if not is_univariate(law):
        raise _unmappable(user, type(law).__name__.removesuffix("_frozen"))
    if distributions.is_a(getattr(law, "dist", law), "norm_gen", "Normal"):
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
