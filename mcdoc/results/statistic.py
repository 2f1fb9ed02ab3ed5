"""A sample's SD, shortfall or ratio. Each takes its error from influence values."""

import math
from dataclasses import dataclass

import numpy as np

from mcdoc import _printing
from mcdoc._checks import Floats
from mcdoc._summaries import Moments
from mcdoc.methods import influence
from mcdoc.methods.proportions import Limits
from mcdoc.methods.quantiles import quantile_interval
from mcdoc.results.estimate import Estimate
from mcdoc.results.structures import Structure
from mcdoc.results.uncertainty import Uncertainty

# With fewer independent draws than this in its tail, a shortfall has no outer limit.
FEWEST_IN_A_TAIL = 5


@dataclass(frozen=True, repr=False)
class Statistic(Estimate):
    """A standard deviation, an expected shortfall or a ratio, from a `mcdoc.Sample`."""

    estimate: float
    draws: int
    subject: str
    seed: int | None = None

    _anytime_limits = Estimate._mixture_limits

    @property
    def _subject(self) -> str:
        return self.subject


class Spread(Statistic):
    """A standard deviation. Its upper limit is set on the log scale, for skewness."""

    _ends = (0, math.inf)

    def _limits(self, alpha: float) -> Limits:
        low, high = super()._limits(alpha)
        if not self.estimate:
            return 0.0, math.inf
        with np.errstate(over="ignore"):
            factor = float(np.exp(high / self.estimate - 1))
        return max(low, 0.0), self.estimate * factor


@dataclass(frozen=True, repr=False, kw_only=True)
class Ratio(Statistic):
    """A ratio of two means, with Fieller's interval. See `fieller_limit`."""

    divisor: str  # its name
    divisor_error: float
    correlation: float

    def _limits(self, alpha: float) -> Limits:
        if not self.se:
            return super()._limits(alpha)
        # The delta method's limits, in standard errors, already allow for skewness.
        shape = self.estimate, self.se, self.divisor_error, self.correlation
        low, high = (
            influence.fieller_limit(*shape, limit / self.se)
            for limit in self._error.limits(0, alpha)
        )
        return low, high

    def _why_unbounded(self) -> str:
        low, high = self.interval()
        cause = f"the mean of {self.divisor} cannot be told from 0. Make more draws."
        return super()._why_unbounded() or (cause if math.isinf(high - low) else "")


def standard_deviation(x: Floats, structure: Structure, doubt: str = "") -> Spread:
    """Estimate the SD. Its upper limit is unbounded for a heavy tail, or a `doubt`."""
    values = Moments.of(x)
    value, terms = influence.standard_deviation(x)
    error = structure.error(terms, Moments.of(terms), values)
    cause = structure.doubt or doubt or error.no_upper or error.no_lower
    error = error._replace(no_lower="", no_upper=cause)
    subject = "the standard deviation"
    return Spread(value, len(x), subject, uncertainty=error, how=structure.words)


def shortfall(x: Floats, q: float, structure: Structure) -> Statistic:
    """Estimate the mean of the tail beyond a quantile, away from the median."""
    values, side, level = Moments.of(x), 1 if q >= 0.5 else -1, max(q, 1 - q)
    losses = side * x
    value, terms = influence.expected_shortfall(losses, level)
    is_capped = np.count_nonzero(losses == losses.max()) >= FEWEST_IN_A_TAIL
    if is_capped:
        # Most of the error is then in how much of the tail reaches the cap. The values
        # above the estimated quantile do not show that, so measure the tail from the
        # quantile's lower confidence limit.
        _, start, _ = quantile_interval(np.sort(losses), level)
        terms = np.maximum(losses - max(start, losses.min()), 0) / (1 - level)
    error = structure.error(signed := side * terms, Moments.of(signed), values)
    effective_size = terms.var() / error.se**2 if error.se else len(x)
    if is_capped and not error.se:
        # By the rule of three, unseen values could move the mean by this much.
        floor = (
            3 * (values.greatest - values.least) / (len(x) * structure.min_efficiency)
        )
        error = error._replace(se=floor / (1 - level) / 2)
    if min(effective_size, len(x)) * (1 - level) < FEWEST_IN_A_TAIL:
        error = error.unbounded(
            side, "too few draws lie beyond this quantile. Make more draws."
        )
    error = error.unbounded(-side, "").doubted(structure.doubt)  # only one tail counts
    tail, end = _printing.percent(1 - level), "highest" if side > 0 else "lowest"
    subject, how = f"the mean of the worst {tail}, the {end} values", structure.words
    return Statistic(side * value, len(x), subject, uncertainty=error, how=how)


def ratio(a: Floats, b: Floats, names: tuple[str, str], structure: Structure) -> Ratio:
    """Estimate mean(a) / mean(b)."""

    def error_of(x: Floats) -> Uncertainty:
        return structure.error(x, Moments.of(x))

    Moments.of(a)  # refuses an infinite value
    if not (divisor := Moments.of(b).mean):
        raise ValueError(f"The mean of {names[1]} is 0, so there is no ratio.")
    value, terms = influence.ratio_of_means(a, b)
    error, divisor_error, correlation = error_of(terms), error_of(b / divisor).se, 0.0
    if error.se and divisor_error:
        # If two errors have variance 1 and correlation c, their sum has variance
        # 2 + 2c. That gives c for any structure of the rows.
        both = error_of(terms / error.se + b / divisor / divisor_error).se
        correlation = min(both**2 / 2 - 1, 1)
    return Ratio(
        value,
        len(a),
        f"the mean of {names[0]} divided by the mean of {names[1]}",
        divisor=names[1],
        divisor_error=divisor_error,
        correlation=correlation,
        uncertainty=error,
        how=structure.words,
    )
