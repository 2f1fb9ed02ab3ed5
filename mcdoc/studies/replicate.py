"""Run one replicate of a study. A job is a replicate's number among all of them."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from mcdoc import _checks
from mcdoc._engine.seeds import Rng, seed_from, stream, was_used
from mcdoc.studies._records import Record, as_rows
from mcdoc.studies._scenarios import Scenario, common_factors, whole

Model = Callable[..., Any]
EXAMPLE = "lambda rng, n: {'estimate': rng.normal(size=n).mean()}"


@dataclass(frozen=True)
class Runner:
    """All that a worker needs to run any job."""

    model: Model
    grid: list[Scenario]
    seed: int
    timings: frozenset[str]
    common: frozenset[str] = frozenset()

    def locate(self, job: int) -> tuple[Scenario, int]:
        """Give a job's scenario and index. Taking turns keeps the time left honest."""
        index, s = divmod(job, len(self.grid))
        return self.grid[s], index

    def describe(self, job: int) -> str:
        """Name a job as its row in the table does."""
        scenario, index = self.locate(job)
        return f"replicate {index} of {scenario.values}"

    def run(self, job: int) -> Record:
        """Call the model. At the start, a bad return is a slip; later, a failed fit."""
        scenario, index = self.locate(job)
        rng = stream(self.seed, scenario.without(self.common).key, index)
        try:
            returned = self.model(rng, **scenario.values)
        except Exception as error:
            return Record.failure(error)
        try:
            return Record(as_rows(returned, scenario), None, was_used(rng))
        except (TypeError, ValueError) as error:
            if index == 0:
                raise
            return Record.failure(error)


def replay(
    replicate: Model,
    scenario: Mapping[str, Any],
    index: int,
    *,
    rng: Rng,
    common: str | Iterable[str] = (),
) -> Any:
    """Run one replicate of a study again, and let its exception through.

    Parameters
    ----------
    replicate : callable
        The function that was given to `study`.
    scenario : dict
        The values of one scenario, as a dict.
    index : int
        The number in the table's ``replicate`` column.
    rng : int
        The study's seed, which is also in the table's ``attrs["seed"]``.
    common : str or sequence of str
        What was given to `study`, if anything. Without it, the numbers are others.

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
    >>> again = mcdoc.replay(mean, {"n": 5}, 99, rng=1)
    >>> print(again["estimate"] == table.loc[99, "estimate"])
    True
    """
    _checks.function("replicate", replicate, EXAMPLE)
    if rng is None:
        raise ValueError("rng must be the study's seed, table.attrs['seed']; got None.")
    checked = Scenario.of(scenario)
    if not isinstance(scenario, Mapping):  # a table's row of numbers turns 5 into 5.0
        checked = Scenario.of({k: whole(v) for k, v in checked.values.items()})
    elif scenario and all(isinstance(value, list) for value in scenario.values()):
        raise ValueError(
            f"scenario must hold one value for each name, got the grid {scenario}. "
            "If a list is really one value, write it as a tuple."
        )
    check_signature(replicate, checked)
    index = _checks.count("index", index, least=0)
    # A row taken from the study's table knows which of its factors were common.
    known = getattr(scenario, "attrs", {}).get("common", ())
    key = checked.without(common_factors(common, [checked]) or known).key
    return replicate(stream(seed_from(rng), key, index), **checked.values)


def check_signature(model: Model, scenario: Scenario) -> None:
    """Catch a misspelt factor now, or it would be every replicate's error."""
    try:
        inspect.signature(model).bind(None, **scenario.values)
    except TypeError as error:
        raise TypeError(
            f"replicate{inspect.signature(model)} must take rng first, then the "
            f"scenario's names, {list(scenario.values)}: {error}."
        ) from None
