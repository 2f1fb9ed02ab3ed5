import importlib
import os
import sys

import pandas as pd
import pytest
from scipy import stats

import mcdoc

MODULE = """
import os
EFFECT, calls = 0, []

def replicate(rng):
    calls.append(1)
    return {"rejects": rng.normal(EFFECT) > 1.96}

def unseen(rng):
    return {"x": rng.normal(globals()["EFFECT"])}
"""


@pytest.fixture
def mymodel(tmp_path, monkeypatch):
    (tmp_path / "mymodel.py").write_text(MODULE)
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("mymodel")
    del sys.modules["mymodel"]


@pytest.mark.parametrize(
    ("name", "effect", "message"),
    [("replicate", 1e-9, r"differs in replicate\.EFFECT"), ("unseen", 5, "gives x = ")],
)
def test_a_value_set_after_import_is_refused(mymodel, name, effect, message):
    mymodel.EFFECT = effect
    with pytest.raises(ValueError, match=message):
        mcdoc.study(getattr(mymodel, name), {}, repeats=50, rng=1, workers=2)


def test_a_modules_counter_is_not_another_model(mymodel):
    one, two = (
        mcdoc.study(mymodel.replicate, {}, repeats=50, rng=1, workers=w) for w in (1, 2)
    )
    assert one.equals(two)


def test_a_workers_copy_of_a_library_object_is_not_another_model():
    held = [
        stats.norm(1),
        stats.multivariate_normal([1, 2]),
        pd.DataFrame({"k": ["a"]}),
    ]

    def fit(rng):
        return {"x": held[0].rvs(random_state=rng) + held[1].rvs(random_state=rng)[0]}

    one, two = (mcdoc.study(fit, {}, repeats=40, rng=1, workers=w) for w in (1, 2))
    assert one.equals(two)


def test_a_replicate_that_crashes_its_worker_is_named_once(tmp_path, caplog):
    def fit(rng, n):
        if n == 5 and rng.bit_generator.seed_seq.spawn_key[1] == 17:
            os._exit(1)
        return {"x": rng.random()}

    study = {"scenarios": {"n": [3, 5]}, "rng": 1, "store": tmp_path / "s"}
    table = mcdoc.study(fit, **study, repeats=200, workers=2)
    assert "crashed in replicate 17 of {'n': 5}" in caplog.text
    [row] = table.dropna(subset="error").itertuples()
    assert (row.n, row.replicate) == (5, 17) and row.error.startswith("WorkerCrash")
    assert mcdoc.study(fit, **study, repeats=300)["x"].count() == 599
