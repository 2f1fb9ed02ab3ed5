"""The guide to pricing an option: its Asian call, priced by each design."""

import matplotlib.pyplot as plt

import mcdoc
from mcdoc.plot.style import BLUE, frame
from scripts.guide_programs import program, run
from scripts.outputs import Outputs

PATHS = 2**16


def make(out: Outputs) -> None:
    names = run(program("docs/guides/options.md"))
    # The page's own seed makes these the runs that a reader gets by following it.
    seed = names["found"]["price"].seed
    payoff, shocks = names["payoff"], names["shocks"]
    _, ax = plt.subplots(figsize=(5.3, 1.8))
    frame(ax, "Price, with its 95% confidence interval", "")
    margins = {}
    for design in ["independent", "sobol", "auto"]:
        price = mcdoc.expectation(payoff, shocks, draws=PATHS, design=design, rng=seed)
        low, high = price.interval()
        margins[design] = (high - low) / 2
        points = [low, price.estimate, high]
        ax.plot(points, [design] * 3, "o-", color=BLUE, markevery=[1])
    ax.margins(y=0.3)
    ax.invert_yaxis()
    out.figure("designs", ax)
    out.values(paths=PATHS, margins=margins)
