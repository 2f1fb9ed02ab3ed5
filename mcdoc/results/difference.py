"""The difference between two means or two rates, paired or not."""

import math
from dataclasses import dataclass

import numpy as np

from mcdoc._checks import Floats
from mcdoc._summaries import Moments
from mcdoc.methods.differences import mover_interval, tango_interval
from mcdoc.methods.proportions import Limits
from mcdoc.results.estimate import Estimate
from mcdoc.results.mean import mean
from mcdoc.results.structures import Structure
from mcdoc.results.uncertainty import Uncertainty


@dataclass(frozen=True, repr=False)
class Difference(Estimate):
    """The mean of one set of draws minus the mean of another.

    If its interval leaves out 0, the two are told apart.

    Attributes
    ----------
    draws : int
        The number of pairs, or of values in both sets together.
    """

    estimate: float
    draws: int
    are_rates: bool
    # For paired rates: the effective counts of a alone, of b alone, and of all pairs.
    counts: tuple[float, float, float] | None = None
    sets: tuple[Estimate, Estimate] | None = None  # the two means, unless paired
    names: tuple[str, str] = ("a", "b")
    seed: int | None = None

    _subject = "the difference of the means"
    _anytime_limits = Estimate._mixture_limits

    @property
    def paired(self) -> bool:
        """Whether the two were matched, value by value."""
        return self.sets is None

    @property
    def _ends(self) -> Limits:
        return (-1.0, 1.0) if self.are_rates else super()._ends

    def _limits(self, alpha: float) -> Limits:
        if self.counts:
            return tango_interval(*self.counts, alpha)
        if not self.sets:
            return super()._limits(alpha)
        # Clopper-Pearson's caution, twice over, would cost power for little coverage.
        method = "mid-p" if self.are_rates else None
        a, b = ((x.estimate, *x.interval(1 - alpha, method)) for x in self.sets)
        return mover_interval(a, b)

    def _why_open(self) -> str:
        low, high = self.interval()
        return super()._why_open() if math.isinf(high - low) else ""

    def _why_no_plan(self) -> str:
        return self._why_open() if self.se else super()._why_open()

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
        worth = structure.worth(gaps)
        counts = worth * (a > b).sum(), worth * (a < b).sum(), worth * len(a)
    error, how = structure.error(gaps, gap), structure.words
    return Difference(gap.mean, len(a), are_rates, counts, uncertainty=error, how=how)


def separate_difference(
    sets: list[tuple[Floats, Structure]], are_rates: bool
) -> Difference:
    """Estimate mean(a) - mean(b), for two sets of draws with a structure each."""
    a, b = (mean(x, structure, are_rates) for x, structure in sets)

    def doubt(error: Uncertainty) -> float:
        if not error.se:  # equal rates still have limits, and equal numbers do not
            return not are_rates
        return bool(error.no_lower or error.no_upper) + error.kurtosis / error.units

    # The less trustworthy set says why a limit is unbounded, and what a plan allows.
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
    """For each row of scores, from the highest mean down, give the rows to test it by.

    Those are the leader, and the row whose lead over it is the most standard errors.
    One matrix product finds that row, where testing every pair would be slow.
    """
    scaled = scores / (
        abs(scores).max() or 1
    )  # so that no square overflows or vanishes
    means, covariance = scaled.mean(axis=1), np.cov(scaled)
    variances = np.diag(covariance) + np.diag(covariance)[:, None] - 2 * covariance
    leads = np.nan_to_num((means - means[:, None]) / np.sqrt(variances.clip(0)))
    order = np.argsort(-means, kind="stable").tolist()
    return {b: {order[0], int(leads[b].argmax())} - {b} for b in order}
