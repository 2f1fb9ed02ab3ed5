"""The power curve behind a sample size."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from scipy.special import ndtr

from mcdoc import _checks
from mcdoc._printing import percent
from mcdoc.methods.power import power_curve
from mcdoc.methods.proportions import z_value
from mcdoc.plot.style import BLUE, GREY, RED, dashed, frame, key
from mcdoc.results.power import SampleSize

# Only sizes within this factor of the estimate are shown, so that the curve is legible.
VIEW = 2.5


def power(result: SampleSize, *, ax: Axes | None = None) -> Axes:
    """Plot the power curve from which `mcdoc.sample_size` estimated a sample size.

    Each point is the simulated power at one sample size, and a larger point had more
    simulated trials. A vertical line marks the estimated sample size, and shading marks
    its confidence interval. Near that line, a curve is fitted to the points, and drawn
    with its confidence band. If the sample size needed lies outside the range that was
    searched, the points for the whole range are shown, with no curve.

    Parameters
    ----------
    result : SampleSize
        The result of `mcdoc.sample_size`.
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
    >>> def z_test(rng, n):
    ...     return rng.normal(0.25, 1, n).mean() * n**0.5 > 1.96
    >>> ax = mcdoc.plot.power(mcdoc.sample_size(z_test, n=(3, 2000), rng=1))
    >>> plt.show()
    """
    if not isinstance(result, SampleSize):
        raise TypeError(
            f"result must come from mcdoc.sample_size, got {_checks.show(result)}. For "
            "a study's power, use mcdoc.plot.performance."
        )
    n, (low, high), tally = result.estimate, result.interval(), result.tally
    is_inside = tally[0, 0] < high and not math.isnan(n)
    if is_inside:
        distance = abs(np.log(tally[:, 0] / n))
        tally = tally[distance <= max(np.log(VIEW), *np.sort(distance)[:3])]
    sizes, hits, trials = tally.T
    ax = frame(ax, "Sample size, n", "Power")
    areas = 6 + 50 * trials / trials.max()
    ax.scatter(sizes, hits / trials, areas, GREY, linewidths=0, label="Simulated")
    ax.axhline(result.power, label=f"{percent(result.power)} target", **dashed())
    if is_inside:
        grid, probit, se, _ = power_curve(result.tally, result.power)
        band = ndtr(probit + np.outer([-1, 1], z_value(1 - result.level) * se))
        label = f"Curve and {percent(result.level)} band"
        ax.plot(grid, ndtr(probit), color=BLUE, linewidth=1.6, label=label)
        ax.fill_between(grid, *band, color=BLUE, alpha=0.25, linewidth=0)
    if not math.isnan(n):
        label = f"n = {n:,} ({low:,} to {high:,})"
        ax.axvline(n, color=RED, linewidth=1.2, label=label)
        span = np.clip([low, high], sizes[0], sizes[-1])
        ax.axvspan(*span, color=RED, alpha=0.15, linewidth=0)
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    key(ax, 2)
    return ax
