"""The one loop behind every estimator: draw a chunk, evaluate it, summarise it."""

import operator
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial, reduce
from typing import Any, TypeVar

import numpy as np
from tqdm import tqdm

from mcdoc import _checks
from mcdoc._engine.audit import Arrays, Audit, Trace, Tracer
from mcdoc._engine.model import Chunk
from mcdoc._engine.pool import Pool, Workers, open_pool, progress_bar
from mcdoc._engine.seeds import Rng, seed_from, stream
from mcdoc._engine.sizes import Sizes, largest_for
from mcdoc._guards import independence, neighbours
from mcdoc._guards import workers as same_everywhere
from mcdoc.inputs.samplers import Source

T = TypeVar("T")
Evaluate = Callable[[Chunk], Any]  # an array with a value a draw, or a dict of them


@dataclass(frozen=True)
class Run:
    """The draws that a seed stands for. Each chunk has a stream of its own."""

    evaluate: Evaluate
    source: Source
    seed: int
    sizes: Sizes
    pool: Pool
    audit: Audit
    bar: "tqdm[Any]"

    def total(self, summarise: Callable[[Any], T], draws: int, stage: int = 0) -> T:
        """Summarise each chunk's values, and merge the summaries with ``+``."""
        summaries = self.map(lambda values, _: summarise(values), draws, stage)
        return reduce(operator.add, summaries)

    def map(
        self,
        summarise: Callable[[Any, int], T],
        draws: int,
        stage: int = 0,
        start: int = 0,
    ) -> Iterator[T]:
        """Yield ``summarise(values, draws before them)`` for each chunk, in order.

        Each `stage` is an independent sequence of draws. `start` is a chunk's edge.
        """
        # The task is sent to workers, so it must not hold `self`, with its pool.
        evaluate, sample, seed = self.evaluate, self.source.sample, self.seed
        sizes, tracer = self.sizes, self.audit.tracer
        chunks = range(sizes.chunks_for(start), sizes.chunks_for(draws))
        traced, earlier = chunks[: self.audit.wanted], self.audit.draws - start

        def task(i: int) -> tuple[T, int, Any]:
            _reuse_memory()
            began, first = time.perf_counter(), sizes.start(i)
            size = min(sizes.start(i + 1), draws) - first
            inputs = sample(stream(seed, stage, i), size)
            to_try = neighbours.draws_to_try(earlier + first, size)
            values = evaluate(Chunk(inputs, to_try))
            seconds = time.perf_counter() - began
            trace = tracer(inputs, _arrays(values), seconds) if i in traced else None
            return summarise(values, first), size, trace

        def redo(i: int) -> Trace:
            return task(i)[2]

        for i, done in zip(chunks, self.pool.in_order(task, chunks), strict=True):
            summary, size, trace = done
            if trace:
                self.audit.add(trace, partial(redo, i))
            self.audit.draws += size
            self.bar.update(size)
            yield summary


@contextmanager
def start_run(
    evaluate: Evaluate,
    source: Source,
    draws: int | None,
    rng: Rng,
    workers: Workers,
    chunk: int | None,
    progress: bool,
) -> Iterator[Run]:
    """Check what all estimators share, and keep the workers for the block."""
    seed = seed_from(rng)
    largest = largest_for(source.numbers, sum(x[:1].nbytes for x in source.trial))
    if chunk is not None:
        largest = _checks.count("chunk", chunk)
    # Many small chunks cost time. They are for the reader's own samplers, which may
    # be slow, and whose chunks are compared.
    sizes = Sizes.coarse(largest) if source.independent else Sizes.fine(largest)
    with (
        open_pool(workers, processes=source.holds_gil) as pool,
        progress_bar(draws, "draws", progress) as bar,
    ):
        audit = Audit(_try_out(evaluate, source, pool))
        yield Run(evaluate, source, seed, sizes, pool, audit, bar)
        audit.close()


def _try_out(evaluate: Evaluate, source: Source, pool: Pool) -> Tracer:
    """Do a first piece of work here and on a worker, and take marks from it."""
    on_workers = pool.executor is not None
    if source.independent and not on_workers:
        return Tracer([], on_workers)
    sample, size = source.sample, len(source.trial[0])

    def on_a_worker(_: int) -> same_everywhere.Checksum:
        inputs = sample(stream(0), size)
        return same_everywhere.checksum([*inputs, *_arrays(evaluate(Chunk(inputs)))])

    outputs = _arrays(evaluate(Chunk(source.trial)))
    if on_workers:
        (there,) = pool.in_order(on_a_worker, range(1))
        here = same_everywhere.checksum([*source.trial, *outputs])
        same_everywhere.check(here, there)
    marks = [] if source.independent else list(map(independence.marks, outputs))
    return Tracer(marks, on_workers)


def _arrays(values: Any) -> Arrays:
    return list(values.values()) if isinstance(values, dict) else [values]


@cache
def _reuse_memory() -> None:
    """Free one large array, after which glibc keeps smaller ones for reuse.

    Until then it hands each chunk's arrays back to the system, which doubles the time.
    """
    np.empty(2**21)
