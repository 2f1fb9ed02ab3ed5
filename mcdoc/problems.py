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
    """A probability to estimate by simulation, together with its exact value.

    Attributes
    ----------
    event : callable
        Takes one array for each input, with an entry for each draw (simulated outcome).
        Returns True for each draw in which the event happens. Pass it as the first
        argument of `mcdoc.probability`.
    inputs : distribution, list or callable
        The random inputs: a SciPy distribution, a list of them, or a function that
        makes draws. Pass them as the second argument of `mcdoc.probability`.
    exact : float
        The true probability, from a formula, a sum or numerical integration.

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
    """Make the problem P(Q > 1), where Q = sqrt(|X|) and X is standard normal.

    Returns
    -------
    Problem
        The ``event`` and ``inputs`` to simulate, and the ``exact`` probability.

    Examples
    --------
    >>> import mcdoc
    >>> print(f"{mcdoc.problems.root_normal().exact:.4f}")
    0.3173
    """
    return Problem(lambda x: np.sqrt(abs(x)) > 1, stats.norm(), math.erfc(0.5**0.5))


def root_normal_density(q: ArrayLike) -> Any:
    """Give the exact density of Q = sqrt(|X|), where X is standard normal.

    Parameters
    ----------
    q : float or array_like
        The values of Q at which to evaluate the density.

    Returns
    -------
    float or numpy.ndarray
        The density, sqrt(8 / π) q exp(-q⁴ / 2) for a positive q, and otherwise 0.

    Examples
    --------
    >>> import mcdoc
    >>> print(mcdoc.problems.root_normal_density([0.5, 1, 2]).round(3))
    [0.773 0.968 0.001]
    """
    positive = np.maximum(_checks.numbers("q", q), 0)
    return np.sqrt(8 / np.pi) * positive * np.exp(-(positive**4) / 2)


def root_normal_moment(order: float) -> float:
    """Give an exact moment of Q = sqrt(|X|), where X is standard normal.

    Parameters
    ----------
    order : float
        The power of Q, which must be positive. An order of 1 gives the mean.

    Returns
    -------
    float
        The expected value of ``Q**order``.

    Examples
    --------
    >>> import mcdoc
    >>> mean = mcdoc.problems.root_normal_moment(1)
    >>> variance = mcdoc.problems.root_normal_moment(2) - mean**2
    >>> print(f"mean {mean:.4f}, variance {variance:.4f}")
    mean 0.8222, variance 0.1219
    """
    order = _checks.positive("order", order)
    return 2 ** (order / 4) * math.gamma(order / 4 + 0.5) / math.sqrt(math.pi)


def root_normal_quantile(q: float) -> float:
    """Give an exact quantile of Q = sqrt(|X|), where X is standard normal.

    Parameters
    ----------
    q : float
        A probability between 0 and 1. For the median, give 0.5.

    Returns
    -------
    float
        The value that Q is below with probability `q`.

    Examples
    --------
    >>> import mcdoc
    >>> print(f"{mcdoc.problems.root_normal_quantile(0.95):.2f}")
    1.40
    """
    return math.sqrt(math.sqrt(2) * special.erfinv(_checks.proportion("q", q)))


def two_normals() -> Problem:
    """Make the problem P(sqrt(|X1|) + sqrt(|X2|) > 2), for independent normals.

    X1 and X2 are both standard normal.

    Returns
    -------
    Problem
        The ``event`` and ``inputs`` to simulate, and the ``exact`` probability.

    Examples
    --------
    >>> import mcdoc
    >>> print(f"{mcdoc.problems.two_normals().exact:.4f}")
    0.2409
    """

    def given_first(q: float) -> float:
        return root_normal_density(q) * math.erfc((2 - q) ** 2 / math.sqrt(2))

    first_below_2, _ = integrate.quad(given_first, 0, 2, epsabs=1e-14, epsrel=1e-13)
    return Problem(
        lambda x1, x2: np.sqrt(abs(x1)) + np.sqrt(abs(x2)) > 2,
        [stats.norm(), stats.norm()],
        first_below_2 + math.erfc(4 / math.sqrt(2)),
    )


def two_poissons(rate1: float = 4, rate2: float = 2, *, strict: bool = True) -> Problem:
    """Make the problem ``P(X1 > X2**1.5)``, for independent Poisson counts X1 and X2.

    Parameters
    ----------
    rate1, rate2 : float
        The means of X1 and X2.
    strict : bool
        If False, the event is ``X1 >= X2**1.5``. The two sides can be equal, so this
        changes the probability.

    Returns
    -------
    Problem
        The ``event`` and ``inputs`` to simulate, and the ``exact`` probability.

    Examples
    --------
    >>> import mcdoc
    >>> for strict in (True, False):
    ...     print(f"{mcdoc.problems.two_poissons(strict=strict).exact:.4f}")
    0.6257
    0.6507
    """
    first = stats.poisson(_checks.positive("rate1", rate1))
    second = stats.poisson(_checks.positive("rate2", rate2))
    compare = np.greater if strict else np.greater_equal

    def power(x2: Any) -> Any:
        return x2 * np.sqrt(x2)  # exact at perfect squares, where the ties are

    reach = 12 * math.sqrt(rate2) + 40  # terms beyond this sum to under 1e-30
    x2 = np.arange(max(int(rate2 - reach), 0), rate2 + reach)
    largest_miss = np.floor(power(x2)) if strict else np.ceil(power(x2)) - 1
    exact = np.average(first.sf(largest_miss), weights=second.pmf(x2))
    return Problem(lambda x1, x2: compare(x1, power(x2)), [first, second], float(exact))


def buffon(length: float = 1, spacing: float = 1) -> Problem:
    """Make Buffon's needle problem: the probability that a needle crosses a line.

    A needle is dropped at random on a floor with parallel lines. The two inputs are the
    distance from the needle's centre to the nearest line, and the acute angle between
    the needle and the lines.

    Parameters
    ----------
    length : float
        The length of the needle, which may be greater than `spacing`.
    spacing : float
        The distance between neighbouring lines.

    Returns
    -------
    Problem
        The ``event`` and ``inputs`` to simulate, and the ``exact`` probability.

    Examples
    --------
    If the length equals the spacing, the probability is 2 / π.

    >>> import mcdoc
    >>> print(f"{mcdoc.problems.buffon().exact:.4f}")
    0.6366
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
    """Make a problem with a probability `p` that you choose, however small.

    The event is that a standard normal exceeds its 1 - p quantile. Use it to test a
    method for rare events.

    Parameters
    ----------
    p : float
        The probability of the event, between 0 and 1.

    Returns
    -------
    Problem
        The ``event`` and ``inputs`` to simulate, and the ``exact`` probability.

    Examples
    --------
    >>> import mcdoc
    >>> problem = mcdoc.problems.normal_tail(1e-6)  # the threshold is about 4.75
    >>> print(problem.event(4.7), problem.event(4.8), problem.exact)
    False True 1e-06
    """
    threshold = stats.norm.isf(_checks.proportion("p", p))
    return Problem(lambda x: x > threshold, stats.norm(), float(p))


def shaft_fit() -> Problem:
    """Make the problem of a shaft that may be too tight or too loose in its bore.

    The bore is the hole that the shaft fits into. Both diameters are normal, in
    millimetres, with a correlation of 0.6. The bore's has mean 25.050 and standard
    deviation 0.007, and the shaft's has mean 25.000 and standard deviation 0.005. They
    form one input, with a column for the bore and then a column for the shaft.

    The clearance is the bore's diameter minus the shaft's. The event is that the
    clearance is below 0.020 or above 0.080.

    Returns
    -------
    Problem
        The ``event`` and ``inputs`` to simulate, and the ``exact`` probability.

    Examples
    --------
    >>> import mcdoc
    >>> print(f"{mcdoc.problems.shaft_fit().exact:.1e}")
    1.1e-07
    """
    mean, sd, correlation = np.array([25.050, 25.000]), np.array([0.007, 0.005]), 0.6
    cov = np.outer(sd, sd) * [[1, correlation], [correlation, 1]]
    bore_minus_shaft = np.array([1, -1])
    clearance = stats.norm(
        mean @ bore_minus_shaft, np.sqrt(bore_minus_shaft @ cov @ bore_minus_shaft)
    )
    return Problem(
        lambda x: (x[:, 0] - x[:, 1] < 0.020) | (x[:, 0] - x[:, 1] > 0.080),
        stats.multivariate_normal(mean, cov),
        float(clearance.cdf(0.020) + clearance.sf(0.080)),
    )


def gamblers_ruin(
    stake: int = 10, goal: int = 20, win: float = 0.49, *, jit: bool = False
) -> Problem:
    """Make the gambler's ruin problem: the probability of losing the whole stake.

    A gambler starts with `stake` units, wins or loses one unit on each bet, and stops
    on reaching 0 or `goal`. Each draw is one whole game, simulated in a loop by
    `mcdoc.sampler`.

    Parameters
    ----------
    stake : int
        The number of units that the gambler starts with.
    goal : int
        The number of units at which the gambler stops. It must be more than `stake`.
    win : float
        The probability of winning each bet.
    jit : bool
        Compile the loop with Numba, which must be installed.

    Returns
    -------
    Problem
        The ``event`` and ``inputs`` to simulate, and the ``exact`` probability.

    Examples
    --------
    With fair bets, the probability of ruin is 1 - stake / goal.

    >>> import mcdoc
    >>> print(f"{mcdoc.problems.gamblers_ruin(stake=5, goal=20, win=0.5).exact:.2f}")
    0.75
    """
    stake = _checks.count("stake", stake)
    goal = _checks.count("goal", goal, least=stake + 1)
    win = _checks.proportion("win", win)

    def final_purse(rng: np.random.Generator) -> int:
        purse = stake
        while 0 < purse < goal:
            purse += 1 if rng.random() < win else -1
        return purse

    # Let r(i) be the probability of ruin from i units. The differences r(i) - r(i + 1)
    # form a geometric progression with ratio (1 - win) / win, and they sum to 1.
    # softmax normalises that progression without overflow.
    steps = special.softmax(np.arange(goal) * math.log((1 - win) / win))
    return Problem(
        lambda purse: purse == 0,
        sampler(final_purse, jit=jit),
        float(steps[stake:].sum()),
    )
