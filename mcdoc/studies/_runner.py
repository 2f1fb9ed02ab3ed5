"""Run one replicate of a study. A job is a replicate's number among all of them."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mcdoc._engine.seeds import stream, was_used
from mcdoc.studies._records import Record, as_rows
from mcdoc.studies._scenarios import Scenario

Model = Callable[..., Any]
EXAMPLE = "lambda rng, n: {'estimate': rng.normal(size=n).mean()}"


@dataclass(frozen=True)
class Runner:
    """All that a worker needs to run any job."""

    model: Model
    grid: list[Scenario]
    seed: int
    timings: frozenset[str]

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
        rng = stream(self.seed, scenario.key, index)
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


def check_signature(model: Model, scenario: Scenario) -> None:
    """Catch a misspelt factor now, or it would be every replicate's error."""
    try:
        inspect.signature(model).bind(None, **scenario.values)
    except TypeError as error:
        raise TypeError(
            f"replicate{inspect.signature(model)} must take rng first, then the "
            f"scenario's names, {list(scenario.values)}: {error}."
        ) from None
