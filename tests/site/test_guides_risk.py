"""Run the risk, forecast and measurement guides on other models, with exact answers."""

import ast
import re

import numpy as np
import pytest
from scipy import optimize, stats

import mcdoc
from tests.site.guides import page, program, run


def numbers(text):
    found = re.findall(r"(?<![\w.])-?\d[\d,]*(?:\.\d+)?(?![\d%])", text)
    return [float(x.replace(",", "")) for x in found]


def sentence(printed):
    return printed.splitlines()[0]


def assert_near(result, exact):
    assert abs(result.estimate - exact) < 4 * result.se < 0.1 * abs(exact)


def quantile(cdf, q, low, high):
    return optimize.brentq(lambda x: cdf(x) - q, low, high)


def with_register(rows, correlations="{}"):
    text = "\n".join(["item,chance,kind,low,likely,high", *rows])
    changes = f"FILE = io.StringIO({text!r})", f"CORRELATIONS = {correlations}"
    return run("risk", "project", *changes)


def test_a_register_with_a_certain_cost_and_a_risk():
    # PERT from 0 to 1 with its mode at the top has the distribution function x^5.
    rows = ["site work,1,PERT,0,1000,1000", "strike,0.3,PERT,1000,1000,1000"]
    names, printed = with_register(rows)
    exact = 1000 * (1 + (0.1 / 0.3) ** 0.2)
    assert_near(names["p80"], exact)
    draws, p80, low, high = numbers(printed)
    assert low < p80 == round(names["p80"].estimate) < high and draws == 10_000
    table = names["sample"].drivers(names["model"], lambda s: s.quantile(0.8))
    change, low, high = table.loc["strike"]
    assert abs(change - (exact - 1000 * 0.8**0.2)) < high - low


def test_a_likely_figure_between_two_percentiles_is_the_median():
    rows = ["a,1,P10-P90,80,100,200", "b,1,PERT,0,0,0"]
    names, _ = with_register(rows, "{}")
    assert_near(names["sample"].quantile(0.5), 100)


def test_perfectly_correlated_percentiles_add_up():
    rows = ["a,1,P10-P90,80,,200", "b,1,P10-P90,10,,90"]
    names, _ = with_register(rows, "{('a', 'b'): 1}")
    assert_near(names["sample"].quantile(0.9), 290)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("b,30%,PERT,1,2,3", "'30%'"),
        ('b,0.3,PERT,1,2,"£1,200"', "'£1,200'"),
        ("b,0.3,PERT,1,,3", "mode must be one plain number, got nan"),
        ("b,,PERT,1,2,3", "chance must be one plain number, got nan"),
        ("b,0.3,Pert,1,2,3", "Unknown kind: 'Pert'"),
        ("a,0.3,PERT,1,2,3", "unique"),
    ],
)
def test_a_bad_line_of_a_register_is_named(row, message):
    with pytest.raises((AssertionError, ValueError), match=message):
        with_register(["a,1,PERT,1,2,3", row])


def test_the_pages_register_shows_the_trap_and_takes_its_variations():
    names, _ = run("risk", "project")
    p80, apart = names["p80"], run("risk", "project", "CORRELATIONS = {}")[0]["p80"]
    assert p80.estimate - apart.estimate > 4 * np.hypot(p80.se, apart.se)
    (change,) = re.findall(r"<code>(.*)</code>", page("risk"))
    inputs = eval(change.replace("&#124;", "|"), names)
    sample = mcdoc.simulate(names["model"], inputs, draws=4096, design="sobol", rng=1)
    assert {*sample.table["flood"]} == {0, 40}
    assert sample.table["labour"].corr(sample.table["materials"]) > 0.5


def test_the_schedules_design_drives_far_less_than_its_materials():
    names, _ = run("risk", "schedule")
    table = names["sample"].drivers(names["model"], lambda s: s["cost"].quantile(0.8))
    assert table["high"]["design"] < table["low"]["materials"] / 2


def test_a_forecast_with_no_spending_is_lognormal():
    names, printed = run("forecast", "", "SAVINGS, SPENDING, AGES = 5, 0, range(9)")
    assert "is 0.0% (95% interval 0.0% to 0.0%)" in printed
    last = stats.lognorm(0.12 * 3, scale=5 * 1.035**9)
    assert_near(names["sample"]["wealth[8]"].quantile(0.05), last.ppf(0.05))


def test_the_forecasts_other_figures_and_its_decades():
    names, _ = run("forecast", "")
    rows = re.findall(r"(?m)^\|.*\| `(.*)` \|$", page("forecast"))
    step, summary, paths = (eval(code, names) for code in rows)
    assert step.estimate == np.sort(paths["wealth[9]"])[499] and len(summary) == 150
    decades, _ = run("forecast", "sequence-of-returns")
    ruin = decades["sample"].mean()
    assert abs(ruin.estimate - names["ruin"].estimate) < 4 * 2**0.5 * ruin.se
    table = decades["sample"].drivers(decades["runs_out"], lambda s: s.mean())
    assert list(table.index) == ["first", "second", "third"]


def test_the_losses_of_another_insurer():
    years = ast.unparse(ast.parse(program("risk", "losses")).body[2])
    years = years.replace("400, 600", "1, 100").replace("lognormal(8, 1", "gamma(2, 90")
    sample = run("risk", "losses", years)[0]["sample"]

    # The sum of n such claims is gamma with the shape 2n.
    n = np.arange(1, 40)
    chances = stats.poisson.pmf(n[:, None], 0.04 * np.arange(1, 100)).mean(axis=1)
    var = quantile(lambda x: 1 - chances @ stats.gamma.sf(x / 90, 2 * n), 0.99, 1, 1e4)
    beyond = chances @ (180 * n * stats.gamma.sf(var / 90, 2 * n + 1))
    assert_near(sample["loss"].quantile(0.99), var)
    assert_near(sample["loss"].shortfall(0.99), beyond / 0.01)
    assert_near(sample.ratio("loss", "premium"), 0.04 * 180 / 300)


def test_the_calibration_has_the_known_figures():
    # These are from 4 million draws, and have under half of the program's error.
    known = [1.2341, 0.0755, 1.0844, 1.3837]
    names, printed = run("measurement", "calibration")
    y = names["result"]
    found = y.mean(), y.sd(), y.quantile(0.025), y.quantile(0.975)
    for result, value in zip(found, known, strict=True):
        assert abs(result.estimate - value) < 5 * result.se
    assert printed.endswith("The digits are stable.\n")

    shares = y.sensitivity()
    assert shares.attrs["interactions"] > shares["high"].max()
    assert shares["share"][["air", "weight", "steel"]].max() < 0.02

    # Rounding takes 0.0005, and four standard errors 0.001.
    assert numbers(sentence(printed))[:4] == pytest.approx(known, abs=0.0015)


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
    (code,) = re.findall(rf"(?m)^\|.*{row}.*\| `(.*)` \|$", page("measurement"))
    given = {"x": READINGS, "n": 6, "y": np.mean(READINGS), "U": 3, "k": 2, "a": 4}
    given["nu"] = 9
    law = eval(code, {"np": np, "stats": stats} | given)
    assert (law.mean(), law.std()) == pytest.approx((given["y"], sd), rel=1e-9)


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
    found = np.divide(numbers(sentence(printed))[:4], place)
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
    assert "NOT STABLE" in printed and "'V' has no fourth moment" in printed


def test_one_digit_takes_20_000_draws_and_a_skewed_result_has_a_shorter_interval():
    names, _ = run(
        "measurement",
        "calibration",
        "inputs = [stats.norm(0, 0.0021)] * 2",
        "def model(a, b): return a**2 + b**2",
        "UNIT, DIGITS = 'V', 1",
    )
    assert names["result"].reached and names["result"].draws >= 20_000
    (code,) = re.findall(r"`(mcdoc.methods.shortest_interval.*)`", page("measurement"))
    exact = stats.expon(scale=2 * 0.0021**2).ppf([0, 0.95])
    assert eval(code, names) == pytest.approx(exact, abs=1.1e-6)  # 4 SE
