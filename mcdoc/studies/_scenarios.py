"""List a study's scenarios, each with a hash that seeds its random numbers."""

import hashlib
import json
import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice, product
from typing import Any

import numpy as np

from mcdoc import _checks

Value = int | float | str | None | tuple["Value", ...]

RESERVED = ("replicate", "error")  # A study adds these columns to its table.
MAX_REPLICATES = 10**7  # The whole table must fit in memory.


@dataclass(frozen=True)
class Scenario:
    """One setting of a study's factors, with a key that is a hash of those values."""

    values: dict[str, Value] = field(compare=False)
    key: int

    @classmethod
    def of(cls, given: Any) -> "Scenario":
        """Check a dict of the factors' values, and make a scenario from it."""
        if not hasattr(given, "items"):
            raise TypeError(
                "A scenario must be a dict such as {'n': 10}, "
                f"got {_checks.show(given)}."
            )
        values = {name: _plain(name, value) for name, value in given.items()}
        for name in values:
            if not isinstance(name, str) or name in RESERVED:
                raise ValueError(
                    "A factor's name must be a string other than 'replicate' and "
                    f"'error', got {name!r}."
                )
        # Stores keep these keys, so changing this hash would change their format.
        text = json.dumps({k: whole(v) for k, v in values.items()}, sort_keys=True)
        return cls(values, int.from_bytes(hashlib.sha256(text.encode()).digest()[:16]))

    def without(self, names: Collection[str]) -> "Scenario":
        """Drop some factors. Scenarios that are then equal share random numbers."""
        kept = {k: v for k, v in self.values.items() if k not in names}
        return self if len(kept) == len(self.values) else Scenario.of(kept)


def common_factors(common: Any, grid: list[Scenario]) -> frozenset[str]:
    """Check the `common` argument, and return the names of the factors in it."""
    names = list(common) if _is_list(common) else [] if common is None else [common]
    factors = list(dict.fromkeys(name for s in grid for name in s.values))
    for name in names:
        _checks.choice("common", name, factors, "the scenarios' names ")
    return frozenset(names)


def expand(scenarios: Any, repeats: int) -> list[Scenario]:
    """List the scenarios: every combination of a dict of lists, or each dict given."""
    # Read only one scenario beyond this limit, since an iterator may be endless.
    most = MAX_REPLICATES // repeats
    if hasattr(scenarios, "columns"):
        scenarios = scenarios.to_dict("records")
    if isinstance(scenarios, Mapping):
        levels = [
            [*islice(v, most + 1)] if _is_list(v) else [v] for v in scenarios.values()
        ]
        count = math.prod(map(len, levels))
        rows: Iterable[Any] = (
            dict(zip(scenarios, x, strict=True)) for x in product(*levels)
        )
    elif _is_list(scenarios):
        count = len(rows := list(islice(scenarios, most + 1)))
    else:
        raise TypeError(
            "scenarios must be a dict of lists, such as {'n': [10, 50]}, or a list of "
            f"dicts; got {_checks.show(scenarios)}."
        )
    if not count:
        raise ValueError(
            f"There is no scenario to run: got scenarios={_checks.show(scenarios)}. "
            "Give each factor at least one value, or pass an empty dict if there are "
            "no factors."
        )
    if count > most:
        raise ValueError(
            f"A study can have at most {MAX_REPLICATES:,} replicates, got {count:,} "
            f"scenarios or more with repeats={repeats:,}. Use fewer scenarios or "
            "repeats, or split the scenarios among several studies."
        )
    grid = Counter(map(Scenario.of, rows))
    if twice := [scenario.values for scenario in grid if grid[scenario] > 1]:
        raise ValueError(
            f"The scenario {twice[0]} is listed twice, and both copies would get the "
            "same random numbers. List it once. For more replicates, raise repeats."
        )
    return list(grid)


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | Mapping)


def _plain(name: str, value: object) -> Value:
    """Check a factor's value. Only plain data hashes alike in every process and run."""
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
        f"of these; got {_checks.show(value)}. Give it a name, such as 'normal', put "
        "that name in the scenario, and look up the object inside your function."
    )


def whole(value: Value) -> object:
    """Convert 10.0 to 10, since a table may turn an integer factor into floats."""
    if isinstance(value, tuple):
        return [whole(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
