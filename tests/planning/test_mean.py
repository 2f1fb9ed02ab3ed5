import numpy as np
import pytest
from scipy import stats

import mcdoc


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"sd": 0.2, "se": 0.005}, 1600),
        ({"sd": 8.5, "abs_error": 0.01}, 2_775_454),
        ({"sd": 850, "mean": -100, "rel_error": 0.01}, 2_775_454),
        ({"sd": 1, "abs_error": 50}, 2),
    ],
)
def test_known_sizes(options, expected):
    assert mcdoc.draws_needed(**options) == expected


def test_the_planned_draws_give_the_precision():
    n = mcdoc.draws_needed(sd=2, abs_error=0.25, level=0.9)
    means = np.random.default_rng(1).exponential(2, (4000, n)).mean(axis=1)
    assert abs(np.mean(abs(means - 2) <= 0.25) - 0.9) < 4 * mcdoc.standard_error(
        0.9, 4000
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sd": 1, "rel_error": 0.1}, "needs a rough mean"),
        ({"sd": 1, "mean": 0, "rel_error": 0.1}, "needs a rough mean"),
        ({"sd": 1, "mean": 5, "rel_error": 10}, "write 0.1"),
        ({"sd": 0, "se": 0.1}, "sd must be above 0"),
        ({"p": 0.5, "sd": 1, "se": 0.1}, "with no p"),
        ({"mean": 5, "se": 0.1}, "give sd"),
        ({"sd": 1e9, "se": 1e-9}, "limit"),
    ],
)
def test_errors_say_what_to_give(options, message):
    with pytest.raises(ValueError, match=message):
        mcdoc.draws_needed(**options)


def median(values):
    return mcdoc.Quantile(0.5, values)


PILOTS = {  # a law, the pilot's size, its summary, the target, and the ideal plan
    "normal": (stats.norm(), 30, mcdoc.summarise, {"abs_error": 0.01}, {"sd": 1}),
    "skewed": (stats.expon(), 200, mcdoc.summarise, {"abs_error": 0.01}, {"sd": 1}),
    "relative": (
        stats.norm(2),
        100,
        mcdoc.summarise,
        {"rel_error": 0.01},
        {"sd": 1, "mean": 2},
    ),
    "rate": (
        stats.bernoulli(0.1),
        200,
        mcdoc.summarise,
        {"abs_error": 0.01},
        {"p": 0.1},
    ),
    "rare": (
        stats.bernoulli(0.1),
        500,
        mcdoc.summarise,
        {"rel_error": 0.1},
        {"p": 0.1},
    ),
    "median": (stats.expon(), 500, median, {"abs_error": 0.01}, {"sd": 1}),
}


@pytest.mark.parametrize(
    ("law", "size", "of", "target", "ideal"), PILOTS.values(), ids=PILOTS
)
def test_a_pilots_plan_is_seldom_too_small_or_far_too_large(
    law, size, of, target, ideal
):
    pilots = law.rvs((300, size), random_state=1)
    plans = np.array([of(pilot).draws_needed(**target) for pilot in pilots])
    ratios = plans / mcdoc.draws_needed(**ideal, **target)
    assert np.mean(ratios >= 1) > 0.95 - 3 * mcdoc.standard_error(0.95, 300)
    assert np.median(ratios) < 2


@pytest.mark.parametrize(
    ("pilot", "target", "message"),
    [
        (mcdoc.Proportion(0, 99), {"rel_error": 0.1}, "no hits"),
        (mcdoc.Mean(0.1, 1, 99), {"rel_error": 0.1}, "cannot tell the mean from 0"),
        (mcdoc.Mean(2, 0, 99), {"abs_error": 0.1}, "all the values are equal"),
        (
            mcdoc.Quantile(0.999, range(99), correlated=False),
            {"abs_error": 0.1},
            "too few",
        ),
        (
            mcdoc.Quantile(0.5, range(-50, 50), correlated=False),
            {"rel_error": 0.1},
            "from 0",
        ),
    ],
)
def test_a_pilot_that_cannot_plan_says_why(pilot, target, message):
    with pytest.raises(ValueError, match=message):
        pilot.draws_needed(**target)
