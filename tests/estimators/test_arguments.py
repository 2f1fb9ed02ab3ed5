"""An argument means the same on every call. Tolerances are 4 SE."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mcdoc

Z = stats.norm()
TAIL_MEAN = Z.pdf(1) / Z.sf(1)
EVENT = (lambda x: np.sqrt(x - 1) > 1), Z.sf(2) / Z.sf(1)
NUMBER = (lambda x: np.sqrt(x - 1) ** 2 + 1), TAIL_MEAN
CALLS = {  # each with a function that needs x > 1, and its answer given that
    "probability": (mcdoc.probability, {"draws": 50_000}, *EVENT),
    "expectation": (mcdoc.expectation, {"draws": 50_000}, *NUMBER),
    "quantile": (
        mcdoc.quantile,
        {"draws": 50_000, "q": 0.5},
        NUMBER[0],
        Z.isf(Z.sf(1) / 2),
    ),
    "absolute": (mcdoc.probability_within, {"abs_error": 0.01}, *EVENT),
    "relative": (mcdoc.probability_within, {"rel_error": 0.05}, *EVENT),
    "mean": (mcdoc.expectation_within, {"abs_error": 0.01}, *NUMBER),
    "share": (mcdoc.expectation_within, {"abs_error": 0.01}, *EVENT),
}
each_call = pytest.mark.parametrize(
    ("call", "options", "function", "exact"), CALLS.values(), ids=CALLS
)


def beyond(x):
    return x > 1


@each_call
@pytest.mark.parametrize("inputs", [Z, lambda rng, size: rng.normal(size=size)])
def test_a_condition_is_met_by_all_that_the_function_sees(
    call, options, function, exact, inputs
):
    result = call(function, inputs, given=beyond, rng=1, **options)
    assert isinstance(result, mcdoc.Estimate) and result.reached is not False
    assert abs(result.estimate - exact) < 4 * result.se < 0.03
    assert str(
        call(function, inputs, given=beyond, rng=1, workers=2, **options)
    ) == str(result)


@each_call
def test_a_named_output_is_what_it_would_be_alone(call, options, function, exact):
    run = {"inputs": Z, "given": beyond, "rng": 1} | options
    both = call(lambda x: {"one": function(x), "two": function(x)}, **run)
    assert list(both) == ["one", "two"]
    assert str(both["one"]) == str(both["two"]) == str(call(function, **run))


@each_call
def test_a_condition_that_is_never_met_is_said_so(call, options, function, exact):
    options = options | ({} if "draws" in options else {"max_draws": 50_000})
    with pytest.raises(ValueError, match="never met in 50,000 draws"):
        call(function, Z, given=lambda x: x > 9, **options)


@pytest.mark.parametrize("target", [{"abs_error": 0.01}, {"rel_error": 0.05}])
def test_each_named_event_meets_the_target(target):
    runs = mcdoc.probability_within(lambda x: {0: x > 0, 2: x > 2}, Z, **target, rng=1)
    for edge, run in runs.items():
        allowed = target.get("abs_error") or 0.051 * run.estimate
        assert run.reached and run.high - run.low <= 2 * allowed
        assert abs(run.estimate - Z.sf(edge)) < 2 * allowed


def test_max_draws_counts_the_draws_that_miss_the_condition():
    sizes = []
    run = mcdoc.probability_within(
        lambda x: x > 3.2,
        Z,
        given=lambda x: sizes.append(len(x)) or x > 3,
        abs_error=0.01,
        max_draws=10**5,
        rng=1,
        check=False,
    )
    assert sum(sizes) == 10**5 and not run.reached and run.draws < 200
    assert run.low < Z.sf(3.2) / Z.sf(3) < run.high


def test_checkpoints_and_weights_take_names_and_checkpoints_a_condition():
    def events(x):
        return {"far": x > 2, "near": x < 1.5}

    run = {"given": beyond, "rng": 1}
    steps = mcdoc.convergence(events, Z, draws=[100, 20_000], **run)["far"]
    assert steps == [
        mcdoc.probability(events, Z, draws=n, **run)["far"] for n in (100, 20_000)
    ]
    run = {"target": Z, "proposal": stats.norm(2), "draws": 999, "rng": 1}
    assert mcdoc.importance(events, **run)["far"] == mcdoc.importance(
        lambda x: x > 2, **run
    )


@pytest.mark.parametrize("call", [CALLS["expectation"], CALLS["mean"]])
@pytest.mark.parametrize(
    "unsound", [{"design": "sobol"}, {"design": "antithetic"}, {"control": (abs, 1)}]
)
def test_a_condition_is_refused_with_a_design_or_a_control(call, unsound):
    with pytest.raises(ValueError, match="given cannot go with"):
        call[0](abs, Z, given=beyond, **call[1], **unsound)


def test_a_search_follows_one_margin():
    with pytest.raises(TypeError, match="margin must return one array, got a dict"):
        mcdoc.rare_probability(lambda x: {"a": 4 - x}, Z, draws=5000)


def test_a_table_of_outputs_is_taken_as_a_dict():
    def outputs(x):
        return {"a": x, "b": x**2}

    options = {"inputs": stats.norm(), "draws": 500, "rng": 1}
    found = mcdoc.expectation(lambda x: pd.DataFrame(outputs(x)), **options)
    assert found == mcdoc.expectation(outputs, **options)
