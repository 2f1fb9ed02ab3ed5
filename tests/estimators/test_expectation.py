from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import mcdoc

NORMAL = stats.norm()


def test_expectation_agrees_with_scipy_on_the_same_values():
    run = {"function": np.exp, "inputs": NORMAL, "draws": 5000, "rng": 1}
    values, result = mcdoc.quantile(**run, q=0.5).values, mcdoc.expectation(**run)
    assert result.estimate == pytest.approx(values.mean(), rel=1e-12)
    assert result.variance == pytest.approx(values.var(ddof=1), rel=1e-12)
    expected = stats.ttest_1samp(values, 0).confidence_interval(0.9)
    low, high = result.interval(0.9)
    assert low == pytest.approx(expected.low, rel=1e-12)
    assert expected.high < high < expected.high + 0.2 * result.se
    by_hand = mcdoc.Mean(values.mean(), values.var(ddof=1), 5000)
    assert by_hand.interval(0.9) == pytest.approx(tuple(expected), rel=1e-12)


def test_variance_survives_a_large_mean():
    result = mcdoc.expectation(lambda x: 1e9 + x, NORMAL, draws=10**6, rng=1)
    assert abs(result.variance - 1) < 4 * np.sqrt(2 / 10**6)
    assert abs(result.estimate - 1e9) < 4 * result.se


def excess(strike):
    """The law of max(Z - strike, 0), and its mean."""
    mean = NORMAL.pdf(strike) - strike * NORMAL.sf(strike)
    return lambda rng, n: np.maximum(rng.normal(size=n) - strike, 0), mean


def law(frozen):
    return lambda rng, n: frozen.rvs(n, random_state=rng), frozen.mean()


@pytest.mark.parametrize(
    ("values", "n", "covers", "finite"),
    [
        (law(stats.lognorm(2)), 1000, 0.88, 0.1),
        (law(stats.lognorm(3)), 10_000, 0.88, 0.01),
        (law(stats.pareto(1.2)), 10_000, 0.88, 0.01),
        (excess(2.75), 10_000, 0.88, 0.15),
        (law(NORMAL), 30, 0.93, 0.9),
        (law(stats.expon()), 100, 0.93, 0.9),
        (law(stats.lognorm(1)), 1000, 0.93, 0.9),
        (excess(1), 1000, 0.93, 0.9),
    ],
)
def test_coverage_on_hard_and_ordinary_laws(values, n, covers, finite):
    (draw, mean), rng, runs = values, np.random.default_rng(1), 1000
    results = [mcdoc.summarise(draw(rng, n) + 2, correlated=False) for _ in range(runs)]
    low, high = np.array([result.interval() for result in results]).T - 2
    slack = 2 * mcdoc.standard_error(covers, runs)
    assert np.mean((low <= mean) & (mean <= high)) > covers - slack
    assert np.mean(np.isfinite(high - low)) >= finite
    # Only the long tail's side may be open, and the other limit must say something.
    assert np.mean(low > 0.1 * mean if mean else np.isfinite(low)) > 0.5


@pytest.mark.parametrize("sign", [1, -1])
def test_a_heavy_tail_leaves_its_own_side_open_and_says_why(sign):
    result = mcdoc.expectation(lambda x: sign * x, stats.pareto(1.2), draws=1e4, rng=1)
    assert (
        sign * np.inf in result.interval() and -sign * np.inf not in result.interval()
    )
    assert "limit: a few extreme values" in str(result)


def test_equal_values_set_no_limit():
    result = mcdoc.expectation(lambda x: np.maximum(x - 9, 0), NORMAL, draws=1000)
    assert result.interval() == (-np.inf, np.inf)
    assert "cannot be estimated" in str(result)


def test_tiny_values_keep_their_error():
    tiny, plain = (
        mcdoc.expectation(lambda x, k=k: k * x, NORMAL, draws=5000, rng=1)
        for k in (1e-175, 1)
    )
    assert tiny.se == pytest.approx(1e-175 * plain.se, rel=1e-9, abs=0)
    assert "e-177 (95% interval" in str(tiny) or "e-178 (95% interval" in str(tiny)


@pytest.mark.parametrize(
    "arguments", [(1, -2, 100), (1, 2, 1), (np.nan, 2, 100), (1, 2, 2.5), ("1", 2, 9)]
)
def test_a_mean_built_by_hand_is_checked(arguments):
    with pytest.raises((TypeError, ValueError), match=r"must|cannot"):
        mcdoc.Mean(*arguments)


def test_named_outputs_share_their_draws():
    run = {"inputs": NORMAL, "draws": 20_000, "rng": 1}
    both = mcdoc.expectation(
        lambda x: {"size": abs(x), "high": x > 1}, **run, workers=2
    )
    assert list(both) == ["size", "high"]
    assert both["size"] == mcdoc.expectation(abs, **run)
    assert both["high"] == mcdoc.probability(lambda x: x > 1, **run)
    with pytest.raises(ValueError, match="axis=1"):
        mcdoc.expectation(lambda x: {"size": abs(x), "gap": x - x.mean()}, **run)


def test_flags_give_a_proportion_bare_or_named():
    run = {"inputs": NORMAL, "draws": 1000, "rng": 1}
    bare = mcdoc.expectation(lambda x: x > 5, **run)
    assert bare == mcdoc.expectation(lambda x: {"far": x > 5}, **run)["far"]
    assert bare.interval() == mcdoc.interval(0, 1000) and bare.variance == 0


@pytest.mark.parametrize("alternative", ["less", "greater"])
def test_one_sided_bounds_agree_with_scipy(alternative):
    x = np.array([1, 2, 4, 6, 7.0])  # symmetric, so Hall adds nothing
    expected = stats.ttest_1samp(x, 0, alternative=alternative).confidence_interval()
    found = mcdoc.summarise(x).interval(alternative=alternative)
    assert found == pytest.approx(tuple(expected))


def test_a_changed_copy_of_a_result_is_true_to_its_new_numbers():
    assert replace(mcdoc.Mean(3, 4, 10), draws=100).se == 0.2
    assert replace(mcdoc.Proportion(3, 10), draws=100).interval() == mcdoc.interval(
        3, 100
    )
