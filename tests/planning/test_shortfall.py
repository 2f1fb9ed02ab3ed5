import numpy as np
import pytest
from scipy import stats

import mcdoc


@pytest.mark.parametrize(
    ("nominal", "actual", "power"),
    [(0.95, 0.93, 0.9), (0.95, 0.9, 0.8), (0.05, 0.075, 0.9), (0.5, 0.6, 0.95)],
)
def test_draws_to_detect_has_the_power_from_there_on(nominal, actual, power):
    needed = mcdoc.draws_to_detect(nominal, actual, power=power)
    n = np.arange(int(0.9 * needed), 2 * needed)
    below, above = stats.binom.interval(0.95, n, nominal)
    true_power = stats.binom.cdf(below - 1, n, actual) + stats.binom.sf(
        above, n, actual
    )
    assert true_power[n >= needed].min() >= power
    assert true_power[n < needed].min() < power  # so it is at most 10% too many


def test_draws_to_detect_needs_a_difference():
    with pytest.raises(ValueError, match="must differ"):
        mcdoc.draws_to_detect(0.95, 0.95)
