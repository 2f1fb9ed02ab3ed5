"""The base class of results: it gives confidence intervals, plans runs and prints."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import scipy

from mcdoc import _checks, _printing
from mcdoc.intervals import Interval, sided
from mcdoc.methods.anytime import anytime_z
from mcdoc.methods.proportions import Limits, clopper_pearson
from mcdoc.planning._search import least
from mcdoc.results.uncertainty import Uncertainty

Forecast = Callable[[int], float]  # from a number of draws to the half-width

# A small pilot that has missed a long tail looks narrow and light-tailed. So a plan
# adds this multiple of the squared skewness to the kurtosis. The multiple shrinks for a
# pilot of over 100 draws. Tuned on lognormal pilots of 100 draws, so that about one
# plan in twenty asks for too few.
SKEWNESS_ALLOWANCE = 6
# The range of lognormal values grows about as this power of their number.
RANGE_GROWTH = 0.2
# The kurtosis assumed for the means of Sobol scrambles, since one of them is now and
# then far off. Tuned on pilots of sin(U) and exp(Z).
SCRAMBLE_KURTOSIS = 7


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class _SharedFields:
    """The keyword fields of every result. Each kind of result adds its own numbers."""

    level: float = 0.95
    reached: bool | None = None
    # How the draws differ from independent ones, in words such as "in 20 clusters".
    how: str = field(default="", compare=False)
    is_stopped: bool = False  # by a condition on the sample, and not at a fixed size
    made: int | None = None  # the draws in all, if only some met a condition
    uncertainty: Uncertainty | None = None  # unless the other fields determine it


class Estimate(_SharedFields):
    """An estimate with its Monte Carlo error. Every result is an `Estimate`.

    Print it to see the estimate, its confidence interval, and how they were made. To
    put it in a sentence, give it a format. For example, if ``cost`` is a result,
    ``f"{cost:,.0f}"`` writes "1,829 (95% interval 1,823 to 1,835)".

    Attributes
    ----------
    estimate, se : float
        The estimate and its standard error. The estimate ± 2 standard errors is a poor
        confidence interval if the values are skewed, or if there are few *hits* (draws
        in which the event happened). So use `interval`.
    draws : int
        The number of draws. If the call had a `given`, only the draws that met that
        condition are counted.
    seed : int or None
        Pass it as `rng` to repeat the run.
    level : float
        The confidence level of the printed interval. It is 0.95, unless you gave
        another level to a call that chooses its own number of draws, such as
        `mcdoc.expectation_within`.
    reached : bool or None
        For a call that chooses its own number of draws, whether the precision that you
        asked for was reached within `max_draws`.
    """

    if TYPE_CHECKING:  # each kind has these, as fields or worked out from its fields

        @property
        def estimate(self) -> float: ...
        @property
        def draws(self) -> int: ...
        @property
        def seed(self) -> int | None: ...

    @cached_property
    def se(self) -> float:
        return self._error.se

    def interval(
        self,
        level: float | None = None,
        method: str | None = None,
        *,
        alternative: str = "two-sided",
        anytime: bool = False,
    ) -> Interval:
        """Give a confidence interval, as a pair of limits ``(low, high)``.

        If the run has too little information to set a limit, that limit is *unbounded*:
        it is infinite, or 0 or 1 for a probability. The printed result says why, and
        what to do.

        Parameters
        ----------
        level : float, optional
            The confidence level, such as 0.99. The default is the result's own `level`.
        method : str, optional
            For a `Proportion` only: any method of `mcdoc.interval`, such as
            ``"wilson"``.
        alternative : str
            ``"two-sided"``; ``"less"``, for an upper limit only; or ``"greater"``, for
            a lower limit only.
        anytime : bool
            Give a wider interval that stays valid if you compute it again and again as
            draws or clusters are added, and stop whenever you like. Its coverage is
            guaranteed for a probability estimated from independent draws, and
            approximate for a mean or a difference.
        """
        level = self.level if level is None else level
        _checks.choice("anytime", anytime, (True, False))
        if anytime and method is not None:
            raise ValueError("anytime=True chooses the method, so leave out method.")
        if anytime and self.uncertainty and self.uncertainty.is_scrambled:
            raise ValueError(
                "anytime=True is for a run that grows by independent draws or "
                "clusters, and a Sobol run does not. To stop a Sobol run when it is "
                "precise enough, use mcdoc.expectation_within."
            )
        limits = self._limits_by(level, method, alternative)
        if anytime:
            # The two tails of an anytime interval need not be equal. So a one-sided
            # interval is no tighter than that side of the two-sided interval.
            def limits(_: float) -> Limits:
                return self._anytime_limits(1 - level)

        return sided(limits, level, alternative, self._ends)

    def draws_needed(
        self,
        abs_error: float | None = None,
        rel_error: float | None = None,
        level: float = 0.95,
        *,
        assurance: float = 0.95,
    ) -> int:
        """Find how many draws a new run needs, using this run as a pilot.

        The answer is the total to pass as `draws`, and not the number of extra draws.
        If the draws come in clusters, the answer still counts draws, and assumes that
        you add more clusters of the same sizes. For a difference of two independent
        sets, the answer is the total for both sets, to be split in the same ratio as in
        this run.

        Parameters
        ----------
        abs_error : float, optional
            The half-width that you want for the new run's confidence interval.
        rel_error : float, optional
            That half-width as a proportion of the estimate: 0.01 is 1%. Give either
            `abs_error` or `rel_error`.
        level : float
            The confidence level of the new run's interval.
        assurance : float
            The chance that the new run meets the target. It allows for the randomness
            of both runs. Use 0.5 for the best guess of the number of draws. A run of
            that size misses the target half of the time.
        """
        target = _checks.Target.of(abs_error, rel_error, level)
        if _checks.proportion("assurance", assurance) < 0.5:
            raise ValueError(f"assurance must be at least 0.5, got {assurance}.")
        if cause := self._why_no_plan():
            raise ValueError(f"This pilot cannot set a number of draws: {cause}")
        low, high = self.interval(level)
        missed = (high - low) / 2 > target.allowed(self.estimate)
        fewest = self.draws if missed else self._fewest_draws
        margin = self._forecast(1 - level, assurance, target.relative)
        needed = least(lambda n: n > fewest and margin(n) <= target.error)
        if self.made:
            # Allow for the draws that will fail the condition in `given`.
            share, _ = clopper_pearson(self.draws, self.made, 2 * (1 - assurance))
            return math.ceil(needed / share)
        return needed

    def within(
        self, abs_error: float | None = None, rel_error: float | None = None
    ) -> bool:
        """Say whether the confidence interval is narrow enough.

        Use it in a stopping rule for `mcdoc.simulate`. An unbounded interval is never
        narrow enough.

        Parameters
        ----------
        abs_error : float, optional
            The largest half-width that you accept.
        rel_error : float, optional
            The largest half-width as a proportion of the estimate: 0.01 is 1%. Give
            either `abs_error` or `rel_error`.
        """
        target = _checks.Target.of(abs_error, rel_error, self.level)
        low, high = self.interval()
        is_narrow = (high - low) / 2 <= target.allowed(self.estimate)
        return bool(is_narrow and not self._why_unbounded())

    def __format__(self, spec: str) -> str:
        if not spec:
            return str(self)
        numbers = self.estimate, *self.interval()
        estimate, low, high = (
            format(x, spec) if math.isfinite(x) else str(x) for x in numbers
        )
        return f"{estimate} ({_printing.percent(self.level)} interval {low} to {high})"

    def __str__(self) -> str:
        lines = [nothing := self._why_no_estimate()]
        if not nothing:
            lines = [self._headline(), f"confidence interval for {self._subject}"]
            lines += [self._evidence(), self._promise, *self._remarks()]
        if not nothing and (cause := self._why_unbounded()):
            low, high = self.interval()
            side = "upper" if high >= self._ends[1] else "lower"
            side = "lower or upper" if -low == high == math.inf else side
            lines.append(f"No {side} limit: {cause}")
        if self.reached:
            lines.append("target reached")
        elif self.reached is not None:
            # An unbounded interval meets no target, however loose.
            loosen = "" if self._why_unbounded() else ", or loosen the target"
            lines.append(f"target NOT reached. Raise max_draws{loosen}")
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {str(self).splitlines()[0]}>"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        return {"text/plain": str(self)}

    # Subclasses override the members below. The defaults suit a mean of independent
    # units, as `Uncertainty` describes them.

    @property
    def _subject(self) -> str:
        """What the interval is for."""
        return "the probability"

    @property
    def _ends(self) -> Limits:
        """The values between which the truth must lie."""
        return -math.inf, math.inf

    @property
    def _promise(self) -> str:
        return "coverage approximate" if self.how else _printing.APPROXIMATE

    @property
    def _is_plain(self) -> bool:
        """Whether the draws were independent, and their number was fixed beforehand."""
        return not (self.how or self.is_stopped) and self.reached is None

    @property
    def _error(self) -> Uncertainty:
        assert self.uncertainty
        return self.uncertainty

    @property
    def _fewest_draws(self) -> int:
        """The draws that any plan must exceed."""
        return 1

    def _limits(self, alpha: float) -> Limits:
        return self._error.limits(self.estimate, alpha)

    def _limits_by(
        self, level: float, method: str | None, alternative: str
    ) -> Callable[[float], Limits]:
        if method is not None:
            raise ValueError(
                f"method chooses among the intervals for a count of hits. A "
                f"{type(self).__name__} has one interval, so leave it out."
            )
        return self._limits

    def _anytime_limits(self, alpha: float) -> Limits:
        raise ValueError(
            "anytime=True is for a plain count of hits, a mean or a difference, and "
            f"not for a {type(self).__name__}. Choose the number of draws beforehand, "
            "and compute the interval once, at the end."
        )

    def _mixture_limits(self, alpha: float) -> Limits:
        """Give the usual limits, but with the larger z of an anytime bound."""
        tails = 2 * scipy.special.ndtr(-anytime_z(self._error.units, alpha))
        return self._limits(max(tails, 1e-15))

    def _forecast(self, alpha: float, assurance: float, relative: bool) -> Forecast:
        """Give a function that bounds the half-width for any number of draws."""
        error = self._error
        # A small sample understates the kurtosis, and a few scrambles cannot estimate
        # it at all.
        skewed = SKEWNESS_ALLOWANCE * min(100 / error.units, 1) ** 0.5
        excess = 2 * max(error.kurtosis - 3, 0) + skewed * error.skewness**2
        kurtosis = SCRAMBLE_KURTOSIS if error.is_scrambled else 3 + excess
        # Some results, such as a ratio, have a wider interval than their error implies.
        low, high = self._limits(alpha)
        below, above = error.limits(self.estimate, alpha)
        scale = max((high - low) / (above - below), 1)
        scale /= self._least_size(assurance) if relative else 1

        def margin(draws: int) -> float:
            ratio = draws / self.draws * (1 - 1 / error.max_units)  # whole units only
            units = min(error.units * ratio, error.max_units)
            # With this kurtosis, the variance of n units is as precise as that of a
            # normal sample with 2n / (kurtosis - 1) degrees of freedom.
            pair = (min(2 * n / (kurtosis - 1), n - 1) for n in (error.units, units))
            se = error.se * math.sqrt(variance_allowance(*pair, assurance=assurance))
            if error.is_scrambled and ratio < 1:
                # A scramble's error falls faster than 1/sqrt(n), so a shorter run loses
                # precision faster too. Its length is rounded down to a power of two,
                # which may double the error.
                se *= 2 * assurance / ratio**1.5
            else:
                se /= ratio**0.5
            # The floor follows the values' range, which may be up to twice the pilot's.
            floor = 2 * assurance * error.floor * max(ratio, 1) ** RANGE_GROWTH / ratio
            future = error._replace(se=se, units=units, floor=floor)
            low, high = future.limits(0, alpha)
            return scale * (high - low) / 2

        return margin

    def _least_size(self, assurance: float) -> float:
        """Give the smallest absolute value that is plausible, given the pilot."""
        low, high = self._limits(2 * (1 - assurance))
        if low <= 0 <= high:
            raise ValueError(
                f"This pilot cannot tell {self._subject.partition(',')[0]} from 0, so "
                "it cannot plan for a relative error. Give abs_error instead, or "
                "make a larger pilot."
            )
        return min(abs(low), abs(high))

    def _why_unbounded(self) -> str:
        return self._error.why_unbounded

    def _why_no_plan(self) -> str:
        return self._why_unbounded()

    def _why_no_estimate(self) -> str:
        return ""

    def _headline(self) -> str:
        extreme = self._ends == (0, 1) and self.estimate in (0, 1)
        write = _printing.bound if extreme else _printing.headline
        return write(self.estimate, *self.interval(), self.level)

    def _evidence(self) -> str:
        return f"{_printing.counted(self.draws, 'draw')} {self.how}".rstrip()

    def _remarks(self) -> list[str]:
        return []


def variance_allowance(*degrees: float, assurance: float) -> float:
    """Bound the ratio of a new run's sample variance to a pilot's.

    Both variances are uncertain, so their `degrees` of freedom combine as
    1/d = 1/d₁ + 1/d₂. The ratio is then taken to be d divided by a chi-square(d).
    """
    both = max(1 / sum(1 / max(each, 1) for each in degrees), 1)
    return both / scipy.special.chdtri(both, assurance)
