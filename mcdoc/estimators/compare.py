"""Estimate the difference between two means or two rates, paired or not.

References
----------
The kernel is the square-and-add method (MOVER), as described for the R package
biostatUZH: https://rdrr.io/github/felix-hof/biostatUZH/man/confIntSquareAdd.html
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcdoc import _checks, _printing
from mcdoc._guards import independence
from mcdoc._summaries import Moments
from mcdoc.estimators.expectation import HEAVY, Mean
from mcdoc.estimators.probability import Proportion
from mcdoc.intervals import Interval, sided
from mcdoc.methods import differences
from mcdoc.methods.proportions import Limits


def kernel(
    a: tuple[float, float, float], b: tuple[float, float, float]
) -> tuple[float, float]:
    """Give limits for a - b, from each one's ``(estimate, low, high)``.

    The two must be independent. Their margins add as standard errors do, each on the
    side that matters, so a lopsided or an open interval carries over.

    >>> print(kernel((10, 7, 13), (5, 1, 9)))
    (0.0, 10.0)
    """
    (x, x_low, x_high), (y, y_low, y_high) = a, b
    below, above = np.hypot(x - x_low, y_high - y), np.hypot(x_high - x, y - y_low)
    return float(x - y - below), float(x - y + above)


@dataclass(frozen=True)
class Difference(_printing.Printed):
    """The mean of one set of draws less the mean of another.

    Attributes
    ----------
    estimate, se : float
        The difference, and its standard error. With few differences, trust `interval`.
    draws : int
        The number of pairs, or of values in both sets together.
    paired : bool
        Whether the two were matched, value by value.
    """

    estimate: float
    se: float
    draws: int
    paired: bool
    _limits: Callable[[float], Limits] = field(repr=False, compare=False)
    _ends: Limits = field(repr=False, default=(-math.inf, math.inf))
    seed = None

    def interval(
        self, level: float = 0.95, *, alternative: str = "two-sided"
    ) -> Interval:
        """Find a confidence interval. If it leaves out 0, the two are told apart."""
        return sided(self._limits, level, alternative, self._ends)

    def __str__(self) -> str:
        low, high = self.interval()
        alike = "values that are all equal say nothing of rarer ones. Make more draws."
        cause = alike if (low, high) == (-math.inf, math.inf) else HEAVY
        verdict = "too close to call"
        if not low <= 0 <= high:
            verdict = f"{'a' if low > 0 else 'b'} is higher"
        unit = "pairs" if self.paired else "draws in all"
        return (
            f"{_printing.headline(self.estimate, low, high, 0.95)}\n"
            f"a less b, from {self.draws:,} {unit}: {verdict}\n"
            f"{_printing.APPROXIMATE}{_printing.why_open(low, high, cause)}"
        )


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
    moments = Moments.of(x), Moments.of(y)  # which refuse an infinite value
    are_rates = _checks.is_binary(x) and _checks.is_binary(y)
    ends = (-1.0, 1.0) if are_rates else (-math.inf, math.inf)
    limits: Callable[[float], Limits]
    if paired:
        _check_pairs(a, b)
        gaps = x - y
        _check_order("a - b", gaps)
        gap = Mean._of(Moments.of(gaps), None)
        limits = partial(_own_limits, gap)
        if are_rates:
            limits = partial(
                differences.tango_interval,
                int(np.sum(x > y)),
                int(np.sum(x < y)),
                len(x),
            )
        return Difference(gap.estimate, gap.se, len(x), True, limits, ends)
    _check_order("a", x)
    _check_order("b", y)
    first, second = (
        Proportion(int(v.sum()), len(v)) if are_rates else Mean._of(m, None)
        for v, m in zip((x, y), moments, strict=True)
    )
    se, limits = math.hypot(first.se, second.se), partial(_combined, first, second)
    estimate = first.estimate - second.estimate
    return Difference(estimate, se, len(x) + len(y), False, limits, ends)


def _own_limits(result: Mean | Proportion, alpha: float) -> Limits:
    # Clopper-Pearson's caution, twice over, would cost power and add little coverage.
    if isinstance(result, Proportion):
        return result.interval(1 - alpha, "mid-p")
    return result.interval(1 - alpha)


def _combined(a: Mean | Proportion, b: Mean | Proportion, alpha: float) -> Limits:
    return kernel(
        (a.estimate, *_own_limits(a, alpha)), (b.estimate, *_own_limits(b, alpha))
    )


def _check_order(name: str, values: _checks.Floats) -> None:
    if independence.is_a_chain(values):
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
