import numpy as np
import pytest
from scipy import stats

from mcdoc._dependence import p_value
from mcdoc._engine.sizes import Sizes


@pytest.mark.parametrize("p", [1e-4, 0.01, 0.1, 0.5])
@pytest.mark.parametrize("chunks", [3, 33, 200])
def test_the_p_value_is_never_too_small_too_often(p, chunks):
    sizes = np.diff([Sizes(8, 8, 2**17).start(i) for i in range(chunks + 1)])
    rng = np.random.default_rng(1)
    found = [p_value(rng.binomial(sizes, p), sizes) for _ in range(1000)]
    for alpha in (0.003, 0.05, 0.3):
        assert np.mean(np.less(found, alpha)) < alpha + 3 * (alpha / 1000) ** 0.5


def test_for_large_counts_it_is_pearsons_test():
    hits, sizes = np.array([30_200, 29_800, 30_150, 29_700]), np.full(4, 10**5)
    pearson = stats.chi2_contingency([hits, sizes - hits]).statistic
    assert stats.chi2.isf(p_value(hits, sizes), 4) == pytest.approx(pearson, rel=0.01)
