"""The worked problems of the site, each with its exact answer computed."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import integrate, special, stats

from mcdoc import _checks
from mcdoc.inputs.one_draw import sampler
from mcdoc.inputs.samplers import Inputs


@dataclass(frozen=True)
class Problem:
    """An event, the inputs that it takes, and its true probability.

    Attributes
    ----------
    event, inputs
        The first two arguments of `mcdoc.probability`.
    exact : float
        The probability, by formula, sum or quadrature.

    Examples
    --------
    >>> import mcdoc
    >>> problem = mcdoc.problems.two_normals()
    >>> result = mcdoc.probability(problem.event, problem.inputs, draws=10**6, rng=1)
    >>> print(f"simulated {result.estimate:.2f}, exact {problem.exact:.6f}")
    simulated 0.24, exact 0.240902
    """

    event: Callable[..., Any]
    inputs: Inputs
    exact: float


def root_normal() -> Problem:
    """P(Q > 1), where Q = sqrt|X| and X is standard normal."""
    return Problem(lambda x: np.sqrt(abs(x)) > 1, stats.norm(), math.erfc(0.5**0.5))


def root_normal_density(q: ArrayLike) -> Any:
    """The density of Q = sqrt|X|."""
    positive = np.maximum(_checks.numbers("q", q), 0)
    return np.sqrt(8 / np.pi) * positive * np.exp(-(positive**4) / 2)


def root_normal_moment(order: float) -> float:
    """``E(Q**order)``: 1 gives the mean, and 2 the variance plus the mean squared."""
    order = _checks.positive("order", order)
    return 2 ** (order / 4) * math.gamma(order / 4 + 0.5) / math.sqrt(math.pi)


def root_normal_quantile(q: float) -> float:
    """The value that Q stays below with probability `q`."""
    return math.sqrt(math.sqrt(2) * special.erfinv(_checks.proportion("q", q)))


def two_normals() -> Problem:
    """P(sqrt|X1| + sqrt|X2| > 2) for independent standard normals."""

    def given_first(q: float) -> float:
        return root_normal_density(q) * math.erfc((2 - q) ** 2 / math.sqrt(2))

    first_below_2, _ = integrate.quad(given_first, 0, 2, epsabs=1e-14, epsrel=1e-13)
    return Problem(
        lambda x1, x2: np.sqrt(abs(x1)) + np.sqrt(abs(x2)) > 2,
        [stats.norm(), stats.norm()],
        first_below_2 + math.erfc(4 / math.sqrt(2)),
    )


def two_poissons(rate1: float = 4, rate2: float = 2, *, strict: bool = True) -> Problem:
    """``P(X1 - X2**1.5 > 0)`` for independent Poissons; ``>= 0`` if not `strict`."""
    first = stats.poisson(_checks.positive("rate1", rate1))
    second = stats.poisson(_checks.positive("rate2", rate2))
    compare = np.greater if strict else np.greater_equal

    def power(x2: Any) -> Any:
        return x2 * np.sqrt(x2)  # exact at perfect squares, where the ties are

    reach = 12 * math.sqrt(rate2) + 40  # the terms further out add under 1e-30
    x2 = np.arange(max(int(rate2 - reach), 0), rate2 + reach)
    most_to_miss = np.floor(power(x2)) if strict else np.ceil(power(x2)) - 1
    exact = np.average(first.sf(most_to_miss), weights=second.pmf(x2))
    return Problem(lambda x1, x2: compare(x1, power(x2)), [first, second], float(exact))


def buffon(length: float = 1, spacing: float = 1) -> Problem:
    """The chance that a needle crosses one of a floor's parallel lines.

    The inputs are the distance from the needle's centre to the nearest line, and the
    acute angle between them. The needle may be longer than the spacing.
    """
    ratio = _checks.positive("length", length) / _checks.positive("spacing", spacing)
    # Above this angle a long needle crosses wherever it lands.
    steep = math.asin(min(1 / ratio, 1))
    return Problem(
        lambda distance, angle: distance <= length / 2 * np.sin(angle),
        [stats.uniform(0, spacing / 2), stats.uniform(0, math.pi / 2)],
        (2 * ratio * math.sin(steep / 2) ** 2 + (math.pi / 2 - steep)) / (math.pi / 2),
    )


def normal_tail(p: float) -> Problem:
    """An event of any rarity: a standard normal above the point that leaves `p`."""
    threshold = stats.norm.isf(_checks.proportion("p", p))
    return Problem(lambda x: x > threshold, stats.norm(), float(p))


def shaft_fit() -> Problem:
    """The chance that a shaft is too tight in its bore, or too loose.

    The two diameters, in millimetres, are correlated normals. The fit fails when the
    bore less the shaft is under 0.020 or over 0.080.
    """
    mean, sd, correlation = np.array([25.050, 25.000]), np.array([0.007, 0.005]), 0.6
    cov = np.outer(sd, sd) * [[1, correlation], [correlation, 1]]
    bore_less_shaft = np.array([1, -1])
    clearance = stats.norm(
        mean @ bore_less_shaft, np.sqrt(bore_less_shaft @ cov @ bore_less_shaft)
    )
    return Problem(
        lambda x: (x[:, 0] - x[:, 1] < 0.020) | (x[:, 0] - x[:, 1] > 0.080),
        stats.multivariate_normal(mean, cov),
        float(clearance.cdf(0.020) + clearance.sf(0.080)),
    )


def gamblers_ruin(
    stake: int = 10, goal: int = 20, win: float = 0.49, *, jit: bool = False
) -> Problem:
    """The chance of losing a `stake`, one unit a bet, before it grows to `goal`."""
    stake = _checks.count("stake", stake)
    goal = _checks.count("goal", goal, least=stake + 1)
    win = _checks.proportion("win", win)

    def final_purse(rng: np.random.Generator) -> int:
        purse = stake
        while 0 < purse < goal:
            purse += 1 if rng.random() < win else -1
        return purse

    # The chance of ruin falls by steps in geometric progression, with ratio lose/win.
    steps = special.softmax(np.arange(goal) * math.log((1 - win) / win))
    return Problem(
        lambda purse: purse == 0,
        sampler(final_purse, jit=jit),
        float(steps[stake:].sum()),
    )
