"""Two rules for when to stop drawing, each valid for every probability.

These are the kernels of `probability_within`. A rule sees only counts of hits, and is
given ``limits(hits, draws, alpha)``: any guaranteed interval, such as Clopper and
Pearson's. It returns the estimate, its limits, the draws, and whether it met the
target. The site's guide to stopping has the proofs.

References
----------
Mark Huber's gamma Bernoulli approximation scheme, arXiv:1309.5413.
"""

import math
from bisect import bisect_left
from collections.abc import Callable

from scipy.special import gammainc, gammaincc

Limits = Callable[[float, float, float], tuple[float, float]]
Outcome = tuple[float, float, float, int, bool]

# The share of the chance of error that a rule keeps back for whatever comes next: a
# further stage, or the interval that is given if the draws run out.
RESERVE = 0.05


def staged_rule(
    fresh_hits: Callable[[int], int],
    limits: Limits,
    error: float,
    alpha: float,
    max_draws: int,
) -> Outcome:
    """Reach an absolute error: size each stage from the last, and draw it afresh.

    ``fresh_hits(n)`` counts the hits in `n` new draws. A stage's size is fixed before
    it starts, so its interval is valid, and the stages' alphas add up to `alpha`.
    """

    def size_at(p: float, alpha: float) -> int:
        aim = 0.995 * error  # the margin makes another stage rare
        sizes = range(min(int(math.log(2 / alpha) / aim**2), max_draws) + 1)
        return bisect_left(
            sizes, True, 1, key=lambda n: limits(p * n, n, alpha)[1] - p <= aim
        )

    size = min(math.ceil(1.2 * size_at(0.5, alpha) ** (2 / 3)), max_draws // 10)
    hits, used = fresh_hits(size) if size else 0, size  # the pilot
    stages = []
    while used < max_draws:
        # Of the values that the last stage leaves plausible, take the nearest to 1/2.
        hardest = limits(min(hits, size - hits), size, 0.1)[1] if size else 0.5
        spend, alpha = (1 - RESERVE) * alpha, RESERVE * alpha
        size = min(size_at(min(hardest, 0.5), spend), max_draws - used)
        hits, used = fresh_hits(size), used + size
        low, high = limits(hits, size, spend)
        if max(hits / size - low, high - hits / size) <= error:
            return hits / size, low, high, used, True
        stages.append((hits / size, low, high, max_draws, False))
    return min(stages, key=lambda stage: stage[2] - stage[1])


def counted_rule(
    draw_until: Callable[[int], tuple[int, int]],
    gamma: Callable[[int], float],
    limits: Limits,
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
        return hits / draws, *limits(hits, draws, RESERVE * alpha), draws, False
    # Give each draw an exponential duration. The time to the last hit, times p, is
    # then Gamma(wanted) whatever p is.
    estimate = min((wanted - 1) / gamma(draws), 1.0)
    return (
        estimate,
        estimate / (1 + error),
        min(estimate / (1 - error), 1.0),
        draws,
        True,
    )


def hits_needed(error: float, alpha: float) -> int:
    """Find the least k for which (k - 1) / Gamma(k) is within `error` of 1."""

    def enough(k: int) -> bool:
        too_high = gammainc(k, (k - 1) / (1 + error))
        too_low = gammaincc(k, (k - 1) / (1 - error))
        return too_high + too_low <= alpha

    return bisect_left(range(10**16), True, 1, key=enough)
