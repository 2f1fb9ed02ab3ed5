"""The checks of the reader's code: what they cost, refuse and let through."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import stats

import mcdoc


def counting(outputs):
    calls = []

    def replicate(rng, **scenario):
        calls.append(1)
        return outputs(rng)

    return replicate, calls


@pytest.mark.parametrize("output", [float, lambda x: x > 0.5])
@pytest.mark.parametrize(
    ("scenarios", "repeats", "extra"),
    [(1, 5, 5), (1, 100, 30), (4, 250, 100), (1, 4000, 300), (40, 3, 80)],
)
def test_the_extra_calls_are_those_that_the_docstring_states(
    output, scenarios, repeats, extra
):
    replicate, calls = counting(lambda rng: {"x": output(rng.random())})
    table = mcdoc.study(replicate, {"n": range(scenarios)}, repeats=repeats, rng=1)
    assert len(calls) == len(table) + extra


@pytest.mark.parametrize(("check", "first", "second"), [(1, 40, 70), (0, 0, 0)])
def test_the_extra_calls_with_workers_and_a_store(tmp_path, check, first, second):
    replicate, calls = counting(lambda rng: {"x": rng.random()})
    with ThreadPoolExecutor(2) as threads:
        options = {"rng": 1, "store": tmp_path / "s", "workers": threads}
        mcdoc.study(replicate, {}, repeats=100, check=check, **options)
        assert len(calls) == 100 + first
        calls.clear()
        table = mcdoc.study(replicate, {}, repeats=200, check=check, **options)
    assert len(calls) == 100 + second
    assert table.equals(mcdoc.study(replicate, {}, repeats=200, rng=1))


def test_a_noiseless_scenario_runs_and_is_named(caplog):
    def fit(rng, sd):
        return {"x": np.pi + (rng.normal(0, sd) if sd else 0)}

    table = mcdoc.study(fit, {"sd": [0, 1]}, repeats=50, rng=1)
    assert list(table.groupby("sd")["x"].nunique()) == [1, 50]
    assert "never used rng in {'sd': 0}." in caplog.text


def test_a_model_with_no_seed_runs_and_resumes_unchecked(tmp_path):
    def rig(rng):
        return {"x": np.random.default_rng().random()}

    options = {"rng": 1, "store": tmp_path / "s"}
    with pytest.raises(mcdoc.ModelError, match="check=False"):
        mcdoc.study(rig, {}, repeats=20, **options)
    options["check"] = False
    first = mcdoc.study(rig, {}, repeats=20, **options)
    assert mcdoc.study(rig, {}, repeats=40, **options).head(20).equals(first)
    with pytest.raises(mcdoc.ModelError, match="model has changed"):
        mcdoc.study(lambda rng: {"x": 2 * rig(rng)["x"]}, {}, repeats=50, **options)
    with pytest.raises(ValueError, match="seed 1, got 2"):
        mcdoc.study(rig, {}, repeats=50, **options | {"rng": 2})


def test_a_library_that_draws_for_itself_is_told_to_take_rng():
    def fit(rng):
        a, b, c, control = rng.normal(size=(4, 10))
        return {"p": stats.dunnett(a, b, c, control=control).pvalue[0]}

    with pytest.raises(
        mcdoc.ModelError, match=r"different values of 'p'\. Pass rng.*timings"
    ):
        mcdoc.study(fit, {}, repeats=9, rng=1)


def test_a_slip_that_shows_late_leaves_no_result_in_the_store(tmp_path):
    calls = itertools.count()

    def slip(rng):
        return {"x": rng.random(), "flag": next(calls) == 41}

    with pytest.raises(mcdoc.ModelError, match="different values of 'flag'"):
        mcdoc.study(slip, {}, repeats=99, rng=1, store=tmp_path / "s")
    assert mcdoc.read_study(tmp_path / "s").empty
    mended = lambda rng: {"x": rng.normal()}  # noqa: E731
    assert len(mcdoc.study(mended, {}, repeats=99, rng=1, store=tmp_path / "s")) == 99
