"""Figures of a simulation study."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from mcdoc import _checks
from mcdoc.plot.style import BLUE, GREY, RED, SERIES, dashed, frame, key, plain_text
from mcdoc.studies import _columns, measures

MAX_ROWS = 12  # With more scenarios than this, a row for each would be too cramped.
# With more curves than this, or fewer points on a curve, another layout is clearer.
MAX_CURVES, MIN_POINTS = 12, 3


def zip_plot(
    table: pd.DataFrame,
    *,
    truth: float | str,
    estimate: str = "estimate",
    se: str | None = "se",
    low: str | None = "low",
    high: str | None = "high",
    level: float = 0.95,
    ax: Axes | None = None,
) -> Axes:
    """Plot every confidence interval from one method in a simulation study: a zip plot.

    Use it to see why a method's coverage is wrong. Each interval is a horizontal line,
    shifted so that the true value is at 0. Intervals that contain the true value are at
    the bottom, and those that miss it are at the top, in another colour. The vertical
    axis counts the intervals, from 0 to 100%. So the colour changes at a height equal
    to the coverage, which should be near the dashed line at `level`. Misses that are
    mostly on one side suggest bias or skewness.

    The intervals are sorted by *scaled error*, with the smallest at the bottom. This is
    the distance from the estimate to the true value, divided by the distance from the
    estimate to the confidence limit on the same side. So an interval misses the true
    value if its scaled error is above 1.

    Parameters
    ----------
    table : pandas.DataFrame
        The results of one method in one scenario, with a row for each replicate
        (simulated data set), such as some rows of the table from `mcdoc.study`. Each
        row needs an estimate, and either confidence limits or a standard error.
    truth : float or str
        The true value, or the name of the column that holds it.
    estimate : str
        The column of estimates.
    se : str or None
        The column of standard errors. If the table has no `low` and `high` columns,
        each interval is the estimate ± z standard errors, where z is the normal
        quantile for `level`.
    low, high : str or None
        The columns of lower and upper confidence limits. Pass None to use `se` instead.
    level : float
        The confidence level of the intervals.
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
    >>> def mean(rng):
    ...     return {"estimate": rng.normal(size=25).mean(), "se": 0.2}
    >>> table = mcdoc.study(mean, {}, repeats=200, rng=1)
    >>> ax = mcdoc.plot.zip_plot(table, truth=0)
    >>> plt.show()
    """
    table, level = _columns.as_table(table), _checks.proportion("level", level)
    if "replicate" in table:
        remedy = "Select one method and one scenario."
        _columns.refuse_repeats(table, ["replicate"], remedy)
    factors = {*table.attrs.get("factors", ())} - {se}
    if (low, high) in [(None, "high"), ("low", None)]:
        low = high = None  # None for either drops both
    read = _columns.present({*table} - factors, se=se, low=low, high=high)
    fits = _columns.fits(table, read | {"estimate": estimate}, truth=truth)
    if low == "low":
        known = [*factors, *read.values(), estimate, truth, "replicate"]
        _columns.check_limits(_columns.numbers(table, known), fits.assign(group=0))
    rows = _columns.usable(fits)
    if rows.empty or not ("se" in rows or "low" in rows):
        raise ValueError(
            "There is no interval to draw. Give se= the name of a column of standard "
            "errors, or give low= and high= the columns of limits. At least one row "
            "must have no missing value."
        )
    b, t = rows["estimate"], rows["truth"]
    lower, upper = _columns.limits(rows, 1 - level)
    covers = np.asarray(measures.covers(lower, upper, t.to_numpy()))
    distance = (t - b) / (upper.where(t > b, lower) - b)
    rank = np.lexsort([distance.fillna(0).to_numpy(), ~covers]).argsort()
    height = 100 * (rank + 0.5) / len(rows)

    ax = frame(ax, "Interval minus the true value", "Rank by scaled error (%)")
    ends = np.array([lower - t, upper - t])
    edge = 1.05 * np.abs(ends[np.isfinite(ends)]).max(initial=0) or 1
    ends = ends.clip(-edge, edge)  # an unbounded interval runs to the edge of the plot
    for chosen, colour, verb in [(covers, BLUE, "cover"), (~covers, RED, "miss")]:
        label = f"{chosen.sum():,} {verb}"
        left, right = ends[:, chosen]
        ax.hlines(height[chosen], left, right, colors=colour, lw=0.7, label=label)
    if failed := len(table) - len(rows):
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
    """Plot one performance measure of a simulation study, by scenario and method.

    A *factor* is a setting that the study varies, such as the sample size. A *scenario*
    is one combination of the factors' values. Each result is drawn with its Monte Carlo
    confidence interval, and an arrowhead marks a limit that is infinite. Methods appear
    in the same order as in `summary`. The plot takes the first of these layouts that
    applies:

    1. **Curves**, for power in a study with one or two factors. Other measures get
       curves in a study with two factors and more than 12 scenarios. The horizontal
       axis is a numeric factor, which must have at least 3 values. With a second
       factor, each method has a curve for each value of that factor. This layout is
       skipped if it would need more than 12 curves.
    2. **A row for each scenario**, if there are at most 12 scenarios.
    3. **A nested-loop plot.** The scenarios run from left to right. Below the results,
       a stepped line for each factor shows its value in each scenario.

    Parameters
    ----------
    summary : pandas.DataFrame
        The table that `mcdoc.performance` returned, or some of its rows.
    measure : str
        The measure to plot, such as ``"bias"`` or ``"coverage"``.
    nominal : float, optional
        The value that the measure should have, which is drawn as a dashed line. For
        example, give 0 for bias, or 0.95 for coverage.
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
    >>> def mean(rng, n):
    ...     return {"estimate": rng.normal(size=n).mean()}
    >>> table = mcdoc.study(mean, {"n": [5, 50]}, repeats=200, rng=1)
    >>> summary = mcdoc.performance(table, truth=0, by="n")
    >>> ax = mcdoc.plot.performance(summary, "bias", nominal=0)
    >>> plt.show()
    """
    by = _columns.factors_of(summary)
    if nominal is not None:
        nominal = _checks.number("nominal", nominal)
        if measure.endswith(("coverage", "power")):
            _checks.proportion("nominal", nominal)
    _checks.choice("measure", measure, summary["measure"].unique().tolist())
    rows = summary[summary["measure"] == measure]
    _columns.refuse_repeats(rows, [*by, "method"], "Select one summary.")
    groups = rows.groupby(by or "measure", dropna=False, observed=True, sort=False)
    rows = rows.assign(_place=groups.ngroup())
    scenarios = rows.drop_duplicates("_place")[by]

    rows = _within_frame(rows, nominal)
    title = measures.TITLES.get(measure, measure)
    # The sort is stable, so methods missing from `order` keep their relative order.
    order = summary.attrs.get("order", {}).get("method", [])
    ranks = rows["method"].map(_columns.text).map({x: i for i, x in enumerate(order)})
    rows = rows.iloc[ranks.astype(float).to_numpy().argsort(kind="stable")]
    heading = summary.attrs.get("read", {}).get("method", "method")
    wants_curves = measure == "power" or (len(by) == 2 and len(scenarios) > MAX_ROWS)
    if wants_curves and (across := _factor_for_curves(rows, by)):
        ax = frame(ax, plain_text(across), f"{title}, with its Monte Carlo interval")
        others = [name for name in by if name != across]
        return _curves(ax, rows, across, others, heading, nominal)
    if len(scenarios) <= MAX_ROWS:
        ax = frame(ax, f"{title}, with its Monte Carlo interval", "")
        lines = _dots(ax, rows, nominal)
        _scenario_labels(ax, scenarios)
    else:
        xlabel = f"{len(scenarios):,} scenarios, with Monte Carlo intervals as bands"
        ax = frame(ax, xlabel, title)
        lines = _steps(ax, rows, nominal)
        _factor_levels(ax, scenarios)
    if not by:  # with one scenario, label each method's row with its name
        places = [np.ravel(line.get_ydata())[0] for line in lines]
        ax.set_yticks(places, [str(line.get_label()) for line in lines])
    elif len(lines) > 1:
        key(ax, handles=lines, title=plain_text(heading), alignment="left")
    return ax


def _factor_for_curves(rows: pd.DataFrame, by: list[str]) -> str | None:
    """Choose the numeric factor with the most values, or None if curves do not suit."""
    numeric = rows[by].select_dtypes("number").dropna(axis=1)
    if numeric.empty or len(by) > 2:
        return None
    across = str(numeric.nunique().idxmax())
    curves = rows[[*by, "method"]].drop(columns=across).drop_duplicates()
    suits = rows[across].nunique() >= MIN_POINTS and len(curves) <= MAX_CURVES
    return across if suits else None


def _curves(
    ax: Axes,
    rows: pd.DataFrame,
    across: str,
    others: list[str],
    heading: str,
    nominal: float | None,
) -> Axes:
    """Draw a curve for each method and each value of the other factor, if any."""
    keys = [x for x in ("method", *others) if rows[x].nunique(dropna=False) > 1]
    groups = rows.groupby(keys or "method", dropna=False, observed=True, sort=False)
    # Cycling six colours and five markers gives each curve a different combination.
    styles, lines = zip(cycle(SERIES), cycle("osD^v")), []
    for (_, own), (colour, marker) in zip(groups, styles, strict=False):
        own = own.sort_values(across)
        label = plain_text(", ".join(_columns.text(own[x].iloc[0]) for x in keys))
        ax.vlines(own[across], own["low"], own["high"], colors=colour, lw=1)
        for side, arrow in [("low", "v"), ("high", "^")]:
            ends = own[own[f"_unbounded_{side}"]]
            ax.scatter(ends[across], ends[side], 20, colour, marker=arrow)
        style: dict[str, Any] = {"color": colour, "marker": marker, "ms": 4, "lw": 1.4}
        lines += ax.plot(own[across], own["value"], label=label, **style)
    if nominal is not None:
        ax.axhline(nominal, **dashed())
    if keys:
        names = ", ".join(heading if x == "method" else x for x in keys)
        key(ax, 4, lines, title=plain_text(names), alignment="left")
    return ax


def _within_frame(rows: pd.DataFrame, nominal: float | None) -> pd.DataFrame:
    """Flag each unbounded limit, and replace it by a value just beyond the data."""
    drawn = rows[["value", "low", "high"]].assign(nominal=nominal).to_numpy(float)
    finite = drawn[np.isfinite(drawn)]
    smallest, largest = (finite.min(), finite.max()) if finite.size else (0, 0)
    padding = 0.15 * (largest - smallest or abs(largest) or 1)
    return rows.assign(
        low=rows["low"].clip(lower=smallest - padding),
        high=rows["high"].clip(upper=largest + padding),
        _unbounded_low=np.isinf(rows["low"]),
        _unbounded_high=np.isinf(rows["high"]),
    )


def _dots(ax: Axes, rows: pd.DataFrame, nominal: float | None) -> list[Line2D]:
    """Draw each method as dots on their intervals, side by side within a row."""
    methods, markers = _by_method(rows), cycle("osD^v")
    lines = []
    for i, (label, colour, own) in enumerate(methods):
        y = own["_place"] + 0.7 * ((i + 0.5) / len(methods) - 0.5)
        ax.hlines(y, own["low"], own["high"], colors=colour)
        for side, arrow in [("low", "<"), ("high", ">")]:
            if (is_unbounded := own[f"_unbounded_{side}"]).any():
                ax.scatter(
                    own[side][is_unbounded], y[is_unbounded], 20, colour, marker=arrow
                )
        lines += ax.plot(
            own["value"], y, next(markers), color=colour, ms=5, label=label
        )
    if nominal is not None:
        ax.axvline(nominal, **dashed())
    return lines


def _scenario_labels(ax: Axes, scenarios: pd.DataFrame) -> None:
    """Name each row by its scenario, with the first at the top."""
    labels = [
        plain_text(", ".join(f"{c} = {scenarios[c].iloc[i]}" for c in scenarios))
        for i in range(len(scenarios))
    ]
    ax.set_yticks(range(len(labels)), labels)
    ax.set_ylim(len(labels) - 0.5, -0.5)
    ax.grid(False, axis="y")


def _steps(ax: Axes, rows: pd.DataFrame, nominal: float | None) -> list[Line2D]:
    """Draw each method as a stepped line in its band, with a step for each scenario."""
    edges = np.arange(rows["_place"].max() + 2)
    lines = []
    for label, colour, own in _by_method(rows):
        steps = own.set_index("_place").reindex(edges.clip(max=edges[-2]))
        low, high = steps["low"], steps["high"]
        ax.fill_between(edges, low, high, step="post", color=colour, alpha=0.2, lw=0)
        for side, arrow in [("low", "v"), ("high", "^")]:
            if not (ends := own[own[f"_unbounded_{side}"]]).empty:
                ax.scatter(ends["_place"] + 0.5, ends[side], 12, colour, marker=arrow)
        # Give each step both ends, so that it shows even if its neighbours are missing.
        x, y = edges.repeat(2)[1:-1], steps["value"].iloc[:-1].repeat(2)
        lines += ax.plot(x, y, color=colour, lw=1.1, label=label)
    if nominal is not None:
        ax.axhline(nominal, **dashed())
    return lines


def _factor_levels(ax: Axes, scenarios: pd.DataFrame) -> None:
    """Draw each factor's level at the foot of the axes, below the last tick."""
    count = len(scenarios)
    x = np.arange(count + 1).repeat(2)[1:-1]
    foot = min(0.125 * scenarios.shape[1], 0.55)
    bottom, top = ax.get_ylim()
    ax.set_yticks([y for y in ax.get_yticks() if bottom <= y <= top])
    ax.set(xlim=(0, count), xticks=[], ylim=(top - (top - bottom) / (1 - foot), top))
    height, where = foot / scenarios.shape[1], ax.get_xaxis_transform()
    for i, name in enumerate(scenarios):
        level, names = pd.factorize(scenarios[name], use_na_sentinel=False)
        base = foot - (i + 0.92) * height
        stairs = base + 0.35 * height * level / max(len(names) - 1, 1)
        ax.plot(x, stairs.repeat(2), color=GREY, lw=1, transform=where)
        shown = names if len(names) <= 6 else [*names[:3], "…", names[-1]]
        label = plain_text(f"{name}: {', '.join(map(str, shown))}")
        ax.text(count / 100, base + 0.48 * height, label, transform=where, size="small")


def _by_method(rows: pd.DataFrame) -> list[tuple[str, str, pd.DataFrame]]:
    """Give each method's label, colour and rows."""
    return [
        (plain_text(name), colour, rows[rows["method"] == name])
        for name, colour in zip(rows["method"].unique(), cycle(SERIES), strict=False)
    ]
