"""Find the failure regions, and a first proposal that draws near each known failure.

A region's *design point* is its failing point nearest the origin. A failing point is
*covered* if its importance weight is moderate, so that the proposal draws near it often
enough. The most likely point that is not covered leads to a new design point, which
becomes the *centre* of one more normal in the proposal. A centre's *mass* is the
probability of the half-space beyond it.
"""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import scipy

from mcdoc._checks import Floats
from mcdoc.estimators._rare.proposal import Normal, Proposal, squared_norms
from mcdoc.estimators._rare.search import Margin
from mcdoc.methods.subset import STEPS

SMALLEST_SHARE = 0.001  # a region with less of the probability is not listed
NUDGE = 1e-3  # the step of a finite difference, in standard deviations
LARGE = 2.5  # an input that plays no part in a failure is seldom so far out
FEW_INPUTS = 5  # a failure in this few inputs can be located without slopes
# These were tuned on the series systems, jumps and spheres of the benchmark.
LOG_SLACK = 2  # a design point covers points whose log weight is this near its own
MODERATE = 30  # a fit covers points that weigh at most this times the probability
FEWEST_TRIES = 6  # for design points, before the broad fits may cover the rest
THOROUGH = 200  # take slopes along every input, until tries times inputs passes this
CHAINS = 12  # the points that are moved at a time


@dataclass(frozen=True)
class Region:
    """A way to fail: its rough share of the probability, and its likeliest inputs."""

    share: float
    inputs: tuple[Any, ...] | dict[str, Any] = field(hash=False)

    def _items(self) -> list[tuple[str, Any]]:
        if isinstance(self.inputs, dict):
            return [(f"{name}=", x) for name, x in self.inputs.items()]
        return [("", x) for x in self.inputs]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Region) or self.share != other.share:
            return False
        pairs = zip(self._items(), other._items(), strict=False)
        return all(a == b and np.array_equal(x, y) for (a, x), (b, y) in pairs)

    def __str__(self) -> str:
        numbers = [
            f"{'' if i else label}{x:.6g}"
            for label, values in self._items()
            for i, x in enumerate(np.ravel(values))
        ]
        shown = numbers if len(numbers) <= 6 else [*numbers[:5], "..."]
        share = f"{self.share:.0%}" if self.share > 0.01 else "under 1%"
        return f"{share} fail near ({', '.join(shown)})"


def regions_of(
    margin: Margin, designs: list[Floats], z: Floats, weights: Floats | None = None
) -> tuple[Region, ...]:
    """Group the failing points by region. Two regions have safe points between."""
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
    points: list[Any] = list(zip(*inputs, strict=True))
    if names := margin.space.names:
        points = [dict(zip(names, point, strict=True)) for point in points]
    return tuple(
        Region(float(shares[i]), points[i])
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

        # 2. Follow the slopes. A large input with no slope has triggered a jump in the
        # function, so leave it fixed.
        axes = axes if thorough else axes[best != 0]
        slopes = slope(base := best)
        free = (slopes != 0) | (abs(axes @ base) <= LARGE)
        axes, slopes, scale = axes[free], slopes[free], -np.linalg.norm(slopes)
        fails = {
            "type": "ineq",
            # The optimum is on the edge, so also try a point just beyond each x.
            "fun": lambda x: tried(np.outer([1, 1 + 1e-5], base + x @ axes))[0] / scale,
            "jac": lambda x: (slope(base + x @ axes) if x.any() else slopes) / scale,
        }
        at = axes @ base  # x is the move from here, and the aim is the smallest norm
        least = partial(scipy.optimize.minimize, lambda x: (x @ (at + x / 2), at + x))
        solved = scale and least(0 * at, jac=True, constraints=fails, tol=1e-3).success

        # 3. Shrink whatever the slopes did not settle, in long steps and then short.
        for step in (0.1, 0.02):
            if (rest := best * ~axes.any(axis=0) if solved else best).any():
                tried(best - np.outer(step * np.arange(1, 6), rest))
    return best if solved or np.count_nonzero(best) <= FEW_INPUTS else None


class Cover:
    """The centres so far. The hunt ends after `patience` evaluations find no more."""

    def __init__(self, margin: Margin, z: Floats, chance: float, patience: float):
        """Cover the failing points of a search, which gave this `chance`."""
        self.margin, self.patience = margin, patience
        self.centres, self.masses, self.edges = z[:0], np.zeros(0), np.zeros(0)
        self.designs: list[Floats] = []
        self.broad: list[Normal] = []  # for a failure that is tiny, or lies all around
        self.tries = self.surprises = 0
        if len(z):
            fit = Normal.fitted(z, np.ones(len(z)), 0 * z[0], STEPS)
            self.broad = [fit, Normal.spherical(0 * z[0], np.sqrt(np.mean(z**2)))]
            self.heavy, self.reach = np.log(MODERATE * chance), squared_norms(z).max()
            self._add(fit.centre, chance, self.heavy)
        self._extend(z, margin.left - patience, most=min(chance / SMALLEST_SHARE, 0.1))

    def include(self, axes: Floats, rng: np.random.Generator) -> None:
        """Cover the other failures. Count possible new regions in `surprises`."""
        margin, self.surprises = self.margin, 0
        z = np.vstack(margin.failures)
        z, moved = z[squared_norms(z).argsort()], z[:0]
        self._extend(axes, margin.left - self.patience)
        stop = margin.left - self.patience
        with margin.allowance(np.inf):
            while len(z := self._uncovered(z)) and margin.left > stop:
                ends, z = _typical(margin, z[:CHAINS], rng), z[CHAINS:]
                stop, moved = self._extend(ends, stop), np.vstack([moved, ends])
        if len(z := self._uncovered(moved)):  # with no design point, use their mean
            centre = Normal.fitted(z, np.ones(len(z)), 0 * z[0], 1).centre
            self._add(centre, self.masses.max(initial=1e-300) / 10, 0)
            self.designs.append(min(z, key=squared_norms))

    def _extend(self, z: Floats, stop: float, most: float = 0.1) -> float:
        """Add centres with a mass up to `most`, until `stop` evaluations are left."""
        margin, z = self.margin, z[squared_norms(z).argsort()]
        z = self._uncovered(z) if self.tries else z
        while len(z) and margin.left > max(stop, margin.reserved + 2):
            self.tries += 1
            point = design_point(margin, z[0], self.tries * z.shape[1] <= THOROUGH)
            if point is None:
                self.surprises += 1
            elif not self.designs or len(self._uncovered(point[None])):
                self.designs.append(point)
                if (mass := scipy.special.ndtr(-np.linalg.norm(point))) <= most:
                    self._add(point, mass + 1e-300, LOG_SLACK - sum(point**2) / 2)
                    if mass > SMALLEST_SHARE * self.masses.max():
                        stop = margin.left - self.patience
                        self.surprises += 1
            z = self._uncovered(z[1:])
        return stop

    def _add(self, centre: Floats, mass: float, log_weight: float) -> None:
        """Let a centre cover the half-space in which it gives under `log_weight`."""
        self.centres = np.vstack([self.centres, centre])
        self.masses = np.append(self.masses, mass)
        self.edges = np.append(self.edges, centre @ centre / 2 - log_weight)

    def _uncovered(self, z: Floats) -> Floats:
        # An input that fails alone is a region to list, so no fit may cover it.
        beyond, alone = z @ self.centres.T >= self.edges, np.sum(z != 0, axis=1) == 1
        beyond[alone, : bool(self.broad)] = False  # the search's mean comes first
        left = ~beyond.any(axis=1)
        if self.broad and self.tries >= FEWEST_TRIES:
            # A point far out has a small weight under a broad fit, but the rest of its
            # region may still have large weights.
            heavy = Proposal(self.broad).log_weights(z) > self.heavy
            left &= heavy | alone | (squared_norms(z) > self.reach)
        return z[left]


def _typical(margin: Margin, z: Floats, rng: np.random.Generator) -> Floats:
    """Move failing points as Markov chains, until they stop nearing the origin."""
    before = np.inf
    while (now := np.mean(z**2)) < 0.9 * before:
        before = now
        for i in range(12):
            # Both moves leave the standard normal invariant. One shifts every input a
            # little. The other draws some inputs afresh, which is far quicker if the
            # failure depends on only a few inputs.
            u = rng.random((len(z), 1))
            step = 0.1 + 0.6 * u if i % 2 else rng.random(z.shape) < 0.7 * u
            tried = np.sqrt(1.0 - step**2) * z + step * rng.standard_normal(z.shape)
            z = np.where(margin(tried)[:, None] < 0, tried, z)
    return z
