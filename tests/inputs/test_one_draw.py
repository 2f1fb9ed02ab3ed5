import os
import signal
import sys
import time

import numpy as np
import pytest
from scipy import stats

import mcdoc
from mcdoc._engine.seeds import stream


@pytest.mark.parametrize(
    ("draw_one", "at_once"),
    [
        (lambda rng: rng.standard_normal(), lambda rng, n: rng.standard_normal(n)),
        (lambda rng: rng.normal(3, scale=2), lambda rng, n: rng.normal(3, 2, n)),
        (lambda rng: rng.normal(size=2), lambda rng, n: rng.normal(size=(n, 2))),
    ],
)
def test_compiled_normals_are_numpys(draw_one, at_once):
    pytest.importorskip("numba")
    ours = mcdoc.sampler(draw_one, jit=True)(stream(1), 10**6)
    np.testing.assert_allclose(ours, at_once(stream(1), 10**6), rtol=1e-15, atol=1e-15)


def test_a_tuple_keeps_its_types_and_helpers_get_the_generator():
    numba = pytest.importorskip("numba")

    @numba.njit
    def wait(rng):
        return rng.exponential()

    def draw_one(rng):
        return wait(rng), rng.poisson(3.0), rng.random() < 0.5

    plain, compiled = (
        mcdoc.sampler(draw_one, jit=jit)(stream(1), 99) for jit in (False, True)
    )
    for a, b in zip(plain, compiled, strict=True):
        np.testing.assert_array_equal(a, b, strict=True)


def test_a_ruin_is_the_same_compiled_or_not_on_any_workers():
    pytest.importorskip("numba")
    results = set()
    for jit, workers in [(False, 1), (False, 2), (True, 1), (True, 2)]:
        ruin = mcdoc.problems.gamblers_ruin(jit=jit)
        results.add(
            mcdoc.probability(
                ruin.event, ruin.inputs, draws=5000, rng=1, workers=workers
            )
        )
    (result,) = results
    assert abs(result.estimate - ruin.exact) < 4 * result.se


def test_a_short_run_of_slow_draws_is_shared_among_processes(tmp_path):
    def slow(rng):
        (tmp_path / str(os.getpid())).touch()
        while os.getpid() != parent and len(list(tmp_path.iterdir())) < 3 and ready():
            time.sleep(0.01)
        return rng.random()

    def ready():  # past the trial, wait for the other worker to have work too
        return next(calls) > 4

    parent, calls = os.getpid(), iter(range(10**6))
    mcdoc.expectation(abs, mcdoc.sampler(slow), draws=32, rng=1, workers=2)
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize("wrap", [lambda x: x, lambda x: (x, 1)])
def test_a_refilled_array_keeps_each_of_its_fillings(wrap):
    buffer = np.empty(3)
    inputs = mcdoc.sampler(lambda rng: wrap(rng.standard_normal(out=buffer)))
    result = mcdoc.probability(
        lambda x, *_: x.sum(axis=1) > 1, inputs, draws=20_000, rng=1
    )
    assert abs(result.estimate - stats.norm.sf(3**-0.5)) < 4 * result.se


@pytest.mark.parametrize(
    ("draw_one", "jit"),
    [
        (lambda rng: 3 if rng.random() < 0.99 else "never", False),
        (lambda rng: (1, 0.5 if rng.random() < 0.99 else "never"), False),
        (lambda rng: [rng.random(), "a"], False),
        (lambda rng: (1, 2) if rng.random() < 0.99 else 3, False),
        (lambda rng: np.ones(3 if rng.random() < 0.99 else 1), False),
        (lambda rng: np.ones(3 if rng.random() < 0.99 else 1), True),
        (lambda rng: (1, np.ones(3 if rng.random() < 0.99 else 1)), True),
    ],
)
def test_draws_of_unlike_kinds_are_refused(draw_one, jit):
    if jit:
        pytest.importorskip("numba")
    with pytest.raises(ValueError, match=r"one (kind and )?shape"):
        mcdoc.sampler(draw_one, jit=jit)(stream(1), 5000)


def test_compiled_code_may_not_read_past_an_array():
    pytest.importorskip("numba")
    table = np.arange(3.0)
    with pytest.raises(IndexError):
        mcdoc.sampler(lambda rng: table[rng.integers(3, 9)], jit=True)


def test_what_numba_cannot_compile_is_explained():
    pytest.importorskip("numba")
    with pytest.raises(Exception, match="leave out jit=True"):
        mcdoc.sampler(lambda rng: os.getpid(), jit=True)


def test_without_numba_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    monkeypatch.delitem(sys.modules, "mcdoc.inputs._compiled", raising=False)
    with pytest.raises(ImportError, match=r"\[fast\]"):
        mcdoc.sampler(lambda rng: rng.normal(), jit=True)


@pytest.mark.skipif(os.name != "posix", reason="uses POSIX's signals")
def test_ctrl_c_at_any_moment_cannot_crash_a_compiled_loop(python):
    pytest.importorskip("numba")
    process = python("""
        import signal, mcdoc
        signal.alarm(60)  # a lost interrupt must fail the test, not hang it
        from mcdoc._engine.seeds import stream
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sample = mcdoc.sampler(lambda rng: rng.random(), jit=True)
        sample(rng := stream(1), 2)
        for _ in range(100):
            try:
                print("ready")
                while True:
                    sample(rng, 2)
            except KeyboardInterrupt:
                pass
    """)
    for _ in process.stdout:
        time.sleep(0.002)
        process.send_signal(signal.SIGINT)
    assert process.wait() == 0


def test_a_huge_integer_among_floats_is_not_rounded():
    odd = mcdoc.sampler(lambda rng: 2**60 + 1 if rng.random() < 0.5 else 1.0)
    assert mcdoc.probability(lambda x: x % 2 == 1, odd, draws=99, rng=1).hits == 99
