"""The cache itself: one SQLite file in the user's cache folder.

It only ever saves time. Whatever cannot be read, checked or written is passed over in silence, and
a damaged file is replaced. SQLite's transactions cover killed runs and runs side by side.
"""

import os
import sqlite3
import time
from contextlib import suppress
from pathlib import Path
from typing import Final, Self

from purity._base.cache.keys import Digest, digest_of
from purity._base.errors import InputError

_FILE: Final = "cache-1.sqlite"
_DEFAULT_MEGABYTES: Final = 1024
_MOST_UNWRITTEN_BYTES: Final = 32 << 20
_PATIENCE_SECONDS: Final = 2
"""How long to wait for another run to finish writing."""
_FRESH_SECONDS: Final = 3600
"""An entry's time of use is renewed no more often than this, so most reads write nothing."""

_SCHEMA: Final = """
    PRAGMA auto_vacuum = FULL;
    CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, used, checksum, value);
"""
_EVICTION: Final = """
    DELETE FROM entries WHERE rowid IN (
        SELECT id FROM (
            SELECT rowid AS id,
                   sum(length(value)) OVER (ORDER BY used DESC, rowid DESC) AS newer,
                   sum(length(value)) OVER () AS total
            FROM entries
        ) WHERE newer > total * ?
    )
"""
"""Keeps the given share of the data, the most recently used."""


class Cache:
    """Entries are written in batches: at the latest, when a `with` block on it ends."""

    def __init__(self, folder: Path | None, limit: int = _DEFAULT_MEGABYTES << 20) -> None:
        """With no folder, nothing is ever found or kept. `limit` is in bytes."""
        self.file = folder and folder / _FILE
        self.limit = limit
        self._connection: sqlite3.Connection | None = None
        self._unwritten: dict[Digest, bytes] = {}
        self._unwritten_bytes = 0
        self._renewed: list[Digest] = []
        self.failure: str | None = None
        """Why it is no longer written to."""

    @classmethod
    def of_user(cls) -> Self:
        megabytes = os.environ.get("PURITY_CACHE_MB") or str(_DEFAULT_MEGABYTES)
        if not (megabytes.isdecimal() and len(megabytes) < 10):
            raise InputError(
                f"PURITY_CACHE_MB must be a whole number of megabytes, not {megabytes!r}"
            )
        return cls(user_folder(), int(megabytes) << 20)

    def __bool__(self) -> bool:
        return self.file is not None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error is not KeyboardInterrupt:
            self._write()
            self._close()

    def get(self, key: Digest) -> bytes | None:
        if self.file is None or key in self._unwritten:
            return self._unwritten.get(key)
        try:
            query = "SELECT used, checksum, CAST(value AS BLOB) FROM entries WHERE key = ?"
            row = self._connect(self.file).execute(query, (key,)).fetchone()
        except (sqlite3.Error, OSError, UnicodeError) as error:
            if not self._replaced_if_damaged(error):
                self.file = None
            return None
        match row:
            case (int(used), checksum, bytes(value)) if checksum == _checksum(key, value):
                if time.time() - used > _FRESH_SECONDS:
                    self._renewed.append(key)
                return value
        return None

    def put(self, key: Digest, value: bytes) -> None:
        if self.file and not self.failure and len(value) < self.limit // 2:
            self._unwritten[key] = value
            self._unwritten_bytes += len(value)
            if self._unwritten_bytes > _MOST_UNWRITTEN_BYTES:
                self._write()

    @property
    def size(self) -> int:
        """In bytes, on disk."""
        with suppress(OSError):
            return self.file.stat().st_size if self.file else 0
        return 0

    def clear(self) -> None:
        """Raises `OSError`."""
        self._close()
        if self.file:
            self.file.with_name(f"{_FILE}-journal").unlink(missing_ok=True)
            self.file.unlink(missing_ok=True)

    def _write(self) -> None:
        entries, self._unwritten, self._unwritten_bytes = self._unwritten, {}, 0
        renewed, self._renewed = self._renewed, []
        if self.file is None or self.failure or not (entries or renewed):
            return
        now = int(time.time())
        rows = ((key, now, _checksum(key, value), value) for key, value in entries.items())
        try:
            with self._connect(self.file) as transaction:
                renewals = ((now, key) for key in renewed)
                transaction.executemany("UPDATE entries SET used = ? WHERE key = ?", renewals)
                transaction.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)", rows)
            if self.size > self.limit:
                with self._connect(self.file) as transaction:
                    # Making room to spare keeps the next runs from doing this again.
                    transaction.execute(_EVICTION, (0.75 * self.limit / self.size,))
        except (sqlite3.Error, OSError, UnicodeError, ArithmeticError) as error:
            if not self._replaced_if_damaged(error):
                self.failure = getattr(error, "strerror", None) or str(error)

    def _connect(self, file: Path) -> sqlite3.Connection:
        if self._connection is None:
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._connection = sqlite3.connect(file, _PATIENCE_SECONDS, check_same_thread=False)
            if not self.size:
                self._connection.executescript(_SCHEMA)
            self._connection.execute("PRAGMA synchronous = OFF")
        return self._connection

    def _replaced_if_damaged(self, error: Exception) -> bool:
        reason = getattr(error, "sqlite_errorname", "")
        is_damaged = isinstance(error, UnicodeError) or reason.startswith(
            ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")
        )
        self._close()
        if is_damaged:
            with suppress(OSError):
                self.clear()
                return True
        return False

    def _close(self) -> None:
        if self._connection:
            with suppress(sqlite3.Error):
                self._connection.close()
            self._connection = None


NO_CACHE: Final = Cache(None)


def user_folder() -> Path:
    if chosen := os.environ.get("PURITY_CACHE"):
        return Path(os.path.expanduser(chosen))  # noqa: PTH111  # Path's own can raise.
    from platformdirs import user_cache_path

    return user_cache_path("purity", appauthor=False)


def _checksum(key: Digest, value: bytes) -> Digest:
    return digest_of(key + digest_of(value))
