"""What the benchmark times. Each function prepares a run and returns it.

Run as a module, it prints the seconds of each repeat of one contender, after a small
run to warm up and compile. Imports are inside the functions, so that each pays only
for its own memory.
"""

import json
import sys
import time
from collections.abc import Callable
from concurrent.futures import Executor
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

Run = Callable[[int], object]  # takes the number of draws or replicates

IN_R = {
    "root_normal": "x <- rnorm(m); mean(sqrt(abs(x)) > 1)",
    "two_normals": "x <- rnorm(m); y <- rnorm(m); mean(sqrt(abs(x))+sqrt(abs(y)) > 2)",
    "two_poissons": "x <- rpois(m, 4); y <- rpois(m, 2); mean(x - y^1.5 > 0)",
}
ONE_DRAW: dict[str, Callable[[np.random.Generator], Any]] = {
    "root_normal": lambda rng: np.sqrt(abs(rng.standard_normal())) > 1,
    "two_normals": lambda rng: (
        np.sqrt(abs(rng.standard_normal())) + np.sqrt(abs(rng.standard_normal())) > 2
    ),
    "two_poissons": lambda rng: rng.poisson(4) - rng.poisson(2) ** 1.5 > 0,
}


def two_lines(problem: str) -> Run:
    """Draw everything at once, then check and average."""
    rng = np.random.default_rng(1)

    def root_normal(m: int) -> object:
        x = rng.standard_normal(m)
        return np.mean(np.sqrt(np.abs(x)) > 1)

    def two_normals(m: int) -> object:
        x, y = rng.standard_normal(m), rng.standard_normal(m)
        return np.mean(np.sqrt(np.abs(x)) + np.sqrt(np.abs(y)) > 2)

    def two_poissons(m: int) -> object:
        x, y = rng.poisson(4, m), rng.poisson(2, m)
        return np.mean(x - y**1.5 > 0)

    return {f.__name__: f for f in (root_normal, two_normals, two_poissons)}[problem]


def numba_loop(problem: str) -> Run:
    """A loop written by hand, on one thread, with the same generator as mcdoc."""
    numba: Any = import_module("numba")

    draw = numba.njit(inline="always")(ONE_DRAW[problem])

    def count(rng: np.random.Generator, m: int) -> int:
        hits = 0
        for _ in range(m):
            hits += draw(rng)
        return hits

    compiled = numba.njit(count)
    return lambda m: compiled(np.random.Generator(np.random.SFC64(1)), m)


def arrays(problem: str, workers: int | Executor) -> Run:
    """mcdoc, with SciPy's distributions."""
    import mcdoc

    made = getattr(mcdoc.problems, problem)()
    return lambda m: mcdoc.probability(
        made.event, made.inputs, draws=m, rng=1, workers=workers
    )


def plain_scipy(calls: int) -> Run:
    """A short run of the first problem as one would type it, so many times over."""
    from scipy import stats

    normal, rng = stats.norm(), np.random.default_rng(1)
    return lambda m: [
        np.mean(np.sqrt(abs(normal.rvs(m, random_state=rng))) > 1) for _ in range(calls)
    ]


def short_runs(calls: int) -> Run:
    """The same by mcdoc, with all its checks."""
    once = arrays("root_normal", 1)
    return lambda m: [once(m) for _ in range(calls)]


def loop(problem: str, workers: int, jit: bool) -> Run:
    """mcdoc, with a function that makes one draw."""
    import mcdoc

    inputs = mcdoc.sampler(ONE_DRAW[problem], jit=jit)
    return lambda m: mcdoc.probability(
        lambda hit: hit, inputs, draws=m, rng=1, workers=workers
    )


def on_dask(problem: str, workers: int, keep_memory: bool = False) -> Run:
    """mcdoc, on a local cluster of worker processes."""
    from dask import config
    from dask.distributed import Client

    if keep_memory:
        config.set({"distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None})
    client = Client(
        n_workers=workers,
        threads_per_worker=1,
        dashboard_address=None,
        silence_logs="ERROR",
    )
    return arrays(problem, client.get_executor())


def stored_study() -> Run:
    """A study whose replicate costs next to nothing, kept in a new store."""
    import mcdoc

    def replicate(rng: np.random.Generator) -> dict[str, float]:
        return {"estimate": rng.random(), "se": 1.0}

    def run(repeats: int) -> None:
        with TemporaryDirectory() as folder:
            store = Path(folder, "study.sqlite")
            mcdoc.study(replicate, {}, repeats=repeats, rng=1, store=store)

    return run


def total_cost(a: Any, b: Any, c: Any, d: Any, e: Any, **others: Any) -> Any:
    """A small model of ten inputs."""
    return (a + b) * c + np.maximum(d, e) + sum(others.values())


def described() -> Run:
    """Simulate ten named inputs, and print the output's figures with their errors."""
    from scipy import stats

    import mcdoc

    dists = [mcdoc.pert(1, 2, 5), stats.lognorm(0.3), stats.norm(9, 1)]
    dists += [stats.triang(0.25, 1, 4), stats.uniform(2, 3)]
    inputs = dict(zip("abcdefghij", 2 * dists, strict=True))
    return lambda draws: str(mcdoc.simulate(total_cost, inputs, draws=draws, rng=1))


def described_by_hand() -> Run:
    """The same figures in NumPy, with no errors."""

    def run(m: int) -> str:
        rng, columns = np.random.default_rng(1), []
        for _ in range(2):
            columns += [1 + 4 * rng.beta(2, 4, m), rng.lognormal(0, 0.3, m)]
            columns += [rng.normal(9, 1, m), rng.triangular(1, 2, 5, m)]
            columns += [rng.uniform(2, 5, m)]
        y = total_cost(**dict(zip("abcdefghij", columns, strict=True)))
        return str([y.mean(), y.std(ddof=1), *np.quantile(y, [0.05, 0.5, 0.95])])

    return run


LINES = 100
CHANCES, LEAST = np.random.default_rng(0).uniform([0.02, 10], [0.6, 100], (LINES, 2)).T
PERCENTILES = [0.05, 0.25, 0.5, 0.75, 0.95]


def total(**lines: Any) -> Any:
    """Add up a register."""
    return sum(lines.values())


def lines_by_hand(m: int) -> list[Any]:
    """Draw a register. Each impact is PERT, from x to 4x with its mode at 2x."""
    rng = np.random.default_rng(1)
    return [
        (rng.random(m) < chance) * x * (1 + 3 * rng.beta(7 / 3, 11 / 3, m))
        for chance, x in zip(CHANCES, LEAST, strict=True)
    ]


def register_sample(m: int) -> Any:
    """Simulate the same register."""
    import mcdoc

    lines = {
        f"line {i}": mcdoc.risk(CHANCES[i], mcdoc.pert(x, 2 * x, 4 * x))
        for i, x in enumerate(LEAST)
    }
    return mcdoc.simulate(total, lines, draws=m, rng=1, progress=False)


def register_by_hand() -> Run:
    """Give a register's mean, SD and percentiles, with no intervals."""

    def run(m: int) -> Any:
        cost = np.asarray(sum(lines_by_hand(m)))
        return cost.mean(), cost.std(), np.quantile(cost, PERCENTILES)

    return run


def register() -> Run:
    """Give the same, with intervals."""
    return lambda m: register_sample(m).summary(PERCENTILES)


def drivers_by_hand() -> Run:
    """Add the lines again without each in turn, for its effect on P80."""
    drawn = cache(lines_by_hand)  # so that the fastest run does not time the draws

    def run(m: int) -> Any:
        lines = drawn(m)
        p80 = np.quantile(sum(lines), 0.8)
        others = (lines[:i] + lines[i + 1 :] for i in range(LINES))
        return [p80 - np.quantile(sum(rest), 0.8) for rest in others]

    return run


def drivers() -> Run:
    """Give the same, with intervals."""
    drawn = cache(register_sample)
    return lambda m: drawn(m).drivers(total, lambda s: s.quantile(0.8))


def wealth(returns: Any) -> Any:
    """Compound monthly returns."""
    return 100 * np.cumprod(1 + returns, axis=1)


def fan_by_hand() -> Run:
    """Give each of 360 months' mean, SD and percentiles, with no intervals."""

    def run(m: int) -> Any:
        paths = wealth(np.random.default_rng(1).normal(0.005, 0.04, (m, 360)))
        return paths.mean(0), paths.std(0), np.quantile(paths, PERCENTILES, axis=0)

    return run


def fan() -> Run:
    """Give the same, with intervals."""
    from scipy import stats

    import mcdoc

    returns = stats.norm(np.full(360, 0.005), 0.04)
    return lambda m: mcdoc.simulate(
        wealth, returns, draws=m, rng=1, progress=False
    ).summary(PERCENTILES)


def under_design(design: str, family: str, *shapes: float) -> Run:
    """Average a distribution's draws, so that making them is nearly all the work."""
    from scipy import stats

    import mcdoc

    dist = getattr(stats, family)(*shapes)
    return lambda m: mcdoc.expectation(
        lambda x: x, dist, draws=m, design=design, rng=1, progress=False
    )


if __name__ == "__main__":
    name, size, *arguments = json.loads(sys.argv[1])
    timed = globals()[name](*arguments)
    timed(1000)
    times = []
    for _ in range(int(sys.argv[2])):
        start = time.perf_counter()
        timed(size)
        times.append(time.perf_counter() - start)
    print(*times)
