"""Compile a one-draw function, and the loop around it, with Numba."""

import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numba
import numpy as np
from numba.core.errors import NumbaError
from numba.extending import overload

from mcdoc._engine.seeds import stream
from mcdoc._guards import compiling

# Compiled code cannot be interrupted by Ctrl-C, so each call aims to be this short.
SECONDS_PER_CALL = 0.1


def compile_loop(
    draw_one: Callable[[np.random.Generator], Any], check: bool
) -> Callable[[np.random.Generator, int], Any]:
    """Make a ``(rng, size)`` sampler that releases Python's global interpreter lock."""
    # Inlining makes a cheap draw nearly twice as fast. Without the bounds check, an
    # index out of range would read arbitrary memory instead of raising IndexError.
    draw = numba.njit(forceinline=True, boundscheck=True)(
        getattr(draw_one, "py_func", draw_one)  # it may be compiled already
    )
    try:
        example = draw(stream(0))  # compiled code returns the same types every time
    except NumbaError as error:
        error.add_note(
            "Numba could not compile draw_one. Use only numbers, NumPy arrays, rng and "
            "functions marked @numba.njit inside it, or leave out jit=True."
        )
        raise
    several = isinstance(example, tuple)
    items = [np.asarray(item) for item in (example if several else [example])]
    if any(item.dtype.kind not in "biufc" for item in items):
        raise TypeError(f"draw_one must return numbers or booleans, got {example!r}.")
    if check:
        compiling.check(draw, draw_one)

    def fill(rng: np.random.Generator, start: int, stop: int, out: Any) -> None:
        for i in range(start, stop):
            _put(out, i, draw(rng))

    compiled_fill = numba.njit(nogil=True)(fill)
    step = 8

    def sample(rng: np.random.Generator, size: int) -> Any:
        nonlocal step
        columns = tuple(np.empty((size, *item.shape), item.dtype) for item in items)
        out = columns if several else columns[0]
        done = 0
        while done < size:
            count, began = min(step, size - done), time.perf_counter()
            with _ctrl_c_deferred():
                compiled_fill(rng, done, done + count, out)
            elapsed = time.perf_counter() - began + 1e-6  # never 0
            step = math.ceil(SECONDS_PER_CALL * count / elapsed)
            done += count
        return out

    return sample


@contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    """Delay Ctrl-C until the block ends.

    Numba crashes if KeyboardInterrupt is raised while it converts a generator argument.
    """
    in_main = threading.current_thread() is threading.main_thread()
    if not (in_main and callable(signal.getsignal(signal.SIGINT))):
        # Only a Python handler raises KeyboardInterrupt, and only in the main thread.
        yield
        return
    interrupts = []
    handler = signal.signal(signal.SIGINT, lambda *_: interrupts.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if interrupts:
            signal.raise_signal(signal.SIGINT)


def _put(out: Any, i: int, value: Any) -> None:
    """Write a draw to row `i` of an array, or a tuple's items to a tuple of arrays."""


@overload(_put, jit_options={"forceinline": True})
def _put_for_types(out: Any, i: Any, value: Any) -> Any:
    # Numba calls this function with the arguments' types, not their values. Compiled
    # code cannot loop over a tuple of mixed types, so recursion handles each item.
    def one(out: Any, i: Any, value: Any) -> None:
        out[i] = value

    def row(out: Any, i: Any, value: Any) -> None:
        # Without this check, an array of length 1 would be broadcast to fill the row.
        if np.shape(value) != out.shape[1:]:
            raise ValueError("draw_one must return arrays of one shape every time.")
        out[i] = value

    def first_then_rest(out: Any, i: Any, value: Any) -> None:
        _put(out[0], i, value[0])
        _put(out[1:], i, value[1:])

    def nothing(out: Any, i: Any, value: Any) -> None:
        pass

    if isinstance(out, numba.types.Array):
        return one if out.ndim == 1 else row
    return first_then_rest if len(out) else nothing
