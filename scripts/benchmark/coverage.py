"""Measure how often each approximate interval holds the truth, for the promises page.

Run `make coverage`. Run i of a case has the seed i, so any machine gives the same
table.
"""

import argparse
import json
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy import signal, stats

import mcdoc
from scripts.benchmark.asian_problem import CALL
from scripts.benchmark.mean_problems import barrier, barrier_delta
from scripts.benchmark.rare_problems import HARD, STANDARD
from scripts.freshness import ROOT

RESULTS = ROOT / "scripts" / "benchmark" / "coverage.json"
Z = stats.norm()


class Case(NamedTuple):
    """A way to get an interval from a seed, and the value that it should hold."""

    name: str
    run: Callable[..., Any]
    truth: float | dict[str, float]  # a dict for a run that gives several intervals
    runs: int = 1000
    ends: tuple[float, ...] = (-np.inf, np.inf)  # a limit here is an open one


def excess(strike: float) -> tuple[Callable[[Any], Any], Any, float]:
    """Give max(Z - strike, 0), its input and its mean."""
    return lambda z: np.maximum(z - strike, 0), Z, Z.pdf(strike) - strike * Z.sf(strike)


def itself(dist: Any) -> tuple[Callable[[Any], Any], Any, float]:
    """Give the same for the mean of a distribution."""
    return lambda x: x, dist, dist.mean()


MEANS = {  # each with its draws, and an error to stop at
    "Normal": (itself(Z), 30, 0.02),
    "Exponential": (itself(stats.expon()), 100, 0.02),
    "Lognormal, sigma 1": (itself(stats.lognorm(1)), 1000, 0.03),
    "max(Z − 1, 0)": (excess(1), 1000, 0.004),
    "max(Z − 2.75, 0)": (excess(2.75), 1000, 0.0002),
    "Lognormal, sigma 2": (itself(stats.lognorm(2)), 1000, 1),
    "Lognormal, sigma 3": (itself(stats.lognorm(3)), 10_000, 10),
    "Pareto, shape 1.2": (itself(stats.pareto(1.2)), 10_000, 0.3),
}
INTEGRANDS: dict[str, tuple[Any, Any, float]] = {
    "Smooth, sin(Z + 1)": (lambda z: np.sin(z + 1), Z, np.sin(1) * np.exp(-0.5)),
    "Symmetric, Z²": (np.square, Z, 1),
    "Kinked, max(Z − 1, 0)": excess(1),
    "A jump, Z > 1": (lambda z: z > 1, Z, Z.sf(1)),
    "Skewed, exp(Z)": (np.exp, Z, np.exp(0.5)),
}

X = stats.expon()
CLOSE_CONTROLS: dict[str, tuple[Any, Any, float, Any]] = {
    "min(X, 9); X as control": (
        lambda x: np.minimum(x, 9),
        X,
        1 - np.exp(-9),
        (abs, 1),
    ),
    "Z > 2.005; Z > 2 as control": (
        lambda z: z > 2.005,
        Z,
        Z.sf(2.005),
        (lambda z: z > 2, Z.sf(2)),
    ),
    "(X if X < 8, else 0) + Z/30; X as control": (
        lambda x, z: x * (x < 8) + z / 30,
        [X, Z],
        1 - 9 * np.exp(-8),
        (lambda x, z: x, 1),
    ),
}


def means() -> Iterator[Case]:
    """`expectation` with independent draws."""
    for name, ((function, inputs, truth), draws, _) in MEANS.items():
        run = partial(mcdoc.expectation, function, inputs, draws=draws)
        yield Case(f"{name}, {draws:,} draws", run, truth, 4000)


def designs() -> Iterator[Case]:
    """`expectation` with a design or a control."""
    ways: dict[str, dict[str, Any]] = {
        "antithetic pairs": {"design": "antithetic"},
        "Sobol": {"design": "sobol"},
        "Z as control": {"control": (lambda z: z, 0)},
    }
    for name, (function, inputs, truth) in INTEGRANDS.items():
        for way, options in ways.items():
            run = partial(mcdoc.expectation, function, inputs, draws=4096, **options)
            yield Case(f"{name}; {way}", run, truth)
        run = partial(mcdoc.expectation, function, inputs, draws=8192, design="auto")
        yield Case(f"{name}; auto", run, truth, 500)
    edge = 0.25 + 0.02 / 256  # a scramble of 256 points has a cell's edge at 0.25
    run = partial(mcdoc.expectation, lambda u: u + (u < edge), stats.uniform())
    run = partial(run, draws=4096, design="sobol")
    yield Case("A jump near a cell's edge, on a slope; Sobol", run, 0.5 + edge)
    for name, (function, inputs, truth, control) in CLOSE_CONTROLS.items():
        run = partial(mcdoc.expectation, function, inputs, draws=4096, control=control)
        yield Case(name, run, truth)
    price = partial(mcdoc.expectation, CALL.function, CALL.inputs, draws=4096)
    sobol = partial(price, design="sobol")
    yield Case("Asian call; Sobol", sobol, CALL.exact)
    yield Case("Asian call; control", partial(price, control=CALL.control), CALL.exact)
    both = partial(sobol, control=CALL.control)
    yield Case("Asian call; Sobol and control", both, CALL.exact)


def stopped() -> Iterator[Case]:
    """`expectation_within`."""
    for name, ((function, inputs, truth), _, error) in MEANS.items():
        run = partial(
            mcdoc.expectation_within,
            function,
            inputs,
            abs_error=error,
            max_draws=300_000,
        )
        yield Case(f"{name}, to {error:g}", run, truth)
    for name, (function, inputs, truth, control) in CLOSE_CONTROLS.items():
        options = {"abs_error": 0.002, "max_draws": 300_000, "control": control}
        run = partial(mcdoc.expectation_within, function, inputs, **options)
        yield Case(f"{name}, to 0.002", run, truth, 500)
        yield Case(f"{name}, auto, to 0.002", partial(run, design="auto"), truth, 200)
    run = partial(
        mcdoc.expectation_within,
        CALL.function,
        CALL.inputs,
        abs_error=0.002,
        design="sobol",
        control=CALL.control,
    )
    yield Case("Asian call, Sobol and control, to 0.002", run, CALL.exact, 500)
    run = partial(mcdoc.expectation_within, *CALL[:2], abs_error=0.002, design="auto")
    yield Case("Asian call, auto, to 0.002", run, CALL.exact, 300)
    function, inputs, exact, _ = barrier()
    assert exact
    run = partial(mcdoc.expectation_within, function, inputs, design="auto")
    yield Case(
        "Barrier call, auto, to 0.04", partial(run, abs_error=0.04), exact(), 300
    )
    for bump in (0.001, 1):
        delta, inputs, truth = barrier_delta(bump)
        options = {"abs_error": 0.05, "max_draws": 300_000}
        run = partial(mcdoc.expectation_within, delta, inputs, **options)
        yield Case(f"Barrier's delta by a bump of {bump}, to 0.05", run, truth, 200)


def early() -> Iterator[Case]:
    """`expectation_within`, with an early first look."""
    dists = {"Normal": Z, "Exponential": X, "Lognormal, sigma 1": stats.lognorm(1)}
    for (name, dist), first in product(dists.items(), (10, 30)):
        options = {"abs_error": 0.3 * dist.std(), "min_draws": first, "check": False}
        run = partial(mcdoc.expectation_within, np.positive, dist, **options)
        yield Case(f"{name}, first check at {first} draws", run, dist.mean())


def every_look(dists: list[Any], step: int, cluster: int, rng: int) -> dict[str, Any]:
    """Give the limits that all the looks share. Half a cluster's rows are alike."""
    generator, size = np.random.default_rng(rng), 40 * step
    labels = np.arange(size) // cluster
    u = generator.random((len(dists), size))
    u = np.where(generator.random(u.shape) < 0.5, u[:, labels * cluster], u)
    columns, limits = [dist.ppf(x) for dist, x in zip(dists, u, strict=True)], []
    call: Any = partial(mcdoc.compare, paired=True) if dists[1:] else mcdoc.summarise
    for n in range(step, size + 1, step):
        how = {"cluster": labels[:n]} if cluster > 1 else {"correlated": False}
        limits.append(call(*(x[:n] for x in columns), **how).interval(anytime=True))
    low, high = np.transpose(limits)
    return {"": (low.max(), high.min())}


def anytime() -> Iterator[Case]:
    """`interval(anytime=True)`."""
    rate = stats.bernoulli
    for name, dists, step, cluster in [
        ("Exponential mean, every 10 draws", [X], 10, 1),
        ("Lognormal mean, sigma 1, every 50 draws", [stats.lognorm(1)], 50, 1),
        ("Lognormal mean, sigma 2, every 50 draws", [stats.lognorm(2)], 50, 1),
        ("Paired rates of 0.7, every 50 draws", [rate(0.7)] * 2, 50, 1),
        ("Paired rates of 0.7, every 5 clusters of 10", [rate(0.7)] * 2, 50, 10),
        ("A rate of 0.05, every 5 clusters of 10", [rate(0.05)], 50, 10),
    ]:
        truth = dists[0].mean() - sum(dist.mean() for dist in dists[1:])
        yield Case(name, partial(every_look, dists, step, cluster), {"": truth}, 500)


def share_limits(model: Any, inputs: Any, design: str, rng: int) -> dict[str, Any]:
    """Give the limits of the first input's share."""
    options: dict[str, Any] = {"draws": 2048, "design": design, "check": False}
    table = mcdoc.simulate(model, inputs, rng=rng, **options).sensitivity()
    return {"": table.loc["a", ["low", "high"]]}


def shares() -> Iterator[Case]:
    """`Sample.sensitivity`."""
    angle, lognormal = stats.uniform(-np.pi, 2 * np.pi), stats.lognorm(1)

    def ishigami(a: Any, b: Any, c: Any) -> Any:
        return np.sin(a) + 7 * np.sin(b) ** 2 + 0.1 * c**4 * np.sin(a)

    own = (1 + 0.1 * np.pi**4 / 5) ** 2 / 2
    for name, model, inputs, truth in [
        (
            "Ishigami's first input",
            ishigami,
            [angle] * 3,
            own / (own + 49 / 8 + 0.08 * np.pi**8 / 225),
        ),
        ("A step plus noise", lambda a, b: (a > 0) + b / 2, [Z, Z], 0.5),
        ("A sum of two exponentials", lambda a, b: a + b, [X, X], 0.5),
        ("A sum of two lognormals, sigma 1", lambda a, b: a + b, [lognormal] * 2, 0.5),
    ]:
        for design in ("independent", "antithetic", "sobol"):
            run = partial(share_limits, model, inputs, design)
            yield Case(f"{name}; {design}", run, {"": truth}, 500, (0, 1))


def with_rare_cost(base: Any, event: Any) -> Any:
    """Add a rare event's large cost to an ordinary one."""
    return base + 1000 * event


def mean_and_sd(inputs: Any, draws: int, design: str, name: str, rng: int) -> Any:
    """Give both intervals of that cost."""
    options: dict[str, Any] = {"draws": draws, "design": design, "check": False}
    sample = mcdoc.simulate(with_rare_cost, inputs, rng=rng, **options)
    found = {"Mean": sample.mean(), "SD": sample.sd()}
    return {f"{k}; {name}": result.interval() for k, result in found.items()}


def register(draws: int, rng: int) -> dict[str, Any]:
    """Make up a risk register and simulate it. Give its mean's limits, minus the truth.

    Its 5 to 30 risks have chances from 1% to 60%, and costs up to 100 times apart.
    """
    generator = np.random.default_rng(rng)
    lines = generator.integers(5, 31)
    chances = np.exp(generator.uniform(np.log(0.01), np.log(0.6), lines))
    costs = 10 ** generator.uniform(0, 2, lines)
    inputs = [stats.bernoulli(chances), stats.triang(0.25, costs / 2, 2 * costs)]

    def spent(happens: Any, cost: Any) -> Any:
        return (happens * cost).sum(axis=1)

    run = mcdoc.expectation(spent, inputs, draws=draws, rng=rng)
    return {"": np.subtract(run.interval(), chances @ inputs[1].mean())}


def declared() -> Iterator[Case]:
    """Inputs that declare a rare outcome or a heavy tail, and ordinary ones."""
    base = mcdoc.pert(80, 100, 160)
    inputs = [base, stats.bernoulli(0.001)]
    mean, sd = base.mean() + 1, np.sqrt(base.var() + 999)
    for draws, design in product((1000, 5500, 20_000), ("independent", "sobol")):
        name = f"a chance of 0.001, {draws:,} draws, {design}"
        run = partial(mean_and_sd, inputs, draws, design, name)
        yield Case("", run, {f"Mean; {name}": mean, f"SD; {name}": sd}, 500)
    run = partial(mcdoc.expectation_within, with_rare_cost, inputs, rel_error=0.01)
    yield Case("Mean; a chance of 0.001, stopping at 1%", run, mean, 500)
    for degrees in (3, 5):
        dist = stats.t(degrees, 10, 0.2)
        run = partial(statistic, mcdoc.Sample.sd, np.positive, dist, 100_000)
        yield Case(f"SD of t({degrees}), 100,000 draws", run, dist.std(), 300)
    for draws in (200, 1000, 10_000):
        yield Case(
            f"Risk registers, {draws:,} draws", partial(register, draws), {"": 0}
        )


def statistic(ask: Any, model: Any, inputs: Any, draws: int, rng: int) -> Any:
    """Simulate a model, and ask the sample for one statistic."""
    return ask(mcdoc.simulate(model, inputs, draws=draws, rng=rng, check=False))


def queue_event(flags_alone: bool, rng: int) -> Any:
    """Estimate the chance of a long wait, from one steady M/M/1 queue."""
    generator, load = np.random.default_rng(rng), 0.9
    first = generator.exponential(1 / (1 - load)) * (generator.random() < load)
    service, gaps = generator.exponential(size=(2, 5000))
    walk = first + np.cumsum(service - gaps / load)
    waits = walk - np.minimum.accumulate(walk).clip(max=0)  # Lindley's recursion
    point = np.log(load / 0.05) / (1 - load)  # the 95th percentile
    if flags_alone:
        return mcdoc.summarise(waits > point, correlated=True)
    return mcdoc.Sample(waits, correlated=True).probability(lambda x: x > point)


def awkward() -> Iterator[Case]:
    """Ratios with a small divisor, capped losses, and a rare event in a chain."""
    for errors in (3, 6):
        effect = errors * 0.3 / np.sqrt(1000)
        inputs = [stats.norm(1000, 300), stats.norm(effect, 0.3)]
        ratio = partial(mcdoc.Sample.ratio, a="a", b="b")
        run = partial(statistic, ratio, lambda x, y: {"a": x, "b": y}, inputs, 1000)
        yield Case(f"A ratio whose divisor is {errors} SEs from 0", run, 1000 / effect)
    for capped in (0.05, 0.01, 0.005):
        cap, shortfall = -np.log(capped), partial(mcdoc.Sample.shortfall, q=0.99)
        run = partial(statistic, shortfall, partial(np.minimum, cap), X, 10_000)
        truth = min(cap, np.log(100)) + max(1 - 100 * capped, 0)
        yield Case(f"99% shortfall, with {capped:.1%} of losses at a cap", run, truth)
    for given, flags_alone in ("the waits", False), ("the hits alone", True):
        name = f"P(wait > 95th percentile) in a queue at a load of 0.9, from {given}"
        yield Case(name, partial(queue_event, flags_alone), 0.05)


def stopped_on(ask: Any, dist: Any, error: float, design: str, rng: int) -> Any:
    """Simulate until a statistic is within a relative error, and give it."""

    def until(sample: mcdoc.Sample) -> bool:
        return ask(sample).within(rel_error=error)

    options: dict[str, Any] = {"draws": 200_000, "design": design, "check": False}
    return ask(mcdoc.simulate(np.positive, dist, until=until, rng=rng, **options))


def watched(plans: int, rng: int) -> dict[str, Any]:
    """Stop on a clear winner among equals. Cover 0 if the first is never ruled out."""

    def is_out(sample: mcdoc.Sample) -> bool:
        return "value[0]" not in sample.best(anytime=True)

    inputs = stats.expon(scale=np.ones(plans))
    options: dict[str, Any] = {"draws": 30_000, "until": is_out, "check": False}
    return {"": [mcdoc.simulate(np.positive, inputs, rng=rng, **options).reached] * 2}


def until() -> Iterator[Case]:
    """`simulate(until=)`."""
    wait, loss, plain = stats.gamma(2), stats.lognorm(1), "independent"
    mean, sd = mcdoc.Sample.mean, mcdoc.Sample.sd
    p80, p99 = (partial(mcdoc.Sample.quantile, q=q) for q in (0.8, 0.99))
    shortfall = partial(mcdoc.Sample.shortfall, q=0.99)

    def tail(dist: Any) -> float:
        return dist.expect(lb=dist.ppf(0.99), conditional=True)

    heavy, pareto = stats.lognorm(2), stats.pareto(2.5)
    for name, ask, dist, error, design, truth in [
        ("P80 of a gamma", p80, wait, 0.01, plain, wait.ppf(0.8)),
        ("P80 of a gamma; Sobol", p80, wait, 0.001, "sobol", wait.ppf(0.8)),
        ("P99 of a lognormal", p99, loss, 0.05, plain, loss.ppf(0.99)),
        ("SD of a gamma", sd, wait, 0.02, plain, wait.std()),
        ("SD of a gamma; antithetic pairs", sd, wait, 0.02, "antithetic", wait.std()),
        ("SD of t(5)", sd, stats.t(5), 0.02, plain, stats.t(5).std()),
        ("Mean of a lognormal", mean, loss, 0.02, plain, loss.mean()),
        ("99% shortfall of a gamma", shortfall, wait, 0.02, plain, tail(wait)),
        ("99% shortfall of a lognormal", shortfall, loss, 0.05, plain, tail(loss)),
        ("SD of t(3)", sd, stats.t(3), 0.05, plain, stats.t(3).std()),
        ("SD of a lognormal", sd, loss, 0.05, plain, loss.std()),
        ("Mean of a lognormal, sigma 2", mean, heavy, 0.1, plain, heavy.mean()),
        ("99% shortfall of Pareto(2.5)", shortfall, pareto, 0.1, plain, tail(pareto)),
    ]:
        run = partial(stopped_on, ask, dist, error, design)
        yield Case(f"{name}, to {100 * error:g}%", run, truth, 500)
    for plans in (2, 8):
        name = f"The best of {plans} outputs with equal means"
        yield Case(name, partial(watched, plans), {"": 0}, 300)


def total(first: Any, second: Any) -> Any:
    """Add two inputs."""
    return first + second


def driven(inputs: Any, q: float, draws: int, design: str, rng: int) -> dict[str, Any]:
    """Give the limits of the first input's effect on a quantile of a sum."""
    options: dict[str, Any] = {"draws": draws, "design": design, "check": False}
    sample = mcdoc.simulate(total, inputs, rng=rng, **options)
    table = sample.drivers(total, lambda s: s.quantile(q))
    return {"": table.loc["first", ["low", "high"]]}


def drivers() -> Iterator[Case]:
    """`Sample.drivers`, for a risk with a normal impact beside a normal cost."""
    impact = stats.norm(4, 1)
    for chance, q, draws, design in [
        (0.3, 0.8, 1000, "independent"),
        (0.3, 0.8, 10_000, "independent"),
        (0.3, 0.8, 2000, "antithetic"),
        (0.3, 0.8, 4096, "sobol"),
        (0.03, 0.8, 1000, "independent"),
        (0.005, 0.8, 1000, "independent"),
        (0.03, 0.99, 1000, "independent"),
        (0.3, 0.8, 100, "independent"),
    ]:
        parts = [stats.Normal(), stats.Normal(mu=4, sigma=2**0.5)]
        figure = stats.Mixture(parts, weights=[1 - chance, chance]).icdf(q)
        run = partial(driven, [mcdoc.risk(chance, impact), Z], q, draws, design)
        name = f"P{100 * q:g}, a chance of {chance}, {draws:,} draws; {design}"
        yield Case(name, run, {"": figure - Z.ppf(q)}, 500)


def weighted() -> Iterator[Case]:
    """`importance`."""
    for centre, sd in [(3, 1), (3, 3), (1, 1), (3, 0.5), (3, 0.2), (6, 1)]:
        proposal = stats.norm(centre, sd)
        run = partial(mcdoc.importance, lambda z: z > 3, Z, proposal, draws=10_000)
        yield Case(f"Proposal with mean {centre} and SD {sd}", run, Z.sf(3), 1000, (1,))


def rare() -> Iterator[Case]:
    """`rare_probability`."""
    hard = ["Wrong way first", "Unequal regions and scales", "Twenty regions"]
    slow = [
        ("Twenty exponentials", 200_000),
        ("Plane, 100 inputs", 200_000),
        ("Paraboloid, 100 inputs", 200_000),
        ("One heavy tail, 51 inputs", 200_000),
        ("Fifty in series, unequal scales", 50_000),
    ]
    cases = [
        *((name, 200_000) for name in [*STANDARD, *hard]),
        *slow,
        ("Rare jump, 51 inputs", 20_000),
        ("Ten in series", 20_000),
        ("Eight oblique planes in series", 20_000),
        ("Oblique cliff", 20_000),
        ("Dot product, 40 inputs", 20_000),
        ("Rare jump, 51 inputs", 5_000),
        ("Ten in series", 5_000),
        ("Heavy tails", 5_000),
        ("Counts", 5_000),
    ]
    for name, draws in cases:
        margin, inputs, exact = (STANDARD | HARD)[name]
        run = partial(mcdoc.rare_probability, margin, inputs, draws=draws)
        label = name if draws == 200_000 else f"{name}; {draws:,} evaluations"
        yield Case(label, run, exact, 50 if (name, draws) in slow else 100, (0, 1))


def autoregression(rho: float, shape: Any, rng: np.random.Generator) -> Any:
    """Give standard normal AR(1) chains, with their steps along the first axis."""
    steps = rng.normal(size=shape)
    steps[1:] *= np.sqrt(1 - rho**2)
    return signal.lfilter([1], [1, -rho], steps, axis=0)


def chain(rho: float, size: int, function: Callable[[Any], Any], rng: int) -> Any:
    """Summarise a function of a standard normal AR(1) chain."""
    values = function(autoregression(rho, size, np.random.default_rng(rng)))
    return mcdoc.summarise(values, correlated=True)


def four_chains(rho: float, apart: float, rng: int) -> Any:
    """Summarise AR(1) chains, each stuck about a level of its own."""
    generator = np.random.default_rng(rng)
    values = autoregression(rho, (1000, 4), generator) + generator.normal(0, apart, 4)
    return mcdoc.summarise(values.ravel(), chain=np.tile(range(4), 1000))


def hidden_chain(rho: float, weight: float, season: float, rng: int) -> Any:
    """Summarise a slow chain under white noise, and perhaps under a season."""
    generator, steps = np.random.default_rng(rng), np.arange(9600)
    noise = generator.normal(size=len(steps)) + season * np.sin(np.pi * steps / 3)
    values = weight * autoregression(rho, len(steps), generator) + noise
    return mcdoc.summarise(values, correlated=True)


def difference(a: Any, b: Any, size: int, paired: bool, rng: int) -> Any:
    """Compare two distributions. Paired draws share their quantiles."""
    u, v = np.random.default_rng(rng).random((2, size))
    return mcdoc.compare(a.ppf(u), b.ppf(u if paired else v), paired=paired)


def own_draws() -> Iterator[Case]:
    """`summarise` and `compare`."""
    for rho, size in [(0.5, 1000), (0.95, 10_000), (0.99, 1000)]:
        run = partial(chain, rho, size, np.asarray)
        yield Case(f"AR(1) at {rho}, {size:,} values", run, 0, 2000)
    run = partial(chain, 0.95, 10_000, lambda z: z > 2)
    yield Case("AR(1) at 0.95, proportion above 2", run, Z.sf(2), 2000)
    run = partial(hidden_chain, 0.95, 1, 3)
    yield Case("AR(1) at 0.95, plus a seasonal cycle and noise", run, 0)
    for rho, weight in [(0.995, 0.1), (0.999, 0.05)]:
        run = partial(hidden_chain, rho, weight, 0)
        yield Case(f"Noise plus {weight} × an AR(1) at {rho}", run, 0)
    for apart in (0.1, 1):
        run = partial(four_chains, 0.8, apart)
        yield Case(f"Four labelled chains, whose means have an SD of {apart}", run, 0)
    rate = stats.bernoulli
    for name, a, b, size in [
        ("Rates of 0.71 and 0.73", rate(0.71), rate(0.73), 200),
        ("Rates of 0.02 and 0.005", rate(0.02), rate(0.005), 200),
        ("Exponential and normal", stats.expon(), Z, 30),
        ("Lognormals, sigma 2 and 1", stats.lognorm(2), stats.lognorm(1), 1000),
    ]:
        for paired in (False, True):
            run = partial(difference, a, b, size, paired)
            label = f"{name}, {size:,} {'pairs' if paired else 'in each set'}"
            yield Case(label, run, a.mean() - b.mean(), 2000)


def small_study(rng: int) -> dict[str, Any]:
    """Summarise two skewed estimators of a rate, 10 and 9 over a gamma(10) sum."""
    sums = np.random.default_rng(rng).gamma(10, size=1000)
    table = pd.concat(
        pd.DataFrame({"estimate": k / sums, "se": k / sums / 10**0.5})
        .assign(method=str(k))
        .reset_index(names="replicate")
        for k in (10, 9)
    )
    summary = mcdoc.performance(table, truth=1, reference="9").query("method == '10'")
    return dict(
        zip(summary["measure"], summary[["low", "high"]].to_numpy(), strict=True)
    )


def lognormal_study(repeats: int, names: list[str], rng: int) -> dict[str, Any]:
    """Give the limits for the MSE and the spread of a lognormal estimator."""
    estimates = np.random.default_rng(rng).lognormal(size=repeats)
    summary = mcdoc.performance(
        pd.DataFrame({"estimate": estimates}), truth=np.exp(0.5)
    )
    limits = summary.set_index("measure").loc[["mse", "empirical_se"], ["low", "high"]]
    return dict(zip(names, limits.to_numpy(), strict=True))


def studies() -> Iterator[Case]:
    """`performance`, where 1 / gamma(10) has mean 1/9 and mean square 1/72."""
    mean, square, sums = 10 / 9, 100 / 72, stats.gamma(10)
    sd, model_se = np.sqrt(square - mean**2), np.sqrt(square / 10)
    half = Z.isf(0.025) / np.sqrt(10)  # an interval's margin, over its estimate

    def covers(k: float, value: float) -> float:
        return np.diff(sums.cdf(k * np.array([1 - half, 1 + half]) / value))[0]

    truth = {
        "bias": mean - 1,
        "mse": square - 2 * mean + 1,
        "empirical_se": sd,
        "model_se": model_se,
        "relative_se_error": 100 * (model_se / sd - 1),
        "bias_eliminated_coverage": covers(10, mean),
        "mse_difference": square - 2 * mean + 1 - (81 / 72 - 1),
        "coverage_difference": covers(10, 1) - covers(9, 1),
    }
    yield Case("", small_study, truth)
    variance = stats.lognorm(1).var()
    for repeats in (100, 1000):
        truth = {
            f"MSE of a lognormal, {repeats:,} replicates": variance,
            f"Empirical SE of a lognormal, {repeats:,} replicates": np.sqrt(variance),
        }
        yield Case("", partial(lognormal_study, repeats, list(truth)), truth)


GROUPS = {
    group.__name__: group
    for group in (
        means,
        designs,
        stopped,
        early,
        anytime,
        shares,
        declared,
        awkward,
        until,
        drivers,
        weighted,
        rare,
        own_draws,
        studies,
    )
}


def measure(case: Case) -> list[dict[str, Any]]:
    """Count the runs that cover, and those that leave a limit open."""
    results = [case.run(rng=seed) for seed in range(case.runs)]
    if isinstance(truths := case.truth, float | int):
        truths = {case.name: truths}
        results = [{case.name: result.interval()} for result in results]
    rows = []
    for name, truth in truths.items():
        limits = np.array([result[name] for result in results])
        covered = int(np.sum((limits[:, 0] <= truth) & (truth <= limits[:, 1])))
        left_open = int(np.isin(limits, case.ends).any(axis=1).sum())
        rows.append(
            {
                "case": name or case.name,
                "runs": case.runs,
                "covered": covered,
                "open": left_open,
            }
        )
        print(rows[-1], flush=True)
    return rows


def main() -> None:
    """Measure the groups named on the command line, or all, on every core."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", choices=GROUPS, help="default: all")
    chosen = parser.parse_args().groups
    results = json.loads(RESULTS.read_text("utf-8")) if chosen else {}
    for name in chosen or GROUPS:
        cases = Parallel(-1)(map(delayed(measure), GROUPS[name]()))
        results[name] = [row for rows in cases for row in rows]
    RESULTS.write_text(
        json.dumps(results, indent=1, ensure_ascii=False) + "\n", "utf-8"
    )


if __name__ == "__main__":
    main()
