"""A probability estimated by importance sampling, with its weights' diagnostics."""

import math
from dataclasses import dataclass, field
from decimal import Decimal

from mcdoc import _printing
from mcdoc._summaries import LogWeights
from mcdoc.methods.importance import pareto_shape
from mcdoc.methods.means import heavy_side
from mcdoc.methods.proportions import Limits
from mcdoc.results.estimate import Estimate, Forecast, Units

FEW_EFFECTIVE_HITS = 100
HEAVY_TAIL = 0.5  # a Pareto tail of this shape or more has no finite variance
LONG_TAIL = 1 / 3  # and from here it has no skewness for the interval to allow for


@dataclass(frozen=True)
class Weighted(Estimate):
    """A probability estimated by importance sampling: the mean of the hits' weights.

    Its upper limit is 1 if the weights are too few or too uneven to set one. With no
    hits, its standard error is NaN.

    Attributes
    ----------
    hits : int
        The number of hits that have any weight.
    log_estimate : float
        The natural log of the estimate, which stays usable below 1e-308.
    relative_se : float
        The standard error over the estimate.
    effective_hits : float
        The effective sample size: the weighted hits' worth in equal ones.
    largest_share : float
        The share of the estimate that comes from its heaviest draw.
    """

    weights: LogWeights = field(repr=False)
    estimate: float = field(init=False)
    se: float = field(init=False, compare=False)
    hits: int = field(init=False)
    draws: int = field(init=False)
    seed: int

    log_estimate = -math.inf
    relative_se = largest_share = math.nan
    effective_hits = 0.0
    _subject = "the probability"
    _ends = (0, 1)

    def __post_init__(self) -> None:
        if not isinstance(self.weights, LogWeights):
            raise TypeError("A Weighted comes from mcdoc.importance.")
        w, log_scale = self.weights.moments, self.weights.log_scale
        self._set(hits=self.weights.hits, draws=w.size, se=math.nan, _units=Units.of(w))
        if self.hits:
            self._set(
                log_estimate=min(log_scale + math.log(w.mean), 0.0),
                se=math.exp(log_scale) * w.se,
                relative_se=w.se / w.mean,
                effective_hits=w.size / (1 + (w.sd / w.mean) ** 2),
                largest_share=1 / (w.size * w.mean),
            )
        self._set(estimate=math.exp(self.log_estimate))

    @property
    def pareto_k(self) -> float:
        """The shape of the weights' tail. From 0.5 up, their variance is infinite."""
        return pareto_shape(self.weights.largest, self.hits) if self.hits else math.nan

    def _decimals(self, alpha: float) -> list[Decimal]:
        """Give the estimate and its limits as Decimals, which do not underflow."""
        w = self.weights.moments
        if not self.hits:
            return [Decimal(0), Decimal(0), Decimal(1)]
        low, high = self._units.limits(w.mean, w.se, alpha)
        if w.se == 0:  # every draw was a hit of one weight, so only misses went unseen
            low, high = (alpha / 2) ** (1 / w.size), 1
        if self._doubt():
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
        if heavy_side(*self._units[:3]) > 0:
            return "a few heavy weights make most of the variance"
        return ""

    def _is_uneven(self) -> bool:
        """Say whether one draw moves the estimate by a sixth of its standard error."""
        return 6 * self.largest_share > self.relative_se

    def _forecast(self, alpha: float, assurance: float, relative: bool) -> Forecast:
        margin = super()._forecast(alpha, assurance, relative)
        fewest = self.draws * min(2 * FEW_EFFECTIVE_HITS / self.effective_hits, 1)
        return lambda draws: margin(draws) if draws >= fewest else math.inf

    def _why_open(self) -> str:
        cure = "Centre the proposal on the event and widen it, or make more draws."
        return f"{doubt}. {cure}" if (doubt := self._doubt()) else ""

    def _why_no_plan(self) -> str:
        flat = "its standard error is 0 in floating point."
        return self._why_open() or ("" if self.se else flat)

    def _why_no_estimate(self) -> str:
        if self.hits:
            return ""
        return (
            f"no hits in {self.draws:,} draws, so this run learnt nothing: "
            "move the proposal to where the event happens"
        )

    def _headline(self) -> str:
        estimate, low, high = self._decimals(0.05)
        return _printing.headline(estimate, low, high, 0.95)

    def _evidence(self) -> str:
        return (
            f"{self.effective_hits:,.0f} effective hits in {self.draws:,} draws; "
            f"heaviest {100 * self.largest_share:.2g}% of the estimate"
        )
