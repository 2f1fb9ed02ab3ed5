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
    """An estimated mean, or expectation.

    Its confidence interval is Student's t interval, widened to allow for skewness. A
    limit is infinite if the run cannot set it. That happens when a few extreme values
    make most of the variance, or when all the values are equal.

    Attributes
    ----------
    variance : float
        The variance of a single value of the function, with divisor ``draws - 1``.
    efficiency : float
        How many independent draws each draw is equivalent to: `effective_draws` divided
        by `draws`. It is above 1 if a `design` or a control variate helps, and below 1
        for clusters or chains.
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
        """The effective sample size.

        That is the number of independent draws that would give the same standard error.

        The printed result uses a different definition: the number of independent draws
        that would give an equally wide confidence interval. The printed number is
        smaller if the standard error is estimated from only a few groups of draws,
        since that widens the interval. The groups may be clusters, sets of Sobol
        points, or batches of successive steps of a Markov chain.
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
    """Estimate the mean of a column, or a probability if it is an indicator."""
    if are_flags:
        return structure.proportion(x == 1)
    values = Moments.of(x)
    error = structure.error(x, values)
    return mean_of(values, values.mean, error, structure.words, len(x))


def plain_mean(values: Moments, doubt: str = "") -> Proportion | Mean:
    """Give the result for independent values: a proportion, for an indicator."""
    if values.are_flags(bool(doubt)):
        return Proportion(values.hits or 0, values.size)
    if values.size < 2:
        raise ValueError("A mean needs two values, but one draw met the condition.")
    error = Uncertainty.of(values).doubted(doubt)
    return mean_of(values, values.mean, error, "", values.size)


def mean_of(
    plain: Moments, estimate: float, error: Uncertainty, how: str, draws: int
) -> Mean:
    """Make the result for the `plain` values' mean. `draws` includes any pilot."""
    efficiency = plain.size / draws * (plain.se / error.se) ** 2 if error.se else 1
    variance = plain.se**2 * plain.size
    return Mean(
        estimate, variance, draws, efficiency=efficiency, uncertainty=error, how=how
    )
