"""Run numbered tasks on threads, processes or a cluster. No statistics here."""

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

MAX_IN_FLIGHT = 1024  # batches sent and not yet back, which all take memory
# Results that are wanted in order pile up behind a slow batch, and a run that stops
# itself may never use them. So sending pauses this many windows after such a batch.
MAX_WINDOWS_AHEAD = 8
QUEUED_RATIO = 1.5  # a batch back within so many times its work found a worker free
MIN_BATCH_SECONDS = 1e-3  # counted for a batch, since a clock may not see a shorter one
# From Python 3.14 each thread may have its own filters, not in `warnings.filters`.
FILTERS_PER_THREAD = getattr(sys.flags, "context_aware_warnings", False)
_filters: Any = getattr(warnings, "_get_filters", lambda: warnings.filters)


class _Sent(NamedTuple):
    """A batch in flight."""

    batch: range
    sent_at: float
    pause_at: float  # the count of batches sent at which the pool waits for this one


@dataclass(frozen=True)
class Pool:
    """Where tasks run: on an executor, or with none in the calling thread."""

    executor: futures.Executor | None = None
    least_in_flight: int = 1
    # Tasks travel in batches this long: enough to hide the cost of sending them, and
    # little enough that Ctrl-C is prompt and a crash loses next to nothing.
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
        """Yield ``(i, task(i))`` as tasks finish, with a bounded number in flight.

        That number of batches is the window. While a batch is in flight, no more than
        `windows_ahead` windows are sent, counting from that batch.
        """
        if self.executor is None:
            yield from ((i, task(i)) for i in indices)
            return
        run = PortableTask(task).run
        waiting = deque([range(len(indices))] if indices else [])  # places in indices
        sent: dict[futures.Future[tuple[list[T], float]], _Sent] = {}
        size, window, limit = 1, self.least_in_flight, 2 * self.batch_seconds
        count = 0  # of the batches sent so far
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
                    # An executor does not say how many workers it has, so feel for it.
                    has_room = time.perf_counter() - sent_at < QUEUED_RATIO * seconds
                    window += 1 if has_room else -1
                    window = min(max(window, self.least_in_flight), MAX_IN_FLIGHT)
                    yield from zip((indices[i] for i in batch), results, strict=False)
        finally:
            for future in sent:
                future.cancel()


class PortableTask:
    """A task that any executor can send, with what makes its warnings exceptions."""

    def __init__(self, task: Callable[[int], Any]) -> None:
        strict = any(action == "error" for action, *_ in _filters())
        self.contents: Any = task, list(_filters()) if strict else [], np.geterr()
        self.pickled = b""
        # Dask names a task by its contents, and would serve an earlier run's result.
        self.name = uuid.uuid4()

    def __getstate__(self) -> dict[str, Any]:
        if not self.pickled:
            _Pickler(file := io.BytesIO()).dump(self.contents)
            self.pickled = file.getvalue()
        return vars(self) | {"contents": None}

    def run(self, batch: Sequence[int], seconds: float) -> tuple[list[Any], float]:
        """Run the task on each index until time is up. Give the results and time."""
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
    """Mend the two laws that SciPy would unpickle as other laws."""

    def reducer_override(self, obj: Any) -> Any:
        stats = sys.modules.get("scipy.stats")
        if stats and isinstance(obj, stats.Normal):  # its __new__ would give N(0, 1)
            return object.__new__, (type(obj),), vars(obj)
        if stats and type(obj) is type(stats.poisson_binom):  # its list would be split
            return _poisson_binom, (obj is not stats.poisson_binom,)
        return super().reducer_override(obj)


def _poisson_binom(frozen: bool) -> Any:
    """Give SciPy's family, or the copy of it that a frozen law holds."""
    return (
        scipy.stats.poisson_binom([0.5]).dist if frozen else scipy.stats.poisson_binom
    )


@contextmanager
def open_pool(workers: Workers, *, processes: bool) -> Iterator[Pool]:
    """Start the workers asked for, and stop them without waiting if the run fails."""
    if isinstance(workers, futures.Executor):  # perhaps a cluster, slow to reach
        yield Pool(workers, least_in_flight=4, batch_seconds=1)
    elif (count := _worker_count(workers)) == 1:
        yield Pool()
    else:
        start = _start_processes if processes else futures.ThreadPoolExecutor
        executor: Any = start(count)
        try:
            yield Pool(executor, 2 * count)  # each has one at work and one to come
        finally:
            at_once = "kill_workers" if processes else "cancel_futures"
            executor.shutdown(wait=processes, **{at_once: True})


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
    prefixes = "OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "BLIS_NUM", "VECLIB_MAXIMUM"
    limits = [f"{prefix}_THREADS" for prefix in prefixes]
    return loky.ProcessPoolExecutor(
        count,
        timeout=60,  # idle seconds, after which a worker exits
        initializer=_end_with,
        initargs=(os.getpid(),),
        env={name: os.environ.get(name, threads) for name in limits},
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
    return _checks.count("workers (or -1 for all cores)", workers, most=MAX_IN_FLIGHT)
