"""Compare `rare_probability` with OpenTURNS' subset sampling, at equal evaluations.

To run this part alone: python -m scripts.benchmark.rare_events
"""

import json
import math
import time
from collections.abc import Callable
from importlib.metadata import version
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

import mcdoc
from mcdoc.inputs.normal_space import NormalSpace
from scripts.benchmark.rare_problems import STANDARD, Problem

DRAWS, SEEDS = 200_000, 20
# Points in one call of the margin. OpenTURNS' error grows many times over if a block
# holds more than a level keeps, and smaller blocks only cost it time.
BLOCK = 1_000


class Answer(NamedTuple):
    """One run's estimate, 95% limits and evaluations of the margin."""

    estimate: float
    low: float
    high: float
    evaluations: int


def with_mcdoc(problem: Problem, seed: int) -> Answer:
    """Run it at its defaults, on one worker."""
    result = mcdoc.rare_probability(
        problem.margin, problem.inputs, draws=DRAWS, rng=seed, progress=False
    )
    return Answer(result.estimate, *result.interval(), result.draws)


def with_openturns(problem: Problem, seed: int) -> Answer:
    """Run it at its default tenth a level, with the margin called on whole arrays.

    It has no cap on evaluations, so its levels are sized from the true probability. It
    is given the same map from standard normals, which spares it its own.
    """
    import openturns as ot

    space, evaluations = NormalSpace(problem.inputs, "The benchmark"), 0

    def margin(z: Any) -> Any:
        nonlocal evaluations
        evaluations += len(z)
        return problem.margin(*space(np.asarray(z)))[:, None]

    ot.RandomGenerator.SetSeed(seed)
    output = ot.CompositeRandomVector(
        ot.PythonFunction(space.dimension, 1, func_sample=margin),
        ot.RandomVector(ot.Normal(space.dimension)),
    )
    algorithm = ot.SubsetSampling(ot.ThresholdEvent(output, ot.Less(), 0.0))
    levels = math.ceil(-math.log10(problem.exact))
    algorithm.setMaximumOuterSampling(round(DRAWS / levels / BLOCK))
    algorithm.setBlockSize(BLOCK)
    algorithm.run()
    result = algorithm.getResult()
    estimate = result.getProbabilityEstimate()
    half = stats.norm.isf(0.025) * result.getStandardDeviation()
    return Answer(estimate, estimate - half, estimate + half, evaluations)


def score(method: Callable[[Problem, int], Answer], problem: Problem) -> dict[str, Any]:
    """Give the root mean square relative error, the coverage, and a run's mean cost."""
    start = time.perf_counter()
    answers = [method(problem, seed) for seed in range(SEEDS)]
    seconds = (time.perf_counter() - start) / SEEDS
    estimate, low, high, evaluations = np.transpose(answers)
    return {
        "error": float(np.sqrt(np.mean((estimate / problem.exact - 1) ** 2))),
        "coverage": float(np.mean((low <= problem.exact) & (problem.exact <= high))),
        "evaluations": round(evaluations.mean()),
        "seconds": round(seconds, 3),
    }


def measure() -> dict[str, Any]:
    """Score both on each standard problem, one straight after the other."""
    methods = {"mcdoc": with_mcdoc, "OpenTURNS": with_openturns}
    for method in methods.values():  # so that imports are not timed
        method(STANDARD["Four branches"], SEEDS)
    return {
        "openturns": version("openturns"),
        "draws": DRAWS,
        "seeds": SEEDS,
        "problems": {
            name: {"exact": float(problem.exact)}
            | {who: score(method, problem) for who, method in methods.items()}
            for name, problem in STANDARD.items()
        },
    }


if __name__ == "__main__":
    print(json.dumps(measure(), indent=1))
