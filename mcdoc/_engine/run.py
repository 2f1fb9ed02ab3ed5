"""One seeded run: draw its chunks on the workers, and hand back results in order."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

import numpy as np
from tqdm import tqdm

from mcdoc import _checks
from mcdoc._engine.chunks import Chunk, chunks_for, first_draw
from mcdoc._engine.pool import Pool, Workers, open_pool, progress_bar
from mcdoc._engine.seeds import Rng, seed_from, stream
from mcdoc.inputs.one_draw import PythonLoop
from mcdoc.inputs.samplers import Inputs, Sampler, as_sampler

T = TypeVar("T")


@dataclass(frozen=True)
class Run:
    """The draws that a seed stands for. Chunk ``i`` has a stream of its own."""

    sampler: Sampler
    seed: int
    largest: int
    pool: Pool
    bar: "tqdm[Any]"

    def map(
        self,
        summarise: Callable[[Chunk], T],
        draws: int,
        *,
        start: int = 0,
        key: tuple[int, ...] = (),
    ) -> Iterator[T]:
        """Yield a summary of each chunk, from the edge `start` up to `draws`.

        Another `key` gives an independent sequence of draws from the same seed.
        """
        # The task is sent to workers, so it must not hold `self`, with its pool.
        sampler, seed, largest = self.sampler, self.seed, self.largest

        def task(i: int) -> tuple[int, T]:
            _reuse_memory()
            first = first_draw(i, largest)
            size = min(first_draw(i + 1, largest), draws) - first
            return size, summarise(Chunk(first, sampler(stream(seed, *key, i), size)))

        chunks = range(chunks_for(start, largest), chunks_for(draws, largest))
        for size, summary in self.pool.in_order(task, chunks):
            self.bar.update(size)
            yield summary

    def edge(self, draws: int) -> int:
        """Round a number of draws up to the end of a chunk."""
        return first_draw(chunks_for(draws, self.largest), self.largest)


@contextmanager
def start_run(
    inputs: Inputs,
    draws: int | None,
    rng: Rng,
    workers: Workers,
    chunk: int,
    progress: bool,
) -> Iterator[Run]:
    """Check what all estimators share, and keep the workers for the block."""
    largest = _checks.count("chunk", chunk)
    sampler = as_sampler(inputs, largest)
    # NumPy and compiled code release the GIL, so threads do; a Python loop does not.
    with (
        open_pool(workers, processes=isinstance(inputs, PythonLoop)) as pool,
        progress_bar(draws, "draws", progress) as bar,
    ):
        yield Run(sampler, seed_from(rng), largest, pool, bar)


@cache
def _reuse_memory() -> None:
    """Free one large array, after which glibc keeps smaller ones for reuse.

    Until then it hands each chunk's arrays back to the system, which doubles the time.
    """
    np.empty(2**21)
