"""The stopping guide: the true coverage of the naive rule, and of mcdoc's."""

from typing import Any

import numpy as np

import mcdoc
from mcdoc._checks import Target
from mcdoc._summaries import Moments
from mcdoc.estimators._averaging import Tally
from mcdoc.estimators._rules import RESERVE, SizedStages
from mcdoc.methods.proportions import z_value
from mcdoc.methods.stopping import hits_needed
from mcdoc.plot.style import BLUE, ORANGE, RED, dashed, frame, key
from scripts.outputs import Outputs

ERROR, FIRST_LOOK, RUNS = 0.01, 30, 2000


def make(out: Outputs) -> None:
    looks(out)
    rng = out.rng("stages")
    grid = np.array(
        [0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99, 0.995]
    )
    covered, draws = [], []
    for p in grid:
        runs = [by_stages(p, rng) for _ in range(RUNS)]
        covered.append(sum(run.low <= p <= run.high for run in runs))
        draws.append(np.mean([run.draws for run in runs]))
    naive = np.array([naive_coverage(p) for p in grid])

    ax = frame(None, "True probability", "True coverage")
    ours, (low, high) = np.array(covered) / RUNS, mcdoc.interval(covered, RUNS)
    ax.vlines(grid, low, high, color=BLUE)
    ax.plot(grid, ours, "o-", color=BLUE, markersize=3, label="probability_within")
    ax.plot(grid, naive, "s-", color=RED, markersize=3, label="Naive rule")
    ax.axhline(0.95, **dashed())
    key(ax, columns=2)
    out.figure("coverage", ax)

    shown = np.isin(grid, [0.5, 0.8, 0.95, 0.99])
    cost = {
        "True θ": grid[shown],
        "Average draws made": np.array(draws)[shown].round().astype(int),
        "Draws if θ were known": [
            mcdoc.draws_needed(p, abs_error=ERROR) for p in grid[shown]
        ],
    }
    out.table("cost", cost, [".2f", ",", ","])
    out.values(
        runs=RUNS,
        naive=naive[grid == 0.95][0],
        all_hits=0.95**FIRST_LOOK,
        bare_hits=hits_needed(0.1, 0.05),
        hits=hits_needed(0.1, (1 - RESERVE) * 0.05),
        reserve=RESERVE,
    )


def looks(out: Outputs) -> None:
    """Draw both intervals for the difference of two equal rates, over one run."""
    a, b = out.rng("looks").random((2, 3000)) < 0.7
    cases = np.arange(50, 3001, 50)
    leads = [mcdoc.compare(a[:n], b[:n], paired=True) for n in cases]
    fixed, anytime = (
        np.transpose([x.interval(anytime=kind) for x in leads])
        for kind in (False, True)
    )
    ax = frame(None, "Number of test cases", "Difference in accuracy")
    ax.fill_between(cases, *anytime, color=ORANGE, alpha=0.3, lw=0, label="Anytime")
    ax.fill_between(cases, *fixed, color=BLUE, alpha=0.3, lw=0, label="Ordinary")
    ax.plot(cases, [x.estimate for x in leads], color=BLUE, label="Estimate")
    ax.axhline(0, **dashed())
    ax.set(xlim=(0, cases[-1]), ylim=(-0.25, 0.25))
    key(ax)
    out.figure("looks", ax)
    out.values(
        looked=len(cases),
        wrong=[np.sum(low * high > 0) for low, high in (fixed, anytime)],
        wider=(np.diff(anytime, axis=0) / np.diff(fixed, axis=0))[0, cases == 1000][0],
    )


def by_stages(p: float, rng: np.random.Generator) -> Any:
    """Run the rule of `probability_within` for an absolute error.

    The rule sees only counts of hits, so a binomial count can stand in for the draws.
    """
    rule, draws = SizedStages(Target(ERROR, False, 0.95), 10**9, 0), 0
    while size := rule.wanted:
        count = Moments.of_count(int(rng.binomial(size, p)), size)
        rule.update(stage := Tally(count, count, count), stage)
        draws += size
    return rule.result(stage, draws)


def naive_coverage(p: float) -> float:
    """Compute the naive rule's coverage exactly.

    Follow the probability of each count of hits, draw by draw, until all runs stop.
    """
    z, covered = z_value(0.05), 0.0
    # going[i] is the probability that a run is still going, and has fewest + i hits.
    going, fewest, n = np.ones(1), 0, 0
    while going.size:
        going, n = np.convolve(going, [1 - p, p]), n + 1
        estimate = (fewest + np.arange(going.size)) / n
        half = z * np.sqrt(estimate * (1 - estimate) / n)
        stops = (half <= ERROR) & (n >= FIRST_LOOK)
        covered += going[stops & (abs(estimate - p) <= half)].sum()
        going[stops] = 0
        alive = np.flatnonzero(going > 1e-15)
        first, end = (alive[0], alive[-1] + 1) if alive.size else (0, 0)
        going, fewest = going[first:end], fewest + first
    return covered
