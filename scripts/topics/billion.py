"""Note 3: one run to a billion draws, and an audit of the lecture's run."""

import numpy as np
from scipy import stats

import mcdoc
from mcdoc.plot.style import BLUE, RED, frame, key
from scripts.outputs import Outputs

STOPS = [100, 1_000, 10_000, 100_000, 10**9]
LECTURE = [0.3300, 0.3310, 0.3179, 0.3176, 0.3172]  # as printed, with no seed stated


def make(out: Outputs) -> None:
    problem = mcdoc.problems.root_normal()
    exact = problem.exact
    run = mcdoc.convergence(
        problem.event, problem.inputs, draws=STOPS, rng=out.seed("run"), workers=-1
    )
    se = mcdoc.standard_error(exact, STOPS)
    errors = np.array([step.estimate for step in run]) - exact
    low, high = np.array([step.interval() for step in run]).T
    out.table(
        "estimates",
        {
            "m": STOPS,
            "1/m": [step.resolution for step in run],
            "Estimate": [step.estimate for step in run],
            "95% low": low,
            "95% high": high,
        },
        [".0e", ".0e", ".6f", ".6f", ".6f"],
    )
    # The errors go in a separate table, so that a phone can show every column.
    out.table(
        "errors",
        {"m": STOPS, "Error": errors, "SE": se, "Error in SEs": errors / se},
        [".0e", "+.6f", ".6f", "+.2f"],
    )

    lecture_z = (np.array(LECTURE) - exact) / se
    audit = {"m": STOPS, "Estimate": LECTURE, "SE": se, "Error in SEs": lecture_z}
    out.table("audit", audit, [".0e", ".4f", ".7f", "+.2f"])

    q = np.linspace(0, 2.2, 221)
    density = mcdoc.problems.root_normal_density(q)
    ax = frame(None, "Value of Q", "Density")
    ax.plot(q, density, color=BLUE)
    ax.fill_between(q, density, where=q >= 1, color=RED, alpha=0.4, lw=0, label="Q > 1")
    ax.margins(x=0)
    ax.set_ylim(bottom=0)
    key(ax)
    out.figure("density", ax)

    out.values(
        exact=exact,
        seed=str(run[0].seed),
        se=se,
        largest_z=abs(errors / se).max(),
        covered=int(((low <= exact) & (exact <= high)).sum()),
        worse=[STOPS[i + 1] for i in np.flatnonzero(np.diff(abs(errors)) > 0)],
        no_closer=_no_closer(exact, 100, 1_000),
        lecture_z=lecture_z,
        rounded_z=(LECTURE[-1] + 0.00005 - exact) / se[-1],
        cut_off_chance=stats.norm.cdf(LECTURE[-1] + 0.0001, exact, se[-1]),
        table_phi=round(stats.norm.cdf(1), 4),
    )


def _no_closer(p: float, small: int, large: int) -> float:
    """Find the probability that the longer of two independent runs is no closer."""
    a, b = np.arange(small + 1), np.arange(large + 1)
    no_closer = abs(b / large - p) >= abs(a / small - p)[:, None]
    return stats.binom.pmf(a, small, p) @ no_closer @ stats.binom.pmf(b, large, p)
