import dataclasses
import logging
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from statsmodels.stats.power import TTestIndPower

import mcdoc

WIDE = (3, 2000)


def z_test(rng, size):
    """It needs 126."""
    return rng.normal(0.25 * size**0.5) > 1.96


def t_test(effect):
    def replicate(rng, n):
        x, y = rng.standard_normal((2, n))
        t = (x.mean() + effect - y.mean()) / np.sqrt((x.var() + y.var()) / (n - 1))
        return 2 * special.stdtr(2 * n - 2, -abs(t)) <= 0.05

    return replicate


def search(replicate, n=WIDE, **options):
    return mcdoc.sample_size(replicate, n, **{"repeats": 400, "rng": 1} | options)


@pytest.mark.parametrize(("effect", "n"), [(0.2, 394), (0.5, 64), (1.2, 12)])
def test_a_t_test_needs_what_the_formula_says(effect, n):
    assert np.ceil(TTestIndPower().solve_power(effect, alpha=0.05, power=0.8)) == n
    found = mcdoc.sample_size(t_test(effect), WIDE, rng=1)
    # The best possible standard error is 1.6% of n. This allows three, and rounding.
    assert abs(found.estimate - n) <= 0.048 * n + 1
    low, high = found.interval(0.999)
    assert low <= n <= high and high - low <= 0.2 * n + 2
    assert type(found.estimate) is int and isinstance(found, mcdoc.Estimate)
    assert "\nconfidence interval for the smallest n with 80% power" in str(found)


def test_a_range_that_is_too_low_is_said_to_be_with_the_power_at_its_ends():
    found = search(z_test, (3, 50), repeats=4000)
    assert np.isnan(found.estimate) and found.interval() == (51, np.inf)
    assert found.draws < 2000  # it gives up early
    for n, hits, trials in found.tally[[0, -1]]:
        low, high = mcdoc.interval(hits, trials, level=0.9999)
        assert low < special.ndtr(0.25 * n**0.5 - 1.96) < high
        assert f"{hits / trials:.3f} (95% interval" in str(found)
    assert str(found).startswith("No size in the range has 80% power.")


def test_a_range_that_is_too_high_is_said_to_be():
    found = search(z_test, (300, 900))
    assert found.estimate == 300 and found.interval() == (1, 300)
    for words in ("n = 300 or fewer", "No lower limit", "at n = 300", "at n = 900"):
        assert words in str(found)


def test_a_power_that_levels_off_below_the_target_has_no_answer():
    found = search(lambda rng, n: z_test(rng, n) and rng.random() < 0.6)
    assert np.isnan(found.estimate) and "levelled off" in str(found)


@pytest.mark.parametrize("n", [(3, 126), (126, 900), (125, 126)])
def test_an_answer_at_the_edge_is_found_with_a_limit_open(n):
    found = search(z_test, n, repeats=1000)
    low, high = found.interval(0.999)
    assert n[0] <= found.estimate <= n[1] and low <= 126 <= high
    assert found.se == np.inf and " limit: " in str(found)


def test_a_power_that_jumps_is_found_at_its_jump():
    assert search(lambda rng, n: rng.random() < (n >= 37), repeats=1000).estimate == 37


@pytest.mark.parametrize(
    ("replicate", "n"),
    [
        (lambda rng, n: rng.random() < 0.05, WIDE),
        (lambda rng, n: z_test(rng, 60), WIDE),
        (lambda rng, n: not z_test(rng, n), WIDE),
        (lambda rng, n: not z_test(rng, n), (3, 40)),
    ],
)
def test_a_power_that_never_rises_is_refused(replicate, n):
    with pytest.raises(ValueError, match=r"not seen to rise.* at n = 3, and"):
        search(replicate, n, repeats=1500)


@pytest.mark.parametrize("wrap", [float, lambda p: {"p": p}, lambda p: [p, p], str])
def test_a_p_value_is_refused_with_the_cure(wrap):
    with pytest.raises(TypeError, match=r"return `p <= 0\.05`"):
        search(lambda rng, n: wrap(rng.random()))


@pytest.mark.parametrize("wrap", [np.bool_, int, float, np.int8, np.atleast_1d])
def test_any_kind_of_flag_will_do(wrap):
    found = search(lambda rng, n: wrap(z_test(rng, n)), repeats=100)
    assert np.array_equal(found.tally, search(z_test, repeats=100).tally)


@pytest.mark.parametrize("failure", [ZeroDivisionError, None, np.nan, pd.NA])
def test_a_failed_fit_counts_as_not_rejecting_and_is_reported(failure, caplog):
    failed = []

    def fragile(rng, n):
        if rng.random() > 0.05:
            return z_test(rng, n)
        failed.append(n)
        return 1 / 0 if failure is ZeroDivisionError else failure

    with caplog.at_level(logging.WARNING, "mcdoc"):
        found = search(fragile, check=False)
    plain = search(lambda rng, n: rng.random() > 0.05 and z_test(rng, n))
    assert np.array_equal(found.tally, plain.tally) and found.failed == len(failed) > 0
    assert f"{len(failed)} of 380 trials failed" in str(found)
    assert ("ZeroDivision" if failure is ZeroDivisionError else "NaN") in caplog.text


def test_a_replicate_that_always_raises_is_refused_with_its_error():
    with pytest.raises(ValueError, match=r"Every replicate failed.*NameError"):
        search(lambda rng, n: misspelt)  # noqa: F821


@pytest.mark.parametrize(
    "slip",
    [
        lambda rng, n: z_test(np.random.default_rng(), n),
        lambda rng, n: z_test(np.random.default_rng(1), n),
    ],
)
def test_randomness_from_elsewhere_is_refused_unless_unchecked(slip):
    with pytest.raises(mcdoc.ModelError, match="from the rng") as caught:
        search(slip)
    assert "timings" not in str(caught.value)
    assert search(slip, check=False).draws == 380


def test_the_calls_keep_within_repeats_and_never_share_random_numbers():
    drawn = []

    def counted(rng, n):
        drawn.append(rng.random())
        return z_test(rng, n)

    unchecked = search(counted, check=False)
    assert len(set(drawn)) == len(drawn) == unchecked.draws
    drawn.clear()
    with ThreadPoolExecutor(2) as threads:
        checked = search(counted, workers=threads)
    assert len(drawn) == 400 and np.array_equal(checked.tally, unchecked.tally)


@pytest.mark.slow
def test_processes_give_the_same_answer_and_the_seed_repeats_it():
    found = search(t_test(0.5), rng=None, workers=2)
    assert np.array_equal(found.tally, search(t_test(0.5), rng=found.seed).tally)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n": 100}, "smallest and largest"),
        ({"n": (500, 10)}, "smallest and largest"),
        ({"n": [10, 20, 30]}, "use mcdoc.study"),
        ({"n": (0, 10)}, "whole number from 1"),
        ({"step": 0}, "step must be a whole number"),
        ({"step": 1500}, "two multiples of step"),
        ({"power": 80}, "write 0.8"),
        ({"repeats": 50}, "from 100"),
    ],
)
def test_bad_arguments_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        search(z_test, **options)


def test_it_refuses_to_plan_draws():
    with pytest.raises(ValueError, match="multiply repeats by 4"):
        search(z_test).draws_needed(1)


def test_the_result_follows_from_its_fields():
    found = search(z_test)
    assert str(dataclasses.replace(found)) == str(found)
    easier = dataclasses.replace(found, power=0.7)
    assert easier.estimate < found.estimate and "70% power" in str(easier)


def two_arms(rng, n):
    """It raises for an odd n. It needs 125.6 people in all, by the formula."""
    arm = np.repeat([0, 1], n // 2)
    y = rng.normal(size=n) + 0.5 * arm
    return (y[arm == 1].mean() - y[arm == 0].mean()) * n**0.5 / 2 > 1.96


@pytest.mark.parametrize(("step", "n"), [(2, 126), (4, 128), (50, 150)])
def test_only_multiples_of_the_step_are_tried(step, n):
    found = mcdoc.sample_size(two_arms, WIDE, step=step, rng=1)
    low, high = found.interval(0.999)
    assert not found.failed and low <= n <= high and high - low <= 0.2 * n + 2 * step
    assert not np.any(np.r_[found.tally[:, 0], found.estimate, low, high] % step)
    assert WIDE[0] <= found.tally[0, 0] < WIDE[0] + step
    assert f"n = {found.estimate} (" in mcdoc.plot.power(found).lines[-1].get_label()


def test_an_answer_outside_the_range_keeps_to_the_step():
    assert search(two_arms, (3, 51), step=2).interval() == (52, np.inf)
    found = search(two_arms, (301, 900), step=2)
    assert found.interval() == (2, 302) and "No lower limit" in str(found)
    assert "No lower limit" not in str(search(two_arms, (1, 9000), step=500))


@pytest.mark.parametrize("repeats", [100, 400, 4000])
@pytest.mark.parametrize("n", [WIDE, (10, 1000), (100, 140)])
def test_sizes_that_always_fail_are_named_with_the_cure(n, repeats):
    with pytest.raises(ValueError, match=r"at n = \[.*\d*[13579]\].* step=.*broadcast"):
        search(two_arms, n, repeats=repeats)


@pytest.mark.parametrize(
    "works", [lambda n: n % 3 == 0, lambda n: n % 10 == 0, lambda n: n < 500]
)
def test_any_pattern_of_sizes_that_fail_is_refused(works):
    with pytest.raises(ValueError, match="Every replicate failed at n"):
        search(lambda rng, n: z_test(rng, n) if works(n) else None, repeats=4000)


@pytest.mark.parametrize("seed", range(5))
def test_small_trials_may_fail_often_or_always(seed):
    def fragile(rng, n):
        return None if rng.random() < max(2 * 0.93**n, 0.05) else z_test(rng, n)

    assert search(fragile, rng=seed).failed


@pytest.mark.parametrize("repeats", [1000, 4000])
@pytest.mark.parametrize("at_the_top", [0, 0.4])
def test_a_power_that_rises_then_falls_is_described(at_the_top, repeats):
    def humped(rng, n):
        return z_test(rng, n) and (n < 600 or rng.random() < at_the_top)

    seen = r"but \d+ of \d+ trials rejected at n = (\d+), and only \d+ of .* to \1,"
    with pytest.raises(ValueError, match=seen) as caught:
        search(humped, repeats=repeats)
    top = int(re.search(seen, str(caught.value))[1])
    low, high = search(humped, (3, top), repeats=repeats).interval(0.999)
    assert low <= 126 <= high  # so the advice gives the answer


@pytest.mark.parametrize("n", [WIDE, (10, 1000), (150, 200)])
def test_sizes_that_never_reject_are_refused_although_none_fails(n):
    with pytest.raises(ValueError, match="step="):
        search(lambda rng, n: z_test(rng, n) and n % 2 == 0, n, repeats=4000)


def test_an_exact_tests_saw_tooth_is_not_taken_for_a_fall():
    sizes = np.arange(2001)
    critical = stats.binom.isf(0.05, sizes, 0.05)
    found = search(lambda rng, n: rng.binomial(n, 0.15) > critical[n], repeats=4000)
    assert "jump up and down" in str(found)
