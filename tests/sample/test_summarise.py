from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy import signal

import mcdoc


def chain(rho, size, seed=1):
    steps = np.random.default_rng(seed).normal(size=size)
    steps[1:] *= np.sqrt(1 - rho**2)
    return signal.lfilter([1], [1, -rho], steps)


@pytest.mark.parametrize(
    "given",
    [
        list,
        tuple,
        np.array,
        lambda x: np.array(x, float),
        lambda x: pd.Series(x, index=[9, 3, 5, 1]),
        lambda x: pd.Series(x, dtype="boolean"),
        lambda x: pd.Series(x, dtype=object),
        lambda x: np.array(x, np.uint8),
    ],
)
def test_hits_and_misses_give_a_proportion_however_they_are_held(given):
    assert mcdoc.summarise(given([True, False, True, True])) == mcdoc.Proportion(3, 4)


@pytest.mark.parametrize("kind", [int, np.int8, np.float32, Decimal])
def test_numbers_give_a_mean(kind):
    result = mcdoc.summarise([kind(x) for x in (100, 120, 110, 90)])
    assert (result.estimate, result.draws, result.effective_draws) == (105, 4, 4)
    assert result.se == pytest.approx(np.std([100, 120, 110, 90], ddof=1) / 2)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (
            [1, np.nan, 2],
            "NaN or a missing value in 1 of its entries, first at position 1",
        ),
        ([1, None, 2], "missing"),
        (pd.Series([1, None], dtype="Int64"), "missing"),
        (pd.Series([True, None], dtype="boolean"), "missing"),
        (np.ma.array([1, 2], mask=[0, 1]), "missing"),
        ([1, np.inf], "infinite"),
        (["1.5", "2"], "no text"),
        (pd.Series(["1.5", "2"]), "no text"),
        ([3.2], "at least 2"),
        (3.2, "flat list"),
        (np.ones((5, 2)), "cluster= or chain="),
        (pd.DataFrame({"cost": [1, 2]}), r"one column, such as table\['cost'\]"),
    ],
)
def test_what_is_not_a_column_of_numbers_is_refused(values, message):
    with pytest.raises((TypeError, ValueError), match=message):
        mcdoc.summarise(values)


@pytest.mark.parametrize(
    "values",
    [
        chain(0.95, 10_000),
        chain(0.95, 10_000) > 2,
        chain(0.5, 1000),
        np.column_stack([chain(0.99, 2000, seed) for seed in range(4)]).ravel(),
        [True] * 23 + [False] * 977,
    ],
)
def test_plainly_dependent_values_are_refused_and_both_ways_on_are_named(values):
    with pytest.raises(ValueError, match=r"(?s)cluster=.*chain=.*correlated=False"):
        mcdoc.summarise(values)
    assert mcdoc.summarise(values, correlated=False).draws == len(values)


@pytest.mark.parametrize("size", [2, 5, 40, 3000])
def test_independent_values_pass(size):
    rng = np.random.default_rng(1)
    for _ in range(30):
        for values in (rng.standard_cauchy(size), rng.random(size) < 0.002):
            assert mcdoc.summarise(values).draws == size


@pytest.mark.parametrize(
    ("function", "truth"),
    [(np.asarray, 0), (lambda z: z > 0, 0.5)],
    ids=["mean", "share"],
)
def test_a_chains_interval_keeps_its_level(function, truth):
    runs = [
        mcdoc.summarise(function(chain(0.95, 10_000, seed)), correlated=True)
        for seed in range(300)
    ]
    low, high = np.array([run.interval() for run in runs]).T
    covered = np.mean((low <= truth) & (truth <= high))
    assert abs(covered - 0.95) < 3 * mcdoc.standard_error(0.95, 300)
    assert "in a chain; effective sample size" in str(runs[0])


def test_effective_draws_follow_the_theory():
    found = [
        mcdoc.summarise(chain(0.8, 50_000, seed), correlated=True).effective_draws
        for seed in range(20)
    ]
    # The median, since a rougher and larger error is used for about one run in six.
    assert abs(np.median(found) - 50_000 / 9) < 4 * 1.25 * np.std(found) / 20**0.5


@pytest.mark.parametrize("values", [[2.5] * 99, np.arange(99.0), [0] * 99])
def test_a_chain_that_is_stuck_or_still_drifting_gets_no_narrow_interval(values):
    low, high = mcdoc.summarise(values, correlated=True).interval()
    assert high - low > max(np.ptp(values), 0.9)


@pytest.mark.parametrize("correlated", [None, True])
def test_runs_that_shared_a_seed_are_refused(correlated):
    runs = [np.random.default_rng(1).normal(size=n).round(3) for n in (500, 300, 800)]
    with pytest.raises(ValueError, match=r"repeat themselves after [58]00"):
        mcdoc.summarise(np.concatenate(runs), correlated=correlated)


@pytest.mark.parametrize("faces", [2, 12, 20, 1000])
def test_values_that_merely_tie_are_not_taken_for_a_repeat(faces):
    rolls = np.random.default_rng(1).integers(faces, size=10**6)
    result = mcdoc.summarise(rolls)
    assert abs(result.estimate - (faces - 1) / 2) < 4 * result.se
