"""`design` and `control`. Tolerances are 4 SE."""

import numpy as np
import pytest
from scipy import stats

import mcdoc
from mcdoc._printing import effective_size

NORMAL = stats.norm()
DESIGNS = ["independent", "antithetic", "sobol", "auto"]


def test_pairs_double_the_variance_of_a_symmetric_function():
    run = mcdoc.expectation(np.square, NORMAL, draws=10**5, design="antithetic", rng=1)
    assert run.effective_draws == pytest.approx(50_000, rel=1e-3)


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("control", [None, (lambda x: x, 0)])
@pytest.mark.parametrize("draws", [2, 3, 17, 101, 5001])
def test_any_number_of_draws_works_and_those_made_are_reported(design, control, draws):
    seen = set()

    def function(x):
        seen.update(x.tolist())
        return np.exp(x)

    run = mcdoc.expectation(
        function,
        NORMAL,
        draws=draws,
        design=design,
        control=control,
        chunk=999,
        rng=1,
        check=False,
    )
    assert 0.9 * draws - 1 <= len(seen) == run.draws <= draws
    low, high = run.interval(0.9999)
    assert low < np.exp(0.5) < high


@pytest.mark.parametrize("design", DESIGNS)
def test_workers_never_change_the_answer_and_chunks_stay_small(design):
    sizes = []

    def function(z):
        sizes.append(len(z))
        return np.exp(z)

    run = {"draws": 30_000, "design": design, "control": (np.square, 1), "chunk": 512}
    one, two = (
        mcdoc.expectation(function, NORMAL, **run, rng=1, workers=w) for w in (1, 2)
    )
    assert one == two and max(sizes) == 512


@pytest.mark.parametrize("design", DESIGNS[1:])
@pytest.mark.parametrize(
    ("function", "inputs", "exact"),
    [
        (np.multiply, [stats.gamma(3), stats.Normal(mu=2, sigma=3)], 6),
        (lambda k: np.arange(99.0)[k], stats.poisson(4), 4),
        (lambda x: x.sum(axis=1), stats.expon(scale=[1, 2, 3]), 6),
        (np.abs, stats.Uniform(a=-1, b=3), 1.25),
        (
            lambda x: x.prod(axis=1),
            stats.multivariate_normal([1, 2], [[2, 1], [1, 3]]),
            3,
        ),
        (
            lambda x, u: x.prod(axis=1) * u,
            [stats.multivariate_normal([0, 0], np.ones((2, 2)), True), stats.uniform()],
            0.5,
        ),
    ],
)
def test_kinds_of_input(function, inputs, exact, design):
    run = mcdoc.expectation(function, inputs, draws=20_000, design=design, rng=1)
    low, high = run.interval(0.9999)
    assert low < exact < high < low + 0.2 * exact


@pytest.mark.parametrize("design", DESIGNS[1:])
@pytest.mark.parametrize(
    "inputs", [lambda rng, size: rng.normal(size=size), stats.dirichlet([1, 1])]
)
def test_inputs_with_no_map_from_uniforms_are_refused(inputs, design):
    with pytest.raises(TypeError, match=r"stats\.uniform\(\).*ppf"):
        mcdoc.expectation(abs, inputs, draws=99, design=design)


def test_several_controls_may_repeat_each_other_or_be_constant():
    controls = [
        (lambda x: x, 0),
        (np.square, 1),
        (lambda x: 2 * x, 0),
        (np.ones_like, 1),
    ]
    run = mcdoc.expectation(np.exp, NORMAL, control=controls, draws=10**5, rng=1)
    assert abs(run.estimate - np.exp(0.5)) < 4 * run.se
    # In Hermite polynomials, e - 1 - 1 - 1/2 of the variance e - 1 is left.
    assert run.effective_draws / run.draws > 0.7 * (np.e - 1) / (np.e - 2.5)


@pytest.mark.parametrize("design", DESIGNS)
def test_a_control_may_be_the_function_or_work_in_place(design):
    def control(x):
        x += 1
        return x

    run = mcdoc.expectation(
        lambda x: 3 * x + 2,
        NORMAL,
        control=(control, 1),
        design=design,
        draws=999,
        rng=1,
    )
    assert run.estimate == pytest.approx(2, abs=1e-8)


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize(
    ("control", "message"),
    [
        ((np.square, 1.2), "given the mean 1.2, but it averages"),
        (np.square, r"\(function, its exact mean\)"),
        ((1, np.square), r"\(function, its exact mean\)"),
        ((np.square, [1, 2]), "single number"),
    ],
)
def test_a_wrong_control_is_refused(control, message, design):
    with pytest.raises((TypeError, ValueError), match=message):
        mcdoc.expectation(
            np.cos, NORMAL, control=control, design=design, draws=1e4, rng=1
        )


def test_an_effective_size_is_given_only_as_far_as_it_is_known():
    assert effective_size(0.4, 1) == "effective sample size about 1"
    assert effective_size(9.7e22, np.inf).endswith(" 97,000,000,000,000,000,000,000")
    assert effective_size(4321, 1000).endswith(" 4,300")
    assert effective_size(4321, 14).endswith(" 4,000")


def test_sobol_states_its_limit():
    with pytest.raises(ValueError, match="at most 21,201 numbers a draw, got 21,202"):
        mcdoc.expectation(abs, stats.norm(np.zeros(21_202)), draws=64, design="sobol")


@pytest.mark.parametrize("stops", [False, True])
@pytest.mark.parametrize(
    ("function", "inputs", "control", "exact"),
    [
        (lambda x: np.minimum(x, 9), stats.expon(), (abs, 1), 1 - np.exp(-9)),
        (lambda x: x * (x < 8), stats.expon(), (abs, 1), 1 - 9 * np.exp(-8)),
        (
            lambda z: z > 2.005,
            NORMAL,
            (lambda z: z > 2, NORMAL.sf(2)),
            NORMAL.sf(2.005),
        ),
    ],
)
@pytest.mark.slow
def test_a_control_that_matches_every_draw_still_covers(
    function, inputs, control, exact, stops
):
    call = mcdoc.expectation_within if stops else mcdoc.expectation
    size = {"abs_error": 0.005} if stops else {"draws": 4096}
    runs = [call(function, inputs, control=control, **size, rng=i) for i in range(100)]
    low, high = np.array([run.interval() for run in runs]).T
    assert np.mean((low < exact) & (exact < high)) > 0.95 - 2 * mcdoc.standard_error(
        0.95, 100
    )
    assert np.mean(high - low < 0.05) > 0.15


def test_a_good_control_keeps_its_narrow_interval():
    run = mcdoc.expectation(
        np.exp, stats.uniform(), control=(abs, 0.5), draws=4096, rng=1
    )
    assert np.ptp(run.interval()) == pytest.approx(2 * 1.96 * run.se, rel=0.03)
