"""Note 11: the hours charged for a repair, by plain draws and by three better ways."""

import math

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray
from scipy import special, stats

import mcdoc
from mcdoc.plot.style import BLUE, GREEN, GREY, ORANGE, RED, frame, key
from scripts.benchmark.mean_problems import asian, barrier, barrier_delta
from scripts.outputs import Outputs
from scripts.typeset import two_digits

Floats = NDArray[np.float64]
RUNS, SIZES = 200, 2 ** np.arange(5, 13)
DATES, SHOWN = 32, 4
MONTHS, GAIN_RUNS, GAIN_DRAWS = 12, 100, 2**14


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


def constructions() -> dict[str, Floats]:
    """Give three matrices that each turn standard normals into the same random walk."""
    steps = np.tri(DATES)
    covariance = steps @ steps.T
    # A Brownian bridge is the Cholesky factor of the covariance, with the dates taken
    # in the order: end, middle, quarters and so on.
    order = np.argsort([-math.gcd(i + 1, DATES) for i in range(DATES)], kind="stable")
    bridge = np.linalg.cholesky(covariance[np.ix_(order, order)])[np.argsort(order)]
    waves, sizes, _ = np.linalg.svd(steps)
    return {
        "Step by step": steps,
        "Brownian bridge": bridge,
        "Principal components": waves * sizes * np.sign(waves[0]),
    }


def order_of_inputs(out: Outputs) -> None:
    rng, call = out.rng("order"), asian(100, DATES)
    assert call.exact
    walk, exact = rng.standard_normal(DATES).cumsum(), call.exact()
    u = np.vstack([stats.qmc.Sobol(DATES, rng=rng).random(1024) for _ in range(64)])
    z = special.ndtri(u + 2**-31)
    _, axes = plt.subplots(3, sharex=True, sharey=True, figsize=(5.3, 4.6))
    for ax, (name, matrix), colour in zip(
        axes, constructions().items(), [BLUE, ORANGE, GREEN], strict=True
    ):
        y = call.function(np.diff(z @ matrix.T, prepend=0)).reshape(-1, 1024)
        gain = y.var() / 1024 / np.mean((y.mean(axis=1) - exact) ** 2)
        outline = matrix[:, :SHOWN] @ np.linalg.solve(matrix, walk)[:SHOWN]
        frame(ax, "Step" if ax is axes[-1] else "", "Value")
        ax.plot([0, *walk], color=GREY, linewidth=1)
        ax.plot([0, *outline], color=colour, linewidth=2)
        ax.set_title(f"{name}: a gain of about {float(f'{gain:.1g}'):,.0f}", loc="left")
    out.figure("order", axes[0])
    out.values(dates=DATES)


def scrambles(out: Outputs) -> None:
    """Plot one coordinate of eight Sobol points, as its digits are flipped in turn."""
    eighths = np.array([int(f"{i:03b}"[::-1], 2) for i in range(8)])
    rows = {
        "Unscrambled": eighths / 8,
        "Swap halves": (eighths ^ 0b100) / 8,
        "then quarters": (eighths ^ 0b110) / 8,
        "then eighths": (eighths ^ 0b111) / 8,
    }
    _, ax = plt.subplots(figsize=(5.3, 2.6))
    frame(ax, "Position on the axis", "").grid(False)
    for row, points in enumerate(rows.values()):
        ax.hlines(row, 0, 1, color=GREY, linewidth=0.6)
        ax.vlines(np.arange(9) / 8, row - 0.15, row + 0.15, color=GREY, linewidth=0.6)
        for number, x in enumerate(points):
            ax.plot(x, row, "o", color=BLUE if number else RED, markersize=5)
            ax.text(x, row - 0.22, str(number), horizontalalignment="center")
    ax.set(xlim=(-0.04, 1.02), ylim=(3.4, -0.7))
    ax.set_xticks(np.arange(5) / 4, ["0", "1/4", "1/2", "3/4", "1"])
    ax.set_yticks(range(len(rows)), list(rows))
    out.figure("scrambles", ax)


def gains_of_designs(out: Outputs) -> None:
    """Measure what the pilot of "auto" adds, on one easy function and three others."""
    call, shocks = asian(100, MONTHS), stats.norm(np.zeros(MONTHS))
    assert call.exact
    functions = {
        "Asian call": call.function,
        "Barrier option": barrier(MONTHS, 95).function,
        "Sum of squares": lambda z: (z**2).sum(axis=1),
        "Cosine of that sum": lambda z: np.cos((z**2).sum(axis=1)),
    }
    rng, rows = out.rng("gains"), []
    z = rng.standard_normal((2**18, MONTHS))
    for name, function in functions.items():
        row: dict[str, str | float] = {"Function": name}
        plain = function(z).var() / GAIN_DRAWS
        for design in ("sobol", "auto"):
            estimates = [
                mcdoc.expectation(
                    function, shocks, draws=GAIN_DRAWS, design=design, rng=seed
                ).estimate
                for seed in rng.integers(2**32, size=GAIN_RUNS)
            ]
            gain = plain / np.var(estimates, ddof=1)
            row[f'Gain of "{design}"'] = two_digits(gain)
        rows.append(row)
    out.table("gains", rows, ["", ",g", ",g"])
    out.values(asian=call.exact(), gain_runs=GAIN_RUNS, gain_draws=GAIN_DRAWS)


def spike(out: Outputs) -> None:
    """Plot the payoff and the finite difference of one path that grazes a barrier."""

    def payoff(spot: Floats) -> Floats:
        """Pay on a path that falls by 5% at its lowest, and ends 5% up."""
        return np.exp(-0.05) * (1.05 * spot - 100) * (spot > 100)

    spot = np.linspace(98.5, 101.5, 601)
    _, (top, bottom) = plt.subplots(2, sharex=True, figsize=(5.3, 3.9))
    frame(top, "", "Payoff").plot(spot, payoff(spot), color=GREY, linewidth=1.8)
    frame(bottom, "Starting price", "Finite difference").margins(x=0)
    for bump, colour, style in [(1, BLUE, "--"), (0.2, RED, "-")]:
        slope = (payoff(spot + bump / 2) - payoff(spot - bump / 2)) / bump
        bottom.plot(spot, slope, style, color=colour, label=f"Bump of {bump}")
    bottom.legend(loc="upper left", frameon=False)
    out.figure("spike", top)
    out.values(delta=barrier_delta(0.001)[2])


def make(out: Outputs) -> None:
    scrambles(out)
    order_of_inputs(out)
    gains_of_designs(out)
    spike(out)
    rng, exact = out.rng("runs"), mean_charge(1)
    u = rng.random((RUNS, SIZES[-1], 2))
    t, y, mirrored = time(u), charge(u), charge(1 - u)
    even = charge(np.array([stats.qmc.Sobol(2, rng=rng).random(SIZES[-1]) for _ in u]))
    pairs = (y + mirrored) / 2
    estimates = {
        "Independent draws": [y[:, :m].mean(axis=1) for m in SIZES],
        "Antithetic pairs": [pairs[:, : m // 2].mean(axis=1) for m in SIZES],
        "Control variate": [controlled(y[:, :m], t[:, :m]) for m in SIZES],
        "Sobol points": [even[:, :m].mean(axis=1) for m in SIZES],
    }
    ax = frame(None, "Number of draws", "Root mean square error")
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
        "Sobol": (stats.qmc.Sobol(2, rng=rng).random(64), RED),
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
