"""A NaN compares as false, so one made inside a function could pass for a miss."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")


def watch(function: Callable[..., T], *arguments: Any) -> tuple[T, bool]:
    """Call a function, and say whether NumPy made a NaN on the way."""
    faults = []
    with np.errstate(invalid="call", call=lambda kind, _: faults.append(kind)):
        return function(*arguments), "invalid value" in faults


def refusal(name: str) -> ValueError:
    """Say what is wrong, and how to mark a NaN that is meant."""
    return ValueError(
        f"{name} made a NaN, as the log or root of a negative number and 0/0 do, and "
        "its answer rests on it: a NaN compares as false. Mend the model, or if you "
        'mean it, put that line under `with np.errstate(invalid="ignore"):`.'
    )


def is_discarded(
    function: Callable[..., Sequence[Any]],
    values: Sequence[NDArray[Any]],
    outputs: Sequence[NDArray[Any]],
) -> bool:
    """Say whether numbers in place of the NaNs leave the `outputs` as they were.

    They do in ``np.where(x > 0, np.log(x), 0)``, which is no slip.
    """
    for kind in (_Filled, _FilledBelow):
        try:
            with np.errstate(all="ignore", invalid="raise"):
                again = function(*(part.view(kind) for part in values))
        except FloatingPointError:  # made in an array that could not be followed
            return False
        if not all(map(np.array_equal, outputs, again)):
            return False
    return True


class _Filled(np.ndarray[Any, Any]):
    """An array whose arithmetic gives numbers of all sizes where it would give NaN."""

    sign = 1

    def __array_ufunc__(self, ufunc: Any, how: str, *given: Any, **options: Any) -> Any:
        if "out" in options:
            options["out"] = tuple(map(_plain, options["out"]))
        with np.errstate(invalid="ignore"):
            result = getattr(ufunc, how)(*map(_plain, given), **options)
        if not isinstance(result, np.ndarray):
            return result
        if result.dtype.kind == "f":
            missing = np.isnan(result)
            result[missing] = self.sign * np.geomspace(1e9, 1e-3, missing.sum())
        return result.view(type(self))


class _FilledBelow(_Filled):
    sign = -1


def _plain(value: Any) -> Any:
    return np.asarray(value) if isinstance(value, _Filled) else value
