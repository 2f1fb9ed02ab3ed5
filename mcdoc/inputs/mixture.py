"""A mixture of distributions, to aim an importance sampler at several regions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from mcdoc import _checks
from mcdoc._engine.model import Values
from mcdoc.inputs import distributions
from mcdoc.inputs.joint import Joint, as_joint


class Mixture:
    """A mixture distribution: each draw comes from one component, chosen at random.

    Its main use is as the proposal of `mcdoc.importance`, when an event can happen in
    several separate regions. Centre one component on each region. A `Mixture` can also
    be the target of that call. You can also pass it as the whole `inputs` argument of a
    call such as `mcdoc.probability`.

    Parameters
    ----------
    components : sequence
        The distributions to mix. Each component is a SciPy distribution (univariate or
        multivariate), a number, a list or a dict of those, or a `mcdoc.Correlated`. All
        the components must describe the same variables.
    weights : sequence of float, optional
        The probability of choosing each component. The weights must sum to 1. By
        default they are equal.

    Examples
    --------
    A standard normal can exceed 5 in absolute value in either tail, so the proposal has
    a component in each tail.

    >>> import mcdoc
    >>> from scipy import stats
    >>> both_tails = mcdoc.Mixture([stats.norm(-5), stats.norm(5)])
    >>> result = mcdoc.importance(
    ...     lambda x: abs(x) > 5, stats.norm(), both_tails, draws=10**6, rng=1
    ... )
    >>> print(f"{result.estimate:.1e}, exactly {2 * stats.norm.sf(5):.1e}")
    5.7e-07, exactly 5.7e-07
    """

    def __init__(
        self, components: Sequence[Any], weights: ArrayLike | None = None
    ) -> None:
        if not isinstance(components, list | tuple) or not components:
            raise TypeError(
                "components must be a list of distributions, "
                f"got {_checks.show(components)}."
            )
        parts = [
            as_joint(f"components[{i}]", x, alone=True)
            for i, x in enumerate(components)
        ]
        self.components = matched(parts, "The components")
        self.names = self.components[0].names
        count = len(components)
        given = np.full(count, 1 / count) if weights is None else weights
        chances = _checks.proportions("weights", given)
        if chances.shape != (count,) or not np.isclose(chances.sum(), 1):
            raise ValueError(
                f"weights must be {count} numbers that add to 1, "
                f"got {chances.tolist()}."
            )
        self.weights = chances / chances.sum()

    def __call__(self, rng: np.random.Generator, size: int) -> Values:
        """Make `size` independent draws."""
        counts = rng.multinomial(size, self.weights)
        parts = [
            joint(rng, count)
            for joint, count in zip(self.components, counts, strict=True)
            if count
        ]
        order = rng.permutation(size) if len(parts) > 1 else slice(None)
        return tuple(np.concatenate(each)[order] for each in zip(*parts, strict=True))

    def log_density(self, values: Values) -> _checks.Floats:
        """Compute the log of the whole mixture's density at each draw."""
        logs = [joint.log_density(values) for joint in self.components]
        if len(logs) == 1:
            return logs[0]
        return scipy.special.logsumexp(logs, b=self.weights[:, None], axis=0)


def target_and_proposal(target: Any, proposal: Any) -> tuple[Mixture, Mixture]:
    """Convert both to mixtures of the same variables, in the target's order."""
    f, g = (
        dist
        if isinstance(dist, Mixture)
        else Mixture([as_joint(name, dist, ", or a mcdoc.Mixture")])
        for name, dist in [("target", target), ("proposal", proposal)]
    )
    parts = matched(f.components + g.components, "target and proposal")
    count = len(f.components)
    f, g = Mixture(parts[:count], f.weights), Mixture(parts[count:], g.weights)
    for i, (name, _) in enumerate(parts[0].items()):
        targets, proposals = ([x.laws[i] for x in m.components] for m in (f, g))
        if all(map(distributions.is_constant, targets)):
            x = distributions.draw(targets[0], np.random.default_rng(0), 1)
            if not any(_has_atom(dist, x) for dist in proposals):
                raise ValueError(
                    f"Input {name!r} is the constant {x[0]} in target, which proposal "
                    "would never draw. Give proposal the same constant."
                )
    return f, g


def matched(parts: list[Joint], what: str) -> list[Joint]:
    """Put each part's variables in the same order, and check that the parts match."""
    names, parts = parts[0].names, list(parts)
    for i, joint in enumerate(parts):
        if names and {*joint.names} == {*names}:
            dists = dict(joint.items())
            parts[i] = replace(joint, laws=tuple(map(dists.get, names)), names=names)
    # A probability mass cannot be compared with a density. So if a variable is
    # continuous in any part, its constants in the other parts become spikes.
    dense = {
        name
        for x in parts
        for name, dist in x.items()
        if not distributions.is_discrete(dist)
    }
    for i, joint in enumerate(parts):
        spiked = (
            _spike(dist) if name in dense else dist for name, dist in joint.items()
        )
        parts[i] = replace(joint, laws=tuple(spiked))
    if len(layouts := dict.fromkeys(map(_layout, parts))) > 1:
        raise ValueError(
            f"{what} must describe the same variables, got {' and '.join(layouts)}. A "
            "list holds independent inputs; for a mixture, use mcdoc.Mixture."
        )
    return parts


def _spike(dist: Any) -> Any:
    """Rewrite a discrete constant as a normal distribution with a scale of 0."""
    if distributions.is_discrete(dist) and distributions.is_constant(dist):
        return scipy.stats.norm(np.asarray(dist.support()[0], float), 0)
    return dist


def _has_atom(dist: Any, x: Any) -> bool:
    """Say whether a distribution gives exactly `x` a positive probability."""
    has_atoms = distributions.is_discrete(dist) or distributions.is_constant(dist)
    return has_atoms and bool((distributions.log_each(dist, x) > -np.inf).all())


def _layout(joint: Joint) -> str:
    """Describe a joint distribution's variables: their names, kinds and shapes."""
    values, words = joint(np.random.default_rng(0), 2), []
    for (name, dist), x in zip(joint.items(), values, strict=True):
        impact = getattr(dist, "impact", dist)
        kind = "discrete" if distributions.is_discrete(impact) else "continuous"
        kind = kind if impact is dist else f"risk of a {kind}"
        shape = f"of shape {x.shape[1:]}" if x.ndim > 1 else "number"
        words.append(f"{name!r}: " * bool(joint.names) + f"{kind} {shape}")
    return f"[{', '.join(words)}]"
