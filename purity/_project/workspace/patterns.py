"""Patterns in the syntax of `.gitignore`, matched name by name as git does.

A stock `.gitignore` has hundreds. Compiling them all, as the pathspec library does, takes half as
long as a cached scan, and a pattern compiled whole can backtrack for minutes. So each is tried only
on a path that holds its longest plain text. Inside brackets, escapes and classes are not read.
"""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from purity._project.workspace.paths import composed

_SPECIAL = re.compile(r"\\(.)|\[\^|\*{3,}")
_NOT_PLAIN = re.compile(r"\[!?\]?[^\]]*\]|[*?/]")


class _Pattern(NamedTuple):
    plain: str
    """Text that every matching path holds."""
    names: tuple[str, ...]
    """Each in `fnmatch`'s syntax, or `**` for any number of names."""
    folders_only: bool
    ignores: bool


class Patterns:
    """Paths are relative to the patterns' folder, with `/`. The last pattern to match decides."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._patterns = [*filter(None, map(_parse, lines))][::-1]

    def verdict(self, path: str, *, is_folder: bool) -> bool | None:
        """Whether the path itself is ignored, or `None` if no pattern names it."""
        path = composed(path)
        for pattern in self._patterns:
            applies = pattern.plain in path and (is_folder or not pattern.folders_only)
            if applies and _matches(pattern.names, path.split("/")):
                return pattern.ignores
        return None

    def covers(self, file: str) -> bool:
        """Whether a file is ignored, by its own name or else by the nearest folder's."""
        path = file
        while path and (verdict := self.verdict(path, is_folder=path != file)) is None:
            path = path.rpartition("/")[0]
        return bool(path and verdict)


def _parse(line: str) -> _Pattern | None:
    text = composed(line if line.endswith("\\ ") else line.rstrip())
    body = _SPECIAL.sub(_for_fnmatch, text.removeprefix("!").removesuffix("/"))
    if not body or text.startswith("#"):
        return None
    names = body.removeprefix("/").split("/") if "/" in body else ["**", body]
    if names[-1] == "**":
        names.append("*")  # What is in a folder, but not the folder.
    plain = max(_NOT_PLAIN.split(body), key=len)
    return _Pattern(plain, tuple(names), text.endswith("/"), not text.startswith("!"))


def _for_fnmatch(special: re.Match[str]) -> str:
    escaped = special[1]
    if escaped is None:
        return "[!" if special[0] == "[^" else "**"
    return f"[{escaped}]" if escaped in "*?[" else escaped


def _matches(patterns: Sequence[str], names: Sequence[str]) -> bool:
    """Works backwards, since most patterns start with `**` and most paths fail on their end."""
    unmatched: Sequence[int] = [len(names)]
    for pattern in reversed(patterns):
        if pattern == "**":
            unmatched = range(unmatched[-1] + 1)
        else:
            unmatched = [n - 1 for n in unmatched if n and fnmatchcase(names[n - 1], pattern)]
            if not unmatched:
                return False
    return unmatched[0] == 0
