"""Estimate the difference between two means or two rates, paired or not."""

import math
from functools import partial
from typing import Any

from numpy.typing import ArrayLike

from mcdoc import _checks, _dependence
from mcdoc._summaries import Moments
from mcdoc.methods.differences import mover_interval, tango_interval
from mcdoc.methods.proportions import Limits
from mcdoc.results.estimate import Estimate, Units
from mcdoc.results.mean import Difference, plain_mean
from mcdoc.results.proportion import Proportion


def compare(a: ArrayLike, b: ArrayLike, *, paired: bool) -> Difference:
    """Estimate mean(a) - mean(b) from two sets of independent draws that you have.

    Parameters
    ----------
    a, b : list, array or Series
        Numbers, such as two methods' errors; or booleans, or 0 and 1, such as whether
        each was right. They may be sorted or grouped, but numbers that plainly form a
        chain are refused.
    paired : bool
        True if ``a[i]`` and ``b[i]`` come from the same case or the same random
        numbers, which often makes the interval far shorter. False if the sets are
        separate; they may then differ in size.

    Returns
    -------
    Difference
        The estimate, with its standard error and interval.

    Examples
    --------
    >>> import mcdoc
    >>> old = [True] * 180 + [False] * 20
    >>> new = [True] * 189 + [False] * 11
    >>> print(mcdoc.compare(new, old, paired=True).interval().low > 0)
    True
    """
    _checks.choice("paired", paired, (True, False))
    x, y = _checks.sample("a", a, least=2), _checks.sample("b", b, least=2)
    are_rates = _checks.is_binary(x) and _checks.is_binary(y)
    ends = (-1.0, 1.0) if are_rates else (-math.inf, math.inf)
    moments = [Moments.of(v == 1 if are_rates else v) for v in (x, y)]
    if paired:
        _check_pairs(a, b)
        _check_order("a - b", gaps := x - y)
        gap = Moments.of(gaps)
        limits = partial(Units.of(gap).limits, gap.mean, gap.se)
        if are_rates:
            alone = int((x > y).sum()), int((x < y).sum())
            limits = partial(tango_interval, *alone, len(x))
        return Difference(gap.mean, gap.se, len(x), True, Units.of(gap), limits, ends)
    _check_order("a", x)
    _check_order("b", y)
    first, second = map(plain_mean, moments)
    estimate, se = first.estimate - second.estimate, math.hypot(first.se, second.se)
    # The less trustworthy of the two says why a limit is open, and what a plan allows.
    worse = max(moments, key=lambda m: m.kurtosis / m.size if m.sd else not are_rates)
    limits, size = partial(_combined, first, second), len(x) + len(y)
    return Difference(estimate, se, size, False, Units.of(worse), limits, ends)


def _combined(a: Estimate, b: Estimate, alpha: float) -> Limits:
    # Clopper-Pearson's caution, twice over, would cost power and add little coverage.
    method = "mid-p" if isinstance(a, Proportion) else None
    first, second = ((x.estimate, *x.interval(1 - alpha, method)) for x in (a, b))
    return mover_interval(first, second)


def _check_order(name: str, values: _checks.Floats) -> None:
    if _dependence.is_a_chain(values):
        raise ValueError(
            f"The values of {name} follow on from each other, as a chain's do, so the "
            "interval would be too narrow. For two chains of one length, use "
            "mcdoc.summarise(a - b, correlated=True). If they are independent draws "
            "that were put in some order, shuffle them, and keep any pairs together."
        )


def _check_pairs(a: Any, b: Any) -> None:
    if len(a) != len(b):
        raise ValueError(
            f"Paired sets must be equally long, got {len(a):,} and {len(b):,} values."
        )
    indexed = hasattr(a, "iloc") and hasattr(b, "iloc")
    if indexed and not a.index.equals(b.index) and a.index.isin(b.index).any():
        raise ValueError(
            "a and b share index labels in different places, and pairs are made by "
            'position. Line them up first: a, b = a.align(b, join="inner"). If the '
            "positions do match, pass a.to_numpy()."
        )
