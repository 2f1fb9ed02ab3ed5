"""A probability estimated by importance sampling, with its weights' diagnostics."""

import math
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from mcdoc import _printing
from mcdoc._summaries import LogWeights
from mcdoc.methods.importance import pareto_shape
from mcdoc.methods.proportions import Limits
from mcdoc.results.estimate import Estimate, Forecast
from mcdoc.results.uncertainty import Uncertainty

FEW_EFFECTIVE_HITS = 100
HEAVY_TAIL = 0.5  # a Pareto tail of this shape or more has no finite variance
LONG_TAIL = 1 / 3  # from this shape up, it has no finite skewness


@dataclass(frozen=True, repr=False)
class Weighted(Estimate):
    """A probability estimated by importance sampling, from `mcdoc.importance`.

    A *hit* is a draw in which the event happened. Its *weight* is the density of the
    inputs' true distribution (the target), divided by the density that it was drawn
    from (the proposal). The estimate is the sum of the hits' weights, divided by the
    number of draws. If the hits are too few, or their weights too uneven, the upper
    limit cannot be set and is given as 1. With no hits, the standard error is NaN.

    Attributes
    ----------
    seed : int
        Pass it as `rng` to repeat the run.
    """

    weights: LogWeights
    seed: int | None = None
    doubt: str = ""  # why the run is too short for its proposal's inputs, if it is

    _ends = (0, 1)

    def __post_init__(self) -> None:
        if not isinstance(self.weights, LogWeights):
            raise TypeError("A Weighted comes from mcdoc.importance.")

    @cached_property
    def estimate(self) -> float:
        return math.exp(self.log_estimate)

    @cached_property
    def draws(self) -> int:
        return self.weights.moments.size

    @property
    def hits(self) -> int:
        """The number of hits whose weight is above 0."""
        return self.weights.hits

    @property
    def log_estimate(self) -> float:
        """The natural log of the estimate. Use it if the estimate is below 1e-308."""
        if not self.hits:
            return -math.inf
        return min(self.weights.log_scale + math.log(self.weights.moments.mean), 0.0)

    @property
    def relative_se(self) -> float:
        """The standard error divided by the estimate."""
        w = self.weights.moments
        return w.se / w.mean if self.hits else math.nan

    @property
    def effective_hits(self) -> float:
        """The effective sample size: how many hits of equal weight would do as well."""
        w = self.weights.moments
        return w.size / (1 + (w.sd / w.mean) ** 2) if self.hits else 0.0

    @property
    def largest_share(self) -> float:
        """The proportion of the estimate that comes from its largest weight."""
        return 1 / (self.draws * self.weights.moments.mean) if self.hits else math.nan

    @property
    def pareto_k(self) -> float:
        """How heavy the upper tail of the weights is.

        It is the shape of a generalised Pareto distribution fitted to the largest
        weights. A shape of 0.5 or more means that the weights' variance is infinite.
        """
        return pareto_shape(self.weights.largest, self.hits) if self.hits else math.nan

    @property
    def _error(self) -> Uncertainty:
        w, scale = self.weights.moments, math.exp(self.weights.log_scale)
        return Uncertainty.of(w)._replace(se=scale * w.se if self.hits else math.nan)

    def _decimals(self, alpha: float) -> list[Decimal]:
        """Give the estimate and its limits as Decimals, which do not underflow."""
        w = self.weights.moments
        if not self.hits:
            return [Decimal(0), Decimal(0), Decimal(1)]
        low, high = Uncertainty.of(w).limits(w.mean, alpha)
        if w.se == 0:
            # Every draw was a hit with the same weight. The only doubt is how often a
            # miss occurs, so use the binomial limits for all hits.
            low, high = (alpha / 2) ** (1 / w.size), 1
        if self._why_unbounded():
            high = math.inf
        scale = Decimal(self.weights.log_scale).exp()
        return [
            min(scale * Decimal(max(x, 0)), Decimal(1)) for x in (w.mean, low, high)
        ]

    def _limits(self, alpha: float) -> Limits:
        _, low, high = self._decimals(alpha)
        return float(low), max(float(high), math.ulp(0))

    def _doubt(self) -> str:
        """Say why the weights cannot set an upper limit, if they cannot."""
        if (k := self.pareto_k) >= (LONG_TAIL if self._is_uneven() else HEAVY_TAIL):
            return f"the weights have a heavy tail (Pareto k = {k:.2f})"
        if self.effective_hits < FEW_EFFECTIVE_HITS:
            return "too few effective hits"
        if self._error.no_upper:
            return "a few large weights make most of the variance"
        return ""

    def _is_uneven(self) -> bool:
        """Say whether one draw moves the estimate by a sixth of its standard error."""
        return 6 * self.largest_share > self.relative_se

    def _forecast(self, alpha: float, assurance: float, relative: bool) -> Forecast:
        margin = super()._forecast(alpha, assurance, relative)
        fewest = self.draws * min(2 * FEW_EFFECTIVE_HITS / self.effective_hits, 1)
        return lambda draws: margin(draws) if draws >= fewest else math.inf

    def _why_unbounded(self) -> str:
        cure = "Centre the proposal on the event and widen it, or make more draws."
        return f"{doubt}. {cure}" if (doubt := self._doubt()) else self.doubt

    def _why_no_plan(self) -> str:
        flat = "its standard error is 0 in floating point."
        return self._why_unbounded() or ("" if self.se else flat)

    def _why_no_estimate(self) -> str:
        if self.hits:
            return ""
        return (
            f"no hits in {self.draws:,} draws, so there is no estimate. "
            "Move the proposal to where the event happens."
        )

    def _headline(self) -> str:
        estimate, low, high = self._decimals(0.05)
        return _printing.headline(estimate, low, high, 0.95)

    def _evidence(self) -> str:
        return (
            f"{self.effective_hits:,.0f} effective hits in {self.draws:,} draws; "
            f"largest weight {100 * self.largest_share:.2g}% of the total"
        )
