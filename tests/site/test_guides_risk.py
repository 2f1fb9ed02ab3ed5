"""Run the risk and measurement guides' programs on other models, with exact answers."""

import ast
import contextlib
import io
import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy import optimize, stats

import mcdoc
from scripts.freshness import ROOT
from scripts.website.examples import blocks


def name_of(node):
    if isinstance(node, ast.Assign):
        return ast.unparse(node.targets[0])
    return getattr(node, "name", None)


def page(guide):
    return (ROOT / f"docs/guides/{guide}.md").read_text("utf-8")


def program(guide, anchor):
    return ast.parse(next(blocks(page(guide).split(f"{{#{anchor}}}")[1], "python")))


@pytest.fixture
def run(monkeypatch):
    """Run a section's program with some definitions changed. Give names and print."""
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))

    def changed(guide, anchor, *changes):
        new = {name_of(x): x for change in changes for x in ast.parse(change).body}
        tree, names = program(guide, anchor), {}
        tree.body = [new.pop(name_of(node), node) for node in tree.body]
        assert not new
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(ast.unparse(tree), names)
        return names, printed.getvalue()

    return changed


def numbers(text):
    found = re.findall(r"(?<![\w.])-?\d[\d,]*(?:\.\d+)?(?![\d%])", text)
    return [float(x.replace(",", "")) for x in found]


def sentence(printed):
    return printed.split("\n\n")[-1]


def assert_near(result, exact):
    assert abs(result.estimate - exact) < 4 * result.se < 0.1 * abs(exact)


def quantile(cdf, q, low, high):
    return optimize.brentq(lambda x: cdf(x) - q, low, high)


def test_a_project_with_parallel_tasks_and_a_risk_event(run):
    # PERT from 0 to 1 with its mode at the top has the distribution function x^5.
    names, _ = run(
        "risk",
        "project",
        "items = dict(a=mcdoc.pert(0, 1, 1), b=mcdoc.pert(0, 1, 1), fee=2e9,"
        " strike=stats.bernoulli(0.3))",
        "pairs = []",
        "def model(a, b, fee, strike):"
        " return {'cost': fee * (np.maximum(a, b) + strike)}",
    )
    cost = names["sample"]["cost"]
    assert_near(cost.mean(), 2e9 * (10 / 11 + 0.3))
    assert_near(cost.quantile(0.5), 2e9 * (0.5 / 0.7) ** 0.1)
    assert_near(cost.quantile(0.8), 2e9 * (1 + (0.1 / 0.3) ** 0.1))
    assert cost.sensitivity().index[0] == "strike"


@pytest.mark.parametrize(("scale", "digits"), [(1, 2), (1e8, -6)])
def test_the_contingency_of_correlated_costs(run, scale, digits):
    _, printed = run(
        "risk",
        "project",
        f"items = dict.fromkeys('abc', stats.norm({10 * scale}, {scale}))",
        "pairs = combinations('abc', 2)",
        "def model(a, b, c): return {'cost': a + b + c}",
        f"base, digits = {30 * scale}, {digits}",
    )
    p80, low, high, _, contingency = np.divide(numbers(sentence(printed)), scale)
    z, rho = stats.norm.ppf(0.8), 2 * np.sin(np.pi * 0.6 / 6)
    exact = z * np.sqrt(3 + 6 * rho)
    assert contingency == pytest.approx(exact, abs=0.15)  # 4 standard errors
    assert p80 == pytest.approx(30 + contingency) and low < p80 < high <= low + 0.2


def test_the_pages_project_shows_the_trap(run):
    names, _ = run("risk", "project")
    sample = mcdoc.simulate(names["model"], names["items"], draws=10_000, rng=2)
    p80, apart = names["p80"], sample["cost"].quantile(0.8)
    assert p80.estimate - apart.estimate > 4 * np.hypot(p80.se, apart.se)


def test_the_losses_of_another_insurer(run):
    years = ast.unparse(program("risk", "losses").body[2])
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


def test_the_calibration_has_the_known_figures(run):
    # These are from 4 million draws. Their own error is a sixth of the first program's.
    known = [1.2341, 0.0755, 1.0844, 1.3837]
    names, printed = run("measurement", "calibration")
    y = names["result"]
    found = y.mean(), y.sd(), y.quantile(0.025), y.quantile(0.975)
    for result, value in zip(found, known, strict=True):
        assert_near(result, value)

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
        ("rectangular", 4 / np.sqrt(3)),
        ("triangular", 4 / np.sqrt(6)),
        ("U-shaped", 4 / np.sqrt(2)),
    ],
)
def test_each_listed_input_has_its_standard_uncertainty(row, sd):
    (code,) = re.findall(rf"(?m)^\|.*{row}.*\| `(.*)` \|$", page("measurement"))
    given = {"x": READINGS, "n": 6, "y": np.mean(READINGS), "U": 3, "k": 2, "a": 4}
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
def test_another_measurement_is_right_to_two_digits(run, inputs, exact, place):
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
