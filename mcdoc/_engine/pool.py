"""Run numbered tasks on threads, processes or a cluster. No statistics here."""

import math
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import (
    FIRST_COMPLETED,
    Executor,
    Future,
    ThreadPoolExecutor,
    wait,
)
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from tqdm import tqdm

from mcdoc import _checks
from mcdoc._engine.portable import PortableTask

T = TypeVar("T")
Workers = int | Executor

MOST_IN_FLIGHT = 1024
THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


@dataclass(frozen=True)
class Pool:
    """Where tasks run: on an executor, or with none in the calling thread."""

    executor: Executor | None = None
    least_in_flight: int = 1
    # Tasks travel in batches this long: enough to hide the cost of sending them, and
    # little enough that Ctrl-C is prompt and a crash loses next to nothing.
    batch_seconds: float = 0.25

    def in_order(self, task: Callable[[int], T], indices: range) -> Iterator[T]:
        """Yield ``task(i)`` in the order of `indices`, whichever finishes first."""
        if self.executor is None:
            yield from map(task, indices)
            return
        early: dict[int, T] = {}
        due = indices.start
        for index, result in self.as_completed(task, indices):
            early[index] = result
            while due in early:
                yield early.pop(due)
                due += 1

    def as_completed(
        self, task: Callable[[int], T], indices: Sequence[int]
    ) -> Iterator[tuple[int, T]]:
        """Yield ``(i, task(i))`` as tasks finish, with a bounded number in flight."""
        if self.executor is None:
            yield from ((i, task(i)) for i in indices)
            return
        portable = PortableTask(task)
        waiting = deque([range(len(indices))] if indices else [])  # places in indices
        flying: dict[Future[tuple[list[T], float]], tuple[range, float]] = {}
        size, window, limit = 1, self.least_in_flight, 2 * self.batch_seconds
        try:
            while waiting or flying:
                while waiting and len(flying) < window:
                    # Smaller batches near the end let the workers finish together.
                    share = math.ceil(len(waiting[0]) / self.least_in_flight)
                    batch = _take(waiting, min(size, share))
                    chosen = indices[batch.start : batch.stop]
                    future = self.executor.submit(_run_batch, portable, chosen, limit)
                    flying[future] = batch, time.perf_counter()
                for future in wait(flying, return_when=FIRST_COMPLETED).done:
                    batch, sent = flying.pop(future)
                    results, seconds = future.result()
                    if unfinished := batch[len(results) :]:
                        waiting.appendleft(unfinished)
                    size = math.ceil(len(results) * self.batch_seconds / seconds)
                    # An executor does not say how many workers it has. If a batch
                    # hardly queued, there is room for more.
                    window += 1 if time.perf_counter() - sent < 1.5 * seconds else -1
                    window = min(max(window, self.least_in_flight), MOST_IN_FLIGHT)
                    yield from zip((indices[i] for i in batch), results, strict=False)
        finally:
            for future in flying:
                future.cancel()


@contextmanager
def open_pool(workers: Workers, *, processes: bool) -> Iterator[Pool]:
    """Start the workers asked for, and stop them without waiting if the run fails."""
    if isinstance(workers, Executor):
        yield Pool(workers, least_in_flight=4, batch_seconds=1)
        return
    count = _worker_count(workers)
    if count == 1:
        yield Pool()
    elif processes:
        executor = _start_processes(count)
        try:
            yield Pool(executor, 2 * count)
        finally:
            executor.shutdown(kill_workers=True)
    else:
        threads = ThreadPoolExecutor(count)
        try:
            yield Pool(threads, 2 * count)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)


def progress_bar(total: int | None, unit: str, show: bool) -> "tqdm[Any]":
    """Make a bar that appears after two seconds, on a terminal or in a notebook."""
    watched = "ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty())
    return tqdm(
        total=total,
        unit=f" {unit}",
        unit_scale=total is None or total >= 10_000,
        delay=2,
        leave=False,
        miniters=1,  # tasks may turn slow, and the bar must keep up
        smoothing=0.05,
        disable=not (show and watched),
    )


def _start_processes(count: int) -> Any:
    from joblib.externals import loky

    # Left alone, each worker's BLAS would start a thread for every core.
    threads = str(max(loky.cpu_count() // count, 1))
    return loky.ProcessPoolExecutor(
        count,
        timeout=60,
        initializer=_end_with,
        initargs=(os.getpid(),),
        env={name: os.environ.get(name, threads) for name in THREAD_LIMITS},
    )


def _end_with(parent: int) -> None:
    """Have this worker exit if its parent is killed, whatever it is doing then."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    if os.name == "posix":  # elsewhere the idle timeout must do
        threading.Thread(target=watch, daemon=True).start()


def _worker_count(workers: Any) -> int:
    if hasattr(workers, "get_executor"):
        raise TypeError("workers got a Dask client. Give it client.get_executor().")
    if workers == -1:
        from joblib import cpu_count  # respects a container's or a scheduler's limit

        return cpu_count()
    return _checks.count("workers (or -1 for all cores)", workers, most=MOST_IN_FLIGHT)


def _take(waiting: deque[range], size: int) -> range:
    indices = waiting.popleft()
    if indices[size:]:
        waiting.appendleft(indices[size:])
    return indices[:size]


def _run_batch(
    portable: PortableTask, batch: Sequence[int], seconds: float
) -> tuple[list[Any], float]:
    """Run tasks until time is up. Whatever is left goes back in the queue."""
    results = []
    with portable.opened() as task:
        start = time.perf_counter()
        for index in batch:
            results.append(task(index))
            if time.perf_counter() - start > seconds:
                break
    return results, max(time.perf_counter() - start, 1e-3)
