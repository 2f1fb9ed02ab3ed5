import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mcdoc


@pytest.fixture
def table():
    rng = np.random.default_rng(1)
    shared = rng.normal(0.5, 0.2, 200)
    return pd.DataFrame(
        {
            "replicate": np.tile(np.arange(200), 2),
            "method": np.repeat(["a", "b"], 200),
            "estimate": np.concatenate([shared, shared + rng.normal(0.05, 0.1, 200)]),
            "se": rng.uniform(0.15, 0.25, 400),
        }
    )


def summary(table, **options):
    return mcdoc.performance(table, **{"truth": 0.5} | options).set_index(
        ["method", "measure"]
    )


def test_the_ten_measures_agree_with_r(table, r, tmp_path):
    table.to_csv(tmp_path / "fits.csv")
    printed = r("""
        d <- read.csv("fits.csv"); a <- d$estimate[d$method == "a"]
        b <- d$estimate[d$method == "b"]; s <- d$se[d$method == "b"]
        n <- length(b); t <- 0.5; z <- qnorm(0.975); e <- sd(b); g <- sqrt(mean(s^2))
        average <- function(x) c(mean(x), sd(x) / sqrt(n))
        share <- function(x) c(mean(x), sqrt(mean(x) * (1 - mean(x)) / n))
        cat(format(digits = 15, c(
          average(b - t), average((b - t) / t),
          e, e / sqrt(2 * (n - 1)), average((b - t)^2),
          100 * (var(a) / e^2 - 1),
          200 * var(a) / e^2 * sqrt((1 - cor(a, b)^2) / (n - 1)),
          g, sqrt(var(s^2) / (4 * n * g^2)),
          100 * (g / e - 1),
          100 * g / e * sqrt(var(s^2) / (4 * n * g^4) + 1 / (2 * (n - 1))),
          share(abs(b - t) <= z * s), share(abs(b - mean(b)) <= z * s),
          share(abs(b) >= z * s))))
    """)
    ours = summary(table, reference="a").loc["b", ["value", "mcse"]]
    np.testing.assert_allclose(
        ours.to_numpy().ravel(), np.array(printed.split(), float), rtol=1e-9
    )


def test_methods_are_paired_by_replicate_and_not_by_position(table):
    whole = summary(table, reference="a")
    pd.testing.assert_frame_equal(
        summary(table.sample(frac=1, random_state=1), reference="a"), whole
    )
    short = summary(table.drop(index=0), reference="a")
    gain = ("b", "relative_precision")
    assert short.loc[gain, "mcse"] == pytest.approx(whole.loc[gain, "mcse"], rel=0.02)
    assert list(short.loc[("a", "bias"), ["used", "failed"]]) == [199, 1]


def test_a_fit_with_no_standard_error_has_failed():
    fits = pd.DataFrame({"estimate": [0.5, 1, 1.5, 2, 9], "se": [1, 1, 1, 1, None]})
    bias = summary(fits, truth=1).loc[("all", "bias")]
    assert list(bias[["used", "failed", "value"]]) == [4, 1, 0.25]
    assert bias["mcse"] == pytest.approx(0.3227486122)


def test_it_gives_the_measures_that_the_columns_allow(table):
    bare = table.drop(columns="se")
    assert set(summary(bare, truth=0).loc["a"].index) == {"bias", "empirical_se", "mse"}
    limits = summary(bare.assign(lo=0.5, hi=np.inf), low="lo", high="hi")
    assert limits.loc[("a", "coverage"), "value"] == 1  # the ends are included
    only_a = summary(table.assign(se=table["se"].where(table["method"] == "a")))
    assert only_a.loc[("b", "bias"), "used"] == 200
    assert "coverage" not in only_a.loc["b"].index


def test_each_cell_of_a_ragged_grid_has_its_own_truth():
    cells = [{"mu": 1, "n": 5}, {"mu": 1, "n": 9}, {"mu": 7, "n": 5}]
    table = mcdoc.study(
        lambda rng, mu, n: {"estimate": rng.normal(mu)}, cells, repeats=99, rng=1
    )
    bias = mcdoc.performance(table, truth="mu", by=["mu", "n"]).query(
        "measure == 'bias'"
    )
    assert bias[["mu", "n"]].to_dict("records") == cells
    assert (abs(bias["value"]) < 4 * bias["mcse"]).all()


@pytest.mark.parametrize("sizes", [[0], [0, 5]])
def test_when_all_fail_there_is_no_value_and_the_cause_is_named(sizes, caplog):
    def fit(rng, n):
        return [{"method": m, "estimate": rng.random() / n, "se": 1} for m in "ab"]

    table = mcdoc.study(fit, {"n": sizes}, repeats=20, rng=1)
    caplog.clear()
    failed = mcdoc.performance(table, truth=0, by="n", reference="a").query("n == 0")
    assert failed["value"].isna().all() and (failed["failed"] == 20).all()
    assert failed.query("measure == 'power'")[["low", "high"]].iloc[0].tolist() == [
        0,
        1,
    ]
    assert "ZeroDivisionError" in caplog.text


@pytest.mark.parametrize("by", [[], ["parameter"]])
def test_failures_cannot_flatter_any_method(by):
    se = stats.norm.isf(0.04) / stats.norm.isf(0.025)  # the true coverage is 92%

    def fit(rng):
        if abs(b := rng.normal()) > stats.norm.isf(0.015):
            raise RuntimeError
        return [
            {"method": m, "parameter": "slope", "estimate": b, "se": se} for m in "ab"
        ]

    table = mcdoc.study(fit, {}, repeats=5000, rng=1)
    found = mcdoc.performance(table, truth=0, by=by).query("measure == 'coverage'")
    assert list(found["method"]) == ["a", "b"]
    for row in found.itertuples():
        assert row.failed == table.attrs["failed"] == 5000 - row.used
        assert abs(row.value - 0.92 / 0.97) < 4 * row.mcse
        hits = round(row.value * row.used)
        assert row.low == pytest.approx(stats.binomtest(hits, 5000).proportion_ci().low)
        assert row.high == pytest.approx(
            stats.binomtest(hits + row.failed, 5000).proportion_ci().high
        )


def test_tables_as_other_programs_save_them(table, tmp_path):
    expected = summary(table).to_numpy()
    table.astype({"method": "category"}).to_stata(tmp_path / "fits.dta")
    blank_lines = table.reindex([*range(-2, 402)])
    for saved in [
        pd.read_stata(tmp_path / "fits.dta"),
        blank_lines,
        table.convert_dtypes(),
    ]:
        np.testing.assert_allclose(summary(saved).to_numpy(), expected)


@pytest.mark.parametrize(
    ("spoil", "options", "message"),
    [
        (None, {"estimate": "estimat"}, "got 'estimat'. Did you mean 'estimate'"),
        (None, {"se": "stderr"}, "se must be one of the table's columns .* 'stderr'"),
        (None, {"truth": "mu"}, "truth .* got 'mu'"),
        (None, {"by": "size"}, "by .* got 'size'"),
        (None, {"low": "se"}, "both low and high"),
        (None, {"reference": "c"}, "methods 'a', 'b'; got 'c'"),
        (None, {"level": 95}, "write 0.95"),
        (lambda t: t.rename(columns={"se": "SE"}), {}, "Did you mean 'SE'"),
        (lambda t: t.assign(se="."), {}, "'se' must be numeric, got '.'"),
        (lambda t: t.assign(se=-1), {}, "'se' is negative"),
        (lambda t: t.rename(columns={"method": "n"}), {}, "differ in .*'n'.* by="),
        (lambda t: pd.concat([t, t]), {}, "Drop the copies"),
        (lambda t: t.rename(columns={"se": "std.error"}), {}, "'std.error'; got 'se'"),
        (
            lambda t: t.set_axis(["i", "dgm", "estimate", "se"], axis=1),
            {},
            "'dgm' splits",
        ),
        (lambda t: t.assign(method=["A ", *t["method"][1:]]), {}, "both 'a' and 'A '"),
        (lambda t: "fits.csv", {}, "read_csv"),
    ],
)
def test_slips_are_named(table, spoil, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        summary(spoil(table) if spoil else table, **options)


def test_failures_are_counted_however_the_table_was_handled(tmp_path):
    def fit(rng):
        if (b := rng.normal()) > 1.5:
            raise RuntimeError
        return [{"method": m, "estimate": b, "se": 1} for m in "ab"]

    table = mcdoc.study(fit, {}, repeats=300, rng=1)
    table.astype({"error": object}).fillna({"error": ""}).to_stata(tmp_path / "t.dta")
    for handled in [table[table["method"] == "a"], pd.read_stata(tmp_path / "t.dta")]:
        found = mcdoc.performance(handled, truth=0, by=None)
        assert set(found["failed"]) == {table.attrs["failed"]}


def test_dropped_rows_count_even_with_no_replicate_column(table, caplog):
    short = summary(table.drop(columns="replicate").iloc[30:])
    assert list(short.loc[(["a", "b"], "bias"), "failed"]) == [30, 0]
    ragged = pd.concat([table.assign(n=1), table.assign(n=2).query("method == 'a'")])
    mcdoc.performance(ragged, truth=0, by="n")
    assert "No fit worked for n = 2, method = b" in caplog.text
