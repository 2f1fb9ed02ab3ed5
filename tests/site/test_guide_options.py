"""The guide to pricing an option, on other contracts whose prices have formulas."""

import numpy as np
import pytest
from scipy import stats

import mcdoc
from scripts.outputs import Outputs
from scripts.topics import pricing
from tests.site.guides import edited, numbers, run, snippet

ERRORS = stats.t.isf(0.0005, 5)  # standard errors, which come from six scrambles


def call(spot, strike, rate, vol, years):
    """Black and Scholes' price."""
    spread = vol * years**0.5
    d = (np.log(spot / strike) + rate * years) / spread + spread / 2
    cost = strike * np.exp(-rate * years)
    return spot * stats.norm.cdf(d) - cost * stats.norm.cdf(d - spread)


def down_and_out(spot, strike, barrier, rate, vol, years):
    """The price by reflection, for a barrier below the strike."""
    image = call(barrier**2 / spot, strike, rate, vol, years)
    weight = (barrier / spot) ** (2 * rate / vol**2 - 1)
    return call(spot, strike, rate, vol, years) - weight * image


def assert_close(result, exact, most):
    assert abs(result.estimate - exact) < ERRORS * result.se < most


@pytest.fixture(scope="module")
def asian():
    return run("options")


def test_the_price_and_the_delta_each_meet_their_own_tolerance(asian):
    names, printed = asian
    for name, line in zip(["price", "delta"], printed.splitlines(), strict=True):
        _, low, high, paths = numbers(line)
        assert name in line and paths == names["found"][name].draws
        assert (high - low) / 2 <= names["TOLERANCE"][name] + 0.00005  # for rounding


def test_a_run_that_is_cut_short_says_which_tolerance_it_missed():
    found = edited("options", "", "found", "rng=1", "rng=1, max_draws=5000")
    names, _ = run("options", "", found, "TOLERANCE = dict(price=1e-6, delta=0.1)")
    assert eval(snippet("options", ".reached"), names) is False


def test_the_asian_call_has_the_price_and_delta_of_plain_numpy(asian):
    z = np.random.default_rng(2).standard_normal((100_000, 52))
    paths = 100 * np.exp(np.cumsum(0.03 / 52 + 0.2 / 52**0.5 * z, axis=1))
    average = paths.mean(axis=1)
    discounted = np.exp(-0.05) * (average > 100)
    terms = {"price": discounted * (average - 100), "delta": discounted * average / 100}
    for name, x in terms.items():
        assert abs(asian[0]["found"][name].estimate - x.mean()) < 4 * stats.sem(x)


def test_a_european_call_has_the_greeks_of_black_and_scholes():
    entries = ", ".join(snippet("options", x) for x in ['"gamma"', '"vega"'])
    found = run(
        "options",
        "",
        "SPOT, STRIKE, RATE, VOL, YEARS, STEPS = 40, 45, 0.01, 0.35, 2, 8",
        "TOLERANCE = dict(price=0.002, delta=0.001, gamma=0.0005, vega=0.02)",
        edited("options", "", "payoff", snippet("options", "total /"), "price"),
        edited("options", "", "model", "bump)}", f"bump), {entries}}}"),
    )[0]["found"]
    down, middle, up = (call(x, 45, 0.01, 0.35, 2) for x in (39.6, 40, 40.4))
    calm, wild = (call(40, 45, 0.01, x, 2) for x in (0.34, 0.36))
    assert_close(found["price"], middle, 0.01)
    assert_close(found["delta"], (up - down) / 0.8, 0.005)
    assert_close(found["gamma"], (up - 2 * middle + down) / 0.4**2, 0.002)
    assert_close(found["vega"], (wild - calm) / 0.02, 0.1)


def test_the_figure_shows_the_runs_of_the_pages_call(asian, tmp_path):
    pricing.make(out := Outputs(tmp_path))
    code, margins = snippet("options", "2**16"), out.saved["margins"]
    for design, margin in margins.items():
        low, high = eval(code.replace("auto", design), asian[0]).interval()
        assert (high - low) / 2 == margin
    assert margins["independent"] > 3 * margins["sobol"] > 30 * margins["auto"]


def barrier_delta(barrier, bump, **options):
    """Give the first program's delta, as a function, for the barrier's payoff."""
    names = {"SPOT": barrier["SPOT"]}
    names["payoff"] = lambda *args: barrier["payoff"](*args, **options)
    exec(edited("options", "", "model", "SPOT / 100", str(bump)), names)
    return lambda z: names["model"](z)["delta"]


def test_a_barriers_price_and_delta_are_the_formulas():
    terms = 52, 44, 0.02, 0.3, 0.5
    change = f"SPOT, STRIKE, BARRIER, RATE, VOL, YEARS = 50, *{terms}"
    names, printed = run("options", "time-step", change)
    below, exact, above = (down_and_out(x, *terms) for x in (49.5, 50, 50.5))
    stepped, price = names["found"].values()
    assert_close(price, exact, 0.1)
    assert stepped.estimate - exact > ERRORS * stepped.se

    # Four times the steps about halve the bias.
    coarse, _, fine, _ = (numbers(x)[1] - exact for x in printed.splitlines())
    assert fine / coarse == pytest.approx(0.5, abs=0.15)

    delta, shocks = barrier_delta(names, 0.5), names["shocks"]
    found = mcdoc.expectation(delta, shocks, draws=2**15, design="auto", rng=1)
    assert_close(found, above - below, 0.1)


def test_a_tiny_bump_across_a_jump_misleads_unless_the_run_searches():
    names, _ = run("options", "time-step")
    jumping = eval(f"dict({snippet('options', 'between=')})")
    tiny, wide = (barrier_delta(names, x, **jumping) for x in (0.001, 1))
    shocks, misled, stopped = stats.norm(np.zeros(12)), 0, 0
    right = mcdoc.expectation(wide, shocks, draws=2**16, rng=1).estimate
    for seed in range(10):
        fixed = mcdoc.expectation(tiny, shocks, draws=4096, rng=seed)
        misled += fixed.interval().high < right - 0.1
        stopped += mcdoc.expectation_within(
            tiny, shocks, abs_error=0.03, max_draws=2**14, rng=seed
        ).reached
    assert misled >= 5 and stopped <= 3


def exchange(z):
    """Swap one asset for another, each worth 1 and with a volatility of 0.3."""
    return np.maximum(np.diff(np.exp(0.3 * z - 0.3**2 / 2))[:, 0], 0)


def stepped_exchange(z, w):
    second = eval(snippet("options", "rho * z"), {"np": np, "rho": 0.6, "z": z, "w": w})
    return exchange(np.c_[z.sum(axis=1), second.sum(axis=1)] / 2)


@pytest.mark.parametrize(
    ("payoff", "words"),
    [(exchange, "multivariate_normal"), (stepped_exchange, "[shocks,")],
    ids=["a basket", "two shocks"],
)
def test_the_other_inputs_give_margrabes_price(payoff, words):
    given = {"correlations": [[1, 0.6], [0.6, 1]], "shocks": stats.norm(np.zeros(4))}
    inputs = eval(snippet("options", words), {"stats": stats} | given)
    price = mcdoc.expectation(payoff, inputs, draws=2**14, design="auto", rng=1)
    assert_close(price, call(1, 1, 0, 0.3 * np.sqrt(2 - 2 * 0.6), 1), 0.001)
