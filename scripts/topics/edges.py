"""Note 7: how the interval methods behave near 0 and 1."""

from typing import Any

import numpy as np
from scipy import stats

import mcdoc
from mcdoc.methods.proportions import METHODS
from mcdoc.plot.style import BLUE, RED, dashed, frame, key
from scripts.outputs import Outputs

EXPLORER_SIZES = (10, 20, 50, 100, 250, 1000)
STEP = 1e-10  # above the limits' rounding errors, and too small to show in a coverage


def curve(n: int, method: str) -> dict[str, Any]:
    """Give a method's exact average and smallest coverage, and points to plot."""
    k = np.arange(n + 1)
    low, high = np.clip(mcdoc.interval(k, n, method=method), 0, 1)
    # The binomial probability of k hits, integrated over the interval for k hits, is a
    # beta probability divided by n + 1.
    beta = stats.beta(k + 1, n - k + 1)
    average = np.mean(beta.cdf(high) - beta.cdf(low))
    # Coverage has no local minimum between two jumps, so its smallest value lies just
    # outside one of the intervals.
    outside = np.concatenate([low - STEP, high + STEP])
    outside = outside[(outside > 0) & (outside <= 0.5)]  # the other half is the same
    deepest = outside[mcdoc.coverage(outside, n, method=method).argmin()]
    p = np.union1d(np.arange(1, 251) / 500, [deepest])
    coverage = mcdoc.coverage(p, n, method=method)
    return {
        "points": np.column_stack([p.round(5), coverage.round(4)]).tolist(),
        "average": average,
        "least": coverage.min(),
    }


def make(out: Outputs) -> None:
    hits = np.arange(8)
    ax = frame(None, "True probability", "Hits in 1,000 draws")
    for method, colour, shift in [
        ("wald", RED, -0.13),
        ("clopper-pearson", BLUE, 0.13),
    ]:
        low, high = mcdoc.interval(hits, 1000, method=method)
        ax.hlines(hits + shift, low, high, color=colour, label=method.title())
        ax.plot(hits / 1000, hits + shift, "o", color=colour, markersize=4)
    ax.axvline(0, **dashed())
    ax.set(yticks=hits, xticks=[0, 0.005, 0.01, 0.015])
    key(ax)
    out.figure("spill", ax)

    p = np.linspace(0.001, 0.5, 500)
    ax = mcdoc.plot.coverage(p, 40, method=["clopper-pearson", "wald", "wilson"])
    ax.set_ylim(0.75, 1.005)
    key(ax, columns=2)
    out.figure("by_p", ax)
    ax = mcdoc.plot.coverage(0.005, range(200, 2001, 3), method="wald")
    ax.lines[0].set_color(RED)  # Wald's colour in the two figures above
    key(ax)
    out.figure("by_n", ax)

    curves = {n: {m: curve(n, m) for m in METHODS} for n in EXPLORER_SIZES}
    for n, by_method in curves.items():
        out.data(f"coverage-{n}", by_method)

    rows = []
    for method in METHODS:
        low, high = mcdoc.interval(1, 100, method=method)
        rows.append(
            {
                "Method": method,
                "Low": low,
                "High": high,
                "Smallest coverage": curves[100][method]["least"],
            }
        )
    out.table("methods", rows, ["", ".4f", ".4f", ".2%"])

    exact, wilson = (
        mcdoc.interval_length(0.3, 10_000, method=m)
        for m in ("clopper-pearson", "wilson")
    )
    out.values(
        names=list(METHODS),
        sizes=[str(n) for n in EXPLORER_SIZES],
        lucky=mcdoc.coverage(0.005, [591, 592], method="wald"),
        wald_at_half=mcdoc.coverage(0.5, 40, method="wald"),
        wilson_least=rows[list(METHODS).index("wilson")]["Smallest coverage"],
        price=exact / wilson - 1,
        wald_2=mcdoc.interval(2, 200, method="wald"),
        logit_2=mcdoc.interval(2, 200, method="logit"),
        log_odds_2=np.log(2 / 198),
        log_odds_se_2=np.sqrt(1 / 2 + 1 / 198),
    )
