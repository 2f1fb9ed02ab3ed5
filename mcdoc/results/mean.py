"""An estimated mean."""

import math
from dataclasses import dataclass, field

from mcdoc import _checks, _printing
from mcdoc._checks import Floats
from mcdoc._summaries import Moments
from mcdoc.methods.proportions import z_value
from mcdoc.results.estimate import Estimate
from mcdoc.results.proportion import Proportion
from mcdoc.results.structures import Structure
from mcdoc.results.uncertainty import Uncertainty


@dataclass(frozen=True, repr=False)
class Mean(Estimate):
    """An estimated expectation. Its interval is Student's, widened for skewness.

    A limit is infinite where the run cannot set it: when a few extreme values make
    most of the variance, or when all the values are equal.

    Attributes
    ----------
    variance : float
        The variance of one plain value, with divisor ``draws - 1``.
    efficiency : float
        What each draw is worth as a plain, independent one: above 1 with a good design
        or control, and below 1 in clusters or chains.
    """

    estimate: float
    variance: float
    draws: int
    seed: int | None = None
    efficiency: float = field(default=1.0, kw_only=True)
    # A design that learnt from a pilot might not learn as well in a shorter run.
    is_learnt: bool = field(default=False, kw_only=True)

    _subject = "the mean, not for single outcomes"
    _anytime_limits = Estimate._mixture_limits

    def __post_init__(self) -> None:
        object.__setattr__(self, "draws", _checks.count("draws", self.draws, least=2))
        _checks.number("estimate", self.estimate)
        _checks.positive("efficiency", self.efficiency)
        if _checks.number("variance", self.variance) < 0:
            raise ValueError(f"variance cannot be negative, got {self.variance}.")

    @property
    def effective_draws(self) -> float:
        """How many plain, independent draws would have had this standard error.

        The printed result matches the interval's width instead. Its figure is smaller
        when the error is estimated from a few scrambles, clusters or batches.
        """
        return self.draws * self.efficiency

    @property
    def _error(self) -> Uncertainty:
        se = math.sqrt(self.variance / self.effective_draws)
        return self.uncertainty or Uncertainty(se, self.draws)

    @property
    def _fewest_draws(self) -> int:
        return self.draws if self.is_learnt else 1

    def _why_no_estimate(self) -> str:
        if self.se or self._error.no_upper:
            return ""
        return (
            f"{_printing.in_full(self.estimate)} in all {self.draws:,} draws, so the "
            "error cannot be estimated: rarer values may exist. Make more draws."
        )

    def _evidence(self) -> str:
        evidence = f"mean of {self.draws:,} draws {self.how}".rstrip()
        low, high = self.interval()
        if not (self.how and 0 < high - low < math.inf):
            return evidence
        # Find how many independent draws would give an interval of this width. The last
        # term allows for their interval being Student's, and not the normal one.
        z, half_width = z_value(1 - self.level), (high - low) / 2
        draws = (z * math.sqrt(self.variance) / half_width) ** 2 + (z**2 + 1) / 2
        return f"{evidence}; {_printing.effective_size(draws, self._error.units)}"


def mean(x: Floats, structure: Structure, are_flags: bool) -> Proportion | Mean:
    """Estimate the mean of a column, or a probability if its values are flags."""
    if are_flags:
        return structure.share(x == 1)
    values = Moments.of(x)
    error = structure.error(x, values)
    return mean_of(values, values.mean, error, structure.words, len(x))


def plain_mean(values: Moments, doubt: str = "") -> Proportion | Mean:
    """Give the result for independent values: a proportion, if they were flags."""
    if values.are_flags(bool(doubt)):
        return Proportion(values.hits or 0, values.size)
    if values.size < 2:
        raise ValueError("A mean needs two values, but one draw met the condition.")
    error = Uncertainty.of(values).doubted(doubt)
    return mean_of(values, values.mean, error, "", values.size)


def mean_of(
    plain: Moments, estimate: float, error: Uncertainty, how: str, draws: int
) -> Mean:
    """Give an estimate of the `plain` values' mean, which cost so many `draws`."""
    efficiency = plain.size / draws * (plain.se / error.se) ** 2 if error.se else 1
    variance = plain.se**2 * plain.size
    return Mean(
        estimate, variance, draws, efficiency=efficiency, uncertainty=error, how=how
    )
