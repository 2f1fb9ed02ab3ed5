"""Check that a result does not depend on a NaN made inside the user's code.

A comparison such as ``x > 0`` is False if x is NaN, so a NaN can silently count as a
draw in which the event did not happen. Most NaNs are harmless, as in
``np.where(x > 0, np.log(x), 0)``. So the code is run again on arrays in which such
comparisons are True, and is refused only if its result changes.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from mcdoc._checks import ModelError
from mcdoc._engine.model import Function, Values, apply, copied
from mcdoc._engine.run import Source, is_padded, watching_for_nan
from mcdoc._engine.seeds import Intercepted

COMPARISONS = np.less, np.less_equal, np.greater, np.greater_equal


def draw(source: Source, new_rng: Callable[[], Any], size: int) -> Values:
    """Return a copy of some draws. Raise `ModelError` if they depend on a NaN."""

    def traced() -> Values:
        def call(name: str, *arguments: Any, **options: Any) -> Any:
            return _traced(getattr(rng, name)(*arguments, **options))

        return source.sample(Intercepted(rng := new_rng(), call), size)

    with watching_for_nan() as nans:
        values = copied(source.sample(new_rng(), size))
    if nans and source.own:
        _refuse_if_changed("inputs", traced, values)
    return values


def evaluate(function: Function, name: str, values: Values) -> tuple[Values, bool]:
    """Return a function's outputs, and whether it made or was given a NaN.

    Raise `ModelError` if the outputs depend on how that NaN compares.
    """

    def traced() -> Values:
        arrays = tuple(map(_traced, copied(values)))
        return tuple(apply(function, name, arrays).values())

    with watching_for_nan() as nans:
        found = tuple(apply(function, name, copied(values)).values())
    if met_nan := bool(nans) or is_padded(values):
        _refuse_if_changed(name, traced, found)
    return found, met_nan


def _refuse_if_changed(name: str, run: Any, found: Values) -> None:
    try:
        with np.errstate(all="ignore"), watching_for_nan():
            again = run()
    # The code ran on plain arrays, so this error is not a mistake in it.
    except Exception:
        return
    if not all(np.all((a == b) | (a != a)) for a, b in zip(found, again, strict=True)):
        raise ModelError(
            f"{name} made a NaN or was given one, and its answer depends on that NaN, "
            "because a comparison such as `x > 0` is False when x is NaN. A NaN comes "
            "from 0/0, or from the log or square root of a negative number. Fix the "
            "model, or handle the NaN with np.isnan. If you intend the comparison to "
            "be False, put the line that makes the NaN under `with "
            'np.errstate(invalid="ignore"):`.'
        )


class _Traced(np.ndarray[Any, Any]):
    """An array for which <, <=, > and >= are True where either side is NaN.

    Any array that is computed from it behaves in the same way.
    """

    def __array_function__(self, *call: Any) -> Any:
        return _traced(super().__array_function__(*call))

    def __array_ufunc__(self, ufunc: Any, how: str, *given: Any, **options: Any) -> Any:
        given, is_meant = _plain(given), np.geterr()["invalid"] == "ignore"
        options = {name: _plain(x) for name, x in options.items()}
        with watching_for_nan() as nans:
            result = getattr(ufunc, how)(*given, **options)
        if is_meant and nans:
            raise LookupError("An intended NaN cannot be told from an accidental one.")
        if ufunc in COMPARISONS and how == "__call__" and not is_meant:
            result = result | (given[0] != given[0]) | (given[1] != given[1])
        return _traced(result)


def _traced(x: Any) -> Any:
    return np.asarray(x).view(_Traced) if isinstance(x, np.ndarray | float) else x


def _plain(x: Any) -> Any:
    if isinstance(x, tuple):
        return tuple(map(_plain, x))
    return np.asarray(x) if isinstance(x, _Traced) else x
