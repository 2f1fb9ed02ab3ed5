"""One interface to the draws and densities of every kind of SciPy distribution.

SciPy has two interfaces. Its classic distributions have ``rvs``, ``ppf`` and ``sf``,
and its newer distributions have ``sample``, ``icdf`` and ``ccdf``.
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
OURS = "Empirical", "Risk"  # mcdoc's own distribution classes
_ONE_AT_A_TIME = threading.RLock()


def is_law(law: Any) -> bool:
    """Say whether an object has the methods of a SciPy distribution."""
    return hasattr(law, "rvs") or hasattr(law, "icdf")


def is_scipys(law: Any) -> bool:
    """Say whether SciPy or mcdoc makes the draws, and not a user's own ``rvs``."""
    bases = "rv_frozen", "rv_generic", "multi_rv_frozen", *OURS
    return not hasattr(law, "rvs") or is_a(law, *bases)


def is_a(law: Any, *kinds: str) -> bool:
    """Test an object's class by name, since SciPy does not export some classes."""
    return any(cls.__name__ in kinds for cls in type(law).__mro__)


def lacks(law: Any, method: str) -> bool:
    """Say whether a family leaves a method, like ``_ppf``, to SciPy's slow default."""
    family = type(getattr(law, "dist", law))
    bases = scipy.stats.rv_continuous, scipy.stats.rv_discrete
    defaults = [getattr(base, method) for base in bases if hasattr(base, method)]
    return getattr(family, method, None) in defaults


def has_cdf(law: Any) -> bool:
    """Say whether there is a cdf. A user's own family may define only its quantiles."""
    return not (lacks(law, "_cdf") and lacks(law, "_pdf"))


def parameters(law: Any) -> tuple[tuple[Any, ...], Any, Any]:
    """Give a frozen distribution's shape parameters, location and scale."""
    shapes = (law.dist.shapes or "").replace(",", " ").split()
    given = dict(zip([*shapes, "loc", "scale"], law.args, strict=False)) | law.kwds
    return tuple(given[x] for x in shapes), given.get("loc", 0), given.get("scale", 1)


def standard_form(law: Any) -> tuple[Any, Any, Any]:
    """Write a distribution as loc + scale * standard. Give standard, loc and scale."""
    if isinstance(law, scipy.stats.Normal):
        return scipy.stats.norm, law.mean(), law.standard_deviation()
    if isinstance(law, scipy.stats.Uniform):
        return scipy.stats.uniform, law.a, law.b - law.a
    if not is_a(law, "rv_frozen"):
        return law, 0, 1
    shapes, loc, scale = parameters(law)
    standard = copy.copy(law)  # freezing again is slow, and loses its settings
    standard.args, standard.kwds = shapes, {}
    return standard, np.asarray(loc), np.asarray(scale)


def describe(law: Any) -> str:
    """Name a distribution as its user wrote it, for an error message."""
    if not is_a(law, "rv_frozen"):
        return getattr(law, "name", None) or str(law)
    named = [f"{name}={_checks.show(x)}" for name, x in law.kwds.items()]
    return f"{law.dist.name}({', '.join([*map(_checks.show, law.args), *named])})"


def is_univariate(law: Any) -> bool:
    """Say whether a distribution is univariate, and so has a quantile function."""
    return hasattr(law, "icdf") or is_a(law, "rv_frozen", "rv_generic", *OURS)


def check_frozen(name: str, law: Any) -> None:
    """Refuse a family of distributions whose parameters are not set."""
    family = (law if isinstance(law, type) else type(law)).__name__.removesuffix("_gen")
    if isinstance(law, type) or getattr(scipy.stats, family, None) is law:
        raise TypeError(
            f"{name} must be a distribution with its parameters set (frozen), got the "
            f"whole family stats.{family}. Call it: stats.{family}(...)."
        )


def draw(law: Any, rng: np.random.Generator, size: int) -> NDArray[Any]:
    """Make `size` draws, with one row for each draw."""
    if not hasattr(law, "rvs"):
        return law.sample(size, rng=rng)
    if size == 1:  # multivariate distributions drop an axis of length 1
        return draw(law, rng, 2)[:1]
    if is_a(law, "rv_frozen"):  # its parameters may be arrays
        return law.rvs(size=(size, *np.shape(_ends(law)[0])), random_state=rng)
    if (root := cholesky(law)) is not None:
        # SciPy's own factorisation is not unique, and differs from one CPU to another.
        return law.mean + rng.standard_normal((size, law.dim)) @ root.T
    if is_scipys(law):
        return law.rvs(size=size, random_state=rng)
    # A user's own object may store the generator, so threads must take turns.
    with _ONE_AT_A_TIME:
        return law.rvs(size=size, random_state=rng)


def draw_each(law: Any, rng: np.random.Generator, size: int) -> NDArray[Any]:
    """Do what `draw` does, but faster, for a distribution of a single variable."""
    if hasattr(law, "rvs"):
        return law.rvs(size=size, random_state=rng)
    return law.sample(size, rng=rng)


def cholesky(law: Any) -> _checks.Floats | None:
    """Give a multivariate normal's Cholesky factor, or None if it is singular."""
    # SciPy's own test of singularity depends on the units, so it can drop a variable
    # whose scale is much smaller than the others. This test does not depend on them.
    if not is_a(law, "multivariate_normal_frozen") or law.dim == 1:
        return None
    try:
        root = np.linalg.cholesky(law.cov)
    except np.linalg.LinAlgError:
        return None
    return root if (np.diag(root) ** 2 > SINGULAR * np.diag(law.cov)).all() else None


def is_discrete(law: Any) -> bool:
    """Say whether a distribution has a probability mass function, not a density."""
    if hasattr(law, "rvs"):
        return hasattr(law, "logpmf")
    return is_a(law, "DiscreteDistribution")


def has_ties(law: Any) -> bool:
    """Say whether some value has a positive probability, as 0 has for a risk."""
    return is_discrete(law) or is_a(law, "Risk")


def sf(law: Any, x: Any) -> _checks.Floats:
    """Give the probability of a draw above `x`, in either of SciPy's interfaces."""
    return law.ccdf(x) if hasattr(law, "ccdf") else law.sf(x)


def quantiles(law: Any, q: Any) -> Any:
    """Give quantiles, in either of SciPy's interfaces."""
    return law.ppf(q) if hasattr(law, "ppf") else law.icdf(q)


def is_circular(law: Any) -> bool:
    """Say whether a distribution is of an angle.

    SciPy wraps such draws into an interval of length 2π, but does not wrap the density
    or the quantiles.
    """
    return is_a(getattr(law, "dist", law), "vonmises_gen", "wrapcauchy_gen")


def support(law: Any) -> tuple[Any, Any]:
    """Give the smallest and largest possible draws of a univariate distribution."""
    if not is_circular(law):
        return _ends(law)
    return (0, math.tau) if law.dist.name == "wrapcauchy" else (-math.pi, math.pi)


@np.errstate(invalid="ignore")
def _ends(law: Any) -> tuple[Any, Any]:
    return law.support()  # NaN for a scale of 0, as SciPy's densities and quantiles are


def constants(law: Any) -> _checks.Floats | None:
    """Find the variables that are constant because their scale is 0.

    Returns the value of each such variable, with NaN for the other variables. Returns
    None if no variable has a scale of 0.
    """
    if is_discrete(law) or not hasattr(law, "support") or np.less(*_ends(law)).all():
        return None
    (drawn,) = draw(law, np.random.default_rng(0), 1)
    return np.where(np.less(*_ends(law)), np.nan, drawn)


def is_constant(law: Any) -> bool:
    """Say whether every draw is the same."""
    if not is_univariate(law):
        return False
    if (fixed := constants(law)) is not None:
        return not np.isnan(fixed).any()
    return bool(np.equal(*_ends(law)).all())


def log_density(laws: Sequence[Any], values: Sequence[NDArray[Any]]) -> _checks.Floats:
    """Give the log joint density, or mass, of independent inputs at each draw."""
    logs = (log_each(law, x) for law, x in zip(laws, values, strict=True))
    return np.sum([np.reshape(x, (len(values[0]), -1)).sum(1) for x in logs], axis=0)


def log_each(law: Any, x: NDArray[Any]) -> _checks.Floats:
    """Give one input's log density at each draw, and for each variable of an array."""
    if (root := cholesky(law)) is not None:
        z = scipy.linalg.solve_triangular(root, (x - law.mean).T, lower=True)
        scale = np.log(math.sqrt(2 * math.pi) * np.diag(root)).sum()
        return -0.5 * np.sum(z**2, axis=0) - scale
    spread = getattr(law, "cov_object", getattr(law, "shape_info", None))
    if spread is not None and spread.rank < law.dim:
        raise ValueError(
            "A distribution with a singular covariance has no density, so importance "
            "weights cannot be computed. Draw only the variables that are not "
            "determined by the others, and compute the rest in your event function. "
            "If the covariance only looks singular because the variables' scales "
            "differ vastly, change their units."
        )
    if is_a(law, "dirichlet_frozen", "wishart_frozen", "invwishart_frozen"):
        x = np.moveaxis(x, 0, -1)  # these want their draws on the last axis
    if is_circular(law):
        _, loc, scale = parameters(law)
        if np.any(np.not_equal(scale, 1)):
            raise ValueError(
                f"With a scale, SciPy's density of {law.dist.name} does not match its "
                "draws. Leave the scale out, and multiply by it inside your event "
                "function."
            )
        low, high = support(law)
        unwrapped = (x - loc - low) % math.tau + loc + low
        return np.where((low <= x) & (x <= high), law.logpdf(unwrapped), -np.inf)
    if (fixed := constants(law)) is not None:
        with np.errstate(all="ignore"):
            logs = np.where(np.isnan(fixed), law.logpdf(x), -np.inf)
        return np.where(x == fixed, LOG_SPIKE, logs)
    return law.logpmf(x) if is_discrete(law) else law.logpdf(x)
