import types

import numpy as np
import pytest

import mcdoc
from mcdoc._engine.seeds import stream

numba = pytest.importorskip("numba")
RATE = 1.0


def doubling(rng):
    stake = 1
    for _ in range(60 + rng.integers(1, 9)):
        stake *= 2
    return stake


@pytest.mark.parametrize(
    ("draw_one", "message"),
    [
        (lambda rng: rng.exponential(-1), r"(?s)scale < 0.*jit=True would hide it"),
        (lambda rng: rng.normal(0, rng.normal(2)), "scale < 0"),
        (lambda rng: rng.binomial(10, 1.2), "p > 1"),
        (doubling, r"overflow at 2\*\*63"),
        (lambda rng: rng.random() + np.random.random(), "must come from rng"),  # noqa: NPY002
    ],
)
def test_what_python_would_refuse_or_do_otherwise_is_refused(draw_one, message):
    with pytest.raises(ValueError, match=message):
        mcdoc.sampler(draw_one, jit=True)


@pytest.mark.parametrize("in_a_module", [False, True])
def test_a_helper_with_a_stale_global_is_refused(monkeypatch, in_a_module):
    model = types.ModuleType("model")
    model.wait = wait = numba.njit(lambda rng: rng.exponential(RATE))
    draw_one = (lambda rng: model.wait(rng)) if in_a_module else (lambda rng: wait(rng))
    assert mcdoc.sampler(draw_one, jit=True)(stream(1), 1) == stream(1).exponential()
    monkeypatch.setitem(globals(), "RATE", 5.0)
    with pytest.raises(ValueError, match="keeps the globals"):
        mcdoc.sampler(draw_one, jit=True)


@pytest.mark.slow
def test_every_method_that_the_guide_lists_compiles_and_passes():
    def draw_one(rng):
        order = np.arange(5)
        rng.shuffle(order)
        return (
            rng.random() + rng.uniform(1, 2) + rng.integers(1, 7) + rng.normal(),
            rng.exponential() + rng.gamma(0.5) + rng.beta(2, 3) + rng.lognormal(),
            rng.poisson(3) + rng.poisson(99) + rng.geometric(0.1) + rng.chisquare(3),
            rng.binomial(10, 0.3) + rng.binomial(999, 0.7) + rng.standard_t(3),
            rng.weibull(2) + rng.negative_binomial(3, 0.5),
            order + rng.permutation(5),
        )

    compiled = mcdoc.sampler(draw_one, jit=True)(stream(1), 999)
    for a, b in zip(compiled, mcdoc.sampler(draw_one)(stream(1), 999), strict=True):
        np.testing.assert_allclose(a, b)


def test_a_slow_draw_is_checked_and_an_endless_one_is_let_go():
    def wrong_after(steps):
        def draw_one(rng):
            total = 0.0
            for i in range(steps):
                total += i % 7
            return total % 1 + np.random.random()  # noqa: NPY002

        return draw_one

    with pytest.raises(mcdoc.ModelError, match="must come from rng"):
        mcdoc.sampler(wrong_after(10**5), jit=True)
    assert mcdoc.sampler(wrong_after(10**7), jit=True)(stream(1), 1) < 1
    assert mcdoc.sampler(doubling, jit=True, check=False)(stream(1), 3).shape == (3,)
