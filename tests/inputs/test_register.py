"""Inputs as people state them: risks, percentiles and PERT's shape."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import mcdoc

Z = stats.norm()
IMPACTS = [
    40,
    -2.5,
    mcdoc.pert(100, 250, 600),
    stats.norm(1, 2),
    stats.norm(3, 0),
    stats.poisson(2, loc=-1),
    stats.Uniform(a=-3, b=-1),
    mcdoc.empirical([-1, 0, 5, 5]),
    mcdoc.from_quantiles({0.1: 20, 0.5: 90, 0.9: 100}),
    mcdoc.risk(0.5, 8),
]


def agrees(result, exact):
    return abs(result.estimate - exact) < 4 * result.se


@pytest.mark.parametrize("impact", IMPACTS)
def test_a_risks_draws_quantiles_and_mean_are_those_of_its_definition(impact):
    law, rng = mcdoc.risk(0.3, impact), np.random.default_rng(1)
    impacts = mcdoc.simulate(lambda x, z: x + 0 * z, [impact, Z], draws=20_000, rng=2)
    by_hand = impacts.table["value"].to_numpy() * (rng.random(20_000) < 0.3)
    mapped = law.ppf((np.arange(20_000) + 0.5) / 20_000)
    assert (np.diff(mapped) >= 0).all()
    for x in law.rvs(20_000, rng), mapped:
        assert stats.ks_2samp(x, by_hand).pvalue > 1e-4
    assert abs(law.mean() - by_hand.mean()) < 4 * stats.sem(by_hand)
    assert abs(law.cdf(0) - np.mean(by_hand <= 0)) < 4 * mcdoc.standard_error(
        0.5, 20_000
    )


@pytest.mark.parametrize("design", ["independent", "antithetic", "sobol", "auto"])
def test_they_work_with_every_design_correlated_and_on_workers(design):
    laws = {
        "a": mcdoc.risk(0.2, mcdoc.pert(1, 2, 9, shape=2)),
        "b": mcdoc.from_quantiles({0.1: 20, 0.5: 90, 0.9: 100}),
        "never": mcdoc.risk(0, 5),
        "always": mcdoc.risk(1, 5),
    }
    inputs = pickle.loads(pickle.dumps(mcdoc.Correlated(laws, {("a", "b"): 0.4})))
    run = {"draws": 2**14, "design": design, "rng": 1}

    def total(**x):
        return sum(x.values())

    found = mcdoc.expectation(total, inputs, **run)
    low, high = found.interval(0.9999)
    assert low < 0.2 * 3.5 + laws["b"].mean() + 5 < high
    assert found == mcdoc.expectation(total, inputs, **run, workers=2)


def test_a_correlation_between_risks_is_met():
    laws = {"a": mcdoc.risk(0.1, stats.expon()), "b": mcdoc.risk(0.3, 7)}
    a, b = mcdoc.Correlated(laws, {("a", "b"): 0.4})(np.random.default_rng(1), 10**5)
    assert stats.spearmanr(a, b).statistic == pytest.approx(0.4, abs=0.015)  # 4 SE


def test_a_search_and_a_proposal_reach_a_risks_far_tail():
    law, exact = mcdoc.risk(0.01, stats.expon()), 0.01 * np.exp(-15)
    assert agrees(
        mcdoc.rare_probability(lambda x: 15 - x, law, draws=3e4, rng=1), exact
    )
    wide, run = mcdoc.risk(0.9, stats.expon(scale=15)), {"draws": 10**4, "rng": 1}
    assert agrees(mcdoc.importance(lambda x: x > 15, law, wide, **run), exact)
    assert agrees(mcdoc.importance(lambda x: x < 1, law, wide, **run), law.cdf(1))
    with pytest.raises(ValueError, match="same variables"):
        mcdoc.importance(lambda x: x < 1, law, stats.expon(), **run)
    with pytest.raises(ValueError, match="support ends inside"):
        mcdoc.importance(lambda x: x < 1, law, mcdoc.risk(1, stats.expon()), **run)


@pytest.mark.parametrize(
    "law", [mcdoc.risk(0.001, stats.expon()), mcdoc.risk(0.5, stats.bernoulli(0.002))]
)
def test_a_rare_risk_is_named_by_a_short_run(law):
    run = mcdoc.expectation(lambda z, fire: z + 1e3 * fire, [Z, law], draws=1000, rng=1)
    assert "'fire' has a rare outcome" in str(run) and "10,000 draws" in str(run)


def test_a_risk_pickles_alike_after_use():
    before = pickle.dumps(law := mcdoc.risk(0.3, 5))
    assert law.ppf(0.8) == 5 and pickle.dumps(law) == before


@pytest.mark.parametrize(
    "quantiles",
    [
        {0.1: 80, 0.9: 200},
        {0.1: 80, 0.5: 100, 0.9: 200},
        {0.1: 20, 0.5: 90, 0.9: 100},
        {0.9: 3, 0.5: 0, 0.1: -3},
        {0.1: 0.1, 0.5: 0.2, 0.9: 0.3000001},
    ],
)
def test_the_stated_quantiles_are_met_exactly(quantiles):
    law = mcdoc.from_quantiles(quantiles)
    assert law.ppf([*quantiles]) == pytest.approx([*quantiles.values()], abs=1e-7)
    assert stats.kstest(law.rvs(2000, random_state=1), law.cdf).pvalue > 1e-4
    assert law.mean() == pytest.approx(law.expect(), rel=1e-5, abs=1e-9)


@given(
    st.lists(st.integers(1, 99), min_size=3, max_size=3, unique=True),
    st.lists(st.floats(0.2, 5), min_size=2, max_size=2),
    st.floats(-100, 100),
)
def test_any_three_quantiles_are_met_or_refused(percents, gaps, start):
    p, x = np.sort(percents) / 100, start + np.cumsum([0, *gaps])
    try:
        law = mcdoc.from_quantiles(dict(zip(p, x, strict=True)))
    except ValueError as error:
        assert "too skewed" in str(error)
    else:
        assert law.ppf(p) == pytest.approx(x, abs=1e-5)


def test_two_quantiles_of_a_normal_and_of_a_constant():
    normal = mcdoc.from_quantiles({0.025: -1.959963985, 0.5: 0}, family="normal")
    assert (normal.mean(), normal.std()) == pytest.approx((0, 1), abs=1e-9)
    assert mcdoc.from_quantiles({0.1: 7, 0.9: 7}).mean() == 7


@pytest.mark.parametrize("shape", [0, 2.5, 4, 10])
def test_perts_shape_is_the_weight_of_its_mode(shape):
    law = mcdoc.pert(10, 12, 20, shape=shape)
    assert law.mean() == pytest.approx((30 + 12 * shape) / (shape + 2))
    assert law.pdf(12) >= law.pdf([11.99, 12.01]).max() - 1e-12


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mcdoc.risk(30, 5), "For 30%, write 0.3"),
        (lambda: mcdoc.risk(stats.norm(), 0.3), "chance must be one plain number"),
        (lambda: mcdoc.risk(0.3, stats.norm([1, 2])), "one number per draw"),
        (lambda: mcdoc.risk(0.3, stats.norm), "whole family"),
        (lambda: mcdoc.risk(0.3, stats.norm(np.nan)), "Is it missing"),
        (lambda: mcdoc.pert(1, 2, 3, shape=-1), "negative"),
        (lambda: mcdoc.from_quantiles({10: 80, 90: 200}), "For 10%, write 0.1"),
        (lambda: mcdoc.from_quantiles({0.1: 200, 0.9: 80}), "P10 is the low end"),
        (lambda: mcdoc.from_quantiles({0.1: 0, 0.9: 80}), 'family="normal"'),
        (lambda: mcdoc.from_quantiles({0.1: 0, 0.5: 1, 0.9: 8}, "normal"), "skewed"),
        (lambda: mcdoc.from_quantiles([80, 200]), "two or three"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


@pytest.mark.parametrize(
    ("row", "shown"),
    [("30%,9", "'30%'"), ('0.3,"£1,200"', "'£1,200'"), (",9", "nan"), ("0.3,", "nan")],
)
@pytest.mark.parametrize("dtype", [None, "string"])
def test_a_registers_bad_cell_is_shown_and_not_its_neighbours(row, shown, dtype):
    table = pd.read_csv(io.StringIO(f"chance,cost\n0.2,5\n{row}"), dtype=dtype)
    shown = "<NA>" if dtype and shown == "nan" else shown
    for make in (
        mcdoc.risk,
        lambda p, x: mcdoc.risk(p, mcdoc.pert(0, x, 99)),
        lambda p, x: mcdoc.risk(p, mcdoc.from_quantiles({0.1: 1, 0.9: x})),
    ):
        with pytest.raises(ValueError, match=f"plain number, got {shown}.*0.3 for 30%"):
            [make(*cells) for cells in table.itertuples(index=False)]


@pytest.mark.parametrize("percent", range(1, 100, 7))
def test_a_quantile_at_the_edge_of_a_step_is_the_lower_value(percent):
    chance = percent / 100
    assert mcdoc.risk(chance, 40).ppf([(100 - percent) / 100, 1]).tolist() == [0, 40]
    assert mcdoc.risk(chance, -40).ppf([0, chance, 1]).tolist() == [-40, -40, 0]
    assert np.isnan(mcdoc.risk(chance, 40).ppf([-0.1, 80])).all()
