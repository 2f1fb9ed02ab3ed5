"""Note 14: resampling a small data set and a table, and a case where that fails."""

import matplotlib.pyplot as plt
import numpy as np

import mcdoc
from mcdoc.plot.style import BLUE, RED, dashed, frame, key
from scripts.outputs import Outputs

# All three lists are made up for the page.
WAITS = [2, 3, 3, 4, 5, 6, 6, 8, 9, 12, 15, 31]
HOURS = [1, 2, 4, 5, 6, 8, 9, 11, 12, 14, 17, 20]
MARKS = [48, 53, 51, 58, 54, 66, 57, 72, 61, 80, 66, 88]


def make(out: Outputs) -> None:
    waits, rng = np.array(WAITS), out.rng("resamples")
    n = len(waits)
    means = rng.choice(waits, (10_000, n)).mean(axis=1)
    # A mean of twelve whole numbers is a multiple of 1/12. Each bin spans exactly four
    # such multiples, so that no bar is taller only because it spans more of them.
    ax = mcdoc.plot.histogram(means, bins=(np.arange(36, 240, 4) - 0.5) / n)
    for limit in np.quantile(means, [0.025, 0.975]):
        ax.axvline(limit, **dashed())
    ax.set_xlabel("Mean of a resample (minutes)")
    ax.patches[0].set_label(f"{len(means):,} resamples")
    key(ax)
    out.figure("means", ax)

    rows = []
    for m in (10, 100, 1000, 10_000):
        errors = [
            rng.choice(waits, (m, n)).mean(axis=1).std(ddof=1) for _ in range(200)
        ]
        rows.append(
            {
                "Resamples, m": m,
                "Average SE": np.mean(errors),
                "SD of the SEs": np.std(errors),
            }
        )
    out.table("more", rows, [",", ".2f", ".3f"])

    sample = rng.uniform(size=20)
    maxima = {
        "New samples": (rng.uniform(size=(10_000, 20)).max(axis=1), BLUE),
        "Resamples of one sample": (rng.choice(sample, (10_000, 20)).max(axis=1), RED),
    }
    _, axes = plt.subplots(2, sharex=True, figsize=(5.3, 3.9))
    for ax, (title, (values, colour)) in zip(axes, maxima.items(), strict=True):
        counts, edges = np.histogram(values, np.linspace(0.6, 1, 41))
        frame(ax, "", "Proportion").stairs(
            counts / len(values), edges, fill=True, color=colour
        )
        ax.set_title(title, loc="left")
    axes[-1].set_xlabel("Largest of 20 values")
    out.figure("maximum", axes[0])

    hours, marks = np.array(HOURS), np.array(MARKS)
    line, ends = np.polyfit(hours, marks, 1), [0, 21]
    ax = frame(None, "Hours of revision", "Mark")
    for picked in out.rng("rows").integers(len(hours), size=(50, len(hours))):
        refitted = np.polyval(np.polyfit(hours[picked], marks[picked], 1), ends)
        ax.plot(ends, refitted, color=BLUE, linewidth=0.7, alpha=0.35)
    ax.plot(ends, np.polyval(line, ends), color=RED, linewidth=2)
    ax.plot(hours, marks, "o", color=RED, markersize=5)
    ax.set(xlim=ends, xticks=range(0, 21, 5))
    out.figure("lines", ax)

    rng, covered = out.rng("coverage"), []
    for sample in rng.exponential(size=(3000, n)):
        means = rng.choice(sample, (1000, n)).mean(axis=1)
        low, high = np.quantile(means, [0.025, 0.975])
        covered.append(low <= 1 <= high)

    out.values(
        samples=len(covered),
        coverage=np.mean(covered),
        waits=", ".join(map(str, WAITS)),
        hours=", ".join(map(str, HOURS)),
        marks=", ".join(map(str, MARKS)),
        slope=line[0],
        mean=waits.mean(),
        ideal_se=waits.std() / np.sqrt(n),
        contains_maximum=1 - (1 - 1 / 20) ** 20,
        limit=1 - np.exp(-1),
    )
