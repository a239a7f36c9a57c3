"""Applies insertions to a file's bytes, in whatever encoding they have."""

from collections.abc import Sequence
from typing import Final, NamedTuple

_UNICODE: Final = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
_MARK: Final = "\ufeff"


class UnannotatableError(Exception):
    """A file must be left as it is. The message says why."""


class Insertion(NamedTuple):
    offset: int
    text: str


class Changes(NamedTuple):
    methods: int
    insertions: Sequence[Insertion]


class Revision(NamedTuple):
    methods: int
    before: str
    after: str
    """With the byte order mark, if there is one, as `before` is."""
    original: bytes
    data: bytes


def revised(data: bytes, text: str, changes: Changes) -> Revision:
    """`text` is what the scan made of `data`, and what the insertions' offsets count."""
    for mark in ("", _MARK):
        for encoding in _UNICODE:
            if (mark + text).encode(encoding) == data:
                after = mark + _inserted(text, changes.insertions)
                return Revision(changes.methods, mark + text, after, data, after.encode(encoding))
    if len(data) != len(text):
        raise UnannotatableError("some of its bytes are not valid in its encoding")
    # In a code page each byte was read as one character, and Latin-1 gives each one back.
    spliced = _inserted(data.decode("latin-1"), changes.insertions).encode("latin-1")
    return Revision(changes.methods, text, _inserted(text, changes.insertions), data, spliced)


def _inserted(text: str, insertions: Sequence[Insertion]) -> str:
    parts: list[str] = []
    start = 0
    for offset, addition in sorted(insertions):
        parts += (text[start:offset], addition)
        start = offset
    return "".join((*parts, text[start:]))
