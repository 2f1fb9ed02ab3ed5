"""The difference between two means or two rates, paired or not."""

import math
from dataclasses import dataclass

import numpy as np

from mcdoc._checks import Floats
from mcdoc._summaries import Moments
from mcdoc.methods.differences import mover_interval, tango_interval
from mcdoc.methods.proportions import Limits, clopper_pearson
from mcdoc.results.estimate import Estimate, Forecast
from mcdoc.results.mean import mean
from mcdoc.results.structures import Structure
from mcdoc.results.uncertainty import Uncertainty


@dataclass(frozen=True, repr=False)
class Difference(Estimate):
    """The mean of one set of draws minus the mean of another set.

    If its confidence interval excludes 0, the two means differ by more than the
    simulation's noise can explain.

    Attributes
    ----------
    draws : int
        The number of pairs. If the sets are not paired, the total size of both sets.
    """

    estimate: float
    draws: int
    are_rates: bool
    # For paired rates, three effective counts: the pairs in which only a is a hit, the
    # pairs in which only b is a hit, and all the pairs.
    counts: tuple[float, float, float] | None = None
    sets: tuple[Estimate, Estimate] | None = None  # the two means, unless paired
    names: tuple[str, str] = ("a", "b")
    seed: int | None = None

    _subject = "the difference of the means"
    _anytime_limits = Estimate._mixture_limits

    @property
    def paired(self) -> bool:
        """Whether the two sets were matched, value by value."""
        return self.sets is None

    @property
    def _ends(self) -> Limits:
        return (-1.0, 1.0) if self.are_rates else super()._ends

    def _limits(self, alpha: float) -> Limits:
        if self.counts:
            return tango_interval(*self.counts, alpha)
        if not self.sets:
            return super()._limits(alpha)
        # Combining two Clopper-Pearson intervals would be very conservative. Mid-p
        # intervals give more power, at a small cost in coverage.
        method = "mid-p" if self.are_rates else None
        a, b = ((x.estimate, *x.interval(1 - alpha, method)) for x in self.sets)
        return mover_interval(a, b)

    def _forecast(self, alpha: float, assurance: float, relative: bool) -> Forecast:
        # Rates near 0 or 1 look heavy-tailed, so a forecast from their moments would be
        # infinite. Their limits come from counts, and so can their forecast.
        error = self._error
        if not (self.are_rates and error.why_unbounded) or error.is_scrambled:
            return super()._forecast(alpha, assurance, relative)
        unit = self._least_size(assurance) if relative else 1
        return lambda n: self._margin_of_rates(n / self.draws, alpha, assurance) / unit

    def _margin_of_rates(self, growth: float, alpha: float, assurance: float) -> float:
        """Bound the margin of error of a run `growth` times as long as this run."""
        if self.sets:
            margins = (
                rate._forecast(alpha, assurance, False)(math.ceil(rate.draws * growth))
                for rate in self.sets
            )
            return math.hypot(*margins)
        assert self.counts
        a_only, b_only, pairs = self.counts
        both = pairs / (1 + 1 / growth)  # the errors of the two runs add
        discordant = (a_only + b_only) / pairs
        _, highest = clopper_pearson(discordant * both, both, 2 * (1 - assurance))
        # The interval is widest when the discordant pairs are split evenly.
        each_way = highest * pairs * growth / 2
        low, high = tango_interval(each_way, each_way, pairs * growth, alpha)
        return (high - low) / 2

    def _why_unbounded(self) -> str:
        low, high = self.interval()
        return super()._why_unbounded() if math.isinf(high - low) else ""

    def _why_no_plan(self) -> str:
        return self._why_unbounded() if self.se else super()._why_unbounded()

    def _evidence(self) -> str:
        low, high = self.interval()
        (a, b), verdict = self.names, "too close to call"
        if not low <= 0 <= high:
            verdict = f"{a if low > 0 else b} is higher"
        unit = "pairs" if self.paired else "draws" if self.how else "draws in all"
        unit = f"{unit} {self.how}".rstrip()
        return f"{a} minus {b}, from {self.draws:,} {unit}: {verdict}"


def paired_difference(
    a: Floats, b: Floats, structure: Structure, are_rates: bool
) -> Difference:
    """Estimate mean(a - b)."""
    Moments.of(a), Moments.of(b)  # these refuse an infinite value
    gap, counts = Moments.of(gaps := a - b), None
    if are_rates:
        fraction = structure.effective_fraction(gaps)
        counts = fraction * (a > b).sum(), fraction * (a < b).sum(), fraction * len(a)
    error, how = structure.error(gaps, gap), structure.words
    return Difference(gap.mean, len(a), are_rates, counts, uncertainty=error, how=how)


def separate_difference(
    sets: list[tuple[Floats, Structure]], are_rates: bool
) -> Difference:
    """Estimate mean(a) - mean(b), for two sets of draws with a structure each."""
    a, b = (mean(x, structure, are_rates) for x, structure in sets)

    def doubt(error: Uncertainty) -> float:
        # If all its values are equal, a rate still has limits, but a mean has none.
        if not error.se:
            return not are_rates
        return bool(error.no_lower or error.no_upper) + error.kurtosis / error.units

    # The less trustworthy set supplies the reason for any unbounded limit, and the
    # skewness and kurtosis that `draws_needed` allows for.
    error = max((structure.error(x, Moments.of(x)) for x, structure in sets), key=doubt)
    return Difference(
        a.estimate - b.estimate,
        a.draws + b.draws,
        are_rates,
        sets=(a, b),
        uncertainty=error._replace(se=math.hypot(a.se, b.se)),
        how=" and ".join(x.how for x in (a, b) if x.how),
    )


@np.errstate(invalid="ignore", divide="ignore")
def clearest_rivals(scores: Floats) -> dict[int, set[int]]:
    """Give the rivals most likely to beat each row of scores, highest mean first.

    A row's rivals are the overall leader, and the row that leads it by the most
    standard errors. One matrix product finds those, where testing every pair would be
    slow.
    """
    # Scale the scores, so that no square overflows or underflows.
    scaled = scores / (abs(scores).max() or 1)
    means, covariance = scaled.mean(axis=1), np.cov(scaled)
    variances = np.diag(covariance) + np.diag(covariance)[:, None] - 2 * covariance
    leads = np.nan_to_num((means - means[:, None]) / np.sqrt(variances.clip(0)))
    order = np.argsort(-means, kind="stable").tolist()
    return {b: {order[0], int(leads[b].argmax())} - {b} for b in order}
