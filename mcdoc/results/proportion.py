"""An estimated probability, from a count of hits."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from mcdoc import _checks, _printing, intervals
from mcdoc._printing import counted
from mcdoc.methods.anytime import robbins
from mcdoc.methods.proportions import Limits, clopper_pearson
from mcdoc.results.estimate import Estimate, Forecast


@dataclass(frozen=True)
class Proportion(Estimate):
    """An estimated probability: so many hits in so many draws.

    Attributes
    ----------
    hits, draws : int
        How often the event happened, and in how many draws.
    seed : int or None
        Pass it as `rng` to repeat the run.
    efficiency : float
        What each draw is worth as an independent one: 1, unless they are in clusters,
        chains or a design.

    Examples
    --------
    >>> import mcdoc
    >>> print(mcdoc.Proportion(hits=23, draws=1000))
    0.0230 (95% interval 0.0146 to 0.0343)
    interval for the probability
    23 hits in 1,000 draws; Clopper-Pearson
    coverage guaranteed for independent draws
    """

    hits: int
    draws: int
    seed: int | None = None
    efficiency: float = field(default=1.0, kw_only=True, repr=False)

    _subject = "the probability"
    _promise = _printing.GUARANTEED
    _ends = (0, 1)
    _worth = (
        1.0  # of a draw in the interval: its efficiency, less for any doubt of that
    )

    def __post_init__(self) -> None:
        hits = _checks.count("hits", self.hits, least=0)
        if hits > (draws := _checks.count("draws", self.draws)):
            _checks.tally(hits, draws)
        if not 0 < self.efficiency < math.inf:
            raise ValueError(f"efficiency must be above 0, got {self.efficiency}.")
        p = hits / draws
        se = math.sqrt(p * (1 - p) / (draws * self.efficiency))
        self._set(hits=hits, draws=draws, estimate=p, se=se)
        if self.efficiency != 1:
            self._set(_worth=self.efficiency, _promise="coverage approximate")

    @property
    def variance(self) -> float:
        """The variance of one draw, as 0 or 1, with divisor ``draws - 1``."""
        return self.hits * (1 - self.estimate) / max(self.draws - 1, 1)

    @property
    def effective_draws(self) -> float:
        """How many independent draws would have been as precise."""
        return self.draws * self.efficiency

    @property
    def resolution(self) -> float:
        """The step between possible estimates, ``1 / draws``."""
        return 1 / self.draws

    def _limits_by(
        self, level: float, method: str | None, alternative: str
    ) -> Callable[[float], Limits]:
        method = intervals.method_for(method or "clopper-pearson", alternative)
        k, n = self.hits * self._worth, self.draws * self._worth
        return partial(intervals.limits, k, n, method=method)

    def _anytime_limits(self, alpha: float) -> Limits:
        return robbins(self.hits * self._worth, self.draws * self._worth, alpha)

    def _forecast(self, alpha: float, assurance: float, relative: bool) -> Forecast:
        if relative and not self.hits:
            raise ValueError(
                "A pilot with no hits cannot plan for a relative error. Make a larger "
                "one, or see mcdoc.probability_within and mcdoc.rare_probability."
            )

        def margin(draws: int) -> float:
            """Take the hardest share of hits that so many draws could well give."""
            n = draws * self._worth
            both = self._worth / (1 / self.draws + 1 / draws)  # the errors add
            low, high = clopper_pearson(self.estimate * both, both, 2 * (1 - assurance))
            p = low if relative else min(max(low, 0.5), high)
            low, high = clopper_pearson(p * n, n, alpha)
            return (high - low) / 2 / (max(p, 1e-300) if relative else 1)

        return margin

    def _why_open(self) -> str:
        return ""

    def _evidence(self) -> str:
        how = "; Clopper-Pearson"
        if self._method or self.efficiency != 1:
            how = (
                f" {self._method}".rstrip()
                + f"; {_printing.worth(self.effective_draws)}"
            )
        return f"{counted(self.hits, 'hit')} in {counted(self.draws, 'draw')}{how}"


@dataclass(frozen=True)
class Stopped(Estimate):
    """An estimated probability from a run that chose when to stop.

    Attributes
    ----------
    estimate : float
        The estimate that the rule vouches for. It is not all hits over all draws.
    low, high : float
        Its limits, which hold at the run's own `level` alone.
    """

    estimate: float
    low: float
    high: float
    draws: int
    reached: bool = field()
    level: float = field()
    seed: int

    _subject = "the probability"
    _promise = _printing.GUARANTEED
    _ends = (0, 1)

    def __post_init__(self) -> None:
        low, p, high = (
            _checks.proportion(name, getattr(self, name), ends=True)
            for name in ("low", "estimate", "high")
        )
        if not low <= p <= high:
            raise ValueError("estimate must lie between low and high.")
        _checks.proportion("level", self.level)
        draws = _checks.count("draws", self.draws)
        se = math.sqrt(p * (1 - p) / draws)
        self._set(estimate=p, low=low, high=high, draws=draws, se=se)

    def _limits_by(
        self, level: float, method: str | None, alternative: str
    ) -> Callable[[float], Limits]:
        if (level, method, alternative) != (self.level, None, "two-sided"):
            raise ValueError(
                f"This run stopped by a rule for level={self.level}, and holds for "
                "that two-sided interval alone. Run it again at the level you want."
            )
        return lambda _: (self.low, self.high)

    def _why_open(self) -> str:
        return ""

    def _why_no_plan(self) -> str:
        return "it chose its own. Give probability_within the new target."
