"""The joint distribution of the inputs, from a distribution, a list or a dict."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcdoc import _checks
from mcdoc._engine.model import Values
from mcdoc.inputs import distributions
from mcdoc.inputs.copula import Copula
from mcdoc.inputs.laws import empirical


@dataclass(frozen=True)
class Joint:
    """The inputs' distributions, which are independent unless `copula` joins them."""

    laws: tuple[Any, ...]
    names: tuple[str, ...] = ()
    copula: Copula | None = None

    def __call__(self, rng: np.random.Generator, size: int) -> Values:
        """Draw the correlated inputs and then each other input, from one generator."""
        joined = self.copula.draw(rng, size) if self.copula else {}
        return tuple(
            joined[name]
            if name in joined
            else checked(distributions.draw(dist, rng, size), size)
            for name, dist in self.items()
        )

    def items(self) -> list[tuple[Any, Any]]:
        """Pair each distribution with its name, or else its position, from 1."""
        return list(
            zip(self.names or range(1, len(self.laws) + 1), self.laws, strict=True)
        )

    def log_density(self, values: Values) -> _checks.Floats:
        """Give the log of the joint density, or mass, at each draw."""
        return distributions.log_density(self.laws, values) + self.log_copula(values)

    def log_copula(self, values: Values) -> Any:
        """Give the term that the correlations add to the log density."""
        if not self.copula:
            return 0
        return self.copula.log_density(dict(zip(self.names, values, strict=True)))


def as_joint(name: str, inputs: Any, also: str = "", alone: bool = False) -> Joint:
    """Check the argument called `name`, and convert it to a `Joint`.

    `also` is text for the error message, naming other types that the caller accepts. A
    list of only numbers is far more likely to be data than constants, so it is refused
    unless `alone` is true. A number is always accepted in a dict, or in a list that
    also contains a distribution.
    """
    if isinstance(joint := getattr(inputs, "joint", inputs), Joint):
        return joint
    if isinstance(inputs, Mapping) and inputs:
        if not all(isinstance(key, str) for key in inputs):
            raise TypeError(
                f"The keys of {name} must be the names of your function's arguments, "
                f"as text; got {_checks.show(list(inputs))}."
            )
        dists = (
            as_distribution(f"{name}[{key!r}]", dist) for key, dist in inputs.items()
        )
        return Joint(tuple(dists), tuple(inputs))
    parts = inputs if isinstance(inputs, list | tuple) else [inputs]
    if not (parts and (alone or any(map(distributions.is_distribution, parts)))):
        raise TypeError(
            f"{name} must be a SciPy distribution such as stats.norm(), a list or a "
            f"dict of them{also}; got {_checks.show(inputs)}. To draw from a column of "
            "data, use mcdoc.empirical(column). For results that you already have, see "
            "mcdoc.Sample."
        )
    place = "{}[{}]" if parts is inputs else "{}"
    return Joint(
        tuple(as_distribution(place.format(name, i), x) for i, x in enumerate(parts))
    )


def is_number(value: Any) -> bool:
    """Say whether this is one number or boolean, of any type."""
    is_array = isinstance(value, np.ndarray | np.generic)
    return isinstance(value[()] if is_array else value, Number | np.bool_)


def as_distribution(name: str, dist: Any) -> Any:
    """Check one input. A constant becomes an empirical distribution of one value."""
    if len(getattr(dist, "xk", ())) == 1:  # an rv_discrete with only one value
        dist = dist.xk[0]
    if is_number(dist):
        if dist != dist or np.iscomplexobj(dist):
            raise ValueError(
                f"{name} must be a real number, got {dist}. Is it missing?"
            )
        return empirical([dist])
    if not distributions.is_distribution(dist):
        advice = "To draw from a column of data, use mcdoc.empirical(column)."
        if isinstance(dist, str):
            advice = (
                "That is text: convert it with float(), or move it out of the inputs "
                "and into your function."
            )
        raise TypeError(
            f"{name} must be a SciPy distribution such as stats.norm(), or a number; "
            f"got {_checks.show(dist)}. {advice}"
        )
    distributions.check_frozen(name, dist)
    return dist


def checked(drawn: Any, size: int, may_pad: bool = False) -> NDArray[Any]:
    """Refuse draws of the wrong shape, or with a value missing."""
    array = np.asarray(drawn)
    if array.shape[:1] != (size,):
        raise ValueError(
            f"inputs must give one row for each draw: asked for {size}, it gave shape "
            f"{array.shape}. Pass size= to each call that draws random numbers. Return "
            "several variables as a tuple of arrays."
        )
    needs_numbers = array.dtype.kind in "fc" and not (may_pad and array.ndim > 1)
    if np.ma.is_masked(drawn) or (needs_numbers and np.isnan(array).any()):
        raise ValueError(
            "inputs gave NaN or a masked value, which would silently count as a miss. "
            "Check the parameters of the distribution, or the arithmetic in your "
            "sampler. For a result such as 'never', return np.inf."
        )
    if array.dtype == object and any(x is None or np.any(x != x) for x in array.flat):
        raise ValueError(
            "inputs gave None or NaN as a draw. Is a return statement missing?"
        )
    return array
