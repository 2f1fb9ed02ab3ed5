import time
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import mcdoc

STRAY = np.random.default_rng(1)


def model(rng, n, sd=1):
    x = rng.normal(0, sd, n)
    if x[0] > 1.5 * sd:
        raise ArithmeticError("no fit")
    return [
        {"method": "mean", "estimate": x.mean(), "positive": x.mean() > 0},
        {"method": "median", "estimate": np.median(x), "positive": np.median(x) > 0},
    ]


def test_the_table_is_tidy_and_keeps_its_failures(caplog):
    table = mcdoc.study(model, {"n": [3, 5], "sd": [1, 2.5]}, repeats=100, rng=1)
    assert list(table) == [
        "n",
        "sd",
        "replicate",
        "method",
        "estimate",
        "positive",
        "error",
    ]
    assert (table.groupby(["n", "sd"])["replicate"].nunique() == 100).all()
    failed = table[table["error"].notna()]
    assert set(failed["error"]) == {"ArithmeticError: no fit"}
    assert list(table["method"]) == ["mean", "median"] * 400
    assert failed[["estimate", "positive"]].isna().all(axis=None)
    assert table.attrs == {
        "seed": 1,
        "failed": len(failed) // 2,
        "factors": ["n", "sd"],
    }
    assert f"{len(failed) // 2} of 400 replicates failed" in caplog.text
    assert table["positive"].dtype == "boolean"


@given(sizes=st.permutations([2, 3, 4, 5]), repeats=st.integers(10, 20))
def test_growing_or_reordering_a_study_keeps_earlier_rows(sizes, repeats):
    small = mcdoc.study(model, [{"sd": 2.0, "n": 3}], repeats=10, rng=1)
    large = mcdoc.study(model, {"n": sizes, "sd": 2}, repeats=repeats, rng=1)
    kept = large.query("n == 3 and replicate < 10")
    np.testing.assert_array_equal(kept["estimate"], small["estimate"])


def test_processes_give_the_same_table():
    run = {"scenarios": {"n": [3, 5]}, "repeats": 300, "rng": 1}
    local = mcdoc.study(lambda rng, n: model(rng, n), **run, workers=2)
    pd.testing.assert_frame_equal(local, mcdoc.study(model, **run))


def test_every_replicate_has_its_own_stream():
    scenarios = {"a": [0, 1, "1", True, None, (1,), 1.5]}
    table = mcdoc.study(
        lambda rng, a: {"x": rng.random()}, scenarios, repeats=50, rng=1
    )
    assert table["x"].is_unique


def test_replay_gives_one_replicate_and_its_exception():
    table = mcdoc.study(model, {"n": [3]}, repeats=100, rng=None)
    seed = table.attrs["seed"]
    for index, rows in table.groupby("replicate"):
        if rows["error"].notna().any():
            with pytest.raises(ArithmeticError):
                mcdoc.replay(model, {"n": 3}, index, rng=seed)
        else:
            again = mcdoc.replay(model, {"n": np.int64(3)}, index, rng=seed)
            assert [row["estimate"] for row in again] == list(rows["estimate"])


def test_a_timing_may_be_an_output(tmp_path):
    def timed(rng):
        return {"x": rng.random(), "seconds": time.perf_counter()}

    for repeats in (5, 10):
        table = mcdoc.study(
            timed, {}, repeats=repeats, rng=1, store=tmp_path / "s", timings="seconds"
        )
    assert len(table) == 10
    with pytest.raises(ValueError, match=r"timings=\['seconds'\]"):
        mcdoc.study(timed, {}, repeats=5, rng=1)


@pytest.mark.parametrize(
    ("replicate", "scenarios", "message"),
    [
        ({"n": [3]}, model, "swapped"),
        (model, {"m": [3]}, r"scenario's names, \['m'\]"),
        (lambda n: {}, {"n": [3]}, "must take rng first"),
        (lambda n, rng: {}, {"n": [3]}, "must take rng first"),
        (model, {"n": [3, 3.0]}, "listed twice"),
        (model, {"n": []}, "no scenario"),
        (model, {"n": [np.mean]}, "Give it a name"),
        (model, [3, 5], "must be a dict"),
        (lambda rng, error: {}, {"error": [1]}, "other than 'replicate' and 'error'"),
        (lambda rng: rng.random(), {}, "must return a dict"),
        (lambda rng: [], {}, "must return a dict"),
        (lambda rng: {"x": rng.random(2)}, {}, "'x' must be one number"),
        (lambda rng: {"error": rng.random()}, {}, "output named 'error'"),
        (lambda rng: {"x": stats.norm.rvs()}, {}, "all its randomness"),
        (
            lambda rng: {"x": rng.random(), "y": STRAY.random()},
            {},
            "different values of 'y'",
        ),
        (
            lambda rng: {"x": rng.random() + stats.norm.rvs()},
            {},
            "all its randomness",
        ),
        (lambda rng: {"x": np.random.default_rng().random()}, {}, "all its randomness"),
        (lambda rng: {"hit": np.random.default_rng(4).random() < 0.05}, {}, "never"),
        (lambda rng: {"hit": stats.norm.rvs() > 1.645}, {}, "never used"),
        (
            lambda rng: {"hit": rng.normal() + STRAY.normal() > 2},
            {},
            "different values of 'hit'",
        ),
        (
            lambda rng: {"x": rng.random(), "hit": int(STRAY.random() < 0.05)},
            {},
            "different values of 'hit'",
        ),
        (model, dict.fromkeys("abcd", range(100)), "at most 10,000,000"),
        (model, {"n": range(10**8)}, "at most 10,000,000"),
        (model, ({"n": n} for n in range(10**8)), "at most 10,000,000"),
    ],
)
def test_slips_stop_the_study_at_once(replicate, scenarios, message):
    with pytest.raises((TypeError, ValueError), match=message):
        mcdoc.study(replicate, scenarios, repeats=10**6, rng=1)


def test_a_fixed_seed_inside_the_model_is_an_error():
    with pytest.raises(ValueError, match="every replicate would be the same"):
        mcdoc.study(
            lambda rng: {"x": np.random.default_rng(42).random()}, {}, repeats=9, rng=1
        )


def test_warnings_made_errors_count_as_failures_on_any_workers():
    def fit(rng):
        if (x := rng.normal()) > 1:
            warnings.warn("no convergence", UserWarning, stacklevel=1)
        return {"x": np.sqrt(x)}

    with warnings.catch_warnings(action="error"), np.errstate(invalid="raise"):
        one, two = (mcdoc.study(fit, {}, repeats=99, rng=1, workers=w) for w in (1, 2))
    assert {e.partition(":")[0] for e in one["error"].dropna()} == {
        "UserWarning",
        "FloatingPointError",
    }
    pd.testing.assert_frame_equal(one, two)


def test_failures_spoil_no_other_row():
    def fit(rng):
        big = rng.integers(2**62, 2**63) | 1
        outputs = {"big": big, "masked": np.ma.masked, "na": pd.NA}
        return None if rng.bit_generator.seed_seq.spawn_key[1] == 5 else outputs

    table = mcdoc.study(fit, {}, repeats=9, rng=1)
    assert "must return a dict" in table["error"].dropna().item()
    assert all(big % 2 for big in table["big"].dropna())
    assert table[["masked", "na"]].isna().all(axis=None)


def test_replay_takes_a_row_but_not_a_grid():
    grid = {"n": [3], "sd": [0.5]}
    table = mcdoc.study(model, grid, repeats=9, rng=1).dropna(subset="estimate")
    row = table[["n", "sd"]].iloc[0]
    again = mcdoc.replay(model, row, table["replicate"].iloc[0], rng=1)
    assert again[0]["estimate"] == table["estimate"].iloc[0]
    with pytest.raises(ValueError, match="got the grid"):
        mcdoc.replay(model, grid, 0, rng=1)


def test_one_scenario_may_have_nothing_random_in_it(tmp_path):
    def fit(rng, sd):
        return {"hit": sd > 0 and rng.normal(0, sd) > 1}

    for sd in (1, 2):  # the second call shares only that scenario with the store
        table = mcdoc.study(
            fit, {"sd": [0, sd]}, repeats=50, rng=1, store=tmp_path / "s"
        )
        assert list(table.groupby("sd")["hit"].any()) == [False, True]


@pytest.mark.parametrize(
    "labels",
    [
        [{"method": 1}, {"method": 2}],
        [{"estimator": "a"}, {"estimator": "b"}],
        [{"trim": 0.1}, {"trim": 0.2}],
        [{"method": m, "term": t} for m in "ab" for t in "xy"],
    ],
)
def test_a_raised_replicate_keeps_the_labels_and_no_results(labels):
    def fit(rng, limit):
        if (x := rng.normal()) > limit:
            raise RuntimeError
        result = {"estimate": x, "status": "fine"}
        return [
            {**label, **result, "sign": "+-"[int(x > i)]}
            for i, label in enumerate(labels)
        ]

    table = mcdoc.study(fit, {"limit": [-99, 1]}, repeats=50, rng=1)
    assert table[list(labels[0])].to_dict("records") == labels * 100
    failed = table[table["error"].notna()]
    assert failed[["estimate", "status", "sign"]].isna().all(axis=None)
