"""Tornado charts: which inputs most affect a statistic, or an output's variance."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from mcdoc import _checks, _printing
from mcdoc.plot.style import BLUE, GREY, dashed, frame, key, plain_text, write_in_full
from mcdoc.sample._description import grouped
from mcdoc.sample.sample import Sample

MAX_BARS = 15  # More bars would not be legible in a figure of the default size.


def drivers(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Plot a tornado chart of how much each input changes a statistic of the output.

    The statistic might be the 80th percentile of a cost. Each input gets a bar, which
    shows a - b. Here a is the statistic when every input varies, and b is the
    statistic when this input is fixed at a base value, such as its median. The line on
    a bar is the 95% confidence interval for that change. The 15 largest changes are
    drawn, with the largest at the top.

    Parameters
    ----------
    table : pandas.DataFrame
        The table that `mcdoc.Sample.drivers` returned.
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
    >>> inputs = {"work": mcdoc.pert(80, 100, 160), "flood": mcdoc.risk(0.3, 40)}
    >>> def cost(work, flood):
    ...     return work + flood
    >>> sample = mcdoc.simulate(cost, inputs, draws=5000, rng=1)
    >>> ax = mcdoc.plot.drivers(sample.drivers(cost, lambda s: s.quantile(0.8)))
    >>> plt.show()
    """
    if not {"change", "low", "high"} <= {*getattr(table, "columns", ())}:
        raise TypeError(
            f"table must come from Sample.drivers; got {_checks.show(table)}."
        )
    label = "Change in the statistic due to each input"
    ax, rows = _tornado(ax, table, "change", label)
    for y, numbers in enumerate(rows[["change", "low", "high"]].to_numpy()):
        _label_bar(ax, y, numbers, grouped(_printing.supported(*numbers)[0]))
    ax.axvline(0, color=GREY, linewidth=0.8)
    ax.margins(x=0.25)
    write_in_full(ax.xaxis)
    return ax


def sensitivity(shares: Sample | pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Plot a tornado chart of each input's share of an output's variance.

    Each bar is the share that one input explains on its own: its first-order Sobol
    index. The line on a bar is its 95% confidence interval. The 15 largest shares are
    drawn, with the largest at the top. If the inputs are independent, a grey bar shows
    the share that is left to their interactions.

    Parameters
    ----------
    shares : Sample or pandas.DataFrame
        The result of `mcdoc.simulate`. If it has several outputs, select one, as in
        ``sample["cost"]``. Or pass the table that `mcdoc.Sample.sensitivity` returned.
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
    >>> def cost(hours, rate, fee):
    ...     return hours * rate + fee
    >>> inputs = [stats.gamma(2), stats.uniform(1, 3), stats.norm(5, 1)]
    >>> ax = mcdoc.plot.sensitivity(mcdoc.simulate(cost, inputs, draws=5000, rng=1))
    >>> plt.show()
    """
    table = shares.sensitivity() if isinstance(shares, Sample) else shares
    if not {"share", "low", "high"} <= {*getattr(table, "columns", ())}:
        raise TypeError(
            "shares must come from mcdoc.simulate, or from its sensitivity(); got "
            f"{_checks.show(shares)}."
        )
    interactions, label = (
        table.attrs.get("interactions"),
        "Share of variance due to each input alone",
    )
    if interactions is not None and np.isnan(interactions):
        label += "\nThe inputs are correlated, so their shares overlap"
    ax, rows = _tornado(ax, table, "share", label)
    bars = rows[["share", "high"]].to_numpy().tolist()
    if interactions is not None and not np.isnan(interactions):
        ax.barh(len(bars), interactions, 0.65, color=GREY, alpha=0.6)
        bars.append([interactions, interactions])
        ax.set_yticks(
            range(len(bars)), [*map(plain_text, rows.index), "(interactions)"]
        )
    for y, numbers in enumerate(bars):
        _label_bar(ax, y, numbers, f"{numbers[0]:.0%}")
    ax.set(xlim=(0, 1.15 * np.max(bars) or 1), ylim=(len(bars) - 0.5, -0.5))
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return ax


def _tornado(
    ax: Axes | None, table: pd.DataFrame, column: str, label: str
) -> tuple[Axes, pd.DataFrame]:
    """Draw a bar and an interval for the largest rows, and return those rows."""
    rows = table.sort_values(column, key=abs, ascending=False, kind="stable")[:MAX_BARS]
    if len(table) > len(rows):
        label += f"\nThe largest {len(rows)} of {len(table):,} inputs"
    if np.isinf(rows["high"]).any():
        label += "\nWhere no interval is drawn, it is unbounded"
    ax, places = frame(ax, label, ""), range(len(rows))
    ax.barh(places, rows[column], 0.65, color=BLUE, alpha=0.7, label=column.title())
    ax.hlines(
        places, rows["low"], rows["high"], dashed()["color"], label="95% interval"
    )
    ax.set_yticks(places, list(map(plain_text, rows.index)))
    ax.set_ylim(len(rows) - 0.5, -0.5)
    ax.grid(False, axis="y")
    key(ax)
    return ax, rows


def _label_bar(ax: Axes, y: int, numbers: Any, text: str) -> None:
    """Write `text` just beyond a bar. `numbers` are its value and then its limits."""
    side = -1 if numbers[0] < 0 else 1
    end = side * max(side * x for x in numbers if np.isfinite(x))
    place: dict[str, Any] = {
        "textcoords": "offset points",
        "ha": "left" if side > 0 else "right",
    }
    ax.annotate(text, (end, y), (5 * side, 0), va="center", **place)
