"""The colours and the plain frame that every figure shares."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import XAxis, YAxis
from matplotlib.colors import to_hex
from matplotlib.ticker import ScalarFormatter

from mcdoc.sample._description import grouped

# Okabe and Ito's palette, and a grey that shows on both light and dark.
BLUE, RED, GREEN, ORANGE = "#0072b2", "#d55e00", "#009e73", "#e69f00"
PINK, SKY, GREY = "#cc79a7", "#56b4e9", "#808080"
SERIES = (BLUE, RED, GREEN, ORANGE, PINK, SKY)


def ordered(count: int) -> list[str]:
    """Pick colours that run from dark to light, for curves that have an order."""
    return [to_hex(c) for c in plt.colormaps["viridis"](np.linspace(0, 0.85, count))]


def frame(ax: Axes | None, xlabel: str, ylabel: str) -> Axes:
    """Label the axes, on a new figure if `ax` is None, and give them a light style."""
    if ax is None:
        _, ax = plt.subplots(layout="constrained")
    ax.set(xlabel=xlabel, ylabel=ylabel, axisbelow=True)
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(True, color=GREY, alpha=0.2, linewidth=0.6)
    return ax


def dashed() -> dict[str, Any]:
    """Give the style of a reference line, such as an exact value: thin and dashed."""
    return {"color": plt.rcParams["text.color"], "linestyle": "--", "linewidth": 1.1}


def key(
    ax: Axes, columns: int = 3, handles: Sequence[Artist] = (), **options: Any
) -> None:
    """Put the legend above the axes, where it can hide no data."""
    handles = handles or ax.get_legend_handles_labels()[0]
    legend = ax.legend(
        handles,
        [""] * len(handles),
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=columns,
        frameon=False,
        borderaxespad=0.2,
        borderpad=0,
        columnspacing=1.2,
        handlelength=1.5,
        handletextpad=0.5,
        **options,
    )
    # Set the labels last, since matplotlib 3.9 drops an entry whose label starts with
    # "_".
    for text, handle in zip(legend.get_texts(), handles, strict=True):
        text.set_text(handle.get_label())


class _Grouped(ScalarFormatter):
    def __call__(self, x: float, pos: int | None = None) -> str:
        return grouped(super().__call__(x, pos))


def write_in_full(axis: XAxis | YAxis) -> None:
    """Write tick labels in full, with thousands separators and no offset."""
    axis.set_major_formatter(formatter := _Grouped(useOffset=False))
    formatter.set_powerlimits((-6, 12))
    if isinstance(axis, XAxis):
        longest = max(map(len, formatter.format_ticks(list(axis.get_ticklocs()))))
        room = axis.get_tick_space() * 5  # matplotlib assumes five digits per label
        axis.axes.locator_params("x", nbins=np.clip(room // (longest + 1), 2, 9))


def plain_text(label: object) -> str:
    """Keep a user's dollar signs from being read as TeX."""
    return str(label).replace("$", r"\$")
