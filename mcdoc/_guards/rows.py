"""Inside a sampler too, a draw must not depend on the other draws in its chunk.

The sampler is run twice, with the same random numbers for the first half of its rows
and other numbers for the second half. The first half must come out the same.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcdoc._engine.seeds import stream

Sampler = Callable[[np.random.Generator, int], Sequence[NDArray[Any]]]


def check(sample: Sampler, size: int) -> None:
    """Refuse a sampler that mixes its rows at each of three sizes.

    At one size alone, some other axis might be as long as the draws' by chance.
    """
    if size > 8 and all(_mixes_rows(sample, size - less) for less in (1, 3, 5)):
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
            if np.shape(fixed)[:1] == (self._size,):
                fixed[self._size // 2 :] = free[self._size // 2 :]
            return fixed

        return call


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
