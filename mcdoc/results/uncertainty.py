"""A mean's standard error, and the confidence limits that follow from it."""

import math
from typing import NamedTuple, Self

from mcdoc._summaries import Moments
from mcdoc.inputs import quantiles
from mcdoc.methods.means import (
    hall_limits,
    has_stable_variance,
    heavy_side,
    max_kurtosis,
)
from mcdoc.methods.proportions import Limits

ALL_EQUAL = "all the values are equal, but rarer values may exist. Make more draws."
FEW_UNITS = "too few draws are independent. Add clusters, or lengthen the chains."
HEAVY_TAIL = (
    "a few extreme values make most of the variance. Make more draws. If that never "
    "helps, the variance may be infinite, so estimate a quantile instead."
)
# A standard error below this proportion of the values' SD is only rounding.
ROUNDING = 1e-14
# A control nearly matches a function if it leaves less than this proportion of its SD.
# For comparison, the Asian call's very good control leaves 1/35.
NEAR_MATCH = 1 / 50


class Uncertainty(NamedTuple):
    """A standard error, and the independent units that it was estimated from.

    A unit is a draw, an antithetic pair, a Sobol scramble, a cluster or a batch.
    """

    se: float
    units: float  # their effective number
    skewness: float = 0.0
    kurtosis: float = 3.0
    # The smallest half-width at 95%. It allows for variation that no unit has seen.
    floor: float = 0.0
    # Past this number of units, more draws make each unit longer, as with scrambles.
    max_units: float = math.inf
    # Why the lower or the upper limit is unbounded, or "" if it is not.
    no_lower: str = ""
    no_upper: str = ""

    @classmethod
    def of(cls, values: Moments) -> Self:
        """Take each value as a unit."""
        error = cls(values.se, values.size, values.skewness, values.kurtosis)
        return error.allowing_for(values, values)

    @property
    def is_scrambled(self) -> bool:
        """Whether the units are Sobol scrambles."""
        return self.max_units < math.inf

    @property
    def why_unbounded(self) -> str:
        """The reason for an unbounded limit, or "" if both limits are finite."""
        if cause := self.no_upper or self.no_lower:
            return cause
        return ALL_EQUAL if self.se == 0 else FEW_UNITS if self.units < 2 else ""

    def unbounded(self, side: int, cause: str) -> Self:
        """Remove the upper limit if `side` is 1, or the lower limit if it is -1."""
        if side > 0:
            return self._replace(no_upper=cause)
        return self._replace(no_lower=cause) if side < 0 else self

    def doubted(self, cause: str) -> Self:
        """Make both limits unbounded, if there is a `cause`."""
        return self._replace(no_lower=cause, no_upper=cause) if cause else self

    def allowing_for(self, values: Moments, averaged: Moments) -> Self:
        """Make a limit unbounded if the tail of `values` on that side is too heavy.

        A few units cannot show a heavy tail, so it is judged from all the values, and
        the units' own kurtosis is capped. `averaged` describes the numbers whose mean
        has this error: the values themselves, or a statistic's influence values.
        """
        efficiency = (averaged.se / self.se) ** 2 if 0 < self.se < math.inf else 1
        effective_size = min(efficiency, 1) * values.size
        side = heavy_side(effective_size, values.skewness, values.kurtosis)
        capped = self._replace(kurtosis=min(self.kurtosis, max_kurtosis(self.units)))
        return capped.unbounded(side, HEAVY_TAIL)

    def limits(self, estimate: float, alpha: float) -> Limits:
        """Give the confidence interval around an estimate."""
        shape = self.units, self.skewness, self.kurtosis
        low, high = hall_limits(estimate, self.se, *shape, alpha)
        floor = max(self.floor * math.log(alpha) / math.log(0.05), math.ulp(estimate))
        return (
            -math.inf if self.no_lower else min(low, estimate - floor),
            math.inf if self.no_upper else max(high, estimate + floor),
        )


def design_error(
    plain: Moments,
    adjusted: Moments,
    unit_means: Moments,
    max_units: float,
    cautious: bool = False,
) -> Uncertainty:
    """Give the error of a mean of equal units: draws, antithetic pairs or scrambles.

    The `plain` values are the function's. The `adjusted` values are those that the
    units average, which differ if there are controls or weights.

    By the rule of three, a jump in the function that no draw has crossed can move the
    mean by 3 × jump / n. The half-width is never less than that floor. Scrambles of a
    smooth function need no such floor, unless `cautious` is true.
    """
    # The size of an unseen jump is taken from the values that make most of the
    # variance. If a control nearly matches the function, it may still differ from the
    # function somewhere by as much as the function's whole range, so that range is
    # taken instead.
    jump = plain.sd * plain.kurtosis**0.5
    if nearly_match(plain, adjusted):
        jump = plain.greatest - plain.least
    floor = 3 * max(adjusted.greatest - adjusted.least, jump) / adjusted.size

    se, is_smooth = unit_means.se, has_stable_variance(adjusted.size, adjusted.kurtosis)
    if not plain.sd:
        se = 0.0
    elif not ROUNDING * plain.sd < se < math.inf:
        # The units all agree, or there is only one.
        se = floor / 2
    elif max_units < math.inf and is_smooth and not cautious:
        # Scrambling moves every point at random, so any jump that the points often
        # cross shows in the spread of the scrambles. The only error that cannot show is
        # that of the inputs' approximate quantile functions.
        floor = quantiles.ERROR * plain.sd
    shape = unit_means.size, unit_means.skewness, unit_means.kurtosis
    return Uncertainty(se, *shape, floor, max(max_units, unit_means.size))


def nearly_match(plain: Moments, adjusted: Moments) -> bool:
    """Say whether controls left almost none of the values' variation."""
    return adjusted.sd < NEAR_MATCH * plain.sd
