"""Check arguments. Each error names the argument, the rule and the value given."""

import reprlib
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import date, timedelta
from difflib import get_close_matches
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

# The formulas keep counts as floats, which represent whole numbers exactly up to 9e15.
MAX_DRAWS = 10**15


class ModelError(ValueError):
    """Raised when a check finds a mistake in your code that could give a wrong answer.

    For example, your function may take random numbers from somewhere other than `rng`,
    or average over all the draws because ``axis=1`` is missing. The message says what
    the check saw, and suggests how to fix it. If you are sure that your code is right,
    pass ``check=False`` to skip the checks.

    Examples
    --------
    >>> import mcdoc
    >>> from scipy import stats
    >>> def above_average(x):  # wrong: each answer depends on the other draws
    ...     return x > x.mean()
    >>> try:
    ...     mcdoc.probability(above_average, stats.norm(), draws=1000, rng=1)
    ... except mcdoc.ModelError:
    ...     print("The check found the mistake.")
    The check found the mistake.
    """


def show(value: object) -> str:
    """Describe a value briefly, for an error message."""
    if isinstance(value, np.ndarray):
        return f"an array of {value.dtype} with shape {value.shape}"
    if isinstance(value, np.generic):
        value = value.item()
    brief = reprlib.Repr()
    brief.maxother = brief.maxstring = 80
    return brief.repr(value)


def numbers(name: str, value: ArrayLike) -> Floats:
    """Convert to floats, so that narrow integer types cannot overflow later."""
    array = np.asarray(float(value) if type(value) is int else value)
    if array.dtype.kind not in "iuf":
        raise TypeError(f"{name} must be a number, got {show(value)}.")
    return array.astype(float)


def counts(
    name: str, value: ArrayLike, *, least: int = 1, most: int = MAX_DRAWS
) -> Floats:
    """Check an array of whole numbers. A float such as ``1e6`` is accepted."""
    array = numbers(name, value)
    good = (array == np.floor(array)) & (array >= least) & (array <= most)
    if not good.all():
        raise ValueError(
            f"{name} must be a whole number from {least} to {most:,}, "
            f"got {array[~good][0]:.16g}."
        )
    return array


def count(name: str, value: float, *, least: int = 1, most: int = MAX_DRAWS) -> int:
    """Check one whole number."""
    # Skip NumPy for a plain int, since its overhead would show in a short run.
    if type(value) is int and least <= value <= most:
        return value
    return int(_single(name, counts(name, value, least=least, most=most)))


def rising_counts(name: str, value: ArrayLike) -> list[int]:
    """Check a list of whole numbers in non-decreasing order."""
    array = counts(name, value)
    if array.ndim != 1 or not array.size or (np.diff(array) < 0).any():
        raise ValueError(
            f"{name} must be a list in rising order, such as [100, 1000]; "
            f"got {show(value)}."
        )
    return array.astype(int).tolist()


def tally(hits: ArrayLike, draws: ArrayLike) -> tuple[Floats, Floats]:
    """Check counts of hits and draws, and broadcast them against each other."""
    k, n = np.broadcast_arrays(counts("hits", hits, least=0), counts("draws", draws))
    if (over := k > n).any():
        raise ValueError(
            f"hits must be at most draws, got hits={k[over][0]:.0f} and "
            f"draws={n[over][0]:.0f}. Hits come first: are the two swapped?"
        )
    return k, n


def proportions(name: str, value: ArrayLike, *, ends: bool = True) -> Floats:
    """Check numbers in [0, 1], or in (0, 1) if the `ends` are not allowed."""
    array = numbers(name, value)
    good = (array >= 0) & (array <= 1) if ends else (array > 0) & (array < 1)
    if not good.all():
        bad = array[~good][0]
        rule = "from 0 to 1" if ends else "above 0 and below 1"
        hint = f" For {bad:g}%, write {bad / 100:g}." if 1 <= bad < 100 else ""
        raise ValueError(f"{name} must be {rule}, got {bad:.16g}.{hint}")
    return array


def proportion(name: str, value: float, *, ends: bool = False) -> float:
    """Check one number in (0, 1), such as a level."""
    return _single(name, proportions(name, value, ends=ends))


def number(name: str, value: Any) -> float:
    """Check one finite number."""
    if not np.isfinite(single := _single(name, numbers(name, value))):
        raise ValueError(f"{name} must be finite, got {single}.")
    return single


def cell(name: str, value: Any) -> float:
    """Check one number that may have come from a spreadsheet."""
    # Accept a number written as text, because one cell of text makes pandas read its
    # whole column as text.
    with suppress(TypeError, ValueError):
        if np.ndim(value) == 0 and np.isfinite(single := float(value)):
            return single
    raise ValueError(
        f"{name} must be one plain number, got {show(value)}. In a spreadsheet, fill "
        "in any empty cell, and write 0.3 for 30% and 1200 for £1,200."
    )


def positive(name: str, value: float) -> float:
    """Check one finite number above zero."""
    if (single := number(name, value)) <= 0:
        raise ValueError(f"{name} must be above 0, got {single:g}.")
    return single


def sample(name: str, value: Any, *, least: int = 1) -> Floats:
    """Check a list, array or Series of numbers or booleans, with none missing."""
    if hasattr(value, "columns"):
        first = show(next(iter(value.columns), "x"))
        raise TypeError(
            f"{name} must be one column, such as table[{first}]; got a whole table."
        )
    array = np.asarray(value)
    if array.dtype.kind in "mM" or any(
        isinstance(x, date | timedelta) for x in array.flat[:1]
    ):
        raise TypeError(
            f"{name} holds dates or durations, but must hold numbers. Subtract a start "
            "date from any dates. Then divide by a unit, as in column / "
            'pd.Timedelta("1 day").'
        )
    if array.dtype == object and not any(isinstance(x, str) for x in array.flat):
        # Convert objects such as Decimals, or numbers mixed with missing values.
        with suppress(TypeError, ValueError):
            has_own_gaps = hasattr(value, "to_numpy")  # pandas.NA is not a float.
            array = value.to_numpy(float, na_value=np.nan) if has_own_gaps else array
            array = array.astype(float)
    if array.ndim > 1:
        raise TypeError(
            f"{name} must be one column, got shape {array.shape}. If each row of your "
            "array x is a cluster or a chain, pass x.ravel(), with "
            "np.indices(x.shape)[0].ravel() as cluster= or chain=. If each column is a "
            "cluster or a chain, use np.indices(x.shape)[1].ravel() instead. If the "
            "columns are different outputs, give them to mcdoc.Sample in a dict."
        )
    if array.ndim != 1 or array.dtype.kind not in "biuf":
        raise TypeError(
            f"{name} must be a flat list of numbers or booleans, with no text and "
            f"nothing missing; got {show(value)}."
        )
    missing = np.isnan(array) | np.ma.getmask(value if np.ma.isMA(value) else array)
    if missing.any():
        raise ValueError(
            f"{name} has NaN or a missing value in {missing.sum():,} of its entries, "
            f"first at position {missing.argmax():,}. Find out why they are missing, "
            "because dropping them can bias the answer."
        )
    if len(array) < least:
        raise ValueError(f"{name} must hold at least {least} values, got {len(array)}.")
    return array.astype(float, copy=False)


def aligned(**columns: Any) -> None:
    """Raise an error if pandas columns pair up differently by label and by position."""
    indexed = [(name, x.index) for name, x in columns.items() if hasattr(x, "iloc")]
    for (a, first), (b, other) in pairwise(indexed):
        if not first.equals(other) and first.isin(other).any():
            raise ValueError(
                f"{a} and {b} share index labels, but in different positions, and "
                "mcdoc pairs rows by position. To pair them by label, first write x, y "
                '= x.align(y, join="inner"). If pairing by position is right, pass '
                "x.to_numpy()."
            )


def is_binary(values: Floats) -> bool:
    """Say whether every value is 0 or 1."""
    return bool(((values == 0) | (values == 1)).all())


def choice(name: str, value: object, options: Collection[Any], what: str = "") -> None:
    """Check that a value is among the options, and suggest the nearest if not."""
    if isinstance(value, list | np.ndarray) or value not in options:
        spelt = {str(option).lower(): option for option in options}
        near = get_close_matches(str(value).lower(), spelt, n=1)
        hint = f" Did you mean {show(spelt[near[0]])}?" if near else ""
        listed = ", ".join(map(show, options))
        raise ValueError(
            f"{name} must be one of {what}{listed}; got {show(value)}.{hint}"
        )


def one_target(**targets: float | None) -> tuple[str, float]:
    """Return the name and value of the only target that was given."""
    given = {name: value for name, value in targets.items() if value is not None}
    if len(given) != 1:
        raise ValueError(
            f"Give exactly one of {', '.join(targets)}; "
            f"got {' and '.join(given) or 'none'}."
        )
    return given.popitem()


class Target(NamedTuple):
    """A target margin of error, and the confidence level at which it must be met."""

    error: float
    relative: bool
    level: float

    @classmethod
    def of(cls, abs_error: Any, rel_error: Any, level: float) -> "Target":
        """Check the user's arguments, and make a target from them."""
        name, error = one_target(abs_error=abs_error, rel_error=rel_error)
        error = (proportion if name == "rel_error" else positive)(name, error)
        return cls(error, name == "rel_error", proportion("level", level))

    def allowed(self, estimate: float) -> float:
        """Return the largest margin of error that meets the target at this estimate."""
        return self.error * (abs(estimate) if self.relative else 1)


class Targets:
    """The outputs' targets: one target for them all, or a dict of targets by name."""

    def __init__(self, abs_error: Any, rel_error: Any, level: float) -> None:
        given = [x for x in (abs_error, rel_error) if x is not None]
        self.by_name: dict[Any, Target] = {}
        if given and all(isinstance(x, Mapping) and x for x in given):
            absolute, relative = abs_error or {}, rel_error or {}
            for name in {**absolute, **relative}:
                errors = absolute.get(name), relative.get(name)
                self.by_name[name] = Target.of(*errors, level)
        self.first = next(iter(self.by_name.values()), None) or Target.of(
            abs_error, rel_error, level
        )

    def of(self, outputs: Collection[Any]) -> dict[Any, Target]:
        """Return the target for each output. An unnamed output has the key None."""
        if self.by_name and {*outputs} != {*self.by_name}:
            found = "one unnamed output" if None in outputs else list(outputs)
            raise ValueError(
                f"The errors are given for {list(self.by_name)}, but the function "
                f"returns {found}. Give each output one abs_error or rel_error."
            )
        return self.by_name or dict.fromkeys(outputs, self.first)


def function(name: str, value: object, example: str) -> None:
    """Check that a call's first argument is a function, in case of swapped order."""
    if not callable(value) or hasattr(value, "rvs"):
        raise TypeError(
            f"{name} must be a function, such as `{example}`; got {show(value)}. "
            "It comes first: are the arguments swapped?"
        )


def _single(name: str, array: Floats) -> float:
    """Convert an array with no dimensions to a float, and refuse any other array."""
    if array.ndim:
        raise TypeError(f"{name} must be a single number, got {show(array)}.")
    return float(array)
