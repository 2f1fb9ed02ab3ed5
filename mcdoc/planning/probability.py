"""Relate the precision of an estimate to its number of draws."""

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcdoc import _checks
from mcdoc.intervals import alpha_for, broadcast_limits, limits, plain
from mcdoc.methods.proportions import z_value
from mcdoc.planning._search import least


def standard_error(p: ArrayLike, draws: ArrayLike) -> Any:
    """Compute the standard error of a proportion, ``sqrt(p * (1 - p) / draws)``.

    Parameters
    ----------
    p : float or array_like
        The probability of the event.
    draws : int or array_like
        The number of independent draws. Arrays are broadcast against `p`.

    Returns
    -------
    float or ndarray
        The standard error: the standard deviation of the estimated probability from one
        run to the next.

    Examples
    --------
    >>> import mcdoc
    >>> print(mcdoc.standard_error(0.5, [100, 10_000]))
    [0.05  0.005]
    """
    ps, ns = _checks.proportions("p", p), _checks.counts("draws", draws)
    return plain(np.sqrt(ps * (1 - ps) / ns))


def interval_length(
    p: ArrayLike,
    draws: ArrayLike,
    *,
    level: float = 0.95,
    method: str = "clopper-pearson",
) -> Any:
    """Compute how long a confidence interval for a probability will typically be.

    Use it before a run, to see the precision that a number of draws will give. The
    interval is computed as if the event happened the expected number of times,
    ``p * draws``.

    Parameters
    ----------
    p : float or array_like
        The probability of the event, or a rough guess at it.
    draws : int or array_like
        The number of independent draws. Arrays are broadcast against `p`.
    level : float
        The confidence level of the interval.
    method : str
        The kind of interval, such as ``"wilson"`` or ``"wald"``. `mcdoc.interval` lists
        the methods.

    Returns
    -------
    float or ndarray
        The upper limit minus the lower limit. The margin of error is half of this.

    Examples
    --------
    >>> import mcdoc
    >>> print(mcdoc.interval_length([0.1, 0.5], 500, method="wald").round(4))
    [0.0526 0.0877]
    """
    ps, ns = _checks.proportions("p", p), _checks.counts("draws", draws)
    low, high = broadcast_limits(ps * ns, ns, alpha_for(level, method), method)
    return high - low


def draws_needed(
    p: float | None = None,
    *,
    sd: float | None = None,
    mean: float | None = None,
    abs_error: float | None = None,
    rel_error: float | None = None,
    se: float | None = None,
    hits: int | None = None,
    level: float = 0.95,
    method: str = "clopper-pearson",
) -> int:
    """Find how many draws are needed to estimate a probability or a mean precisely.

    A *draw* is one independent repetition of the simulation. For a probability, give a
    rough `p` if you have one. For a mean, give `sd`. Then give exactly one target:
    `abs_error`, `rel_error`, `se` or `hits`.

    Parameters
    ----------
    p : float, optional
        A rough value of the probability. Without it, the plan is for the worst case, p
        = 0.5. The targets `rel_error` and `hits` need a value of `p`.
    sd : float, optional
        To plan for a mean, the standard deviation of one draw. If you estimated it from
        a small pilot run, use the method of that run's result instead, as in
        ``pilot.draws_needed(abs_error=0.01)``. The method allows for the error in the
        estimated standard deviation.
    mean : float, optional
        A rough value of the mean. It is needed only to plan a mean with `rel_error`.
    abs_error : float, optional
        The largest margin of error that you accept, which is half the length of the
        confidence interval. For a probability, the interval is computed as if the event
        happened the expected number of times, ``p * draws``.
    rel_error : float, optional
        The largest margin of error, as a fraction of `p` or `mean`: 0.1 means ±10%.
    se : float, optional
        The largest standard error that you accept.
    hits : int, optional
        For a probability, the number of times that you want the event to happen, on
        average.
    level : float
        The confidence level of the interval, for `abs_error` and `rel_error`.
    method : str
        For a probability, the kind of interval. `mcdoc.interval` lists the methods. The
        length of Blaker's interval does not fall steadily as draws are added, so with
        ``"blaker"`` slightly fewer draws than the answer may also meet the target.

    Returns
    -------
    int
        The smallest number of draws that meets the target.

    Examples
    --------
    These calls plan for any probability to within ±0.01, for 100 hits of a rare event,
    and for a mean with a standard error of 0.005.

    >>> import mcdoc
    >>> print(mcdoc.draws_needed(abs_error=0.01))
    9701
    >>> print(mcdoc.draws_needed(1e-5, hits=100))
    10000000
    >>> print(mcdoc.draws_needed(sd=0.2, se=0.005))
    1600
    """
    name, target = _checks.one_target(
        abs_error=abs_error, rel_error=rel_error, se=se, hits=hits
    )
    if sd is not None or mean is not None:
        if sd is None or p is not None or name == "hits":
            raise ValueError(
                "To plan for a mean, give sd, with no p or hits. To plan for a "
                "probability, give p, with no sd or mean."
            )
        return _draws_for_mean(sd, mean, name, target, level)
    check = _checks.positive if name == "hits" else _checks.proportion
    target, alpha = check(name, target), alpha_for(level, method)
    guess = 0.5 if p is None else _checks.proportion("p", p, ends=True)
    if name in ("rel_error", "hits") and not p:
        raise ValueError(
            f"{name} needs a rough p above 0, got p={p}. Give the smallest p that "
            "matters to you, or give abs_error instead."
        )
    if guess in (0, 1) and (name == "se" or (method == "wald" and name != "hits")):
        raise ValueError(
            f"At p={guess:g} the standard error is 0 for any number of draws. Give a p "
            "between 0 and 1, or give abs_error with the default method."
        )

    # Use exact fractions of the decimals that were typed. In floating point, a ratio
    # that should be a whole number can come out just above it, and add a draw.
    typed_p, typed_target = Fraction(str(guess)), Fraction(str(target))
    if name == "hits":
        return least(lambda n: n * typed_p >= typed_target)
    if name == "se":
        return least(lambda n: typed_p * (1 - typed_p) / n <= typed_target**2)

    def narrow_enough(n: int) -> bool:
        low, high = limits(guess * n, n, alpha, method)
        return (high - low) / 2 <= (target if name == "abs_error" else target * guess)

    return least(narrow_enough)


def _draws_for_mean(
    sd: float, mean: float | None, name: str, target: float, level: float
) -> int:
    """Find the smallest n with ``z * sd / sqrt(n) <= error``. For `se`, z is 1."""
    sd, alpha = _checks.positive("sd", sd), 1 - _checks.proportion("level", level)
    if name == "rel_error":
        if mean is None or not _checks.number("mean", mean):
            raise ValueError(
                f"rel_error needs a rough mean other than 0, got mean={mean}. For a "
                "mean near 0, such as a bias, give abs_error instead."
            )
        target = _checks.proportion(name, target) * abs(mean)
    # As in `draws_needed`, exact fractions stop a rounding error from adding a draw.
    ratio = Fraction(str(sd)) / Fraction(str(_checks.positive(name, target)))
    z = Fraction(1 if name == "se" else z_value(alpha))
    return least(lambda n: n >= 2 and n >= (z * ratio) ** 2)
