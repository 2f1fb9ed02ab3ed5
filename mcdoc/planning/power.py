"""Plan the draws needed to detect a difference, with a given power."""

import math

import numpy as np
import scipy
from scipy.special import ndtri

from mcdoc import _checks
from mcdoc.methods.binomial import at_most, solve
from mcdoc.methods.proportions import z_value
from mcdoc.planning._search import least

ROUNDING = 1e-12  # A value typed exactly at a bound may miss it by a rounding error.
MAX_NONCENTRALITY = 1e4  # SciPy's noncentral t returns NaN for far larger values.


def draws_to_compare(
    a: float,
    b: float,
    *,
    sd: float | tuple[float, float] | None = None,
    disagree: float | None = None,
    power: float = 0.9,
    level: float = 0.95,
) -> int:
    """Find how many draws are needed to detect a difference between two methods.

    Give the two rates, or proportions, that you expect, such as accuracies of 0.71 and
    0.73. To compare two means, give `sd` as well. A *draw* is one test case or
    simulated replicate. The difference counts as detected when its confidence interval
    does not contain 0.

    Parameters
    ----------
    a, b : float
        The two rates, such as accuracies, powers or coverages. If you give `sd`, they
        are the two means. Choose them to differ by the smallest amount that you want to
        detect.
    sd : float or pair of float, optional
        For means only: the standard deviation of one draw, or a pair with one value for
        each method. The two methods' draws are taken to be independent, so the plan
        takes no account of running both methods on the same cases.
    disagree : float, optional
        For rates only, when both methods are run on the same cases: the proportion of
        cases on which one method succeeds and the other does not. It is at least
        ``abs(a - b)``. Leave it out if each method has its own cases.
    power : float
        The probability of detecting the difference.
    level : float
        The confidence level of the interval. The equivalent two-sided test has the
        significance level ``1 - level``.

    Returns
    -------
    int
        The number of draws for each method. With `disagree`, it is the number of cases,
        each of which is given to both methods.

    Notes
    -----
    For rates, the answer comes from the normal approximation to the test that
    `mcdoc.compare` makes. For means, it comes from Student's two-sample t test, or from
    Welch's test if the standard deviations differ.

    Examples
    --------
    The first call compares two accuracies on separate cases. The second uses the same
    cases for both methods, which needs far fewer. The third compares two means.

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
            raise ValueError(
                "sd is for comparing means, and disagree is for comparing rates. Give "
                "only one of them."
            )
        return _draws_for_means(gap, sd, power, alpha)
    try:
        _checks.proportions("a", a), _checks.proportions("b", b)
    except ValueError as error:
        raise ValueError(f"{error} If these are means, give their sd.") from None

    # The variance of the difference between one draw of each method: under the null
    # hypothesis of equal rates, and at the actual rates.
    if disagree is None:
        null, actual = (a + b) * (1 - (a + b) / 2), a * (1 - a) + b * (1 - b)
    else:
        null = _checks.proportion("disagree", disagree, ends=True)
        most = min(a + b, 2 - a - b)
        if not gap - ROUNDING <= null <= most + ROUNDING:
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
    """Find the smallest n at which the t test has the power, from the noncentral t."""
    if np.shape(sd) not in ((), (2,)):
        raise ValueError(f"sd must be one number or two, got {_checks.show(sd)}.")
    first, second = (_checks.positive("sd", each) for each in np.broadcast_to(sd, 2))
    sd_of_difference = math.hypot(first, second)
    shares = (first / sd_of_difference) ** 4 + (second / sd_of_difference) ** 4

    def powerful_enough(n: int) -> bool:
        # Welch's degrees of freedom, which are 2(n - 1) if the SDs are equal.
        degrees = (n - 1) / shares
        critical = scipy.stats.t.isf(alpha / 2, degrees)
        noncentrality = min(gap / sd_of_difference * math.sqrt(n), MAX_NONCENTRALITY)
        return scipy.stats.nct.sf(critical, degrees, noncentrality) >= power

    return least(lambda n: n > 1 and powerful_enough(n))


def draws_to_detect(
    nominal: float, actual: float, *, power: float = 0.9, level: float = 0.95
) -> int:
    """Find how many draws are needed to show that a rate differs from a claimed value.

    For example, find how many simulated data sets it takes to show that a "95%"
    confidence interval really has 93% coverage. Each data set is one *draw*, or
    replicate. The difference counts as detected when the Clopper-Pearson interval for
    the rate does not contain `nominal`, the claimed value.

    `nominal` must be a known number. To compare two rates that are both estimated, use
    `mcdoc.draws_to_compare`. That needs about twice as many draws for each rate.

    Parameters
    ----------
    nominal : float
        The rate that is claimed, such as a coverage of 0.95 or a type I error rate of
        0.05.
    actual : float
        The true rate that you want to be able to detect. It may be above or below
        `nominal`.
    power : float
        The probability of detecting the difference, if the true rate is `actual`.
    level : float
        The confidence level of the Clopper-Pearson interval.

    Returns
    -------
    int
        The number of draws.

    Notes
    -----
    Counts are whole numbers, so the power of this test does not rise smoothly: one more
    draw can lower it slightly. The answer allows for these dips: with that many draws,
    or any larger number, the power is at least what you ask for. The answer is
    therefore a little larger than the number that the normal approximation gives.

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
    if actual > nominal:  # By symmetry, count the misses instead of the hits.
        nominal, actual = 1 - nominal, 1 - actual

    def powerful_enough(n: int) -> bool:
        critical = solve(lambda k: at_most(k, n, nominal) - alpha / 2, -1, n)
        # The test rounds the critical value down to a whole count, which lowers it by
        # less than 1. Subtracting 1 gives a smooth lower bound on the power.
        return at_most(critical - 1, n, actual) >= power

    return least(powerful_enough)
