"""How many draws tell two estimated rates apart."""

import math

from scipy.special import ndtri

from mcdoc import _checks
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
