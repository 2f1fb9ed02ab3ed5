"""Time to accuracy: price the Asian call to 0.002, with NumPy, mcdoc and QMCPy."""

import time
import warnings
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

import mcdoc
from scripts.benchmark.asian_problem import CALL, Payoff

ERROR, SEEDS, DATES = 0.002, 20, 12
Rotation = Callable[[Payoff], Payoff]
Pricer = Callable[[int], tuple[float, int]]  # from a seed, the price and the paths used


def on_principal_components(function: Payoff) -> Payoff:
    """Rotate the shocks so that the first few make most of the path."""
    walk = np.tri(DATES)
    _, _, rotation = np.linalg.svd(walk)
    return lambda z: function(z @ rotation)


def plain_numpy(seed: int) -> tuple[float, int]:
    """Add blocks of paths until 1.96 standard errors are within the error."""
    rng, paths, total, squares = np.random.default_rng(seed), 0, 0.0, 0.0
    while not paths or 1.96**2 * (squares - total**2 / paths) > (ERROR * paths) ** 2:
        values = CALL.function(rng.standard_normal((2**14, DATES)))
        paths, total = paths + len(values), total + values.sum()
        squares += np.sum(values**2)
    return total / paths, paths


def ours(design: str, control: bool, rotate: Rotation, seed: int) -> tuple[float, int]:
    """Use `expectation_within`."""
    geometric, mean = CALL.control
    run = mcdoc.expectation_within(
        rotate(CALL.function),
        CALL.inputs,
        abs_error=ERROR,
        design=design,
        control=(rotate(geometric), mean) if control else None,
        rng=seed,
    )
    return run.estimate, run.draws


def theirs(control: bool, rotate: Rotation, seed: int) -> tuple[float, int]:
    """Give QMCPy's `CubQMCNetG` the same functions, at its default settings."""
    qmcpy: Any = import_module("qmcpy")
    normals = qmcpy.Gaussian(
        qmcpy.DigitalNetB2(DATES, seed=seed), decomp_type="Cholesky"
    )
    call, geometric = (
        qmcpy.CustomFun(normals, rotate(f)) for f in (CALL.function, CALL.control[0])
    )
    options = {
        "control_variates": [geometric],
        "control_variate_means": [CALL.control[1]],
        "update_cv_coeffs": True,
    }
    with warnings.catch_warnings(action="ignore"):
        rule = qmcpy.CubQMCNetG(call, abs_tol=ERROR, **options if control else {})
        price, details = rule.integrate()
    return float(price), int(details.n_total)


def timed(name: str, pricer: Pricer, seeds: int = SEEDS) -> dict[str, Any]:
    """Give the median time and paths, and how often the price was within the error."""
    runs = []
    for seed in range(seeds):
        start = time.perf_counter()
        price, paths = pricer(seed)
        runs.append(
            (time.perf_counter() - start, paths, abs(price - CALL.exact) <= ERROR)
        )
    seconds, paths, _ = np.median(runs, axis=0)
    found = {"name": name, "seconds": round(seconds, 5), "paths": int(paths)}
    found |= {"runs": seeds, "within": int(sum(run[2] for run in runs))}
    print(found, flush=True)
    return found


def measure() -> dict[str, list[dict[str, Any]]]:
    """Time every contender, with paths built month by month and by components."""

    def both(rotate: Rotation) -> list[dict[str, Any]]:
        return [
            timed("mcdoc, Sobol", partial(ours, "sobol", False, rotate)),
            timed("mcdoc, auto", partial(ours, "auto", False, rotate)),
            timed("QMCPy", partial(theirs, False, rotate)),
            timed("mcdoc, Sobol and control", partial(ours, "sobol", True, rotate)),
            timed("QMCPy, control", partial(theirs, True, rotate)),
        ]

    return {
        "monthly": [
            timed("Plain NumPy", plain_numpy, 1),
            timed("mcdoc, control", partial(ours, "independent", True, lambda f: f)),
            *both(lambda f: f),
        ],
        "components": both(on_principal_components),
    }
