"""Figures of the draws themselves."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from mcdoc import _checks
from mcdoc._engine.seeds import Rng, seed_from, stream
from mcdoc.plot.style import BLUE, GREY, RED, frame, key


def histogram(
    values: ArrayLike,
    density: Callable[[_checks.Floats], ArrayLike] | None = None,
    *,
    bins: str | ArrayLike = 40,
    ax: Axes | None = None,
) -> Axes:
    """Plot a histogram of simulated values, and optionally their exact density.

    The bars are scaled as a density, so that their heights can be compared with the
    curve. Their total area is 1 if the bins include every value.

    Parameters
    ----------
    values : array_like
        The simulated values.
    density : callable, optional
        The exact density function, such as ``stats.norm().pdf``, to draw as a curve.
    bins : int, str or sequence
        The number of bins, their edges, or the name of a rule such as ``"auto"``. It is
        passed to `numpy.histogram`.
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
    >>> values = stats.norm().rvs(1000, random_state=1)
    >>> ax = mcdoc.plot.histogram(values, stats.norm().pdf)
    >>> plt.show()
    """
    sample = _checks.sample("values", values)
    if density is not None and not callable(density):
        raise TypeError(
            "density must be a function, such as stats.norm().pdf; "
            f"got {_checks.show(density)}."
        )
    # Divide by the number of all the values, so that the heights still match the
    # density when some values fall outside the bins.
    counts, edges = np.histogram(sample, bins)
    heights = counts / sample.size / np.diff(edges)
    ax = frame(ax, "Value", "Density")
    label = f"{sample.size:,} draws"
    ax.stairs(heights, edges, fill=True, color=BLUE, alpha=0.55, label=label)
    if density is not None:
        x = np.linspace(edges[0], edges[-1], 300)
        ax.plot(x, density(x), color=RED, linewidth=1.8, label="Exact density")
    key(ax)
    return ax


def needles(
    drops: int = 200,
    *,
    length: float = 1,
    spacing: float = 1,
    rng: Rng = None,
    ax: Axes | None = None,
) -> Axes:
    """Simulate Buffon's needles on a lined floor, and colour those that cross a line.

    Each needle has a random position and angle. The legend counts the needles that
    cross a line and those that miss. `mcdoc.problems.buffon` gives the exact
    probability of a crossing.

    Parameters
    ----------
    drops : int
        The number of needles, up to 100,000.
    length, spacing : float
        The length of a needle, and the distance between the lines.
    rng : int, numpy.random.Generator or None
        A seed or a generator. Give a seed to get the same figure every time.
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
    >>> ax = mcdoc.plot.needles(200, rng=1)
    >>> plt.show()
    """
    drops = _checks.count("drops", drops, most=100_000)
    half = _checks.positive("length", length) / _checks.positive("spacing", spacing) / 2
    generator = stream(seed_from(rng))
    centres = generator.uniform(0, [8, 4], (drops, 2))  # in units of the spacing
    angles = generator.uniform(0, np.pi, drops)
    reach = half * np.column_stack([np.cos(angles), np.sin(angles)])
    ends = np.stack([centres - reach, centres + reach], axis=1)
    crosses = np.floor(ends[:, 0, 1]) != np.floor(ends[:, 1, 1])

    ax = frame(ax, "Along the lines", "Across the lines")
    for line in range(-int(half), 5 + int(half)):
        ax.axhline(line * spacing, color=GREY, linewidth=1)
    for chosen, colour, width, verb in [
        (crosses, RED, 1.8, "cross"),
        (~crosses, BLUE, 1.0, "miss"),
    ]:
        group = LineCollection(list(ends[chosen] * spacing), colors=colour, lw=width)
        group.set_label(f"{chosen.sum():,} {verb}")
        ax.add_collection(group)
    ax.autoscale_view()
    ax.set_aspect("equal")
    ax.grid(False)
    key(ax)
    return ax
