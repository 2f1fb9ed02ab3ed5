"""An estimated probability, from a count of hits."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial

import scipy

from mcdoc import _checks, _printing, intervals
from mcdoc._printing import counted
from mcdoc._summaries import Moments
from mcdoc.methods.anytime import robbins
from mcdoc.methods.proportions import Limits, clopper_pearson, z_value
from mcdoc.results.estimate import Estimate, Forecast, variance_allowance
from mcdoc.results.uncertainty import Uncertainty


@dataclass(frozen=True, repr=False)
class Proportion(Estimate):
    """An estimated probability: the proportion of draws in which an event happened.

    Make one yourself to put a confidence interval on a count. Give `hits` and `draws`,
    and `level` for a confidence level other than 0.95. The other arguments are there
    for the estimators to fill in. The default interval is Clopper-Pearson's.

    Attributes
    ----------
    hits, draws : int
        The number of draws in which the event happened, and the number of draws in all.
    seed : int or None
        Pass it as `rng` to repeat the run.
    efficiency : float
        How many independent draws each draw is equivalent to: `effective_draws` divided
        by `draws`. It is 1, unless the draws come from clusters, chains or a `design`
        such as ``"sobol"``.

    Examples
    --------
    >>> import mcdoc
    >>> print(mcdoc.Proportion(hits=23, draws=1000))
    0.0230 (95% interval 0.0146 to 0.0343)
    confidence interval for the probability
    23 hits in 1,000 draws; Clopper-Pearson
    coverage guaranteed for independent draws
    """

    hits: int
    draws: int
    seed: int | None = None
    efficiency: float = field(default=1.0, kw_only=True)

    _ends = (0, 1)

    def __post_init__(self) -> None:
        for name, least in ("hits", 0), ("draws", 1):  # 1e6 becomes a whole number
            whole = _checks.count(name, getattr(self, name), least=least)
            object.__setattr__(self, name, whole)
        if self.hits > self.draws:
            _checks.tally(self.hits, self.draws)
        if not 0 < self.efficiency < math.inf:
            raise ValueError(f"efficiency must be above 0, got {self.efficiency}.")

    @cached_property
    def estimate(self) -> float:
        return self.hits / self.draws

    @cached_property
    def se(self) -> float:
        return math.sqrt(self.estimate * (1 - self.estimate) / self.effective_draws)

    @property
    def variance(self) -> float:
        """The variance of a single draw's 0 or 1, with divisor ``draws - 1``."""
        return self.hits * (1 - self.estimate) / max(self.draws - 1, 1)

    @property
    def effective_draws(self) -> float:
        """The effective sample size.

        That is the number of independent draws that would give the same standard error.
        The printed result may show a smaller effective sample size, for the reason
        given under `mcdoc.Mean`.
        """
        return self.draws * self.efficiency

    @property
    def resolution(self) -> float:
        """The step between possible estimates, ``1 / draws``."""
        return 1 / self.draws

    @cached_property
    def _effective_fraction(self) -> float:
        return effective_fraction(self.efficiency, self.uncertainty, self.draws)

    @property
    def _promise(self) -> str:
        if self.efficiency != 1:
            return "coverage approximate"
        return _printing.GUARANTEED if self._is_plain else super()._promise

    @property
    def _fewest_draws(self) -> int:
        # Shorter scrambles are less efficient, by an amount that is not known.
        return self.draws if self.uncertainty and self.uncertainty.is_scrambled else 1

    def _limits_by(
        self, level: float, method: str | None, alternative: str
    ) -> Callable[[float], Limits]:
        method = intervals.method_for(method or "clopper-pearson", alternative)
        k, n = (
            self.hits * self._effective_fraction,
            self.draws * self._effective_fraction,
        )
        return partial(intervals.limits, k, n, method=method)

    def _anytime_limits(self, alpha: float) -> Limits:
        return robbins(
            self.hits * self._effective_fraction,
            self.draws * self._effective_fraction,
            alpha,
        )

    def _forecast(self, alpha: float, assurance: float, relative: bool) -> Forecast:
        if relative and not self.hits:
            raise ValueError(
                "A pilot with no hits cannot plan for a relative error. Make a larger "
                "pilot, or see mcdoc.probability_within and mcdoc.rare_probability."
            )

        fraction, error = self._effective_fraction, self.uncertainty
        if error and error.is_scrambled:  # a few scrambles give only a rough efficiency
            fraction /= variance_allowance(*[error.units - 1] * 2, assurance=assurance)

        def margin(draws: int) -> float:
            """Give the half-width for the worst of the plausible estimates."""
            n = draws * fraction
            # The new estimate differs from the pilot's by the errors of both runs.
            both = fraction / (1 / self.draws + 1 / draws)
            low, high = clopper_pearson(self.estimate * both, both, 2 * (1 - assurance))
            p = low if relative else min(max(low, 0.5), high)
            low, high = clopper_pearson(p * n, n, alpha)
            return (high - low) / 2 / (max(p, 1e-300) if relative else 1)

        return margin

    def _why_unbounded(self) -> str:
        return ""

    def _evidence(self) -> str:
        how = "; Clopper-Pearson"
        if self.how or self.efficiency != 1:
            units = self.uncertainty.units if self.uncertainty else math.inf
            size = _printing.effective_size(
                self.draws * self._effective_fraction, units
            )
            how = f" {self.how}".rstrip() + f"; {size}"
        return f"{counted(self.hits, 'hit')} in {counted(self.draws, 'draw')}{how}"


def proportion_of(
    flags: Moments, error: Uncertainty, how: str, least: float, most: float = math.inf
) -> Proportion:
    """Estimate a probability from dependent indicators, and their mean's error."""
    efficiency = flag_efficiency(flags, error, least, most)
    return Proportion(
        flags.hits or 0, flags.size, efficiency=efficiency, uncertainty=error, how=how
    )


def flag_efficiency(
    flags: Moments, error: Uncertainty, least: float, most: float
) -> float:
    """Divide the variance of independent indicators' mean by the actual variance.

    The answer is capped at `most`. It is `least` if the indicators are all equal, or if
    neither limit of their error can be set, since the ratio is then unknown.
    """
    if not flags.sd or (error.no_lower and error.no_upper):
        return least
    return min((flags.se / max(error.se, error.floor / 2)) ** 2, most)


def effective_fraction(
    efficiency: float, error: Uncertainty | None, draws: int
) -> float:
    """Give a binomial interval's effective sample size, as a fraction of the draws.

        fraction = efficiency (z / t)²

    The efficiency was itself estimated from a few units. The factor (z / t)² lowers it,
    and so widens the interval as Student's t would. The effective sample size is never
    below one draw.

    Korn and Graubard (1998), Survey Methodology 24, 193-201.
    """
    if not (error and error.se):
        return efficiency
    t = scipy.special.stdtrit(max(error.units - 1, 1), 0.975)
    return max(efficiency * (z_value(0.05) / t) ** 2, 1 / draws)


@dataclass(frozen=True, repr=False)
class Stopped(Estimate):
    """A probability from `mcdoc.probability_within`, which chose when to stop.

    Attributes
    ----------
    estimate : float
        The estimated probability, to which your `abs_error` or `rel_error` applies. It
        allows for the stopping rule, so it is not simply all the hits divided by all
        the draws. With `abs_error`, it normally uses only the run's last stage of
        draws. With `rel_error`, it is normally Huber's gamma Bernoulli estimate.
    low, high : float
        The limits of its confidence interval. They are valid only for the `level` that
        the run was given.
    """

    estimate: float
    low: float
    high: float
    draws: int
    seed: int | None = None

    _promise = _printing.GUARANTEED
    _ends = (0, 1)

    @cached_property
    def se(self) -> float:
        return math.sqrt(self.estimate * (1 - self.estimate) / self.draws)

    def _limits_by(
        self, level: float, method: str | None, alternative: str
    ) -> Callable[[float], Limits]:
        if (level, method, alternative) != (self.level, None, "two-sided"):
            raise ValueError(
                f"This run stopped by a rule for level={self.level}, so it has only "
                "that two-sided interval. Run it again at the level you want."
            )
        return lambda _: (self.low, self.high)

    def _why_unbounded(self) -> str:
        return ""

    def _why_no_plan(self) -> str:
        return "it stopped by a rule. Call probability_within with the new target."
