import numpy as np
import pytest
from scipy import signal

import mcdoc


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


@pytest.mark.parametrize("draws", [100, 200, 300])
def test_a_shared_spread_is_refused_in_a_short_run(draws):
    def inputs(rng, size):
        return rng.normal(0, rng.choice([1, 0.1]), size)

    with pytest.raises(mcdoc.ModelError, match="not independent"):
        mcdoc.expectation(abs, inputs, draws=draws, rng=1)


@pytest.mark.parametrize("draws", [100, 5000])
@pytest.mark.slow
def test_independent_draws_pass_whatever_their_numbers(draws):
    for skipped in range(100):  # the trial's seed is fixed, so move along its streams

        def inputs(rng, size, skipped=skipped):
            rng.random(skipped * 1000)
            return rng.normal(size=size), rng.random(size) < 0.05, rng.poisson(1, size)

        assert mcdoc.expectation(lambda x, *_: x, inputs, draws=draws).draws == draws
