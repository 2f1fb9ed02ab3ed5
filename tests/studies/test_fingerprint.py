"""The fingerprint must tell an edit that no replay shows from a tidy-up."""

import pandas as pd
import pytest
from scipy import stats

import mcdoc

PLAIN = """
def replicate(rng):
    x = rng.normal(size=5)
    return {"rejects": np.abs(x[0]) > 1.96}
"""
HELPER = """
def rejects(z): return z > 1.96
def replicate(rng): return {"rejects": rejects(rng.normal())}
"""
MODELS = [
    PLAIN,
    HELPER,
    HELPER.replace("def rejects", "@functools.cache\ndef rejects"),
    "C = 1.96\nreplicate = lambda rng: {'rejects': rng.normal() > C}",
    "C = np.array([1.96])\nreplicate = lambda rng: {'rejects': rng.normal() > C[0]}",
    "C = {'z': 1.96}\nreplicate = lambda rng: {'rejects': rng.normal() > C['z']}",
    "C = pd.Series([1.96])\nreplicate = lambda rng: {'r': rng.normal() > C[0]}",
    "C = stats.norm(1.96)\nreplicate = lambda rng: {'r': rng.normal() > C.args[0]}",
    "C = 1.96, 10**5000\nreplicate = lambda rng: {'r': rng.normal() > C[0]}",
    "replicate = lambda rng, c=1.96: {'rejects': rng.normal() > c}",
    "replicate = (lambda c: lambda rng: {'rejects': rng.normal() > c})(1.96)",
    "replicate = functools.partial(lambda rng, c: {'r': rng.normal() > c}, c=1.96)",
    "replicate = functools.partial(lambda c, rng: {'r': rng.normal() > c}, 1.96)",
    """
class Test:
    def __init__(self, c): self.c, self.calls = c, 0
    def rejects(self, z): return z > self.c
    def __call__(self, rng):
        self.calls += 1
        return {"rejects": self.rejects(rng.normal())}
replicate = Test(1.96)
""",
    """
def make():
    count, log, cache, tally, buffer = 0, [], {}, {"calls": 0}, np.empty(3)
    def replicate(rng):
        nonlocal count
        count += 1
        tally["calls"] += 1
        log.append({"at": time.perf_counter()})
        rng.random(out=buffer)
        return {"rejects": rng.normal() > cache.setdefault(count % 7, 1.96)}
    return replicate
replicate = make()
""",
]


@pytest.fixture
def run(tmp_path):
    def study(model, repeats=30, **options):
        return mcdoc.study(
            model, {}, repeats=repeats, rng=1, store=tmp_path / "s", **options
        )

    return study


def define(source, file="cell"):
    names = {"__name__": "__main__", "pd": pd, "stats": stats}
    exec("import functools, time, numpy as np", names)
    exec(compile(source, file, "exec"), names)
    return names["replicate"]


@pytest.mark.parametrize("source", MODELS)
def test_the_same_model_resumes_and_another_critical_value_does_not(run, source):
    run(model := define(source))
    run(model, 40)  # with its counters and caches as the first run left them
    run(define(f"# moved\n\n{source}", "another.py"), 50)
    edited = define(source.replace("1.96", "1.9599"))  # too close for any replay
    with pytest.raises(ValueError, match=r"has changed.* replicate.*same_model=True"):
        run(edited, 60)
    run(edited, 60, same_model=True)
    assert len(run(edited, 70)) == 70


def test_comments_layout_docstrings_and_local_names_are_not_edits(run):
    run(define(PLAIN))
    tidied = '''
import numpy as np
def renamed(rng):
    """Test one value."""
    sample = rng.normal(
        size=5,
    )  # five
    return {
        'rejects': (np.abs(sample[0]) > 1.960),
    }
replicate = functools.partial(renamed)
'''
    assert len(run(define(tidied), 40)) == 40


def test_an_operator_is_an_edit(run):
    run(define(PLAIN))
    with pytest.raises(ValueError, match="same_model"):
        run(define(PLAIN.replace(">", ">=")))


def test_another_python_compares_all_but_the_bytecode(run, monkeypatch):
    run(define(PLAIN))
    monkeypatch.setattr("mcdoc.studies._fingerprint.PYTHON", "cpython 3.99")
    with pytest.raises(ValueError, match="same_model"):
        run(define(PLAIN.replace("1.96", "1.9599")))
    assert len(run(define(PLAIN.replace(">", ">=")))) == 30
