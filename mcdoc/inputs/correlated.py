"""Named inputs with rank correlations."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from mcdoc import _checks
from mcdoc._engine.model import Values
from mcdoc.inputs import distributions
from mcdoc.inputs.copula import Copula
from mcdoc.inputs.joint import as_joint


class Correlated(Mapping[str, Any]):
    """A dict of inputs with rank correlations among them, by a Gaussian copula.

    Normals with the correlation 2 sin(πr/6) have the rank correlation r, and each input
    is its own quantile of one. Ties weaken a discrete input's correlations. Those that
    are only just possible are met to within 0.02, and impossible ones are refused.

    It cannot be changed. For other inputs or correlations, make a new one.

    Parameters
    ----------
    inputs : dict
        A distribution or a number for each of your function's arguments. Those that
        are correlated must be univariate distributions.
    correlations : dict
        Spearman's correlation for each pair of names. Other pairs have none.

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

    _correlations: dict[tuple[str, str], float]

    def __init__(
        self, inputs: Mapping[str, Any], correlations: Mapping[tuple[str, str], float]
    ) -> None:
        if not (isinstance(inputs, Mapping) and isinstance(correlations, Mapping)):
            raise TypeError(
                'Correlated takes two dicts, such as {"a": stats.norm(), "b": '
                'stats.expon()} and {("a", "b"): 0.6}; got '
                f"{_checks.show(inputs)} and {_checks.show(correlations)}."
            )
        if isinstance(inputs, Correlated):  # its own correlations must not be lost
            correlations = {**inputs._correlations, **correlations}
        self._inputs, self._correlations = dict(inputs), dict(correlations)
        joint = as_joint("inputs", self._inputs)
        laws = dict(zip(joint.names, joint.laws, strict=True))
        for pair, r in correlations.items():
            is_pair = isinstance(pair, tuple) and len(pair) == 2
            if not is_pair or len({*pair} & {*laws}) != 2:
                raise ValueError(f"{pair!r} must be a pair of the names {list(laws)}.")
            if (
                abs(_checks.number(str(pair), r)) > 1
                or correlations.get(pair[::-1], r) != r
            ):
                raise ValueError(
                    f"{pair} needs one correlation, from -1 to 1; got {r}."
                )
        pairs = {pair: r for pair, r in correlations.items() if r}
        paired = {name for pair in pairs for name in pair}
        laws = {name: _ranked(name, x) for name, x in laws.items() if name in paired}
        ranks = np.eye(len(laws))
        for pair, r in pairs.items():
            i, j = map(list(laws).index, pair)
            ranks[i, j] = ranks[j, i] = r
        self.joint = replace(joint, copula=Copula(laws, ranks) if laws else None)

    def __call__(self, rng: np.random.Generator, size: int) -> Values:
        """Make `size` independent draws."""
        return self.joint(rng, size)

    def __getitem__(self, name: str) -> Any:
        return self._inputs[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._inputs)

    def __len__(self) -> int:
        return len(self._inputs)

    def __repr__(self) -> str:
        return f"Correlated({self._inputs}, {self._correlations})"

    def __reduce__(self) -> tuple[Any, ...]:
        # Tables are fitted as it is used, and must not change a study's fingerprint.
        return Correlated, (self._inputs, self._correlations)


def _ranked(name: str, law: Any) -> Any:
    """Refuse a law whose draws have no ranks."""
    if not distributions.is_univariate(law) or np.ndim(distributions.support(law)[0]):
        raise ValueError(
            f"{name!r} has a correlation, so it must be a univariate distribution, "
            "with one number a draw. Give each of its variables a name."
        )
    if distributions.is_constant(law):
        raise ValueError(
            f"{name!r} is a constant, so it can have no correlation. Leave out its "
            "pairs, or give it a distribution."
        )
    return law
