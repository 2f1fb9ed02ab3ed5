"""How many repetitions show that a rate is off its nominal value."""

from mcdoc import _checks
from mcdoc.methods.binomial import at_most, solve
from mcdoc.planning._search import least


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
    power : float
        The chance of detecting it.
    level : float
        The level of the interval.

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
