"""Estimate an expectation to a chosen precision, with no number of draws set."""

import itertools
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mcdoc import _checks, _printing
from mcdoc._engine.model import Function
from mcdoc._engine.pool import Workers
from mcdoc._engine.run import start_run
from mcdoc._engine.seeds import Rng
from mcdoc._summaries import Moments
from mcdoc.estimators._averaging import Averaging, Control
from mcdoc.estimators.expectation import Mean, means_of
from mcdoc.inputs.samplers import Inputs
from mcdoc.intervals import Interval

FIRST_LOOK = 4096  # fewer would too often miss a one-in-a-thousand value altogether


def kernel(
    margin: float,
    allowed: float,
    n: int,
    skewness: float,
    kurtosis: float,
    gaps: tuple[float, float],
) -> float:
    """Say by what factor to multiply the `n` draws before looking again; 1 means stop.

    `margin` is half the length of the mean's interval. `gaps` are the distances from
    the mean to the least and the greatest value, in standard deviations.

    >>> normal = {"n": 10_000, "skewness": 0, "kurtosis": 3, "gaps": (4, 4)}
    >>> print(kernel(0.15, 0.1, **normal), kernel(0.05, 0.1, **normal))
    2.36 1.0
    """
    # Looking many times, a heavy tail would sooner or later pass for a light one. So
    # ask for fifty values or more behind the variance, not ten. A rare payoff is
    # excused: its kurtosis comes from its zeros, and seen from zero its tail is light.
    from_the_floor = kurtosis * gaps[0 if skewness > 0 else 1] ** 2
    settled = kurtosis <= max(25, n / 50) or from_the_floor <= 10
    if np.isinf(margin):  # as it is after a run of zeros
        return 1.25
    if margin <= allowed:
        return 1.0 if settled else 1.25
    if margin >= 2 * allowed:  # an early guess is rough, so do not leap on it
        return 4.0
    return float(np.round(1.05 * (margin / allowed) ** 2, 2))


@dataclass(frozen=True)
class StoppedMean(Mean):
    """An estimated expectation from a run that chose when to stop.

    It has all that a `mcdoc.Mean` has, and these.

    Attributes
    ----------
    reached : bool
        Whether the target was met before `max_draws`.
    level : float
        The level that was asked for.
    """

    reached: bool = field(kw_only=True)
    level: float = field(kw_only=True)

    def interval(
        self, level: float | None = None, *, alternative: str = "two-sided"
    ) -> Interval:
        """Find the interval, by default at the run's own level."""
        level = self.level if level is None else level
        return super().interval(level, alternative=alternative)

    def __str__(self) -> str:
        status = _printing.target(self.reached)
        if not self.reached:
            status += ". Raise that, loosen the target, or suspect heavy tails"
        return f"{self._describe(self.level)}\n{status}"


def expectation_within(
    function: Function,
    inputs: Inputs,
    *,
    abs_error: float | None = None,
    rel_error: float | None = None,
    level: float = 0.95,
    max_draws: float = 10**9,
    design: str = "independent",
    control: Control = None,
    rng: Rng = None,
    workers: Workers = 1,
    chunk: int | None = None,
    progress: bool = True,
) -> Any:
    """Draw until the estimate of a mean is as precise as you ask.

    The promise is approximate: no rule can know of values that are too rare to have
    come up. It first looks after 4,096 draws, and never stops while the values are all
    equal or a few extreme ones make most of their variance.

    Parameters
    ----------
    function, inputs
        As for `expectation`. With several outputs, each must meet the target.
    abs_error : float, optional
        The largest distance wanted between the estimate and the truth. The run stops
        when half the length of its interval is no more than this.
    rel_error : float, optional
        The same as a share of the mean: 0.01 means 1%. Give one of the two.
    level : float
        The chance of being that close.
    max_draws : int
        Stop here regardless. The result then says that it fell short.
    design, control
        As for `expectation`.
    rng, workers, chunk, progress
        As for `probability`.

    Returns
    -------
    StoppedMean or dict
        The estimate, its interval, and whether the target was reached; one for each
        output, if `function` returns a dict.

    Examples
    --------
    >>> import mcdoc
    >>> from scipy import stats
    >>> run = mcdoc.expectation_within(abs, stats.norm(), abs_error=0.005, rng=1)
    >>> print(f"{run.estimate:.1f}", run.reached)
    0.8 True
    """
    how = Averaging.of(function, design, control)
    name, error = _checks.one_target(abs_error=abs_error, rel_error=rel_error)
    relative = name == "rel_error"
    error = (_checks.proportion if relative else _checks.positive)(name, error)
    level = _checks.proportion("level", level)
    most = _checks.count("max_draws", max_draws, least=2)
    source = how.design.source(inputs)
    with start_run(how.evaluate, source, None, rng, workers, chunk, progress) as run:
        slopes, used = how.fit(run, min(8 * FIRST_LOOK, most))
        total, wanted = None, min(FIRST_LOOK, most - used)
        for stage in itertools.count(2):  # the pilot was stage 1
            fresh = how.tally(run, slopes, wanted, stage)
            used += next(iter(fresh.values())).plain.size
            total = total + fresh if total and how.design.extends else fresh
            held = next(iter(total.values())).plain.size
            means = means_of(how, total, used, run.seed)
            growth = {
                key: _growth(mean, total[key].adjusted, error, relative, level)
                for key, mean in means.items()
            }
            wanted = how.design.next_stage(held, max(growth.values()), most - used)
            if not wanted:
                break
    results = {
        key: StoppedMean(**vars(mean), reached=growth[key] == 1, level=level)
        for key, mean in means.items()
    }
    return results.get(None, results)


def _growth(
    mean: Mean, values: Moments, error: float, relative: bool, level: float
) -> float:
    low, high = mean.interval(level)
    margin = (high - low) / 2
    allowed = error * abs(mean.estimate) if relative else error
    sd = values.sd or 1
    gaps = (values.mean - values.least) / sd, (values.greatest - values.mean) / sd
    return kernel(margin, allowed, values.size, values.skewness, values.kurtosis, gaps)
