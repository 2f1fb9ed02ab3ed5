"""How precision depends on the number of draws, and how many are enough."""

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
    p, draws : float or array_like
        The probability and the number of draws. Arrays are broadcast.

    Returns
    -------
    float or ndarray
        The standard deviation of the estimate from one run to the next.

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
    """Compute the length of the interval at the expected count, ``p * draws``.

    Parameters
    ----------
    p, draws : float or array_like
        The probability and the number of draws. Arrays are broadcast.
    level, method : float and str
        As for `interval`.

    Returns
    -------
    float or ndarray
        The upper limit less the lower.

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
    """Find the least number of draws that meets one target, for a probability or mean.

    Parameters
    ----------
    p : float, optional
        A rough value of the probability. Without it, plan for the worst case, 0.5.
    sd, mean : float, optional
        Give `sd` instead of `p` to plan for a mean: it is the standard deviation of one
        draw. A rough `mean` is needed only for `rel_error`. If `sd` comes from a small
        pilot, use that result's own ``draws_needed``, which allows for its error.
    abs_error : float, optional
        Half the length of the interval; for `p`, at the expected count ``p * draws``.
    rel_error : float, optional
        The same as a share of `p` or `mean`: 0.1 means 10%.
    se : float, optional
        The standard error.
    hits : int, optional
        The expected number of hits.
    level, method : float and str
        The interval that `abs_error` and `rel_error` refer to; see `interval`.
        Blaker's length wobbles as draws are added, so for that method a slightly
        smaller number than the answer may also meet the target.

    Returns
    -------
    int
        The number of draws.

    Examples
    --------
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
                "For a mean give sd, with no p or hits. For a probability give p, with "
                "no sd or mean."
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

    # Read as the decimals that were typed, 100 / 1e-5 is 10⁷ and not a hair more.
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
    """Solve ``z * sd / sqrt(N) = error`` for N, for the target called `name`."""
    sd, alpha = _checks.positive("sd", sd), 1 - _checks.proportion("level", level)
    if name == "rel_error":
        if mean is None or not _checks.number("mean", mean):
            raise ValueError(
                f"rel_error needs a rough mean other than 0, got mean={mean}. For a "
                "mean near 0, such as a bias, give abs_error instead."
            )
        target = _checks.proportion(name, target) * abs(mean)
    # Read as the decimals that were typed, (0.2 / 0.005)**2 is 1600, not a hair more.
    ratio = Fraction(str(sd)) / Fraction(str(_checks.positive(name, target)))
    z = Fraction(1 if name == "se" else z_value(alpha))
    return least(lambda n: n >= 2 and n >= (z * ratio) ** 2)
