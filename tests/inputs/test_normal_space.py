import numpy as np
import pytest
from scipy import stats

from mcdoc.inputs.normal_space import NormalSpace


def test_both_tails_stay_accurate_far_out():
    z = np.array([-30, -9, 0, 9, 30.0])
    (x,) = NormalSpace(stats.lognorm(0.1, scale=300), "")(z[:, None])
    assert x == pytest.approx(300 * np.exp(0.1 * z), rel=1e-9)


def test_a_law_with_no_accurate_upper_tail_gives_its_furthest_count():
    (counts,) = NormalSpace(stats.poisson(2), "")(np.array([[8.0], [12.0]]))
    assert 20 < counts[0] <= counts[1] < 50
