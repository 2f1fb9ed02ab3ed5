"""What the checks cost, and that they change nothing."""

import time

import numpy as np
import pytest
from scipy import stats

import mcdoc

Z = stats.norm()
CALLS = {
    "probability": lambda f, x, **k: mcdoc.probability(f, x, draws=3000, **k),
    "convergence": lambda f, x, **k: mcdoc.convergence(f, x, draws=[9, 3000], **k)[-1],
    "expectation": lambda f, x, **k: mcdoc.expectation(f, x, draws=3000, **k),
    "quantile": lambda f, x, **k: mcdoc.quantile(f, x, 0.5, draws=3000, **k),
    "absolute": lambda f, x, **k: mcdoc.probability_within(f, x, abs_error=0.02, **k),
    "relative": lambda f, x, **k: mcdoc.probability_within(f, x, rel_error=0.1, **k),
    "mean": lambda f, x, **k: mcdoc.expectation_within(f, x, abs_error=0.01, **k),
}


class Counted:
    """A sampler and an event that note the rows of each call."""

    def __init__(self, seconds=0):
        self.made, self.evaluated, self.seconds = [], [], seconds

    def sampler(self, rng, size):
        self.made.append(size)
        time.sleep(self.seconds)
        return rng.normal(size=size), rng.random(size) < 0.5

    def event(self, x, *_):
        self.evaluated.append(len(x))
        time.sleep(self.seconds)
        return x > 0


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_without_checks_there_are_no_extra_draws_and_the_result_is_the_same(call):
    model = Counted()
    result = call(model.event, model.sampler, rng=1, check=False)
    spare = sum(model.made) - result.draws  # a lone draw is made twice over
    assert sum(model.made) == sum(model.evaluated) and 0 <= spare <= model.made.count(2)
    assert str(call(model.event, model.sampler, rng=1, workers=2)) == str(result)


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("draws", [2, 50, 2000, 10**5, 10**7])
def test_the_extra_draws_are_within_what_the_docstring_states(draws, workers):
    model, plain = Counted(), Counted()
    mcdoc.probability(model.event, model.sampler, draws=draws, workers=workers)
    mcdoc.probability(plain.event, plain.sampler, draws=draws, check=False)
    shared, root = (workers > 1) * (24 + 0.4 * draws), draws**0.5
    assert sum(model.evaluated) - draws <= 120 + 9 * root + shared
    assert sum(model.made) - draws <= 650 + 12 * root + draws / 3 + shared
    assert len(model.evaluated) - len(plain.evaluated) <= 15 + 6 * (workers > 1)


def test_the_trials_are_the_same_for_slow_code_and_any_seed():
    quick, slow = Counted(), Counted(0.015)
    mcdoc.probability(quick.event, quick.sampler, draws=50, rng=1)
    mcdoc.probability(slow.event, slow.sampler, draws=50, rng=2)
    assert (quick.made, quick.evaluated) == (slow.made, slow.evaluated)


def test_a_slip_runs_without_checks_but_bad_values_do_not():
    run = {"inputs": Z, "draws": 999, "check": False}
    assert mcdoc.probability(lambda x: x > x.mean(), **run).draws == 999
    assert mcdoc.importance(
        lambda x: x > 3, Z, stats.uniform(3, 0.3), draws=999, check=False
    )
    with pytest.raises(ValueError, match="returned NaN"):
        mcdoc.expectation(np.log, **run)
    with pytest.raises(ValueError, match="check must be one of"):
        mcdoc.expectation(abs, Z, draws=9, check="no")


def test_a_condition_and_the_function_under_it_are_both_tried():
    run = {"inputs": Z, "draws": 20_000, "rng": 1}
    with pytest.raises(mcdoc.ModelError, match="given gave another answer"):
        mcdoc.expectation(abs, given=lambda x: x > x.mean(), **run)
    with pytest.raises(mcdoc.ModelError, match="function gave another answer"):
        mcdoc.expectation(lambda x: x - x.mean(), given=lambda x: x > 2.5, **run)
