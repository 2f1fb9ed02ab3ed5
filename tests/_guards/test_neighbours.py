import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mcdoc

ROWS = stats.norm(np.zeros(5))
T = stats.t.isf(0.025, 4) / 5**0.5
STRAY = np.random.default_rng(1)

SLIPS = {
    "t test": lambda x: abs(x.mean(axis=1)) > T * x.std(ddof=1),
    "pooled mean": lambda x: x[:, 0] > x.mean(),
    "standardised": lambda x: (x[:, 0] - x[:, 0].mean()) / x[:, 0].std() > 2,
    "wrong axis": lambda x: x.cumsum(axis=0)[:, -1] > 1,
    "sorted": lambda x: np.sort(x, axis=0)[:, -1] > 2,
    "own noise": lambda x: x[:, 0] + STRAY.normal(size=len(x)) > 1,
    "length": lambda x: x.sum(axis=1) / len(x) > 0.1,
    "in place": lambda x: np.subtract(x, x.max(), out=x)[:, 0] > -1,
}


@pytest.mark.parametrize("draws", [1000, 10**5])
@pytest.mark.parametrize("inputs", [ROWS, lambda rng, n: rng.normal(size=(n, 5))])
@pytest.mark.parametrize("event", SLIPS.values(), ids=SLIPS)
def test_an_answer_that_depends_on_other_draws_is_refused(event, inputs, draws):
    with pytest.raises(ValueError, match="must depend on that draw only"):
        mcdoc.probability(event, inputs, draws=draws, rng=1)


@pytest.mark.parametrize(
    "call",
    [
        lambda: mcdoc.expectation(lambda x: x[:, 0] / x.std(), ROWS, draws=999, rng=1),
        lambda: mcdoc.quantile(
            lambda x: x[:, 0] - x.mean(), ROWS, 0.9, draws=999, rng=1
        ),
        lambda: mcdoc.probability_within(SLIPS["t test"], ROWS, abs_error=0.01, rng=1),
        lambda: mcdoc.importance(SLIPS["t test"], ROWS, ROWS, draws=999, rng=1),
    ],
)
def test_every_estimator_is_guarded(call):
    with pytest.raises(ValueError, match="axis=1"):
        call()


def newton_root(x):
    target, root = 1 + x[:, 0] ** 2, np.ones(len(x))
    while abs(root**2 - target).max() > 1e-4:
        root = (root + target / root) / 2
    return root


def in_place(x):
    x -= 1
    return x[:, 0] + 1


HONEST = {
    "t test": (lambda x: abs(x.mean(axis=1)) > T * x.std(axis=1, ddof=1), 0.05),
    "single precision": (lambda x: x.astype("f") @ np.ones(5, "f"), 0),
    "solver": (lambda x: newton_root(x) ** 2, 2),
    "in place": (in_place, 0),
    "squeezed": (
        lambda x: stats.multivariate_normal([0, 0]).pdf(x[:, :2]),
        0.25 / np.pi,
    ),
    "pandas": (lambda x: pd.DataFrame(x).var(axis=1), 1),
    "needs a positive": (lambda x: x[:, 0] + 0 * x[x > 1].max(), 0),
}


@pytest.mark.parametrize(("function", "exact"), HONEST.values(), ids=HONEST)
def test_honest_functions_pass(function, exact):
    result = mcdoc.expectation(function, ROWS, draws=5000, rng=1)
    assert abs(result.estimate - exact) < 4 * result.se


@pytest.mark.parametrize("unit", [1, 1.0])
def test_a_tie_that_rounding_breaks_either_way_is_no_slip(unit):
    def event(x):  # as BLAS does, it adds in another order for a short array
        tenths = (0.1 * x)[:, :: 1 if len(x) > 2 else -1]
        return tenths[:, 0] + tenths[:, 1] + tenths[:, 2] > 0.6

    def dice(rng, size):
        return unit * rng.integers(1, 4, (size, 3))

    result = mcdoc.probability(event, dice, draws=5000, rng=1)
    assert 10 / 27 - 4 * result.se < result.estimate < 17 / 27
