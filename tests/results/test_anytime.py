import numpy as np
import pytest
from scipy import stats

import mcdoc

CLUSTERS = np.repeat(range(200), 5)


@pytest.mark.parametrize("p", [0.003, 0.1, 0.5])
def test_a_proportion_ever_misses_less_than_alpha_by_an_exact_sum(p):
    alive = np.ones(1)  # the chance of each count, among runs that have not missed
    for n in range(1, 2001):
        alive = np.convolve(alive, [1 - p, p])
        alive[(n + 1) * stats.binom.pmf(np.arange(n + 1), n, p) <= 0.05] = 0
    assert alive.sum() > 0.95
    first, last = np.flatnonzero(alive)[[0, -1]]
    for k, holds in [(first, True), (last, True), (last + 3, False)]:
        low, high = mcdoc.Proportion(k, 2000).interval(anytime=True)
        assert (low < p < high) == holds


def test_at_a_thousand_draws_it_is_under_twice_as_wide():
    a, b = np.random.default_rng(1).exponential(size=(2, 1000))
    for how in ({}, {"cluster": CLUSTERS}):
        for x, y in [(a, b), (a > 1, b > 1)]:
            for result in (
                mcdoc.summarise(x, **how),
                mcdoc.compare(x, y, paired=True, **how),
                mcdoc.compare(x, y, paired=False, **how),
            ):
                ratio = np.ptp(result.interval(anytime=True)) / np.ptp(
                    result.interval()
                )
                assert 1.4 < ratio < 2


def test_looking_every_fifty_pairs_seldom_names_a_false_winner():
    rng, wins = np.random.default_rng(1), {False: 0, True: 0}
    for _ in range(100):
        a, b = rng.random((2, 1000)) < 0.7
        looks = [
            mcdoc.compare(a[:n], b[:n], paired=True, correlated=False)
            for n in range(50, 1001, 50)
        ]
        for anytime in wins:
            wins[anytime] += any(
                np.prod(x.interval(anytime=anytime)) > 0 for x in looks
            )
    assert wins[True] < 5 + 100 * mcdoc.standard_error(0.05, 100) < wins[False]


def test_one_side_is_the_same_limit():
    result = mcdoc.Proportion(30, 100)
    bound = result.interval(anytime=True, alternative="less")
    assert bound == (0, result.interval(anytime=True).high)


@pytest.mark.parametrize(
    ("result", "options", "message"),
    [
        (mcdoc.Proportion(3, 9), {"method": "wilson"}, "leave out method"),
        (mcdoc.Quantile(0.5, range(99), correlated=False), {}, "not for a Quantile"),
        (mcdoc.expectation(abs, stats.norm(), draws=999, design="sobol"), {}, "Sobol"),
    ],
)
def test_what_cannot_be_looked_at_again_says_why(result, options, message):
    with pytest.raises(ValueError, match=message):
        result.interval(anytime=True, **options)
