"""Estimate a probability to a chosen precision, with no number of draws set."""

import itertools
import math
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from mcdoc import _checks, _printing
from mcdoc._engine.model import Function
from mcdoc._engine.pool import Workers
from mcdoc._engine.run import Run, start_run
from mcdoc._engine.seeds import Rng, stream
from mcdoc._engine.sizes import Sizes
from mcdoc._summaries import Count
from mcdoc.estimators.stopping_rules import counted_rule, staged_rule
from mcdoc.inputs.samplers import Inputs, as_source
from mcdoc.intervals import Interval
from mcdoc.methods.proportions import clopper_pearson

limits = lru_cache(maxsize=2**16)(clopper_pearson)  # runs share most of their plans


@dataclass(frozen=True)
class Stopped(_printing.Printed):
    """An estimated probability from a run that chose when to stop.

    Attributes
    ----------
    estimate : float
        The estimate that the rule vouches for. It is not all hits over all draws.
    draws : int
        The draws up to the stopping point, a pilot's included.
    reached : bool
        Whether the target was met before `max_draws`.
    level : float
        The level that was asked for.
    seed : int
        Pass it as `rng` to repeat the run.
    """

    estimate: float
    low: float
    high: float
    draws: int
    reached: bool
    level: float
    seed: int

    def __post_init__(self) -> None:
        for name in ("estimate", "low", "high"):
            value = _checks.proportion(name, getattr(self, name), ends=True)
            object.__setattr__(self, name, value)
        object.__setattr__(self, "draws", _checks.count("draws", self.draws))
        _checks.proportion("level", self.level)
        if not self.low <= self.estimate <= self.high:
            raise ValueError("estimate must lie between low and high.")

    def interval(self, level: float | None = None) -> Interval:
        """Give the interval. Its level is the run's, which decided when to stop."""
        if level not in (None, self.level):
            raise ValueError(
                f"This run stopped by a rule for level={self.level}, and holds for "
                f"that alone. Run it again with level={level}."
            )
        return Interval(self.low, self.high)

    def __str__(self) -> str:
        return (
            f"{_printing.share(self.estimate, self.low, self.high, self.level)}\n"
            f"{_printing.target(self.reached)} after "
            f"{_printing.counted(self.draws, 'draw')}\n{_printing.GUARANTEED}"
        )


def probability_within(
    event: Function,
    inputs: Inputs,
    *,
    abs_error: float | None = None,
    rel_error: float | None = None,
    level: float = 0.95,
    max_draws: float = 10**9,
    rng: Rng = None,
    workers: Workers = 1,
    chunk: int | None = None,
    progress: bool = True,
) -> Stopped:
    """Draw until the estimate of a probability is as precise as you ask.

    For every true probability, with a chance of at least `level`, the interval holds
    it and, if the target was reached, the estimate is within the error.

    Parameters
    ----------
    event, inputs
        As for `probability`.
    abs_error : float, optional
        The largest distance wanted between the estimate and the truth.
    rel_error : float, optional
        The same as a share of the truth: 0.1 means 10%. Give one of the two.
    level : float
        The least chance of being that close.
    max_draws : int
        Stop here regardless. The interval is then wider, and still valid.
    rng, workers, chunk, progress
        As for `probability`.

    Returns
    -------
    Stopped
        The estimate, its interval, and whether the target was reached.

    Examples
    --------
    >>> import mcdoc
    >>> from scipy import stats
    >>> run = mcdoc.probability_within(
    ...     lambda x: x > 3, stats.norm(), rel_error=0.1, rng=1
    ... )
    >>> print(f"{run.estimate:.3f}", run.reached)
    0.001 True
    """
    _checks.function("event", event, "lambda x: x > 1")
    name, error = _checks.one_target(abs_error=abs_error, rel_error=rel_error)
    error, level = _checks.proportion(name, error), _checks.proportion("level", level)
    most, source = _checks.count("max_draws", max_draws), as_source(inputs)
    with start_run(
        lambda part: part.hits(event), source, None, rng, workers, chunk, progress
    ) as run:
        if name == "abs_error":
            stages = itertools.count()

            def fresh_hits(draws: int) -> int:
                return run.total(Count.of, draws, next(stages)).hits

            outcome = staged_rule(fresh_hits, limits, error, 1 - level, most)
        else:
            draw_until = partial(_draw_until, run, most)
            gamma = stream(run.seed).standard_gamma
            outcome = counted_rule(draw_until, gamma, limits, error, 1 - level)
    return Stopped(*outcome, level=level, seed=run.seed)


def _draw_until(run: Run, max_draws: int, wanted: int) -> tuple[int, int]:
    """Draw up to hit number `wanted`, in waves that are unlikely to pass it."""
    run, hits, draws = replace(run, sizes=Sizes.fine(run.sizes.largest)), 0, 0
    while draws < max_draws:
        rate = min((math.sqrt(hits) + 2) ** 2 / max(draws, 1), 1)  # p is likely lower
        end = min(run.sizes.edge(draws + math.ceil((wanted - hits) / rate)), max_draws)
        for places in run.map(lambda x, at: at + np.flatnonzero(x), end, start=draws):
            if hits + len(places) >= wanted:
                return wanted, int(places[wanted - hits - 1]) + 1
            hits += len(places)
        draws = end
    return hits, draws
