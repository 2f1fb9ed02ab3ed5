"""Record what one replicate returned, and compare two runs of the same replicate."""

import math
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from mcdoc import _checks
from mcdoc.studies._scenarios import RESERVED, Scenario

Output = int | float | str | None
Rows = list[dict[str, Output]]

# The relative tolerance for outputs, which may round differently on another processor.
ROUNDING = 1e-9


class Record(NamedTuple):
    """The result of one replicate: its rows of outputs, or the error that it raised."""

    rows: Rows
    error: str | None = None
    used_rng: bool = True

    @classmethod
    def failure(cls, error: Exception) -> "Record":
        """Make a record of an exception's type and message."""
        text = f"{type(error).__name__}: {error}".removesuffix(": ")
        return cls([], text.encode(errors="backslashreplace").decode())

    @property
    def kind(self) -> str:
        """The error's type. Its message may vary, so only the type is compared."""
        return (self.error or "").partition(":")[0]

    def is_transient(self) -> bool:
        """Say whether the machine caused the failure, so that it may not recur."""
        machine = _family(OSError, MemoryError, ImportError)
        return bool(self.error) and ("Timeout" in self.kind or self.kind in machine)


Records = dict[Scenario, dict[int, Record]]  # Each scenario's records, by index.
Result = tuple[int, Record]  # A job, and its record.
# Stores keep this text, and a stored crash is recognised by it, so do not reword it.
CRASHED = Record([], "WorkerCrash: this replicate ended the process that ran it")


def difference(
    old: Record, new: Record, timings: Collection[str]
) -> tuple[str, Output, Output] | None:
    """Return the name and both values of an output that differs, or else None."""
    if old.error or new.error:
        return None if old.kind == new.kind else ("error", old.error, new.error)
    if len(old.rows) != len(new.rows):
        return "number of rows", len(old.rows), len(new.rows)
    for a, b in zip(old.rows, new.rows, strict=True):
        for name in a | b:
            x, y = a.get(name), b.get(name)
            if name not in timings and not _same(x, y):
                return name, x, y
    return None


def _same(a: Output, b: Output) -> bool:
    if isinstance(a, float) and isinstance(b, float):
        return math.isclose(a, b, rel_tol=ROUNDING)
    return a == b


def _family(*kinds: type) -> Iterator[str]:
    """Yield the names of some exception classes, and of all their subclasses."""
    for kind in kinds:
        yield kind.__name__
        yield from _family(*kind.__subclasses__())


def as_rows(returned: Any, scenario: Scenario) -> Rows:
    """Check what a replicate returned, and convert it to a list of plain dicts."""
    rows = returned if isinstance(returned, list | tuple) else [returned]
    if not rows or not all(isinstance(row, Mapping) for row in rows):
        raise TypeError(
            "replicate must return a dict such as {'estimate': 0.5}, or a list with "
            f"one dict for each method; got {_checks.show(returned)}."
        )
    return [{k: _output(k, v, scenario) for k, v in row.items()} for row in rows]


def _output(name: object, value: object, scenario: Scenario) -> Output:
    if not isinstance(name, str) or name in RESERVED or name in scenario.values:
        raise ValueError(
            f"replicate returned an output named {name!r}. Rename it. An output's name "
            "must be a string, and cannot be 'replicate', 'error' or the name of a "
            "factor, because the table already has those columns."
        )
    if isinstance(value, np.generic | np.ndarray) and value.size == 1:
        value = None if np.ma.is_masked(value) else value.item()
    # Every kind of missing value becomes None, which is JSON's null in a store.
    # Detect pandas.NA without importing pandas.
    is_na = type(value).__name__ == "NAType"
    if is_na or (isinstance(value, float) and math.isnan(value)):
        return None
    if value is None or isinstance(value, int | float | str):
        return value
    raise TypeError(
        f"The output {name!r} must be one number, string, boolean or None; got "
        f"{_checks.show(value)}. To return several numbers, give each its own key in "
        "the dict."
    )
