import matplotlib.pyplot as plt
import numpy as np
import pytest

import mcdoc


def drawn(n):
    found = mcdoc.sample_size(
        lambda rng, n: rng.normal(0.25 * n**0.5) > 1.96, n, repeats=1000, rng=1
    )
    ax = mcdoc.plot.power(found)
    plt.close(ax.figure)
    return found, ax


def test_it_shows_the_points_the_curve_its_band_and_the_answer():
    found, ax = drawn((3, 2000))
    (points, band), (target, curve, answer) = ax.collections, ax.lines
    tried = {(n, hits / trials) for n, hits, trials in found.tally}
    assert {tuple(point) for point in points.get_offsets().tolist()} <= tried
    sizes, powers = curve.get_data()
    assert sizes[powers >= 0.8][0] == found.estimate == answer.get_xdata()[0]
    assert band.get_paths()[0].contains_point((found.estimate, target.get_ydata()[0]))
    (span,) = ax.patches
    assert tuple(span.get_bbox().intervalx) == found.interval()


@pytest.mark.parametrize("n", [(3, 30), (500, 900)])
def test_an_answer_outside_the_range_shows_the_whole_range_and_no_curve(n):
    found, ax = drawn(n)
    (points,) = ax.collections
    assert np.array_equal(points.get_offsets()[:, 0], found.tally[:, 0])


def test_another_result_is_refused():
    with pytest.raises(TypeError, match=r"from mcdoc\.sample_size"):
        mcdoc.plot.power(mcdoc.Proportion(8, 10))
