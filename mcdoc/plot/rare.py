"""The figure of a search for a rare failure."""

import numpy as np
from matplotlib.axes import Axes

from mcdoc import _checks
from mcdoc.estimators.rare import Searched
from mcdoc.plot.style import BLUE, GREY, RED, dashed, frame, key


def levels(result: Searched, *, ax: Axes | None = None) -> Axes:
    """Plot how the search of `mcdoc.rare_probability` approached the failure region.

    The horizontal axis is the *margin*, or limit-state function: a quantity, such as
    strength minus load, that is negative for a failure. The search sets lower and lower
    thresholds for the margin, called *levels*, ending at 0. Each point shows a level,
    and the probability that the margin is below that level. From one level to the next,
    this probability falls by a factor of about ten.

    The final estimate of the failure probability is drawn at a margin of 0, with its
    confidence interval. Read from right to left, the points should end near this
    estimate. If they end well below it, the search by levels missed the most likely way
    to fail, and a later stage of `mcdoc.rare_probability` found it.

    Parameters
    ----------
    result : Searched
        The result of `mcdoc.rare_probability`.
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
    >>> from scipy import stats
    >>> result = mcdoc.rare_probability(lambda x: 5 - x, stats.norm(), draws=2e4, rng=1)
    >>> ax = mcdoc.plot.levels(result)
    >>> plt.show()
    """
    if not isinstance(result, Searched):
        raise TypeError(
            f"result must come from mcdoc.rare_probability, got {_checks.show(result)}."
        )
    margins, chances = np.transpose(result.levels)
    ax = frame(ax, "Level of the margin", "Probability of a lower margin")
    ax.set_yscale("log")
    ax.axvline(0, **dashed())
    ax.plot(
        margins, chances, "o-", color=BLUE, markersize=5, label="Levels of the search"
    )
    if result.estimate:
        ax.plot(0, result.estimate, "D", color=RED, markersize=6, label="Estimate")
        ax.plot([0, 0], result.interval(), color=RED, linewidth=3)
    left, right = ax.get_xlim()
    left = min(left, -right / 8)
    ax.axvspan(left, 0, color=GREY, alpha=0.18, linewidth=0)
    ax.annotate(
        "Fails",
        (left / 2, 0.5),
        xycoords=ax.get_xaxis_transform(),
        ha="center",
        va="center",
        rotation=90,
    )
    ax.set_xlim(left, right)
    key(ax)
    return ax
