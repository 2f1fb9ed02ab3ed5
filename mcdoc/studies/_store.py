"""Keep a study's replicates in an SQLite file, in the format the site documents."""

import json
import os
import sqlite3
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Any

from mcdoc.studies._scenarios import Scenario
from mcdoc.studies.replicates import Record

APPLICATION_ID = int.from_bytes(b"mcdc")
FORMAT = 1
SAVE_SECONDS = 0.25

SCHEMA = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
    "CREATE TABLE study (seed TEXT NOT NULL)",
    "CREATE TABLE scenarios (scenario TEXT PRIMARY KEY, parameters TEXT NOT NULL)",
    """CREATE TABLE replicates (
        scenario TEXT NOT NULL REFERENCES scenarios,
        replicate INTEGER NOT NULL,
        outputs TEXT NOT NULL,
        error TEXT,
        PRIMARY KEY (scenario, replicate)
    ) WITHOUT ROWID""",
)

# One statement for the whole batch: `executemany` would queue for the GIL after each
# row. IGNORE lets two runs share a store, since both get the same result.
INSERT = """INSERT OR IGNORE INTO replicates
    SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]'),
           json_extract(value, '$[2]'), json_extract(value, '$[3]')
    FROM json_each(?)"""

Save = Callable[[Scenario, int, Record], None]


@dataclass(frozen=True)
class Store:
    """An open store, and the seed that its replicates came from."""

    db: sqlite3.Connection
    seed: int

    def scenarios(self) -> list[Scenario]:
        """List the scenarios that have any replicate stored."""
        rows = self.db.execute(
            "SELECT parameters FROM scenarios AS s WHERE EXISTS "
            "(SELECT 1 FROM replicates WHERE scenario = s.scenario)"
        ).fetchall()
        return [Scenario.of(json.loads(parameters)) for (parameters,) in rows]

    def records(self, scenario: Scenario) -> dict[int, Record]:
        """Read a scenario's replicates, by index."""
        rows = self.db.execute(
            "SELECT replicate, outputs, error FROM replicates WHERE scenario = ? "
            "ORDER BY replicate",
            [_name(scenario)],
        ).fetchall()
        return {i: Record(json.loads(outputs), error) for i, outputs, error in rows}

    @contextmanager
    def saving(self, scenarios: list[Scenario]) -> Iterator[Save]:
        """Save from a thread, so that a slow fit cannot hold earlier results back."""
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            self.db.executemany(
                "INSERT OR IGNORE INTO scenarios VALUES (?, ?)",
                [(_name(s), json.dumps(s.values)) for s in scenarios],
            )
        queue: deque[tuple[Any, ...]] = deque()
        done = Event()

        def write() -> None:
            last = False
            while not last:
                last = done.wait(SAVE_SECONDS)
                if batch := [queue.popleft() for _ in range(len(queue))]:
                    self.db.execute(INSERT, [json.dumps(batch)])

        def save(scenario: Scenario, index: int, record: Record) -> None:
            if writer.done():  # a full disk stops the study now, not at its end
                writer.result()
            queue.append(
                (_name(scenario), index, json.dumps(record.rows), record.error)
            )

        with ThreadPoolExecutor(1) as thread:
            writer = thread.submit(write)
            try:
                yield save
            finally:
                done.set()
        writer.result()


@contextmanager
def open_store(store: str | os.PathLike[str], seed: int) -> Iterator[Store]:
    """Open a store, or start one with `seed`. Any other file is left untouched."""
    path = Path(store).expanduser().absolute()
    if path.is_dir() or not path.parent.is_dir():
        raise ValueError(f"store must name a file in a folder that exists, got {path}.")
    with closing(
        sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
    ) as db:
        try:
            _start_if_empty(db, path, seed)
            (application,) = db.execute("PRAGMA application_id").fetchone()
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_NOTADB:
                error.add_note(f"This happened on opening the store {path}.")
                raise
            application = None
        if application != APPLICATION_ID:
            raise ValueError(
                f"{path} is not an mcdoc store. It is unchanged; choose another name."
            )
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise ValueError(
                f"{path} has store format {version}, and this mcdoc reads up to "
                f"{FORMAT}. It is unchanged; upgrade mcdoc to open it."
            )
        yield Store(db, int(db.execute("SELECT seed FROM study").fetchone()[0]))


def _start_if_empty(db: sqlite3.Connection, path: Path, seed: int) -> None:
    # Look under the write lock, since another run may be starting the same store.
    db.execute("BEGIN IMMEDIATE")
    if path.stat().st_size:
        db.rollback()
        return
    for statement in SCHEMA:
        db.execute(statement)
    db.execute("INSERT INTO study VALUES (?)", [str(seed)])
    db.commit()


def _name(scenario: Scenario) -> str:
    return f"{scenario.key:032x}"
