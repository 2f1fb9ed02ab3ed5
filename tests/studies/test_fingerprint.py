"""The fingerprint must tell an edit that no replay shows from a tidy-up."""

import shutil
from pathlib import Path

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


def rare(setting, use="use(C)"):
    """Write a model that reaches its setting in no replicate that is ever run."""
    return f"""
{setting}
def replicate(rng):
    if (x := rng.random()) < 1e-12:
        x = {use}
    return {{"x": x}}
"""


CLASS = """
class Law:
    def __init__(self, *values): self.values = values
    @property
    def top(self): return self.values[-1] + 1
    @functools.cached_property
    def low(self): return self.top - 2
    @staticmethod
    def half(x): return x / 3
C = Law(4, 5)
"""


@pytest.mark.parametrize(
    ("setting", "old", "new"),
    [
        ("C = stats.norm(0, 5)", "norm", "cauchy"),
        ("C = stats.norm(0, scale=5).rvs", "5", "6"),
        ("C = stats.norm", "norm", "cauchy"),
        ("C = stats.Normal(mu=1, sigma=5)", "5", "6"),
        ("C = stats.truncate(stats.Normal() * 5, 0)", "5", "6"),
        ("C = stats.multivariate_normal([0, 5])", "5", "6"),
        ("C = stats.multivariate_normal(cov=[[1, 0.5], [0.5, 1]])", "0.5", "0.6"),
        ("C = stats.rv_discrete(values=([1, 5], [0.5, 0.5]))", "1, 5", "1, 6"),
        ("C = stats.gaussian_kde([0, 1, 5])", "5", "6"),
        ("C = {'a': 1}", "1", "1, 'b': 2"),
        ("C = {'a': 1, 'b': np.mean}", ", 'b': np.mean", ""),
        ("C = None", "None", "stats.norm()"),
        ("C = [stats.norm()]", "()", "(), stats.t(3)"),
        ("C = [0] * 5000", "5000", "5001"),
        ("C = np.array([1e6, 0.01])", "0.01", "0.4"),
        ("C = np.array([1, 0.0])", "0.0", "np.inf"),
        ("C = np.array([1, 0.0])", "0.0", "np.nan"),
        ("C = np.arange(2e6); C[-9] = 5", "5", "6"),
        ("C = np.array(['a', 'b'])", "'b'", "'c'"),
        ("C = pd.DataFrame({'k': ['a', 'b'], 'x': 1})", "'b'", "'c'"),
        ("C = pd.Series([1, 2], ['a', 'b'])", "'b'", "'c'"),
        ("C = pd.Timestamp('2020-01-05')", "05", "06"),
        ("C = np.polynomial.Polynomial([1, 5])", "5", "6"),
        ("C = np.vectorize(lambda x: x + 5)", "5", "6"),
        ("C = [np.sin]", "sin", "cos"),
        ("C = {'a': 5}.get", "5", "6"),
        ("A, B = stats.norm(), stats.t(3); C = [A, B, A]", "B, A]", "B, B]"),
        ("C = []; C += [C, 5]", "5", "6"),
        ("A = []; A += [A, A, 5]; C = [A] * 9", "5", "6"),
        ("C = {np.sin: 5, np.cos: 1}", "5", "6"),
        ("C = dict.fromkeys(range(11_000), 0); C[10_999] = 5", "5", "6"),
        *[(CLASS, digit, "9") for digit in "2345"],
    ],
)
def test_a_setting_that_only_rare_replicates_reach_is_seen(run, setting, old, new):
    use = "use(C, C.low, C.half)"
    run(define(rare(setting, use)), 2)
    stats.norm.rvs()  # the global generator, which a law holds, is no part of it
    run(define(rare(setting, use)), 3)
    with pytest.raises(mcdoc.ModelError, match=r"has changed.* replicate\.C"):
        run(define(rare(setting.replace(old, new), use)), 4)


@pytest.mark.parametrize(
    "law", ["stats.Normal(mu=1, sigma=5)", "stats.multivariate_normal([5], 2)"]
)
def test_what_a_law_caches_hides_no_edit_and_is_none(run, law):
    source = rare(f"C = {law}").replace("    if", "    C.entropy()\n    if")
    run(define(source))
    run(define(source + "C.logpdf(1), C.mean() if callable(C.mean) else C.cov"), 35)
    with pytest.raises(mcdoc.ModelError, match="has changed"):
        run(define(source.replace("5", "6")), 40)


BLOCKS = """
def C(x):
    for _ in range(3):
        if x > 1:
            if x > 2:
                if x > 3:
                    x += 1
                x += 2
            x += 3
        x += 4
    x += 5
    return max(abs(x), min(x, 1), 2)
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *[(f"x += {k}", f"    x += {k}") for k in range(2, 6)],
        ("min(x, 1), 2)", "min(x, 1, 2))"),
    ],
)
def test_the_structure_of_the_code_is_seen(run, old, new):
    run(define(rare(BLOCKS)))
    run(define(rare(BLOCKS.replace("x > 2", "(\nx >\n2)"))))
    with pytest.raises(mcdoc.ModelError, match=r"has changed.* replicate\.C"):
        run(define(rare(BLOCKS.replace(old, new))))


def test_another_version_of_a_library_compares_what_is_public(run, monkeypatch):
    run(define(rare("C = stats.norm(5); C._private = 1")))
    monkeypatch.setattr("scipy.__version__", "99")
    with pytest.raises(mcdoc.ModelError, match="has changed"):
        run(define(rare("C = stats.norm(6); C._private = 1")))
    assert len(run(define(rare("C = stats.norm(5); C._private = 2")), 40)) == 40


def test_another_process_has_the_same_fingerprint(python):
    code = """
        import logging, threading, numpy as np, pandas as pd, mcdoc
        from scipy import stats
        C = [
            stats.norm(1), stats.Normal(mu=1, sigma=2), stats.multivariate_normal([1]),
            {"a", "b", "c"}, pd.DataFrame({"k": ["a"]}), logging.getLogger("a"),
            threading.Lock(), np.random.default_rng(), stats.gaussian_kde([1, 2]),
        ]
        fit = lambda rng: {"x": rng.random() * len(C)}
        print(len(mcdoc.study(fit, {}, repeats=9, rng=1, store="s")))
    """
    assert [python(code).stdout.read() for _ in range(2)] == ["9\n"] * 2


TABLES = [
    "T = {'a': 1.5, NEW}\ndef replicate(rng, law): return {'x': rng.normal(T[law])}",
    "def replicate(rng, law): return {'x': rng.normal({'z': 0, 'a': 1.5, NEW}[law])}",
]


@pytest.mark.parametrize("source", TABLES)
@pytest.mark.parametrize("first", [["a"], ["a", "b"]])  # with "b", it raised KeyError
def test_a_lookup_table_may_gain_a_new_scenario(tmp_path, source, first):
    def study(source, laws, store=tmp_path / "s"):
        return mcdoc.study(define(source), {"law": laws}, repeats=9, rng=1, store=store)

    study(source.replace("NEW", ""), first)
    grown = source.replace("NEW", "'b': 7")
    with pytest.raises(mcdoc.ModelError, match="has changed"):
        study(grown, ["a"])  # no scenario accounts for the new key
    with pytest.raises(mcdoc.ModelError, match="has changed"):
        study(grown.replace("1.5", "1.500000001"), ["a", "b"])
    assert study(grown, ["a", "b"]).equals(study(grown, ["a", "b"], None))


def test_a_format_2_store_resumes_and_still_knows_its_model(tmp_path, run):
    data = Path(__file__).parent / "data"
    shutil.copy(data / "format-2.sqlite", tmp_path / "s")
    source = (data / "format-2-model.txt").read_text()
    whole = mcdoc.study(define(source), {}, repeats=40, rng=1)
    assert mcdoc.read_study(tmp_path / "s").equals(whole.head(20))
    for old in ("1.96", "1e-12"):
        with pytest.raises(mcdoc.ModelError, match="has changed since"):
            run(define(source.replace(old, "1.1e-12")), 40)
    assert run(define(source), 40).equals(whole)
