"""Subset simulation: write a rare failure as a sequence of more likely events."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

Margin = Callable[[NDArray[np.float64]], NDArray[np.float64]]
Level = tuple[float, float, NDArray[np.float64], NDArray[Any]]

# Each Markov chain takes this many steps. So 1 point in STEPS starts a chain, and each
# level is about 1 / STEPS times as likely as the level before.
STEPS = 10
ACCEPTANCE = 0.4  # The step size adapts so that this proportion of moves is accepted.
FIRST_STEP_SIZE = 0.6  # This is only a starting value, since the step size adapts.
MAX_LEVELS = 100  # The search gives up here, at a probability of about 1e-100.


def subset_simulation(
    margin: Margin, z: NDArray[np.float64], rng: np.random.Generator
) -> float:
    """Estimate a small probability of failure, P(margin(Z) < 0), for standard normal Z.

        P(M < 0) = P(M < b_1) P(M < b_2 | M < b_1) ... P(M < 0 | M < b_last)

    `margin` is the limit-state function M, which is negative for a failure. It takes an
    array with a row for each point, and returns a value for each row. `z` holds the
    starting points, as rows of independent standard normals, and `rng` is a NumPy
    generator. Returns the estimate, with no standard error.

    Each threshold b, called a level, is the 10th percentile of M among the current
    points. So each conditional probability is about 0.1. Each point with M < b starts a
    Markov chain of 10 steps, which accepts only moves that keep M < b. The chains'
    states replace the current points, and set the next level. This repeats until the
    level reaches 0.

    Au and Beck (2001), Probabilistic Engineering Mechanics 16, 263-277. The chains'
    moves are from Papaioannou, Betz, Zwirglmaier and Straub (2015), the same journal,
    41, 89-103.

    >>> rng = np.random.default_rng(1)
    >>> z = rng.standard_normal((200_000, 2))
    >>> print(f"{subset_simulation(lambda z: 4 - z[:, 0], z, rng):.0e}")  # P = 3.17e-05
    3e-05
    """
    for level, probability, *_ in islice(subset_levels(margin, z, rng), MAX_LEVELS):
        if level == 0:
            return float(probability)
    raise ValueError(
        f"No margin was below 0 after {MAX_LEVELS} levels. Check that margin is "
        "negative for a failure, and that it decreases towards a failure."
    )


def subset_levels(
    margin: Margin, z: NDArray[np.float64], rng: np.random.Generator, chains: int = 0
) -> Iterator[Level]:
    """Yield each level, its probability, the points below it, and their ancestors.

    A point's ancestor is the row of the first `z` from which it descends.
    """
    values, ancestors, chains = margin(z), np.arange(len(z)), chains or len(z) // STEPS
    probability, step = 1.0, FIRST_STEP_SIZE
    while True:
        # 1. Set the level, and count the points below it.
        level = max(np.partition(values, chains)[chains], 0.0)
        # If the lowest values are tied, no point is below the level. Raise the level
        # just above the tie, so that the chains can explore that flat region.
        if values.min() >= level:
            level = np.nextafter(values.min(), np.inf)
        below = np.flatnonzero(values < level)
        probability *= len(below) / len(values)
        yield level, probability, z[below], ancestors[below]

        # 2. Start the chains from those points, and keep every step.
        evenly = below[(np.arange(1, chains + 1) * len(below) - 1) // chains]
        z, values, ancestors = z[evenly], values[evenly], ancestors[evenly]
        path = []
        for _ in range(STEPS):
            # This proposal preserves the standard normal distribution in any dimension.
            # So a move is accepted whenever it stays below the level.
            proposed = np.sqrt(1 - step**2) * z + step * rng.standard_normal(z.shape)
            proposed_values = margin(proposed)
            accepted = proposed_values < level
            z = np.where(accepted[:, None], proposed, z)
            values = np.where(accepted, proposed_values, values)
            step = min(step * np.exp(accepted.mean() - ACCEPTANCE), 1.0)
            path.append((z, values))
        z, values = (np.stack(x, axis=1) for x in zip(*path, strict=True))
        z, values = z.reshape(STEPS * chains, -1), values.ravel()
        ancestors = ancestors.repeat(STEPS)
