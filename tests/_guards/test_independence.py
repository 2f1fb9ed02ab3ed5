import numpy as np
import pytest
from scipy import signal, stats

import mcdoc
from mcdoc._engine.sizes import Sizes
from mcdoc._guards.independence import p_value


def chain(rho):
    def sample(rng, size):
        steps = rng.normal(size=size)
        steps[1:] *= np.sqrt(1 - rho**2)
        return signal.lfilter([1], [1, -rho], steps)

    return sample


@pytest.mark.parametrize(
    ("inputs", "draws"),
    [
        (lambda rng, size: rng.poisson(rng.gamma(2), size), 10**5),
        (lambda rng, size: rng.poisson(rng.gamma(2), size), 1000),
        (lambda rng, size: rng.normal(0.1 * rng.normal(), 1, size), 10**5),
        (lambda rng, size: rng.normal(0, rng.gamma(9) / 9, size), 10**5),
        (chain(0.95), 1000),
        (chain(0.8), 10**5),
    ],
)
def test_dependent_draws_are_refused(inputs, draws):
    run = {"inputs": inputs, "draws": draws, "rng": 1}
    with pytest.raises(ValueError, match=r"not independent.*size="):
        mcdoc.probability(lambda x: x > 1, **run)
    with pytest.raises(ValueError, match="not independent"):
        mcdoc.expectation(lambda x: x, **run)
    with pytest.raises(ValueError, match="not independent"):
        mcdoc.probability_within(lambda x: x > 1, inputs, abs_error=0.003, rng=1)


@pytest.mark.timeout(120)
def test_a_long_run_is_refused_early():
    with pytest.raises(ValueError, match="not independent"):
        mcdoc.probability(lambda x: x > 1, chain(0.95), draws=10**12, chunk=999, rng=1)


@pytest.mark.parametrize(
    "inputs",
    [
        lambda rng, size: rng.standard_cauchy(size),
        lambda rng, size: np.sort(rng.normal(size=size)),
        lambda rng, size: (rng.random(size) < 1e-4) * 1e9,
        lambda rng, size: (np.arange(size) + rng.random(size)) / size,
    ],
)
def test_heavy_sorted_rare_and_stratified_draws_pass(inputs):
    for seed in range(5):
        assert mcdoc.expectation(lambda x: x, inputs, draws=1e5, rng=seed).se > 0


@pytest.mark.parametrize("p", [1e-4, 0.01, 0.1, 0.5])
@pytest.mark.parametrize("chunks", [3, 33, 200])
def test_the_p_value_is_never_too_small_too_often(p, chunks):
    sizes = np.diff([Sizes(8, 8, 2**17).start(i) for i in range(chunks + 1)])
    rng = np.random.default_rng(1)
    found = [p_value(rng.binomial(sizes, p), sizes) for _ in range(1000)]
    for alpha in (0.003, 0.05, 0.3):
        assert np.mean(np.less(found, alpha)) < alpha + 3 * (alpha / 1000) ** 0.5


def test_for_large_counts_it_is_pearsons_test():
    hits, sizes = np.array([30_200, 29_800, 30_150, 29_700]), np.full(4, 10**5)
    pearson = stats.chi2_contingency([hits, sizes - hits]).statistic
    assert stats.chi2.isf(p_value(hits, sizes), 4) == pytest.approx(pearson, rel=0.01)
