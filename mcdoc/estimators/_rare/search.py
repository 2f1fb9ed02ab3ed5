"""Run subset simulation until the margin fails, and keep what it found."""

import math
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np
import scipy

from mcdoc._checks import Floats
from mcdoc._summaries import Moments
from mcdoc.estimators._rare.margin import Margin
from mcdoc.estimators._rare.proposal import Rows
from mcdoc.intervals import Interval
from mcdoc.methods.means import hall_limits
from mcdoc.methods.subset import MOST_LEVELS, subset_levels

FAMILIES = 20
DRAWS_A_LEVEL = 3_000  # for a whole run to be comfortable, and not the search alone


class Failures(NamedTuple):
    """Failing points. Those with different `roots` are close to independent."""

    z: Floats
    roots: Rows


@dataclass(frozen=True)
class Search:
    """The levels of a subset simulation, and its estimate of the probability.

    Points on one chain are alike, but those that descend from different first points
    are not. So the first points are dealt into `families`, which give an estimate each.
    """

    levels: tuple[tuple[float, float], ...]
    families: Moments

    @property
    def estimate(self) -> float:
        """The mean of the families' estimates; 0 if the search ended above 0."""
        return self.families.mean

    @property
    def se(self) -> float:
        """The standard error of that mean."""
        return self.families.se if self.estimate else math.nan

    @property
    def plausible(self) -> tuple[float, float]:
        """The probabilities from which the estimate could differ by chance alone."""
        # A product of shares is off by a factor, and not by an amount.
        factor = math.exp(4 * self.se / self.estimate) if self.estimate else 1
        return self.estimate / factor, self.estimate * factor

    @property
    def levels_to_go(self) -> float:
        """The levels still needed at the latest pace; infinite if that is too many."""
        if self.estimate:
            return 0
        recent = self.levels[-4:]
        (before, _), (now, _) = recent[0], recent[-1]
        if not now < before < math.inf:
            return math.inf
        # Levels get closer as they go, so allow half as many again.
        more = 1.5 * now * (len(recent) - 1) / (before - now)
        return more if len(self.levels) + more < MOST_LEVELS else math.inf

    @property
    def depth(self) -> float:
        """The number of levels down to 0, or down to where the search stalled."""
        more = self.levels_to_go
        return len(self.levels) + (more if more < math.inf else 0)

    def advice(self, draws: int) -> str:
        """Suggest a budget, in round figures, for when `draws` was too small."""
        enough = max(DRAWS_A_LEVEL * self.depth, 4 * draws)
        return f"Try draws={int(float(f'{enough:.1g}')):_}."

    def __add__(self, other: "Search") -> "Search":
        return replace(self, families=self.families + other.families)


def limits(x: Moments, alpha: float) -> Interval:
    """Find the interval for the mean of estimates of a probability."""
    low, high = hall_limits(x.mean, x.se, x.size, x.skewness, x.kurtosis, alpha)
    return Interval(max(low, 0.0), min(high, 1.0))


def descend(
    margin: Margin, chains: int, points: float, rng: np.random.Generator
) -> tuple[Search, Failures]:
    """Follow the margin down to 0, or until it stalls or has had so many `points`."""
    first = rng.standard_normal((10 * chains, margin.space.dimension))
    levels: list[tuple[float, float]] = []
    with margin.allowance(points):
        steps = subset_levels(margin, first, rng)
        for level, chance, z, roots in islice(steps, MOST_LEVELS):
            levels.append((float(level), float(chance)))
            if level == 0:
                shares = np.bincount(roots % FAMILIES, minlength=FAMILIES) / len(z)
                families = Moments.of(FAMILIES * chance * shares)
                return Search(tuple(levels), families), Failures(z, roots)
            if len(levels) > 3 and level == levels[-4][0]:
                break
    nothing = Failures(first[:0], np.zeros(0, int))
    return Search(tuple(levels), Moments.of(np.zeros(FAMILIES))), nothing


def scout(
    margin: Margin, chains: int, chance: float, rng: np.random.Generator
) -> Failures:
    """Look far and wide, for failures to which the margin's slope does not lead.

    Those that turn up then drift, still failing, to where their region is likeliest.
    """
    # Regions much further out than one of this `chance` would add next to nothing, and
    # the reader's model may make no sense there.
    reach = 1 - scipy.special.ndtri(chance)
    wide = rng.standard_normal((20 * chains, margin.space.dimension))
    wide *= reach * rng.uniform(0.25, 0.6, (len(wide), 1))
    wide = wide.clip(-reach, reach)
    found = Failures(wide[:0], np.zeros(0, int))
    with margin.allowance(np.inf):
        for level, _, z, roots in islice(subset_levels(margin, wide, rng, chains), 4):
            if level == 0:
                found = Failures(z, roots)
    return found
