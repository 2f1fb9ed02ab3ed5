from functools import partial

import numpy as np
import pytest
from scipy import integrate, stats

import mcdoc


def t_statistic(rng, size, axis=None):
    x = rng.normal(size=(size, 5))
    return x.mean(axis=1) / x.std(ddof=1, axis=axis) * 5**0.5


def two_groups(rng, size):
    x, y = (
        stats.norm.rvs(size=(size, 8), random_state=rng),
        rng.gamma(2, size=(size, 8)),
    )
    return x.mean(axis=1) - y.mean(), rng.random(size)


@pytest.mark.parametrize("inputs", [t_statistic, two_groups])
def test_a_forgotten_axis_inside_a_sampler_is_refused(inputs):
    with pytest.raises(ValueError, match=r"draw from inputs .* axis=1"):
        mcdoc.probability(lambda t, *_: abs(t) > 2.776, inputs, draws=100, rng=1)


def compound(rng, size):
    counts = rng.poisson(1, size)
    owners = np.repeat(np.arange(size), counts)
    return np.bincount(owners, rng.exponential(size=counts.sum()), size)


def rejection(rng, size):
    x = rng.normal(size=size)
    while (bad := x < 0).any():
        x[bad] = rng.normal(size=bad.sum())
    return (
        x * rng.choice([1, 1], size) * rng.exponential(size=size) * (np.pi / 2) ** 0.5
    )


def gathered(rng, size):
    kept = np.empty(0)
    while len(kept) < size:
        x = rng.normal(size=size)
        kept = np.append(kept, x[x > 0])
    return kept[:size] * (np.pi / 2) ** 0.5


def survivors(rng, size):
    total, alive = np.zeros(size), np.ones(size, bool)
    while alive.any():
        total[alive] += rng.exponential(0.5, alive.sum())
        alive[alive] = rng.random(alive.sum()) < 0.5
    return total


def grouped(rng, size):
    x, first = rng.normal(1, size=size), rng.random(size) < 0.5
    return np.concatenate([x[first] - 1, x[~first] + 1])


def refilled(rng, size):
    return rng.standard_exponential(out=np.empty(size))


HONEST = [  # each has mean 1
    lambda rng, size: t_statistic(rng, size, axis=1) + 1,
    lambda rng, size: rng.exponential(size=(31, size)).mean(axis=0),
    lambda rng, size: rng.exponential(size=size)[rng.permutation(size)],
    lambda rng, size: sum(rng.normal(0.1, size=size) for _ in range(10)),
    lambda rng, size: stats.multivariate_t([1, 0], df=9).rvs(size, rng)[:, 0],
    lambda rng, size: np.array([rng.exponential() for _ in range(size)]),
    mcdoc.Mixture([stats.norm(), stats.norm(2)]),
    compound,
    rejection,
    gathered,
    survivors,
    grouped,
    refilled,
]


@pytest.mark.parametrize("inputs", HONEST)
def test_honest_samplers_pass(inputs):
    result = mcdoc.expectation(lambda x: x, inputs, draws=5000, rng=1)
    assert abs(result.estimate - 1) < 4 * result.se


@pytest.mark.parametrize("chance", np.geomspace(0.01, 0.9, 25))
def test_rejection_passes_whatever_its_acceptance_rate(chance):
    def inputs(rng, size):
        kept = np.empty(0)
        while len(kept) < size:
            x = rng.random(size)
            kept = np.append(kept, x[x < chance])
        return kept[:size] / chance + rng.random(size)

    result = mcdoc.expectation(lambda x: x, inputs, draws=64, rng=1)
    assert abs(result.estimate - 1) < 4 * result.se


def rejects(rng, size, n, axis):
    x = rng.normal(size=(size, n))
    return (
        abs(x.mean(axis=1)) / x.std(ddof=1, axis=axis)
        > stats.t.isf(0.025, n - 1) / n**0.5
    )


def covers(rng, size, n, axis):
    x = stats.expon.rvs(size=(size, n), random_state=rng)
    return (abs(x.mean(axis=1) - 1) < 2 * x.std(axis=axis) / n**0.5).astype(int)


def above_average(rng, size, n, axis):
    x = rng.gamma(rng.poisson(3, (size, n)) + 1)
    return (x > x.mean(axis=axis, keepdims=True)).sum(axis=1).astype(float)


@pytest.mark.parametrize("n", [4, 5, 30, 100])
@pytest.mark.parametrize("model", [rejects, covers, above_average])
def test_a_slip_is_refused_when_the_sampler_returns_flags_or_counts(model, n):
    def run(axis):
        inputs = partial(model, n=n, axis=axis)
        return mcdoc.expectation(lambda x: x, inputs, draws=100, rng=1)

    assert run(axis=1).draws == 100
    with pytest.raises(ValueError, match=r"draw from inputs .* axis=1"):
        run(axis=None)


def distinct(rng, size):
    while len(np.unique(x := rng.exponential(size=size))) < size:
        pass
    return x


def solved_together(rng, size):
    """Stop when the whole chunk has converged, so that last digits depend on it."""
    x, root = rng.exponential(size=size) ** 2, np.ones(size)
    while abs(root**2 - x).mean() > 1e-6:
        root = (root + x / root) / 2
    return root


REORDERED = [
    lambda rng, size: np.sort(rng.exponential(size=size)),
    lambda rng, size: np.sort(rng.exponential(size=size))[::-1],
    lambda rng, size: np.roll(rng.exponential(size=size), size // 3),
    lambda rng, size: rng.exponential(size=size) + np.arange(size) % 2,
]


@pytest.mark.parametrize("inputs", [*HONEST, *REORDERED, distinct, solved_together])
def test_honest_samplers_pass_as_flags_and_counts(inputs):
    def whole(rng, size):
        x = np.ravel(inputs(rng, size))
        return x[:, None] > np.geomspace(0.001, 8, 20), x.round().astype(int)

    assert mcdoc.expectation(lambda _, n: n, whole, draws=8, rng=1).draws == 8


def test_draws_on_the_last_axis_pass():
    def inputs(rng, size):
        return rng.binomial(100, rng.beta(2, 2, size), (6, size)).mean(axis=0)

    result = mcdoc.expectation(lambda x: x, inputs, draws=5000, rng=1)
    assert abs(result.estimate - 50) < 4 * result.se


def iman_conover(x, y, z):
    ranks = (z @ [[1, 0.8], [0, 0.6]]).argsort(axis=0).argsort(axis=0)
    return np.sort(x)[ranks[:, 0]], np.sort(y)[ranks[:, 1]]


def oscillator(stiffness):
    def slope(_, state):
        x, v = np.split(state, 2)
        return np.concatenate([v, -stiffness * x])

    start = np.repeat([1.0, 0], len(stiffness))
    return integrate.solve_ivp(slope, (0, 30), start).y[: len(stiffness), -1]


@pytest.mark.parametrize("in_the_sampler", [False, True])
@pytest.mark.parametrize(
    ("function", "laws", "cure"),
    [
        (oscillator, [stats.lognorm(0.5)], "solve_ivp.*tolerance"),
        (iman_conover, [stats.expon(), stats.norm(), stats.norm([0, 0])], "Correlated"),
    ],
)
def test_other_ways_to_mix_draws_are_named(function, laws, cure, in_the_sampler):
    def sampler(rng, size):
        shapes = [(size, *np.shape(law.mean())) for law in laws]
        return function(*(x.rvs(n, rng) for x, n in zip(laws, shapes, strict=True)))

    def total(*values):
        return np.sum(np.atleast_2d(values if in_the_sampler else function(*values)), 0)

    with pytest.raises(mcdoc.ModelError, match=cure):
        mcdoc.expectation(total, sampler if in_the_sampler else laws, draws=500)
