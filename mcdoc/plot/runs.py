"""Figures of runs as they converge."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy import stats

from mcdoc import _checks
from mcdoc._printing import percent
from mcdoc.intervals import interval
from mcdoc.planning.probability import standard_error
from mcdoc.plot.style import BLUE, ORANGE, RED, dashed, frame, key
from mcdoc.results.proportion import Proportion

Runs = Sequence[Proportion] | Sequence[Sequence[Proportion]]


def running_estimate(
    runs: Runs,
    *,
    exact: float | None = None,
    level: float = 0.95,
    ax: Axes | None = None,
) -> Axes:
    """Plot how the estimate of a probability settles as the number of draws grows.

    A *run* is one call of `mcdoc.convergence`, and each run gets a line. The shaded
    band depends on the number of runs:

    - For one run, the band is the confidence interval at each number of draws.
    - For several runs, the band is drawn around `exact`, the true probability. At each
      number of draws, an estimate falls inside the band with a probability of at least
      `level`. Without `exact`, there is no band.

    Parameters
    ----------
    runs : list of Proportion, or a list of such lists
        The result of `mcdoc.convergence`, or a list of its results for several runs
        with the same `draws`.
    exact : float, optional
        The true probability, which is drawn as a dashed line.
    level : float
        The confidence level of the band.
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
    >>> stops = range(10, 2001, 10)
    >>> run = mcdoc.convergence(lambda x: x > 0, stats.norm(), draws=stops, rng=1)
    >>> ax = mcdoc.plot.running_estimate(run, exact=0.5)
    >>> plt.show()
    """
    draws, hits = _counts(runs)
    level = _checks.proportion("level", level)
    exact = None if exact is None else _checks.proportion("exact", exact)
    ax = frame(ax, "Number of draws", "Estimate")
    _trace(ax, draws, hits / draws, "Estimate")
    band: dict[str, Any] = {"color": ORANGE, "alpha": 0.3, "linewidth": 0}
    if len(hits) == 1:
        low, high = interval(hits[0], draws, level=level)
        ax.fill_between(draws, low, high, label=f"{percent(level)} interval", **band)
    elif exact is not None:
        low, high = np.array(stats.binom.interval(level, draws, exact)) / draws
        ax.fill_between(draws, low, high, label=f"{percent(level)} band", **band)
    if exact is not None:
        ax.axhline(exact, label="Exact", **dashed())
    key(ax)
    return ax


def error(runs: Runs, exact: float, *, ax: Axes | None = None) -> Axes:
    """Plot the absolute error of an estimated probability against the number of draws.

    Both axes are logarithmic. A dashed line shows the standard error, which falls as 1
    / sqrt(draws). For several runs, the plot also shows their root mean square error.

    Parameters
    ----------
    runs : list of Proportion, or a list of such lists
        The result of `mcdoc.convergence`, or a list of its results for several runs
        with the same `draws`.
    exact : float
        The true probability, from which the errors are measured.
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
    >>> normal, stops = stats.norm(), [10, 30, 100, 300, 1000, 3000]
    >>> runs = [
    ...     mcdoc.convergence(lambda x: x > 1, normal, draws=stops, rng=seed)
    ...     for seed in range(20)
    ... ]
    >>> ax = mcdoc.plot.error(runs, exact=normal.sf(1))
    >>> plt.show()
    """
    draws, hits = _counts(runs)
    errors = abs(hits / draws - _checks.proportion("exact", exact))
    ax = frame(ax, "Number of draws", "Absolute error")
    _trace(ax, draws, np.where(errors > 0, errors, np.nan), "Error")
    if len(errors) > 1:
        typical = np.sqrt(np.mean(errors**2, axis=0))
        ax.plot(draws, typical, color=RED, linewidth=2, label="Root mean square")
    se = standard_error(exact, draws)
    ax.plot(draws, se, label="Standard error", **dashed())
    ax.set_yscale("log")
    # An error that happens to be almost 0 would otherwise stretch the log axis.
    ax.set_ylim(bottom=se.min() / 30)
    key(ax, columns=2)
    return ax


def _counts(runs: Runs) -> tuple[_checks.Floats, _checks.Floats]:
    """Give the checkpoints, and the hits with one row for each run."""
    table = np.atleast_2d(np.array(runs, dtype=object))
    if table.size < 2 or not all(isinstance(step, Proportion) for step in table.flat):
        raise TypeError(
            "runs must be what mcdoc.convergence returns, or a list of those with the "
            f"same checkpoints; got {_checks.show(runs)}."
        )
    draws = np.array([[step.draws for step in run] for run in table], dtype=float)
    if (draws != draws[0]).any():
        raise ValueError(
            "runs must all have the same checkpoints. Give each call of "
            "mcdoc.convergence the same draws=."
        )
    return draws[0], np.array([[step.hits for step in run] for run in table], float)


def _trace(ax: Axes, draws: _checks.Floats, rows: _checks.Floats, label: str) -> None:
    many = len(rows) > 1
    width, alpha = (0.8, 0.45) if many else (1.8, 1)
    lines = ax.plot(draws, rows.T, color=BLUE, linewidth=width, alpha=alpha)
    lines[0].set_label(f"{len(rows)} runs" if many else label)
    ax.set_xscale("log")
    ax.margins(x=0)
