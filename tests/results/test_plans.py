"""A plan is judged by making the run that it asks for."""

from functools import partial

import numpy as np
import pytest
from scipy import stats

import mcdoc

Z, RUNS = stats.norm(), 60
mean = partial(mcdoc.expectation, check=False)


def difference(draws, rng):
    a, b = np.random.default_rng(rng).exponential(size=(2, draws // 2))
    return mcdoc.compare(a, b, paired=False)


PLANS = {  # a call, the pilot's draws, and the target
    "few draws": (partial(mean, np.positive, Z), 30, {"abs_error": 0.5}),
    "below the pilot": (partial(mean, np.positive, Z), 1000, {"abs_error": 0.2}),
    "skewed": (partial(mean, np.exp, Z), 100, {"abs_error": 0.1}),
    "condition": (
        partial(mean, abs, Z, given=lambda x: x > 1),
        500,
        {"abs_error": 0.03},
    ),
    "rate": (partial(mean, lambda x: x > 1, Z), 5000, {"rel_error": 0.1}),
    "control": (
        partial(mean, np.exp, stats.uniform(), control=(abs, 0.5)),
        200,
        {"abs_error": 0.002},
    ),
    "sobol": (
        partial(mean, np.sin, stats.uniform(), design="sobol"),
        256,
        {"abs_error": 0.002},
    ),
    "quantile": (partial(mcdoc.quantile, abs, Z, 0.9), 500, {"abs_error": 0.05}),
    "weights": (
        partial(mcdoc.importance, lambda x: x > 3, Z, stats.norm(3)),
        999,
        {"rel_error": 0.06},
    ),
    "difference": (difference, 200, {"abs_error": 0.1}),
}


def margins(call, draws, target, assurance):
    """Give each planned run's margin over its target."""
    for seed in range(RUNS):
        if np.isfinite((pilot := call(draws=draws, rng=seed)).interval()).all():
            planned = pilot.draws_needed(**target, assurance=assurance)
            run = call(draws=planned, rng=RUNS + seed)
            allowed = target.get("abs_error") or target["rel_error"] * run.estimate
            yield np.ptp(run.interval()) / 2 / allowed


@pytest.mark.parametrize("case", PLANS.values(), ids=PLANS)
@pytest.mark.slow
def test_plans_are_enough_and_the_best_guess_is_near_the_need(case):
    found = np.array([*margins(*case, 0.95)])
    assert len(found) > RUNS / 2
    assert np.mean(found > 1) < 0.05 + 3 * mcdoc.standard_error(0.05, len(found))
    # A plan counts on the square-root rate, which Sobol points beat by far on sin(U).
    least = 0.1 if case is PLANS["sobol"] else 0.6
    assert least < np.median([*margins(*case, 0.5)]) < 1.3


def test_a_sobol_pilot_that_missed_its_target_plans_to_meet_it():
    call = partial(mcdoc.expectation, np.sin, stats.uniform(), design="sobol")
    plans = [call(draws=4096, rng=i).draws_needed(abs_error=2e-5) for i in range(5)]
    # One pilot in eight has a stray scramble, and plans for over a million.
    assert min(plans) > 4096 and np.median(plans) < 10**6
    for seed, planned in enumerate(plans):
        assert np.ptp(call(draws=planned, rng=5 + seed).interval()) <= 4e-5


@pytest.mark.parametrize("paired", [True, False])
def test_a_difference_of_rates_near_one_is_planned_from_its_counts(paired):
    rng, rates = np.random.default_rng(1), np.array([[0.995], [0.99]])

    def compare(cases):
        return mcdoc.compare(*rng.random((2, cases)) < rates, paired=paired)

    pilots = [x for x in (compare(200) for _ in range(RUNS)) if x.se]
    assert all(x.draws_needed(0.08) < x.draws for x in pilots)
    cases = [x.draws_needed(0.01) // (1 if paired else 2) for x in pilots]
    assert np.mean([compare(n).within(0.01) for n in cases]) > 0.85
    by_formula = (rates * (1 - rates)).sum() * (1.96 / 0.01) ** 2
    assert by_formula < np.median(cases) < 6 * by_formula
