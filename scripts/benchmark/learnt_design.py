"""Measure `design="auto"` beside plain Sobol points and QMCPy, on `mean_problems`.

Run this module with ``OMP_NUM_THREADS=1``, since it counts CPU seconds. It needs the
extra `benchmark`, and takes about 15 minutes. Run i has the seed i.
"""

import argparse
import json
import time
import warnings
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
from scipy import special, stats

import mcdoc
from mcdoc._checks import Floats
from scripts.benchmark.mean_problems import TRUTHS, TUNED, UNSEEN, Problem
from scripts.freshness import ROOT

RESULTS = ROOT / "scripts" / "benchmark" / "learnt_design.json"
DRAWS, TOLERANCE = 2**16, 1e-3  # the latter as a share of one value's SD
Truth = dict[str, float]


def of_uniforms(problem: Problem) -> Callable[[Floats], Floats]:
    """Give a problem as a function on the unit cube."""
    is_normal = problem.inputs.dist.name == "norm"  # its ppf would waste their time
    quantiles = special.ndtri if is_normal else problem.inputs.ppf
    return lambda u: problem.function(quantiles(u))


def one_net(problem: Problem, truth: Truth, runs: int = 20) -> dict[str, Any]:
    """Spend all the draws on one scramble, which gives no interval."""
    function, means = of_uniforms(problem), []
    for seed in range(runs):
        points = stats.qmc.Sobol(problem.dimension, rng=seed)
        blocks = [function(points.random(DRAWS // 16) + 2**-31) for _ in range(16)]
        means.append(np.mean(blocks))
    return {"runs": runs, "gain": gain(means, truth)}


def gain(estimates: list[Any], truth: Truth) -> float:
    """Divide the variance of a plain mean by the true mean square error."""
    errors = np.array(estimates) - truth["mean"]
    return float(f"{truth['sd'] ** 2 / DRAWS / np.mean(errors**2):.4g}")


def fixed(design: str, runs: int, problem: Problem, truth: Truth) -> dict[str, Any]:
    """Use `expectation`, and compare its intervals with what its true error needs."""
    call = partial(mcdoc.expectation, *problem[:2], draws=DRAWS, design=design)
    results = [call(rng=seed, check=False) for seed in range(runs)]
    low, high = np.array([result.interval() for result in results]).T
    gained = gain([result.estimate for result in results], truth)
    needed = 2 * 1.96 * truth["sd"] / np.sqrt(DRAWS * gained)
    return {
        "runs": runs,
        "gain": gained,
        "covered": int(np.sum((low <= truth["mean"]) & (truth["mean"] <= high))),
        "width": round(np.mean(high - low) / needed, 2),
    }


def ours(problem: Problem, error: float, seed: int) -> float:
    """Use `expectation_within`, with its checks."""
    options: dict[str, Any] = {"abs_error": error, "design": "auto", "rng": seed}
    return float(mcdoc.expectation_within(*problem[:2], **options).estimate)


def theirs(problem: Problem, error: float, seed: int) -> float:
    """Use QMCPy's `CubQMCNetG`, at its default settings."""
    qmcpy: Any = import_module("qmcpy")
    cube = qmcpy.Uniform(qmcpy.DigitalNetB2(problem.dimension, seed=seed))
    with warnings.catch_warnings(action="ignore"):
        integrand = qmcpy.CustomFun(cube, of_uniforms(problem))
        return float(qmcpy.CubQMCNetG(integrand, abs_tol=error).integrate()[0])


def to_tolerance(
    solve: Callable[..., float], problem: Problem, truth: Truth, runs: int = 10
) -> dict[str, Any]:
    """Give the median cost, with every evaluation counted, and the runs that landed."""
    error, rows, sizes = TOLERANCE * truth["sd"], [], []

    def counted(x: Floats) -> Floats:
        sizes.append(len(x))
        return problem.function(x)

    solve(problem, truth["sd"], 0)  # so that imports are not timed
    for seed in range(runs):
        sizes.clear()
        start = time.process_time()
        estimate = solve(problem._replace(function=counted), error, seed)
        seconds = time.process_time() - start
        rows.append((sum(sizes), seconds, abs(estimate - truth["mean"]) <= error))
    evaluations, seconds, _ = np.median(rows, axis=0)
    return {
        "runs": runs,
        "evaluations": int(evaluations),
        "seconds": round(seconds, 4),
        "within": int(sum(row[2] for row in rows)),
    }


CONTENDERS: dict[str, Callable[[Problem, Truth], dict[str, Any]]] = {
    "auto": partial(fixed, "auto", 50),
    "sobol": partial(fixed, "sobol", 20),
    "net": one_net,
    "within": partial(to_tolerance, ours),
    "qmcpy": partial(to_tolerance, theirs),
}


def main() -> None:
    """Measure the contenders named on the command line, or all."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", choices=CONTENDERS, help="default: all")
    truths = json.loads(TRUTHS.read_text("utf-8"))
    for contender in parser.parse_args().names or CONTENDERS:
        found = {}
        for name, problem in (TUNED | UNSEEN).items():
            found[name] = CONTENDERS[contender](problem, truths[name])
            print(contender, name, found[name], flush=True)
        results = json.loads(RESULTS.read_text("utf-8")) if RESULTS.exists() else {}
        results[contender] = found
        RESULTS.write_text(json.dumps(results, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
