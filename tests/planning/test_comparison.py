import math

import numpy as np
import pytest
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
        ((71, 73), {}, "write 0.71"),
        ((0.7, 0.8), {"disagree": 0.05}, "from 0.1 to 0.5"),
        ((0.7, 0.8), {"disagree": 0.6}, "from 0.1 to 0.5"),
    ],
)
def test_impossible_rates_are_refused(arguments, options, message):
    with pytest.raises(ValueError, match=message):
        mcdoc.draws_to_compare(*arguments, **options)
