"""Turn the user's `rng` into one seed, and that seed into independent streams.

A *stream* is a NumPy generator that is determined by the seed and a key.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from mcdoc import _checks

Rng = (
    int
    | np.integer
    | Sequence[int]
    | np.random.SeedSequence
    | np.random.BitGenerator
    | np.random.Generator
    | None
)


def seed_from(rng: Rng) -> int:
    """Return `rng` if it is an integer, or else a 128-bit seed drawn from it."""
    try:
        generator = np.random.default_rng(rng)
    except (TypeError, ValueError) as error:
        raise type(error)(
            "rng must be a whole number from 0 up, a NumPy Generator or None; "
            f"got {_checks.show(rng)}."
        ) from None
    if isinstance(rng, int | np.integer):
        return int(rng)
    return int.from_bytes(generator.bytes(16))


def stream(seed: int, *key: int) -> np.random.Generator:
    """Make the generator that belongs to `key`, the same in any thread or process."""
    # Set the key explicitly. The keys that `SeedSequence.spawn` gives depend on how
    # often it has been called before.
    return np.random.Generator(
        np.random.SFC64(np.random.SeedSequence(seed, spawn_key=key))
    )


def numbers_drawn(rng: np.random.Generator) -> int:
    """Count the 64-bit numbers that a stream has produced, from SFC64's counter."""
    state: Any = rng.bit_generator.state
    # The counter starts at 1, and seeding advances it by 12.
    return int(state["state"]["state"][3]) - 13


def was_used(rng: np.random.Generator) -> bool:
    """Say whether anything has drawn from a stream, or spawned from it."""
    seeds: Any = rng.bit_generator.seed_seq
    return numbers_drawn(rng) > 0 or seeds.n_children_spawned > 0


class Intercepted(np.random.Generator):
    """A generator that redirects its methods to ``call(name, *arguments, **options)``.

    The checks use it to see, or replace, the random numbers that a sampler gets.
    """

    def __init__(self, rng: np.random.Generator, call: Callable[..., Any]) -> None:
        super().__init__(rng.bit_generator)
        self._call = call

    def __getattribute__(self, name: str) -> Any:
        if name.startswith("_") or name in ("bit_generator", "spawn"):
            return super().__getattribute__(name)
        return partial(self._call, name)
