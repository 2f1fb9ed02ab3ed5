import numpy as np
import pandas as pd
import pytest
from scipy import signal, stats
from statsmodels.stats.proportion import confint_proportions_2indep

import mcdoc


def hits(k, n):
    return np.random.default_rng(n).permutation(n) < k


def test_symmetric_numbers_get_students_and_welchs_intervals():
    rng = np.random.default_rng(1)
    a, b = (np.concatenate([x, -x]) for x in rng.normal(0, [[1], [2]], (2, 500)))
    a, b = rng.permutation([a, b], axis=1)
    expected = stats.ttest_rel(a + 1, b).confidence_interval()
    assert mcdoc.compare(a + 1, b, paired=True).interval() == pytest.approx(
        tuple(expected)
    )
    welch = stats.ttest_ind(a + 1, b, equal_var=False).confidence_interval()
    result = mcdoc.compare(a + 1, b, paired=False)
    assert result.interval() == pytest.approx(tuple(welch), abs=0.002 * result.se)
    assert result.draws == 2000 and "a is higher" in str(result)


def test_separate_rates_are_close_to_newcombes_interval():
    result = mcdoc.compare(hits(710, 1000), hits(365, 500), paired=False)
    expected = confint_proportions_2indep(710, 1000, 365, 500, method="newcomb")
    assert result.estimate == pytest.approx(-0.02)
    assert result.interval() == pytest.approx(expected, abs=0.02 * result.se)
    assert result.interval(alternative="less").low == -1


@pytest.mark.parametrize("paired", [True, False])
@pytest.mark.parametrize("k", [0, 200])
def test_rates_that_never_differ_get_an_interval_with_length(paired, k):
    low, high = mcdoc.compare(hits(k, 200), hits(k, 200), paired=paired).interval()
    assert 0.014 < high == pytest.approx(-low) and high < 0.03


@pytest.mark.parametrize("paired", [True, False])
@pytest.mark.parametrize("gap", [0.002, 0.015, 0.05])
def test_few_differences_keep_the_level(paired, gap):
    counts = np.arange(35)
    limits = [
        mcdoc.compare(hits(k, 200), hits(0, 200), paired=paired).interval()
        for k in counts
    ]
    covers = [low <= gap <= high for low, high in limits]
    assert stats.binom.pmf(counts, 200, gap) @ covers >= (0.95 if paired else 0.93)


def test_numbers_that_never_differ_set_no_limit():
    result = mcdoc.compare([1.5, 2, 3], [1.5, 2, 3], paired=True)
    assert result.interval() == (-np.inf, np.inf) and "are equal" in str(result)


@pytest.mark.parametrize(
    ("a", "b", "paired", "message"),
    [
        ([1, 2, 3], [1, 2], True, "equally long"),
        ([1, 2], [1, np.nan], False, "b has NaN"),
        ([1, np.inf], [1, np.inf], True, "is infinite"),
        (pd.DataFrame(), [1, 2], True, "one column"),
        ([1, 2], [1, 2], "yes", "paired must be one of"),
        (
            pd.Series([1, 2]),
            pd.Series([3, 4], index=[1, 0]),
            True,
            "different positions",
        ),
        (
            pd.Series([1, 2]),
            pd.Series([3, 4], index=[1, 2]),
            True,
            "different positions",
        ),
    ],
)
def test_slips_are_named(a, b, paired, message):
    with pytest.raises((TypeError, ValueError), match=message):
        mcdoc.compare(a, b, paired=paired)


def test_two_methods_rows_of_one_table_are_paired_by_position():
    errors = pd.Series([1, 3, 2, 5, 4, 6])
    assert mcdoc.compare(errors[1::2], errors[::2], paired=True).estimate == 7 / 3


def metropolis(rng, size):
    chain = [0.0]
    for step, u in zip(rng.normal(size=size - 1), rng.random(size - 1), strict=True):
        x = chain[-1]
        chain.append(x + step if np.log(u) < (x**2 - (x + step) ** 2) / 2 else x)
    return np.array(chain)


def autoregression(rng, size):
    return signal.lfilter([1], [1, -0.95], rng.normal(size=size))


@pytest.mark.parametrize("paired", [True, False])
@pytest.mark.parametrize("chain", [metropolis, autoregression])
def test_chains_are_refused(chain, paired):
    rng = np.random.default_rng(1)
    with pytest.raises(ValueError, match="correlated=True"):
        mcdoc.compare(chain(rng, 5000), chain(rng, 5000), paired=paired)


@pytest.mark.parametrize("paired", [True, False])
def test_a_sorted_table_needs_to_be_declared_independent(paired):
    a, b = np.random.default_rng(1).normal(size=(2, 400))
    shuffled, order = mcdoc.compare(a, b, paired=paired), np.argsort(a)
    with pytest.raises(ValueError, match=r"(?s)cluster=.*chain=.*correlated=False"):
        mcdoc.compare(a[order], b[order], paired=paired)
    result = mcdoc.compare(a[order], b[order], paired=paired, correlated=False)
    assert result.interval() == pytest.approx(shuffled.interval())


def test_clusters_give_the_t_tests_of_their_means():
    rng = np.random.default_rng(1)
    a, b = (np.concatenate([x, -x]) for x in rng.normal(size=(2, 15, 4)))
    labels = np.repeat(range(30), 4)
    result = mcdoc.compare(a.ravel(), b.ravel(), paired=True, cluster=labels)
    expected = stats.ttest_rel(a.mean(1), b.mean(1)).confidence_interval()
    assert result.interval() == pytest.approx(tuple(expected))
    both = labels, labels[:80]
    result = mcdoc.compare(a.ravel(), b[:20].ravel(), paired=False, cluster=both)
    errors = stats.sem(a.mean(1)), stats.sem(b[:20].mean(1))
    assert result.se == pytest.approx(np.hypot(*errors))


def test_repeated_samples_of_each_question_name_no_false_winner():
    rng, questions, wins = np.random.default_rng(1), np.repeat(range(200), 10), []
    for _ in range(300):
        a, b = rng.random((2, 2000)) < rng.beta(1, 1, (2, 200))[:, questions]
        low, high = mcdoc.compare(a, b, paired=True, cluster=questions).interval()
        wins.append(not low <= 0 <= high)
    assert np.mean(wins) < 0.05 + 3 * mcdoc.standard_error(0.05, 300)
    with pytest.raises(ValueError, match="cluster="):
        mcdoc.compare(a, b, paired=True)
