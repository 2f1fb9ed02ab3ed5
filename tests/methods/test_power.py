import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from mcdoc.methods import sample_size_interval
from mcdoc.methods.power import power_curve

TALLY = np.array([[50, 210, 300], [60, 380, 500], [66, 330, 400], [72, 171, 200]])


def test_the_curve_and_its_band_are_those_of_a_probit_regression():
    sizes, hits, trials = TALLY.T
    fit = sm.GLM(
        np.c_[hits, trials - hits],
        sm.add_constant(np.sqrt(sizes)),
        sm.families.Binomial(sm.families.links.Probit()),
    ).fit()
    grid, probit, se, scatter = power_curve(TALLY, 0.8)
    theirs = fit.get_prediction(sm.add_constant(np.sqrt(grid)), which="linear")
    assert scatter == 0 and probit == pytest.approx(theirs.predicted, abs=1e-3)
    assert se == pytest.approx(theirs.se, rel=2e-3)
    edges = theirs.predicted, *theirs.conf_int().T[::-1]
    crossings = [grid[edge >= stats.norm.ppf(0.8)][0] for edge in edges]
    assert list(sample_size_interval(TALLY, 0.8)) == crossings


def test_the_interval_takes_in_every_crossing_of_a_clear_saw_tooth():
    sizes = np.arange(25, 51)
    powers = stats.binom.sf(stats.binom.isf(0.05, sizes, 0.2), sizes, 0.4)
    tally = np.c_[sizes, (powers * 2000).round(), np.full(26, 2000)].astype(int)
    estimate, low, high = sample_size_interval(tally, 0.8)
    assert low <= 35 <= estimate <= 38 <= high and powers[sizes == estimate] >= 0.8
