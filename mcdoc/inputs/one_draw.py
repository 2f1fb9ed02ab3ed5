"""Write one draw as a plain loop, and get a sampler that makes many."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcdoc import _checks

SCALARS = (int, float, str, np.generic)


@dataclass(frozen=True)
class Loop:
    """A sampler that calls `draw_one` once a draw, in Python or in compiled code."""

    draw_one: Callable[[np.random.Generator], Any]
    compiled: Callable[[np.random.Generator, int], Any] | None = None

    def __call__(self, rng: np.random.Generator, size: int) -> Any:
        if self.compiled:
            return self.compiled(rng, size)
        draws = [_kept(self.draw_one(rng)) for _ in range(size)]
        if len({len(x) if isinstance(x, tuple) else None for x in draws}) > 1:
            raise _unlike(draws)
        if size and isinstance(draws[0], tuple):
            return tuple(map(_stacked, zip(*draws, strict=True)))
        return _stacked(draws)


def _kept(value: Any) -> Any:
    """Copy whatever the next draw could refill."""
    if isinstance(value, SCALARS):
        return value
    return tuple(map(_kept, value)) if isinstance(value, tuple) else deepcopy(value)


def _stacked(draws: Sequence[Any]) -> NDArray[Any]:
    """Make one array of the draws, unless NumPy would have to change them."""
    try:
        array = np.array(draws)
    except ValueError:
        raise _unlike(draws) from None
    if array.dtype.kind in "SU" and (array != np.array(draws, dtype=object)).any():
        raise _unlike(draws)
    if array.dtype.kind == "f" and (abs(array[np.isfinite(array)]) > 2**53).any():
        exact = np.array(draws, dtype=object)  # floats would round such integers
        return exact if (array != exact).any() else array
    return array


def _unlike(draws: Sequence[Any]) -> ValueError:
    kinds = {
        (isinstance(x, str), np.array(x, dtype=object).shape): _checks.show(x)
        for x in draws
    }
    return ValueError(
        "draw_one must return values of one kind and shape every time, got "
        f"{' and '.join(list(kinds.values())[:2])}. For a result such as 'never', "
        "return a number such as np.inf. Reduce or pad an array whose length varies."
    )


def sampler(
    draw_one: Callable[[np.random.Generator], Any],
    *,
    jit: bool = False,
    check: bool = True,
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
    check : bool
        With `jit`, first make up to 500 draws both compiled and not, and refuse the
        function if they raise or differ.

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
    >>> result = mcdoc.expectation(lambda n: n, rolls, draws=10_000, rng=1)
    >>> print(f"{result.estimate:.0f} rolls on average")
    6 rolls on average
    """
    _checks.function("draw_one", draw_one, "lambda rng: rng.normal()")
    if not jit:
        return Loop(draw_one)
    try:  # Numba is optional, and slow to load
        from mcdoc.inputs._compiled import compile_loop
    except ImportError as error:
        raise ImportError(
            "jit=True needs Numba, which comes with mcdoc's extra [fast]. To add it, "
            "run: pip install numba"
        ) from error
    return Loop(draw_one, compile_loop(draw_one, check))
