"""Note 11: the hours charged for a repair, by plain draws and by three better ways."""

import math

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray
from scipy import stats

from mcdoc.plot.style import BLUE, GREEN, GREY, ORANGE, RED, frame, key
from scripts.outputs import Outputs

Floats = NDArray[np.float64]
RUNS, SIZES = 200, 2 ** np.arange(5, 13)


def time(u: Floats) -> Floats:
    return -np.log1p(-u[..., 0]) - np.log1p(-u[..., 1])


def charge(u: Floats) -> Floats:
    return np.maximum(time(u) - 1, 0)


def mean_charge(free: float) -> float:
    """Give E max(T - free, 0), for T the sum of two exponentials with mean 1."""
    return (free + 2) * np.exp(-free)


def controlled(y: Floats, t: Floats) -> Floats:
    """Correct each row's mean by its own regression on the time."""
    centred = t - t.mean(axis=1, keepdims=True)
    slope = (centred * y).sum(axis=1) / (centred**2).sum(axis=1)
    return y.mean(axis=1) - slope * (t.mean(axis=1) - 2)


def make(out: Outputs) -> None:
    rng, exact = out.rng("runs"), mean_charge(1)
    u = rng.random((RUNS, SIZES[-1], 2))
    t, y, mirrored = time(u), charge(u), charge(1 - u)
    even = charge(np.array([stats.qmc.Sobol(2, rng=rng).random(SIZES[-1]) for _ in u]))
    pairs = (y + mirrored) / 2
    estimates = {
        "Plain": [y[:, :m].mean(axis=1) for m in SIZES],
        "Antithetic pairs": [pairs[:, : m // 2].mean(axis=1) for m in SIZES],
        "Control variate": [controlled(y[:, :m], t[:, :m]) for m in SIZES],
        "Sobol points": [even[:, :m].mean(axis=1) for m in SIZES],
    }
    ax = frame(None, "Number of draws", "Typical error")
    for (label, runs), colour, mark in zip(
        estimates.items(), [BLUE, ORANGE, GREEN, RED], "os^D", strict=True
    ):
        errors = np.sqrt(np.mean((np.array(runs) - exact) ** 2, axis=1))
        ax.loglog(SIZES, errors, marker=mark, markersize=4, color=colour, label=label)
    key(ax, columns=2)
    out.figure("errors", ax)

    rng, cuts = out.rng("points"), np.linspace(0, 1, 9)
    squares = {
        "Independent": (rng.random((64, 2)), BLUE),
        "Scrambled Sobol": (stats.qmc.Sobol(2, rng=rng).random(64), RED),
    }
    _, axes = plt.subplots(1, 2, figsize=(5.3, 2.9))
    for ax, (title, (points, colour)) in zip(axes, squares.items(), strict=True):
        ax.hlines(cuts, 0, 1, color=GREY, linewidth=0.6)
        ax.vlines(cuts, 0, 1, color=GREY, linewidth=0.6)
        ax.plot(*points.T, "o", color=colour, markersize=3.5)
        ax.set(title=title, aspect="equal")
        ax.set_axis_off()
    out.figure("points", axes[0])

    square = 8 / math.e  # E(Y^2). Where Y is not 0, T - 2 is Y - 1.
    variance, covariance = square - exact**2, square - exact
    out.values(
        runs=RUNS,
        exact=exact,
        pair_rho=np.corrcoef(y.ravel(), mirrored.ravel())[0, 1],
        control_rho=covariance / np.sqrt(2 * variance),
        sobol_gain=variance / 1024 / np.mean((even[:, :1024].mean(1) - exact) ** 2),
        saving=exact - 0.95 * mean_charge(1 / 0.95),
        student=stats.t.isf(0.025, 15),
        exp_mean=math.e - 1,
        exp_variance=(math.e**2 - 1) / 2 - (math.e - 1) ** 2,
        exp_covariance=math.e - (math.e - 1) ** 2,
    )
