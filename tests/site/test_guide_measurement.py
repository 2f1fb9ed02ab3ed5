"""Run the measurement guide's program and variations on models with exact answers."""

import numpy as np
import pytest
from scipy import stats

from tests.site.guides import (
    assert_near,
    edited,
    numbers,
    program,
    run,
    snippet,
    table_code,
)


def test_the_calibration_has_the_known_figures(capsys):
    # These are from 4 million draws, and have under half of the program's error.
    known = [1.2341, 0.0755, 1.0844, 1.3837]
    names, printed = run("measurement", "calibration")
    y = names["result"]
    found = y.mean(), y.sd(), y.quantile(0.025), y.quantile(0.975)
    for result, value in zip(found, known, strict=True):
        assert abs(result.estimate - value) < 5 * result.se
    assert printed.splitlines()[-1].startswith("Stable at ")

    table = eval(snippet("measurement", "summary"), names)
    assert list(table["estimate"]) == [x.estimate for x in found]
    exec(snippet("measurement", "print("), names)
    shown = capsys.readouterr().out
    assert "5th percentile" in shown and "95% interval" in shown

    shares = y.sensitivity()
    assert shares.attrs["interactions"] > shares["high"].max()
    assert shares["share"][["air", "weight", "steel"]].max() < 0.02

    # Rounding takes 0.0005, and four standard errors 0.001.
    assert numbers(printed)[:4] == pytest.approx(known, abs=0.0015)


READINGS = [10.000012, 10.000015, 10.000009, 10.000013, 10.000011, 10.000016]


@pytest.mark.parametrize(
    ("row", "sd"),
    [
        ("Type A", np.std(READINGS, ddof=1) / np.sqrt(6) * np.sqrt(5 / 3)),
        ("Type B", 3 / 2),
        ("effective degrees", 3 / 2 * np.sqrt(9 / 7)),
        ("rectangular", 4 / np.sqrt(3)),
        ("triangular", 4 / np.sqrt(6)),
        ("U-shaped", 4 / np.sqrt(2)),
    ],
)
def test_each_listed_input_has_its_standard_uncertainty(row, sd):
    given = {"x": READINGS, "n": 6, "y": np.mean(READINGS), "U": 3, "k": 2, "a": 4}
    given["nu"] = 9
    found = eval(table_code("measurement", row), {"stats": stats} | given)
    assert (found.mean(), found.std()) == pytest.approx((given["y"], sd), rel=1e-9)


@pytest.mark.parametrize(
    ("inputs", "exact", "place"),
    [
        ("stats.t(7, 10.00002, 1e-6), 10", stats.t(7, 2e-5, 1e-6), 1e-7),
        ("stats.norm(5e6, 1200), stats.norm(0, 500)", stats.norm(5e6, 1300), 100),
        (  # a tolerance stack-up
            "stats.uniform(20, 0.05), stats.uniform(19.9, 0.05)",
            stats.triang(0.5, 0.05, 0.1),
            0.001,
        ),
    ],
)
def test_another_measurement_is_right_to_two_digits(inputs, exact, place):
    _, printed = run(
        "measurement",
        "calibration",
        f"inputs = [{inputs}]",
        "def model(a, b): return a - b",
    )
    found = np.divide(numbers(printed)[:4], place)
    wanted = np.divide([exact.mean(), exact.std(), *exact.interval(0.95)], place)
    assert found == pytest.approx(found.round(), abs=1e-6) and 10 <= found[1] < 100
    assert found == pytest.approx(wanted, abs=1.5)  # rounding, and 4 standard errors


def test_a_result_with_no_fourth_moment_is_not_called_stable():
    _, printed = run(
        "measurement",
        "calibration",
        "inputs = dict(k=1.0, V=stats.t(3, 5, 0.15), R=stats.norm(10, 0.1))",
        "def model(k, V, R): return k * V**2 / R",
        "result = mcdoc.simulate(model, inputs, draws=10**5, until=is_stable, rng=1)",
    )
    assert "NOT STABLE" in printed and "'V'" in printed and "fourth moment" in printed


def test_one_digit_takes_20_000_draws_and_a_skewed_result_has_a_shorter_interval():
    names, _ = run(
        "measurement",
        "calibration",
        "inputs = [stats.norm(0, 0.0021)] * 2",
        "def model(a, b): return a**2 + b**2",
        "UNIT, DIGITS = 'V', 1",
    )
    assert names["result"].reached and names["result"].draws >= 20_000
    code = snippet("measurement", "shortest_interval")
    exact = stats.expon(scale=2 * 0.0021**2).ppf([0, 0.95])
    assert eval(code, names) == pytest.approx(exact, abs=1.1e-6)  # 4 SE


def test_a_pearson_correlation_adds_its_covariance():
    code = program("measurement", "calibration")
    inputs = code[code.index("inputs = {") : code.index("def model")]
    line = snippet("measurement", "pearson").replace(
        "(inputs,", f"({inputs.removeprefix('inputs = ')},"
    )
    result = run("measurement", "calibration", line)[0]["result"]

    # The buoyancy has a mean of 0, so its variance adds to that of the two masses.
    weight, steel = stats.uniform(7000, 2000), stats.uniform(7950, 100)
    (a, aa), (b, bb) = (
        (x.expect(lambda d: 1 / d), x.expect(lambda d: d**-2)) for x in (weight, steel)
    )
    buoyancy = 100_001.234**2 * 0.2**2 / 12 * (aa - 2 * a * b + bb)
    masses = 0.05**2 + 0.02**2 + 2 * 0.5 * 0.05 * 0.02
    assert_near(result.sd(), np.sqrt(masses + buoyancy))


def test_a_stack_up_with_one_exact_part():
    exact = table_code("measurement", "An exact value").replace("y", "0.03")
    names, _ = run(
        "measurement",
        "calibration",
        f"inputs = [stats.uniform(20, 0.1), stats.uniform(19.92, 0.1), {exact}]",
        "def model(slot, part, shim): return slot - part - shim",
    )
    # The gap is triangular from -0.05 to 0.15.
    assert_near(eval(snippet("measurement", "gap < 0"), names), 0.5**2 / 2)


@pytest.mark.parametrize("readings", [2, 3, 5])
def test_few_readings_are_not_stable_but_have_a_coverage_interval(readings):
    x = READINGS[:readings]
    reading = table_code("measurement", "Type A")
    names, printed = run(
        "measurement",
        "calibration",
        f"inputs = [eval({reading!r}, dict(stats=stats, x={x}, n={readings}))]",
        "def model(x): return x - 10",
        edited("measurement", "calibration", "result", "4 * 10**6", "10**5"),
    )
    exact = stats.t(readings - 1, np.mean(x) - 10, stats.sem(x))
    assert "NOT STABLE" in printed
    end = eval(snippet("measurement", "summary"), names).iloc[-1]
    assert abs(end["estimate"] - exact.ppf(0.975)) < end["high"] - end["low"] < 3e-6
