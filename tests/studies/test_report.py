import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import mcdoc


def summary(value, mcse, low=np.nan, high=np.nan, failed=0):
    names = {"method": "a", "measure": "bias", "failed": failed}
    return pd.DataFrame(
        [names | {"value": value, "mcse": mcse, "low": low, "high": high}]
    )


@pytest.mark.parametrize(
    ("row", "text"),
    [
        ((0.94612, 0.00714), "0.9461 (0.0071)"),
        ((0.5, 0.0996), "0.50 (0.10)"),
        ((-0.00001, 0.02), "0.000 (0.020)"),
        ((12345.6, 234), "12350 (230)"),
        ((3.21e-12, 4.5e-13), "32.1e-13 (4.5e-13)"),
        ((1, 0, 0.9963, 1), "1.00000 (0.00000)"),
        ((0, 0, 0, 0), "0"),
        ((2.5, np.nan), "2.5"),
        ((np.nan, np.nan), ""),
    ],
)
def test_a_value_stops_where_its_error_does(row, text):
    assert mcdoc.report(summary(*row)).to_dict("records") == [
        {"method": "a", "Bias": text}
    ]


def test_failures_are_shown_and_a_raw_table_is_refused():
    assert mcdoc.report(summary(1, 0.1, failed=1200))["Failed"].item() == "1,200"
    with pytest.raises(TypeError, match="performance returns"):
        mcdoc.report(pd.DataFrame({"estimate": [1]}))


@pytest.mark.parametrize("kind", ["float64", "float32"])  # the second is Stata's
def test_a_factor_is_written_as_it_was_typed(kind):
    found = pd.concat([summary(1, 0.1)] * 4)
    found.insert(0, "rho", np.array([0, 0.1 * 3, 0.8, np.nan], kind))
    assert list(mcdoc.report(found)["rho"]) == ["0", "0.3", "0.8", ""]


def test_72_scenarios_are_all_drawn_and_no_text_overlaps():
    def fit(rng, **factors):
        return [{"method": m, "estimate": rng.normal()} for m in "ab"]

    grid = {"n": [10, 50, 200], "law": list("wxyz"), "rho": [0, 0.5, 0.9], "k": [1, 2]}
    found = mcdoc.performance(
        mcdoc.study(fit, grid, repeats=3, rng=1), truth=0, by=list(grid)
    )
    assert mcdoc.report(found).shape == (144, 8)
    ax = mcdoc.plot.performance(found, "bias", nominal=0)
    values = found.query("measure == 'bias' and method == 'a'")["value"]
    np.testing.assert_array_equal(ax.lines[0].get_ydata()[::2], values)
    plt.gcf().canvas.draw()
    boxes = [x.get_window_extent() for x in [*ax.texts, *ax.get_yticklabels()]]
    assert len(ax.texts) == 4 and all(box.count_overlaps(boxes) == 1 for box in boxes)


def test_an_open_interval_is_marked():
    found = summary(1, 0.1, 0.8, np.inf)
    assert mcdoc.report(found)["Bias"].item() == "1.00 (0.10)†"
    assert mcdoc.report(found, across="method")["a"].item() == "1.00 (0.10)†"


@pytest.fixture(scope="module")
def fits():
    def fit(rng, rho):
        x = rng.uniform(-1, 1)
        spreads = {"usual": 1, "HC3": 0.1, "boot_t": 3}
        return [{"method": m, "estimate": x * s, "se": 1} for m, s in spreads.items()]

    return mcdoc.study(fit, {"rho": [0.8, 0.25]}, repeats=100, rng=1)


def test_methods_go_across_in_the_tables_order_with_each_blocks_decimals(fits):
    found = mcdoc.performance(fits, truth=0).query("measure in ['bias', 'coverage']")
    table = mcdoc.report(found, across="method")
    assert list(table) == ["Measure", "rho", "usual", "HC3", "boot_t"]
    cells = table.set_index(["Measure", "rho"])
    for row in found.itertuples():
        decimals = {"bias": 4, "coverage": 3}[row.measure]
        text = f"{row.value:.{decimals}f} ({row.mcse:.{decimals}f})"
        assert cells.loc[(row.measure.title(), str(row.rho)), row.method] == text
    renamed = found.replace({"method": {"HC3": "robust"}})
    assert list(mcdoc.report(renamed, "method"))[2:] == ["robust", "boot_t", "usual"]


def test_a_factor_goes_across_with_gaps_and_failures(fits):
    found = mcdoc.performance(fits.iloc[1:], truth=0).query("measure == 'bias'")
    table = mcdoc.report(found.iloc[1:], across="rho").set_index(["Measure", "method"])
    assert list(table) == ["rho = 0.8", "rho = 0.25"]
    assert table.loc[("Bias", "HC3"), "rho = 0.25"] == ""
    assert list(table.loc["Failed", "usual"]) == ["1", "0"]
    with pytest.raises(ValueError, match="across must be one of 'rho', 'method'"):
        mcdoc.report(found, across="n")


def test_rounding_noise_does_not_set_a_blocks_decimals():
    found = pd.concat([summary(0.5, 0.1), summary(1e-17, 1e-18).assign(method="b")])
    assert list(mcdoc.report(found, "method").iloc[0, 1:]) == [
        "0.50 (0.10)",
        "0.00 (0.00)",
    ]
