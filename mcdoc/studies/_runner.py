"""A study's model and settings, and how one replicate of it is run."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mcdoc._engine.seeds import stream, was_used
from mcdoc.studies._records import Difference, Record, difference
from mcdoc.studies._scenarios import Scenario

Model = Callable[..., Any]
EXAMPLE = "lambda rng, n: {'estimate': rng.normal(size=n).mean()}"


@dataclass(frozen=True)
class Runner:
    """All that a worker needs to run any replicate, given the number of its job."""

    model: Model
    grid: list[Scenario]
    seed: int
    timings: frozenset[str]

    def job(self, s: int, index: int) -> int:
        """Number a replicate. Scenarios take turns, to keep the time left honest."""
        return index * len(self.grid) + s

    def locate(self, job: int) -> tuple[Scenario, int]:
        """Give a job's scenario, and its index there."""
        index, s = divmod(job, len(self.grid))
        return self.grid[s], index

    def describe(self, job: int) -> str:
        """Name a job as its row in the table does."""
        scenario, index = self.locate(job)
        return f"replicate {index} of {scenario.values}"

    def run(self, job: int) -> Record:
        """Run a job. A scenario's first is run twice, to catch stray randomness."""
        record, rng = self._attempt(job)
        if job >= len(self.grid):
            return record
        if record.rows and not was_used(rng):
            # One scenario may have nothing random in it, but not all of them.
            others = (self._attempt(j)[1] for j in range(len(self.grid)) if j != job)
            if record.looks_random(self.timings) or not any(map(was_used, others)):
                raise _stray("it never used it, so every replicate would be the same")
        self.check_repeats(job, record)
        return record

    def check_repeats(self, job: int, record: Record) -> None:
        """Run a job again in the process that ran it, and expect the same outputs."""
        change = self.rerun(job, record)
        if change and change.name != "error":
            raise _stray(
                f"the same rng gave another {change.name!r} (if that is a timing, "
                f"pass timings=[{change.name!r}])"
            )

    def rerun(self, job: int, record: Record) -> Difference | None:
        """Run a job here, and compare. A fault of the machine's shows nothing."""
        again, _ = self._attempt(job)
        if record.is_transient() or again.is_transient():
            return None
        return difference(record, again, self.timings)

    def _attempt(self, job: int) -> tuple[Record, np.random.Generator]:
        """Call the model. At the start, a bad return is a slip; later, a failed fit."""
        scenario, index = self.locate(job)
        rng = stream(self.seed, scenario.key, index)
        try:
            returned = self.model(rng, **scenario.values)
        except Exception as error:
            return Record.failure(error), rng
        try:
            return Record.of(returned, scenario), rng
        except (TypeError, ValueError) as error:
            if index == 0:
                raise
            return Record.failure(error), rng


def check_signature(model: Model, scenario: Scenario) -> None:
    """Catch a misspelt factor now, or it would be every replicate's error."""
    try:
        inspect.signature(model).bind(None, **scenario.values)
    except TypeError as error:
        raise TypeError(
            f"replicate{inspect.signature(model)} must take rng first, then the "
            f"scenario's names, {list(scenario.values)}: {error}."
        ) from None


def _stray(problem: str) -> ValueError:
    return ValueError(
        f"replicate must take all its randomness from the rng it is given, but "
        f"{problem}. Write rng.normal(), not np.random.normal() or another generator, "
        "and pass rng.integers(2**32) to anything that takes a seed."
    )
