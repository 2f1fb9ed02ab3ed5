"""The benchmark's recorded truths, against plain draws. Tolerances are 4 SE."""

import json

import numpy as np
import pytest
from scipy import stats

from scripts.benchmark.mean_problems import TRUTHS, TUNED, UNSEEN

PROBLEMS = TUNED | UNSEEN


@pytest.mark.slow
@pytest.mark.parametrize("name", PROBLEMS)
def test_each_truth_is_its_functions_mean(name):
    problem, truth = PROBLEMS[name], json.loads(TRUTHS.read_text("utf-8"))[name]
    draws = problem.inputs.rvs((30_000, problem.dimension), np.random.default_rng(1))
    values = problem.function(draws)
    assert abs(values.mean() - truth["mean"]) < 4 * stats.sem(values)
    if problem.exact:
        assert problem.exact() == pytest.approx(truth["mean"], rel=1e-9)
