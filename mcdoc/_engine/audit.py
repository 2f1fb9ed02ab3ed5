"""Keep a trace of a run's first chunks, and put them to the guards."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from numpy.typing import NDArray

from mcdoc._guards import independence, workers

CHUNKS = 256  # traced, so that neither the cost nor the memory grows with the run
Arrays = Sequence[NDArray[Any]]


class Trace(NamedTuple):
    """What the guards need to know of a chunk."""

    tallies: list[tuple[int, list[int]]]
    checksum: workers.Checksum
    seconds: float


class Tracer(NamedTuple):
    """Makes traces, wherever the chunk is. With no `marks`, independence is known."""

    marks: list[tuple[Any, ...]]
    on_workers: bool

    def __call__(self, inputs: Arrays, outputs: Arrays, seconds: float) -> Trace:
        pairs = zip(outputs, self.marks, strict=False)
        tallies = [(len(x), independence.counts(x, marks)) for x, marks in pairs]
        checksum = workers.checksum([*inputs, *outputs] if self.on_workers else [])
        return Trace(tallies, checksum, seconds)


@dataclass
class Audit:
    """The traces so far, each with a way to make it again in the calling thread."""

    tracer: Tracer
    traces: list[tuple[Trace, Callable[[], Trace]]] = field(default_factory=list)
    draws: int = 0  # made so far, in all stages
    began: float = field(default_factory=time.perf_counter)

    @property
    def wanted(self) -> int:
        """The number of chunks that are still to be traced."""
        return CHUNKS - len(self.traces) if any(self.tracer) else 0

    def add(self, trace: Trace, redo: Callable[[], Trace]) -> None:
        """Keep a trace. A long run need not end before it is refused."""
        self.traces.append((trace, redo))
        if not self.wanted:
            self._check()

    def close(self) -> None:
        """Check a run that ended with room for more traces."""
        if self.wanted:
            self._check()

    def _check(self) -> None:
        if self.tracer.on_workers:
            # Late chunks are large and ran side by side, so they show the most.
            spare = max(0.1, (time.perf_counter() - self.began) / 50)
            quick = [pair for pair in self.traces if pair[0].seconds < spare]
            for trace, redo in quick[-3:-1]:
                workers.check(redo().checksum, trace.checksum)
        independence.check([trace.tallies for trace, _ in self.traces])
