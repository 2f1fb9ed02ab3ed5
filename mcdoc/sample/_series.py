"""A series is kept as one column for each step, named as in ``wealth[0]``."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from mcdoc._engine.model import Function

UNNAMED = "value"
STEP = re.compile(r"(.+)\[\d+(, \d+)*\]")


def split_series(function: Function, *values: Any) -> Any:
    """Call a model, and give each step of any series that it returns as an output."""
    returned = function(*values)
    is_named = isinstance(returned, Mapping) or hasattr(returned, "columns")
    columns: dict[Any, Any] = {}
    for name, x in returned.items() if is_named else [(UNNAMED, returned)]:
        shape: tuple[int, ...] = getattr(x, "shape", ())
        if len(shape) == 2 and shape[0] == len(values[0]) and shape[1]:
            columns |= {
                f"{name}[{i}]": step for i, step in enumerate(np.asanyarray(x).T)
            }
        else:
            columns[name] = x
    return columns


def by_series(names: Iterable[Any]) -> dict[Any, list[Any]]:
    """Gather the columns of each series under its name. Other columns stand alone."""
    found: dict[Any, list[Any]] = {}
    for name in names:
        step = isinstance(name, str) and STEP.fullmatch(name)
        found.setdefault(step[1] if step else name, []).append(name)
    return found
