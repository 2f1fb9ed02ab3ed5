import numpy as np
import pytest
from scipy import stats

import mcdoc

RUN = {"inputs": stats.norm(), "draws": 5000, "rng": 1}


@pytest.mark.parametrize(
    "function",
    [
        lambda x: np.log(x) > 0,
        lambda x: np.sqrt(x + 3) < 1,
        lambda x: abs(np.log(x) - 0.5) < 0.25,
        lambda x: np.where(np.log(x) > 0, x, 0),
        lambda x: stats.norm.cdf(np.log(x)) > 0.5,
        lambda x: np.log(np.column_stack([x, x])).max(axis=1) > 0,
        lambda x: np.round(x) / np.round(x) > 0,
    ],
)
def test_an_answer_that_rests_on_a_nan_is_refused(function):
    with pytest.raises(ValueError, match=r'made a NaN.*errstate\(invalid="ignore"\)'):
        mcdoc.expectation(function, **RUN)


def test_a_sampler_that_compares_a_nan_is_refused():
    inputs = mcdoc.sampler(lambda rng: np.log(rng.normal()) > 0)
    with pytest.raises(ValueError, match="inputs made a NaN"):
        mcdoc.probability(lambda hit: hit, inputs, draws=99, rng=1)


def marked(x):
    with np.errstate(invalid="ignore"):
        return np.log(x) > 0


@pytest.mark.parametrize(
    "event",
    [
        marked,
        lambda x: np.where(x > 0, np.log(x), -1) > 0,
        lambda x: (x > 0) & (np.sqrt(x) > 1),
    ],
)
def test_a_nan_that_is_marked_or_discarded_passes(event):
    assert mcdoc.probability(event, **RUN) == mcdoc.probability(lambda x: x > 1, **RUN)
