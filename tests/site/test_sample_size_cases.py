"""The search keeps the accuracy that is recorded, and the cases' powers are right."""

import numpy as np
import pytest
from scipy import stats

from scripts.benchmark import sample_size as cases

RUNS = 150
LEAST_COVERAGE = 0.95 - 3 * (0.95 * 0.05 / RUNS) ** 0.5


@pytest.mark.slow
@pytest.mark.parametrize("case", cases.SMOOTH + cases.OTHERS, ids=lambda x: x.name)
def test_the_interval_covers_and_a_usual_case_is_within_3_percent(case):
    row = cases.smooth(case, RUNS)
    assert row["covered"] >= LEAST_COVERAGE
    if case.repeats == 4000 and case.powers().max() > 0.999:
        assert row["error"] <= max(0.03 * row["n"], 1)


@pytest.mark.slow
@pytest.mark.parametrize("case", cases.EXACT, ids=lambda x: x.name)
def test_a_saw_tooths_answer_is_its_trends(case):
    row = cases.saw_tooth(case, RUNS)
    assert row["first"]["n"] <= row["trend"]["n"] <= row["last"]["n"]
    assert row["trend"]["covered"] >= 0.9 - 3 * (0.09 / RUNS) ** 0.5


def test_the_power_of_a_cluster_trial_is_that_of_its_people():
    rng, runs = np.random.default_rng(1), 4000
    people = rng.normal(0, 0.95**0.5, (2, runs, 8, 20))
    x, y = (people + rng.normal(0, 0.05**0.5, (2, runs, 8, 1))).mean(axis=3)
    share = np.mean(stats.ttest_ind(x + 0.5, y, axis=1).pvalue <= 0.05)
    assert abs(share - cases.clustered(0.5, 8, 20)) < 4 * (0.16 / runs) ** 0.5
