import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import mcdoc

AWKWARD = 'l\'été "naïf"; DROP TABLE study --\n'
SCENARIOS = [{"n": 3, AWKWARD: AWKWARD}, {"n": 2**70, AWKWARD: (0.1, None, True)}]


def model(rng, **scenario):
    """This made data/format-1.sqlite, with 20 repeats and seed 1. Keep it so."""
    bits = rng.bit_generator.random_raw()  # raw bits are the same in every NumPy
    if bits % 5 == 0:
        raise ValueError(AWKWARD)
    odd = {
        "nan": float("nan"),
        "inf": float("inf"),
        "none": None,
        "flag": bits % 2 == 0,
    }
    return [{"x": bits / 2**64, "é'\"": AWKWARD} | odd, {"x": 0.1}]


def run(store, replicate=model, scenarios=SCENARIOS, **options):
    return mcdoc.study(
        replicate, scenarios, store=store, **{"repeats": 20, "rng": 1} | options
    )


def query(store, sql):
    with closing(sqlite3.connect(store, timeout=30)) as db:
        return db.execute(sql).fetchall()


@pytest.fixture
def store(tmp_path):
    return Path(
        shutil.copy(
            Path(__file__).parent / "data" / "format-1.sqlite", tmp_path / "a ?#é.db"
        )
    )


def test_a_format_1_store_opens_whole_without_being_run_again(store):
    calls = []

    def counting(rng, **scenario):
        calls.append(1)
        return model(rng, **scenario)

    table = run(store, counting)
    assert len(calls) == 6  # for each scenario, its first twice and one other
    pd.testing.assert_frame_equal(table, run(None))
    assert set(table["é'\""].dropna()) == {AWKWARD}
    assert set(table["error"].dropna()) == {f"ValueError: {AWKWARD}"}


def test_a_store_extends_and_a_smaller_call_loses_nothing(store):
    more = {"scenarios": [{"n": 9}, *SCENARIOS], "repeats": 30}
    pd.testing.assert_frame_equal(run(store, **more, rng=None), run(None, **more))
    pd.testing.assert_frame_equal(run(store, repeats=5), run(None, repeats=5))
    assert query(store, "SELECT count(*) FROM replicates") == [(90,)]


def changed(rng, **scenario):
    first, second = model(rng, **scenario)
    return [first | {"x": first["x"] * (1 + 1e-6)}, second]


def mended(rng, **scenario):
    try:
        return model(rng, **scenario)
    except ValueError:
        return {"x": 0.0}


def another_database(path):
    path.unlink()
    query(path, "CREATE TABLE study (seed)")


@pytest.mark.parametrize(
    ("spoil", "options", "message"),
    [
        (None, {"rng": 2}, "started with the seed 1, got 2"),
        (None, {"replicate": changed}, "model has changed.*x = "),
        (None, {"replicate": changed, "scenarios": [{"n": 9}]}, "model has changed"),
        (None, {"replicate": mended}, "model has changed.*error = "),
        (lambda path: query(path, "PRAGMA user_version = 2"), {}, "format 2"),
        (lambda path: path.write_text("a,b\n1,2\n" * 99), {}, "not an mcdoc store"),
        (lambda path: path.write_text("\n"), {}, "not an mcdoc store"),
        (another_database, {}, "not an mcdoc store"),
    ],
)
def test_a_refusal_leaves_the_file_as_it_was(store, spoil, options, message):
    if spoil:
        spoil(store)
    before = store.read_bytes()
    with pytest.raises(ValueError, match=message):
        run(store, repeats=30, **options)
    assert store.read_bytes() == before
    assert list(store.parent.iterdir()) == [store]


def test_a_change_to_a_yes_or_no_output_is_caught(tmp_path):
    run(tmp_path / "s", lambda rng: {"covers": rng.random() < 0.9}, {})
    with pytest.raises(ValueError, match="model has changed"):
        run(tmp_path / "s", lambda rng: {"covers": rng.random() < 0.6}, {})


def test_ctrl_c_keeps_what_was_done(tmp_path):
    calls = iter(range(8))  # the first replicate is run twice

    def interrupted(rng):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return {"x": rng.random()}

    with pytest.raises(KeyboardInterrupt):
        run(tmp_path / "s", interrupted, {})
    assert query(tmp_path / "s", "SELECT count(*) FROM replicates") == [(7,)]


def test_kill_9_loses_nothing_older_than_a_second(python, tmp_path):
    process = python("""
        import itertools, time, mcdoc
        calls = itertools.count()
        def stalls(rng):
            if next(calls) == 401:  # the first replicate is run twice
                print("stalled")
                time.sleep(600)
            return {"x": rng.random()}
        mcdoc.study(stalls, {}, repeats=1000, rng=1, store="s")
    """)
    assert process.stdout.readline() == "stalled\n"
    time.sleep(1)
    process.kill()
    process.wait()
    assert query(tmp_path / "s", "SELECT count(*) FROM replicates") == [(400,)]

    whole = {
        "replicate": lambda rng: {"x": rng.random()},
        "scenarios": {},
        "repeats": 1000,
    }
    pd.testing.assert_frame_equal(
        run(tmp_path / "s", **whole, workers=2), run(None, **whole)
    )


def test_two_runs_share_a_store(python, tmp_path):
    code = """
        import pathlib, time, os, mcdoc
        study = mcdoc.study
        pathlib.Path(f"ready{os.getpid()}").touch()
        while len(list(pathlib.Path().glob("ready*"))) < 2:
            time.sleep(0.001)
        model = lambda rng: {"x": rng.random()}
        table = study(model, {}, repeats=20_000, rng=1, store="s")
        print(len(table), table["x"].sum())
    """
    first, second = (process.stdout.read() for process in [python(code), python(code)])
    assert first == second and first.startswith("20000 ")
    assert query(tmp_path / "s", "SELECT count(*) FROM replicates") == [(20_000,)]
    assert query(tmp_path / "s", "PRAGMA integrity_check") == [("ok",)]


def test_a_passing_fault_does_not_block_a_resume(tmp_path):
    calls = iter(range(999))

    def flaky(rng):
        if next(calls) == 5:
            raise ConnectionResetError
        return {"x": rng.random()}

    run(tmp_path / "s", flaky, {})
    assert run(tmp_path / "s", flaky, {}, repeats=30).attrs["failed"] == 1
