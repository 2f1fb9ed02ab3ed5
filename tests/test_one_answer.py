"""Calls that are given the same draws give the same interval."""

from inspect import signature

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mcdoc
from mcdoc.estimators._rules import FIRST_LOOK
from mcdoc.sample._description import QUANTILES

Z = stats.norm()
FUNCTIONS = {
    "skewed": np.exp,
    "heavy": lambda z: np.exp(4 * z),
    "booleans": lambda z: z > 1,
    "no hit": lambda z: z > 9,
    "rare integers": lambda z: (z > 2.3).astype(int),
    "floats of 0 and 1": lambda z: 1.0 * (z > 1),
}


def measured(values, measure, **truth):
    summary = mcdoc.performance(pd.DataFrame({"estimate": values}), **truth)
    return tuple(summary.set_index("measure").loc[measure, ["low", "high"]])


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_mean_by_expectation_simulate_summarise_and_performance(name):
    run = {"function": FUNCTIONS[name], "inputs": Z, "draws": 200, "rng": 1}
    expected = pytest.approx(tuple(mcdoc.expectation(**run).interval()))
    sample = mcdoc.simulate(**run)
    values = sample.table["value"]
    assert sample.mean().interval() == expected
    assert mcdoc.summarise(values).interval() == expected
    assert measured(values, "mean") == expected


@pytest.mark.parametrize("seed", range(20))
def test_an_sd_by_sample_and_performance(seed):
    values = np.random.default_rng(seed).exponential(5, 50)
    expected = mcdoc.Sample(values).sd().interval()
    assert measured(values, "empirical_se", truth=5) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("design", ["antithetic", "sobol"])
@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_designs_mean_by_expectation_and_simulate(name, design):
    run = {"inputs": Z, "draws": 20_000, "design": design, "rng": 1}
    streamed = mcdoc.expectation(FUNCTIONS[name], **run)
    kept = mcdoc.simulate(FUNCTIONS[name], **run).mean()
    assert type(streamed) is type(kept)
    assert streamed.interval() == pytest.approx(kept.interval())
    for result in (streamed, kept) if design == "sobol" else ():
        with pytest.raises(ValueError, match="a Sobol run does not"):
            result.interval(anytime=True)


def test_defaults_that_a_signature_writes_out_equal_the_constants_that_they_repeat():
    """The API pages show signatures, so these defaults cannot be private names."""
    assert signature(mcdoc.Sample.summary).parameters["q"].default == QUANTILES
    within = signature(mcdoc.expectation_within).parameters
    assert within["min_draws"].default == FIRST_LOOK
