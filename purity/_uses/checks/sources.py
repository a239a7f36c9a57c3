"""The text of the checked files."""

import os
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Final, NamedTuple

from purity._base.spans import Lines, Span
from purity._project.workspace.lines import read_lines
from purity._project.workspace.paths import readable, relative_name
from purity._uses.checks.faults import FILE_ID, Place

_NOT_CODE: Final = re.compile(
    r"""
      (?P<remark> //.* | /\*[\s\S]*?\*/ | @\*[\s\S]*?\*@ | ^[ \t]*\#.* )
    | (?P<quotes>"{3,})[\s\S]*?(?P=quotes)
    | @\$?"(?:[^"]|"")*+"
    | "(?:[^"\\\n]|\\.)*+"
    | '(?:[^'\\\n]|\\.)*+'
    """,
    re.VERBOSE | re.MULTILINE,
)


class Remark(NamedTuple):
    """A comment or a directive."""

    text: str
    line: int
    code_line: int
    """The line that it speaks of: its own if that has code, or else the next that has."""


class Sources:
    def __init__(
        self,
        path_of: Callable[[str], Path],
        home: Path,
        lines_of: Callable[[str], list[str]] | None = None,
    ) -> None:
        """`home` is the baseline's folder. Without `lines_of`, the text comes from the disk."""
        self._path_of, self._home = path_of, home
        self._lines_of = lines_of or (lambda file: read_lines(self.path(file)))
        self._here = Path.cwd()
        self._shown: dict[str, str] = {}
        self._lines: dict[str, list[str]] = {}

    def path(self, file: str) -> Path:
        return Path(os.path.normpath(self._path_of(file)))

    def shown(self, file: str) -> str:
        """From the current folder if it lies within that, so that an editor can open it."""
        if file not in self._shown:
            path = self.path(file)
            is_near = path.is_relative_to(self._here)
            self._shown[file] = str(path.relative_to(self._here) if is_near else path)
        return self._shown[file]

    def id_of(self, file: str) -> str:
        """A file's ID, which is the same whichever path is scanned, as a baseline needs."""
        return FILE_ID + readable(relative_name(str(self.path(file)), str(self._home)))

    def lines(self, file: str) -> list[str]:
        if file not in self._lines:
            self._lines[file] = self._lines_of(file)
        return self._lines[file]

    def line(self, file: str, number: int) -> str:
        return "".join(self.lines(file)[max(number - 1, 0) : number])

    def remarks(self, file: str) -> Iterator[Remark]:
        text, number, counted = "\n".join(self.lines(file)), 1, 0
        code = _NOT_CODE.sub(_unless_a_remark, text).split("\n")
        with_code = [each for each, line in enumerate(code, 1) if line.strip()]
        for found in _NOT_CODE.finditer(text):
            if found["remark"]:
                number += text.count("\n", counted, found.start())
                counted = found.start()
                at = bisect_left(with_code, number)
                yield Remark(found[0], number, with_code[at] if at < len(with_code) else number)

    def place(self, file: str, span: Span) -> Place:
        """A span that has no columns stands for all the code on its line."""
        return self.start_of(file, span.line) if span.is_empty else Place(file, span)

    def start_of(self, file: str, number: int) -> Place:
        """All the code on a line. Line 0 is the whole file."""
        text, line = self.line(file, number).rstrip(), max(number, 1)
        code = Lines(text).span(len(text) - len(text.lstrip()), len(text))
        return Place(file, Span(line, code.column, line, code.end_column))


def _unless_a_remark(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n") if found["remark"] else found[0]
