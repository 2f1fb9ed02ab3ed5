"""Sort failing points into regions, and find the likeliest inputs of each."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from mcdoc._checks import Floats
from mcdoc.estimators._rare.margin import Margin, OverBudget
from mcdoc.estimators._rare.proposal import clusters

SMALLEST_SHARE = 0.001
NUDGE = 1e-3  # for slopes: in standard deviations, so it suits any units


@dataclass(frozen=True, eq=False)
class Region:
    """A way to fail: its rough share of the probability, and its likeliest inputs."""

    share: float
    inputs: tuple[Any, ...]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Region) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> tuple[float, ...]:
        return self.share, *np.concatenate(self.inputs, axis=None)

    def __str__(self) -> str:
        numbers = [f"{x:.6g}" for x in np.concatenate(self.inputs, axis=None)]
        shown = numbers if len(numbers) <= 6 else [*numbers[:5], "..."]
        share = f"{self.share:.0%}" if self.share > 0.01 else "under 1%"
        return f"{share} fail near ({', '.join(shown)})"


def find(
    margin: Margin, z: Floats, weights: Floats, points: float, rng: np.random.Generator
) -> tuple[Region, ...]:
    """Seek a design point from each cluster, with at most so many more `points`."""
    weights, sizes = weights / weights.sum(), (z**2).sum(axis=1)
    groups = clusters(z, np.sqrt(weights), np.arange(len(z)), rng)
    groups = [rows for rows in groups if weights[rows].sum() > SMALLEST_SHARE]
    starts = [rows[sizes[rows].argmin()] for rows in groups]
    first, *others = z[sorted(starts, key=sizes.__getitem__)]
    points = min(points, margin.left / 4)
    found, each = [first], points / min(len(starts), 4)
    with margin.allowance(points):
        found[0] = _design_point(margin, first, each)
        for start in others:
            if _is_new(margin, start, found):
                point = _design_point(margin, start, each)
                found += [point] if _is_new(margin, point, found) else []
    designs = np.array(found)
    nearest, _ = scipy.cluster.vq.vq(z, designs)
    shares, inputs = np.bincount(nearest, weights), margin.space(designs)
    return tuple(
        Region(float(shares[i]), tuple(_plain(part[i]) for part in inputs))
        for i in np.argsort(-shares)
        if shares[i] > SMALLEST_SHARE
    )


def _is_new(margin: Margin, point: Floats, found: list[Floats]) -> bool:
    """Say whether it is safe halfway to each of the others, and just beyond that."""
    halfway = (point + np.array(found)) / 2
    return bool((margin(np.vstack([halfway, 1.01 * halfway])) >= 0).all())


def _design_point(margin: Margin, start: Floats, points: float) -> Floats:
    """Find the failure nearest the origin: for a rough margin, the nearest seen."""
    best, reach, limit = start, np.abs(start).max() + 4, margin.used + points

    def tried(z: Floats) -> Floats:
        nonlocal best
        if margin.used + len(z) > limit:
            raise OverBudget
        z = z.clip(-reach, reach)
        values = margin(z)
        best = min([best, *z[values < 0]], key=lambda x: x @ x)
        return values.clip(-1e100, 1e100)

    def slope(z: Floats) -> Floats:
        values = tried(np.vstack([z, z + NUDGE * np.eye(len(z))]))
        return (values[1:] - values[0]) / NUDGE

    with suppress(OverBudget):
        if scale := np.linalg.norm(slope(start)):
            fails = {
                "type": "ineq",
                # The optimum is on the edge, so each try has a twin just beyond it.
                "fun": lambda z: -tried(np.outer([1, 1 + 1e-5], z))[0] / scale,
                "jac": lambda z: -slope(z) / scale,
            }
            scipy.optimize.minimize(
                lambda z: (z @ z / 2, z),
                start,
                jac=True,
                method="SLSQP",
                constraints=fails,
                options={"maxiter": 20},
            )
    return best


def _plain(value: Any) -> Any:
    return value if value.ndim else value.item()
