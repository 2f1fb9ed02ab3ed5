"""A mixture of distributions, to aim an importance sampler at several regions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logsumexp

from mcdoc import _checks
from mcdoc._engine.model import Values
from mcdoc.inputs import distributions
from mcdoc.inputs.samplers import Inputs, as_laws, draw_independent


class Mixture:
    """A law that picks one of its components at random, and draws from that.

    Parameters
    ----------
    components : sequence
        Each is a SciPy distribution, univariate or multivariate, or a list of
        independent ones. All describe the same variables.
    weights : sequence of float, optional
        The chance of each component, adding to 1. The default is equal chances.

    Examples
    --------
    >>> import mcdoc
    >>> from scipy import stats
    >>> both_tails = mcdoc.Mixture([stats.norm(-5), stats.norm(5)])
    >>> print(both_tails.weights)
    [0.5 0.5]
    """

    def __init__(
        self, components: Sequence[Inputs], weights: ArrayLike | None = None
    ) -> None:
        if not isinstance(components, list | tuple) or not components:
            raise TypeError(
                "components must be a list of distributions, "
                f"got {_checks.show(components)}."
            )
        self.components = [as_laws("A component", part) for part in components]
        count = len(components)
        given = np.full(count, 1 / count) if weights is None else weights
        chances = _checks.proportions("weights", given)
        if chances.shape != (count,) or not np.isclose(chances.sum(), 1):
            raise ValueError(
                f"weights must be {count} numbers that add to 1, "
                f"got {chances.tolist()}."
            )
        self.weights = chances / chances.sum()
        if len(layouts := {layout(laws) for laws in self.components}) > 1:
            raise ValueError(
                "The components must describe the same variables, got "
                f"{' and '.join(sorted(layouts))}."
            )

    def __call__(self, rng: np.random.Generator, size: int) -> Values:
        """Make `size` independent draws."""
        counts = rng.multinomial(size, self.weights)
        parts = [
            draw_independent(laws, rng, count)
            for laws, count in zip(self.components, counts, strict=True)
            if count
        ]
        order = rng.permutation(size) if len(parts) > 1 else slice(None)
        return tuple(np.concatenate(each)[order] for each in zip(*parts, strict=True))

    def log_density(self, values: Values) -> _checks.Floats:
        """Compute the log of the whole mixture's density at each draw."""
        logs = [distributions.log_density(laws, values) for laws in self.components]
        if len(logs) == 1:
            return logs[0]
        return logsumexp(logs, b=self.weights[:, None], axis=0)


def as_mixture(name: str, law: Inputs) -> Mixture:
    """Treat a single distribution, or a list of them, as a mixture of one."""
    if isinstance(law, Mixture):
        return law
    return Mixture([as_laws(name, law, ", or a mcdoc.Mixture")])


def layout(laws: tuple[Any, ...]) -> str:
    """Describe the variables that independent laws give: their kinds and shapes."""
    values = draw_independent(laws, np.random.default_rng(0), 2)
    kinds = ["discrete" if distributions.is_discrete(x) else "continuous" for x in laws]
    shapes = [f"of shape {x.shape[1:]}" if x.ndim > 1 else "number" for x in values]
    return f"[{', '.join(map(' '.join, zip(kinds, shapes, strict=True)))}]"
