"""The scenarios of a study, and the key that ties each one to its random numbers."""

import hashlib
import json
import math
from collections.abc import Iterable, Mapping, Sized
from dataclasses import dataclass
from itertools import islice, product
from typing import Any

import numpy as np

from mcdoc import _checks

Value = int | float | str | None | tuple["Value", ...]

RESERVED = ("replicate", "error")  # columns that a study adds
MAX_REPLICATES = 10**7  # the table is held in memory


@dataclass(frozen=True)
class Scenario:
    """One setting of a study's factors, and a number made from that alone."""

    values: dict[str, Value]
    key: int

    @classmethod
    def of(cls, given: Any) -> "Scenario":
        """Check a dict of values."""
        if not hasattr(given, "items"):
            raise TypeError(
                "A scenario must be a dict such as {'n': 10}, "
                f"got {_checks.show(given)}."
            )
        values = {name: _plain(name, value) for name, value in given.items()}
        for name in values:
            if not isinstance(name, str) or name in RESERVED:
                raise ValueError(
                    "A scenario's names must be strings other than 'replicate' and "
                    f"'error', got {name!r}."
                )
        # Stores hold these keys, so this recipe is part of their format.
        text = json.dumps({k: _whole(v) for k, v in values.items()}, sort_keys=True)
        return cls(values, int.from_bytes(hashlib.sha256(text.encode()).digest()[:16]))

    @classmethod
    def to_replay(cls, given: Any) -> "Scenario":
        """Check one scenario, which may be a row of a table, and not a whole grid."""
        scenario = cls.of(given)
        if not isinstance(given, Mapping):  # a row of numbers turns 5 into 5.0
            return cls.of({k: _whole(v) for k, v in scenario.values.items()})
        if given and all(isinstance(value, list) for value in given.values()):
            raise ValueError(
                f"scenario must hold one value for each name, got the grid {given}. "
                "If a list is really one value, write it as a tuple."
            )
        return scenario


def expand(scenarios: Any, repeats: int) -> list[Scenario]:
    """List the full grid of a dict of lists, or check a list of dicts."""
    if isinstance(scenarios, Mapping):
        levels = [
            _sized(v, repeats) if _is_list(v) else [v] for v in scenarios.values()
        ]
        _check_size(count := math.prod(map(len, levels)), repeats)
        grid = product(*levels) if count else ()
        rows = [dict(zip(scenarios, row, strict=True)) for row in grid]
    elif hasattr(scenarios, "columns"):
        rows = _sized(scenarios, repeats).to_dict("records")
    elif _is_list(scenarios):
        rows = list(_sized(scenarios, repeats))
    else:
        raise TypeError(
            "scenarios must be a dict of lists, such as {'n': [10, 50]}, or a list of "
            f"dicts; got {_checks.show(scenarios)}."
        )
    if not rows:
        raise ValueError(f"scenarios holds no scenario: got {_checks.show(scenarios)}.")
    found: dict[int, Scenario] = {}
    for scenario in map(Scenario.of, rows):
        if found.setdefault(scenario.key, scenario) is not scenario:
            raise ValueError(
                f"The scenario {scenario.values} is listed twice, and would repeat "
                "the same draws. For more replicates, raise repeats."
            )
    return list(found.values())


def _sized(values: Any, repeats: int) -> Any:
    """Count values before anything is built from them. An iterator may be endless."""
    if not isinstance(values, Sized):
        values = list(islice(values, MAX_REPLICATES // repeats + 1))
    _check_size(len(values), repeats)
    return values


def _check_size(count: int, repeats: int) -> None:
    if count * repeats > MAX_REPLICATES:
        raise ValueError(
            f"A study holds at most {MAX_REPLICATES:,} replicates, got {count:,} "
            f"scenarios or more with repeats={repeats:,}. Use fewer, or split it."
        )


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | Mapping)


def _plain(name: str, value: object) -> Value:
    """Keep to values that mean the same in every process and on every day."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, list | tuple):
        return tuple(_plain(name, item) for item in value)
    if isinstance(value, float) and math.isnan(value):
        raise ValueError(f"The scenario's {name!r} is NaN. Use None for no value.")
    if value is None or isinstance(value, int | float | str):
        return value
    raise TypeError(
        f"The scenario's {name!r} must be a number, string, boolean, None or a tuple "
        f"of those; got {_checks.show(value)}. Give it a name, such as 'normal', and "
        "look that up inside your function."
    )


def _whole(value: Value) -> object:
    """Make 10.0 the same as 10, since a table turns one into the other."""
    if isinstance(value, tuple):
        return [_whole(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
