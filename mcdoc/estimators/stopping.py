"""Estimate a probability to a chosen precision, with no number of draws set."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from mcdoc import _checks, _printing
from mcdoc._engine.chunks import CHUNK
from mcdoc._engine.pool import Workers
from mcdoc._engine.run import Run, start_run
from mcdoc._engine.seeds import Rng, stream
from mcdoc.binomial.intervals import Interval
from mcdoc.estimators.stopping_rules import counted_rule, staged_rule
from mcdoc.inputs.samplers import Inputs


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

    def interval(self) -> Interval:
        """Give the interval. Its level is the run's, which decided when to stop."""
        return Interval(float(self.low), float(self.high))

    def __str__(self) -> str:
        finding = (
            _printing.bound(self.low, self.high, self.level)
            if self.estimate in (0, 1)
            else _printing.headline(self.estimate, self.low, self.high, self.level)
        )
        status = "reached after" if self.reached else "NOT reached in max_draws ="
        draws = _printing.counted(self.draws, "draw")
        return f"{finding}\ntarget {status} {draws}; {_printing.GUARANTEED}"


def probability_within(
    event: Callable[..., Any],
    inputs: Inputs,
    *,
    abs_error: float | None = None,
    rel_error: float | None = None,
    level: float = 0.95,
    max_draws: float = 10**9,
    rng: Rng = None,
    workers: Workers = 1,
    chunk: int = CHUNK,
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
    >>> run.reached, round(run.estimate, 3)
    (True, 0.001)
    """
    _checks.function("event", event, "lambda x: x > 1")
    name, error = _checks.one_target(abs_error=abs_error, rel_error=rel_error)
    error, level = _checks.proportion(name, error), _checks.proportion("level", level)
    most = _checks.count("max_draws", max_draws)
    with start_run(inputs, None, rng, workers, chunk, progress) as run:
        if name == "abs_error":
            outcome = staged_rule(_stages(run, event), error, 1 - level, most)
        else:
            draw_until = partial(_draw_until, run, event, most)
            gamma = stream(run.seed).standard_gamma
            outcome = counted_rule(draw_until, gamma, error, 1 - level)
    return Stopped(*outcome, level=level, seed=run.seed)


def _stages(run: Run, event: Callable[..., Any]) -> Callable[[int], int]:
    stage = itertools.count()

    def fresh_hits(draws: int) -> int:
        counts = run.map(
            lambda part: np.count_nonzero(part.hits(event)), draws, key=(next(stage),)
        )
        return int(sum(counts))

    return fresh_hits


def _draw_until(
    run: Run, event: Callable[..., Any], max_draws: int, wanted: int
) -> tuple[int, int]:
    """Draw up to hit number `wanted`, in waves that are unlikely to pass it."""
    hits = draws = 0
    while draws < max_draws:
        rate = min((math.sqrt(hits) + 2) ** 2 / max(draws, 1), 1)  # p is likely lower
        end = min(run.edge(draws + math.ceil((wanted - hits) / rate)), max_draws)
        for places in run.map(
            lambda part: part.start + np.flatnonzero(part.hits(event)), end, start=draws
        ):
            if hits + len(places) >= wanted:
                return wanted, int(places[wanted - hits - 1]) + 1
            hits += len(places)
        draws = end
    return hits, draws
