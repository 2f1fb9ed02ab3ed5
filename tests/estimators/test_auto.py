"""`design="auto"`, and Sobol scrambles that span chunks. Tolerances are 4 SE."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import stats

import mcdoc
from mcdoc.methods import learn_axes, sobol_points

Z, SHOCKS = stats.norm(), stats.norm(np.zeros(16))
AUTO = {"design": "auto", "draws": 2**14, "rng": 1}


def call(z, strike=0.5):
    return np.maximum(z.sum(axis=1) / 4 - strike, 0)


def price(strike=0.5):
    return Z.pdf(strike) - strike * Z.sf(strike)


def agrees(run, exact):
    """With so few scrambles, this level stands for 4 SE."""
    low, high = run.interval(1 - 2 * Z.sf(4))
    return low < exact < high


class Counted:
    def __init__(self, function):
        self.function, self.rows = function, []

    def __call__(self, z):
        self.rows.append(z.copy())
        return self.function(z)


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-150, 0), (1, 1e6)])
@pytest.mark.parametrize("strike", [0.5, 2.5])
def test_it_finds_the_one_direction_that_matters(strike, scale, offset):
    run = mcdoc.expectation(lambda z: offset + scale * call(z, strike), SHOCKS, **AUTO)
    assert agrees(run, offset + scale * price(strike)) and run.efficiency > 1000
    assert "rotated to the function's" in str(run) and "effective sample size" in str(
        run
    )
    variance = Z.sf(strike) - strike * price(strike) - price(strike) ** 2
    assert run.variance == pytest.approx(scale**2 * variance, rel=0.05, abs=0)


def test_it_keeps_the_axes_of_a_sum_of_kinks_and_puts_the_largest_first():
    def kinks(z):
        return abs(z) @ np.array([1, 9, 1, 3.0])

    name, axes, scale, _ = learn_axes(lambda z: kinks(np.tanh(z)), 4, 4096, 1)
    assert (name, scale) == ("inputs", 1)
    assert axes.argmax(axis=0)[:2].tolist() == [1, 3]


def test_a_smooth_function_gets_few_scrambles_and_a_rough_one_many():
    smooth = mcdoc.expectation(call, SHOCKS, **AUTO)
    rough = mcdoc.expectation(lambda z: z.cumsum(axis=1).max(axis=1), SHOCKS, **AUTO)
    assert 6 <= smooth.uncertainty.units < 12 <= rough.uncertainty.units


def test_a_path_that_jumps_at_its_middle_and_end_gets_the_bridge():
    def both_above(z):
        return (z[:, :8].sum(axis=1) > 0) & (z.sum(axis=1) > 0)

    run = mcdoc.expectation(both_above, SHOCKS, **AUTO)
    assert "Brownian bridge" in str(run) and agrees(run, 3 / 8)


def test_the_first_axis_is_widened_only_if_the_noise_is_in_its_tails():
    def widened(is_noisy):
        def function(z):
            total = z.sum(axis=1) / 4
            return total + is_noisy(abs(total)) * np.sign(z.prod(axis=1))

        return sum(learn_axes(function, 16, 8192, i)[2] > 1 for i in range(20))

    assert widened(lambda x: x > 2) > 10 > widened(lambda x: x < 1)


def test_a_tiny_pilot_still_gives_a_rotation():
    _, axes, _, _ = learn_axes(call, 4, 128, 1)
    assert axes.T @ axes == pytest.approx(np.eye(4))


@pytest.mark.parametrize("draws", [8192, 10_001])
def test_the_pilot_counts_and_no_call_passes_the_chunk(draws):
    counted = Counted(call)
    options = AUTO | {"draws": draws, "chunk": 300, "check": False}
    run = mcdoc.expectation(counted, SHOCKS, **options)
    assert 0.85 * draws < sum(map(len, counted.rows)) == run.draws <= draws
    assert max(map(len, counted.rows)) <= 300 and agrees(run, price())


@pytest.mark.parametrize(("draws", "width"), [(2, 16), (8191, 16), (8192, 257)])
def test_too_few_draws_for_a_pilot_get_plain_sobol_points(draws, width):
    inputs = stats.norm(np.zeros(width))
    auto, sobol = (
        mcdoc.expectation(call, inputs, draws=draws, design=design, rng=1, check=False)
        for design in ("auto", "sobol")
    )
    assert auto == sobol and auto.interval() == sobol.interval()
    assert draws == 2 or "no pilot" in str(auto)


def test_named_outputs_a_control_correlated_inputs_and_workers_go_together():
    inputs = mcdoc.Correlated({"a": Z, "b": Z, "c": stats.expon()}, {("a", "b"): 0.5})
    sd = np.sqrt(2 + 4 * np.sin(np.pi / 12))

    def outputs(a, b, c):
        return {"size": np.exp((a + b) / 4) + c, "flag": a + b > 1, "one": 1 + 0 * a}

    options = AUTO | {"control": (lambda a, b, c: c, 1)}
    runs = mcdoc.expectation(outputs, inputs, **options)
    assert agrees(runs["size"], np.exp(sd**2 / 32) + 1) and runs["size"].efficiency > 99
    assert agrees(runs["flag"], Z.sf(1 / sd)) and runs["one"].estimate == 1
    with ThreadPoolExecutor(2) as pool:
        assert runs == mcdoc.expectation(outputs, inputs, **options, workers=pool)


def test_a_second_region_that_the_pilot_may_miss_is_still_drawn():
    run = mcdoc.expectation(lambda z: call(z, 2.3) + call(-z, 3.7), SHOCKS, **AUTO)
    assert agrees(run, price(2.3) + price(3.7)) and run.se < price(3.7) / 2


def test_a_function_that_never_varies_says_so():
    run = mcdoc.expectation(lambda z: call(z, 9), SHOCKS, **AUTO)
    assert "cannot be estimated" in str(run)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda z: np.where(z > 3, np.inf, z), "infinite"),
        (lambda z: np.log(z + 3.2) > 0, "NaN"),  # too rare for the trials
    ],
)
def test_bad_values_are_refused(function, message):
    with pytest.raises(ValueError, match=message):
        mcdoc.expectation(function, Z, **AUTO)


def test_a_sample_cannot_be_weighted():
    with pytest.raises(ValueError, match='design="sobol"'):
        mcdoc.simulate(abs, Z, **AUTO)


def test_a_plan_never_drops_the_pilot():
    run = mcdoc.expectation(call, SHOCKS, **AUTO)
    assert run.draws_needed(abs_error=0.01) > run.draws


def test_a_scramble_made_in_parts_is_still_even():
    parts = [sobol_points(3, size, 1, start) for start, size in [(0, 64), (64, 192)]]
    u = np.sort(np.vstack(parts), axis=0)
    # One point in each of 256 cells, jittered by at most one of the first part's 64.
    assert abs(u - (np.arange(256)[:, None] + 0.5) / 256).max() < 1 / 64 + 0.5 / 256


def test_the_points_fill_boxes_as_scipys_do():
    # Scrambling only permutes the boxes along each axis.
    theirs = stats.qmc.Sobol(5, scramble=False).random(4096)
    ours = sobol_points(5, 2**16, 1, 0, range(2, 4)).reshape(2, -1, 5)[:, :4096]
    for axes in [0, 1], [1, 4], [0, 2, 3]:
        expected = np.sort(
            np.histogramdd(theirs[:, axes], 16, [(0, 1)] * len(axes))[0], None
        )
        for u in ours:
            counts = np.sort(
                np.histogramdd(u[:, axes], 16, [(0, 1)] * len(axes))[0], None
            )
            assert abs(counts - expected).sum() < 20  # the jitter moves one in 2,000


def test_a_scramble_is_the_same_in_any_company_and_unlike_the_others():
    together = sobol_points(3, 1024, 1, 0, range(4)).reshape(4, 1024, 3)
    alone = sobol_points(3, 1024, 1, 0, range(2, 3))
    gaps = abs(together - alone).max(axis=(1, 2))
    assert gaps[2] < 2 / 1024 and np.delete(gaps, 2).min() > 0.1


def test_a_kept_sample_has_the_draws_of_a_streamed_one():
    run = {"draws": 10_000, "design": "sobol", "chunk": 128, "rng": 1}
    kept, streamed = (
        mcdoc.simulate(np.exp, Z, **run),
        mcdoc.expectation(np.exp, Z, **run),
    )
    assert kept.mean().estimate == pytest.approx(streamed.estimate, rel=1e-12)
    assert kept.mean().se == pytest.approx(streamed.se, rel=1e-6)


def test_jittered_points_are_still_uniform():
    points = [sobol_points(1, 2, seed)[0, 0] for seed in range(150)]
    assert stats.kstest(points, "uniform").pvalue > 1e-4


def test_stopping_uses_every_draw_of_its_earlier_stages():
    counted = Counted(np.sin)
    options = {"abs_error": 5e-5, "design": "sobol", "chunk": 512, "check": False}
    run = mcdoc.expectation_within(counted, Z, **options, rng=1)
    values = np.sin(np.concatenate(counted.rows))
    assert run.reached and len(values) == run.draws > 4 * 4096
    assert run.estimate == pytest.approx(values.mean(), abs=1e-15)
    assert run.efficiency > 2000  # separate scrambles of 512 points give under 1,500


def test_stopping_learns_only_where_that_pays():
    hard, easy = (
        mcdoc.expectation_within(call, SHOCKS, abs_error=error, design="auto", rng=1)
        for error in (2e-4, 0.05)
    )
    assert hard.reached and hard.draws < 40_000 and agrees(hard, price())
    assert "rotated" in str(hard) and "no pilot" in str(easy)
    assert easy.draws == 4096


def kinks(u):
    return (0.5 + abs(2 * u - 1)).prod(axis=1)


def test_stopping_keeps_its_first_scrambles_if_the_pilot_keeps_their_axes():
    cube, counted = stats.uniform(np.zeros(6)), Counted(kinks)
    options = {"abs_error": 4e-4, "design": "auto", "check": False, "rng": 1}
    run = mcdoc.expectation_within(counted, cube, **options)
    assert "own axes" in str(run) and run.reached and agrees(run, 1)
    values = kinks(np.concatenate(counted.rows))
    first_look, pilot = 1024, 4092  # its gradients take a multiple of six
    kept = np.delete(values, slice(first_look, first_look + pilot))
    assert len(values) == run.draws
    assert run.estimate == pytest.approx(kept.mean(), abs=1e-12)
    with ThreadPoolExecutor(2) as pool:
        assert run == mcdoc.expectation_within(kinks, cube, **options, workers=pool)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("design", "draws", "runs"), [("sobol", 1024, 200), ("auto", 8192, 100)]
)
@pytest.mark.parametrize("offset", [0.02, 0.5])
def test_a_jump_on_a_slope_is_covered_wherever_it_lies(design, draws, runs, offset):
    edge = 0.25 + offset / (64 if design == "sobol" else 1024)  # in cells
    options = {"design": design, "draws": draws, "check": False}
    results = [
        mcdoc.expectation(lambda u: u + (u < edge), stats.uniform(), **options, rng=i)
        for i in range(runs)
    ]
    low, high = np.array([run.interval() for run in results]).T - 0.5 - edge
    assert np.mean((low < 0) & (high > 0)) > 0.95 - 3 * mcdoc.standard_error(0.95, runs)
    error = np.sqrt(np.mean([(run.estimate - 0.5 - edge) ** 2 for run in results]))
    assert np.mean(high - low) < 2.5 * 3.92 * error


@pytest.mark.slow
def test_stopping_on_a_few_values_that_a_control_missed_still_covers():
    options = {
        "abs_error": 0.002,
        "design": "auto",
        "check": False,
        "control": (lambda z: z > 2, Z.sf(2)),
    }
    runs = [
        mcdoc.expectation_within(lambda z: z > 2.005, Z, **options, rng=i)
        for i in range(60)
    ]
    low, high = np.array([run.interval() for run in runs]).T - Z.sf(2.005)
    assert np.mean((low < 0) & (high > 0)) >= 0.92
