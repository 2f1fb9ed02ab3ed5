"""Run numbered tasks on threads, processes or a cluster.

Tasks are sent to the workers in batches. A batch is *in flight* from when it is sent
until its results come back. The *window* is the number of batches allowed in flight.
"""

import io
import math
import os
import sys
import threading
import time
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent import futures
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import cloudpickle
import numpy as np
import scipy
from tqdm import tqdm

from mcdoc import _checks

T = TypeVar("T")
Workers = int | futures.Executor

MAX_IN_FLIGHT = 1024  # The largest window, since every batch in flight takes memory.
# Results that are wanted in order pile up behind a slow batch, and a run with a
# stopping rule may never use them. So sending pauses once it is this many windows ahead
# of a batch that is still in flight.
MAX_WINDOWS_AHEAD = 8
# A batch counts as having waited in a queue if its round trip took at least this many
# times as long as its work.
QUEUED_RATIO = 1.5
MIN_BATCH_SECONDS = 1e-3  # A clock may not resolve a shorter time than this.
# From Python 3.14, each thread may have its own warning filters, which are not in
# `warnings.filters`.
FILTERS_PER_THREAD = getattr(sys.flags, "context_aware_warnings", False)
_filters: Any = getattr(warnings, "_get_filters", lambda: warnings.filters)


class _Sent(NamedTuple):
    """A batch in flight."""

    batch: range
    sent_at: float
    pause_at: float  # Once this many batches have been sent, wait for this batch.


@dataclass(frozen=True)
class Pool:
    """Runs tasks on an executor, or in the calling thread if `executor` is None."""

    executor: futures.Executor | None = None
    least_in_flight: int = 1
    # The target running time of a batch. It is long enough to hide the cost of sending
    # the batch, and short enough that Ctrl-C acts promptly and a crash loses little.
    batch_seconds: float = 0.25

    def in_order(self, task: Callable[[int], T], indices: range) -> Iterator[T]:
        """Yield ``task(i)`` in the order of `indices`, whichever finishes first."""
        early: dict[int, T] = {}
        due = indices.start
        for index, result in self.as_completed(task, indices, MAX_WINDOWS_AHEAD):
            early[index] = result
            while due in early:
                yield early.pop(due)
                due += 1

    def as_completed(
        self,
        task: Callable[[int], T],
        indices: Sequence[int],
        windows_ahead: float = math.inf,
    ) -> Iterator[tuple[int, T]]:
        """Yield ``(i, task(i))`` as the tasks finish.

        Sending pauses when it is `windows_ahead` windows ahead of a batch that is still
        in flight.
        """
        if self.executor is None:
            yield from ((i, task(i)) for i in indices)
            return
        run = PortableTask(task).run
        # `waiting` holds ranges of positions in `indices` that have yet to be sent.
        waiting = deque([range(len(indices))] if indices else [])
        sent: dict[futures.Future[tuple[list[T], float]], _Sent] = {}
        size, window, limit = 1, self.least_in_flight, 2 * self.batch_seconds
        count = 0  # The number of batches sent so far.
        try:
            while waiting or sent:
                pause_at = min((x.pause_at for x in sent.values()), default=math.inf)
                while waiting and len(sent) < window and count < pause_at:
                    # Smaller batches near the end let the workers finish together.
                    places = waiting.popleft()
                    share = math.ceil(len(places) / self.least_in_flight)
                    batch = places[: min(size, share)]
                    if rest := places[len(batch) :]:
                        waiting.appendleft(rest)
                    chosen = indices[batch.start : batch.stop]
                    future = self.executor.submit(run, chosen, limit)
                    ahead = count + windows_ahead * window
                    sent[future] = _Sent(batch, time.perf_counter(), ahead)
                    count += 1
                for future in futures.wait(sent, None, futures.FIRST_COMPLETED).done:
                    batch, sent_at, _ = sent.pop(future)
                    results, seconds = future.result()
                    if unfinished := batch[len(results) :]:
                        waiting.appendleft(unfinished)
                    seconds = max(seconds, MIN_BATCH_SECONDS)
                    size = math.ceil(len(results) * self.batch_seconds / seconds)
                    # An executor does not say how many workers it has. So widen the
                    # window while batches start promptly, and narrow it when they
                    # queue.
                    has_room = time.perf_counter() - sent_at < QUEUED_RATIO * seconds
                    window += 1 if has_room else -1
                    window = min(max(window, self.least_in_flight), MAX_IN_FLIGHT)
                    yield from zip((indices[i] for i in batch), results, strict=False)
        finally:
            for future in sent:
                future.cancel()


class PortableTask:
    """A task that any executor can send, even if it is a lambda or a closure.

    It carries the caller's warning filters and NumPy error settings, so that a warning
    that would be an exception in the caller is also an exception on a worker.
    """

    def __init__(self, task: Callable[[int], Any]) -> None:
        strict = any(action == "error" for action, *_ in _filters())
        self.contents: Any = task, list(_filters()) if strict else [], np.geterr()
        self.pickled = b""
        # Dask identifies a task by its contents. Without a unique name, it could return
        # the cached result of an earlier run.
        self.name = uuid.uuid4()

    def __getstate__(self) -> dict[str, Any]:
        if not self.pickled:
            _Pickler(file := io.BytesIO()).dump(self.contents)
            self.pickled = file.getvalue()
        return vars(self) | {"contents": None}

    def run(self, batch: Sequence[int], seconds: float) -> tuple[list[Any], float]:
        """Run the task on each index in turn, stopping early after `seconds`.

        Return the results so far, and the time that they took.
        """
        task, filters, on_float_error = self.contents or cloudpickle.loads(self.pickled)
        unshared = filters and (FILTERS_PER_THREAD or not self.contents)
        caught = warnings.catch_warnings() if unshared else nullcontext()
        results, start = [], time.perf_counter()
        with caught, np.errstate(**on_float_error):
            if unshared:
                _filters()[:] = filters
            for index in batch:
                results.append(task(index))
                if time.perf_counter() - start > seconds:
                    break
        return results, time.perf_counter() - start


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Correct the pickling of two SciPy distributions that would unpickle wrongly."""

    def reducer_override(self, obj: Any) -> Any:
        stats = sys.modules.get("scipy.stats")
        # `Normal.__new__` with no arguments would return a standard normal.
        if stats and isinstance(obj, stats.Normal):
            return object.__new__, (type(obj),), vars(obj)
        # Its list of probabilities would be split into separate parameters.
        if stats and type(obj) is type(stats.poisson_binom):
            return _poisson_binom, (obj is not stats.poisson_binom,)
        return super().reducer_override(obj)


def _poisson_binom(frozen: bool) -> Any:
    """Return `scipy.stats.poisson_binom`, or the copy in a frozen distribution."""
    return (
        scipy.stats.poisson_binom([0.5]).dist if frozen else scipy.stats.poisson_binom
    )


@contextmanager
def open_pool(workers: Workers, *, processes: bool) -> Iterator[Pool]:
    """Start the workers, and stop them on exit without finishing their queued tasks.

    An executor that the user supplied is left running.
    """
    # The executor may be a cluster that is slow to reach, so use longer batches.
    if isinstance(workers, futures.Executor):
        yield Pool(workers, least_in_flight=4, batch_seconds=1)
    elif (count := _worker_count(workers)) == 1:
        yield Pool()
    else:
        start = _start_processes if processes else futures.ThreadPoolExecutor
        executor: Any = start(count)
        try:
            # Each worker has one batch running, and one queued.
            yield Pool(executor, 2 * count)
        finally:
            at_once = "kill_workers" if processes else "cancel_futures"
            executor.shutdown(wait=processes, **{at_once: True})


def progress_bar(total: int | None, unit: str, show: bool) -> "tqdm[Any]":
    """Make a progress bar, shown after two seconds on a terminal or in a notebook."""
    watched = "ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty())
    return tqdm(
        total=total,
        unit=f" {unit}",
        unit_scale=total is None or total >= 10_000,
        delay=2,
        leave=False,
        miniters=1,  # Consider redrawing at every update, since tasks may slow down.
        smoothing=0.05,
        disable=not (show and watched),
    )


def _start_processes(count: int) -> Any:
    from joblib.externals import loky

    # By default, the linear algebra library (BLAS) in every worker would start a thread
    # for every core. Divide the cores among the workers instead.
    threads = str(max(loky.cpu_count() // count, 1))
    prefixes = "OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "BLIS_NUM", "VECLIB_MAXIMUM"
    limits = [f"{prefix}_THREADS" for prefix in prefixes]
    return loky.ProcessPoolExecutor(
        count,
        timeout=60,  # A worker exits after it has been idle for this many seconds.
        initializer=_end_with,
        initargs=(os.getpid(),),
        env={name: os.environ.get(name, threads) for name in limits},
    )


def _end_with(parent: int) -> None:
    """Make this worker exit if its parent process dies, even during a task."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    # On other systems, the idle timeout ends an orphaned worker.
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


def _worker_count(workers: Any) -> int:
    if hasattr(workers, "get_executor"):
        raise TypeError(
            "workers must be a number or an executor, got a Dask client. Pass "
            "workers=client.get_executor()."
        )
    if workers == -1:
        # Unlike os.cpu_count, this respects a container's or a scheduler's limit.
        from joblib import cpu_count

        return cpu_count()
    return _checks.count("workers (or -1 for all cores)", workers, most=MAX_IN_FLIGHT)
