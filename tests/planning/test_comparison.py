import math

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.power import TTestIndPower
from statsmodels.stats.proportion import samplesize_proportions_2indep_onetail

import mcdoc

RUNS = 1000


@pytest.mark.parametrize(("a", "b"), [(0.71, 0.73), (0.05, 0.01), (0.5, 0.9)])
def test_separate_sets_agree_with_statsmodels(a, b):
    expected = samplesize_proportions_2indep_onetail(a - b, b, 0.8)
    assert mcdoc.draws_to_compare(a, b, power=0.8) == math.ceil(expected)


def test_pairing_is_the_cheaper():
    assert mcdoc.draws_to_compare(0.71, 0.73, power=0.8) == 7911
    assert mcdoc.draws_to_compare(0.71, 0.73, disagree=0.1, power=0.8) == 1960


@pytest.mark.parametrize(
    ("a", "b", "disagree"),
    [(0.73, 0.71, 0.1), (0.7, 0.5, 0.3), (0.7, 0.5, None), (0.02, 0.01, None)],
)
def test_compare_has_the_planned_power(a, b, disagree):
    n = mcdoc.draws_to_compare(a, b, disagree=disagree, power=0.8)
    rng, found = np.random.default_rng(1), 0
    for _ in range(RUNS):
        u, v = rng.random((2, n))
        if disagree:  # slide b's hits along, until the two disagree as often as asked
            v = (u - (a - b + disagree) / 2) % 1
        found += mcdoc.compare(u < a, v < b, paired=bool(disagree)).interval().low > 0
    assert abs(found / RUNS - 0.8) < 3 * mcdoc.standard_error(0.8, RUNS)


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((0.7, 0.7), {}, "must differ"),
        ((71, 73), {}, "write 0.71. If these are means, give their sd"),
        ((1, 2), {"sd": 0}, "sd must be above 0"),
        ((1, 2), {"sd": [1, 2, 3]}, "one number or two"),
        ((0.1, 0.2), {"sd": 1, "disagree": 0.2}, "only one"),
        ((0.7, 0.8), {"disagree": 0.05}, "from 0.1 to 0.5"),
        ((0.7, 0.8), {"disagree": 0.6}, "from 0.1 to 0.5"),
    ],
)
def test_impossible_rates_are_refused(arguments, options, message):
    with pytest.raises(ValueError, match=message):
        mcdoc.draws_to_compare(*arguments, **options)


@pytest.mark.parametrize("effect", [0.01, 0.5, 1, 3])
@pytest.mark.parametrize(("power", "level"), [(0.9, 0.95), (0.8, 0.99)])
def test_means_agree_with_statsmodels(effect, power, level):
    n = mcdoc.draws_to_compare(70, 70 - 4 * effect, sd=4, power=power, level=level)
    short, enough = TTestIndPower().power(
        effect, np.array([n - 1, n]), (1 - level) / 2, alternative="larger"
    )
    assert short < power <= enough


def test_means_half_an_sd_apart_need_86_each_and_none_need_fewer_than_2():
    assert mcdoc.draws_to_compare(0, 0.5, sd=1) == 86
    assert mcdoc.draws_to_compare(0, 1e9, sd=1) == 2


def test_welchs_test_has_the_planned_power():
    n = mcdoc.draws_to_compare(0, 4, sd=(1, 5), power=0.8)
    x, y = np.random.default_rng(1).standard_normal((2, 20_000, n))
    found = [
        np.mean(stats.ttest_ind(a, 4 + 5 * b, axis=1, equal_var=False).pvalue < 0.05)
        for a, b in [(x[:, 1:], y[:, 1:]), (x, y)]
    ]
    slack = 3 * mcdoc.standard_error(0.8, 20_000)
    assert found[0] - slack < 0.8 < found[1] + slack
