"""Build a first proposal that covers every failing point seen so far.

A point is *covered* if its weight under the proposal is moderate. The likeliest point
that is not leads to a design point, which becomes the *centre* of one more standard
normal, and so on. A centre's *mass* is the probability of the half-space beyond it.
"""

import numpy as np
import scipy

from mcdoc._checks import Floats
from mcdoc.estimators._rare.margin import Margin
from mcdoc.estimators._rare.proposal import Normal, Proposal, squared_norms
from mcdoc.estimators._rare.regions import SMALLEST_SHARE, design_point
from mcdoc.methods.subset import STEPS

# These were tuned on the series systems, jumps and spheres of the benchmark.
LOG_SLACK = 2  # a design point covers those whose log weight is within this of its own
MODERATE = 30  # a fit covers those that weigh at most this many times the probability
FEWEST_TRIES = 6  # for design points, before the broad fits may cover the rest
THOROUGH = 200  # take slopes along every input, until tries times inputs passes this
CHAINS = 12  # the points that are moved at a time


class Cover:
    """The centres so far. It gives up after `patience` evaluations with no new one."""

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
        """Cover the other failures. Count as `surprises` those that may be new."""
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

    def proposal(self) -> Proposal:
        """Mix the normals. Square roots give a small region more than its share."""
        around = Proposal([*map(Normal.spherical, self.centres)], np.sqrt(self.masses))
        return Proposal.blend((1, around), (1, Proposal(self.broad or around.normals)))

    def _extend(self, z: Floats, stop: float, most: float = 0.1) -> float:
        """Add centres, of at `most` that mass, until `stop` evaluations are left."""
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
                    self._add(point, mass + 1e-300, LOG_SLACK - point @ point / 2)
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
        z = z[(z @ self.centres.T < self.edges).all(axis=1)]
        if not self.broad or self.tries < FEWEST_TRIES:
            return z
        # A point far out is light under any broad normal, though its region may not be.
        far = squared_norms(z) > self.reach
        return z[far | (Proposal(self.broad).log_weights(z) > self.heavy)]


def _typical(margin: Margin, z: Floats, rng: np.random.Generator) -> Floats:
    """Move failing points as Markov chains, until they stop nearing the origin."""
    before = np.inf
    while (now := np.mean(z**2)) < 0.9 * before:
        before = now
        for i in range(12):
            # Both moves keep the standard normal. To draw some inputs afresh is far
            # quicker where the failure rests on a few others.
            u = rng.random((len(z), 1))
            step = 0.1 + 0.6 * u if i % 2 else rng.random(z.shape) < 0.7 * u
            tried = np.sqrt(1.0 - step**2) * z + step * rng.standard_normal(z.shape)
            z = np.where(margin(tried)[:, None] < 0, tried, z)
    return z
