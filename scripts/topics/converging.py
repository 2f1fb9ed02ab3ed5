"""Note 2: runs in a narrowing band, their errors, and a mean that never settles."""

import numpy as np
from scipy import stats

import mcdoc
from mcdoc.plot.style import BLUE, RED, frame, key
from scripts.outputs import Outputs
from scripts.typeset import show

RUNS = 25


def make(out: Outputs) -> None:
    problem = mcdoc.problems.root_normal()
    stops = np.unique(np.geomspace(10, 10**5, 60).round()).astype(int)
    rng = out.rng("runs")
    runs = [
        mcdoc.convergence(problem.event, problem.inputs, draws=stops, rng=rng)
        for _ in range(RUNS)
    ]
    out.figure("band", mcdoc.plot.running_estimate(runs, exact=problem.exact))
    out.figure("error", mcdoc.plot.error(runs, problem.exact))

    rng, shown = out.rng("cauchy"), np.unique(np.geomspace(10, 10**5, 150).astype(int))
    ax = frame(None, "Number of draws", "Running mean")
    for distribution, colour, label in [
        (stats.cauchy(), RED, "Cauchy draws"),
        (stats.norm(), BLUE, "Normal draws"),
    ]:
        totals = distribution.rvs((10**5, 4), random_state=rng).cumsum(axis=0)
        means = totals[shown - 1] / shown[:, None]
        lines = ax.semilogx(shown, means, color=colour, linewidth=1)
        lines[0].set_label(label)
    # On a linear scale, one extreme Cauchy draw would flatten all the other curves.
    ax.set_yscale("symlog", linthresh=1)
    ax.yaxis.set_major_formatter(lambda y, _: show(y, "g"))
    ax.margins(x=0)
    key(ax)
    out.figure("cauchy", ax)

    out.values(
        runs=RUNS,
        exact=problem.exact,
        se_at_10000=mcdoc.standard_error(problem.exact, 10_000),
        by_chebyshev=round(0.25 / (0.05 * 0.01**2)),
        by_normal=mcdoc.draws_needed(abs_error=0.01, method="wald"),
    )
