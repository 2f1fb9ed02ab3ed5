"""Turn a function that makes one draw into a sampler that makes many."""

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
    """A sampler that calls `draw_one` for each draw, in Python or in compiled code."""

    draw_one: Callable[[np.random.Generator], Any]
    compiled: Callable[[np.random.Generator, int], Any] | None = None

    def __call__(self, rng: np.random.Generator, size: int) -> Any:
        if self.compiled:
            return self.compiled(rng, size)
        draws = [_copied(self.draw_one(rng)) for _ in range(size)]
        if len({len(x) if isinstance(x, tuple) else None for x in draws}) > 1:
            raise _mismatch_error(draws)
        if size and isinstance(draws[0], tuple):
            return tuple(map(_stacked, zip(*draws, strict=True)))
        return _stacked(draws)


def _copied(value: Any) -> Any:
    """Copy a mutable value, in case the next draw overwrites it."""
    if isinstance(value, SCALARS):
        return value
    return tuple(map(_copied, value)) if isinstance(value, tuple) else deepcopy(value)


def _stacked(draws: Sequence[Any]) -> NDArray[Any]:
    """Stack the draws in one array, without letting NumPy alter their values."""
    try:
        array = np.array(draws)
    except ValueError:
        raise _mismatch_error(draws) from None
    if array.dtype.kind in "SU" and (array != np.array(draws, dtype=object)).any():
        raise _mismatch_error(draws)
    if array.dtype.kind == "f" and (abs(array[np.isfinite(array)]) > 2**53).any():
        exact = np.array(draws, dtype=object)  # floats would round such integers
        return exact if (array != exact).any() else array
    return array


def _mismatch_error(draws: Sequence[Any]) -> ValueError:
    """Make the error for draws that differ in type or shape."""
    kinds = {
        (isinstance(x, str), np.array(x, dtype=object).shape): _checks.show(x)
        for x in draws
    }
    return ValueError(
        "draw_one must return values of one kind and shape every time, got "
        f"{' and '.join(list(kinds.values())[:2])}. For a result such as 'never', "
        "return a number such as np.inf. If an array's length varies, return a summary "
        "of it, or pad it to a fixed length."
    )


def sampler(
    draw_one: Callable[[np.random.Generator], Any],
    *,
    jit: bool = False,
    check: bool = True,
) -> Callable[[np.random.Generator, int], Any]:
    """Turn a function that makes one draw into the `inputs` of an estimator.

    Use it when a draw is easiest to write as a plain loop, such as one game or one day
    of a queue. An estimator, such as `mcdoc.simulate` or `mcdoc.probability`, then
    calls your function once for each draw.

    Parameters
    ----------
    draw_one : callable
        ``draw_one(rng)`` makes one draw, taking all its random numbers from the NumPy
        generator `rng`. It returns a number, a boolean, an array of fixed shape, or a
        tuple of these. Your event or model then gets one argument for each item of the
        tuple: an array with a row for each draw.
    jit : bool
        Compile `draw_one` with Numba, which makes loops much faster. Numba comes with
        mcdoc's ``fast`` extra. A compiled function may use only numbers, NumPy arrays,
        `rng` and other compiled functions. Global variables are read once, when you
        call `sampler`. If you give the estimator several ``workers``, they are threads
        when `jit` is True, and processes when it is False.
    check : bool
        With `jit`, first make up to 500 draws both with and without compiling. Raise an
        error if the function fails, or if the two sets of draws differ.

    Returns
    -------
    callable
        A function of ``(rng, size)`` that makes `size` draws. Pass it as `inputs`.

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
