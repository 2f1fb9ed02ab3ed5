"""Note 15: every way to split two small groups, and the ties that rounding breaks."""

from fractions import Fraction
from itertools import combinations
from typing import Any

import numpy as np

import mcdoc
from mcdoc.plot.style import BLUE, RED, frame, key
from scripts.outputs import Outputs

TREATED, CONTROL = [24, 27, 29, 31, 33, 34, 36, 40], [19, 22, 25, 26, 28, 30, 31, 32]
SLEEP = [5, 5.5, 6, 6.5, 7, 7, 7.5, 8, 8.5, 9]
SCORE = [58, 66, 55, 70, 62, 75, 64, 79, 69, 77]


def gaps(values: list[Any]) -> Any:
    """List the difference in means for each split into halves, the real split first."""
    half = len(values) // 2
    sums = np.array([sum(group) for group in combinations(values, half)])
    return (2 * sums - sum(values)) / half


def make(out: Outputs) -> None:
    gap = gaps(TREATED + CONTROL)
    values, counts = np.unique(gap, return_counts=True)
    extreme = abs(values) >= abs(gap[0])
    ax = frame(None, "Difference in means after shuffling", "Proportion of splits")
    for chosen, colour, label in [
        (~extreme, BLUE, "Less extreme"),
        (extreme, RED, "At least as extreme"),
    ]:
        heights = counts[chosen] / len(gap)
        ax.vlines(values[chosen], 0, heights, color=colour, linewidth=3, label=label)
    ax.set_ylim(bottom=0)
    key(ax)
    out.figure("null", ax)

    tied = abs(gaps([Fraction(tenths, 10) for tenths in (4, 7, 9, 3, 5, 6)]))
    out.values(
        treated=", ".join(map(str, TREATED)),
        control=", ".join(map(str, CONTROL)),
        sleep=", ".join(map(str, SLEEP)),
        score=", ".join(map(str, SCORE)),
        correlation=np.corrcoef(SLEEP, SCORE)[0, 1],
        observed=gap[0],
        splits=len(gap),
        extreme=int(counts[extreme].sum()),
        tied=[int((tied >= tied[0]).sum()), len(tied)],
        exercise=mcdoc.interval(44, 999),
        se_at_5=mcdoc.standard_error(0.05, 999),
    )
