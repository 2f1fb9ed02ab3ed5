"""The stopping guide: the obvious rule's true coverage, beside ours."""

from functools import partial

import numpy as np

import mcdoc
from mcdoc.estimators.stopping import limits
from mcdoc.estimators.stopping_rules import RESERVE, hits_needed, staged_rule
from mcdoc.methods.proportions import z_value
from mcdoc.plot.style import BLUE, RED, dashed, frame, key
from scripts.outputs import Outputs

ERROR, FIRST_LOOK, RUNS = 0.01, 30, 2000


def make(out: Outputs) -> None:
    rng = out.rng("stages")
    grid = np.array(
        [0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99, 0.995]
    )
    covered, draws = [], []
    for p in grid:
        # The rule sees only counts, so binomial counts can stand in for its draws.
        fresh_hits = partial(rng.binomial, p=p)
        runs = [
            staged_rule(fresh_hits, limits, ERROR, 0.05, 10**9) for _ in range(RUNS)
        ]
        covered.append(sum(low <= p <= high for _, low, high, *_ in runs))
        draws.append(np.mean([used for *_, used, _ in runs]))
    naive = np.array([naive_coverage(p) for p in grid])

    ax = frame(None, "True probability", "True coverage")
    ours, (low, high) = np.array(covered) / RUNS, mcdoc.interval(covered, RUNS)
    ax.vlines(grid, low, high, color=BLUE)
    ax.plot(grid, ours, "o-", color=BLUE, markersize=3, label="probability_within")
    ax.plot(
        grid, naive, "s-", color=RED, markersize=3, label="Stop when Wald is narrow"
    )
    ax.axhline(0.95, **dashed())
    key(ax, columns=2)
    out.figure("coverage", ax)

    shown = np.isin(grid, [0.5, 0.8, 0.95, 0.99])
    cost = {
        "True θ": grid[shown],
        "Average draws": np.array(draws)[shown].round().astype(int),
        "If θ were known": [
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


def naive_coverage(p: float) -> float:
    """Follow the chance of each count of hits, draw by draw, until all runs stop."""
    z, covered = z_value(0.05), 0.0
    going, fewest, n = np.ones(1), 0, 0  # going[i]: still running, with fewest + i hits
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
