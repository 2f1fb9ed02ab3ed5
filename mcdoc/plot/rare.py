"""The figure of a search for a rare failure."""

import numpy as np
from matplotlib.axes import Axes

from mcdoc import _checks
from mcdoc.estimators.rare import Searched
from mcdoc.plot.style import BLUE, GREY, RED, dashed, frame, key


def levels(result: Searched, *, ax: Axes | None = None) -> Axes:
    """Plot the levels of a search as they close in on a margin of 0.

    Each is about ten times rarer than the last. They should lead to the estimate: if it
    lies well above them, the margin's slope led away from the main failure.

    Parameters
    ----------
    result : Searched
        From `mcdoc.rare_probability`.
    ax : matplotlib.axes.Axes, optional
        Where to draw.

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
    ax = frame(ax, "Level of the margin", "Probability of a margin below it")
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
