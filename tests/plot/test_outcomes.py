from itertools import pairwise

import numpy as np
import pytest
from scipy import stats

import mcdoc

X = stats.lognorm(0.5).rvs(400, random_state=1)


@pytest.mark.parametrize("values", [X, X.round(), np.append(X, np.inf)])
@pytest.mark.parametrize("log", [False, True])
def test_the_curve_is_the_share_above_each_value(values, log):
    ax = mcdoc.plot.exceedance(mcdoc.Sample({"$a$": values}), q=0.8, log=log)
    x, chance = ax.lines[0].get_data()
    assert chance == pytest.approx(np.mean(values[:, None] > x, axis=0))
    assert chance[0] == 1 and ax.get_xlabel() == r"\$a\$"
    assert ax.texts[0].xy[0] == np.quantile(values, 0.8, method="inverted_cdf")
    ax.figure.canvas.draw()


def test_the_band_is_exact_and_allows_for_clusters():
    def band(sample):
        x, y = mcdoc.plot.exceedance(sample).collections[0].get_paths()[0].vertices.T
        near = y[abs(x - np.median(X)) < 0.05]
        return near.max() - near.min()

    once, copies = band(mcdoc.Sample(X)), np.repeat(range(400), 9)
    assert once > np.ptp(mcdoc.interval(200, 400))
    assert band(mcdoc.Sample(X[copies], cluster=copies)) == pytest.approx(once, 0.1)


def test_the_tornado_has_the_tables_bars_and_what_is_left():
    inputs = [stats.norm(1), stats.norm(2)]
    sample = mcdoc.simulate(lambda a, b: a * b, inputs, draws=2000, rng=1)
    table, ax = sample.sensitivity(), mcdoc.plot.sensitivity(sample)
    widths = [bar.get_width() for bar in ax.patches]
    assert widths == pytest.approx([*table["share"], table.attrs["interactions"]])
    assert [x.get_text() for x in ax.get_yticklabels()] == ["a", "b", "(interactions)"]
    with pytest.raises(TypeError, match="simulate"):
        mcdoc.plot.sensitivity(X)


def test_a_tornado_of_correlated_inputs_says_that_they_overlap():
    inputs = stats.multivariate_normal(np.zeros(20), 0.5 + np.eye(20))
    sample = mcdoc.simulate(lambda x: x.sum(axis=1), inputs, draws=1000, rng=1)
    ax = mcdoc.plot.sensitivity(sample)
    assert len(ax.patches) == 15 and "15 of 20" in ax.get_xlabel()
    assert "overlap" in ax.get_xlabel()


def test_infinite_values_do_not_push_the_curve_out_of_view():
    ax = mcdoc.plot.exceedance(mcdoc.Sample(np.where(X > 2, np.inf, X)))
    low, high = ax.get_xlim()
    assert low < X.min() and X[X <= 2].max() < high


@pytest.mark.parametrize(("start", "scale"), [(0, 1e7), (-3e9, 1e9), (10, 1e-6)])
def test_values_are_written_in_full_and_do_not_overlap(start, scale):
    ax = mcdoc.plot.exceedance(mcdoc.Sample(start + scale * X))
    ax.figure.canvas.draw()
    labels = ax.get_xticklabels()
    texts = [x.get_text().replace("\N{MINUS SIGN}", "-") for x in labels]
    assert texts == [
        f"{x:,.{len(texts[0].partition('.')[2])}f}" for x in ax.get_xticks()
    ]
    boxes = [x.get_window_extent() for x in labels]
    assert all(a.x1 < b.x0 for a, b in pairwise(boxes))
