"""Figures for choosing a number of draws, and an interval method."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from mcdoc import _checks, intervals
from mcdoc._printing import percent
from mcdoc.planning import probability as planning
from mcdoc.plot.style import SERIES, dashed, frame, key, ordered


def interval_length(
    p: ArrayLike = (0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5),
    draws: ArrayLike = range(10, 1001, 10),
    *,
    level: float = 0.95,
    method: str = "clopper-pearson",
    ax: Axes | None = None,
) -> Axes:
    """Plot the length of a probability's confidence interval against the draws.

    Use it to see how many draws give a short enough interval. The length is the upper
    limit minus the lower limit. Each value of `p` gets a curve.

    Parameters
    ----------
    p : float or sequence of float
        The estimated probabilities. An estimate of 1 - p has the same curve as p, so
        the default stops at 0.5.
    draws : sequence of int
        The numbers of draws on the horizontal axis, in increasing order.
    level : float
        The confidence level of the interval.
    method : str
        How the interval is computed, such as ``"clopper-pearson"``, ``"wilson"`` or
        ``"wald"``. `mcdoc.interval` lists all the methods.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default, a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> import mcdoc
    >>> ax = mcdoc.plot.interval_length(method="wald")
    >>> plt.show()
    """
    length = partial(planning.interval_length, level=level, method=method)
    return _curves(length, p, draws, f"Length of the {percent(level)} interval", ax)


def standard_error(
    p: ArrayLike = (0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5),
    draws: ArrayLike = range(10, 1001, 10),
    *,
    ax: Axes | None = None,
) -> Axes:
    """Plot the standard error of an estimated probability against the number of draws.

    The standard error is sqrt(p (1 - p) / draws). Each value of `p` gets a curve.

    Parameters
    ----------
    p : float or sequence of float
        The estimated probabilities. An estimate of 1 - p has the same curve as p, so
        the default stops at 0.5.
    draws : sequence of int
        The numbers of draws on the horizontal axis, in increasing order.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default, a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> import mcdoc
    >>> ax = mcdoc.plot.standard_error([0.01, 0.1, 0.5])
    >>> plt.show()
    """
    return _curves(planning.standard_error, p, draws, "Standard error", ax)


def coverage(
    p: ArrayLike,
    draws: ArrayLike,
    *,
    level: float = 0.95,
    method: str | Sequence[str] = "clopper-pearson",
    ax: Axes | None = None,
) -> Axes:
    """Plot the exact coverage of a confidence interval for a probability.

    The coverage is the probability that the interval contains the true value. Use the
    plot to see where a method falls below its confidence level. Give a sequence for
    either `p` or `draws`, which becomes the horizontal axis, and one number for the
    other.

    Parameters
    ----------
    p : float or sequence of float
        The true probability.
    draws : int or sequence of int
        The number of draws.
    level : float
        The confidence level, which is drawn as a dashed line.
    method : str or sequence of str
        How the interval is computed, such as ``"wilson"`` or ``"wald"``. Give a list of
        methods to get a curve for each. `mcdoc.interval` lists all the methods.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default, a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> import mcdoc
    >>> ax = mcdoc.plot.coverage(0.2, range(20, 100), method=["wald", "wilson"])
    >>> plt.show()
    """
    ps, ns = _checks.proportions("p", p), _checks.counts("draws", draws)
    if ps.ndim + ns.ndim != 1:
        raise ValueError(
            "One of p and draws must be a sequence and the other one number, got "
            f"shapes {ps.shape} and {ns.shape}."
        )
    names = [method] if isinstance(method, str) else method
    curves = [intervals.coverage(ps, ns, level=level, method=name) for name in names]
    if ps.ndim:
        x, xlabel, fixed = ps, "True probability", f"With {ns:,.0f} draws"
    else:
        x, xlabel, fixed = ns, "Number of draws", f"At a true probability of {ps:g}"
    ax = frame(ax, xlabel, "True coverage")
    for name, curve, colour in zip(names, curves, cycle(SERIES), strict=False):
        ax.plot(x, curve, color=colour, linewidth=1.2, label=name)
    ax.axhline(level, label=f"{percent(level)} level", **dashed())
    ax.margins(x=0)
    key(ax, title=fixed, alignment="left")
    return ax


def _curves(
    formula: Callable[[ArrayLike, ArrayLike], Any],
    p: ArrayLike,
    draws: ArrayLike,
    ylabel: str,
    ax: Axes | None,
) -> Axes:
    estimates = np.sort(_checks.proportions("p", p), axis=None)[::-1]
    sizes = _checks.rising_counts("draws", draws)
    curves = formula(estimates[:, None], sizes)
    ax = frame(ax, "Number of draws", ylabel)
    # Neighbouring curves have similar colours, so they alternate solid and dashed.
    colours, styles = ordered(len(curves)), cycle(["-", "--"])
    for estimate, curve, colour in zip(estimates, curves, colours, strict=True):
        label = np.format_float_positional(estimate, 10, min_digits=2)
        ax.plot(sizes, curve, next(styles), color=colour, linewidth=1.4, label=label)
    ax.set_xlim(left=0)
    ax.set_ylim(bottom=0)
    ax.legend(title="Estimate", loc="upper right", frameon=False, ncols=3)
    return ax
