"""An estimated mean, and the difference between two."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from mcdoc import _checks, _printing
from mcdoc._summaries import Moments
from mcdoc.methods.proportions import Limits
from mcdoc.results.estimate import Estimate, Units
from mcdoc.results.proportion import Proportion


@dataclass(frozen=True)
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
    se: float = field(init=False)

    _subject = "the mean, not for single outcomes"
    _anytime_limits = Estimate._mixture_limits

    def __post_init__(self) -> None:
        draws = _checks.count("draws", self.draws, least=2)
        if _checks.number("variance", self.variance) < 0:
            raise ValueError(f"variance cannot be negative, got {self.variance}.")
        worth = draws * _checks.positive("efficiency", self.efficiency)
        estimate = _checks.number("estimate", self.estimate)
        se = math.sqrt(self.variance / worth)
        self._set(estimate=estimate, draws=draws, se=se, _units=Units(draws))

    @property
    def effective_draws(self) -> float:
        """How many plain, independent draws would have been as precise."""
        return self.draws * self.efficiency

    def _why_no_estimate(self) -> str:
        if self.se:
            return ""
        return (
            f"{_printing.in_full(self.estimate)} in all {self.draws:,} draws, so the "
            "error cannot be estimated: rarer values may exist. Make more draws."
        )

    def _evidence(self) -> str:
        how = f" {self._method}; {_printing.worth(self.effective_draws)}"
        return f"mean of {self.draws:,} draws{how if self._method else ''}"


def plain_mean(values: Moments) -> Proportion | Mean:
    """Give the result for independent values: a proportion, if they were flags."""
    if values.hits is not None:
        return Proportion(values.hits, values.size)
    if values.size < 2:
        raise ValueError("A mean needs two values, and one draw met the condition.")
    return mean_of(values, values.mean, values.se, Units.of(values), "", values.size)


def mean_of(
    plain: Moments, estimate: float, se: float, units: Units, method: str, draws: int
) -> Mean:
    """Give the `plain` values' mean, as a `method` estimated it from `draws`."""
    efficiency = plain.size / draws * (plain.se / se) ** 2 if se else 1
    mean = Mean(estimate, plain.se**2 * plain.size, draws, efficiency=efficiency)
    promise = "coverage approximate" if method else _printing.APPROXIMATE
    return mean._set(se=se, _units=units, _method=method, _promise=promise)


@dataclass(frozen=True)
class Difference(Estimate):
    """The mean of one set of draws less the mean of another.

    If its interval leaves out 0, the two are told apart.

    Attributes
    ----------
    draws : int
        The number of pairs, or of values in both sets together.
    paired : bool
        Whether the two were matched, value by value.
    """

    estimate: float
    se: float
    draws: int
    paired: bool
    _units: Units = field(repr=False)
    _own_limits: Callable[[float], Limits] = field(repr=False, compare=False)
    _ends: Limits = field(repr=False)

    seed = None
    _subject = "the difference of the means"
    _names = ("a", "b")
    _anytime_limits = Estimate._mixture_limits

    def _limits(self, alpha: float) -> Limits:
        return self._own_limits(alpha)

    def _why_open(self) -> str:
        low, high = self.interval()
        return super()._why_open() if math.isinf(high - low) else ""

    def _why_no_plan(self) -> str:
        return self._why_open() if self.se else super()._why_open()

    def _evidence(self) -> str:
        low, high = self.interval()
        (a, b), verdict = self._names, "too close to call"
        if not low <= 0 <= high:
            verdict = f"{a if low > 0 else b} is higher"
        unit = "pairs" if self.paired else "draws" if self._method else "draws in all"
        unit = f"{unit} {self._method}".rstrip()
        return f"{a} less {b}, from {self.draws:,} {unit}: {verdict}"
