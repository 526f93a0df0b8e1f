"""What is remembered between runs, in one SQLite file in the user's cache.

SQLite makes it survive a kill and two runs at once. It only ever saves time, so if it cannot be
read or written, everything is worked out again.
"""

import os
import sqlite3
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property

from repro.harness import limits
from repro.harness.files import cache_folder

_SCHEMA = """
PRAGMA auto_vacuum = FULL;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS entries (
    kind TEXT, key TEXT, value TEXT, used REAL, PRIMARY KEY (kind, key)
);
"""
_KEYS_A_QUERY = 500


class Store:
    """Text by kind and key. Past its size limit, what was written longest ago is dropped."""

    def __init__(self) -> None:
        self._path = cache_folder() / "store.sqlite"

    def get(self, kind: str, keys: Iterable[str]) -> dict[str, str]:
        """Return the values of those keys that have one."""
        spelt = {ascii(key): key for key in keys}  # A path need not be valid Unicode.
        wanted = list(spelt)
        found: dict[str, str] = {}
        try:
            for start in range(0, len(wanted), _KEYS_A_QUERY):
                some = wanted[start : start + _KEYS_A_QUERY]
                marks = ",".join("?" * len(some))
                query = f"SELECT key, value FROM entries WHERE kind = ? AND key IN ({marks})"
                rows = self._database.execute(query, [kind, *some])
                found.update((spelt[key], value) for key, value in rows)
        except sqlite3.Error as error:
            self._give_up(error)
        return found

    def put(self, kind: str, entries: Mapping[str, str | None]) -> None:
        """Write the entries in one transaction. A value of None deletes its key."""
        if not entries:
            return
        now = time.time()
        rows = [(kind, ascii(key), value, now) for key, value in entries.items()]
        try:
            with self._database as database:
                database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)", rows)
                if None in entries.values():
                    database.execute("DELETE FROM entries WHERE value IS NULL")
                self._shrink(database)
        except sqlite3.Error as error:
            self._give_up(error)

    @cached_property
    def secret(self) -> bytes:
        """A random key for the digests of environment variables, kept apart from them."""
        path = self._path.with_name("store.key")
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
                file.write(os.urandom(32))
        with suppress(OSError):
            return path.read_bytes()[:32] or os.urandom(32)
        return os.urandom(32)

    def close(self) -> None:
        if "_database" in vars(self):
            vars(self).pop("_database").close()

    @cached_property
    def _database(self) -> sqlite3.Connection:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise sqlite3.OperationalError(str(error)) from None
        database = sqlite3.connect(self._path, timeout=30)
        database.executescript(_SCHEMA)
        return database

    def _shrink(self, database: sqlite3.Connection) -> None:
        size = "SELECT (page_count - freelist_count) * page_size FROM " + ", ".join(
            f"pragma_{name}" for name in ("page_count", "freelist_count", "page_size")
        )
        oldest = (
            "DELETE FROM entries WHERE rowid IN (SELECT rowid FROM entries ORDER BY used "
            "LIMIT 1 + (SELECT count(*) FROM entries) / 4)"
        )
        while database.execute(size).fetchone()[0] > limits.STORE_BYTES:
            if not database.execute(oldest).rowcount:
                break

    def _give_up(self, error: sqlite3.Error) -> None:
        """Go on in memory. A damaged file is removed, so that the next run starts a new one."""
        self.close()
        if not isinstance(error, sqlite3.OperationalError):
            with suppress(OSError):
                self._path.unlink()
        vars(self)["_database"] = database = sqlite3.connect(":memory:")
        database.executescript(_SCHEMA)
