"""Resume a study from its store and add to it, once sure that it is the same study."""

import sqlite3
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import replace

from mcdoc.studies._autosave import autosave
from mcdoc.studies._fingerprint import changes, fingerprint, steady
from mcdoc.studies._preflight import check_stored
from mcdoc.studies._records import CRASH, Record, difference
from mcdoc.studies._runner import Runner
from mcdoc.studies._store import Row, Store, encode
from mcdoc.studies._workers import RestartingPool, Result


class Checkpoint:
    """A store that has been checked against a runner, and so may take its results."""

    def __init__(
        self,
        store: Store,
        runner: Runner,
        pool: RestartingPool,
        same_model: bool,
        any_seed: bool,
    ) -> None:
        if not any_seed and runner.seed != store.seed:
            raise ValueError(
                f"{store.path} was started with the seed {store.seed}, got "
                f"{runner.seed}. It is unchanged. Use rng={store.seed}, or a store "
                "with another name."
            )
        self.store, self.pool, self.same_model = store, pool, same_model
        self.runner = replace(runner, seed=store.seed)
        self.fingerprint = fingerprint(runner.model)
        self._check()

    def records(self) -> list[dict[int, Record]]:
        """Give each scenario's stored replicates, less the failures worth retrying."""
        grid, records, _ = self.contents
        stored = dict(zip((s.key for s in grid), records, strict=True))
        return [
            {i: r for i, r in stored.get(s.key, {}).items() if not self._retries(r)}
            for s in self.runner.grid
        ]

    def saving(
        self, first: list[Result], rest: Iterator[Result]
    ) -> Generator[Result, None, None]:
        """Claim the store with the first results, and save the rest as they pass."""
        if first:
            self._claim(first)
        else:
            with suppress(sqlite3.OperationalError):  # nothing is lost if read-only
                self._claim(first)
        return self._save(rest)

    def _retries(self, record: Record) -> bool:
        mended = self.same_model and record.error == CRASH
        return not self.had_results or mended or record.is_transient()

    def _check(self) -> None:
        """Read the store and refuse another model. With no results, none is another."""
        self.contents = self.store.read()
        self.had_results = any(
            record.rows for done in self.contents.records for record in done.values()
        )
        if not self.had_results:
            return
        runner, job = check_stored(self.runner, self.contents, self.pool)
        if self.same_model or not changes(self.contents.fingerprint, self.fingerprint):
            return
        # A counter or a cache differs too, but gives itself away by moving in a run.
        runner.run(job)
        self.fingerprint = steady(self.fingerprint, fingerprint(self.runner.model))
        if names := changes(self.contents.fingerprint, self.fingerprint):
            raise ValueError(
                f"The model has changed since {self.store.path} was written, in "
                f"{names}. The store is unchanged. If the edit cannot alter any "
                "result, pass same_model=True. If it can, start a store with another "
                "name."
            )

    def _claim(self, first: list[Result]) -> None:
        """Sign the store, unless another run has since it was checked: check again."""
        while True:
            with self.store.writing():
                seen = self.contents.fingerprint, self.had_results
                if seen == (self.store.fingerprint(), self.store.has_results()):
                    if not self.had_results:
                        self.store.clear()
                    self.store.set_fingerprint(self.fingerprint)
                    self.store.add_scenarios(self.runner.grid)
                    self._add([self._encode(result) for result in first])
                    return
            self._check()

    def _save(self, results: Iterator[Result]) -> Generator[Result, None, None]:
        def write(batch: list[Row]) -> None:
            with self.store.writing():
                self._add(batch)

        try:
            with autosave(write) as save:
                for result in results:
                    save(self._encode(result))
                    yield result
        finally:
            self._drop_state()

    def _drop_state(self) -> None:
        """Take out of the stored fingerprint whatever moved during the run."""
        kept = steady(self.fingerprint, fingerprint(self.runner.model))
        if kept != self.fingerprint:
            with suppress(sqlite3.OperationalError), self.store.writing():
                if self.store.fingerprint() == self.fingerprint:
                    self.store.set_fingerprint(kept)

    def _encode(self, result: Result) -> Row:
        job, record = result
        return encode(*self.runner.locate(job), record)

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
