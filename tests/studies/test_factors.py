"""Which columns `performance` takes for factors and for results, and when it asks."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mcdoc


def fit(rng, **factors):
    if (x := rng.normal()) > 1.5:
        raise RuntimeError
    return [{"method": m, "estimate": x + i, "se": 1} for i, m in enumerate("ab")]


def study(grid, repeats=60):
    return mcdoc.study(fit, grid, repeats=repeats, rng=1)


def through_csv(table):
    return pd.read_csv(io.StringIO(table.to_csv()))


def same(a, b):
    pd.testing.assert_frame_equal(a, b, check_dtype=False)


@pytest.mark.parametrize(
    "handle",
    [
        lambda t: t,
        lambda t: t[t["replicate"] < 30],
        lambda t: pd.concat([t[t["n"] == 9], t[t["n"] == 5]]),
        lambda t: t[(t["replicate"] < 30) == (t["n"] == 5)],  # unique without n
        lambda t: t.drop(columns="replicate").iloc[6:],
    ],
)
def test_a_study_names_its_factors_and_a_file_is_asked_for_them(handle):
    table = handle(study({"n": [5, 9], "sd": 1}))
    expected = mcdoc.performance(table, truth=0, by="n")
    same(mcdoc.performance(table, truth=0), expected)
    same(mcdoc.performance(through_csv(table), truth=0, by="n"), expected)
    assert expected["failed"].all()
    with pytest.raises(ValueError, match=r"'n'.*by="):
        mcdoc.performance(through_csv(table), truth=0)


def test_a_factor_left_out_of_by_is_not_pooled():
    with pytest.raises(ValueError, match=r"'sd'.*by="):
        mcdoc.performance(study({"n": [5, 9], "sd": [1, 2]}), truth=0, by="n")


def test_factors_called_low_and_high_are_never_limits():
    table = study([{"n": n, "low": -n, "high": n} for n in (5, 9)])
    expected = mcdoc.performance(table.drop(columns=["low", "high"]), truth=0)
    same(mcdoc.performance(table, truth=0, by="n"), expected)
    with pytest.raises(ValueError, match="Rename the factor 'low'"):
        mcdoc.performance(table, truth=0)
    with pytest.raises(ValueError, match=r"never vary.*low=None"):
        mcdoc.performance(through_csv(table), truth=0, by="n")
    same(mcdoc.performance(through_csv(table), truth=0, by="n", low=None), expected)
    one = table.query("n == 5 and method == 'b'")
    _, misses = mcdoc.plot.zip_plot(one, truth=0).collections
    assert len(misses.get_segments()) == (one["estimate"].abs() > 1.96).sum() > 0


@pytest.mark.parametrize("levels", [[0.01], [0.01, 0.5]])
def test_a_factor_called_p_is_never_a_p_value(levels):
    table = study({"p": levels})
    renamed = table.rename(columns={"p": "q"})
    expected = mcdoc.performance(renamed, truth=0, by="q")["value"]
    for found in [
        mcdoc.performance(table, truth=0),
        mcdoc.performance(through_csv(table), truth=0, by="p"),
    ]:
        np.testing.assert_allclose(found["value"], expected)
    for saved in (table, table.drop(columns="replicate")):
        with pytest.raises(ValueError, match=r"by=|p=None"):
            mcdoc.performance(through_csv(saved), truth=0)
    with pytest.raises(ValueError, match=r"by=|p=None"):
        mcdoc.performance(table, truth=0, p="p")


@pytest.fixture
def fits():
    x = np.random.default_rng(1).normal(3, size=(200, 4))
    return pd.DataFrame({"estimate": x.mean(axis=1), "se": x.std(axis=1, ddof=1) / 2})


@pytest.mark.parametrize("above", [3.18, np.inf])
def test_limits_are_asked_about_under_any_name(fits, above):
    fits["unten"] = fits["estimate"] - 3.18 * fits["se"]
    fits["oben"] = fits["estimate"] + above * fits["se"]
    for call in (mcdoc.performance, mcdoc.plot.zip_plot):
        with pytest.raises(ValueError, match="low='unten' and high='oben'"):
            call(fits, truth=3)
    expected = mcdoc.performance(fits[["estimate", "se"]], truth=3)
    same(mcdoc.performance(fits, truth=3, low=None), expected)


@pytest.mark.parametrize("scale", [1, 0.01])
def test_with_no_standard_error_an_unread_column_is_named(fits, scale, caplog):
    fits["Fehler"] = fits.pop("se") * scale
    mcdoc.performance(fits, truth=3, se=None)
    mcdoc.performance(fits.assign(Fehler=3, loglik=-1.5), truth=3)
    assert not caplog.text
    assert "coverage" not in {*mcdoc.performance(fits, truth=3)["measure"]}
    assert "['Fehler'] were not used" in caplog.text


def test_the_summary_says_which_column_had_which_role(fits):
    table = fits.rename(columns={"estimate": "b"}).assign(mu=3, steps=7)
    found = mcdoc.performance(table, estimate="b", truth="mu")
    assert found.attrs["read"] == {"estimate": "b", "se": "se", "truth": "mu"}
    assert found.attrs["unread"] == ["steps"]


def test_other_outputs_are_left_alone(fits, caplog):
    rng = np.random.default_rng(2)
    table = fits.reset_index(names="replicate").assign(
        seconds=rng.random(200), steps=rng.integers(9, 12, 200), df=3, converged=True
    )
    same(mcdoc.performance(table, truth=3), mcdoc.performance(fits, truth=3))
    assert not caplog.text


def t_tests(rows, effect=0, alternative="two-sided"):
    x = np.random.default_rng(1).normal(effect, size=(rows, 5))
    fits = pd.DataFrame({"estimate": x.mean(axis=1), "se": stats.sem(x, axis=1)})
    return fits, stats.ttest_1samp(x, 0, axis=1, alternative=alternative).pvalue


@pytest.mark.parametrize("name", ["reject", "pvalue", "Pr(>|t|)", "sig"])
@pytest.mark.parametrize("role", ["p", "reject"])
@pytest.mark.parametrize("case", [(0, "two-sided"), (0, "greater"), (2, "two-sided")])
def test_an_unread_test_is_asked_about_under_any_name(name, role, case):
    fits, p = t_tests(1000, *case)
    table = fits.assign(**{name: p if role == "p" else p <= 0.05})
    table.loc[0, "estimate"] = table.loc[1, "se"] = np.nan
    with pytest.raises(ValueError, match=re.escape(f"pass {role}={name!r}")):
        mcdoc.performance(table, truth=0)
    found = mcdoc.performance(table, truth=0, **{role: name}).set_index("measure")
    assert found.loc["power", "value"] == np.sum(p[2:] <= 0.05) / 1000
    mcdoc.performance(table, truth=0, p=None, replicate=None)


@pytest.mark.parametrize("name", ["reject", "pvalue", "p.value"])
def test_a_short_table_is_asked_about_a_column_named_like_a_test(name):
    fits, _ = t_tests(5, effect=9)
    with pytest.raises(ValueError, match="may hold a test"):
        mcdoc.performance(fits.assign(**{name: [0, 1, 1, 1, 1]}), truth=0)


def test_outputs_that_are_no_other_test_raise_no_question(caplog):
    fits, _ = t_tests(1000)
    z, rng = fits["estimate"] / fits["se"], np.random.default_rng(2)
    table = fits.reset_index(names="replicate").assign(
        pvalue=2 * stats.norm.sf(abs(z)),  # the same test as the intervals make
        z=z,
        covered=abs(z) < 2,
        r_squared=z**2 / (z**2 + 4),
        converged=rng.random(1000) < 0.9,
        seconds=rng.exponential(0.05, 1000),
    )
    same(mcdoc.performance(table, truth=0), mcdoc.performance(fits, truth=0))
    assert not caplog.text
