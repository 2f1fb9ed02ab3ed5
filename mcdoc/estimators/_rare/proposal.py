"""Fit a mixture of normals to failing points, as a proposal in standard normal space.

A `Mixture` of SciPy's laws would do the same, but it is slow with dozens of components
or a hundred inputs. These are round but for a few axes, which is quick to weigh by.
"""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from mcdoc._checks import Floats

Rows = NDArray[np.intp]

CLUSTERS = 1, 2, 4, 8, 16, 32
POINTS_TO_CLUSTER = 1500


class Normal(NamedTuple):
    """A normal with `sds` along its `axes`, which are columns, and `sd` across them."""

    centre: Floats
    axes: Floats
    sds: Floats
    sd: float = 1.0

    @classmethod
    def unit(cls, centre: Floats) -> "Normal":
        """Move the standard normal."""
        return cls(centre, np.zeros((len(centre), 0)), np.zeros(0))

    @classmethod
    def fitted(cls, z: Floats, weights: Floats, count: float) -> "Normal":
        """Match weighted points that are worth `count` independent ones.

        Only the axes that stand out from the noise are kept.
        """
        weights = weights / weights.sum()
        centre = weights @ z
        if count < 10:
            return cls.unit(centre)
        spread = (z - centre) * np.sqrt(weights * count / (count - 1))[:, None]
        variances, axes = np.linalg.eigh(spread.T @ spread)
        variances = variances.clip(min=1e-10)
        # A round cloud's variances scatter between Marchenko and Pastur's limits.
        noise = (np.sqrt(len(centre)) + 2) / np.sqrt(count)
        clear = abs(np.sqrt(variances / variances.mean()) - 1) > noise
        sd = 1.0 if clear.all() else np.sqrt(variances[~clear].mean())
        return cls(
            _shrunk(centre, count), axes[:, clear], np.sqrt(variances[clear]), sd
        )

    def widened(self) -> "Normal":
        """Make it nowhere narrower than the target, so that no weight can run away."""
        wide = self.sds > 1
        return Normal(self.centre, self.axes[:, wide], self.sds[wide], max(self.sd, 1))

    def draw(self, rng: np.random.Generator, size: int) -> Floats:
        """Make `size` draws."""
        z = rng.standard_normal((size, len(self.centre)))
        stretch = (z @ self.axes * (self.sds - self.sd)) @ self.axes.T
        return self.centre + self.sd * z + stretch

    def log_density(self, columns: Floats) -> Floats:
        """Give it at each column, without the power of 2 pi that the target shares."""
        away = columns - self.centre[:, None]
        squares = np.einsum("ij,ij->j", away, away) / self.sd**2
        if len(self.sds):
            squares += (self.sds**-2 - self.sd**-2) @ (self.axes.T @ away) ** 2
        across = len(self.centre) - len(self.sds)
        return -squares / 2 - (np.log(self.sds).sum() + across * np.log(self.sd))


class Proposal(NamedTuple):
    """A mixture of normals."""

    normals: Sequence[Normal]
    shares: Floats

    @classmethod
    def blend(cls, *parts: tuple[float, "Proposal"]) -> "Proposal":
        """Mix mixtures, in the given proportions."""
        shares = np.concatenate([share * part.shares for share, part in parts])
        normals = [normal for _, part in parts for normal in part.normals]
        return cls(normals, shares / shares.sum())

    def loose_part(self) -> "Proposal":
        """Keep the components that are nowhere narrower than the target."""
        rows = [i for i, x in enumerate(self.normals) if min([x.sd, *x.sds]) >= 1]
        shares = self.shares[rows]
        return Proposal([self.normals[i] for i in rows], shares / shares.sum())

    def draw(self, rng: np.random.Generator, size: int) -> Floats:
        """Make `size` independent draws, in the order of their components."""
        counts = zip(self.normals, rng.multinomial(size, self.shares), strict=True)
        return np.concatenate([normal.draw(rng, n) for normal, n in counts])

    def log_weights(self, z: Floats) -> Floats:
        """Give the log of the standard normal's density over this one, at each row."""
        columns = np.ascontiguousarray(z.T)
        logs = np.array([normal.log_density(columns) for normal in self.normals])
        top = logs.max(axis=0)
        logs -= top
        # Terms this small add nothing, and their underflow is slow.
        density = self.shares @ np.exp(np.maximum(logs, -100, out=logs), out=logs)
        return -np.einsum("ij,ij->i", z, z) / 2 - top - np.log(density)


def effective(weights: Floats) -> float:
    """Count the equal weights that these are worth."""
    return float(weights.sum() ** 2 / (weights @ weights))


def fitted(
    z: Floats, weights: Floats, roots: Rows, worth: float, rng: np.random.Generator
) -> Proposal:
    """Fit each cluster closely, for a small error, and loosely, for a safe one.

    A point is `worth` that share of an independent one. One more normal fits them all,
    which suits a failure that is very small, or that lies all around.
    """
    close, loose, shares = [], [], []
    for rows in clusters(z, np.sqrt(weights), roots, rng):
        count = worth * effective(weights[rows])
        normal = Normal.fitted(z[rows], weights[rows], count)
        centre = _shrunk(np.average(z[rows], 0, weights[rows]), count)
        close.append(normal)
        loose.append(normal.widened()._replace(centre=centre))
        shares.append(weights[rows].sum() / weights.sum())
    whole = Normal.fitted(z, weights, worth * effective(weights))
    return Proposal.blend(
        (0.55, Proposal(close, np.array(shares))),
        (0.35, Proposal(loose, np.sqrt(shares) / np.sqrt(shares).sum())),
        (0.10, Proposal([whole], np.ones(1))),
    )


def _shrunk(centre: Floats, count: float) -> Floats:
    """Pull towards 0, by James and Stein's rule, the coordinates that may be noise."""
    small = abs(centre) < min(3 / np.sqrt(count), 2.5)
    if small.sum() < 3:
        return centre
    kept = float(1 - (small.sum() - 2) / (count * np.sum(centre[small] ** 2)))
    return np.where(small, max(kept, 0) * centre, centre)


def clusters(
    z: Floats, weights: Floats, roots: Rows, rng: np.random.Generator
) -> list[Rows]:
    """Give the rows of each cluster, with as many clusters as the points can bear.

    With many inputs, each centre brings its own noise. So centres from half the `roots`
    are judged by how well standard normals on them cover the other half.
    """
    rows = rng.choice(len(z), POINTS_TO_CLUSTER, p=weights / weights.sum())
    half = np.unique_inverse(roots[rows]).inverse_indices % 2 == 0
    seen, unseen = z[rows[half]], z[rows[~half]]
    scores, good = {}, [1]
    for count in CLUSTERS if len(unseen) else ():
        centres = _centres(seen, count, rng)
        logs = unseen @ centres.T - (centres**2).sum(axis=1) / 2
        shares = np.bincount(scipy.cluster.vq.vq(seen, centres)[0]) / len(seen)
        logs = logs[:, : len(shares)] + np.log(shares + 1e-9)
        scores[count] = np.logaddexp.reduce(logs, axis=1).mean()
        good = [k for k, score in scores.items() if score > max(scores.values()) - 0.1]
        if count >= max(4 * good[0], 8):  # the last two doublings gained nothing
            break
    labels, _ = scipy.cluster.vq.vq(z, _centres(z[rows], good[-1], rng))
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]


def _centres(z: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Run k-means from points that lie far apart, so that a small region gets one."""
    starts: list[Floats] = []
    gaps, row = np.full(len(z), np.inf), int(rng.integers(len(z)))
    while len(starts) < count and gaps[row] > 0:
        starts.append(z[row])
        gaps = np.minimum(gaps, ((z - z[row]) ** 2).sum(axis=1))
        row = int(gaps.argmax())
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "One of the clusters is empty")
        return scipy.cluster.vq.kmeans2(z, np.array(starts), 6, minit="matrix")[0]
