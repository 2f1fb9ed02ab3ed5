"""Measure how often a pilot's plan falls short, for the promises page.

`make coverage` runs this. Pilot i has the seed i, and the run that it plans another.
"""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from scipy import stats

import mcdoc
from scripts.freshness import ROOT

RESULTS = ROOT / "scripts" / "benchmark" / "plans.json"
PILOTS = 500
Z, X = stats.norm(), stats.expon()


def mean(function: Any, inputs: Any, **options: Any) -> Callable[..., Any]:
    """Give a call that lacks only its draws and its seed."""
    return partial(mcdoc.expectation, function, inputs, check=False, **options)


CASES = [  # a name, a call, the pilot's draws, and the absolute error to plan for
    ("Normal", mean(np.positive, Z), 30, 0.1),
    ("Exponential", mean(abs, X), 10, 0.1),
    ("Exponential", mean(abs, X), 30, 0.1),
    ("Lognormal, sigma 1", mean(np.exp, Z), 100, 0.05),
    ("Lognormal, sigma 1", mean(np.exp, Z), 1000, 0.05),
    ("Lognormal, sigma 1.5", mean(abs, stats.lognorm(1.5)), 100, 0.2),
    ("Z > 1", mean(lambda z: z > 1, Z), 200, 0.01),
    ("0.9 quantile of X", partial(mcdoc.quantile, abs, X, 0.9), 500, 0.1),
    ("sin(U); Sobol", mean(np.sin, stats.uniform(), design="sobol"), 4096, 1e-4),
    ("exp(Z); Sobol", mean(np.exp, Z, design="sobol"), 1024, 0.05),
    ("exp(Z); antithetic pairs", mean(np.exp, Z, design="antithetic"), 500, 0.05),
    ("cos(Z); Z² as control", mean(np.cos, Z, control=(np.square, 1)), 500, 0.004),
]


def measure(name: str, call: Any, draws: int, error: float) -> dict[str, Any]:
    """Make the run that each pilot plans, and count those whose margin is too wide."""
    short, costs = [], []
    for seed in range(PILOTS):
        if np.isfinite((pilot := call(draws=draws, rng=seed)).interval()).all():
            planned = pilot.draws_needed(error)
            low, high = call(draws=planned, rng=PILOTS + seed).interval()
            short.append((high - low) / 2 > error)
            costs.append(planned / pilot.draws_needed(error, assurance=0.5))
    return {
        "case": f"{name}, {draws:,} draws",
        "pilots": PILOTS,
        "plans": len(short),
        "short": int(sum(short)),
        "cost": round(float(np.median(costs)), 2),
    }


if __name__ == "__main__":
    rows = Parallel(-1)(delayed(measure)(*case) for case in CASES)
    RESULTS.write_text(json.dumps(rows, indent=1, ensure_ascii=False) + "\n", "utf-8")
