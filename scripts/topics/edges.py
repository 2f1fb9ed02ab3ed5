"""Note 7: how the interval methods behave near 0 and 1."""

from typing import Any

import numpy as np

import mcdoc
from mcdoc.methods.proportions import METHODS
from mcdoc.plot.style import BLUE, RED, dashed, frame, key
from scripts.outputs import Outputs

EXPLORER_SIZES = (10, 20, 50, 100, 250, 1000)


def curve(fine: np.ndarray, n: int, method: str) -> dict[str, Any]:
    """Give the explorer a curve on an even grid, plus the deepest dip on a fine one."""
    even = np.arange(1, 251) / 500
    deepest = fine[mcdoc.coverage(fine, n, method=method).argmin()]
    p = np.union1d(even, [deepest])
    coverage = mcdoc.coverage(p, n, method=method)
    return {
        "points": np.column_stack([p.round(5), coverage.round(4)]).tolist(),
        "average": coverage[np.isin(p, even)].mean(),
        "least": coverage.min(),
    }


def make(out: Outputs) -> None:
    hits = np.arange(8)
    ax = frame(None, "Probability", "Hits in 1,000 draws")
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

    # The grid is finest near 0, where the deepest dips are.
    fine = np.concatenate([np.geomspace(1e-5, 0.05, 800), p[50:]])
    curves = {n: {m: curve(fine, n, m) for m in METHODS} for n in EXPLORER_SIZES}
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
                "Least coverage": curves[100][method]["least"],
            }
        )
    out.table("methods", rows, ["", ".4f", ".4f", ".1%"])

    exact, wilson = (
        mcdoc.interval_length(0.3, 10_000, method=m)
        for m in ("clopper-pearson", "wilson")
    )
    out.values(
        names=list(METHODS),
        sizes=[str(n) for n in EXPLORER_SIZES],
        lucky=mcdoc.coverage(0.005, [591, 592], method="wald"),
        wald_at_half=mcdoc.coverage(0.5, 40, method="wald"),
        wilson_least=rows[list(METHODS).index("wilson")]["Least coverage"],
        price=exact / wilson - 1,
        wald_2=mcdoc.interval(2, 200, method="wald"),
        logit_2=mcdoc.interval(2, 200, method="logit"),
        log_odds_2=np.log(2 / 198),
        log_odds_se_2=np.sqrt(1 / 2 + 1 / 198),
    )
