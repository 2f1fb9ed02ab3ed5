"""Check that a sampler takes its randomness from `rng`, and makes independent draws."""

import math
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from mcdoc._checks import Floats, ModelError
from mcdoc._engine.model import Values
from mcdoc._engine.run import Sampler
from mcdoc._engine.seeds import stream, was_used

FALSE_ALARM_RATE = 3e-7  # The probability of refusing draws that are independent.
# Use at least this many draws in all. They are enough to detect a scale that is shared
# by a call's draws, and is ten times larger in some calls than in others.
MIN_ROWS = 256
MAX_GROUP_SIZE = 2**15  # This bounds the cost of the check in a long run.
# A short run makes fewer calls of the sampler, so that each call has enough draws.
SHORT_RUN, CALLS_IF_SHORT, CALLS = 2**11, 16, 32
DRAWS_FOR_QUARTILES = 64  # From each call. The test needs only rough quartiles.
# A column with fewer distinct values than this may be a design, such as 0, 1, 0, 1.
MIN_DISTINCT = 8


def check_seeding(sample: Sampler, probe: Values) -> None:
    """Raise `ModelError` unless a sampler's draws come from its generator.

    The same seed must reproduce the `probe` draws, and another seed must change them.
    """
    size = len(probe[0])
    again = sample(rng := stream(0), size)
    if not was_used(rng):
        problem = "never used it"
    elif not all(_equal(a, b).all() for a, b in zip(probe, again, strict=True)):
        problem = "gave different draws from the same seed, so no run could be repeated"
    elif any(map(_has_fixed_noise, probe, sample(stream(1), size))):
        problem = (
            "gave the same draws from another seed, so the run would repeat its draws"
        )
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
    """Say whether a column looks random, but is the same under two seeds.

    A column that is regular, such as an index, may rightly be the same.
    """
    if a.dtype.kind not in "iuf":
        return False
    fixed = a.reshape(len(a), -1)[:, _equal(a, b).reshape(len(a), -1).all(axis=0)]
    for column in fixed.T:
        rises = column[1:] > column[:-1]
        # Independent continuous values change direction at two steps in three, and
        # seldom tie.
        turns = np.count_nonzero(rises[1:] != rises[:-1])
        if turns >= len(column) / 3 and len(np.unique(column)) >= MIN_DISTINCT:
            return True
    return False


def check_independence(sample: Sampler, draws: int, largest: int) -> None:
    """Raise `ModelError` if a sampler's calls differ by more than chance allows.

    Draws that share a random value are alike within a call, and differ between calls.
    So for each call, count the values below the pooled median, above it, and outside
    the quartiles. A likelihood ratio test (G-test) compares these counts across calls.
    Counts of independent draws are binomial whatever their distribution, so heavy tails
    cannot cause a false alarm.
    """
    calls = CALLS_IF_SHORT if draws < SHORT_RUN else CALLS
    size = min(draws // (3 * calls), 4 * math.isqrt(draws), MAX_GROUP_SIZE)
    size = max(size, MIN_ROWS // calls)
    # Alternating two sizes also detects draws that depend on how many are asked for.
    sizes = np.tile([2 * size // 3, 4 * size // 3], calls // 2).clip(2, max(largest, 2))
    groups = [_features(sample(stream(3, i), int(n))) for i, n in enumerate(sizes)]
    # Leave out any feature that is not random, such as an index.
    is_random = np.ptp(groups[::2], axis=0).any(axis=-1)
    if not is_random.any():
        return
    groups = [group[is_random] for group in groups]
    pooled = np.sort(np.hstack([group[:, :DRAWS_FOR_QUARTILES] for group in groups]))
    low, middle, high = pooled.T[np.arange(1, 4) * len(pooled.T) // 4, :, None]
    parts = [(x < middle, x > middle, (x < low) | (x > high)) for x in groups]
    hits = np.column_stack([np.count_nonzero(np.vstack(x), axis=1) for x in parts])
    expected = hits.sum(axis=1, keepdims=True) * sizes / sizes.sum()
    terms = scipy.special.rel_entr([hits, sizes - hits], [expected, sizes - expected])
    deviance = 2 * terms.sum(axis=(0, 2)).max()
    if scipy.special.chdtrc(calls - 1, deviance) < FALSE_ALARM_RATE / len(hits):
        raise ModelError(
            "The draws that inputs gave are not independent: they differ from one call "
            "to the next far more than chance allows, so a confidence interval would "
            "be too narrow. Is size= missing from one of its calls to rng, so that "
            "many draws share one value? If the draws form a Markov chain, run the "
            "chain yourself and give its values to mcdoc.Sample with correlated=True."
        )


def _features(values: Values) -> Floats:
    """Return the numbers to test, with a row for each feature and a column per draw.

    A scalar variable is one feature. An array variable gives three: its first entry,
    its last entry, and its mean, in which a shared value stands out from the noise.
    """
    found = [np.zeros(len(values[0]))]
    for part in values:
        x = part.reshape(len(part), -1) if part.size else np.zeros((len(part), 1))
        if x.dtype.kind in "SU":
            x = np.vectorize(lambda text: sum(map(ord, str(text))), [float])(x)
        if x.dtype.kind in "biuf":
            found += [x[:, 0], x[:, -1], x.mean(axis=1)] if part.ndim > 1 else [x[:, 0]]
    return np.array(found, float)
