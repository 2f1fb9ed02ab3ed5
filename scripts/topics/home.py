"""The home page's hundred runs, and their picture, which the README shares.

Remake the README's copy with: python -m scripts.topics.home
"""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from scipy import stats

import mcdoc
from mcdoc.plot.style import BLUE, RED, dashed, frame, key
from scripts.freshness import ROOT
from scripts.outputs import Outputs

EXACT = 1 / 6  # six of the 36 throws of two dice total 10 or more
RUNS, DRAWS = 100, 1000


def count_hits() -> list[int]:
    """Make the runs that the home page's code makes."""
    dice = [stats.randint(1, 7)] * 2
    return [
        mcdoc.probability(lambda a, b: a + b >= 10, dice, draws=DRAWS, rng=seed).hits
        for seed in range(RUNS)
    ]


def picture(hits: list[int]) -> Axes:
    """Draw each run's confidence interval, and mark those that miss."""
    low, high = np.array(mcdoc.interval(hits, DRAWS))
    number, misses = np.arange(1, RUNS + 1), (low > EXACT) | (high < EXACT)
    ax = frame(None, "Run", "Probability")
    for chosen, label, colour, width in [
        (~misses, "Contains 1/6", BLUE, 1.2),
        (misses, "Misses", RED, 2.6),
    ]:
        ax.vlines(
            number[chosen], low[chosen], high[chosen], colour, lw=width, label=label
        )
    ax.axhline(EXACT, label="Exact", **dashed())
    key(ax)
    return ax


def make(out: Outputs) -> None:
    hits = count_hits()
    out.figure("runs", picture(hits))
    out.values(hits=" ".join(map(str, hits)))


if __name__ == "__main__":
    plt.rcParams["figure.figsize"] = 7, 2.8
    picture(count_hits())
    plt.savefig(ROOT / "docs" / "assets" / "readme.png", dpi=150)
