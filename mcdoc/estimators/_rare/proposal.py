"""Fit a mixture of normals to failing points, as a proposal for importance sampling.

The *target* is the standard normal. A `Mixture` of SciPy's distributions would be slow
with dozens of components. The normals here are spherical except along a few axes, so
they are quick to evaluate.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy

from mcdoc._checks import Floats

FEWEST_FOR_A_SPREAD = 10  # effective points; with fewer, only the mean is fitted


class Normal(NamedTuple):
    """A normal with `sds` along its `axes`, which are columns, and `sd` across them."""

    centre: Floats
    axes: Floats
    sds: Floats
    sd: float

    @classmethod
    def spherical(cls, centre: Floats, sd: float = 1.0) -> "Normal":
        """Give it the same spread in every direction."""
        return cls(centre, np.zeros((len(centre), 0)), np.zeros(0), sd)

    @classmethod
    def fitted(cls, z: Floats, weights: Floats, guess: Floats, lag: int) -> "Normal":
        """Fit a normal to weighted points. One point in `lag` counts as independent."""
        weights = weights / weights.sum()
        mean, count = weights @ z, 1 / float(weights @ weights) / lag
        # Where the mean's distance from the guess may be noise, shrink it towards the
        # guess by James and Stein's rule.
        centre, gap = mean.copy(), mean - guess
        small = abs(gap) < min(3 / count**0.5, 2.5)
        if excess := max(int(small.sum()) - 2, 0):
            centre -= gap * small * excess / max(count * sum(gap[small] ** 2), excess)
        if count < FEWEST_FOR_A_SPREAD:
            return cls.spherical(centre)
        spread = (z - mean) * np.sqrt(weights * count / (count - 1))[:, None]
        variances, axes = np.linalg.eigh(spread.T @ spread)
        variances = variances.clip(min=1e-10)
        # Keep the axes beyond Marchenko and Pastur's limits for a spherical sample.
        noise = (np.sqrt(len(centre)) + 2) / np.sqrt(count)
        clear = abs(np.sqrt(variances / variances.mean()) - 1) > noise
        sd = 1.0 if clear.all() else np.sqrt(variances[~clear].mean())
        return cls(centre, axes[:, clear], np.sqrt(variances[clear]), sd)

    def draw(self, rng: np.random.Generator, size: int) -> Floats:
        """Make `size` draws."""
        z = rng.standard_normal((size, len(self.centre)))
        stretch = (z @ self.axes * (self.sds - self.sd)) @ self.axes.T
        return self.centre + self.sd * z + stretch

    def log_density(self, z: Floats, squares: Floats) -> Floats:
        """Give the log density, up to a constant. `squares` are z's squared norms."""
        centre, axes, sds, sd = self
        squares = (squares - z @ (2 * centre) + centre @ centre) / sd**2
        if len(sds):
            along = axes.T @ z.T - (centre @ axes)[:, None]
            squares += (sds**-2 - sd**-2) @ along**2
        return -squares / 2 - (np.log(sds / sd).sum() + len(centre) * np.log(sd))


class Proposal:
    """A mixture of normals, in proportion to their `shares`."""

    def __init__(self, normals: Sequence[Normal], shares: Floats | None = None) -> None:
        shares = np.ones(len(normals)) if shares is None else shares
        self.normals, self.shares = normals, shares / shares.sum()

    @classmethod
    def blend(cls, *parts: tuple[float, "Proposal"]) -> "Proposal":
        """Mix mixtures, in the given proportions."""
        shares = np.concatenate([share * part.shares for share, part in parts])
        return cls([normal for _, part in parts for normal in part.normals], shares)

    def draw(self, rng: np.random.Generator, size: int) -> Floats:
        """Make `size` independent draws, in the order of their components."""
        counts = zip(self.normals, rng.multinomial(size, self.shares), strict=True)
        return np.concatenate([normal.draw(rng, n) for normal, n in counts])

    def log_weights(self, z: Floats) -> Floats:
        """Give log(target density / proposal density) at each row."""
        squares = squared_norms(z)
        logs = np.array([normal.log_density(z, squares) for normal in self.normals])
        logs -= (top := logs.max(axis=0))
        # Terms this small add nothing, and their underflow is slow.
        density = self.shares @ np.exp(np.maximum(logs, -100, out=logs), out=logs)
        return -squares / 2 - top - np.log(density)


def refitted(z: Floats, weights: Floats, centres: Floats) -> Proposal:
    """Fit a normal to the points nearest each centre, and one to all the points.

    The fit that does better on held-out points gets most of the draws, to keep the
    error small. A copy of it that is nowhere narrower than the target gets a quarter
    of the draws, to keep the weights bounded.
    """

    def fit(z: Floats, weights: Floats, centres: Floats) -> Proposal:
        nearest, _ = scipy.cluster.vq.vq(z, centres)
        clusters = [(nearest == i, centres[i]) for i in np.unique(nearest)]
        normals = [Normal.fitted(z[x], weights[x], guess, 1) for x, guess in clusters]
        return Proposal(normals, np.array([weights[x].sum() for x, _ in clusters]))

    def loss(centres: Floats) -> float:
        logs = fit(z[::2], weights[::2], centres).log_weights(z[1::2])
        return float(weights[1::2] @ logs)

    choices = sorted([centres, 0 * centres[:1]], key=loss)
    better, worse = (fit(z, weights, choice) for choice in choices)
    wider = [x._replace(sds=x.sds.clip(min=1), sd=max(x.sd, 1)) for x in better.normals]
    wide = Proposal(wider, np.sqrt(better.shares))
    return Proposal.blend((0.65, better), (0.25, wide), (0.1, worse))


def squared_norms(z: Floats) -> Floats:
    """Give each point's squared distance from the origin."""
    return np.einsum("...j,...j", z, z)
