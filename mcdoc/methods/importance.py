"""Importance sampling: draw from a proposal g, and weight each draw by f / g."""

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

# A weight is tied with the tail's threshold if it exceeds it by less than this fraction
# of the largest weight. So small a difference may be only rounding error.
TIE_TOLERANCE = 1e-9
MIN_TAIL_LENGTH = 5  # Fewer weights above the threshold are too few to fit a shape.
GRID_POINTS = 50  # The likelihood is averaged over this many values of its parameter.


def importance_estimate(
    hits: ArrayLike, log_target: ArrayLike, log_proposal: ArrayLike
) -> tuple[float, float]:
    """Estimate an event's probability under a density f, from draws of a density g.

        the mean of w = I(X) f(X) / g(X),  for X drawn from g

    Each argument has one entry for each draw X. `hits` is the indicator I(X), a boolean
    that is true if the event happened. `log_target` is log f(X), and `log_proposal` is
    log g(X).

    Returns the estimate and its standard error. The standard error is meaningful only
    if the weights w have a finite variance. To check that, pass
    ``(log_target - log_proposal)[hits]`` to `pareto_shape`, whose result should be
    below 1/2.

    Kahn and Marshall (1953), Journal of the Operations Research Society of America 1,
    263-278.

    >>> f, g = scipy.stats.norm(), scipy.stats.norm(6)
    >>> x = g.rvs(10**6, random_state=np.random.default_rng(1))
    >>> estimate, se = importance_estimate(x > 6, f.logpdf(x), g.logpdf(x))
    >>> print(f"{estimate:.1e} {se:.1e}, exactly {f.sf(6):.1e}")
    9.9e-10 2.6e-12, exactly 9.9e-10
    """
    logs = log_weights(hits, log_target, log_proposal)
    top = logs.max() if np.any(hits) else 0
    # Dividing by the largest weight stops the squares of tiny weights underflowing.
    weights = np.exp(logs - top)
    se = weights.std(ddof=1) / np.sqrt(len(weights))
    return float(np.exp(top) * weights.mean()), float(np.exp(top) * se)


def log_weights(
    hits: ArrayLike, log_target: ArrayLike, log_proposal: ArrayLike
) -> NDArray[np.float64]:
    """Give the log of each draw's weight. A miss has weight 0, so its log is -inf."""
    with np.errstate(invalid="ignore"):  # at a miss, both densities may be 0
        return np.where(hits, np.subtract(log_target, log_proposal), -np.inf)


def pareto_shape(logs: ArrayLike, hits: int | None = None) -> float:
    """Estimate the Pareto shape k of importance weights: how heavy their tail is.

        P(w > x) falls as x^(-1/k),  so the variance is finite only if k < 1/2

    `logs` holds log w for the weight w of each hit. A hit is a draw in which the event
    happened. If you kept only the largest weights, give the total number of hits as
    `hits`.

    Returns k, from a generalised Pareto distribution fitted to the largest weights. The
    result is -inf if those weights are tied, or too few to fit.

    Zhang and Stephens (2009), Technometrics 51, 316-325. Vehtari, Simpson, Gelman, Yao
    and Gabry (2024), Journal of Machine Learning Research 25 (72), 1-58.

    >>> weights = np.random.default_rng(1).random(10**6) ** -0.7
    >>> print(f"{pareto_shape(np.log(weights)):.1f}")
    0.7
    """
    n = hits or np.size(logs)
    # The length of the tail is the rule of Vehtari and others.
    tail = np.sort(logs)[-int(min(n / 5, 3 * np.sqrt(n))) - 1 :]
    excess = np.exp(tail - tail[-1]) - np.exp(tail[0] - tail[-1])
    excess = excess[excess > TIE_TOLERANCE]
    if len(excess) < MIN_TAIL_LENGTH:
        return -np.inf

    # This is Zhang and Stephens' estimate. For a given b = k / scale, the maximum
    # likelihood estimate of k is the mean of log(1 + b × excess). Average b over a
    # grid, weighted by the profile likelihood, and then give the k for that average.
    grid = np.sqrt(GRID_POINTS / np.arange(0.5, GRID_POINTS)) - 1
    b = grid / (3 * np.quantile(excess, 0.25)) - 1 / excess[-1]
    k = np.log1p(b[:, None] * excess).mean(axis=1)
    posterior = scipy.special.softmax(len(excess) * (np.log(b / k) - k - 1))
    return float(np.log1p(posterior @ b * excess).mean())
