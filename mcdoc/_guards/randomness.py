"""A sampler must take its randomness from `rng`, and make independent draws."""

import math
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from mcdoc._checks import Floats, ModelError
from mcdoc._engine.model import Values
from mcdoc._engine.run import Sampler
from mcdoc._engine.seeds import stream, was_used

FALSE_ALARM_RATE = 3e-7  # the chance of refusing independent draws
MIN_ROWS = 256  # show a spread that is shared, and ten times larger in some calls
MAX_GROUP_SIZE = 2**15


def check_seeding(sample: Sampler, probe: Values) -> None:
    """Repeat the `probe`, from its own stream and from another."""
    size = len(probe[0])
    again = sample(rng := stream(0), size)
    if not was_used(rng):
        problem = "never used it"
    elif not all(_equal(a, b).all() for a, b in zip(probe, again, strict=True)):
        problem = "gave other draws from the same rng, so no run could be repeated"
    elif any(map(_has_fixed_noise, probe, sample(stream(1), size))):
        problem = "gave the same draws from another rng, so every chunk would repeat"
    else:
        return
    raise ModelError(
        f"inputs must take all its randomness from the rng it is given, but {problem}. "
        "Write rng.normal(size=size) or dist.rvs(size, random_state=rng), and not "
        "np.random.normal or a fixed seed."
    )


def _equal(a: NDArray[Any], b: NDArray[Any]) -> NDArray[np.bool_]:
    if a.shape != b.shape:
        return np.zeros(a.shape, bool)
    if a.dtype == object:  # the draws may be arrays of unequal lengths
        return np.vectorize(np.array_equal, [bool])(a, b)
    return (a == b) | ((a != a) & (b != b))


def _has_fixed_noise(a: NDArray[Any], b: NDArray[Any]) -> bool:
    """Say whether a column is the same in both, and is too ragged to be an index."""
    if a.dtype.kind not in "iuf":
        return False
    fixed = a.reshape(len(a), -1)[:, _equal(a, b).reshape(len(a), -1).all(axis=0)]
    for column in fixed.T:
        rises = column[1:] > column[:-1]
        # Random values turn at two steps in three, and seldom tie.
        turns = np.count_nonzero(rises[1:] != rises[:-1])
        if turns >= len(column) / 3 and len(np.unique(column)) >= 8:
            return True
    return False


def check_independence(sample: Sampler, draws: int, largest: int) -> None:
    """Call the sampler many times. Its calls must differ only as chance allows.

    The test counts the values in parts of their range, by the likelihood ratio. Counts
    are binomial whatever the law of the values, so heavy tails cannot set it off.
    """
    calls = 16 if draws < 2**11 else 32
    size = min(draws // (3 * calls), 4 * math.isqrt(draws), MAX_GROUP_SIZE)
    size = max(size, MIN_ROWS // calls)
    # Two sizes also show a draw that depends on how many are made.
    sizes = np.tile([2 * size // 3, 4 * size // 3], calls // 2).clip(2, max(largest, 2))
    groups = [_features(sample(stream(3, i), int(n))) for i, n in enumerate(sizes)]
    # Leave out what has nothing random in it, such as an index.
    is_random = np.ptp(groups[::2], axis=0).any(axis=-1)
    if not is_random.any():
        return
    groups = [group[is_random] for group in groups]
    pooled = np.sort(np.hstack([group[:, :64] for group in groups]))
    low, middle, high = pooled.T[np.arange(1, 4) * len(pooled.T) // 4, :, None]
    parts = [(x < middle, x > middle, (x < low) | (x > high)) for x in groups]
    hits = np.column_stack([np.count_nonzero(np.vstack(x), axis=1) for x in parts])
    expected = hits.sum(axis=1, keepdims=True) * sizes / sizes.sum()
    terms = scipy.special.rel_entr([hits, sizes - hits], [expected, sizes - expected])
    deviance = 2 * terms.sum(axis=(0, 2)).max()
    if scipy.special.chdtrc(calls - 1, deviance) < FALSE_ALARM_RATE / len(hits):
        raise ModelError(
            "The draws that inputs gave are not independent: its calls differ far "
            "more than chance allows, so any interval would be too narrow. Is size= "
            "missing from one of its calls to rng, so that many draws share one "
            "value? If the draws are a chain, run it yourself and give its values to "
            "mcdoc.Sample with correlated=True."
        )


def _features(values: Values) -> Floats:
    """Give each variable. Of an array give the ends, and the less noisy mean."""
    found = [np.zeros(len(values[0]))]
    for part in values:
        x = part.reshape(len(part), -1) if part.size else np.zeros((len(part), 1))
        if x.dtype.kind in "SU":
            x = np.vectorize(lambda text: sum(map(ord, str(text))), [float])(x)
        if x.dtype.kind in "biuf":
            found += [x[:, 0], x[:, -1], x.mean(axis=1)] if part.ndim > 1 else [x[:, 0]]
    return np.array(found, float)
