"""Note 12: an autoregression, batch means, burn-in, and a chain stuck in one mode."""

import math
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray
from scipy import stats

from mcdoc import problems
from mcdoc.plot.style import BLUE, RED, SERIES, dashed, frame
from scripts.outputs import Outputs

Floats = NDArray[np.float64]
RHO, RUNS, BATCHES = 0.95, 1000, 20


def autoregression(m: int, runs: int, rng: np.random.Generator) -> Floats:
    """Give standard normal chains, one in each column."""
    x = rng.standard_normal((m, runs))
    for i in range(1, m):
        x[i] = RHO * x[i - 1] + math.sqrt(1 - RHO**2) * x[i]
    return x


def metropolis(
    log_f: Callable[[float], float], x: float, steps: Floats, rng: np.random.Generator
) -> Floats:
    chain = []
    for step, log_u in zip(steps, np.log(rng.random(len(steps))), strict=True):
        if log_u < log_f(x + step) - log_f(x):
            x += step
        chain.append(x)
    return np.array(chain)


def batch_se(x: Floats) -> Floats:
    return stats.sem(x.reshape(BATCHES, -1, *x.shape[1:]).mean(axis=1))


def root_normal(q: float) -> float:
    return math.log(q) - q**4 / 2 if q > 0 else -math.inf


def two_modes(x: float) -> float:
    return np.logaddexp(-((x - 6) ** 2) / 2, -((x + 6) ** 2) / 2)


def make(out: Outputs) -> None:
    rng = out.rng("traces")
    traces = {
        "Independent": (rng.standard_normal(400), BLUE),
        f"A chain, with correlation {RHO}": (autoregression(400, 1, rng), RED),
    }
    _, axes = plt.subplots(2, sharex=True, sharey=True, figsize=(5.3, 3.9))
    for ax, (title, (values, colour)) in zip(axes, traces.items(), strict=True):
        frame(ax, "", "Value").plot(values, color=colour, linewidth=0.9)
        ax.axhline(0, **dashed())
        ax.set_title(title, loc="left")
        ax.margins(x=0)
    axes[-1].set_xlabel("Step")
    out.figure("traces", axes[0])

    x = autoregression(10_000, RUNS, out.rng("coverage"))
    student, rows = stats.t.isf(0.025, BATCHES - 1), []
    for m in (200, 1000, 10_000):
        error = abs(x[:m].mean(axis=0))
        rows.append(
            {
                "Draws": m,
                "As if independent": np.mean(error <= 1.96 * stats.sem(x[:m])),
                "Batch means": np.mean(error <= student * batch_se(x[:m])),
            }
        )
    out.table("coverage", rows, [",", ".0%", ".0%"])

    rng = out.rng("burn-in")
    chain = metropolis(root_normal, 10, rng.normal(0, 0.5, 300), rng)
    ax = frame(None, "Step", "Value of Q")
    ax.plot(np.r_[10, chain], color=BLUE, linewidth=1.1)
    ax.set(xlim=(0, len(chain)), ylim=(0, None))
    out.figure("burn_in", ax)

    rng = out.rng("modes")
    starts = [12, 3, -3, -12]
    stuck = [metropolis(two_modes, x, rng.normal(0, 1, 400), rng) for x in starts]
    ax = frame(None, "Step", "Value")
    for values, colour in zip(stuck, SERIES, strict=False):
        ax.plot(values, color=colour, linewidth=0.8)
    ax.axhline(0, **dashed())
    ax.margins(x=0)
    out.figure("modes", ax)

    out.values(
        tau=(1 + RHO) / (1 - RHO),
        runs=RUNS,
        student=student,
        exact=problems.root_normal_moment(1),
        arrival=np.argmax(chain < 2) + 1,
        stuck=[stuck[0].mean(), batch_se(stuck[0])],
    )
