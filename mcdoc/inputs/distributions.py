"""One interface to the draws and densities of every kind of SciPy distribution.

SciPy has two interfaces. Its classic distributions have ``rvs``, ``ppf`` and ``sf``,
and its newer distributions have ``sample``, ``icdf`` and ``ccdf``. A classic
distribution whose parameters are set is called frozen, and its attribute ``dist`` is
its family.
"""

import copy
import math
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from mcdoc import _checks

# A point mass is treated as a spike with this log density, which dwarfs any real one.
LOG_SPIKE = 500
# A covariance is singular if some variable keeps less than this fraction of its
# variance, given the variables before it.
SINGULAR = 1e-12
OWN_CLASSES = "Empirical", "Risk"  # mcdoc's own distribution classes
_DRAW_LOCK = threading.RLock()


def is_distribution(dist: Any) -> bool:
    """Say whether an object has the methods of a SciPy distribution."""
    return hasattr(dist, "rvs") or hasattr(dist, "icdf")


def is_scipys(dist: Any) -> bool:
    """Say whether SciPy or mcdoc makes the draws, and not a user's own ``rvs``."""
    bases = "rv_frozen", "rv_generic", "multi_rv_frozen", *OWN_CLASSES
    return not hasattr(dist, "rvs") or is_a(dist, *bases)


def is_a(dist: Any, *kinds: str) -> bool:
    """Test an object's class by name, since SciPy does not export some classes."""
    return any(cls.__name__ in kinds for cls in type(dist).__mro__)


def lacks(dist: Any, method: str) -> bool:
    """Say whether a family leaves a method, like ``_ppf``, to SciPy's slow default."""
    family = type(getattr(dist, "dist", dist))
    bases = scipy.stats.rv_continuous, scipy.stats.rv_discrete
    defaults = [getattr(base, method) for base in bases if hasattr(base, method)]
    return getattr(family, method, None) in defaults


def has_cdf(dist: Any) -> bool:
    """Say whether there is a cdf. A user's own family may define only its quantiles."""
    return not (lacks(dist, "_cdf") and lacks(dist, "_pdf"))


def parameters(dist: Any) -> tuple[tuple[Any, ...], Any, Any]:
    """Give a frozen distribution's shape parameters, location and scale."""
    shapes = (dist.dist.shapes or "").replace(",", " ").split()
    given = dict(zip([*shapes, "loc", "scale"], dist.args, strict=False)) | dist.kwds
    return tuple(given[x] for x in shapes), given.get("loc", 0), given.get("scale", 1)


def standard_form(dist: Any) -> tuple[Any, Any, Any]:
    """Write a distribution as loc + scale * standard. Give standard, loc and scale."""
    if isinstance(dist, scipy.stats.Normal):
        return scipy.stats.norm, dist.mean(), dist.standard_deviation()
    if isinstance(dist, scipy.stats.Uniform):
        return scipy.stats.uniform, dist.a, dist.b - dist.a
    if not is_a(dist, "rv_frozen"):
        return dist, 0, 1
    shapes, loc, scale = parameters(dist)
    standard = copy.copy(dist)  # freezing again is slow, and loses its settings
    standard.args, standard.kwds = shapes, {}
    return standard, np.asarray(loc), np.asarray(scale)


def describe(dist: Any) -> str:
    """Name a distribution as its user wrote it, for an error message."""
    if not is_a(dist, "rv_frozen"):
        return getattr(dist, "name", None) or str(dist)
    named = [f"{name}={_checks.show(x)}" for name, x in dist.kwds.items()]
    return f"{dist.dist.name}({', '.join([*map(_checks.show, dist.args), *named])})"


def is_univariate(dist: Any) -> bool:
    """Say whether a distribution is univariate, and so has a quantile function."""
    return hasattr(dist, "icdf") or is_a(dist, "rv_frozen", "rv_generic", *OWN_CLASSES)


def check_frozen(name: str, dist: Any) -> None:
    """Refuse a family of distributions whose parameters are not set."""
    cls = dist if isinstance(dist, type) else type(dist)
    family = cls.__name__.removesuffix("_gen")
    if isinstance(dist, type) or getattr(scipy.stats, family, None) is dist:
        raise TypeError(
            f"{name} must be a distribution with its parameters set (frozen), got the "
            f"whole family stats.{family}. Call it: stats.{family}(...)."
        )


def draw(dist: Any, rng: np.random.Generator, size: int) -> NDArray[Any]:
    """Make `size` draws, with one row for each draw."""
    if not hasattr(dist, "rvs"):
        return dist.sample(size, rng=rng)
    if size == 1:  # multivariate distributions drop an axis of length 1
        return draw(dist, rng, 2)[:1]
    if is_a(dist, "rv_frozen"):  # its parameters may be arrays
        return dist.rvs(size=(size, *np.shape(_ends(dist)[0])), random_state=rng)
    if (root := cholesky(dist)) is not None:
        # SciPy's own factorisation is not unique, and differs from one CPU to another.
        return dist.mean + rng.standard_normal((size, dist.dim)) @ root.T
    if is_scipys(dist):
        return dist.rvs(size=size, random_state=rng)
    # A user's own object may store the generator, so threads must take turns.
    with _DRAW_LOCK:
        return dist.rvs(size=size, random_state=rng)


def draw_each(dist: Any, rng: np.random.Generator, size: int) -> NDArray[Any]:
    """Do what `draw` does, but faster, for a distribution of a single variable."""
    if hasattr(dist, "rvs"):
        return dist.rvs(size=size, random_state=rng)
    return dist.sample(size, rng=rng)


def cholesky(dist: Any) -> _checks.Floats | None:
    """Give a multivariate normal's Cholesky factor, or None if it is singular."""
    # SciPy's own test of singularity depends on the units, so it can drop a variable
    # whose scale is much smaller than the others. This test does not depend on them.
    if not is_a(dist, "multivariate_normal_frozen") or dist.dim == 1:
        return None
    try:
        root = np.linalg.cholesky(dist.cov)
    except np.linalg.LinAlgError:
        return None
    return root if (np.diag(root) ** 2 > SINGULAR * np.diag(dist.cov)).all() else None


def is_discrete(dist: Any) -> bool:
    """Say whether a distribution has a probability mass function, not a density."""
    if hasattr(dist, "rvs"):
        return hasattr(dist, "logpmf")
    return is_a(dist, "DiscreteDistribution")


def has_ties(dist: Any) -> bool:
    """Say whether some value has a positive probability, as 0 has for a risk."""
    return is_discrete(dist) or is_a(dist, "Risk")


def sf(dist: Any, x: Any) -> _checks.Floats:
    """Give the probability of a draw above `x`, in either of SciPy's interfaces."""
    return dist.ccdf(x) if hasattr(dist, "ccdf") else dist.sf(x)


def quantiles(dist: Any, q: Any) -> Any:
    """Give quantiles, in either of SciPy's interfaces."""
    return dist.ppf(q) if hasattr(dist, "ppf") else dist.icdf(q)


def is_circular(dist: Any) -> bool:
    """Say whether a distribution is of an angle.

    SciPy wraps such draws into an interval of length 2π, but does not wrap the density
    or the quantiles.
    """
    return is_a(getattr(dist, "dist", dist), "vonmises_gen", "wrapcauchy_gen")


def support(dist: Any) -> tuple[Any, Any]:
    """Give the smallest and largest possible draws of a univariate distribution."""
    if not is_circular(dist):
        return _ends(dist)
    return (0, math.tau) if dist.dist.name == "wrapcauchy" else (-math.pi, math.pi)


@np.errstate(invalid="ignore")
def _ends(dist: Any) -> tuple[Any, Any]:
    """Give SciPy's support, which is NaN if the scale is 0."""
    return dist.support()


def constants(dist: Any) -> _checks.Floats | None:
    """Find the variables that are constant because their scale is 0.

    Returns the value of each such variable, with NaN for the other variables. Returns
    None if no variable has a scale of 0.
    """
    if is_discrete(dist) or not hasattr(dist, "support") or np.less(*_ends(dist)).all():
        return None
    (drawn,) = draw(dist, np.random.default_rng(0), 1)
    return np.where(np.less(*_ends(dist)), np.nan, drawn)


def is_constant(dist: Any) -> bool:
    """Say whether every draw is the same."""
    if not is_univariate(dist):
        return False
    if (fixed := constants(dist)) is not None:
        return not np.isnan(fixed).any()
    return bool(np.equal(*_ends(dist)).all())


def log_density(dists: Sequence[Any], values: Sequence[NDArray[Any]]) -> _checks.Floats:
    """Give the log joint density, or mass, of independent inputs at each draw."""
    logs = (log_each(dist, x) for dist, x in zip(dists, values, strict=True))
    return np.sum([np.reshape(x, (len(values[0]), -1)).sum(1) for x in logs], axis=0)


def log_each(dist: Any, x: NDArray[Any]) -> _checks.Floats:
    """Give one input's log density at each draw, and for each variable of an array."""
    if (root := cholesky(dist)) is not None:
        z = scipy.linalg.solve_triangular(root, (x - dist.mean).T, lower=True)
        scale = np.log(math.sqrt(2 * math.pi) * np.diag(root)).sum()
        return -0.5 * np.sum(z**2, axis=0) - scale
    spread = getattr(dist, "cov_object", getattr(dist, "shape_info", None))
    if spread is not None and spread.rank < dist.dim:
        raise ValueError(
            "A distribution with a singular covariance has no density, so importance "
            "weights cannot be computed. Draw only the variables that are not "
            "determined by the others, and compute the rest in your event function. "
            "If the covariance only looks singular because the variables' scales "
            "differ vastly, change their units."
        )
    if is_a(dist, "dirichlet_frozen", "wishart_frozen", "invwishart_frozen"):
        x = np.moveaxis(x, 0, -1)  # these want their draws on the last axis
    if is_circular(dist):
        _, loc, scale = parameters(dist)
        if np.any(np.not_equal(scale, 1)):
            raise ValueError(
                f"With a scale, SciPy's density of {dist.dist.name} does not match its "
                "draws. Leave the scale out, and multiply by it inside your event "
                "function."
            )
        low, high = support(dist)
        unwrapped = (x - loc - low) % math.tau + loc + low
        return np.where((low <= x) & (x <= high), dist.logpdf(unwrapped), -np.inf)
    if (fixed := constants(dist)) is not None:
        with np.errstate(all="ignore"):
            logs = np.where(np.isnan(fixed), dist.logpdf(x), -np.inf)
        return np.where(x == fixed, LOG_SPIKE, logs)
    return dist.logpmf(x) if is_discrete(dist) else dist.logpdf(x)
