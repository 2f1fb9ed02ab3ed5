"""Note 8: what happens when two inputs are given the same seed."""

import numpy as np

from mcdoc import problems
from mcdoc.plot.style import BLUE, RED, frame, key
from scripts.outputs import Outputs


def make(out: Outputs) -> None:
    first, second = out.rng("inputs").standard_normal((2, 200))
    again = out.rng("inputs").standard_normal(200)
    ax = frame(None, "First input", "Second input")
    ax.plot(first, second, "o", color=BLUE, markersize=3, label="One generator")
    ax.plot(first, again, "s", color=RED, markersize=3, label="Two with the same seed")
    key(ax)
    out.figure("alike", ax)
    out.values(
        right=problems.two_normals().exact,
        wrong=problems.root_normal().exact,
        understated=np.sqrt(8),
    )
