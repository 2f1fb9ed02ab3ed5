"""Run one replicate of a study, and compare it with an earlier run of itself."""

import inspect
import math
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from mcdoc import _checks
from mcdoc._engine.seeds import Rng, seed_from, stream, was_used
from mcdoc.studies._scenarios import RESERVED, Scenario

Model = Callable[..., Any]
EXAMPLE = "lambda rng, n: {'estimate': rng.normal(size=n).mean()}"

# Outputs with such names are expected to differ from one run to the next.
TIMING = re.compile(r"(?i)seconds|elapsed|^time$|(fit|run|cpu|wall).?time")


class Record(NamedTuple):
    """What one replicate gave: its rows, or else the error that it raised."""

    rows: list[dict[str, Any]]
    error: str | None = None

    def looks_random(self) -> bool:
        """Say whether an output has too many digits to come up twice by chance."""
        values = [
            x for row in self.rows for k, x in row.items() if not TIMING.search(k)
        ]
        return any(isinstance(x, float) and len(f"{x:.12g}") > 10 for x in values)


def replay(
    replicate: Model, scenario: Mapping[str, Any], index: int, *, rng: Rng
) -> Any:
    """Run one replicate of a study again, and let its exception through.

    Parameters
    ----------
    replicate : callable
        The function that was given to `study`.
    scenario : dict
        The values of one scenario.
    index : int
        The number in the table's ``replicate`` column.
    rng : int
        The study's seed, which is also in the table's ``attrs["seed"]``.

    Returns
    -------
    dict or list of dict
        Whatever `replicate` returns.

    Examples
    --------
    >>> import mcdoc
    >>> def mean(rng, n):
    ...     return {"estimate": float(rng.normal(size=n).mean())}
    >>> table = mcdoc.study(mean, {"n": [5]}, repeats=100, rng=1)
    >>> mcdoc.replay(mean, {"n": 5}, 99, rng=1) == table.loc[99, ["estimate"]].to_dict()
    True
    """
    _checks.function("replicate", replicate, EXAMPLE)
    if rng is None:
        raise ValueError("rng must be the study's seed, table.attrs['seed']; got None.")
    checked = Scenario.to_replay(scenario)
    check_signature(replicate, checked)
    generator = stream(
        seed_from(rng), checked.key, _checks.count("index", index, least=0)
    )
    return replicate(generator, **checked.values)


def check_signature(model: Model, scenario: Scenario) -> None:
    """Catch a misspelt factor now, or it would be every replicate's error."""
    try:
        inspect.signature(model).bind(None, **scenario.values)
    except TypeError as error:
        raise TypeError(
            f"replicate{inspect.signature(model)} must take rng first, then the "
            f"scenario's names, {list(scenario.values)}: {error}."
        ) from None


def run(model: Model, scenario: Scenario, index: int, seed: int) -> Record:
    """Run a replicate. A scenario's first is run twice, to catch stray randomness."""
    rng = stream(seed, scenario.key, index)
    if index:
        return _attempt(model, scenario, rng, strict=False)
    record = _attempt(model, scenario, rng, strict=True)
    again = _attempt(model, scenario, stream(seed, scenario.key, 0), strict=True)
    if names := differences(record, again).keys() - {"error"}:
        problem = (
            f"the same rng gave another {min(names)!r} (if that is a timing, put "
            "'seconds' in its name)"
        )
    elif record.looks_random() and not was_used(rng):
        problem = "it never used it, so every replicate would be the same"
    else:
        return record
    raise ValueError(
        f"replicate must take all its randomness from the rng it is given, but "
        f"{problem}. Write rng.normal(), not np.random.normal() or another generator, "
        "and pass rng.integers(2**32) to anything that takes a seed."
    )


def differences(old: Record, new: Record) -> dict[str, tuple[Any, Any]]:
    """Find the outputs that changed by more than another processor's rounding."""
    if old.error or new.error:  # messages may hold addresses, so compare only types
        kinds = {(record.error or "").partition(":")[0] for record in (old, new)}
        return {"error": (old.error, new.error)} if len(kinds) > 1 else {}
    if len(old.rows) != len(new.rows):
        return {"number of rows": (len(old.rows), len(new.rows))}
    return {
        name: (a.get(name), b.get(name))
        for a, b in zip(old.rows, new.rows, strict=True)
        for name in a | b
        if not (_same(a.get(name), b.get(name)) or TIMING.search(name))
    }


def _attempt(
    model: Model, scenario: Scenario, rng: np.random.Generator, *, strict: bool
) -> Record:
    """Call the model. At the start, a bad return is a slip; later, a failed fit."""
    try:
        returned = model(rng, **scenario.values)
    except Exception as error:
        return _failure(error)
    try:
        return Record(_rows(returned, scenario))
    except (TypeError, ValueError) as error:
        if strict:
            raise
        return _failure(error)


def _failure(error: Exception) -> Record:
    text = f"{type(error).__name__}: {error}".removesuffix(": ")
    return Record([], text.encode(errors="backslashreplace").decode())


def _rows(returned: Any, scenario: Scenario) -> list[dict[str, Any]]:
    rows = returned if isinstance(returned, list | tuple) else [returned]
    if not rows or not all(isinstance(row, Mapping) for row in rows):
        raise TypeError(
            "replicate must return a dict such as {'estimate': 0.5}, or a list with "
            f"one dict for each method; got {_checks.show(returned)}."
        )
    return [{k: _output(k, v, scenario) for k, v in row.items()} for row in rows]


def _output(name: Any, value: Any, scenario: Scenario) -> Any:
    if not isinstance(name, str) or name in RESERVED or name in scenario.values:
        raise ValueError(
            f"replicate returned an output named {name!r}. Names must be strings that "
            "are not 'replicate', 'error' or in the scenario: those are taken."
        )
    if isinstance(value, np.generic | np.ndarray) and value.size == 1:
        value = None if np.ma.is_masked(value) else value.item()
    if value is None or isinstance(value, int | float | str):
        return value
    raise TypeError(
        f"The output {name!r} must be one number, string, boolean or None; got "
        f"{_checks.show(value)}. Give each number a name of its own."
    )


def _same(a: Any, b: Any) -> bool:
    if isinstance(a, float) and isinstance(b, float):
        return math.isclose(a, b, rel_tol=1e-9) or (math.isnan(a) and math.isnan(b))
    return a == b
