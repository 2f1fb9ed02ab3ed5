import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy import stats

import mcdoc

RUN = [mcdoc.Proportion(3, 10), mcdoc.Proportion(45, 100)]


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
    legend = mcdoc.plot.performance(SUMMARY, "bias").get_legend()
    assert len(legend.get_texts()) == 2
