"""Measure the error and coverage of the search for a sample size, and of an even grid.

`make coverage` runs this. Every case has an exact power, so the rejections at a size
are drawn from their binomial distribution, as `sample_size` would count them. Run i has
seed i.
"""

import json
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from scipy import stats
from scipy.optimize import minimize
from scipy.special import log_ndtr, ndtri

import mcdoc
from mcdoc.methods import sample_size_interval, sample_size_search
from scripts.freshness import ROOT

RESULTS = ROOT / "scripts" / "benchmark" / "sample_size.json"
RUNS, LOW, HIGH = 1000, 3, 2000
SIZES = np.arange(LOW, HIGH + 1)


def t_test(effect: Any, n: Any = SIZES) -> Any:
    """Give the power of the two-sided test, with n in each group."""
    degrees, shift = 2 * n - 2, np.minimum(effect * np.sqrt(n / 2), 30)
    critical = stats.t.isf(0.025, degrees)
    return sum(stats.nct.sf(critical, degrees, side * shift) for side in (1, -1))


def clustered(effect: float, clusters: Any, people: Any) -> Any:
    """Give the power of a t test of the clusters' means, with a correlation of 0.05."""
    return t_test(effect / np.sqrt(0.05 + 0.95 / people), clusters)


def logistic(control: float, treated: float) -> Any:
    """Sum the power of Wald's test of a binary predictor. An empty cell fails."""
    powers = np.ones(len(SIZES))
    for i, n in enumerate(SIZES):
        k = np.arange(1, n)
        logit, variance = np.log(k / (n - k)), 1 / k + 1 / (n - k)
        z2 = np.subtract.outer(logit, logit) ** 2 / np.add.outer(variance, variance)
        first, second = stats.binom.pmf(k, n, [[control], [treated]])
        powers[i] = first @ (z2 >= stats.chi2.isf(0.05, 1)) @ second
        if powers[i] > 1 - 1e-6:
            break
    return powers


def binomial(null: float, actual: float) -> Any:
    """Give the power of the one-sided exact test."""
    return stats.binom.sf(stats.binom.isf(0.05, SIZES, null), SIZES, actual)


class Case(NamedTuple):
    """A design, its power at each of `SIZES`, and the arguments of the search."""

    name: str
    powers: Callable[[], Any]
    power: float = 0.8
    repeats: int = 4000
    top: int = HIGH


SMOOTH = [
    Case("t test, effect 0.2", partial(t_test, 0.2)),
    Case("t test, effect 0.5", partial(t_test, 0.5)),
    Case("Logistic regression", partial(logistic, 0.2, 0.35)),
]
OTHERS = [
    Case("t test, effect 1.2", partial(t_test, 1.2)),
    Case("t test, effect 2.4", partial(t_test, 2.4)),
    Case("Number of clusters of 20 people", partial(clustered, 0.5, SIZES, 20)),
    Case("50% power", partial(t_test, 0.3), power=0.5),
    Case("95% power", partial(t_test, 0.3), power=0.95),
    Case("Search range ends at the true n", partial(t_test, 0.2), top=394),
    Case("400 repeats", partial(t_test, 0.2), repeats=400),
    Case("100 repeats", partial(t_test, 0.2), repeats=100),
    Case("10% of fits fail", lambda: 0.9 * t_test(0.5)),
    Case("17% of fits fail", lambda: 0.83 * t_test(0.5)),
    Case("Cluster size, with 6 clusters an arm", partial(clustered, 0.5, 6, SIZES)),
]
EXACT = [
    Case(f"{null:g} against {actual:g}", partial(binomial, null, actual))
    for null, actual in [(0.5, 0.6), (0.2, 0.4), (0.05, 0.15)]
]


@cache
def simulations(repeats: int) -> int:
    """Count the calls that `sample_size` has left after its checks."""
    found = mcdoc.sample_size(
        lambda rng, n: rng.random() < n / 100, (1, 100), repeats=repeats, rng=0
    )
    return found.draws


def search(case: Case, runs: int = RUNS) -> Any:
    """Give the estimates, the lower limits and the upper limits of many searches."""
    powers, calls = case.powers(), simulations(case.repeats)

    def run(rng: np.random.Generator) -> tuple[float, float, float]:
        def rejections(sizes: Any, trials: Any) -> Any:
            return rng.binomial(trials, powers[sizes - LOW].clip(0, 1))

        tally = sample_size_search(rejections, LOW, case.top, case.power, calls)
        return sample_size_interval(tally, case.power)

    return np.transpose([run(np.random.default_rng(seed)) for seed in range(runs)])


def score(found: Any, n: int) -> dict[str, Any]:
    """Compare searches with a right answer. One with no estimate has no error."""
    estimate, low, high = found
    return {
        "n": n,
        "error": round(float(np.sqrt(np.nanmean((estimate - n) ** 2))), 3),
        "covered": float(np.mean((low <= n) & (n <= high))),
        "open": float(np.mean((low == 1) | (high == np.inf))),
    }


def smooth(case: Case, runs: int = RUNS) -> dict[str, Any]:
    """Score a case whose power crosses its target once."""
    n = int(SIZES[np.argmax(case.powers() >= case.power)])
    return {"case": case.name} | score(search(case, runs), n)


def saw_tooth(case: Case, runs: int = RUNS) -> dict[str, Any]:
    """Score against the trend's crossing, the first crossing, and the last."""
    powers, found = case.powers(), search(case, runs)
    first = SIZES[powers >= case.power][0]
    last = SIZES[powers < case.power][-1] + 1
    near = (first / 1.5 <= SIZES) & (last * 1.5 >= SIZES)
    slope, start = np.polyfit(np.sqrt(SIZES[near]), ndtri(powers[near]), 1)
    trend = np.ceil(((ndtri(case.power) - start) / slope) ** 2)
    meanings = {"trend": trend, "first": first, "last": last}
    scores = {name: score(found, int(n)) for name, n in meanings.items()}
    lowest = np.quantile(powers[found[0].astype(int) - LOW], 0.05)
    return {"case": case.name, "lowest": round(float(lowest), 4)} | scores


def grid(case: Case, n: int, repeats: int, read: Callable[..., float]) -> float:
    """Give the error of ten even sizes, from a third of n to three times it."""
    sizes, trials = np.linspace(n / 3, 3 * n, 10).round().astype(int), repeats // 10
    powers = case.powers()[sizes - LOW].clip(0, 1)
    runs = np.random.default_rng(0).binomial(trials, powers, (RUNS, 10)) / trials
    estimates = np.ceil([read(sizes, shares, case.power) for shares in runs])
    return round(float(np.sqrt(np.mean((estimates - n) ** 2))), 3)


def joined(sizes: Any, shares: Any, power: float) -> float:
    """Read n off the points, joined by straight lines."""
    after = np.argmax(shares >= power)
    return np.interp(power, shares[after - 1 : after + 1], sizes[after - 1 : after + 1])


def fitted(sizes: Any, shares: Any, power: float) -> float:
    """Read n off a probit line in its root, fitted by maximum likelihood."""
    x = np.sqrt(sizes / sizes[2]) - 1

    def loss(line: Any) -> float:
        probit = ndtri(power) + line[1] * (x - line[0])
        return -(shares @ log_ndtr(probit) + (1 - shares) @ log_ndtr(-probit))

    return sizes[2] * (1 + minimize(loss, [0, 3]).x[0]) ** 2


def main() -> None:
    """Record every case."""
    cases = [case._replace(powers=cache(case.powers)) for case in SMOOTH + OTHERS]
    rows = [smooth(case) for case in cases]
    for case, row in zip(cases[: len(SMOOTH)], rows, strict=False):
        error = partial(grid, case, row["n"])
        row |= {"joined": error(4000, joined), "fitted": error(4000, fitted)}
        row |= {"fivefold": error(20_000, joined)}
    results = {"runs": RUNS, "smooth": rows, "exact": [saw_tooth(x) for x in EXACT]}
    RESULTS.write_text(json.dumps(results, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
