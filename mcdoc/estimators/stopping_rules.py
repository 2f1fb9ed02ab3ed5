"""Two rules for when to stop drawing, each valid for every probability.

A rule sees only counts of hits, through a function that it is given. The site's guide
to stopping has the proofs.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from scipy.special import gammainc, gammaincc

from mcdoc.binomial.formulas import clopper_pearson
from mcdoc.planning.probability import least

# The share of the chance of error that a rule keeps back for whatever comes next: a
# further stage, or the interval that is given if the draws run out.
RESERVE = 0.05


class Outcome(NamedTuple):
    """Where a rule stopped, and what it concluded."""

    estimate: float
    low: float
    high: float
    draws: int
    reached: bool


def staged_rule(
    fresh_hits: Callable[[int], int], error: float, alpha: float, max_draws: int
) -> Outcome:
    """Reach an absolute error: size each stage from the last, and draw it afresh.

    ``fresh_hits(n)`` counts the hits in `n` new draws. A stage's size is fixed before
    it starts, so its interval is valid, and the stages' alphas add up to `alpha`.
    """
    worst_case = _size_at(0.5, error, alpha)
    size = min(math.ceil(1.2 * worst_case ** (2 / 3)), max_draws // 10)
    hits, used = fresh_hits(size) if size else 0, size  # the pilot
    stages = []
    while used < max_draws:
        spend, alpha = (1 - RESERVE) * alpha, RESERVE * alpha
        size = min(_size_at(_hardest_p(hits, size), error, spend), max_draws - used)
        hits, used = fresh_hits(size), used + size
        low, high = _limits(hits, size, spend)
        if max(hits / size - low, high - hits / size) <= error:
            return Outcome(hits / size, low, high, used, reached=True)
        stages.append(Outcome(hits / size, low, high, max_draws, reached=False))
    return min(stages, key=lambda stage: stage.high - stage.low)


def counted_rule(
    draw_until: Callable[[int], tuple[int, int]],
    gamma: Callable[[int], float],
    error: float,
    alpha: float,
) -> Outcome:
    """Reach a relative error: stop at a fixed count of hits (Huber's gamma scheme).

    ``draw_until(k)`` draws until hit number `k`, or until the draws run out, and
    returns the hits and draws. ``gamma(n)`` adds up `n` standard exponentials.
    """
    wanted = hits_needed(error, (1 - RESERVE) * alpha)
    hits, draws = draw_until(wanted)
    if hits < wanted:
        low, high = _limits(hits, draws, RESERVE * alpha)
        return Outcome(hits / draws, low, high, draws, reached=False)
    # Give each draw an exponential duration. The time to the last hit, times p, is
    # then Gamma(wanted) whatever p is.
    estimate = min((wanted - 1) / gamma(draws), 1.0)
    low, high = estimate / (1 + error), min(estimate / (1 - error), 1.0)
    return Outcome(estimate, low, high, draws, reached=True)


@lru_cache
def hits_needed(error: float, alpha: float) -> int:
    """Find the least k for which (k - 1) / Gamma(k) is within `error` of 1."""

    def enough(k: int) -> bool:
        too_high = gammainc(k, (k - 1) / (1 + error))
        too_low = gammaincc(k, (k - 1) / (1 - error))
        return too_high + too_low <= alpha

    return least(enough)


def _hardest_p(hits: int, draws: int) -> float:
    """Of the values that the last stage leaves plausible, take the nearest to 1/2."""
    if not draws:
        return 0.5
    _, high = _limits(min(hits, draws - hits), draws, 0.1)
    return min(high, 0.5)


@lru_cache(maxsize=4096)
def _size_at(p: float, error: float, alpha: float) -> int:
    """Size a stage for a p of at most 1/2, where the upper limit is the far one."""
    # The margin makes another stage rare. It has no part in the guarantee.
    return least(lambda n: clopper_pearson(p * n, n, alpha)[1] - p <= 0.995 * error)


_limits = lru_cache(maxsize=2**16)(clopper_pearson)
