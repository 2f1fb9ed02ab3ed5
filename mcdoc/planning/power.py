"""How many draws tell a rate from another, or from its nominal value."""

import math

from scipy.special import ndtri

from mcdoc import _checks
from mcdoc.methods.binomial import at_most, solve
from mcdoc.methods.proportions import z_value
from mcdoc.planning._search import least


def draws_to_compare(
    a: float,
    b: float,
    *,
    disagree: float | None = None,
    power: float = 0.9,
    level: float = 0.95,
) -> int:
    """Find how many draws of each of two methods show which has the higher rate.

    They are told apart when the interval from `mcdoc.compare` leaves out 0. The
    answer is from the normal approximation to that test.

    Parameters
    ----------
    a, b : float
        The two rates, such as accuracies, powers or coverages. Their difference is
        the smallest that you do not want to miss.
    disagree : float, optional
        If both methods see the same cases, the share of those on which just one is a
        hit. It is at least the difference. Leave it out if they see separate cases.
    power : float
        The chance of telling them apart.
    level : float
        The level of the interval.

    Returns
    -------
    int
        The number of draws for each method, or of pairs.

    Examples
    --------
    >>> import mcdoc
    >>> print(mcdoc.draws_to_compare(0.71, 0.73, power=0.8))
    7911
    >>> print(mcdoc.draws_to_compare(0.71, 0.73, disagree=0.1, power=0.8))
    1960
    """
    a, b = _checks.proportion("a", a, ends=True), _checks.proportion("b", b, ends=True)
    z_power = ndtri(_checks.proportion("power", power))
    z = z_value(1 - _checks.proportion("level", level))
    if not (gap := abs(a - b)):
        raise ValueError(f"a and b must differ, got {a:g} for both.")

    # The variance of one difference, if the rates were equal and as they are.
    if disagree is None:
        null, actual = (a + b) * (1 - (a + b) / 2), a * (1 - a) + b * (1 - b)
    else:
        null = _checks.proportion("disagree", disagree, ends=True)
        most = min(a + b, 2 - a - b)
        if not gap - 1e-12 <= null <= most + 1e-12:
            raise ValueError(
                f"With rates of {a:g} and {b:g}, disagree must be from {gap:g} to "
                f"{most:g}; got {null:g}."
            )
        actual = max(null - gap**2, 0)
    needed = z * math.sqrt(null) + z_power * math.sqrt(actual)
    return least(lambda n: gap * math.sqrt(n) >= needed)


def draws_to_detect(
    nominal: float, actual: float, *, power: float = 0.9, level: float = 0.95
) -> int:
    """Find how many repetitions tell a coverage of `actual` from `nominal`.

    The shortfall counts as detected when the Clopper-Pearson interval for the
    coverage leaves out `nominal`. The power of that test rises in a sawtooth, so
    this plans for the bottom of the teeth: the answer and every larger number have
    at least the power asked for. It is a little above the normal approximation.

    `nominal` must be a known number. This is not for two rates that are both estimated,
    which need about twice as many draws each: see `mcdoc.draws_to_compare`.

    Parameters
    ----------
    nominal : float
        The rate that is claimed, such as a coverage of 0.95 or a test size of 0.05.
    actual : float
        The rate that you do not want to miss, above or below `nominal`.
    power, level : float
        As for `draws_to_compare`.

    Returns
    -------
    int
        The number of repetitions.

    Examples
    --------
    >>> import mcdoc
    >>> print(mcdoc.draws_to_detect(0.95, 0.93))
    1551
    """
    nominal = _checks.proportion("nominal", nominal)
    actual = _checks.proportion("actual", actual, ends=True)
    power = _checks.proportion("power", power)
    alpha = 1 - _checks.proportion("level", level)
    if actual == nominal:
        raise ValueError(f"actual must differ from nominal, got {actual:g} for both.")
    if actual > nominal:  # count the misses instead
        nominal, actual = 1 - nominal, 1 - actual

    def powerful_enough(n: int) -> bool:
        critical = solve(lambda k: at_most(k, n, nominal) - alpha / 2, -1, n)
        # Rounding down to a whole count loses less than 1.
        return at_most(critical - 1, n, actual) >= power

    return least(powerful_enough)
