"""Keep a study's replicates in an SQLite file.

The format is documented in docs/reference/store.md.
"""

import json
import os
import re
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mcdoc.studies._fingerprint import Fingerprint
from mcdoc.studies._records import Record, Records
from mcdoc.studies._scenarios import Scenario

APPLICATION_ID = int.from_bytes(b"mcdc")
FORMAT = 3  # The newest format that this release can read.
LOCK_SECONDS = 60  # How long to wait while another run writes to the same store.

SCHEMA = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    "PRAGMA user_version = 2",
    "CREATE TABLE study (seed TEXT NOT NULL, fingerprint TEXT)",
    "CREATE TABLE scenarios (scenario TEXT PRIMARY KEY, parameters TEXT NOT NULL)",
    """CREATE TABLE replicates (
        scenario TEXT NOT NULL REFERENCES scenarios,
        replicate INTEGER NOT NULL,
        outputs TEXT NOT NULL,
        error TEXT,
        PRIMARY KEY (scenario, replicate)
    ) WITHOUT ROWID""",
)

# These statements upgrade format 1, which has no fingerprint, and whose JSON holds
# Python's non-standard NaN and Infinity.
MIGRATION = (
    "ALTER TABLE study ADD COLUMN fingerprint TEXT",
    "UPDATE scenarios SET parameters = standard(parameters)",
    "UPDATE replicates SET outputs = standard(outputs) "
    "WHERE outputs != standard(outputs)",
    "PRAGMA user_version = 2",
)

# A release that does not support common factors would resume with the wrong random
# numbers. So a store with common factors is in format 3, which such a release refuses.
WITH_COMMON = ("ALTER TABLE study ADD COLUMN common TEXT", "PRAGMA user_version = 3")

# A whole batch is passed as one JSON array and inserted by one statement, because
# `executemany` would wait for the global interpreter lock (GIL) after each row.
BATCH = """WITH batch (scenario, replicate, outputs, error) AS (
    SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]'),
           json_extract(value, '$[2]'), json_extract(value, '$[3]')
    FROM json_each(?))"""
INSERT = f"""{BATCH} INSERT INTO replicates SELECT * FROM batch WHERE true
    ON CONFLICT (scenario, replicate) DO UPDATE
    SET outputs = excluded.outputs, error = excluded.error WHERE error IS NOT NULL"""
CLASHES = f"""{BATCH} SELECT old.outputs, new.outputs
    FROM batch AS new CROSS JOIN replicates AS old USING (scenario, replicate)
    WHERE old.outputs != new.outputs AND old.error IS NULL AND new.error IS NULL"""

STRING_OR_CONSTANT = re.compile(r'"(?:[^"\\]|\\.)*"|NaN|Infinity')
CONSTANTS = {"NaN": "null", "Infinity": "1e999"}

Row = tuple[str, int, str, str | None]  # A row of the `replicates` table.


@dataclass(frozen=True)
class Store:
    """An open store, with the seed and common factors that its study was run with."""

    db: sqlite3.Connection
    path: Path
    seed: int
    common: frozenset[str]

    def read(self) -> tuple[Records, Fingerprint]:
        """Read the records and fingerprint in one transaction, so that they agree."""
        with self.db:
            self.db.execute("BEGIN")
            fingerprint = self.fingerprint()
            scenarios = self._all("SELECT * FROM scenarios ORDER BY rowid")
            rows = self._all("SELECT * FROM replicates ORDER BY scenario, replicate")
        named = {name: Scenario.of(_loads(values)) for name, values in scenarios}
        found: Records = {scenario: {} for scenario in named.values()}
        for name, index, outputs, error in rows:
            found[named[name]][index] = Record(_loads(outputs), error)
        return {s: done for s, done in found.items() if done}, fingerprint

    def fingerprint(self) -> Fingerprint:
        """Read the model's fingerprint, which is empty until a run has saved one."""
        if _pragma(self.db, "user_version") == 1:
            return {}
        return json.loads(self._all("SELECT fingerprint FROM study")[0][0] or "{}")

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the write lock for one transaction, and first upgrade format 1."""
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            if _pragma(self.db, "user_version") == 1:
                self.db.create_function("standard", 1, _standard)
                for statement in MIGRATION:
                    self.db.execute(statement)
            yield

    def set_fingerprint(self, fingerprint: Fingerprint) -> None:
        """Record the fingerprint of the model that the store belongs to."""
        self.db.execute("UPDATE study SET fingerprint = ?", [json.dumps(fingerprint)])

    def add_scenarios(self, grid: list[Scenario], clear: bool) -> None:
        """Add the new scenarios. With `clear`, first delete every stored failure."""
        if clear:
            self.db.execute("DELETE FROM replicates WHERE error IS NOT NULL")
        self.db.executemany(
            "INSERT OR IGNORE INTO scenarios VALUES (?, ?)",
            [(_name(scenario), _dumps(scenario.values)) for scenario in grid],
        )

    def add(self, batch: list[Row]) -> list[tuple[Record, Record]]:
        """Add rows from `encode`.

        Return the (stored, new) records of any replicate that another run has already
        stored with different outputs.
        """
        text = json.dumps(batch)
        clashes = self._all(CLASHES, text)
        self.db.execute(INSERT, [text])
        return [(Record(_loads(old)), Record(_loads(new))) for old, new in clashes]

    def remove(self, batch: list[Row]) -> None:
        """Delete these rows from the store."""
        query = "DELETE FROM replicates WHERE scenario = ? AND replicate = ?"
        with self.db:
            self.db.execute("BEGIN")
            self.db.executemany(query, [row[:2] for row in batch])

    def _all(self, query: str, *parameters: str) -> list[Any]:
        return self.db.execute(query, parameters).fetchall()


def encode(scenario: Scenario, index: int, record: Record) -> Row:
    """Convert a record to a row of the `replicates` table."""
    return _name(scenario), index, _dumps(record.rows), record.error


@contextmanager
def open_store(
    store: str | os.PathLike[str], seed: int | None = None, common: Collection[str] = ()
) -> Iterator[Store]:
    """Open a store, or create one if a seed is given. Never alter any other file."""
    path = Path(store).expanduser().absolute()
    if path.is_dir() or not path.parent.is_dir():
        raise ValueError(f"store must name a file in a folder that exists, got {path}.")
    if seed is None and not path.exists():
        raise FileNotFoundError(f"There is no store at {path}.")
    foreign = (
        f"{path} is not an mcdoc store. The file is unchanged. Choose another name."
    )
    try:
        db = sqlite3.connect(
            path, timeout=LOCK_SECONDS, isolation_level=None, check_same_thread=False
        )
        with closing(db):
            if seed is not None and _is_new(db, path):
                _start(db, seed, common)
            if _pragma(db, "application_id") != APPLICATION_ID:
                raise ValueError(foreign)
            if (version := _pragma(db, "user_version")) > FORMAT:
                raise ValueError(
                    f"{path} has store format {version}, but this version of mcdoc "
                    f"reads only formats up to {FORMAT}. The store is unchanged. "
                    "Upgrade mcdoc to open it."
                )
            query = f"SELECT seed, {'common' if version == 3 else 'NULL'} FROM study"
            [(stored, names)] = db.execute(query).fetchall()
            yield Store(db, path, int(stored), frozenset(json.loads(names or "[]")))
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
            raise ValueError(foreign) from None
        if error.sqlite_errorcode == sqlite3.SQLITE_CORRUPT:
            raise OSError(
                f"The store {path} is damaged. This can happen if a copy is "
                "interrupted, or is made during a run. Copy the original again, or "
                "start a store with another name."
            ) from error
        raise OSError(
            f"The store {path} could not be used: {error}. Check that its disk has "
            "room and that you may write there, then make the same call again."
        ) from error


def _is_new(db: sqlite3.Connection, path: Path) -> bool:
    """Say whether the file is empty, so that a store can be created in it."""
    # SQLite treats any one-byte file as empty, because on a FAT drive under macOS it
    # writes "S" to a new file. So check that byte, to protect a user's own file. The
    # page count is read first, since that rolls back an interrupted creation.
    return not _pragma(db, "page_count") and path.read_bytes()[:1] in (b"", b"S")


def _start(db: sqlite3.Connection, seed: int, common: Collection[str]) -> None:
    with db:
        db.execute("BEGIN IMMEDIATE")
        # Another run may have created the store meanwhile.
        if not _pragma(db, "application_id"):
            for statement in SCHEMA:
                db.execute(statement)
            db.execute("INSERT INTO study (seed) VALUES (?)", [str(seed)])
            if common:
                for statement in WITH_COMMON:
                    db.execute(statement)
                db.execute("UPDATE study SET common = ?", [json.dumps(sorted(common))])


def _pragma(db: sqlite3.Connection, name: str) -> int:
    return db.execute(f"PRAGMA {name}").fetchall()[0][0]


def _name(scenario: Scenario) -> str:
    return f"{scenario.key:032x}"


def _dumps(value: object) -> str:
    return _standard(json.dumps(value))


def _loads(text: str) -> Any:
    return json.loads(_standard(text))


def _standard(text: str) -> str:
    """Convert Python's JSON to standard JSON: NaN to null, and Infinity to 1e999."""
    if "NaN" not in text and "Infinity" not in text:
        return text
    return STRING_OR_CONSTANT.sub(lambda x: CONSTANTS.get(x[0], x[0]), text)
