"""Note 9: the inverse transform, rejection, and an envelope that is too low."""

import numpy as np
from scipy import integrate, stats

import mcdoc
from mcdoc.plot.style import BLUE, GREY, RED, dashed, frame, key
from scripts.outputs import Outputs

TARGET, PEAK = stats.beta(2, 3), 16 / 9  # the density 12 x (1 - x)^2


def make(out: Outputs) -> None:
    heights = (np.arange(12) + 0.5) / 12
    landed, x = stats.expon.ppf(heights), np.linspace(0, 4, 100)
    ax = frame(None, "Value", "Uniform height, U")
    ax.hlines(heights, 0, landed, color=GREY, linewidth=0.8)
    ax.vlines(landed, 0, heights, color=GREY, linewidth=0.8)
    ax.plot(x, stats.expon.cdf(x), color=RED, linewidth=1.8, label="F(x)")
    ax.plot(landed, 0 * landed, "o", color=BLUE, ms=5, clip_on=False, label="Draws")
    ax.set(xlim=(0, 4), ylim=(0, 1))
    ax.grid(False)
    key(ax)
    out.figure("inverse", ax)

    proposals, u = out.rng("picture").random((2, 300))
    kept, x = u * PEAK <= TARGET.pdf(proposals), np.linspace(0, 1, 100)
    ax = frame(None, "Value", "Height")
    for chosen, mark, colour, label in [
        (kept, "o", BLUE, "Kept"),
        (~kept, "x", GREY, "Rejected"),
    ]:
        points = proposals[chosen], u[chosen] * PEAK
        ax.plot(*points, mark, color=colour, markersize=3.5, label=label)
    ax.plot(x, TARGET.pdf(x), color=RED, linewidth=1.8, label="Density")
    ax.axhline(PEAK, label="Envelope", **dashed())
    ax.set(xlim=(0, 1), ylim=(0, 1.85))
    key(ax, columns=4)
    out.figure("rejection", ax)

    proposals, u = out.rng("low").random((2, 100_000))
    ax = mcdoc.plot.histogram(proposals[u <= TARGET.pdf(proposals)], TARGET.pdf)
    out.figure("low", ax)

    x = np.linspace(0, 1, 10_001)
    sliced = np.minimum(TARGET.pdf(x), 1)
    out.values(
        tail=np.exp(-2),
        low_mean=integrate.trapezoid(x * sliced) / integrate.trapezoid(sliced),
    )
