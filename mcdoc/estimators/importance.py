"""Estimate a rare probability: draw where the event is, and weigh each hit.

References
----------
The kernel is Zhang and Stephens' fit, Technometrics 51 (2009), 316-325, with the sign
of k as in the R package loo: https://mc-stan.org/loo/reference/gpdfit.html
"""

import math
from dataclasses import dataclass, field
from decimal import Decimal

import numpy as np
import scipy

from mcdoc import _checks, _printing
from mcdoc._engine.model import Chunk, Function
from mcdoc._engine.pool import Workers
from mcdoc._engine.run import start_run
from mcdoc._engine.seeds import Rng
from mcdoc._summaries import LogWeights
from mcdoc.estimators import _support
from mcdoc.inputs.mixture import as_mixture, layout
from mcdoc.inputs.samplers import Inputs, Source
from mcdoc.intervals import Interval, sided
from mcdoc.methods.means import hall_limits

FEW_EFFECTIVE_HITS = 100
HEAVY_TAIL = 0.5  # a Pareto tail of this shape or more has no finite variance
LONG_TAIL = 1 / 3  # and from here it has no skewness for the interval to allow for


def kernel(log_weights: "np.typing.NDArray[np.floating]", hits: int) -> float:
    """Estimate the Pareto shape k of the weights' tail, from the largest of them.

    The estimate itself is only the mean of the weights, with 0 for a miss. Whether its
    standard error means anything depends on k: the variance is finite if k < 1/2.

    >>> x = np.random.default_rng(1).normal(3, 1, 100_000)
    >>> logs = (scipy.stats.norm.logpdf(x) - scipy.stats.norm.logpdf(x, 3))[x > 3]
    >>> print(f"{np.exp(logs).sum() / len(x):.3f}", kernel(logs, len(logs)) < 0)
    0.001 True
    """
    tail = np.sort(log_weights)[-int(min(hits / 5, 3 * np.sqrt(hits))) - 1 :]
    excess = np.exp(tail - tail[-1]) - np.exp(tail[0] - tail[-1])
    excess = excess[excess > 1e-9]
    if len(excess) < 5:  # the largest weights are tied, or too few to have a shape
        return -np.inf

    # For a generalised Pareto law, each rate b = k / scale has its own likeliest k.
    # Average b over a grid, weighted by the likelihood.
    grid = np.sqrt(50 / np.arange(0.5, 50)) - 1
    b = grid / (3 * np.quantile(excess, 0.25)) - 1 / excess[-1]
    k = np.log1p(b[:, None] * excess).mean(axis=1)
    chances = scipy.special.softmax(len(excess) * (np.log(b / k) - k - 1))
    return float(np.log1p(chances @ b * excess).mean())


@dataclass(frozen=True)
class Weighted(_printing.Printed):
    """A probability estimated by importance sampling.

    Attributes
    ----------
    seed : int
        Pass it as `rng` to repeat the run.
    """

    weights: LogWeights = field(repr=False)
    seed: int

    def __post_init__(self) -> None:
        if not isinstance(self.weights, LogWeights):
            raise TypeError("A Weighted comes from mcdoc.importance.")

    @property
    def draws(self) -> int:
        """The number of draws from the proposal."""
        return self.weights.moments.size

    @property
    def hits(self) -> int:
        """The number of hits that have any weight."""
        return self.weights.hits

    @property
    def log_estimate(self) -> float:
        """The natural log of the estimate, which stays usable below 1e-308."""
        if not self.hits:
            return -math.inf
        return min(self.weights.log_scale + math.log(self.weights.moments.mean), 0.0)

    @property
    def estimate(self) -> float:
        """The sum of the hits' weights over the number of draws, and at most 1."""
        return math.exp(self.log_estimate)

    @property
    def effective_hits(self) -> float:
        """The effective sample size: the weighted hits' worth in equal ones."""
        scaled = self.weights.moments
        return self.draws / (1 + (scaled.sd / scaled.mean) ** 2) if self.hits else 0.0

    @property
    def largest_share(self) -> float:
        """The share of the estimate that comes from its heaviest draw."""
        return 1 / (self.draws * self.weights.moments.mean) if self.hits else math.nan

    @property
    def pareto_k(self) -> float:
        """The shape of the weights' tail. From 0.5 up, their variance is infinite."""
        return kernel(self.weights.largest, self.hits) if self.hits else math.nan

    @property
    def relative_se(self) -> float:
        """The standard error over the estimate; NaN with no hits."""
        scaled = self.weights.moments
        return scaled.se / scaled.mean if self.hits else math.nan

    @property
    def se(self) -> float:
        """The estimated standard error; NaN with no hits."""
        scale = math.exp(self.weights.log_scale)
        return scale * self.weights.moments.se if self.hits else math.nan

    def interval(
        self, level: float = 0.95, *, alternative: str = "two-sided"
    ) -> Interval:
        """Find the interval for the mean of the weights, within [0, 1].

        Its upper limit is 1 if the weights are too few or too uneven to set one.
        `alternative` is as for `mcdoc.interval`.
        """

        def limits(alpha: float) -> tuple[float, float]:
            _, low, high = self._decimals(alpha)
            return float(low), max(float(high), math.ulp(0))

        return sided(limits, level, alternative, (0, 1))

    def _decimals(self, alpha: float) -> list[Decimal]:
        """Give the estimate and its limits as Decimals, which do not underflow."""
        w = self.weights.moments
        if not self.hits:
            return [Decimal(0), Decimal(0), Decimal(1)]
        low, high = hall_limits(w.mean, w.se, w.size, w.skewness, w.kurtosis, alpha)
        if w.se == 0:  # every draw was a hit of one weight, so only misses went unseen
            low, high = (alpha / 2) ** (1 / w.size), 1
        if self._doubt():
            high = math.inf
        scale = Decimal(self.weights.log_scale).exp()
        return [
            min(scale * Decimal(max(x, 0)), Decimal(1)) for x in (w.mean, low, high)
        ]

    def _doubt(self) -> str:
        """Say why the weights cannot set an upper limit, if they cannot."""
        w = self.weights.moments
        if (k := self.pareto_k) >= (LONG_TAIL if self._is_uneven() else HEAVY_TAIL):
            return f"the weights have a heavy tail (Pareto k = {k:.2f})"
        if self.effective_hits < FEW_EFFECTIVE_HITS:
            return "too few effective hits"
        _, high = hall_limits(w.mean, w.se, w.size, w.skewness, w.kurtosis)
        if w.se and high == math.inf:
            return "a few heavy weights make most of the variance"
        return ""

    def _is_uneven(self) -> bool:
        """Say whether one draw moves the estimate by a sixth of its standard error."""
        return 6 * self.largest_share > self.relative_se

    def __repr__(self) -> str:
        names = "estimate", "se", "hits", "draws", "seed"
        return f"Weighted({', '.join(f'{x}={getattr(self, x)}' for x in names)})"

    def __str__(self) -> str:
        if not self.hits:
            return (
                f"no hits in {self.draws:,} draws, so this run learnt nothing: "
                "move the proposal to where the event happens"
            )
        estimate, low, high = self._decimals(0.05)
        lines = [
            _printing.headline(estimate, low, high if high < 1 else 1, 0.95),
            f"{self.effective_hits:,.0f} effective hits in {self.draws:,} draws; "
            f"heaviest {100 * self.largest_share:.2g}% of the estimate",
            _printing.APPROXIMATE,
        ]
        if doubt := self._doubt():
            lines.append(
                f"No upper limit: {doubt}. Centre the proposal on the event and widen "
                "it, or make more draws."
            )
        return "\n".join(lines)


def importance(
    event: Function,
    target: Inputs,
    proposal: Inputs,
    *,
    draws: float,
    rng: Rng = None,
    workers: Workers = 1,
    chunk: int | None = None,
    progress: bool = True,
) -> Weighted:
    """Estimate the probability of an event under `target`, drawing from `proposal`.

    Each hit counts for its weight, the target's density over the proposal's. A
    proposal whose support ends inside the event is refused. But a separate region of
    the event that the proposal never visits is left out, and nothing can show that.

    Parameters
    ----------
    event : callable
        As for `probability`.
    target, proposal : distribution, list of distributions, or Mixture
        The true law of the inputs, and the law to draw from. Distributions may be
        univariate or multivariate, and those in a list are independent.
    draws, rng, workers, chunk, progress
        As for `probability`, with at least two draws.

    Returns
    -------
    Weighted
        The estimate, its standard error and interval, and diagnostics of the weights.

    Examples
    --------
    >>> import mcdoc
    >>> from scipy import stats
    >>> normal, shifted = stats.norm(), stats.norm(6)
    >>> result = mcdoc.importance(lambda x: x > 6, normal, shifted, draws=10**5, rng=1)
    >>> print(f"{result.estimate:.0e}")
    1e-09
    """
    _checks.function("event", event, "lambda x: x > 6")
    draws = _checks.count("draws", draws, least=2)
    f, g = as_mixture("target", target), as_mixture("proposal", proposal)
    if (wanted := layout(f.components[0])) != (got := layout(g.components[0])):
        raise ValueError(
            f"proposal must describe the same variables as target, {wanted}; got {got}."
            " A list holds independent inputs; for a mixture, use mcdoc.Mixture."
        )

    def weigh(part: Chunk) -> _checks.Floats:
        with np.errstate(invalid="ignore"):
            log_weights = f.log_density(part.values) - g.log_density(part.values)
        log_weights[~part.hits(event)] = -np.inf
        if not (log_weights < np.inf).all():
            raise ValueError(
                "A hit's weight is infinite or NaN. Some draws round to a point where "
                "a density is infinite, as Beta(2, 0.1)'s do to 1: work with the "
                "distance from that point, or count with mcdoc.probability. Otherwise, "
                "check the parameters of target."
            )
        return log_weights

    with start_run(weigh, Source.of(g), draws, rng, workers, chunk, progress) as run:
        result = Weighted(run.total(LogWeights.of, draws), run.seed)
    if result.hits:
        _support.check(event, f, g, result.log_estimate, result.relative_se)
    return result
