"""Every result has one shape."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import mcdoc

Z = stats.norm(1)
X = Z.rvs((2, 500), random_state=1)
MAKERS = {
    "probability": lambda: mcdoc.probability(lambda x: x > 1, Z, draws=999, rng=1),
    "mean": lambda: mcdoc.expectation(abs, Z, draws=999, design="sobol", rng=1),
    "0.9 quantile": lambda: mcdoc.quantile(abs, Z, 0.9, draws=999, rng=1),
    "probability\nW": lambda: mcdoc.importance(
        lambda x: x > 4, Z, stats.norm(4), draws=999, rng=1
    ),
    "probability\nS": lambda: mcdoc.probability_within(
        lambda x: x > 1, Z, abs_error=0.1, rng=1
    ),
    "mean, not": lambda: mcdoc.expectation_within(abs, Z, abs_error=0.1, rng=1),
    "difference": lambda: mcdoc.compare(X[0] + 1, X[1], paired=False),
    "probability of a failure": lambda: mcdoc.rare_probability(
        lambda x: 5 - x, Z, draws=5000, rng=1
    ),
}


@pytest.mark.parametrize("subject", MAKERS)
def test_every_result_is_an_estimate_that_says_what_its_interval_is_for(subject):
    result = MAKERS[subject]()
    for name in ("interval", "draws_needed", "__str__"):
        assert getattr(type(result), name) is getattr(mcdoc.Estimate, name)
    low, high = result.interval()
    assert low < result.estimate < high and 0 < 2 * result.se < high - low
    assert result.draws > 1 and result.seed in (1, None)
    assert f"\nconfidence interval for the {subject.splitlines()[0]}" in str(result)
    assert str(pickle.loads(pickle.dumps(result))) == str(result)
    with pytest.raises(AttributeError):
        result.estimate = 0


def assorted_results():
    rng = np.random.default_rng(1)
    table = {"a": rng.lognormal(0, 3, 400), "b": rng.normal(3, 1, 400)}
    table |= {"c": np.repeat(rng.random(4) < 0.5, 100), "d": rng.random(400) < 0.5}
    for how in {"correlated": False}, {"cluster": np.arange(400) // 100}:
        sample = mcdoc.Sample(table, **how)
        a = sample["a"]
        yield from (a.mean(), a.sd(), a.quantile(0.7), a.shortfall(0.9))
        yield from (sample["c"].mean(), sample.ratio("a", "b"))
        yield from (sample.difference("a", "b"), sample.difference("c", "d"))
        yield mcdoc.Quantile(0.7, table["b"], **how)
    yield mcdoc.expectation(abs, Z, draws=999, given=lambda x: x > 1, rng=1)
    yield from (make() for make in MAKERS.values())


def test_a_results_fields_say_all_that_it_prints_and_plans():
    for result in assorted_results():
        copy = replace(result)
        assert str(copy) == str(result) and copy.interval() == result.interval()
        assert (
            repr(result) == f"<{type(result).__name__}: {str(result).splitlines()[0]}>"
        )


def test_a_clustered_quantile_copied_with_another_q_is_that_quantile():
    sample = mcdoc.Sample(np.sort(X[0]), cluster=np.arange(500) // 10)
    moved = replace(sample.quantile(0.5), q=0.8)
    assert moved.interval() == sample.quantile(0.8).interval()


def test_a_format_applies_to_the_estimate_and_its_limits():
    cost = mcdoc.Mean(1_829_114.2, 9e10, 10_000)
    assert f"{cost:,.0f}" == "1,829,114 (95% interval 1,823,234 to 1,834,995)"
    assert f"{mcdoc.Proportion(23, 1000):.1%}" == "2.3% (95% interval 1.5% to 3.4%)"
    assert f"{mcdoc.Mean(0.5, 0, 9):.0%}" == "50% (95% interval -inf to inf)"
    assert f"{cost}" == str(cost)


def test_within_compares_half_the_interval_and_never_an_unbounded_one():
    mean = mcdoc.Mean(-10, 1, 10_000)  # its half-width is 0.0196
    assert mean.within(0.02) and not mean.within(abs_error=0.019)
    assert mean.within(rel_error=0.002) and not mean.within(rel_error=0.0019)
    narrow = mcdoc.importance(lambda x: x > 4, Z, stats.norm(4), draws=50, rng=1)
    assert narrow.interval().high == 1 and not narrow.within(0.9)
    assert not mcdoc.Mean(2, 0, 99).within(1e300)


def test_what_a_result_cannot_do_is_refused_with_the_reason():
    stopped = mcdoc.Stopped(0.5, 0.4, 0.6, 100, reached=True, level=0.9)
    assert stopped.interval() == stopped.interval(0.9) == (0.4, 0.6)
    for call, reason in [
        (lambda: stopped.interval(0.95), "rule for level=0.9"),
        (lambda: stopped.interval(alternative="less"), "two-sided"),
        (lambda: stopped.draws_needed(0.01), "stopped by a rule"),
        (lambda: mcdoc.Mean(0, 1, 9).interval(0.9, "wald"), "count of hits"),
        (lambda: mcdoc.Mean(0, 1, 9).draws_needed(0.1, assurance=0.2), "at least 0.5"),
    ]:
        with pytest.raises(ValueError, match=reason):
            call()


def test_a_quantiles_standard_error_is_near_the_formulas():
    found = [mcdoc.Quantile(0.9, x).se for x in Z.rvs((50, 10**4), random_state=1)]
    exact = np.sqrt(0.09 / 10**4) / Z.pdf(Z.ppf(0.9))
    assert abs(np.mean(found) - exact) < 4 * stats.sem(found)


def test_efficiency_is_the_worth_of_a_draw():
    assert mcdoc.Mean(3, 4, 25, efficiency=4).se == 0.2
    chain = mcdoc.Proportion(30, 100, efficiency=0.1)
    assert chain.interval() == pytest.approx(mcdoc.interval(3, 10))
