"""The exceedance curve: the probability that an output is above each value."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from scipy.special import ndtr, ndtri

from mcdoc import _checks, _printing
from mcdoc.intervals import broadcast_limits
from mcdoc.plot.style import (
    SERIES,
    dashed,
    frame,
    key,
    plain_text,
    write_in_full,
)
from mcdoc.sample._description import figures
from mcdoc.sample._series import UNNAMED
from mcdoc.sample.sample import Sample

POINTS = 400  # A curve is drawn through at most this many values.
# The effective sample size is computed at one point in this many, and interpolated in
# between. It is slow to compute for Markov chains, and it changes slowly.
ESS_STRIDE = 25
# On a linear scale the curve looks flat beyond these quantiles, so the axis ends there.
SHOWN = 0.001, 0.999


def exceedance(
    sample: Sample,
    *,
    q: float | Sequence[float] = (0.5, 0.8, 0.95),
    log: bool = False,
    level: float = 0.95,
    ax: Axes | None = None,
) -> Axes:
    """Plot the probability that an output exceeds each value, with a confidence band.

    This is the S-curve of a risk report, drawn falling from 100% to 0. The 80th
    percentile, P80, is the value at which the curve is at 20%. The band shows the Monte
    Carlo error. It is a confidence interval at each value separately, and not for the
    whole curve at once.

    Parameters
    ----------
    sample : Sample
        The simulated outputs, from `mcdoc.simulate` or `mcdoc.Sample`. Each output gets
        a curve.
    q : float or sequence of float
        The quantiles to mark, if there is only one output. For example, 0.8 is marked
        as P80.
    log : bool
        Put the probability on a log scale, so that the upper tail can be read. Without
        `log`, the plot shows only the values between about the 0.001 and 0.999
        quantiles.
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
    >>> losses = mcdoc.Sample({"loss": stats.lognorm(0.4).rvs(500, random_state=1)})
    >>> ax = mcdoc.plot.exceedance(losses)
    >>> plt.show()
    """
    sample = sample if isinstance(sample, Sample) else Sample(sample)
    alpha, marks = 1 - _checks.proportion("level", level), np.atleast_1d(q)
    curves = {name: _curve(sample[name], alpha) for name in sample}
    (name, *others), ends = curves, []
    label = "Value" if others or name == UNNAMED else plain_text(name)
    ax = frame(ax, label, "Probability of a higher value")
    styles = zip(cycle(SERIES), cycle(["-", "--", "-.", ":"]), curves, strict=False)
    for colour, style, name in styles:
        x, chance, low, high = curves[name]
        label = plain_text(name) if others else f"{sample.draws:,} draws"
        ax.step(x, chance, style, where="post", color=colour, lw=1.6, label=label)
        band = ax.fill_between(
            x, low, high, step="post", color=colour, alpha=0.25, lw=0
        )
        # If some values are infinite, the curve may never reach the upper quantile.
        ends += [
            min(x[chance <= 1 - proportion], default=x[-1]) for proportion in SHOWN
        ]
    if not others:
        band.set_label(f"{_printing.percent(level)} interval")
        for proportion in marks:
            _mark(ax, sample, proportion)
    if log:
        ax.set(yscale="log", ylim=(1 / sample.draws, 1.5))
    else:
        padding = np.ptp(ends) / 20 or 1
        ax.set(xlim=(min(ends) - padding, max(ends) + padding), ylim=(0, 1.08))
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    write_in_full(ax.xaxis)
    key(ax)
    return ax


def _curve(sample: Sample, alpha: float) -> list[_checks.Floats]:
    """Give a grid of values, the proportion above each, and its confidence limits.

    The grid is evenly spaced in normal quantiles, so the tails are drawn in detail.
    """
    n, ordered = sample.draws, sample.quantile(0.5).values
    places = n * ndtr(np.linspace(1, -1, POINTS) * ndtri(0.5 / n))
    x = np.unique(ordered[places.astype(int)])
    if not (x := x[np.isfinite(x)]).size:
        raise ValueError("The output has no finite value to plot.")
    x = np.append(x[0] - (np.ptp(x) or 1) / 20, x)
    above, rows = n - np.searchsorted(ordered, x, "right"), sample._only()
    some = x[1::ESS_STRIDE] if len(x) > ESS_STRIDE else x
    structure = sample._structure.for_events_of(rows)
    efficiency = np.interp(
        x, some, [structure.effective_fraction(rows > t) for t in some]
    )
    limits = broadcast_limits(
        above * efficiency, n * efficiency, alpha, "clopper-pearson"
    )
    return [x, above / n, *limits]


def _mark(ax: Axes, sample: Sample, q: float) -> None:
    result = sample.quantile(q)
    point, value = (result.estimate, 1 - q), figures(result)[0]
    ax.plot(*point, "o", color=dashed()["color"], markersize=4)
    ax.annotate(f"P{100 * q:.6g} = {value}", point, (7, 4), textcoords="offset points")
