import numpy as np
import pytest

import mcdoc


@pytest.mark.parametrize(
    ("hits", "draws", "first_line"),
    [
        (50_000, 100_000, "0.5000 (95% interval 0.4969 to 0.5031)"),
        (0, 1000, "below 0.0037 (95% interval 0 to 0.0037)"),
        (1000, 1000, "above 0.9963 (95% interval 0.9963 to 1)"),
        (3, 10**12, "3.0e-12 (95% interval 6e-13 to 8.8e-12)"),
        (317_310_000, 10**9, "0.317310 (95% interval 0.317281 to 0.317339)"),
    ],
)
def test_a_proportion_prints_the_digits_that_it_supports(hits, draws, first_line):
    lines = str(mcdoc.Proportion(hits, draws)).splitlines()
    assert lines[0] == first_line
    assert lines[1].endswith("coverage guaranteed")


def test_a_proportion_built_by_hand():
    result = mcdoc.Proportion(hits=np.int32(23), draws=1e3)
    assert (result.estimate, result.resolution) == (0.023, 0.001)
    assert result.se == pytest.approx(np.repeat([1, 0], [23, 977]).std() / 1000**0.5)
    assert result.interval(0.9, "wilson") == mcdoc.interval(
        23, 1000, level=0.9, method="wilson"
    )
    with pytest.raises(ValueError, match="swapped"):
        mcdoc.Proportion(1000, 23)


def test_a_mean_says_what_it_cannot_promise():
    assert "approximate" in str(mcdoc.Mean(1.0, 2.0, 100))
    assert "cannot be estimated" in str(mcdoc.Mean(0.0, 0.0, 100))


def test_a_quantile_has_the_textbook_ranks():
    values = np.arange(1.0, 101)
    assert mcdoc.Quantile(0.5, values).interval() == (40, 61)
    assert mcdoc.Quantile(0.07, values).estimate == 7
    assert mcdoc.Quantile(0.999, values).interval().high == np.inf
    assert "inf" in str(mcdoc.Quantile(0.999, values))
