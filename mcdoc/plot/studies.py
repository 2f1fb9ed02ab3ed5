"""Figures of a simulation study."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from mcdoc import _checks
from mcdoc.binomial.formulas import z_value
from mcdoc.plot.style import BLUE, RED, SERIES, dashed, frame, key
from mcdoc.studies import _columns, measures


def zip_plot(
    table: pd.DataFrame,
    *,
    truth: float | str,
    estimate: str = "estimate",
    se: str | None = "se",
    low: str | None = None,
    high: str | None = None,
    level: float = 0.95,
    ax: Axes | None = None,
) -> Axes:
    """Stack one method's intervals, with those that miss the truth on top.

    They are ranked by how far the truth is from the estimate, as a share of that
    side of the interval. So the colour changes at the coverage.

    Parameters
    ----------
    table : pandas.DataFrame
        The rows of one method in one scenario.
    truth, estimate, se, low, high, level
        As for `mcdoc.performance`.
    ax : matplotlib.axes.Axes, optional
        Where to draw.

    Examples
    --------
    >>> import mcdoc
    >>> def mean(rng):
    ...     return {"estimate": rng.normal(size=25).mean(), "se": 0.2}
    >>> table = mcdoc.study(mean, {}, repeats=200, rng=1)
    >>> mcdoc.plot.zip_plot(table, truth=0).get_ylim()
    (np.float64(0.0), np.float64(100.0))
    """
    table, level = _columns.as_table(table), _checks.proportion("level", level)
    for name in table.filter(["replicate"]):
        _columns.refuse_repeats(
            table, [str(name)], "Select one method and one scenario."
        )
    rows = _columns.usable(_columns.estimates(table, truth, estimate, se, low, high))
    if rows.empty or not ("se" in rows or "low" in rows):
        raise ValueError("There is no interval to draw: name se, or low and high.")
    b, t = rows["estimate"], rows["truth"]
    lower, upper = measures.limits(rows, z_value(1 - level))
    covers = ((lower <= t) & (t <= upper)).to_numpy()
    distance = (t - b) / (upper.where(t > b, lower) - b)
    rank = np.lexsort([distance.fillna(0), ~covers]).argsort()
    height = 100 * (rank + 0.5) / len(rows)

    ax = frame(ax, "Interval, less the truth", "Rank by distance from the truth (%)")
    ends = np.array([lower - t, upper - t])
    edge = 1.05 * np.abs(ends[np.isfinite(ends)]).max(initial=0) or 1
    ends = ends.clip(-edge, edge)  # an open-ended interval runs to the frame
    for chosen, colour, verb in [(covers, BLUE, "cover"), (~covers, RED, "miss")]:
        label = f"{chosen.sum():,} {verb}"
        left, right = ends[:, chosen]
        ax.hlines(height[chosen], left, right, colors=colour, lw=0.7, label=label)
    tried = _columns.span(table["replicate"]) if "replicate" in table else len(table)
    if failed := tried - len(rows):
        ax.plot([], [], " ", label=f"{failed:,} failed")
    ax.axvline(0, **dashed())
    ax.axhline(100 * level, **dashed())
    ax.set_ylim(0, 100)
    key(ax)
    return ax


def performance(
    summary: pd.DataFrame,
    measure: str,
    *,
    nominal: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot one measure by scenario and method, with its Monte Carlo interval.

    Parameters
    ----------
    summary : pandas.DataFrame
        What `mcdoc.performance` returned, or some of its rows.
    measure : str
        The measure, such as ``"bias"`` or ``"coverage"``.
    nominal : float, optional
        Where to draw a dashed line: 0 for bias, say, or 0.95 for coverage.
    ax : matplotlib.axes.Axes, optional
        Where to draw.

    Examples
    --------
    >>> import mcdoc
    >>> def mean(rng, n):
    ...     return {"estimate": rng.normal(size=n).mean()}
    >>> table = mcdoc.study(mean, {"n": [5, 50]}, repeats=200, rng=1)
    >>> summary = mcdoc.performance(table, truth=0, by="n")
    >>> ax = mcdoc.plot.performance(summary, "bias", nominal=0)
    >>> [label.get_text() for label in ax.get_yticklabels()]
    ['n = 5', 'n = 50']
    """
    if not (isinstance(summary, pd.DataFrame) and "measure" in summary):
        raise TypeError(
            "summary, which comes first, must be what mcdoc.performance returns; "
            f"got {_checks.show(summary)}."
        )
    if nominal is not None and measure.endswith(("coverage", "power")):
        _checks.proportion("nominal", nominal)
    _checks.choice("measure", measure, summary["measure"].unique().tolist())
    rows = summary[summary["measure"] == measure]
    before = rows.columns[: list(rows).index("method")]
    by = [c for c in before if not str(c).startswith("Unnamed:")]  # a CSV's index
    labels = [
        ", ".join(f"{c} = {rows[c].iloc[i]}" for c in by) for i in range(len(rows))
    ]
    place, scenarios = pd.factorize(np.array(labels))
    methods = rows["method"].unique()

    name = measure.replace("_", " ").capitalize().replace(" se", " SE")
    ax = frame(ax, f"{name.replace('Mse', 'MSE')}, with its Monte Carlo interval", "")
    styles = zip(methods, cycle(SERIES), cycle("osD^v"), strict=False)
    for i, (method, colour, marker) in enumerate(styles):
        own = (rows["method"] == method).to_numpy()
        y = place[own] + 0.7 * ((i + 0.5) / len(methods) - 0.5)
        ax.hlines(y, rows["low"][own], rows["high"][own], colors=colour)
        ax.plot(rows["value"][own], y, marker, color=colour, ms=5, label=_text(method))
    if nominal is not None:
        ax.axvline(_checks.number("nominal", nominal), **dashed())
    ax.set_yticks(range(len(scenarios)), [_text(label) for label in scenarios])
    ax.set_ylim(len(scenarios) - 0.5, -0.5)
    ax.grid(False, axis="y")
    if len(methods) > 1:
        key(ax, handles=ax.lines[: len(methods)])
    return ax


def _text(label: object) -> str:
    """Keep a user's dollar signs from being read as TeX."""
    return str(label).replace("$", r"\$")
