"""A run that stops itself first looks for a spike that its draws have missed."""

import numpy as np
import pytest
from scipy import stats

import mcdoc

Z, BUMP = stats.norm(), 1e-5


def slope(z):
    """Take a finite difference of a payoff with a jump. Its mean is φ(0) + ½."""
    x = z.reshape(len(z), -1).sum(axis=1) / np.sqrt(z[0].size)
    return ((1 + x + BUMP) * (x + BUMP > 0) - (1 + x) * (x > 0)) / BUMP


@pytest.mark.parametrize(
    ("inputs", "options"),
    [
        (Z, {}),
        (stats.norm(np.zeros(12)), {"design": "sobol"}),
        (stats.norm(np.zeros(12)), {"design": "auto"}),
        (Z, {"given": lambda z: abs(z) < 2}),
        (lambda rng, size: rng.normal(size=(3, size)).T, {}),
    ],
)
def test_a_hidden_spike_stops_the_run_from_claiming_its_target(inputs, options):
    run = {"abs_error": 0.05, "max_draws": 10_000, "rng": 1} | options
    found = mcdoc.expectation_within(slope, inputs, **run)
    assert not found.reached and found.interval().high == np.inf
    assert "search between the draws found the value 1e+05" in str(found)
    assert str(found).endswith("Raise max_draws")  # a looser target would not help
    assert mcdoc.expectation_within(slope, inputs, **run, check=False).reached


def test_with_draws_to_spare_it_goes_on_to_the_right_answer():
    found = mcdoc.expectation_within(slope, Z, abs_error=0.1, rng=1)
    assert found.reached and abs(found.estimate - Z.pdf(0) - 0.5) < 4 * found.se


@pytest.mark.parametrize(
    "function",
    [
        lambda x, k: np.exp(x),
        lambda x, k: 3.0 * (x > 1),
        lambda x, k: np.log(abs(x)),
        lambda x, k: np.sin(40 * x),
        lambda x, k: np.array([1, 2, 5.0])[k] * x,
    ],
)
def test_ordinary_functions_stop_where_they_would_with_no_search(function):
    for seed in range(5):
        run = {"inputs": [Z, stats.binom(2, 0.5)], "abs_error": 0.1, "rng": seed}
        searched = mcdoc.expectation_within(function, **run)
        assert searched == mcdoc.expectation_within(function, **run, check=False)


def test_a_nan_in_the_wider_tails_of_a_learnt_design_names_the_design():
    with pytest.raises(ValueError, match=r'NaN.*design="auto" can draw much further'):
        mcdoc.expectation(np.sqrt, stats.norm(8, 2), draws=2**16, design="auto", rng=1)
