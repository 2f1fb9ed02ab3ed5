"""Note 10: darts and heights, a grid in ten dimensions, and two hard integrands."""

import math

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import ArrayLike, NDArray

from mcdoc.plot.style import BLUE, GREY, RED, frame, key
from scripts.outputs import Outputs

DARTS, RUNS = 300, 2000


def midpoint_error(cells: ArrayLike, dimension: int) -> NDArray[np.float64]:
    """Give the grid's error for the product of sines, whose sum has a closed form."""
    half_cell = np.pi / 2 / np.asarray(cells)
    return (half_cell / np.sin(half_cell)) ** dimension - 1


def standard_error(draws: ArrayLike, dimension: int) -> NDArray[np.float64]:
    """Give Monte Carlo's SE. Each factor has mean 1 and mean square pi^2 / 8."""
    return np.sqrt(((np.pi**2 / 8) ** dimension - 1) / np.asarray(draws))


def ball_fraction(dimension: int) -> float:
    """Give the fraction of a cube that the ball inside it fills."""
    return (math.pi / 4) ** (dimension / 2) / math.gamma(dimension / 2 + 1)


def make(out: Outputs) -> None:
    x, y = out.rng("darts").random((2, DARTS))
    inside, angle = x**2 + y**2 <= 1, np.linspace(0, np.pi / 2, 60)
    ax = frame(None, "x", "Height")
    ax.plot(
        x[inside], y[inside], "o", color=BLUE, markersize=3, label="Under the curve"
    )
    ax.plot(x[~inside], y[~inside], "x", color=GREY, markersize=3.5, label="Above it")
    ax.plot(np.cos(angle), np.sin(angle), color=RED, linewidth=1.8)
    ax.set(xlim=(0, 1), ylim=(0, 1), aspect="equal")
    key(ax)
    out.figure("darts", ax)

    _, axes = plt.subplots(1, 2, sharey=True)
    sides = {1: 10 ** np.arange(7), 10: np.arange(1, 5)}
    for ax, (dimension, cells) in zip(axes, sides.items(), strict=True):
        m = cells**dimension
        frame(ax, "Number of draws", "" if dimension > 1 else "Absolute error")
        errors = midpoint_error(cells, dimension), standard_error(m, dimension)
        ax.loglog(m, errors[0], "o--", color=RED, markersize=4, label="Grid")
        ax.loglog(m, errors[1], color=BLUE, label="Monte Carlo")
        title = "One dimension" if dimension == 1 else "Ten dimensions"
        ax.set(title=title, ylim=(1e-7, 300), xticks=[1, 1e3, 1e6])
        ax.minorticks_off()
    axes[1].legend(loc="lower left", frameon=False)
    out.figure("grid", axes[0])

    out.table(
        "ball",
        [
            {
                "Dimensions": d,
                "Expected hits in a million darts": 1e6 * ball_fraction(d),
            }
            for d in (2, 5, 10, 15, 20)
        ],
        ["d", ",.2f"],
    )

    spiked = (1 - out.rng("spike").random((RUNS, 1000))) ** -0.75
    margins = 1.96 * spiked.std(axis=1, ddof=1) / np.sqrt(1000)
    out.values(
        thrown=DARTS,
        inside=inside.sum(),
        dart_variance=np.pi * (4 - np.pi),
        height_variance=32 / 3 - np.pi**2,
        infinite=math.gamma(5 / 3),
        grid_error=midpoint_error(4, 10),
        random_error=standard_error(4**10, 10),
        no_hits=(1 - ball_fraction(20)) ** 1e6,
        runs=RUNS,
        coverage=np.mean(abs(spiked.mean(axis=1) - 4) <= margins),
        sine_variance=np.pi**2 / 2 - 4,
    )
