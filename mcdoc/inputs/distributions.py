"""One way to draw from, and to weigh by, each kind of SciPy distribution."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from mcdoc import _checks


def check(name: str, law: Any, also: str = "") -> None:
    """Refuse anything but a SciPy distribution whose parameters are set."""
    kind = law.__name__ if isinstance(law, type) else type(law).__name__
    if not (hasattr(law, "rvs") or hasattr(law, "icdf")):
        raise TypeError(
            f"{name} must be a SciPy distribution such as stats.norm(), a list of "
            f"them{also}; got {_checks.show(law)}."
        )
    family = kind.removesuffix("_gen")
    if isinstance(law, type) or getattr(scipy.stats, family, None) is law:
        raise TypeError(
            f"{name} must be a distribution with its parameters set (frozen), got the "
            f"whole family stats.{family}. Call it: stats.{family}(...)."
        )


def draw(law: Any, rng: np.random.Generator, size: int) -> NDArray[Any]:
    """Make `size` draws, counted by the first axis."""
    if not hasattr(law, "rvs"):
        return law.sample(size, rng=rng)
    if size == 1:  # multivariate laws drop an axis of length 1
        return draw(law, rng, 2)[:1]
    if _is(law, "multivariate_normal_frozen") and 1 < law.cov_object.rank == law.dim:
        # SciPy's own factorisation is not unique, and differs from one CPU to another.
        return rng.multivariate_normal(law.mean, law.cov, size, method="cholesky")
    if _is(law, "rv_frozen") and np.ndim(edge := law.support()[0]):  # array parameters
        return law.rvs(size=(size, *edge.shape), random_state=rng)
    return law.rvs(size=size, random_state=rng)


def is_discrete(law: Any) -> bool:
    """Say whether the law has masses rather than a density."""
    if hasattr(law, "rvs"):
        return hasattr(law, "logpmf")
    return _is(law, "DiscreteDistribution")


def log_density(laws: Sequence[Any], values: Sequence[NDArray[Any]]) -> _checks.Floats:
    """The log of the joint density, or mass, of independent laws at each draw."""
    total = np.zeros(len(values[0]))
    for law, x in zip(laws, values, strict=True):
        if _is(law, "dirichlet_frozen"):  # alone in wanting its draws in columns
            x = x.T
        logs = law.logpmf(x) if is_discrete(law) else law.logpdf(x)
        total += np.reshape(logs, (len(total), -1)).sum(axis=1)
    return total


def _is(law: Any, kind: str) -> bool:
    """Test a class by name, for the classes that SciPy does not export."""
    return any(cls.__name__ == kind for cls in type(law).__mro__)
