"""Run the forecast guide's programs and variations, against independent answers."""

import numpy as np
import pytest
from scipy import stats

from scripts.topics import decisions
from tests.site.guides import assert_near, edited, filled, run, snippet, table_code


@pytest.fixture(scope="module")
def savings():
    return run("forecast")[0]


@pytest.fixture(scope="module")
def ruin():
    """The money runs out if the withdrawals' present value exceeds the savings."""
    logs = np.random.default_rng(2).normal(np.log(1.035), 0.12, (400_000, 29))
    return np.mean(45_000 * (1 + np.exp(-logs.cumsum(axis=1)).sum(axis=1)) >= 10**6)


def test_a_forecast_with_no_spending_is_lognormal():
    names, printed = run("forecast", "", "SAVINGS, SPENDING, AGES = 5, 0, range(10)")
    assert "is 0.0% (95% interval 0.0% to 0.0%)" in printed
    last = stats.lognorm(0.12 * 10**0.5, scale=5 * 1.035**10)
    assert_near(eval(table_code("forecast", "one step"), names), last.ppf(0.05))


def test_the_figures_behind_the_fan(savings):
    rows = "one step", "every step", "every path"
    step, summary, paths = (eval(table_code("forecast", x), savings) for x in rows)
    assert step.estimate == np.sort(paths["wealth[9]"])[499] and len(summary) == 150
    assert paths.shape == (10_000, 30)


def test_both_programs_give_the_probability_of_ruin(savings, ruin):
    decades, _ = run("forecast", "sequence-of-returns")
    assert_near(savings["ruin"], ruin)
    assert_near(decades["sample"].mean(), ruin)
    table = decades["sample"].drivers(decades["runs_out"], lambda s: s.mean())
    assert list(table.index) == ["first", "second", "third"]
    assert table["low"]["first"] > 3 * table["high"]["second"]


@pytest.mark.slow
def test_a_run_too_long_to_keep_is_counted(savings, ruin):
    code = snippet("forecast", "mcdoc.probability")
    found = eval(code.removesuffix(")") + ", rng=1)", savings)
    assert found.draws * 60 > 10**8
    assert found.estimate == pytest.approx(ruin, abs=0.0033)  # 4 standard errors


def test_the_planned_paths_are_those_of_the_binomial_formula(savings, ruin):
    quoted = decisions.forecast(savings)
    draws = eval(filled(snippet("forecast", "draws_needed"), f=quoted), savings)
    formula = ruin * (1 - ruin) * (1.96 / quoted["within"]) ** 2
    assert draws == quoted["needed"] == pytest.approx(formula, rel=0.05)


def test_whether_the_savings_ever_halve_is_more_than_any_one_year_shows():
    entry = snippet("forecast", '"halves"')
    model = edited("forecast", "", "model", "== 0}", f"== 0, {entry}}}")
    sample = run("forecast", "", model)[0]["sample"]
    is_low = sample.table[list(sample["wealth"])] < 500_000
    ever = sample["halves"].mean().estimate
    assert ever == is_low.any(axis=1).mean() > is_low.mean().max()
