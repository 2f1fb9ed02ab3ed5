"""Write one draw as a plain loop, and get a sampler that makes many."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mcdoc import _checks


@dataclass(frozen=True)
class PythonLoop:
    """A sampler that calls `draw_one` once a draw. It holds the GIL throughout."""

    draw_one: Callable[[np.random.Generator], Any]

    def __call__(self, rng: np.random.Generator, size: int) -> Any:
        draws = [self.draw_one(rng) for _ in range(size)]
        if size and isinstance(draws[0], tuple):
            return tuple(np.array(column) for column in zip(*draws, strict=True))
        return np.array(draws)


def sampler(
    draw_one: Callable[[np.random.Generator], Any], *, jit: bool = False
) -> Callable[[np.random.Generator, int], Any]:
    """Turn a function that makes one draw into `inputs` for any estimator.

    Parameters
    ----------
    draw_one : callable
        ``draw_one(rng)`` returns a number, a boolean, an array of fixed shape, or a
        tuple of these. The event then gets one array for each item of the tuple.
    jit : bool
        Compile `draw_one` with Numba, from the extra ``fast``. It may then use
        numbers, NumPy arrays, `rng`, and other compiled functions; global variables
        are read once, now. Without `jit`, ``workers`` are processes.

    Returns
    -------
    callable
        A function ``(rng, size)``.

    Examples
    --------
    >>> import mcdoc
    >>> def rolls_to_first_six(rng):
    ...     rolls = 1
    ...     while rng.random() >= 1 / 6:
    ...         rolls += 1
    ...     return rolls
    >>> rolls = mcdoc.sampler(rolls_to_first_six)
    >>> round(mcdoc.expectation(lambda n: n, rolls, draws=10_000, rng=1).estimate)
    6
    """
    _checks.function("draw_one", draw_one, "lambda rng: rng.normal()")
    if not jit:
        return PythonLoop(draw_one)
    try:
        from mcdoc.inputs._compiled import (
            compile_loop,  # Numba is optional, and slow to load
        )
    except ImportError as error:
        raise ImportError(
            "jit=True needs Numba, which comes with the extra 'fast'. In your clone "
            'of mcdoc, run: pip install ".[fast]"'
        ) from error
    return compile_loop(draw_one)
