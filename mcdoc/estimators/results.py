"""What the three basic estimators return."""

import math
from dataclasses import dataclass, field

import scipy

from mcdoc import _checks, _printing
from mcdoc._printing import Printed, counted
from mcdoc.binomial import intervals
from mcdoc.binomial.intervals import Interval
from mcdoc.planning.probability import standard_error


@dataclass(frozen=True)
class Proportion(Printed):
    """An estimated probability: so many hits in so many draws.

    Attributes
    ----------
    hits, draws : int
        How often the event happened, and in how many draws.
    seed : int or None
        Pass it as `rng` to repeat the run.

    Examples
    --------
    >>> import mcdoc
    >>> print(mcdoc.Proportion(hits=23, draws=1000))
    0.0230 (95% interval 0.0146 to 0.0343)
    23 hits in 1,000 draws; Clopper-Pearson, coverage guaranteed
    """

    hits: int
    draws: int
    seed: int | None = None

    def __post_init__(self) -> None:
        _checks.tally(self.hits, self.draws)
        object.__setattr__(self, "hits", _checks.count("hits", self.hits, least=0))
        object.__setattr__(self, "draws", _checks.count("draws", self.draws))

    @property
    def estimate(self) -> float:
        """The share of draws that were hits."""
        return self.hits / self.draws

    @property
    def se(self) -> float:
        """The estimated standard error. With few hits, trust `interval` instead."""
        return standard_error(self.estimate, self.draws)

    @property
    def resolution(self) -> float:
        """The step between possible estimates, ``1 / draws``."""
        return 1 / self.draws

    def interval(
        self, level: float = 0.95, method: str = "clopper-pearson"
    ) -> Interval:
        """Find a confidence interval, by any method of `mcdoc.interval`."""
        return intervals.interval(self.hits, self.draws, level=level, method=method)

    def __str__(self) -> str:
        low, high = self.interval()
        finding = (
            _printing.bound(low, high, 0.95)
            if self.hits in (0, self.draws)
            else _printing.headline(self.estimate, low, high, 0.95)
        )
        return (
            f"{finding}\n{counted(self.hits, 'hit')} in {counted(self.draws, 'draw')}; "
            f"Clopper-Pearson, {_printing.GUARANTEED}"
        )


@dataclass(frozen=True)
class Mean(Printed):
    """An estimated expectation.

    Attributes
    ----------
    estimate : float
        The mean of the values.
    variance : float
        The variance of one value, with divisor ``draws - 1``.
    draws : int
        The number of values.
    seed : int or None
        Pass it as `rng` to repeat the run.
    """

    estimate: float
    variance: float
    draws: int
    seed: int | None = None

    @property
    def se(self) -> float:
        """The standard error of the mean, ``sqrt(variance / draws)``."""
        return math.sqrt(self.variance / self.draws)

    def interval(self, level: float = 0.95) -> Interval:
        """Find Student's t interval. It needs many draws and a finite variance."""
        alpha = 1 - _checks.proportion("level", level)
        half = float(scipy.stats.t.isf(alpha / 2, self.draws - 1)) * self.se
        return Interval(self.estimate - half, self.estimate + half)

    def __str__(self) -> str:
        if self.variance == 0:
            return (
                f"{self.estimate:g} in all {self.draws:,} draws, so the error cannot "
                "be estimated: rarer values may exist"
            )
        return (
            f"{_printing.headline(self.estimate, *self.interval(), 0.95)}\n"
            f"mean of {self.draws:,} draws; {_printing.APPROXIMATE}"
        )


@dataclass(frozen=True, eq=False)
class Quantile(Printed):
    """An estimated quantile.

    Attributes
    ----------
    q : float
        The share of the distribution at or below the quantile.
    values : ndarray
        All the simulated values, sorted.
    seed : int or None
        Pass it as `rng` to repeat the run.
    """

    q: float
    values: _checks.Floats = field(repr=False)
    seed: int | None = None

    @property
    def draws(self) -> int:
        """The number of values."""
        return len(self.values)

    @property
    def estimate(self) -> float:
        """The least value with a share `q` of the values at or below it."""
        # 0.07 * 100 is a hair over 7 in floating point, and must not go up to 8.
        return self._ranked(max(math.ceil(round(self.q * self.draws, 6)), 1))

    def interval(self, level: float = 0.95) -> Interval:
        """Find two of the values that enclose the quantile, whatever the distribution.

        The number of values below the true quantile is binomial, which gives the two
        ranks. A limit is infinite if there are too few draws to set it.
        """
        alpha = 1 - _checks.proportion("level", level)
        below = scipy.stats.binom(self.draws, self.q)
        first, last = below.ppf(alpha / 2), below.isf(alpha / 2) + 1
        return Interval(self._ranked(int(first)), self._ranked(int(last)))

    def _ranked(self, rank: int) -> float:
        if 1 <= rank <= self.draws:
            return float(self.values[rank - 1])
        return -math.inf if rank < 1 else math.inf

    def __str__(self) -> str:
        return (
            f"{_printing.headline(self.estimate, *self.interval(), 0.95)}\n"
            f"{self.q:.12g} quantile of {counted(self.draws, 'draw')}; "
            f"order statistics, {_printing.GUARANTEED}"
        )
