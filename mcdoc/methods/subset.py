"""Subset simulation: reach a rare failure through levels that are each less rare."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

Margin = Callable[[NDArray[np.float64]], NDArray[np.float64]]
Level = tuple[float, float, NDArray[np.float64], NDArray[Any]]

STEPS = 10  # of each chain, so that each level is a tenth as likely as the last
ACCEPTANCE = 0.4  # the share of moves that the step is tuned to keep
MOST_LEVELS = 100


def subset_simulation(
    margin: Margin, z: NDArray[np.float64], rng: np.random.Generator
) -> float:
    """Estimate P(margin(Z) < 0), starting from rows `z` of standard normals.

        P(M < 0) = P(M < b_1) P(M < b_2 | M < b_1) ... P(M < 0 | M < b_last)

    Each level b keeps the tenth of the points with the lowest margins M. Those wander
    below it as Markov chains, to make the next level's points.

    Au and Beck (2001), Probabilistic Engineering Mechanics 16, 263-277. The moves are
    from Papaioannou, Betz, Zwirglmaier and Straub (2015), the same journal, 41, 89-103.

    >>> rng = np.random.default_rng(1)
    >>> z = rng.standard_normal((200_000, 2))
    >>> print(f"{subset_simulation(lambda z: 4 - z[:, 0], z, rng):.0e}")  # is 3.17e-05
    3e-05
    """
    for level, chance, *_ in islice(subset_levels(margin, z, rng), MOST_LEVELS):
        if level == 0:
            return float(chance)
    raise ValueError(f"No margin was below 0 after {MOST_LEVELS} levels.")


def subset_levels(
    margin: Margin, z: NDArray[np.float64], rng: np.random.Generator, chains: int = 0
) -> Iterator[Level]:
    """Yield each level, its probability, the points below it, and their ancestors.

    A point's ancestor is the row of the first `z` from which it descends.
    """
    values, ancestors, chains = margin(z), np.arange(len(z)), chains or len(z) // STEPS
    chance, step = 1.0, 0.6
    while True:
        # 1. Set the level, and count the points below it.
        level = max(np.partition(values, chains)[chains], 0.0)
        if values.min() >= level:  # a plateau: stay on it, and look for a way down
            level = np.nextafter(values.min(), np.inf)
        below = np.flatnonzero(values < level)
        chance *= len(below) / len(values)
        yield level, chance, z[below], ancestors[below]

        # 2. Start the chains from those points, and keep every step.
        evenly = below[(np.arange(1, chains + 1) * len(below) - 1) // chains]
        z, values, ancestors = z[evenly], values[evenly], ancestors[evenly]
        path = []
        for _ in range(STEPS):
            # This move leaves the standard normal as it is, in any dimension.
            tried = np.sqrt(1 - step**2) * z + step * rng.standard_normal(z.shape)
            found = margin(tried)
            moves = found < level
            z = np.where(moves[:, None], tried, z)
            values = np.where(moves, found, values)
            step = min(step * np.exp(moves.mean() - ACCEPTANCE), 1.0)
            path.append((z, values))
        z, values = (np.stack(x, axis=1) for x in zip(*path, strict=True))
        z, values = z.reshape(STEPS * chains, -1), values.ravel()
        ancestors = ancestors.repeat(STEPS)
