"""How many draws tell two rates or means apart, or a rate from its nominal value."""

import math

import numpy as np
import scipy
from scipy.special import ndtri

from mcdoc import _checks
from mcdoc.methods.binomial import at_most, solve
from mcdoc.methods.proportions import z_value
from mcdoc.planning._search import least


def draws_to_compare(
    a: float,
    b: float,
    *,
    sd: float | tuple[float, float] | None = None,
    disagree: float | None = None,
    power: float = 0.9,
    level: float = 0.95,
) -> int:
    """Find how many draws of each of two methods show which is the higher.

    They are told apart when an interval for their difference leaves out 0. For rates,
    the answer is from the normal approximation to the test of `mcdoc.compare`. For
    means, it is from Student's t test on separate draws, or Welch's if the SDs differ.

    Parameters
    ----------
    a, b : float
        The two rates, such as accuracies, powers or coverages; or with `sd`, the two
        means. Their difference is the smallest that you do not want to miss.
    sd : float or pair of float, optional
        For means, the standard deviation of one draw, or one for each method.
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
    >>> print(mcdoc.draws_to_compare(0, 0.5, sd=1))
    86
    """
    a, b = _checks.number("a", a), _checks.number("b", b)
    power = _checks.proportion("power", power)
    alpha = 1 - _checks.proportion("level", level)
    if not (gap := abs(a - b)):
        raise ValueError(f"a and b must differ, got {a:g} for both.")
    if sd is not None:
        if disagree is not None:
            raise ValueError("sd is for means, and disagree for rates. Give only one.")
        return _draws_for_means(gap, sd, power, alpha)
    try:
        _checks.proportions("a", a), _checks.proportions("b", b)
    except ValueError as error:
        raise ValueError(f"{error} If these are means, give their sd.") from None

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
    needed = z_value(alpha) * math.sqrt(null) + ndtri(power) * math.sqrt(actual)
    return least(lambda n: gap * math.sqrt(n) >= needed)


def _draws_for_means(
    gap: float, sd: float | tuple[float, float], power: float, alpha: float
) -> int:
    """Find the least n at which the t statistic, a noncentral t, has the power."""
    if np.shape(sd) not in ((), (2,)):
        raise ValueError(f"sd must be one number or two, got {_checks.show(sd)}.")
    first, second = (_checks.positive("sd", each) for each in np.broadcast_to(sd, 2))
    sd_of_difference = math.hypot(first, second)  # of one difference
    shares = (first / sd_of_difference) ** 4 + (second / sd_of_difference) ** 4

    def powerful_enough(n: int) -> bool:
        degrees = (n - 1) / shares  # Welch's, which is 2(n - 1) for equal SDs
        critical = scipy.stats.t.isf(alpha / 2, degrees)
        noncentrality = min(
            gap / sd_of_difference * math.sqrt(n), 1e4
        )  # SciPy gives NaN for far more
        return scipy.stats.nct.sf(critical, degrees, noncentrality) >= power

    return least(lambda n: n > 1 and powerful_enough(n))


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
