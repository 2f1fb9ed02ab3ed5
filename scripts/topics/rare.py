"""Note 4: what a run can say about an event that it seldom or never sees."""

import matplotlib.pyplot as plt
import numpy as np
from scipy import stats

import mcdoc
from mcdoc.plot.style import BLUE, dashed, frame
from scripts.outputs import Outputs

P = 1e-5


def make(out: Outputs) -> None:
    sizes = 10 ** np.arange(4, 10)
    margin = mcdoc.interval_length(P, sizes, method="wald") / 2 / P
    none = stats.binom.pmf(0, sizes, P)
    out.table(
        "table",
        {
            "m": sizes,
            "Expected hits": (sizes * P).round(1),
            "Relative margin": margin,
        },
        [",", ",g", ",.0%"],
    )

    _, axes = plt.subplots(3, sharex=True, figsize=(5.3, 4.4))
    for ax, m in zip(axes, [10**4, 10**5, 10**6], strict=True):
        k = np.arange(int(10.5 * m * P) + 1)
        frame(ax, "", "Probability")
        ax.vlines(k / m / P, 0, stats.binom.pmf(k, m, P), color=BLUE, linewidth=2.2)
        ax.axvline(1, **dashed())
        ax.set_title(f"m = {m:,}", loc="right", y=0.65)
        ax.set_ylim(bottom=0)
    axes[-1].set(xlabel="Estimate, as a multiple of the true value", xticks=range(11))
    out.figure("grid", axes[0])

    out.values(
        none=none,
        margin=margin,
        three=-np.log(0.05),
        two_sided=-np.log(0.025),
        bound_3000=mcdoc.interval(0, 3000, level=0.9).high,
        clean_runs=int(np.ceil(np.log(0.05) / np.log1p(-1e-4))),
        hits_for_10=(stats.norm.isf(0.025) / 0.1) ** 2,
    )
