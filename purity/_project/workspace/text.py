"""Decodes files as people save them. Line ends are left as they are, for the parser to count."""

import stat
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from pathlib import Path
from typing import Final, NamedTuple

from purity._base.cache.keys import digest_of, key_of
from purity._base.cache.store import NO_CACHE, Cache
from purity._base.errors import InputError

CODE_PAGE: Final = "cp1252"
"""The only one on offer. Given others, the detector takes some short Western files for them."""
_ENCODINGS = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    CODE_PAGE,
)
_MAX_MEGABYTES = 256
_PLAIN = bytes(range(0x20, 0x7F)) + b"\t\n\r"
_PLAIN_SAMPLE = 64
"""Of a file that has only those bytes, the rest can tell the detector nothing new."""


class Decoded(NamedTuple):
    text: str
    """Without byte order marks, or the Ctrl-Z with which DOS tools end a file."""
    encoding: str


def read_source(path: Path) -> str:
    return read_decoded(path).text


def read_decoded(path: Path, cache: Cache = NO_CACHE) -> Decoded:
    """Raises `InputError` if the file cannot be read, is too large or is binary."""
    try:
        status = path.stat()
        # Reading a pipe or a device could block for ever.
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{path}: not a regular file")
        if status.st_size > _MAX_MEGABYTES << 20:
            raise InputError(f"{path}: larger than {_MAX_MEGABYTES} MB")
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    encoding = _encoding_of(data, cache)
    # Two NULs together are the compiler's own test.
    if not encoding or "\0\0" in (text := data.decode(encoding, "replace")):
        raise InputError(f"{path}: a binary file, not text")
    # A script that takes one mark for text writes a second before it.
    return Decoded(text.lstrip("\ufeff").removesuffix("\x1a"), encoding)


def _encoding_of(data: bytes, cache: Cache) -> str | None:
    """Cached, since detection would otherwise be most of a scan in which little has changed."""
    key = key_of("encoding", digest_of(data))
    if known := cache.get(key):
        return known.decode()
    from chardet import detect  # It is slow to import.

    encoding = detect(
        data.removesuffix(b"\x1a"),
        max_bytes=_evidence_in(data),
        include_encodings=_ENCODINGS,
        compat_names=False,
    )["encoding"]
    if encoding:
        cache.put(key, encoding.encode())
    return encoding


def _evidence_in(data: bytes) -> int:
    """How many bytes the detector is shown. Its time grows with them."""
    if data.startswith((BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE)):
        return 4  # Shown more, it would distrust the mark over one damaged character.
    return len(data) + 1 if data.translate(None, _PLAIN) else _PLAIN_SAMPLE


def cause_of(error: InputError, path: str) -> str:
    """An error's message without the file that it starts with, as a `Notice` wants it."""
    return str(error).removeprefix(f"{path}: ")
