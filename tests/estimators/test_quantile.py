from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mcdoc

NORMAL = stats.norm()


def test_quantile_agrees_with_scipy():
    result = mcdoc.quantile(lambda x: x, NORMAL, 0.2, draws=5000, rng=1)
    assert result.estimate == np.quantile(result.values, 0.2, method="inverted_cdf")
    expected = stats.quantile_test(result.values, p=0.2).confidence_interval()
    assert result.interval() == tuple(expected)
    assert abs(NORMAL.cdf(result.estimate) - 0.2) < 4 * mcdoc.standard_error(0.2, 5000)


def test_a_quantile_has_the_textbook_ranks():
    values = np.random.default_rng(1).permutation(100) + 1
    assert mcdoc.Quantile(0.5, values).interval() == (40, 61)
    assert mcdoc.Quantile(0.07, values).estimate == 7
    assert mcdoc.Quantile(0.999, values).interval().high == np.inf
    assert "No upper limit" in str(mcdoc.Quantile(0.999, values))


@pytest.mark.parametrize("given", [list, np.array, pd.Series])
def test_values_given_by_hand_may_be_in_any_order(given):
    values = np.random.default_rng(1).normal(size=200)
    own = given(values)
    result = mcdoc.Quantile(0.95, own)
    assert result.estimate == np.quantile(values, 0.95, method="inverted_cdf")
    assert list(own) == list(values)


@pytest.mark.parametrize(
    ("q", "values", "message"),
    [
        (95, [1, 2], "write 0.95"),
        (0.5, [1, np.nan], "NaN"),
        (0.5, [], "at least 1"),
        (0.5, ["1", "2"], "no text"),
    ],
)
def test_a_quantile_built_by_hand_is_checked(q, values, message):
    with pytest.raises((TypeError, ValueError), match=message):
        mcdoc.Quantile(q, values)


def test_a_value_with_no_spread_prints_all_its_digits():
    printed = str(mcdoc.Quantile(0.5, [12_345_677] * 99))
    assert printed.startswith("12345677 (95% interval 12345677 to 12345677)")


@pytest.mark.parametrize("alternative", ["less", "greater"])
def test_one_sided_bounds_agree_with_scipy(alternative):
    x = np.random.default_rng(1).normal(size=300)
    expected = stats.quantile_test(x, p=0.9, alternative=alternative)
    found = mcdoc.Quantile(0.9, x).interval(alternative=alternative)
    assert found == tuple(expected.confidence_interval())


@pytest.mark.parametrize("call", [mcdoc.Sample, partial(mcdoc.Quantile, 0.9)])
def test_a_chain_is_refused_even_if_it_only_rises(call):
    steps = np.random.default_rng(1).normal(size=5000)
    for walk in steps.cumsum(), abs(steps).cumsum():
        with pytest.raises(ValueError, match=r"(?s)correlated=True.*correlated=False"):
            call(walk)


def test_sorted_values_may_be_declared_independent():
    x = np.random.default_rng(1).normal(size=5000)
    found = mcdoc.Quantile(0.9, sorted(x), correlated=False)
    assert found.interval() == mcdoc.Quantile(0.9, x).interval()
