"""The one loop behind every estimator: draw a chunk, evaluate it, summarise it."""

import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, reduce
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from mcdoc._engine.model import Model, Outputs, Values
from mcdoc._engine.pool import Pool
from mcdoc._engine.seeds import numbers_drawn, stream
from mcdoc._engine.sizes import Sizes, largest_for

T = TypeVar("T")
Sampler = Callable[[np.random.Generator, int], Values]


class Source(NamedTuple):
    """A sampler, and what is known of it without running it."""

    sample: Sampler
    own: bool = False  # the user wrote it
    one_at_a_time: bool = False  # it is a loop around a function that makes one draw
    holds_gil: bool = False  # so that workers must be processes
    space: Any = None  # a map from standard normals, for a design that chooses them


class Redraw(NamedTuple):
    """What it takes to make a chunk's inputs again."""

    source: Source
    key: tuple[int, ...] = ()  # the key of the chunk's random stream
    size: int = 0


class Chunk(NamedTuple):
    """Consecutive draws, and the model's outputs once they are evaluated."""

    inputs: Values
    start: int = 0  # the number of draws before them, where `Run.map` drew them
    rng: Any = None  # the generator that `Run.map` drew them with
    scrambles: range = range(0)  # Sobol scrambles, with equal parts of the rows
    weights: NDArray[np.float64] | None = None
    outputs: Outputs = MappingProxyType({})  # of the draws that met the condition
    met: NDArray[np.bool_] | None = None  # which draws met the condition, if any


@dataclass
class Run:
    """A run in progress. Each chunk has its own random stream, made from the seed."""

    model: Model
    source: Source
    seed: int
    largest: int | None  # the most draws in a chunk; None until a draw's size is known
    pool: Pool
    bar: "tqdm[Any]"
    with_nan: Redraw | None = None  # the latest chunk that made a NaN

    def total(self, summarise: Callable[[Chunk], T], *where: Any) -> T:
        """Merge with ``+`` the summaries that `map` gives."""
        return reduce(operator.add, self.map(summarise, *where))

    def map(
        self,
        summarise: Callable[[Chunk], T],
        draws: int,
        stage: int = 0,
        sizes: Sizes | None = None,
    ) -> Iterator[T]:
        """Yield each chunk's summary, in order. Each `stage` has different draws."""
        done = 0
        if self.largest is None:
            # The first chunks are always small, and they show how large a draw is.
            first = Sizes.fine(8)
            done = min(first.each, first.chunks_for(draws))
            yield from self._chunks(summarise, draws, stage, first, range(done))
        sizes = sizes or self.sizes
        rest = range(done, sizes.chunks_for(draws))
        yield from self._chunks(summarise, draws, stage, sizes, rest)

    def map_chosen(
        self,
        summarise: Callable[[Chunk], T],
        choose: Callable[[int], Chunk],
        chunks: int,
    ) -> Iterator[T]:
        """Like `map`, but ``choose(i)`` gives the inputs of chunk i."""

        def redraw(i: int) -> Redraw:
            return Redraw(Source(lambda *_: choose(i).inputs))

        return self._evaluate(summarise, choose, range(chunks), redraw)

    @property
    def sizes(self) -> Sizes:
        """The chunks' sizes.

        Small chunks cost time, but they let workers share a user's slow sampler.
        """
        return (Sizes.fine if self.source.own else Sizes.coarse)(self.largest or 8)

    def _chunks(
        self,
        summarise: Callable[[Chunk], T],
        draws: int,
        stage: int,
        sizes: Sizes,
        indices: range,
    ) -> Iterator[T]:
        source, seed, largest = self.source, self.seed, self.largest

        def size(i: int) -> int:
            return min(sizes.start(i + 1), draws) - sizes.start(i)

        def draw(i: int) -> Chunk:
            rng = stream(seed, stage, i)
            return Chunk(source.sample(rng, size(i)), sizes.start(i), rng)

        def measured(chunk: Chunk) -> tuple[T, int]:
            fits = largest or max(largest_chunk(chunk.inputs, chunk.rng), 8)
            return summarise(chunk), fits

        def redraw(i: int) -> Redraw:
            return Redraw(source, (stage, i), size(i))

        for summary, fits in self._evaluate(measured, draw, indices, redraw):
            self.largest = self.largest or fits
            yield summary

    def _evaluate(
        self,
        summarise: Callable[[Chunk], T],
        draw: Callable[[int], Chunk],
        indices: range,
        redraw: Callable[[int], Redraw],
    ) -> Iterator[T]:
        # The task is sent to workers, so it must not hold `self`, with its pool.
        model, own = self.model, self.source.own

        def task(i: int) -> tuple[T, int, bool]:
            _reuse_memory()
            with watching_for_nan() as nans:
                chunk = draw(i)
                padded = own and is_padded(chunk.inputs)
                outputs, met = model.evaluate(chunk.inputs)
            summary = summarise(chunk._replace(outputs=outputs, met=met))
            return summary, len(chunk.inputs[0]), padded or bool(nans)

        for i, done in zip(indices, self.pool.in_order(task, indices), strict=True):
            summary, size, has_nan = done
            if has_nan:
                self.with_nan = redraw(i)
            self.bar.update(size)
            yield summary


def largest_chunk(values: Values, rng: np.random.Generator) -> int:
    """Size a chunk by how many numbers a draw takes from `rng`, or holds."""
    size, held = len(values[0]), sum(part.nbytes for part in values)
    return largest_for(max(numbers_drawn(rng), held / 8) / size, held / size)


def is_padded(values: Values) -> bool:
    """Say whether a draw holds NaN among its numbers, as it may for `numpy.nanmean`."""
    return any(x.ndim > 1 and x.dtype.kind == "f" and np.isnan(x).any() for x in values)


@contextmanager
def watching_for_nan() -> Iterator[list[str]]:
    """Give a list that gains an item whenever NumPy makes a NaN."""
    nans: list[str] = []
    with np.errstate(invalid="call", call=lambda kind, _: nans.append(kind)):
        yield nans


@cache
def _reuse_memory() -> None:
    """Free one large array, after which glibc keeps smaller ones for reuse.

    Until then it hands each chunk's arrays back to the system, which doubles the time.
    """
    np.empty(2**21)
