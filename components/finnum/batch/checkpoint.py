"""The results of an unfinished run, stored beside its output file until that is complete."""

import hashlib
import json
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..inputs.items import Failure, Item, RawFile
from ..outputs.arrow import DECIMAL_COLUMNS
from ..outputs.atomic import TEMPORARY_SUFFIX, make_write_error
from ..outputs.rows import Result

_FORMAT_VERSION = 1
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS job (fingerprint TEXT);
CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, result TEXT);
PRAGMA user_version = {_FORMAT_VERSION};
"""


class Checkpoint:
    """Results are keyed by an input's name and content, so a changed input is a cache miss."""

    def __init__(self, directory: Path, database: sqlite3.Connection) -> None:
        self.directory, self._database = directory, database

    def load_result(self, item: Item) -> Result | None:
        if isinstance(item, Failure):
            return None
        query = "SELECT result FROM results WHERE key = ?"
        row = self._database.execute(query, [_compute_key(item)]).fetchone()
        return row and Result(*json.loads(row[0], object_hook=_parse_decimals))

    def save_results(self, items: Sequence[Item], outcomes: Sequence[Result | Failure]) -> None:
        """Failures are not saved, so the next run retries them."""
        rows = (
            (_compute_key(item), json.dumps(outcome, default=str))
            for item, outcome in zip(items, outcomes, strict=True)
            if isinstance(outcome, Result)
        )
        with self._database:
            self._database.executemany("REPLACE INTO results VALUES (?, ?)", rows)


def _compute_key(item: Item) -> bytes:
    content = item.data if isinstance(item, RawFile) else repr(item).encode()
    return hashlib.sha256(f"{item.source}\0".encode() + content).digest()


def _parse_decimals(row: dict[str, Any]) -> dict[str, Any]:
    return row | {name: Decimal(row[name]) for name in DECIMAL_COLUMNS if row.get(name)}


@contextmanager
def open_checkpoint(output_path: Path, fingerprint: str) -> Iterator[Checkpoint]:
    """Lock out other runs. The directory is kept if the block fails after saving a result."""
    target = output_path.resolve()
    directory = target.with_name(f".{target.name}.partial")
    try:
        # It holds the user's text. `chmod` covers a directory that an earlier release left.
        directory.mkdir(0o700, parents=True, exist_ok=True)
        directory.chmod(0o700)
        with closing(sqlite3.connect(directory / "progress.sqlite", timeout=0)) as database:
            _prepare_database(database, directory, fingerprint)
            try:
                yield Checkpoint(directory, database)
            except InputError:
                if not database.execute("SELECT 1 FROM results").fetchone():
                    _remove_checkpoint(database, directory)
                raise
            _remove_checkpoint(database, directory)
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise InputError(f"{output_path}: Another run is writing this file.") from None
        raise InputError(f"{directory}: The checkpoint cannot be written: {error}.") from None
    except OSError as error:
        raise make_write_error(output_path, error) from None


def _prepare_database(database: sqlite3.Connection, directory: Path, fingerprint: str) -> None:
    # The lock lasts as long as the connection, and the OS releases it if the process dies.
    database.executescript(
        "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
        "BEGIN EXCLUSIVE; COMMIT;"
    )
    if database.execute("PRAGMA user_version").fetchone()[0] > _FORMAT_VERSION:
        raise InputError(
            f"{directory}: The checkpoint is from a later release. Use that release, or delete it."
        )
    for leftover in directory.glob(f".*{TEMPORARY_SUFFIX}"):  # Partial output of a killed run.
        shutil.rmtree(leftover)
    database.executescript(_SCHEMA)
    if database.execute("SELECT fingerprint FROM job").fetchone() != (fingerprint,):
        with database:
            database.execute("DELETE FROM results")
            database.execute("DELETE FROM job")
            database.execute("INSERT INTO job VALUES (?)", [fingerprint])


def _remove_checkpoint(database: sqlite3.Connection, directory: Path) -> None:
    database.close()
    shutil.rmtree(directory, ignore_errors=True)
