"""The fan chart: how the outcomes of a series spread out over time."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import ConciseDateFormatter, DateLocator
from numpy.typing import ArrayLike

from mcdoc import _checks
from mcdoc.plot.style import BLUE, frame, key, plain_text, write_in_full
from mcdoc.sample._series import UNNAMED, by_series
from mcdoc.sample.sample import Sample

BANDS = {"5th to 95th": (0.05, 0.95, 0.2), "25th to 75th": (0.25, 0.75, 0.45)}


def fan(series: Sample, x: ArrayLike | None = None, *, ax: Axes | None = None) -> Axes:
    """Plot a fan chart: the median and the percentile bands of a simulated series.

    A series is an output with a value at each step, such as wealth in each year. The
    inner band runs from the 25th to the 75th percentile, and the outer band from the
    5th to the 95th. The percentiles are computed separately at each step, so the edge
    of a band is not the path of any one draw.

    The bands show how the outcomes vary, and are not confidence intervals. For the
    Monte Carlo error of a percentile, see `mcdoc.Sample.summary`.

    Parameters
    ----------
    series : Sample
        One series from `mcdoc.simulate`, such as ``sample["wealth"]``. For a table with
        a row for each draw and a column for each step, pass ``mcdoc.Sample(table)``.
    x : array_like, optional
        A year, a date or another label for each step. By default the steps are numbered
        from 0.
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
    >>> import numpy as np
    >>> from scipy import stats
    >>> def savings(growth):
    ...     return {"wealth": 100 * growth.cumprod(axis=1)}
    >>> growth = stats.lognorm(np.full(30, 0.1), scale=1.04)
    >>> sample = mcdoc.simulate(savings, growth, draws=2000, rng=1)
    >>> ax = mcdoc.plot.fan(sample["wealth"], x=range(2031, 2061))
    >>> plt.show()
    """
    groups = by_series(series) if isinstance(series, Sample) else {}
    several = [name for name, steps in groups.items() if len(steps) > 1]
    if not groups or (several and len(groups) > 1) or len([*series]) < 2:
        raise ValueError(
            'fan takes one series of a Sample, such as sample["wealth"]; got '
            f"{_checks.show(list(groups) or series)}. A model returns a series as an "
            "array with a row for each draw and a column for each step."
        )
    steps = [series[name] for name in series]
    places: Any = np.arange(len(steps)) if x is None else np.asarray(x)
    if places.dtype == object and hasattr(places.flat[0], "to_timestamp"):
        places = np.array([period.to_timestamp() for period in places.flat])
    if places.shape != (len(steps),):
        raise ValueError(
            f"x must have a value for each of the {len(steps):,} steps, got "
            f"{_checks.show(places)}."
        )

    def curve(q: float) -> list[float]:
        return [step.quantile(q).estimate for step in steps]

    name = several[0] if several and several[0] != UNNAMED else "Value"
    across = "Step" if x is None else getattr(x, "name", None) or ""
    ax = frame(ax, plain_text(across), plain_text(name))
    ax.plot(places, curve(0.5), color=BLUE, lw=1.8, label="Median", zorder=3)
    for label, (low, high, alpha) in reversed(BANDS.items()):
        ax.fill_between(
            places, curve(low), curve(high), color=BLUE, alpha=alpha, lw=0, label=label
        )
    ax.margins(x=0)
    if isinstance(locator := ax.xaxis.get_major_locator(), DateLocator):
        # Dates written in full would overlap.
        ax.xaxis.set_major_formatter(ConciseDateFormatter(locator))
    write_in_full(ax.yaxis)
    key(ax, title="Percentiles", alignment="left")
    return ax
