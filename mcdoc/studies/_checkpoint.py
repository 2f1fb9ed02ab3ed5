"""Resume a study from its saved file, check the model is unchanged, and add rows."""

import sqlite3
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from threading import Event

from mcdoc._checks import ModelError
from mcdoc.studies._fingerprint import STATE, changes, fingerprint, mark_state
from mcdoc.studies._preflight import NEW_METHOD
from mcdoc.studies._records import CRASHED, Record, Result, difference
from mcdoc.studies._scenarios import Scenario
from mcdoc.studies._store import Row, Store, encode
from mcdoc.studies.replicate import Runner

SAVE_SECONDS = 0.25  # The time between writes, and so the work that a crash can lose.


class Checkpoint:
    """Holds what a store contained when the run began, and saves what the run adds."""

    def __init__(self, store: Store, runner: Runner, same_model: bool) -> None:
        self.store, self.runner, self.same_model = store, runner, same_model
        self.fingerprint = fingerprint(runner.model)
        self.stored, self.stored_fingerprint = store.read()
        self.worked = {
            s: done
            for s, done in self.stored.items()
            if any(r.rows for r in done.values())
        }
        self.is_claimed = False

    def check_fingerprint(self) -> None:
        """Raise `ModelError` if the model is not the one that filled the store."""
        self._drop_state()
        for path in self.fingerprint.keys() & self.stored_fingerprint.keys():
            if self.stored_fingerprint[path] == STATE and not self.same_model:
                # A cache stops changing once it is full, so keep the earlier run's
                # finding that this part is state.
                self.fingerprint[path] = STATE
        # A lookup table in the model may gain entries for the new scenarios' values.
        asked = {x for s in self.runner.grid for x in s.values.values()}
        added = asked - {x for s in self.worked for x in s.values.values()}
        names = changes(self.stored_fingerprint, self.fingerprint, added)
        if names and not self.same_model:
            raise ModelError(
                f"The model has changed since {self.store.path} was written: it "
                f"differs in {names}. The store is unchanged. If the edit cannot alter "
                "any result, pass same_model=True. Otherwise start a store with "
                f"another name. {NEW_METHOD}"
            )

    def kept(self, scenario: Scenario) -> dict[int, Record]:
        """Return a scenario's stored replicates, except the failures to retry."""
        stored = self.stored.get(scenario, {}) if self.worked else {}
        return {i: r for i, r in stored.items() if not self._is_retried(scenario, r)}

    def saving(
        self, results: Iterator[Result], n_checked: int
    ) -> Generator[Result, None, None]:
        """Yield each result, and save it.

        The first write claims the store, by recording this model's fingerprint in it.
        """
        checked_rows, is_done = list[Row](), False
        try:
            with _autosave(self._write) as save:
                for job, record in results:
                    row = encode(*self.runner.locate(job), record)
                    if len(checked_rows) < n_checked:
                        checked_rows.append(row)
                    if self.is_claimed:
                        save(row)
                    else:
                        # Mark the state before the first write, in case the run is
                        # killed.
                        self._drop_state()
                        self._write([row])
                    yield job, record
            is_done = True
        # A check has found a mistake in the model, so the rows that passed the earlier
        # checks cannot be trusted either.
        except ModelError:
            self.store.remove(checked_rows)
            raise
        finally:
            if self.is_claimed or is_done:
                self._drop_state()
                with suppress(sqlite3.OperationalError):  # The store may be read-only.
                    self._write([])

    def _is_retried(self, scenario: Scenario, record: Record) -> bool:
        """Say whether a stored replicate is a failure that should be run again."""
        # Running it again could crash this process too, so wait for same_model=True.
        if record == CRASHED:
            return self.same_model
        return scenario not in self.worked or record.is_transient()

    def _drop_state(self) -> None:
        """Mark as state each part of the fingerprint that the run has changed."""
        self.fingerprint = mark_state(self.fingerprint, fingerprint(self.runner.model))

    def _write(self, batch: list[Row]) -> None:
        """Write a batch of rows. Two runs may share a store if their models agree."""
        with self.store.writing():
            found = self.store.fingerprint()
            taken = found != self.stored_fingerprint and changes(
                found, self.fingerprint
            )
            if not self.is_claimed:
                self.store.add_scenarios(self.runner.grid, clear=not self.worked)
            if found != self.fingerprint:
                self.store.set_fingerprint(self.fingerprint)
            clashes = self.store.add(batch)
            if taken or any(difference(*pair, self.runner.timings) for pair in clashes):
                raise ValueError(
                    f"Another run is writing to {self.store.path}, with another model. "
                    "Give each model its own store."
                )
        self.stored_fingerprint, self.is_claimed = self.fingerprint, True


@contextmanager
def _autosave(write: Callable[[list[Row]], None]) -> Iterator[Callable[[Row], None]]:
    """Yield a function that queues a row, which a background thread then writes.

    With a thread, finished rows are saved even while a slow fit is running.
    """
    queue: deque[Row] = deque()
    done = Event()

    def keep_writing() -> None:
        while not done.wait(SAVE_SECONDS) or queue:
            if queue:
                write([queue.popleft() for _ in range(len(queue))])

    def save(row: Row) -> None:
        # If the writer has failed, as on a full disk, stop the study at once.
        if writer.done():
            writer.result()
        queue.append(row)

    with ThreadPoolExecutor(1) as thread:
        writer = thread.submit(keep_writing)
        try:
            yield save
        finally:
            done.set()
    writer.result()
