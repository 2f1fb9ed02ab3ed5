"""The benchmark's Asian call. Tolerances are 4 SE."""

import numpy as np
import pytest

import mcdoc
from scripts.benchmark.asian_problem import CALL


def test_the_asian_call_has_its_published_values():
    assert CALL.exact == pytest.approx(6.1560, abs=5e-5)
    assert CALL.control[1] == pytest.approx(5.940200, abs=5e-7)


@pytest.mark.parametrize(
    ("design", "control", "gain"),
    [
        ("antithetic", None, 1.9),
        ("independent", CALL.control, 1000),
        ("sobol", None, 80),
        ("sobol", CALL.control, 5000),
    ],
)
def test_the_asian_call_needs_far_fewer_draws(design, control, gain):
    options = {"draws": 65_536, "design": design, "control": control}
    runs = [
        mcdoc.expectation(CALL.function, CALL.inputs, **options, rng=seed)
        for seed in range(8)
    ]
    variance = np.mean([run.se**2 for run in runs])
    assert 8.5**2 / 65_536 / variance > gain
    assert (
        abs(np.mean([r.estimate for r in runs]) - CALL.exact)
        < 4 * (variance / 8) ** 0.5
    )
    assert runs[0].effective_draws == pytest.approx(runs[0].variance / runs[0].se ** 2)
    assert "effective sample size" in str(runs[0])


@pytest.mark.parametrize("design", ["independent", "antithetic", "sobol"])
def test_designs_and_controls_stop_sooner_on_any_workers(design):
    run = {"abs_error": 0.002, "design": design, "control": CALL.control, "rng": 1}
    result = mcdoc.expectation_within(CALL.function, CALL.inputs, **run)
    low, high = result.interval()
    assert result.reached and high - low <= 0.004 and result.draws < 10**5
    assert abs(result.estimate - CALL.exact) < 4 * result.se
    assert result == mcdoc.expectation_within(
        CALL.function, CALL.inputs, **run, workers=2
    )
