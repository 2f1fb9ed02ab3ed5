"""The guide to pricing an option, on other contracts whose prices have formulas."""

import re

import numpy as np
import pytest
from scipy import stats

import mcdoc
from scripts.freshness import ROOT
from scripts.topics.decisions import run
from scripts.website.examples import blocks

ASIAN, BARRIER = blocks((ROOT / "docs/guides/options.md").read_text("utf-8"), "python")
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


def with_numbers(code, *numbers):
    return re.sub(r"(?m)^(SPOT, .* = ).*", rf"\g<1>{numbers}", code)


def test_a_european_call_needs_only_its_own_payoff():
    code = with_numbers(ASIAN, 40, 45, 0.01, 0.35, 2, 8).replace(
        "total / STEPS", "price"
    )
    price = run(code)["price"]
    assert abs(price.estimate - call(40, 45, 0.01, 0.35, 2)) < ERRORS * price.se < 0.01


def test_a_barriers_price_and_delta_are_the_formulas():
    terms = 52, 44, 0.02, 0.3, 0.5
    found = run(with_numbers(BARRIER, 50, *terms))["found"]
    below, exact, above = (down_and_out(x, *terms) for x in (49.5, 50, 50.5))
    stepped, price, delta = found.values()
    assert abs(price.estimate - exact) < ERRORS * price.se
    assert abs(delta.estimate - (above - below)) < ERRORS * delta.se
    assert stepped.estimate - exact > ERRORS * stepped.se


def exchange(z):
    """Swap one asset for another, each worth 1 and with a volatility of 0.3."""
    return np.maximum(np.diff(np.exp(0.3 * z - 0.3**2 / 2))[:, 0], 0)


def stepped_exchange(z, w):
    return exchange(np.c_[z.sum(axis=1), (0.6 * z + 0.8 * w).sum(axis=1)] / 2)


@pytest.mark.parametrize(
    ("payoff", "inputs"),
    [
        (exchange, stats.multivariate_normal(cov=[[1, 0.6], [0.6, 1]])),
        (stepped_exchange, [stats.norm(np.zeros(4))] * 2),
    ],
    ids=["a basket", "two shocks"],
)
def test_the_other_inputs_give_margrabes_price(payoff, inputs):
    price = mcdoc.expectation(payoff, inputs, draws=2**14, design="auto", rng=1)
    exact = call(1, 1, 0, 0.3 * np.sqrt(2 - 2 * 0.6), 1)
    assert abs(price.estimate - exact) < ERRORS * price.se < 0.001
