import numpy as np
import pytest
from scipy import stats

import mcdoc
from mcdoc._checks import Target
from mcdoc._summaries import Moments
from mcdoc.estimators._averaging import Tally
from mcdoc.estimators._rules import CountedHits, SizedStages
from mcdoc.methods.stopping import hits_needed

RUNS = 2000
LEAST_COVERAGE = 0.95 - 3 * mcdoc.standard_error(0.95, RUNS)


def follow(rule, p, max_draws, rng):
    """A rule sees only counts, so binomial counts can stand in for its draws."""
    total, made = None, 0
    while size := min(rule.wanted, max_draws - made):
        stage = Tally(*[Moments.of_count(int(rng.binomial(size, p)), size)] * 3)
        total, made = total + stage if total else stage, made + size
        rule.update(stage, total)
    return rule.result(total, made)


def staged(p, max_draws=10**9):
    rng, target = np.random.default_rng(1), Target(0.01, False, 0.95)
    return [
        follow(SizedStages(target, max_draws, 0), p, max_draws, rng)
        for _ in range(RUNS)
    ]


def counted(p, max_draws=10**15):
    rng, target = np.random.default_rng(1), Target(0.1, True, 0.95)
    return [
        follow(CountedHits(target, max_draws, i), p, max_draws, rng)
        for i in range(RUNS)
    ]


def test_a_stage_that_passes_the_count_leaves_the_estimate_its_exact_law():
    rng, found = np.random.default_rng(1), []
    for seed in range(RUNS):
        rule = CountedHits(Target(0.5, True, 0.95), 10**9, seed)
        rule.wanted = 5000  # some twenty times what it needs, as another output may
        found.append((rule.hits - 1) * 0.1 / follow(rule, 0.1, 10**9, rng).estimate)
    assert stats.kstest(found, stats.gamma(rule.hits).cdf).pvalue > 0.001


@pytest.mark.parametrize("p", [0, 0.001, 0.02, 0.2, 0.5, 0.95, 1])
def test_absolute_error_holds_for_every_p(p):
    runs = staged(p)
    assert all(run.reached for run in runs)
    assert all(max(r.high - r.estimate, r.estimate - r.low) <= 0.01 for r in runs)
    assert np.mean([run.low <= p <= run.high for run in runs]) > LEAST_COVERAGE


@pytest.mark.parametrize(("p", "budget"), [(0.95, 4000), (0.5, 12_000)])
def test_absolute_error_keeps_to_its_budget(p, budget):
    draws = [run.draws for run in staged(p)]
    assert np.mean(draws) + 3 * stats.sem(draws) < budget


@pytest.mark.parametrize("p", [1e-9, 0.01, 0.5, 0.99, 1])
def test_relative_error_holds_for_every_p(p):
    runs = counted(p)
    assert np.mean([abs(run.estimate / p - 1) <= 0.1 for run in runs]) > LEAST_COVERAGE
    assert np.mean([run.low <= p <= run.high for run in runs]) > LEAST_COVERAGE


def test_the_count_of_hits_is_hubers():
    assert hits_needed(0.1, 0.05) == 385
    certain = mcdoc.probability_within(
        lambda x: x < 2, stats.uniform(), rel_error=0.1, rng=1
    )
    assert 385 <= certain.draws <= 400


@pytest.mark.parametrize(
    ("rule", "p", "max_draws"),
    [
        (staged, 0.95, 3100),
        (staged, 0.5, 5),
        (counted, 0.01, 39_400),
        (counted, 0.01, 100),
    ],
)
def test_intervals_hold_when_the_draws_may_run_out(rule, p, max_draws):
    runs = rule(p, max_draws)
    assert {run.draws for run in runs if not run.reached} == {max_draws}
    assert np.mean([run.low <= p <= run.high for run in runs]) > LEAST_COVERAGE


@pytest.mark.parametrize("target", [{"abs_error": 0.01}, {"rel_error": 0.1}])
@pytest.mark.parametrize("p", [0.003, 0.5])
def test_a_real_run_wastes_little_and_ignores_workers(target, p):
    seen = []

    def event(x):
        seen.append(x)
        return x < p

    results, ideal = set(), 1 / p * 400 if "rel_error" in target else 11_000
    for workers in (1, 4):
        seen.clear()
        result = mcdoc.probability_within(
            event, stats.uniform(), **target, rng=1, workers=workers, check=False
        )
        made = len(np.unique(np.concatenate(seen)))
        assert result.reached and result.draws == made < 1.15 * ideal
        results.add(result)
    assert len(results) == 1
    low, high = result.interval()
    assert abs(result.estimate - p) < high - low  # about 4 standard errors


def test_an_impossible_event_stops_at_max_draws():
    result = mcdoc.probability_within(
        lambda x: x > 2, stats.uniform(), rel_error=0.1, max_draws=1e5
    )
    assert (result.reached, result.draws) == (False, 10**5)
    assert 3e-5 < result.interval().high < 1e-4
    assert str(result).startswith("below") and "NOT reached" in str(result)


def test_it_needs_one_target():
    with pytest.raises(ValueError, match="exactly one of abs_error, rel_error"):
        mcdoc.probability_within(lambda x: x > 2, stats.norm())
