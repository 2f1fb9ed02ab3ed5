"""The printed effective sample size must agree with the printed interval."""

import re

import numpy as np
import pytest
from scipy import signal, stats

import mcdoc

NOISE = np.random.default_rng(1).normal(size=4000)
GROUPS = np.arange(4000) // 800


def averaged(**options):
    return lambda f: mcdoc.expectation(f, stats.norm(), draws=8192, rng=1, **options)


def clusters(f):
    return mcdoc.summarise(f(NOISE + GROUPS / 4), cluster=GROUPS)


def chain(f):
    return mcdoc.summarise(f(signal.lfilter([0.5], [1, -0.9], NOISE)), correlated=True)


WAYS = {
    "pairs": averaged(design="antithetic"),
    "sobol": averaged(design="sobol"),
    "auto": averaged(design="auto"),
    "control": averaged(control=(lambda z: z, 0)),
    "clusters": clusters,
    "chain": chain,
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("function", [lambda z: np.sin(z + 1), lambda z: z > 0.3])
def test_that_many_independent_draws_give_as_wide_an_interval(way, function):
    run = WAYS[way](function)
    draws = int(
        re.search(r"effective sample size about ([\d,]+)", str(run))[1].replace(",", "")
    )
    if isinstance(run, mcdoc.Proportion):
        plain = mcdoc.Proportion(round(run.estimate * draws), draws)
    else:
        plain = mcdoc.Mean(run.estimate, run.variance, draws)
    # Rounding to one digit can move the draws by a third, and the width by a sixth.
    assert np.ptp(plain.interval()) == pytest.approx(np.ptp(run.interval()), rel=0.2)


def test_an_unbounded_interval_claims_no_worth():
    run = WAYS["pairs"](lambda z: np.exp(5 * z))
    assert run.interval().high == np.inf and "worth" not in str(run)
