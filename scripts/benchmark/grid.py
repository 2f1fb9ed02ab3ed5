"""Measure the coverage of every statistic of a sample, under every structure.

Run `make coverage`. Each case makes two standard normals a row, with some structure.
One output has a given distribution, and the other is 3 plus a mix of both normals.
"""

import json
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from scipy import signal, special, stats

import mcdoc
from scripts.benchmark.coverage import Case, measure
from scripts.freshness import ROOT

RESULTS = ROOT / "scripts" / "benchmark" / "grid.json"
RUNS, Q = 1000, 0.9

# Each distribution, and the same as a function of a standard normal.
DISTRIBUTIONS: dict[str, tuple[Any, Callable[[Any], Any]]] = {
    "normal": (stats.norm(1), lambda z: 1 + z),
    "exponential": (stats.expon(), lambda z: -special.log_ndtr(-z)),
    "lognormal, sigma 1": (stats.lognorm(1), np.exp),
    "lognormal, sigma 2": (stats.lognorm(2), lambda z: np.exp(2 * z)),
}


def outputs(dist: str, z: Any, w: Any) -> dict[str, Any]:
    """Give the two outputs."""
    return {"x": DISTRIBUTIONS[dist][1](z), "y": 3 + 0.6 * z + 0.8 * w}


def drawn(design: str, draws: int, dist: str, rng: int) -> mcdoc.Sample:
    """Simulate them, under a design."""
    model, inputs = partial(outputs, dist), [stats.norm(), stats.norm()]
    return mcdoc.simulate(
        model, inputs, draws=draws, design=design, rng=rng, check=False
    )


def clustered(
    number: int, size: int, spread: float, dist: str, rng: int
) -> mcdoc.Sample:
    """Give clusters a third of the variance. Their sizes are lognormal, by `spread`."""
    generator = np.random.default_rng(rng)
    sizes = np.ceil(size * generator.lognormal(-(spread**2) / 2, spread, number))
    labels = np.repeat(range(number), sizes.astype(int))
    shared = generator.normal(size=(2, number))[:, labels]
    z, w = (shared + 2**0.5 * generator.normal(size=shared.shape)) / 3**0.5
    return mcdoc.Sample(outputs(dist, z, w), cluster=labels)


def chained(
    number: int, length: int, rho: float, dist: str, rng: int, named: bool = True
) -> mcdoc.Sample:
    """Interleave stationary AR(1) chains. Unless `named`, they pass for one."""
    steps = np.random.default_rng(rng).normal(size=(2, length, number))
    steps[:, 1:] *= np.sqrt(1 - rho**2)
    z, w = signal.lfilter([1], [1, -rho], steps, axis=1).reshape(2, -1)
    labels = np.tile(range(number), length) if named else None
    return mcdoc.Sample(outputs(dist, z, w), chain=labels, correlated=True)


ORDINARY: dict[str, Callable[..., mcdoc.Sample]] = {
    "1,000 independent": partial(drawn, "independent", 1000),
    "1,000 antithetic pairs": partial(drawn, "antithetic", 2000),
    "2,048 Sobol points": partial(drawn, "sobol", 2048),
    "200 clusters of 10": partial(clustered, 200, 10, 0),
    "200 unequal clusters": partial(clustered, 200, 10, 1),
    "20 unequal clusters": partial(clustered, 20, 100, 0.5),
    "A chain of 10,000 at 0.9": partial(chained, 1, 10_000, 0.9),
    "32 chains of 300 at 0.9": partial(chained, 32, 300, 0.9),
}
HARD: list[tuple[str, Callable[..., mcdoc.Sample], str]] = [
    ("30 independent", partial(drawn, "independent", 30), "exponential"),
    ("1,000 independent", ORDINARY["1,000 independent"], "lognormal, sigma 1"),
    ("10,000 independent", partial(drawn, "independent", 10_000), "lognormal, sigma 1"),
    ("10,000 independent", partial(drawn, "independent", 10_000), "lognormal, sigma 2"),
    ("2,048 Sobol points", ORDINARY["2,048 Sobol points"], "lognormal, sigma 1"),
    ("5 clusters of 200", partial(clustered, 5, 200, 0), "exponential"),
    ("20 very unequal clusters", partial(clustered, 20, 100, 1.5), "exponential"),
    ("A chain of 1,000 at 0.99", partial(chained, 1, 1000, 0.99), "exponential"),
    ("32 chains with no labels", partial(chained, 32, 300, 0.9, named=False), "normal"),
]


def exact(dist: str) -> dict[str, float]:
    """Give each statistic's true value."""
    x = DISTRIBUTIONS[dist][0]
    return {
        "Mean": x.mean(),
        "SD": x.std(),
        "Quantile": x.ppf(Q),
        "Probability": 1 - Q,
        "Shortfall": x.expect(lb=x.ppf(Q), conditional=True),
        "Ratio": x.mean() / 3,
        "Difference": x.mean() - 3,
    }


def intervals(make: Callable[..., mcdoc.Sample], dist: str, rng: int) -> dict[str, Any]:
    """Give each statistic's interval, from one sample."""
    sample, point = make(dist, rng), DISTRIBUTIONS[dist][1](special.ndtri(Q))
    x = sample["x"]
    found = {
        "Mean": x.mean(),
        "SD": x.sd(),
        "Quantile": x.quantile(Q),
        "Probability": x.probability(lambda x: x > point),
        "Shortfall": x.shortfall(Q),
        "Ratio": sample.ratio("x", "y"),
        "Difference": sample.difference("x", "y"),
    }
    return {name: result.interval() for name, result in found.items()}


def cases(hard: bool) -> Iterator[Case]:
    """List the ordinary cases, or the hard ones."""
    ordinary = [
        (*row, dist) for row in ORDINARY.items() for dist in list(DISTRIBUTIONS)[:2]
    ]
    for name, make, dist in HARD if hard else ordinary:
        yield Case(f"{name}; {dist}", partial(intervals, make, dist), exact(dist), RUNS)


def main() -> None:
    """Measure both grids, on every core."""
    results = {}
    for group, hard in [("ordinary", False), ("hard", True)]:
        found = Parallel(-1)(map(delayed(measure), listed := list(cases(hard))))
        results[group] = {
            case.name: {row["case"]: [row["covered"], row["open"]] for row in rows}
            for case, rows in zip(listed, found, strict=True)
        }
    RESULTS.write_text(json.dumps(results, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
