"""Find each failure region's *design point*: its failing point nearest the origin."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import scipy

from mcdoc._checks import Floats
from mcdoc.estimators._rare.margin import Margin

SMALLEST_SHARE = 0.001  # of the probability, for a region to count
NUDGE = 1e-3  # for slopes: in standard deviations, so it suits any units
LARGE = 2.5  # an input that plays no part in a failure is seldom so far out
FEW_INPUTS = 5  # a failure that needs no more is located well enough without slopes


@dataclass(frozen=True)
class Region:
    """A way to fail: its rough share of the probability, and its likeliest inputs."""

    share: float
    inputs: tuple[Any, ...] = field(hash=False)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Region) or self.share != other.share:
            return False
        return all(map(np.array_equal, self.inputs, other.inputs))

    def __str__(self) -> str:
        numbers = [f"{x:.6g}" for x in np.concatenate(self.inputs, axis=None)]
        shown = numbers if len(numbers) <= 6 else [*numbers[:5], "..."]
        share = f"{self.share:.0%}" if self.share > 0.01 else "under 1%"
        return f"{share} fail near ({', '.join(shown)})"


def regions_of(
    margin: Margin, designs: list[Floats], z: Floats, weights: Floats | None = None
) -> tuple[Region, ...]:
    """Share failing points among the design points that have safe points between."""
    designs = sorted(designs, key=lambda x: x @ x)
    distinct = designs[:1]
    with margin.allowance(margin.left / 10):
        for point in designs[1:]:
            halfway = (point + min(distinct, key=lambda x: x @ (x - 2 * point))) / 2
            if (margin(np.outer([1, 1.01], halfway)) >= 0).all():
                distinct.append(point)
    totals = np.bincount(scipy.cluster.vq.vq(z, np.array(distinct))[0], weights)
    shares = totals / totals.sum()
    inputs = [x if x.ndim > 1 else x.tolist() for x in margin.space(np.array(distinct))]
    return tuple(
        Region(float(shares[i]), tuple(x[i] for x in inputs))
        for i in np.argsort(-shares)
        if shares[i] > SMALLEST_SHARE
    )


def design_point(margin: Margin, start: Floats, thorough: bool) -> Floats | None:
    """Move a failing point as near the origin as it will go, or give None if unsure.

    Unless it is `thorough`, it takes slopes only along inputs that the failure needs.
    """
    best, reach, axes, solved = start, abs(start).max() + 4, np.eye(len(start)), False

    def tried(z: Floats) -> Floats:
        nonlocal best
        values = margin(z := np.atleast_2d(z).clip(-reach, reach))
        best = min([best, *z[values < 0]], key=lambda x: x @ x)
        return values.clip(-1e100, 1e100)

    def slope(z: Floats) -> Floats:
        values = tried(np.vstack([z, z + NUDGE * axes]))
        return (values[1:] - values[0]) / NUDGE

    with margin.allowance(12 * len(start) + 100):  # a dozen steps
        # 1. Set to 0 the inputs that the failure does not need.
        tried(start * (large := abs(start) > LARGE))
        for axis in axes[large]:
            tried(best * (1 - axis))

        # 2. Follow the slopes. A large input with none has set off a jump: leave it.
        axes = axes if thorough else axes[best != 0]
        slopes = slope(base := best)
        free = (slopes != 0) | (abs(axes @ base) <= LARGE)
        axes, slopes, scale = axes[free], slopes[free], -np.linalg.norm(slopes)
        fails = {
            "type": "ineq",
            # The optimum is on the edge, so each try has a twin just beyond it.
            "fun": lambda x: tried(np.outer([1, 1 + 1e-5], base + x @ axes))[0] / scale,
            "jac": lambda x: (slope(base + x @ axes) if x.any() else slopes) / scale,
        }
        at = axes @ base  # x is the move from there, and the aim is the least norm
        least = partial(scipy.optimize.minimize, lambda x: (x @ (at + x / 2), at + x))
        solved = scale and least(0 * at, jac=True, constraints=fails, tol=1e-3).success

        # 3. Shrink whatever the slopes did not settle, in long steps and then short.
        for step in (0.1, 0.02):
            if (rest := best * ~axes.any(axis=0) if solved else best).any():
                tried(best - np.outer(step * np.arange(1, 6), rest))
    return best if solved or np.count_nonzero(best) <= FEW_INPUTS else None
