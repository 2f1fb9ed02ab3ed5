"""Resume a study from its store and add to it, once sure that it is the same study."""

import sqlite3
from collections.abc import Generator, Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from itertools import islice

from mcdoc._checks import ModelError
from mcdoc.studies._autosave import autosave
from mcdoc.studies._fingerprint import changes, fingerprint, steady
from mcdoc.studies._preflight import replay_stored
from mcdoc.studies._records import CRASHED, Record, Result, difference
from mcdoc.studies._runner import Runner
from mcdoc.studies._scenarios import Scenario
from mcdoc.studies._store import Row, Store, encode
from mcdoc.studies._workers import RestartingPool


@dataclass
class Checkpoint:
    """A store that has been checked against a model, and so may take its results."""

    store: Store
    runner: Runner
    pool: RestartingPool
    trials: int
    same_model: bool

    def __post_init__(self) -> None:
        self.fingerprint = fingerprint(self.runner.model)
        self._check()

    def records(self, scenario: Scenario) -> dict[int, Record]:
        """Give a scenario's stored replicates, less the failures worth retrying."""
        if not self.had_results:
            return {}
        return {
            index: record
            for index, record in self.contents.records.get(scenario.key, {}).items()
            if not (self.same_model if record == CRASHED else record.is_transient())
        }

    def saving(self, results: Iterator[Result]) -> Generator[Result, None, None]:
        """Claim the store with the first result, and save the rest as they pass."""
        first = list(islice(results, 1))
        trials = [self._encode(result) for result in first]
        # With nothing to add, nothing is lost if the store is read-only.
        with nullcontext() if first else suppress(sqlite3.OperationalError):
            self._claim(trials)
        try:
            yield from first
            with autosave(self._write) as save:
                for result in results:
                    save(row := self._encode(result))
                    if len(trials) < self.trials:
                        trials.append(row)
                    yield result
        except ModelError:  # a later trial showed a slip, so the earlier ones are void
            with self.store.writing():
                self.store.remove(trials)
            raise
        finally:
            claimed = self.fingerprint
            self._drop_state()
            with suppress(sqlite3.OperationalError), self.store.writing():
                if self.store.fingerprint() == claimed != self.fingerprint:
                    self.store.set_fingerprint(self.fingerprint)

    def _check(self) -> None:
        """Read the store and refuse another model. With no results, none is another."""
        self.contents = self.store.read()
        self.had_results = bool(self.contents.worked())
        if not self.had_results:
            return
        if self.trials:
            replay_stored(self.runner, self.pool, self.contents, self.trials)
            self._drop_state()
        names = changes(self.contents.fingerprint, self.fingerprint)
        if names and not self.same_model:
            raise ModelError(
                f"The model has changed since {self.store.path} was written, in "
                f"{names}. The store is unchanged. If the edit cannot alter any "
                "result, pass same_model=True. If it can, start a store with another "
                "name."
            )

    def _drop_state(self) -> None:
        self.fingerprint = steady(self.fingerprint, fingerprint(self.runner.model))

    def _claim(self, first: list[Row]) -> None:
        """Sign the store, unless another run has since it was checked: check again."""
        self._drop_state()
        while True:
            with self.store.writing():
                seen = self.contents.fingerprint, self.had_results
                if seen == (self.store.fingerprint(), self.store.has_results()):
                    if not self.had_results:
                        self.store.clear()
                    self.store.set_fingerprint(self.fingerprint)
                    self.store.add_scenarios(self.runner.grid)
                    self._add(first)
                    return
            self._check()

    def _encode(self, result: Result) -> Row:
        job, record = result
        return encode(*self.runner.locate(job), record)

    def _write(self, batch: list[Row]) -> None:
        with self.store.writing():
            self._add(batch)

    def _add(self, batch: list[Row]) -> None:
        """Add a batch. Two runs may share a store, while their results agree."""
        # A store that holds only failures is open to any model, so it may have gone.
        taken = not self.had_results and changes(
            self.store.fingerprint(), self.fingerprint
        )
        clashes = self.store.add(batch)
        if taken or any(difference(a, b, self.runner.timings) for a, b in clashes):
            raise ValueError(
                f"Another run is writing to {self.store.path}, with another model. "
                "Give each model a store of its own."
            )
        self.had_results = self.had_results or self.store.has_results()
