"""How any stage says that the user's input is at fault."""

import re

from msgspec import Struct
from msgspec.structs import force_setattr


class InputError(Exception):
    """The input cannot be used at all. The message names the file and the cause."""


class NoCodeError(InputError):
    """The path is there, but it leads to no C#."""


class Notice(Struct, frozen=True):
    """Part of the input could not be used, and the scan went on without it."""

    file: str
    message: str
    unread: bool = False
    """Whether code that was asked for was not read, so that its methods may be missing."""

    def __post_init__(self) -> None:
        """A path or a flag may hold bytes that are no text, and a notice must be storable."""
        for name in ("file", "message"):
            force_setattr(
                self, name, getattr(self, name).encode(errors="backslashreplace").decode()
            )

    def __lt__(self, other: "Notice") -> bool:
        """By file, and then by message with its numbers as numbers: line 9 precedes line 10."""
        return self._rank() < other._rank()

    def _rank(self) -> tuple[str, str, str, bool]:
        padded = re.sub(r"\d+", lambda number: number[0].zfill(10), self.message)
        return self.file, padded, self.message, self.unread
