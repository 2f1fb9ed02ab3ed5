"""Look for a spike: a huge value on a region so thin that no draw has landed in it.

If a function jumps, its finite difference has a spike along the jump. So bisect between
pairs of draws, and keep the half in which the value changes more.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from mcdoc._checks import Floats
from mcdoc._engine.model import Model, Values
from mcdoc._engine.run import Source
from mcdoc._engine.seeds import Intercepted, stream
from mcdoc._summaries import Moments

# Tuned on a barrier option's delta by a bump of 0.001, and on ordinary payoffs. The
# number of pairs is a prime, so that it is seldom confused with the length of another
# axis of an input.
MOST_PAIRS, BISECTIONS = 67, 20
SPIKE = 10  # a value this many times the run's range from its mean is a spike
DRAWS_A_PAIR = 60  # so that the search costs a short run about a third of its draws
SEARCH_KEY = 2**32  # the key of its streams, which no stage of a run can have

Search = Callable[[int], dict[Any, tuple[float, float]]]


@np.errstate(all="ignore")
def extremes(
    model: Model, source: Source, seed: int, draws: int
) -> dict[Any, tuple[float, float]]:
    """Give the smallest and largest value that bisection finds, for each output."""
    pairs, seen = min(draws // DRAWS_A_PAIR, MOST_PAIRS), list[Floats]()
    names: list[Any] = []

    def evaluate(t: Floats) -> Floats:
        """Give a row for each output, with NaN for the draws that miss a condition."""
        outputs = model.evaluate_padded(_between(source, seed, t))
        names[:], values = outputs, np.reshape([*outputs.values()], (-1, pairs))
        seen.append(np.where(np.isfinite(values), values, np.nan))
        return seen[-1]

    # A sampler that loops over its draws has no arrays of random numbers to blend.
    if pairs < 2 or source.one_at_a_time:
        return {}
    # The run is complete, so it must not be lost if the model fails at these points.
    with suppress(Exception):
        start = np.zeros(pairs)
        left, right = evaluate(start), evaluate(start + 1)
        scale = np.nan_to_num(abs(right - left)).max(axis=1, keepdims=True)
        for width in 0.5 ** np.arange(1, BISECTIONS + 1):
            middle = evaluate(start + width)
            first, second = (
                np.nansum(abs(middle - end) / scale, axis=0) for end in (left, right)
            )
            start = np.where(later := second > first, start + width, start)
            left, right = np.where(later, middle, left), np.where(later, right, middle)
        low, high = (f.reduce(np.hstack(seen), axis=1) for f in (np.fmin, np.fmax))
        return dict(zip(names, zip(low, high, strict=True), strict=True))
    return {}


def why_unseen(found: tuple[float, ...], values: Moments) -> str:
    """Name a spike among the values `found`, if the run has seen nothing like it."""
    for x in found:
        if abs(x - values.mean) > SPIKE * (values.greatest - values.least):
            return (
                f"a search between the draws found the value {x:.3g}, far beyond any "
                "that the run has seen. Such a rare spike can move the mean a long way."
            )
    return ""


def _between(source: Source, seed: int, t: Floats) -> Values:
    """Make draws that lie a fraction `t` of the way from one set of draws to another.

    It is the sampler's random numbers that are blended, so every draw is a valid one.
    """
    ends = [stream(seed, SEARCH_KEY, end) for end in (0, 1)]

    def blend(name: str, *arguments: Any, **options: Any) -> Any:
        a, b = (getattr(rng, name)(*arguments, **options) for rng in ends)
        picks = name in ("choice", "permutation", "permuted")
        if picks or len(t) not in np.shape(a) or a.dtype.kind != "f":
            return a
        other_axes = tuple(i for i in range(a.ndim) if i != a.shape.index(len(t)))
        return a + np.expand_dims(t, other_axes) * (b - a)

    return source.sample(Intercepted(ends[0], blend), len(t))
