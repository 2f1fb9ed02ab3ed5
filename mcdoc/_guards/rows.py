"""Inside a sampler too, a draw must not depend on the other draws in its chunk.

The sampler is run twice, with the same random numbers for the first half of its rows
and other numbers for the second half. The first half must come out the same.
"""

import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcdoc._engine.seeds import stream

Sampler = Callable[[np.random.Generator, int], Sequence[NDArray[Any]]]

SECONDS = 0.01  # a sampler that takes longer is not tried at a larger size
MOST_CALLS = 1000  # a loop that waits for its rows to differ would never end


def check(sample: Sampler, trial: Sequence[NDArray[Any]], largest: int) -> None:
    """Refuse a sampler that mixes its rows, using up to `largest` of them at a time."""
    size = len(trial[0])
    # At one size alone, some other axis might be as long as the draws' by chance.
    if size > 8 and (
        all(_mixes_rows(sample, size - less) for less in (1, 3, 5))
        or (any(map(_is_whole, trial)) and _mixes_counts(sample, largest))
    ):
        raise ValueError(
            "A draw from inputs changes with the random numbers of other draws, but it "
            "must depend on that draw only. The first axis counts draws: is axis=1 "
            "missing from a mean, sum, std or max? If the draws are a chain, run it "
            "yourself and give its values to mcdoc.summarise with correlated=True."
        )


class _HalfFixed(np.random.Generator):
    """Where a call gives `size` rows, only the later half of them follow `seed`."""

    def __init__(self, seed: int, size: int) -> None:
        super().__init__(stream(0).bit_generator)
        self._seed, self._size = seed, size
        self._calls: list[str] = []

    def __getattribute__(self, name: str) -> Any:
        if name.startswith("_") or name in ("bit_generator", "spawn"):
            return super().__getattribute__(name)

        def call(*arguments: Any, **options: Any) -> Any:
            shuffles = (
                name in ("permutation", "shuffle") or options.get("replace") is False
            )
            if shuffles or "out" in options:
                raise LookupError("This call cannot be taken by halves.")
            self._calls.append(name)
            fixed, free = (
                getattr(stream(seed, len(self._calls)), name)(*arguments, **options)
                for seed in (0, self._seed)
            )
            return self._join(fixed, free)

        return call

    def _join(self, fixed: Any, free: Any) -> Any:
        if np.shape(fixed)[:1] == (self._size,):
            fixed[self._size // 2 :] = free[self._size // 2 :]
        return fixed


class _HalfRepeated(_HalfFixed):
    """The later half is one row over and over, so it pulls hard on anything pooled.

    That is its least spread row for an odd `seed`, and its most for an even one.
    """

    def _join(self, fixed: Any, free: Any) -> Any:
        if np.shape(fixed)[:1] != (self._size,) or len(self._calls) > MOST_CALLS:
            raise LookupError("These numbers do not belong to rows.")
        later = free[self._size // 2 :]
        order = later.reshape(len(later), -1).var(axis=1).argsort()
        fixed[self._size // 2 :] = later[order[0 if self._seed % 2 else -1]]
        return fixed


def _mixes_rows(sample: Sampler, size: int) -> bool:
    one, two = _HalfFixed(1, size), _HalfFixed(2, size)
    try:
        runs = [[part.copy() for part in sample(rng, size)] for rng in (one, two)]
    except Exception:  # it worked with a real generator, so this says nothing
        return False
    # Calls that are out of step, as in rejection sampling, get unrelated numbers.
    return one._calls == two._calls and any(map(_all_moved, *runs))


def _all_moved(a: NDArray[Any], b: NDArray[Any]) -> bool:
    """Say whether the first row changed, and few of the others are found anywhere.

    Sorting the rows, or keeping only some, moves them about and is no slip.
    """
    if a.dtype.kind != "f" or a.shape != b.shape or not np.isfinite([a, b]).all():
        return False
    a, b = (x.reshape(len(x), -1)[:, :100] for x in (a, b))
    alike = (abs(a[:, None] - b) <= 1e-5 * np.ptp(a, axis=0)).all(axis=2)
    return not alike[0].any() and alike.any(axis=1).mean() < 0.25


def _is_whole(x: NDArray[Any]) -> bool:
    return x.dtype.kind in "biu" or (x.dtype.kind == "f" and (x == x.round()).all())


def _mixes_counts(sample: Sampler, largest: int) -> bool:
    """Try flags and counts, of which a slip changes only a few in many rows."""
    for size in (n for n in (31, 255, 4095) if n <= largest):
        runs, seconds = [], []
        for seed in (1, 2):
            began = time.perf_counter()
            try:
                runs.append([x.copy() for x in sample(_HalfRepeated(seed, size), size)])
            except Exception:
                return False
            seconds.append(time.perf_counter() - began)
        if any(map(_total_moved, *runs)):
            return True
        if min(seconds) > SECONDS:
            break
    return False


def _total_moved(a: NDArray[Any], b: NDArray[Any]) -> bool:
    """Say whether the first half's total changed by more than ties could change it.

    The size is odd. So if the later rows are all alike, they are the repeated one, and
    the others are the fixed ones, however the sampler has sorted them.
    """
    if a.shape != b.shape or not (_is_whole(a) and np.isfinite([a, b]).all()):
        return False
    half = len(a) // 2
    if any((x[half:] != x[-1]).any() for x in (a, b)):
        return False
    a, b = (x[:half].astype(float) for x in (a, b))
    slack = 2 + 0.02 * abs(a - np.median(a, axis=0)).sum(axis=0)
    return bool(np.any(abs((a - b).sum(axis=0)) > slack))
