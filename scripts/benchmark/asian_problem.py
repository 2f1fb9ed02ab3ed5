"""The Asian call, with its price by quadrature, for the tests and the benchmark."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import special, stats

from mcdoc._checks import Floats

Payoff = Callable[[Floats], Floats]  # from a row of shocks for each path


class Average(NamedTuple):
    """Those arguments of `mcdoc.expectation`, and the true mean."""

    function: Payoff
    inputs: Any
    control: tuple[Payoff, float]
    exact: float


def asian_call() -> Average:
    """The price of a call on a share's average over twelve monthly dates.

    The spot and the strike are 100, the rate 0.05 and the volatility 0.2. The inputs
    are the twelve monthly shocks. The control is the same call on the geometric
    average, which is lognormal and so has a formula.
    """
    dates, strike, discount = np.arange(1, 13) / 12, 100, math.exp(-0.05)
    trend, shock = math.log(100) + (0.05 - 0.2**2 / 2) * dates, 0.2 / math.sqrt(12)

    def arithmetic(z: Floats) -> Floats:
        prices = np.exp(trend + shock * z.cumsum(axis=1))
        return discount * np.maximum(prices.mean(axis=1) - strike, 0)

    def geometric(z: Floats) -> Floats:
        average = np.exp(trend.mean() + shock * z @ dates[::-1])
        return discount * np.maximum(average - strike, 0)

    sd = shock * np.linalg.norm(dates)
    d = (trend.mean() - math.log(strike)) / sd
    formula = math.exp(trend.mean() + sd**2 / 2) * special.ndtr(d + sd)
    formula -= strike * special.ndtr(d)

    # Working back from the last date, the sum of the prices still to come, over
    # today's, is one month's growth times (1 + the next such sum). Carry its log's
    # density back.
    grid, step = np.linspace(-1, 4.5, 276, retstep=True)
    month = stats.norm(trend[0] - math.log(100), shock)
    onward = step * month.pdf(grid[:, None] - np.log1p(np.exp(grid)))
    density = np.linalg.matrix_power(onward, 10) @ month.pdf(grid)
    first, rest = month.mean(), 100 * (1 + np.exp(grid)) / 12
    e = (first + np.log(rest / strike)) / shock  # the first month has a formula too
    calls = rest * math.exp(first + shock**2 / 2) * special.ndtr(e + shock)
    exact = step * density @ (calls - strike * special.ndtr(e))
    control = geometric, float(discount * formula)
    return Average(
        arithmetic, stats.norm(np.zeros(12)), control, float(discount * exact)
    )


CALL = asian_call()
