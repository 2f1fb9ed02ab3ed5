"""Run one replicate of a study.

A *job* is an integer that identifies one replicate of one scenario.
"""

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
    """Everything that a worker needs to run any job of a study."""

    model: Model
    grid: list[Scenario]
    seed: int
    timings: frozenset[str]
    common: frozenset[str] = frozenset()

    def locate(self, job: int) -> tuple[Scenario, int]:
        """Return a job's scenario, and the index of its replicate in that scenario.

        Consecutive jobs cycle through the scenarios. Fast and slow scenarios are then
        mixed, so the progress bar can estimate the time left.
        """
        index, s = divmod(job, len(self.grid))
        return self.grid[s], index

    def describe(self, job: int) -> str:
        """Describe a job for a message, by its replicate's index and its scenario."""
        scenario, index = self.locate(job)
        return f"replicate {index} of {scenario.values}"

    def run(self, job: int) -> Record:
        """Call the model for one job, and record its outputs or its exception.

        An invalid return value from a scenario's first replicate is probably a mistake
        in the code, so it stops the study. From a later replicate, it counts as a
        failed fit.
        """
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
    """Run one replicate of a study again, with the same random numbers.

    Use this to debug a replicate that failed or gave an odd result. `mcdoc.study`
    records an exception in its table, but `replay` raises it, with its traceback.

    Parameters
    ----------
    replicate : callable
        The function that you gave to `mcdoc.study`.
    scenario : dict
        The replicate's scenario, with one value for each factor, such as ``{"n": 5}``.
    index : int
        The replicate's number, from the table's ``replicate`` column.
    rng : int
        The study's seed. The table keeps it in ``attrs["seed"]``.
    common : str or sequence of str
        The `common` factors that you gave to `mcdoc.study`, if any. If you leave them
        out, the replicate gets different random numbers from those in the study.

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
    # pandas turns 5 into 5.0 in a row that also holds floats, so undo that.
    if not isinstance(scenario, Mapping):
        checked = Scenario.of({k: whole(v) for k, v in checked.values.items()})
    elif scenario and all(isinstance(value, list) for value in scenario.values()):
        raise ValueError(
            f"scenario must hold one value for each name, got the grid {scenario}. "
            "If a list is really one value, write it as a tuple."
        )
    check_signature(replicate, checked)
    index = _checks.count("index", index, least=0)
    # A row taken from the study's table lists the common factors in its attrs.
    known = getattr(scenario, "attrs", {}).get("common", ())
    key = checked.without(common_factors(common, [checked]) or known).key
    return replicate(stream(seed_from(rng), key, index), **checked.values)


def check_signature(model: Model, scenario: Scenario) -> None:
    """Check that the model accepts the scenario's factors as arguments.

    Otherwise a misspelt factor would be recorded as an error in every replicate.
    """
    try:
        inspect.signature(model).bind(None, **scenario.values)
    except TypeError as error:
        raise TypeError(
            f"replicate{inspect.signature(model)} must take rng first, then the "
            f"scenario's names, {list(scenario.values)}: {error}."
        ) from None
