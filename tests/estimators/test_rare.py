import math
import threading
import time
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from joblib.externals import loky
from scipy import linalg, stats

import mcdoc
from mcdoc.estimators._rare.regions import Cover

Z = stats.norm()
RUN = {"draws": 20_000, "rng": 1}
SMALL = {"draws": 5_000, "rng": 1}


def plane(a, b):
    return 7 - a - b


@pytest.fixture(scope="module")
def result():
    return mcdoc.rare_probability(plane, [Z, Z], **RUN)


def test_the_result_has_the_shape_of_the_others(result):
    exact = Z.sf(7 / math.sqrt(2))
    assert abs(result.estimate - exact) < 4 * result.se < 0.08 * exact
    assert result.seed == 1 and 19_900 < result.draws <= 20_000
    assert "coverage approximate, if no failure region was missed" in str(result)
    low, high = result.interval(0.9)
    assert result.interval(alternative="less") == pytest.approx((0, high), abs=0)
    assert result.interval(alternative="greater") == pytest.approx((low, 1), abs=0)
    assert len(result.levels) > 4
    for level, chance in result.levels:
        assert 0.2 < chance / Z.sf((7 - level) / math.sqrt(2)) < 5  # 4 SE, in logs


def test_a_run_with_no_seed_can_be_repeated():
    first = mcdoc.rare_probability(lambda x: 3 - x, Z, draws=5_000)
    assert (
        mcdoc.rare_probability(lambda x: 3 - x, Z, draws=5e3, rng=first.seed) == first
    )


def test_regions_come_in_the_readers_units_largest_first():
    result = mcdoc.rare_probability(
        lambda x, y: np.minimum(x[:, 0] - 60, np.exp(4.5) - y),
        [stats.norm([100, 7], [10, 1]), stats.lognorm(1)],
        **RUN,
    )
    first, second = result.regions
    assert np.hstack(first.inputs) == pytest.approx([60, 7, 1], rel=0.01)
    assert np.hstack(second.inputs) == pytest.approx([100, 7, np.exp(4.5)], rel=0.01)
    assert first.share == pytest.approx(Z.sf(4) / (Z.sf(4) + Z.sf(4.5)), abs=0.03)


def discards_a_nan(x):
    return np.where(x > 0, 2 - np.sqrt(x), 2 - x)


@pytest.mark.parametrize(
    "margin",
    [
        lambda x: 5 - x,
        lambda x: 1 - x,
        lambda x: 1 + x**2,
        lambda x: 30 - x,
        lambda x: np.exp(-x),
        lambda x: np.floor(5 - x),
        discards_a_nan,
        lambda x: np.where(x < 3, 4 + np.sqrt(3 - x), 7 - x),
    ],
)
@settings(max_examples=3)
@given(draws=st.integers(5_000, 9_000), workers=st.integers(1, 2))
def test_draws_is_a_cap_of_which_the_checks_take_nothing(margin, draws, workers):
    sizes = []

    def counted(x):
        sizes.append(len(x))
        return margin(x)

    run = {"draws": draws, "rng": 1, "workers": workers}
    result = mcdoc.rare_probability(counted, Z, **run, check=False)
    assert sum(sizes) == result.draws <= draws
    assert mcdoc.rare_probability(margin, Z, **run) == result


def test_threads_give_the_same_answer(result):
    assert mcdoc.rare_probability(plane, [Z, Z], **RUN, workers=3) == result


@pytest.mark.slow
def test_processes_give_the_same_answer():
    alone = mcdoc.rare_probability(plane, [Z, Z], **SMALL)
    with loky.ProcessPoolExecutor(1) as processes:
        run = mcdoc.rare_probability(plane, [Z, Z], **SMALL, workers=processes)
    assert run == alone


def test_a_slow_margin_is_shared_out():
    done = {}

    def slow(x):
        time.sleep(len(x) * 5e-5)
        name = threading.current_thread().name
        done[name] = done.get(name, 0) + len(x)
        return 4 - x

    mcdoc.rare_probability(slow, Z, **SMALL, workers=2)
    assert sorted(done.values())[-2] > 1_000


def test_a_margin_may_work_in_place(result):
    def in_place(a, b):
        a *= -1
        a += 7
        a -= b
        return a

    assert mcdoc.rare_probability(in_place, [Z, Z], **RUN) == result


def test_an_infinite_margin_is_a_margin():
    def margin(x):
        return np.select([x < -1, x > 4.1], [np.inf, -np.inf], 4 - x)

    result = mcdoc.rare_probability(margin, Z, **SMALL)
    assert abs(result.estimate - Z.sf(4)) < 4 * result.se


def test_an_event_that_is_not_rare_is_counted():
    result = mcdoc.rare_probability(lambda x: 0.5 - x, Z, **RUN)
    assert abs(result.estimate - Z.sf(0.5)) < 4 * result.se
    assert "coverage guaranteed" in str(result)
    certain = mcdoc.rare_probability(lambda x: -1 - x**2, Z, **RUN)
    assert 0.999 < certain.interval().low < certain.estimate == 1


@pytest.mark.parametrize("margin", [lambda a: 1 + a**2, lambda a: np.maximum(3 - a, 0)])
def test_no_failure_gives_no_false_interval(margin):
    result = mcdoc.rare_probability(margin, Z, **RUN)
    assert result.interval() == (0, 1) and not result.regions
    assert result.estimate == 0 and math.isnan(result.se)
    assert "no failure found" in str(result) and "never be negative" in str(result)


def test_too_few_draws_are_told_how_many_will_do():
    short = mcdoc.rare_probability(lambda x: 12 - x, Z, **SMALL)
    assert short.interval() == (0, 1)
    needed = int(str(short).split("draws=")[1].rstrip("."))
    enough = mcdoc.rare_probability(lambda x: 12 - x, Z, draws=needed, rng=1)
    assert abs(enough.estimate - Z.sf(12)) < 4 * enough.se < 0.08 * Z.sf(12)


def test_stages_that_disagree_widen_the_interval(result):
    more = result.search._replace(batches=result.search.batches.scaled(30))
    torn = replace(result, search=more)
    assert torn.interval().low <= result.estimate < more.estimate < torn.interval().high
    assert "the stages disagree" in str(torn) and "disagree" not in str(result)


def oblique_series(x):
    return (np.arange(1, 9) * (4.5 - x @ linalg.hadamard(16)[:, :8] / 4)).min(axis=1)


def test_failures_left_uncovered_open_the_limit_and_the_advice_closes_it():
    inputs, exact = stats.norm(np.zeros(16)), 1 - Z.cdf(4.5) ** 8
    short = mcdoc.rare_probability(oblique_series, inputs, **SMALL)
    assert short.interval().low < exact and short.interval().high == 1
    assert "No upper limit: the run saw failures that" in str(short)
    needed = int(str(short).split("draws=")[1].rstrip("."))
    enough = mcdoc.rare_probability(oblique_series, inputs, draws=needed, rng=1)
    assert abs(enough.estimate - exact) < 4 * enough.se < 0.2 * exact
    assert enough.interval().high < 2 * exact and len(enough.regions) == 8


def test_a_region_that_the_proposal_drops_is_noticed(monkeypatch):
    def margin(x):
        return np.where(x[:, 0] > 4.5, -1, 4.5 - x[:, 1])

    inputs = stats.norm(np.zeros(30))
    assert mcdoc.rare_probability(margin, inputs, **RUN).interval().high < 1e-5
    monkeypatch.setattr(Cover, "include", lambda *_: None)
    dropped = mcdoc.rare_probability(margin, inputs, **RUN)
    assert dropped.estimate < 1.5 * Z.sf(4.5) and dropped.interval().high == 1


def test_a_jump_is_listed_beside_a_failure_that_lies_all_around():
    result = mcdoc.rare_probability(
        lambda x, jumps: 80 - (x**2).sum(axis=1) - 100 * jumps,
        [stats.norm(np.zeros(30)), stats.bernoulli(3e-6)],
        **RUN,
    )
    exact = stats.chi2.sf(80, 30) + 3e-6
    assert abs(result.estimate - exact) < 4 * result.se < 0.4 * exact
    assert result.regions[0].inputs[1] == 1


def test_a_ratio_of_inputs_is_never_tried_at_zero_over_zero():
    result = mcdoc.rare_probability(
        lambda x: 9 - x.mean(axis=1) / stats.sem(x, axis=1),
        stats.norm(np.zeros(10)),
        **RUN,
    )
    assert abs(result.estimate - stats.t.sf(9, 9)) < 4 * result.se


def test_chains_stuck_in_a_tiny_region_set_no_false_upper_limit():
    runs = [
        mcdoc.rare_probability(lambda x: abs(x) - 1e-7, Z, draws=6_000, rng=seed)
        for seed in range(10)
    ]
    missed = sum(run.interval().high < 2e-7 * Z.pdf(0) for run in runs)
    assert missed <= 2  # 2.5% and 3.5 SE


def test_a_slope_that_leads_astray_is_reported(result):
    misled = mcdoc.rare_probability(
        lambda a, b: np.where(a > 5, -1, 6.5 - b), [Z, Z], **RUN
    )
    assert abs(misled.estimate - Z.sf(5) - Z.sf(6.5)) < 4 * misled.se
    assert "slope found only" in str(misled) and "slope" not in str(result)


@pytest.mark.parametrize(
    ("margin", "message"),
    [
        (lambda x: x[:, 0] > 5, "got True or False"),
        (lambda x: np.ones(len(x)), "cannot lead a search"),
        (lambda x: -np.ones(len(x)), "cannot lead a search"),
        (lambda x: np.sign(6 - x[:, 0]), "cannot lead a search"),
        (lambda x: np.where(x[:, 0] > 4, np.nan, 5 - x[:, 0]), "returned NaN"),
        (lambda x: 5 - x[:, 0] - (np.log(x[:, 1]) > 0), "made a NaN"),
        (lambda x: 5 - x.sum(), "one value for each draw"),
        (lambda x: 5 - x[:, 0] - x.mean(), "axis=1"),
        (lambda x: np.random.default_rng().normal(5 - x[:, 0]), "draw them in inputs"),
        (Z, "arguments swapped"),
    ],
)
def test_a_bad_margin_is_refused(margin, message):
    with pytest.raises((TypeError, ValueError), match=message):
        mcdoc.rare_probability(margin, stats.norm([0, 0]), **SMALL)


def test_a_margin_that_differs_on_a_worker_is_refused():
    here = threading.current_thread()

    def margin(x):
        return 5 - x + (threading.current_thread() is here)

    with pytest.raises(ValueError, match="different results on a worker"):
        mcdoc.rare_probability(margin, Z, **SMALL, workers=2)


def test_bad_arguments_are_refused_at_once():
    with pytest.raises(ValueError, match="at least 5,000"):
        mcdoc.rare_probability(plane, [Z, Z], draws=1000)
    with pytest.raises(TypeError, match="independent random numbers your inputs"):
        mcdoc.rare_probability(plane, lambda rng, size: rng.random(size), **RUN)
