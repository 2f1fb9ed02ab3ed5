"""Write results from a thread, so that a slow fit cannot hold earlier ones back."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event
from typing import TypeVar

T = TypeVar("T")

SAVE_SECONDS = 0.25


@contextmanager
def autosave(write: Callable[[list[T]], None]) -> Iterator[Callable[[T], None]]:
    """Give a function that queues an item. All are written by the time this ends."""
    queue: deque[T] = deque()
    done = Event()

    def keep_writing() -> None:
        while not done.wait(SAVE_SECONDS) or queue:
            if queue:
                write([queue.popleft() for _ in range(len(queue))])

    def save(item: T) -> None:
        if writer.done():  # a full disk stops the study now, not at its end
            writer.result()
        queue.append(item)

    with ThreadPoolExecutor(1) as thread:
        writer = thread.submit(keep_writing)
        try:
            yield save
        finally:
            done.set()
    writer.result()
