"""Note 5: a mean, a variance, a quantile and a density from one set of draws."""

import matplotlib.pyplot as plt
import numpy as np
from scipy import stats

import mcdoc
from mcdoc import problems
from scripts.outputs import Outputs


def make(out: Outputs) -> None:
    q = np.sqrt(abs(out.rng("draws").standard_normal(10**6)))
    mean = problems.root_normal_moment(1)
    variance = problems.root_normal_moment(2) - mean**2
    rows: list[tuple[int | str, float, float, float]] = [
        (m, q[:m].mean(), q[:m].var(ddof=1), np.quantile(q[:m], 0.2))
        for m in (100, 10_000, 10**6)
    ]
    rows.append(("Exact", mean, variance, problems.root_normal_quantile(0.2)))
    names = ["m", "Mean", "Variance", "0.2 quantile"]
    table = [dict(zip(names, row, strict=True)) for row in rows]
    out.table("table", table, [",", ".6f", ".6f", ".6f"])

    span = "{:.3f} to {:.3f}".format
    ranges = [
        {
            "m": m,
            "Interval for the mean": span(*mcdoc.summarise(q[:m]).interval()),
            "Range of outcomes": span(*np.quantile(q[:m], [0.025, 0.975])),
        }
        for m in (100, 10_000, 10**6)
    ]
    out.table("ranges", ranges, [",", "", ""])

    _, axes = plt.subplots(3, sharex=True, figsize=(5.3, 5.6))
    for ax, m in zip(axes, (100, 10_000, 10**6), strict=True):
        bins = np.linspace(0, 2.2, 34)
        mcdoc.plot.histogram(q[:m], problems.root_normal_density, bins=bins, ax=ax)
        ax.set_xlabel("")
    axes[-1].set_xlabel("Value of Q")
    out.figure("histograms", axes[0])

    below = stats.binom(1000, 0.2)
    out.values(
        mean=mean,
        variance=variance,
        ranks=[int(below.ppf(0.025)), int(below.isf(0.025)) + 1],
        mean_draws=int(np.ceil(variance * (stats.norm.isf(0.025) / 0.001) ** 2)),
    )
