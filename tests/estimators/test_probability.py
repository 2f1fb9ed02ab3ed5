"""`probability`, `convergence`, and what all estimators share. Tolerances are 4 SE."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import mcdoc

NORMAL = stats.norm()


def positive(x):
    return x > 0


@pytest.mark.parametrize(
    "problem",
    [
        mcdoc.problems.root_normal(),
        mcdoc.problems.two_normals(),
        mcdoc.problems.two_poissons(),
        mcdoc.problems.two_poissons(1, 1, strict=False),
        mcdoc.problems.buffon(0.5, 2),
        mcdoc.problems.buffon(2, 1),
        mcdoc.problems.normal_tail(1e-3),
    ],
)
def test_probability_finds_the_exact_answer(problem):
    result = mcdoc.probability(problem.event, problem.inputs, draws=1e6, rng=1)
    assert abs(result.estimate - problem.exact) < 4 * result.se


@pytest.mark.parametrize("workers", [2, 3, -1])
def test_workers_never_change_the_answer(workers):
    pair = [NORMAL, stats.poisson(3)]
    run = {"inputs": pair, "draws": 700_001, "rng": 1}
    assert mcdoc.probability(np.greater, **run) == mcdoc.probability(
        np.greater, **run, workers=workers
    )
    assert mcdoc.expectation(np.add, **run) == mcdoc.expectation(
        np.add, **run, workers=workers
    )
    one, many = (mcdoc.quantile(np.add, **run, q=0.2, workers=w) for w in (1, workers))
    np.testing.assert_array_equal(one.values, many.values)


def test_the_standard_process_pool_takes_a_lambda():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        result = mcdoc.probability(
            lambda x: x > 0, NORMAL, draws=1000, rng=1, workers=pool
        )
    assert result == mcdoc.probability(positive, NORMAL, draws=1000, rng=1)


@given(
    stops=st.lists(st.integers(1, 3000), min_size=1, max_size=4),
    chunk=st.integers(20, 500),
)
def test_checkpoints_are_the_runs_of_those_lengths(stops, chunk):
    run = {"event": positive, "inputs": NORMAL, "rng": 1, "chunk": chunk}
    expected = [mcdoc.probability(**run, draws=m) for m in sorted(stops)]
    assert mcdoc.convergence(**run, draws=sorted(stops)) == expected


def test_the_last_checkpoint_is_probability_for_several_inputs():
    run = {"event": np.greater, "inputs": [NORMAL, NORMAL], "rng": 1}
    last = mcdoc.convergence(**run, draws=[10, 70_001], workers=2)[-1]
    assert last == mcdoc.probability(**run, draws=70_001)


@pytest.mark.parametrize(
    "rng", [None, np.random.default_rng(1), np.random.SeedSequence(1)]
)
def test_the_seed_repeats_any_run(rng):
    result = mcdoc.expectation(abs, NORMAL, draws=100, rng=rng)
    assert mcdoc.expectation(abs, NORMAL, draws=100, rng=result.seed) == result


def test_a_generator_moves_on_between_calls():
    rng = np.random.default_rng(1)
    first, second = (
        mcdoc.expectation(abs, NORMAL, draws=100, rng=rng) for _ in range(2)
    )
    assert first.estimate != second.estimate


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mcdoc.probability(positive, NORMAL, draws=1.5), "draws .* got 1.5"),
        (lambda: mcdoc.probability(positive, NORMAL, draws=0), "draws .* got 0"),
        (lambda: mcdoc.probability(positive, NORMAL, draws=-1), "draws .* got -1"),
        (
            lambda: mcdoc.probability(positive, NORMAL, draws=9, workers=0),
            "workers .* got 0",
        ),
        (
            lambda: mcdoc.probability(positive, NORMAL, draws=9, rng=1.5),
            "rng .* got 1.5",
        ),
        (lambda: mcdoc.probability(NORMAL, positive, draws=9), "swapped"),
        (lambda: mcdoc.probability(lambda x: x, NORMAL, draws=9), "True or False"),
        (
            lambda: mcdoc.probability(lambda x: (x > 0) * 1, NORMAL, draws=9),
            "True or False",
        ),
        (
            lambda: mcdoc.probability(lambda x: x.sum() > 0, NORMAL, draws=9),
            "a single value",
        ),
        (
            lambda: mcdoc.probability(lambda x: x[:, None] > 0, NORMAL, draws=9),
            r"shape \(\d+, 1\)",
        ),
        (
            lambda: mcdoc.probability(lambda x: 0 < x < 1, NORMAL, draws=9),
            r"write &, \|",
        ),
        (
            lambda: mcdoc.probability(positive, [NORMAL] * 2, draws=9),
            "one array for each input",
        ),
        (lambda: mcdoc.convergence(positive, NORMAL, draws=[100, 10]), "rising order"),
        (lambda: mcdoc.convergence(positive, NORMAL, draws=100), "a list"),
        (lambda: mcdoc.expectation(lambda x: x * np.nan, NORMAL, draws=9), "NaN"),
        (lambda: mcdoc.expectation(lambda x: x * np.inf, NORMAL, draws=9), "infinite"),
        (lambda: mcdoc.quantile(lambda x: x * np.nan, NORMAL, 0.5, draws=9), "NaN"),
        (lambda: mcdoc.quantile(abs, NORMAL, 20, draws=9), "For 20%, write 0.2"),
        (lambda: mcdoc.quantile(abs, NORMAL, 0.5, draws=10**9), "memory.*100,000,000"),
    ],
)
def test_slips_are_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


@pytest.mark.parametrize(
    ("hits", "draws", "first_line"),
    [
        (50_000, 100_000, "0.5000 (95% interval 0.4969 to 0.5031)"),
        (0, 1000, "below 0.0037 (95% interval 0 to 0.0037)"),
        (1000, 1000, "above 0.9963 (95% interval 0.9963 to 1)"),
        (3, 10**12, "3.0e-12 (95% interval 6e-13 to 8.8e-12)"),
        (317_310_000, 10**9, "0.317310 (95% interval 0.317281 to 0.317339)"),
    ],
)
def test_a_proportion_prints_the_digits_that_it_supports(hits, draws, first_line):
    lines = str(mcdoc.Proportion(hits, draws)).splitlines()
    assert lines[0] == first_line
    assert lines[-1] == "coverage guaranteed for independent draws"


def test_a_proportion_built_by_hand():
    result = mcdoc.Proportion(hits=np.int32(23), draws=1e3)
    assert (result.estimate, result.resolution) == (0.023, 0.001)
    assert result.se == pytest.approx(np.repeat([1, 0], [23, 977]).std() / 1000**0.5)
    assert result.interval(0.9, "wilson") == mcdoc.interval(
        23, 1000, level=0.9, method="wilson"
    )
    with pytest.raises(ValueError, match="swapped"):
        mcdoc.Proportion(1000, 23)


def test_an_interval_scales_and_is_never_repeated():
    limits = mcdoc.Interval(0.25, 0.5)
    assert (4 * limits, limits * 4.0, -2 * limits) == ((1, 2), (1, 2), (-1, -0.5))
    with pytest.raises(TypeError, match="do not add"):
        limits + limits


def test_a_conditional_probability_counts_the_draws_that_meet_it():
    run = {"inputs": [NORMAL, NORMAL], "draws": 10**5, "rng": 1}
    result = mcdoc.probability(lambda a, b: a + b > 1, given=lambda a, b: a > 0, **run)
    assert abs(result.estimate - 0.422020) < 4 * result.se
    assert result.draws == mcdoc.probability(lambda a, b: a > 0, **run).hits


def test_the_event_need_be_defined_only_where_the_condition_holds():
    def inputs(rng, size):
        return rng.normal(size=size)

    def beyond(x):
        return x > 3

    run = {"inputs": inputs, "draws": 10**5, "rng": 1, "workers": 2}
    result = mcdoc.probability(lambda x: np.sqrt(x - 3) > 0.5, given=beyond, **run)
    assert abs(result.estimate - NORMAL.sf(3.25) / NORMAL.sf(3)) < 4 * result.se


def test_a_condition_never_met_is_said_so():
    with pytest.raises(ValueError, match="never met in 1,000 draws"):
        mcdoc.probability(positive, NORMAL, given=lambda x: x == 1, draws=1000)
