"""The rare-events guide: a fit that fails two ways, by search and by proposal."""

from typing import Any

import numpy as np
from scipy import stats

import mcdoc
from mcdoc.plot.style import BLUE, GREY, RED, frame, key
from scripts.outputs import Outputs

DRAWS, GAPS = 200_000, (0.020, 0.080)


def make(out: Outputs) -> None:
    problem = mcdoc.problems.shaft_fit()
    target, across = problem.inputs, np.array([1, -1])

    def margin(x: Any) -> Any:
        return np.minimum(x @ across - GAPS[0], GAPS[1] - x @ across)

    searched = mcdoc.rare_probability(
        margin, target, draws=DRAWS, rng=out.seed("levels")
    )
    ax = mcdoc.plot.levels(searched)
    ax.set_xlabel("Level of the limit-state function (mm)")
    ax.set_ylabel("Probability of a value below the level")
    out.figure("levels", ax)

    step = target.cov @ across / (across @ target.cov @ across)
    tight, loose = (
        stats.multivariate_normal(
            target.mean + (gap - across @ target.mean) * step, target.cov
        )
        for gap in GAPS
    )

    ax, rng = frame(None, "Shaft (mm)", "Bore (mm)"), out.rng("clouds")
    for distribution, colour, label in [
        (target, GREY, "Real parts"),
        (tight, RED, "Tight proposal"),
        (loose, BLUE, "Loose proposal"),
    ]:
        bore, shaft = rng.multivariate_normal(
            distribution.mean, distribution.cov, 150, method="cholesky"
        ).T
        ax.plot(shaft, bore, "o", color=colour, markersize=2.5, label=label)
    edges = np.array([24.975, 25.025])
    for gap, beyond in zip(GAPS, (24.99, 25.11), strict=True):
        ax.fill_between(edges, edges + gap, beyond, color=GREY, alpha=0.18, linewidth=0)
    ax.text(25.024, 24.995, "Too tight", ha="right")
    ax.text(24.976, 25.099, "Too loose")
    ax.margins(0)
    ax.ticklabel_format(useOffset=False)
    key(ax, markerscale=2, fontsize=9.5)
    out.figure("regions", ax)

    strength, load = stats.lognorm(0.1, scale=300), stats.gumbel_r(100, 12)
    out.values(
        overloaded=strength.expect(load.sf, lb=100, ub=600, epsabs=0),
        exact=problem.exact,
        threshold=stats.norm.isf(1e-9),
        tail_to_count=mcdoc.draws_needed(1e-9, se=1e-11),
    )
