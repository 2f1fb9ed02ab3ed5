"""The sample size that a search found, with the simulated trials behind it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcdoc import _printing
from mcdoc.methods.power import Counts, power_curve, sample_size_interval
from mcdoc.methods.proportions import Limits, clopper_pearson, z_value
from mcdoc.results.estimate import Estimate


@dataclass(frozen=True, eq=False, repr=False)
class SampleSize(Estimate):
    """The smallest sample size that gives a test enough power.

    It comes from `mcdoc.sample_size`, which tries sizes in a range that you give. It
    runs *trials* at those sizes, and each trial simulates one data set and tests it.
    The `estimate` and its confidence limits are whole numbers. Your range of sizes may
    turn out to be too narrow:

    - If even the largest size has too little power, `estimate` is NaN.
    - If the smallest size already has enough power, `estimate` is that size. A size
      below your range may also be enough, so the lower confidence limit is the smallest
      size possible: 1, or the `step` between sizes if you gave one.

    Attributes
    ----------
    power : float
        The power that was asked for.
    tally : ndarray
        A row for each size that was tried. Its columns are the size, the number of
        rejections and the number of trials.
    failed : int
        The number of trials that raised an error, or returned None or NaN. They count
        as not rejecting the null hypothesis.
    step : int
        Every size that was tried is a multiple of this number, and so are the estimate
        and its limits.

    Examples
    --------
    >>> import mcdoc
    >>> def z_test(rng, n):
    ...     return rng.normal(0.25, 1, n).mean() * n**0.5 > 1.96
    >>> found = mcdoc.sample_size(z_test, n=(3, 2000), repeats=1000, rng=1)
    >>> print(found.estimate, found.interval())
    119 Interval(low=112, high=130)
    """

    power: float
    tally: Counts
    failed: int
    seed: int
    step: int = 1

    _promise = "coverage approximate, if your model is right and its power rises with n"
    _ends = (1, math.inf)

    @cached_property
    def estimate(self) -> float:
        """The smallest sample size that has the power."""
        return self._sizes(0.05)[0]

    @cached_property
    def se(self) -> float:
        """A rough standard error: the 95% interval's half-width divided by 1.96."""
        low, high = self._limits(0.05)
        se = float((high - low) / (2 * z_value(0.05)))
        return math.inf if self._why_unbounded() else se

    @cached_property
    def draws(self) -> int:
        """The number of simulated trials."""
        return int(self.tally[:, 2].sum())

    @cached_property
    def _subject(self) -> str:
        return f"the smallest n with {_printing.percent(self.power)} power"

    def _limits(self, alpha: float) -> Limits:
        _, low, high = self._sizes(alpha)
        return low, high

    def _sizes(self, alpha: float) -> list[float]:
        """Give the estimate and its limits as ints, which can be passed back as n."""
        in_steps = self.tally // np.array([self.step, 1, 1])
        found = sample_size_interval(in_steps, self.power, alpha)
        return [int(x) * self.step if math.isfinite(x) else x for x in found]

    def _headline(self) -> str:
        low, high = self.interval()
        if high == self.tally[0, 0] > self.step:
            return f"n = {high:,} or fewer: the whole range has the power"
        level = _printing.percent(self.level)
        return f"n = {self.estimate:,} ({level} interval {low:,} to {high:,})"

    def _evidence(self) -> str:
        return f"{self.draws:,} simulated trials, at {len(self.tally)} sizes"

    def _remarks(self) -> list[str]:
        ragged = (
            "The power seems to jump up and down as n grows, as it does for an exact "
            "test. This n is where the trend of the power crosses the target, so "
            "check the n that you choose with a separate simulation."
        )
        is_ragged = not self._why_unbounded() and power_curve(self.tally, self.power)[3]
        return self._failures() + ([ragged] if is_ragged else [])

    def _why_unbounded(self) -> str:
        low, high = self.interval()
        has_no_lower = low == self.step < self.tally[0, 0]
        if has_no_lower and high == math.inf:
            cure = "there is no lower limit either. Widen n, or raise repeats."
        elif high == math.inf:
            cure = "no size was shown to be enough. Raise repeats, or the top of n."
        elif has_no_lower:
            cure = "a size below the range may be enough. Lower the start of n."
        else:
            return ""
        return f"{cure} {self._at_the_ends()}"

    def _why_no_estimate(self) -> str:
        if not math.isnan(self.estimate):
            return ""
        finding = (
            f"No size in the range has {_printing.percent(self.power)} power. "
            f"{self._at_the_ends()} Raise the top of n. If the power has levelled off, "
            "no size will do, and the design must change. All this assumes that the "
            "power never falls as n grows."
        )
        return "\n".join([finding, *self._failures()])

    def _why_no_plan(self) -> str:
        return "it is a search. To about halve its interval, multiply repeats by 4."

    def _failures(self) -> list[str]:
        count = f"{self.failed:,} of {self.draws:,} trials failed"
        return [f"{count}, and count as not rejecting"] if self.failed else []

    def _at_the_ends(self) -> str:
        first, last = (
            f"{_printing.headline(hits / trials, *limits, 0.95)} at n = {size:,}"
            for size, hits, trials in self.tally[[0, -1]].tolist()
            for limits in [clopper_pearson(hits, trials, 0.05)]
        )
        return f"The power is {first}, and {last}."
