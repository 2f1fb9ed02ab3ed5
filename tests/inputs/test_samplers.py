import numpy as np
import pytest
from scipy import stats
from scipy.stats import sampling

import mcdoc

CORRELATED = stats.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]])
BOTH_POSITIVE = 1 / 3  # 1/4 + arcsin(0.5) / (2 pi)


def both(x):
    return (x > 0).all(axis=1)


def joint(rng, size):
    x = rng.normal(size=size)
    return x, 0.5 * x + rng.normal(0, 0.75**0.5, size)


KINDS = {
    "frozen": (lambda x: x > 1, stats.expon(), np.exp(-1)),
    "newer": (lambda x: x > 3, stats.Normal(mu=2), stats.norm.sf(1)),
    "transformed": (lambda x: x > 1, abs(stats.Normal()), 2 * stats.norm.sf(1)),
    "discrete": (lambda x: x == 0, stats.Binomial(n=2, p=0.5), 0.25),
    "own table": (
        lambda x: x == 5,
        stats.rv_discrete(values=([1, 5], [0.7, 0.3])),
        0.3,
    ),
    "array parameters": (both, stats.norm([0, 0]), 0.25),
    "multivariate": (both, CORRELATED, BOTH_POSITIVE),
    "heavy multivariate": (both, stats.multivariate_t([0, 0], df=3), 0.25),
    "dirichlet": (lambda x: x[:, 0] > 0.5, stats.dirichlet([1, 1, 1]), 0.25),
    "list": (lambda x, y: x > y, [stats.norm(), stats.Normal()], 0.5),
    "function": (lambda x, y: (x > 0) & (y > 0), joint, BOTH_POSITIVE),
    "rvs": (both, lambda rng, size: CORRELATED.rvs(size, rng), BOTH_POSITIVE),
    "spawned": (lambda x: x > 0.5, lambda rng, size: rng.spawn(1)[0].random(size), 0.5),
    "rare flags": (lambda x: x, lambda rng, size: rng.random(size) < 0.001, 0.001),
    "strings": (
        lambda x: x == "a",
        lambda rng, size: rng.choice(["a", "b"], size),
        0.5,
    ),
}


@pytest.mark.parametrize(("event", "inputs", "exact"), KINDS.values(), ids=KINDS)
def test_every_kind_of_input(event, inputs, exact):
    result = mcdoc.probability(event, inputs, draws=50_000, rng=1)
    assert abs(result.estimate - exact) < 4 * mcdoc.standard_error(exact, 50_000)
    # A last chunk of one draw must reach the event in the shape of any other.
    seen = []
    last = mcdoc.probability(
        lambda *x: seen.append(x) or event(*x), inputs, draws=9, rng=1, chunk=8
    )
    assert len({tuple(part.shape[1:] for part in x) for x in seen}) == 1
    first = mcdoc.probability(event, inputs, draws=8, rng=1, chunk=8)
    assert last.hits - first.hits == event(*seen[-1])[0]


def global_state(rng, size):
    return np.random.normal(size=size)  # noqa: NPY002


def fixed_seed(rng, size):
    return stats.norm.rvs(size=size, random_state=42)


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        (global_state, "never used it"),
        (fixed_seed, "never used it"),
        (
            lambda rng, n: rng.normal(size=n) + global_state(rng, n),
            "no run could be repeated",
        ),
        (
            lambda rng, n: (rng.normal(size=n), fixed_seed(rng, n)),
            "would repeat its draws",
        ),
        (mcdoc.sampler(lambda rng: global_state(rng, None)), "never used it"),
        (lambda rng, n: np.where(rng.random(n) < 0.001, np.nan, 1), "NaN"),
        (stats.Normal(sigma=-1), "NaN"),
        (lambda rng, n: np.ma.log(rng.normal(size=n)), "masked"),
        (lambda n, rng: rng.normal(size=n), "in that order"),
        (lambda rng, n: rng.normal(size=(2, n)), "one row for each draw"),
        (lambda rng, n: rng.normal(), "one row for each draw"),
        (lambda rng: rng.normal(), "mcdoc.sampler"),
        (mcdoc.sampler(lambda rng: rng.normal() and None), "return statement missing"),
        (stats.norm, r"frozen.*stats.norm\(...\)"),
        ([stats.norm(), stats.poisson], r"stats.poisson\(...\)"),
        (stats.multivariate_normal, "frozen"),
        (stats.Normal, r"stats.Normal\(...\)"),
        (np.ones(5), "must be a SciPy distribution.*mcdoc.Sample"),
        ([], "must be a SciPy distribution"),
    ],
)
def test_bad_inputs_are_errors_and_not_counts(inputs, message):
    with pytest.raises((TypeError, ValueError, AttributeError), match=message):
        mcdoc.probability(lambda x, *_: x > 0, inputs, draws=20_000, rng=1)


class Parabola:
    def pdf(self, x):
        return 1 - x * x

    def dpdf(self, x):
        return -2 * x


def test_an_object_that_keeps_the_generator_repeats_on_threads():
    law = sampling.TransformedDensityRejection(Parabola(), domain=(-1, 1))
    run = {"function": np.square, "inputs": law, "draws": 10**6, "rng": 1}
    result = mcdoc.expectation(**run, workers=2)
    assert result == mcdoc.expectation(**run)
    assert abs(result.estimate - 0.2) < 4 * result.se


@pytest.mark.parametrize(
    ("inputs", "largest"),
    [
        (stats.norm(np.zeros(10_000)), 64),
        (lambda rng, size: rng.random((size, 10_000)).mean(axis=1), 64),
        (stats.norm(), 131_072),
    ],
)
def test_the_chunk_follows_the_size_of_a_draw(inputs, largest):
    sizes = []

    def event(x):
        sizes.append(len(x))
        return x.reshape(len(x), -1)[:, 0] > 0.5

    mcdoc.probability(event, inputs, draws=10 * largest, rng=1)
    assert max(sizes) == largest


def padded_to_the_most(rng, size):
    counts = rng.poisson(0.05, size)
    return np.arange(counts.max()) < counts[:, None]


def ragged(rng, size):
    lists = [np.ones(count) for count in rng.poisson(0.05, size)]
    return np.fromiter(lists, object, size)


@pytest.mark.parametrize("inputs", [padded_to_the_most, ragged])
def test_draws_of_varying_length_may_be_empty(inputs):
    result = mcdoc.expectation(lambda x: [*map(sum, x)], inputs, draws=5000, rng=1)
    assert abs(result.estimate - 0.05) < 4 * result.se
