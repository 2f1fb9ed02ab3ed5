"""One check for dependence, and the same arguments, wherever values are given."""

import numpy as np
import pytest
from scipy import signal

import mcdoc
from mcdoc.methods.dependence import dependent_lag, repeating_lag

CALLS = {
    "Sample": lambda x, **how: mcdoc.Sample(x, **how).mean(),
    "summarise": mcdoc.summarise,
    "Quantile": lambda x, **how: mcdoc.Quantile(0.5, x, **how),
    "paired": lambda x, **how: mcdoc.compare(x, 0 * x, paired=True, **how),
    "separate": lambda x, **how: mcdoc.compare(x, x, paired=False, **how),
}


def chains(rng, rho, length, number=1):
    steps = rng.normal(size=(length, number))
    steps[1:] *= np.sqrt(1 - rho**2)
    return signal.lfilter([1], [1, -rho], steps, axis=0)


def answers(rng):
    return rng.random((200, 10)) < rng.beta(1.5, 1.5, (200, 1))


def metropolis(seed, start, size=2000):
    rng, chain = np.random.default_rng(seed), [start]
    for step, u in zip(rng.normal(size=size), rng.random(size), strict=True):
        x = chain[-1]
        chain.append(x + step if np.log(u) < (x**2 - (x + step) ** 2) / 2 else x)
    return chain


def noise(rng, size):
    return rng.normal(size=(size, 1))


DEPENDENT = {
    "by question": answers,
    "by epoch": lambda rng: answers(rng).T,
    "walkers": lambda rng: chains(rng, 0.9, 300, 32),
    "in noise": lambda rng: chains(rng, 0.99, 20_000) + 3 * noise(rng, 20_000),
    "booleans": lambda rng: chains(rng, 0.9, 5000) > 1,
    "offset runs": lambda rng: rng.normal([[0], [0.2], [0], [-0.2]], 1, (4, 5000)),
    "long epochs": lambda rng: rng.normal(rng.normal(size=200_001), 1, (2, 200_001)),
}


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("case", DEPENDENT)
def test_dependent_rows_are_refused_and_the_cures_come_in_order(case, call):
    x = DEPENDENT[case](np.random.default_rng(1)).ravel().astype(float)
    with pytest.raises(ValueError, match=r"(?s)cluster=.*chain=.*correlated=False"):
        CALLS[call](x)
    assert CALLS[call](x, correlated=False).draws >= len(x)


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("how", ["plain", "correlated", "chain"])
@pytest.mark.parametrize("starts", [[0, 0, 0, 0], [-2, -1, 1, 2]])
def test_chains_with_one_seed_are_refused(starts, how, call):
    runs = np.array([metropolis(1, start) for start in starts]).round(6)
    options = {"correlated": True, "chain": np.indices(runs.shape)[0].ravel()}
    with pytest.raises(ValueError, match="one seed"):
        CALLS[call](runs.ravel(), **{k: x for k, x in options.items() if k == how})


INDEPENDENT = [
    lambda rng, n: rng.standard_cauchy(n),
    lambda rng, n: rng.integers(3, size=n),
    lambda rng, n: rng.random(n) < 0.5,
    lambda rng, n: rng.random(n) < 0.05,
    lambda rng, n: rng.random(n) < 4 / n,
    lambda rng, n: rng.choice([-1, 0, 1], n, p=[0.01, 0.98, 0.01]),
    lambda rng, n: np.maximum(rng.normal(-2, 1, n), 0),
]


@pytest.mark.parametrize("size", [20, 60, 400])
def test_the_bound_holds_at_a_level_that_can_be_measured(size):
    rng = np.random.default_rng(1)
    for draw in INDEPENDENT:
        refused = [dependent_lag(draw(rng, size), 0.05) > 0 for _ in range(100)]
        assert np.mean(refused) < 0.05 + 2 * mcdoc.standard_error(0.05, 100)


@pytest.mark.slow
def test_independent_columns_are_refused_less_than_once_in_ten_thousand():
    rng, refused = np.random.default_rng(1), 0
    for i in range(30_000):
        x = INDEPENDENT[i % 7](rng, int(20 * 100 ** rng.random()))
        refused += bool(dependent_lag(x) or repeating_lag(x))
    assert refused < 3


def season(rng):
    cycle = 3 * np.sin(np.arange(4800) * np.pi / 3)[:, None]
    return chains(rng, 0.95, 4800) + cycle


@pytest.mark.parametrize(
    ("make", "how", "least"),
    [
        (lambda rng: answers(rng) - 0.5, lambda row, _: {"cluster": row}, 0.95),
        (lambda rng: answers(rng).T - 0.5, lambda _, column: {"cluster": column}, 0.95),
        (lambda rng: chains(rng, 0.9, 200, 32), lambda _, i: {"chain": i}, 0.95),
        (lambda rng: chains(rng, 0.9, 200, 32), lambda *_: {"correlated": True}, 0.93),
        (season, lambda *_: {"correlated": True}, 0.93),
        (
            lambda rng: chains(rng, 0.99, 5000) + 5 * noise(rng, 5000),
            lambda *_: {"correlated": True},
            0.93,
        ),
        (  # each chain is stuck near a level of its own
            lambda rng: chains(rng, 0.5, 500, 4) + rng.normal(size=4),
            lambda _, i: {"chain": i},
            0.95,
        ),
    ],
)
def test_with_its_structure_given_a_mean_keeps_its_level(make, how, least):
    rng, covered = np.random.default_rng(1), []
    for _ in range(150):
        x = make(rng)
        options = how(*np.indices(x.shape).reshape(2, -1))
        low, high = mcdoc.summarise(x.ravel(), **options).interval()
        covered.append(low <= 0 <= high)
    assert np.mean(covered) > least - 3 * mcdoc.standard_error(least, 150)
