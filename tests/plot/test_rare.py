import matplotlib.pyplot as plt
import pytest
from scipy import stats

import mcdoc


@pytest.mark.parametrize("margin", [lambda x: 4 - x, lambda x: -x, lambda x: 1 + x**2])
def test_every_level_is_drawn_with_the_estimate_if_there_is_one(margin):
    result = mcdoc.rare_probability(margin, stats.norm(), draws=5_000, rng=1)
    figure, ax = plt.subplots()
    assert mcdoc.plot.levels(result, ax=ax) is ax
    figure.canvas.draw()
    lines = {line.get_label(): line.get_xydata().tolist() for line in ax.lines}
    assert lines["Levels of the search"] == list(map(list, result.levels))
    assert lines.get("Estimate") == (
        [[0, result.estimate]] if result.estimate else None
    )


def test_another_result_is_refused():
    with pytest.raises(TypeError, match="must come from"):
        mcdoc.plot.levels(mcdoc.Proportion(3, 10))
