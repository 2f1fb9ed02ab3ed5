from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import mcdoc

RUN = [mcdoc.Proportion(3, 10), mcdoc.Proportion(45, 100)]
OTHER = [mcdoc.Proportion(5, 10), mcdoc.Proportion(62, 100)]


def replicate(rng, kind):
    if (x := rng.normal()) > 2.5:
        raise ValueError
    return [
        {"method": name, "estimate": x, "se": se}
        for name, se in [("_a", 1), ("$b^$", 0.5)]
    ]


TABLE = mcdoc.study(replicate, {"kind": ["$1 to ^$2", "free"]}, repeats=400, rng=1)
ONE = TABLE.query("kind == 'free'").pipe(lambda rows: rows[rows["method"] != "_a"])
SUMMARY = mcdoc.performance(TABLE, truth=0, by="kind")


@pytest.mark.parametrize(
    "draw",
    [
        lambda ax: mcdoc.plot.running_estimate(RUN, ax=ax),
        lambda ax: mcdoc.plot.running_estimate([RUN, RUN], exact=0.5, ax=ax),
        lambda ax: mcdoc.plot.error([RUN, RUN], 0.3, ax=ax),
        lambda ax: mcdoc.plot.interval_length(0.2, ax=ax),
        lambda ax: mcdoc.plot.standard_error(ax=ax),
        lambda ax: mcdoc.plot.coverage([0.1, 0.2], 30, ax=ax),
        lambda ax: mcdoc.plot.histogram([1, 2, 2], stats.norm().pdf, ax=ax),
        lambda ax: mcdoc.plot.needles(rng=1, ax=ax),
        lambda ax: mcdoc.plot.zip_plot(ONE, truth=0, ax=ax),
        lambda ax: mcdoc.plot.performance(SUMMARY, "coverage", ax=ax),
    ],
)
def test_figures_are_labelled_and_leave_global_state_alone(draw):
    before = dict(plt.rcParams)
    figure, ax = plt.subplots()
    assert draw(ax) is ax
    figure.canvas.draw()
    assert ax.get_xlabel() and ax.get_legend()
    assert dict(plt.rcParams) == before
    assert plt.get_fignums() == [figure.number]


def test_no_planning_curve_is_cut_off():
    for ax, largest in [
        (mcdoc.plot.interval_length(method="wald"), 0.620),
        (mcdoc.plot.standard_error(), 0.158),
    ]:
        assert len(ax.lines) == 9
        assert max(line.get_ydata().max() for line in ax.lines) == pytest.approx(
            largest, abs=5e-4
        )
        assert ax.get_ylim()[1] > largest


def test_needles_cross_at_buffons_rate():
    crossing, _ = mcdoc.plot.needles(10_000, length=1, spacing=2, rng=1).collections
    share = len(crossing.get_segments()) / 10_000
    assert abs(share - 1 / np.pi) < 4 * mcdoc.standard_error(1 / np.pi, 10_000)


def test_the_zip_plot_puts_the_misses_on_top():
    covers, misses = mcdoc.plot.zip_plot(ONE, truth=0).collections
    assert (
        len(misses.get_segments())
        == (abs(ONE["estimate"]) > stats.norm.isf(0.025) / 2).sum()
    )
    assert max(s[0, 1] for s in covers.get_segments()) < min(
        s[0, 1] for s in misses.get_segments()
    )
    with pytest.raises(ValueError, match="one method and one scenario"):
        mcdoc.plot.zip_plot(TABLE, truth=0)


def test_every_method_is_in_the_key():
    _, ax = plt.subplots()
    ax.axvline(0.1)  # a line of the reader's own is no method
    legend = mcdoc.plot.performance(SUMMARY, "bias", ax=ax).get_legend()
    assert {text.get_text() for text in legend.get_texts()} == {"_a", r"\$b^\$"}


def drawn(ax, label):
    """Give the x and y of the line, or the corners of the band, with this label."""
    (artist,) = [x for x in [*ax.lines, *ax.collections] if x.get_label() == label]
    if artist in ax.lines:
        return np.array(artist.get_data(), dtype=float)
    return np.unique(artist.get_paths()[0].vertices, axis=0)


def test_one_run_is_drawn_in_its_own_interval():
    ax = mcdoc.plot.running_estimate(RUN, exact=0.5, level=0.9)
    assert_allclose(drawn(ax, "Estimate"), [[10, 100], [0.3, 0.45]])
    assert_allclose(drawn(ax, "Exact")[1], 0.5)
    corners = [
        (n, limit)
        for k, n in [(3, 10), (45, 100)]
        for limit in stats.binomtest(k, n).proportion_ci(0.9)
    ]
    assert_allclose(drawn(ax, "90% interval"), corners)


def test_many_runs_are_drawn_in_a_band_round_the_truth():
    ax = mcdoc.plot.running_estimate([RUN, OTHER], exact=0.5)
    estimates = [line.get_ydata() for line in ax.lines[:2]]
    assert_allclose(estimates, [[0.3, 0.45], [0.5, 0.62]])
    corners = [(10, 0.2), (10, 0.8), (100, 0.4), (100, 0.6)]  # from binomial tables
    assert_allclose(drawn(ax, "95% band"), corners)


def test_errors_are_drawn_with_their_root_mean_square_and_standard_error():
    ax = mcdoc.plot.error([RUN, OTHER], 0.5)
    errors = [line.get_ydata() for line in ax.lines[:2]]
    assert_allclose(errors, [[0.2, 0.05], [np.nan, 0.12]])  # log axes have no zero
    assert_allclose(drawn(ax, "Root mean square")[1] ** 2, [0.02, 0.00845])
    assert_allclose(drawn(ax, "Standard error"), [[10, 100], [0.025**0.5, 0.05]])
    assert ax.get_xscale() == ax.get_yscale() == "log"


def test_a_histogram_is_a_density_even_when_its_bins_leave_values_out():
    ax = mcdoc.plot.histogram([0.5, 1.5, 2.5, 2.5, 9], np.square, bins=[0, 1, 3])
    heights, edges, _ = ax.patches[0].get_data()
    assert_allclose(heights, [1 / 5, 3 / 5 / 2])
    assert_allclose(edges, [0, 1, 3])
    x, y = drawn(ax, "Exact density")
    assert (x[0], x[-1]) == (0, 3)
    assert_allclose(y, x**2)


def test_neighbouring_curves_differ_in_more_than_colour():
    styles = [line.get_linestyle() for line in mcdoc.plot.standard_error().lines]
    assert all(a != b for a, b in pairwise(styles))
