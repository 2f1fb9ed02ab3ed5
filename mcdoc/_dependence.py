"""Tests for dependence among values that the reader already has."""

from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

FALSE_ALARM = 1e-7  # the chance that one test refuses independent values


def p_value(hits: ArrayLike, sizes: ArrayLike) -> float:
    """Bound the chance that independent draws give groups as unlike as these."""
    k, n = np.asarray(hits), np.asarray(sizes)
    share = k.sum() / max(n.sum(), 1)
    below, above = scipy.special.bdtr(k, n, share), scipy.special.bdtrc(k - 1, n, share)
    # Exact tails, turned into normal scores, keep the chi-square safe for few hits.
    z = scipy.special.ndtri(np.minimum(np.minimum(below, above), 0.5))
    return float(scipy.special.chdtrc(len(k), np.sum(z**2)))


def is_plainly_dependent(values: NDArray[Any]) -> bool:
    """Test values in their order: by runs for short memory, by batches for long."""
    n, middle = len(values), np.median(values)
    above = values > middle if (values > middle).any() else values == middle
    ones, runs = int(above.sum()), int(above[0] + np.sum(above[1:] > above[:-1]))
    # Placed at random, the ones make a hypergeometric number of runs.
    chance = scipy.stats.hypergeom.cdf(runs, n, n - ones + 1, ones) if ones < n else 1
    batches = np.array_split(above, min(32, n))
    unlike = p_value([x.sum() for x in batches], [len(x) for x in batches])
    return bool(min(chance, unlike) < FALSE_ALARM)


def is_a_chain(values: NDArray[Any]) -> bool:
    """Test by turning points, of which a chain has few. Grouping hardly changes them.

    Sorted values have few too, but they do not rise and fall equally often.
    """
    rises = (values[1:] > values[:-1])[values[1:] != values[:-1]]
    if (n := len(rises) + 1) < 3 or abs(rises.mean() - 0.5) > 0.1:
        return False
    turns = np.count_nonzero(rises[1:] != rises[:-1])
    z = (turns - 2 * (n - 2) / 3) / np.sqrt((16 * n - 29) / 90)
    # The edges of groups also take a few turns away, which a long table would show.
    return bool(turns < 0.6 * n and scipy.special.ndtr(z) < FALSE_ALARM)


def starts_again(values: NDArray[Any]) -> int:
    """Find where the first 16 values come round again; 0 if they never do.

    They must be varied enough that chance could not repeat them.
    """
    first = values[:16]
    if len(set(first)) < 12 or len(values) < 32:
        return 0
    windows = np.lib.stride_tricks.sliding_window_view(values, 16)
    starts = 1 + np.flatnonzero(windows[1:, 0] == first[0])
    again = starts[(windows[starts] == first).all(axis=1)]
    return int(again[0]) if len(again) else 0
