"""Named inputs with correlations."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from mcdoc import _checks
from mcdoc._engine.model import Values
from mcdoc.inputs import correlation_table, distributions
from mcdoc.inputs.copula import KINDS, Copula
from mcdoc.inputs.joint import as_joint

if TYPE_CHECKING:
    import pandas as pd

Pairs = Mapping[tuple[str, str], float]


class Correlated(Mapping[str, Any]):
    """Named inputs with correlations among them, joined by a Gaussian copula.

    Use it in place of a dict of independent inputs. Each input keeps its own
    distribution, and each pair gets the correlation that you give, to within 0.01. This
    holds for discrete inputs too.

    A *Gaussian copula* draws correlated standard normals z. It turns each z into an
    input by x = F⁻¹(Φ(z)), where F is that input's distribution function and Φ is the
    normal's. If no Gaussian copula can give your correlations, a ValueError says what
    to change.

    You can look up an input by name, as in a dict, but you cannot assign to it. To
    replace or add inputs, write ``inputs | {"name": other}``, which makes a new
    `Correlated` and keeps the correlations. An input that is replaced by a number loses
    its correlations. ``{**inputs}``, ``dict(inputs)`` and ``inputs.keys()`` raise a
    TypeError, because a plain dict would silently lose the correlations.

    Parameters
    ----------
    inputs : dict
        A distribution or a number for each of your function's arguments, by name. An
        input that has a correlation must be a univariate distribution.
    correlations : dict or DataFrame
        The correlation of each pair of names, such as ``{("a", "b"): 0.6}``. Or a
        square table whose rows and columns are labelled with the names, in which you
        may fill only one triangle. A pair that is left out, or whose cells are empty,
        has a correlation of 0.
    kind : {"rank", "pearson", "copula"}
        Which kind of correlation your numbers are. "rank" is Spearman's correlation, in
        which tied values get their average rank. "pearson" is the ordinary correlation
        of the values, which needs finite variances. "copula" is the correlation of the
        underlying normals z; the inputs' own correlation is then usually weaker.

    Examples
    --------
    Two events each have a probability of p = 0.1. With a correlation of r = 0.6, the
    probability that both happen is p² + r p(1 − p) = 0.064.

    >>> import mcdoc
    >>> from scipy import stats
    >>> events = {"flood": stats.bernoulli(0.1), "delay": stats.bernoulli(0.1)}
    >>> inputs = mcdoc.Correlated(events, {("flood", "delay"): 0.6})
    >>> both = mcdoc.probability(
    ...     lambda flood, delay: flood + delay == 2, inputs, draws=4_000_000, rng=1
    ... )
    >>> print(f"{both.estimate:.3f}")
    0.064
    """

    _inputs: dict[str, Any]
    _correlations: dict[tuple[str, str], float]
    _kind: str

    def __init__(
        self,
        inputs: Mapping[str, Any],
        correlations: "Pairs | pd.DataFrame",
        kind: str = "rank",
    ) -> None:
        _checks.choice("kind", kind, KINDS)
        if not isinstance(inputs, Mapping):
            raise TypeError(
                'inputs must be a dict, such as {"a": stats.norm(), "b": '
                f"stats.expon()}}; got {_checks.show(inputs)}."
            )
        self._inputs, self._kind = dict(inputs.items()), kind
        joint = as_joint("inputs", self._inputs)
        pairs = _checked_pairs(correlations, joint.names)
        self._correlations = _merged(inputs, pairs, kind)

        pairs = {pair: r for pair, r in self._correlations.items() if r}
        paired = {name for pair in pairs for name in pair}
        dists = {
            name: _checked_marginal(name, x)
            for name, x in joint.items()
            if name in paired
        }
        wanted = np.eye(len(dists))
        for pair, r in pairs.items():
            i, j = map(list(dists).index, pair)
            wanted[i, j] = wanted[j, i] = r
        self.joint = replace(
            joint, copula=Copula(dists, wanted, kind) if dists else None
        )

    def __call__(self, rng: np.random.Generator, size: int) -> Values:
        """Make `size` independent draws."""
        return self.joint(rng, size)

    def __getitem__(self, name: str) -> Any:
        return self._inputs[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._inputs)

    def __len__(self) -> int:
        return len(self._inputs)

    def keys(self) -> NoReturn:
        """Raise a TypeError, since a copy into a dict would lose the correlations.

        For the names of the inputs, use ``list(inputs)``.
        """
        raise TypeError(
            "A copy of a Correlated, such as {**inputs} or dict(inputs), would lose "
            "its correlations. To replace or add inputs and keep them, write "
            'inputs | {"name": distribution}. For the names alone, write list(inputs) '
            "in place of inputs.keys()."
        )

    def __or__(self, other: Mapping[str, Any]) -> "Correlated":
        if not isinstance(other, Mapping):
            return NotImplemented
        return _union(self, other, self._kind)

    def __ror__(self, other: Mapping[str, Any]) -> "Correlated":
        if not isinstance(other, Mapping):
            return NotImplemented
        return _union(other, self, self._kind)

    def __repr__(self) -> str:
        kind = "" if self._kind == "rank" else f", kind={self._kind!r}"
        return f"Correlated({self._inputs}, {self._correlations}{kind})"

    def __reduce__(self) -> tuple[Any, ...]:
        # A stored study's fingerprint includes these arguments, and a study stored by
        # version 0.3.0 has no `kind`. Such a study may resume only if no input has
        # ties, because only then does this version make the same draws. So `kind` is
        # left out in exactly that case.
        has_ties = self.joint.copula and self.joint.copula.has_ties
        kind = (self._kind,) if has_ties or self._kind != "rank" else ()
        return Correlated, (self._inputs, self._correlations, *kind)


def _checked_pairs(correlations: Any, names: tuple[str, ...]) -> Pairs:
    """Give the correlation of each pair of names, from a dict or a table."""
    if hasattr(correlations, "iloc") and correlations.ndim == 2:
        return correlation_table.read_pairs(correlations, names)
    if not isinstance(correlations, Mapping):
        raise TypeError(
            'correlations must be a dict, such as {("a", "b"): 0.6}, or a table, such '
            f"as {correlation_table.EXAMPLE}; got {_checks.show(correlations)}."
        )
    for pair, r in correlations.items():
        is_pair = isinstance(pair, tuple) and len(pair) == 2
        if not is_pair or len({*pair} & {*names}) != 2:
            raise ValueError(
                f"The key {pair!r} in correlations must be a pair of the names "
                f"{list(names)}."
            )
        is_in_range = abs(_checks.number(str(pair), r)) <= 1
        if not is_in_range or correlations.get(pair[::-1], r) != r:
            raise ValueError(f"{pair} needs one correlation, from -1 to 1; got {r}.")
    return correlations


def _merged(inputs: Any, pairs: Pairs, kind: str) -> dict[tuple[str, str], float]:
    """Add `pairs` to the correlations that the inputs already have, if any."""
    if not isinstance(inputs, Correlated):
        return dict(pairs)
    if inputs._kind != kind:
        raise ValueError(
            f"These inputs already have correlations of kind={inputs._kind!r}, which "
            f"cannot be mixed with kind={kind!r}. Convert all the correlations to one "
            "kind, and pass that kind each time."
        )
    earlier = inputs._correlations.items()
    return {pair: r for pair, r in earlier if pairs.get(pair[::-1], r) == r} | {**pairs}


def _union(left: Mapping[str, Any], right: Mapping[str, Any], kind: str) -> Correlated:
    """Give ``left | right`` as for dicts, keeping the correlations of both."""
    inputs = dict(left.items()) | dict(right.items())
    dists = as_joint("inputs", inputs).items()
    constants = {name for name, dist in dists if distributions.is_constant(dist)}
    pairs = _merged(left, _merged(right, {}, kind), kind)
    varying = {pair: r for pair, r in pairs.items() if constants.isdisjoint(pair)}
    return Correlated(inputs, varying, kind)


def _checked_marginal(name: str, dist: Any) -> Any:
    """Check that a correlated input is a single variable and is not constant."""
    if not distributions.is_univariate(dist) or np.ndim(distributions.support(dist)[0]):
        raise ValueError(
            f"{name!r} has a correlation, so it must be a univariate distribution, "
            "with one number per draw. Make each of its variables a separate input."
        )
    if distributions.is_constant(dist):
        raise ValueError(
            f"{name!r} is a constant, so it can have no correlation. Remove it from "
            "correlations, or give it a distribution."
        )
    return dist
