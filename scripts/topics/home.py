"""The home page's picture, which the README shares.

Remake the README's copy with: python -m scripts.topics.home
"""

import matplotlib.pyplot as plt
import numpy as np

import mcdoc
from scripts.freshness import ROOT
from scripts.outputs import Outputs

PROBLEM = mcdoc.problems.root_normal()


def follow() -> list[mcdoc.Proportion]:
    """Follow the run that the home page's code makes."""
    stops = np.unique(np.geomspace(10, 10**6, 200).round())
    return mcdoc.convergence(PROBLEM.event, PROBLEM.inputs, draws=stops, rng=1)


def make(out: Outputs) -> None:
    run = follow()
    low, high = run[-1].interval()
    out.figure("run", mcdoc.plot.running_estimate(run, exact=PROBLEM.exact))
    out.values(exact=PROBLEM.exact, held=bool(low <= PROBLEM.exact <= high))


if __name__ == "__main__":
    plt.rcParams["figure.figsize"] = 7, 2.8
    mcdoc.plot.running_estimate(follow(), exact=PROBLEM.exact)
    plt.savefig(ROOT / "docs" / "assets" / "readme.png", dpi=150)
