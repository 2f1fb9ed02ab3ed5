import numpy as np
import pytest
from scipy import stats

from mcdoc.inputs.normal_space import NormalSpace


def test_both_tails_stay_accurate_far_out():
    z = np.array([-30, -9, 0, 9, 30.0])
    (x,) = NormalSpace(stats.lognorm(0.1, scale=300), "")(z[:, None])
    assert x == pytest.approx(300 * np.exp(0.1 * z), rel=1e-9)


def test_a_law_whose_quantiles_fail_far_out_is_mapped_by_its_tail():
    z, law = np.array([0, 7, 9, 12, 25.0]), stats.poisson(2)
    (counts,) = NormalSpace(law, "")(z[:, None])
    assert (law.sf(counts) <= stats.norm.sf(z)).all()
    assert (law.sf(counts - 1) > stats.norm.sf(z)).all()
