"""Positions in a text, as the compiler counts them and as the protocol does.

The compiler also ends a line at U+0085, U+2028 and U+2029, counts UTF-16 units, and sees no byte
order mark. The protocol ends one only at CR and LF, and counts in the units that the client chose.
pygls's own documents follow neither, since they also end a line at a form feed.
"""

import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from os.path import commonprefix
from typing import Final

from lsprotocol.types import Position, Range

from purity._base.spans import NO_SPAN, Lines, Span

_LINE_END: Final = re.compile(r"\r\n|[\r\n]")

Units = Callable[[str], int]
"""Gives a string's length in the client's units."""


class Text:
    """An offset counts the characters of `body`."""

    def __init__(self, text: str, units: Units) -> None:
        self.body: Final = text.lstrip("\ufeff")
        self._units = units
        self._mark = units(text[: len(text) - len(self.body)])

    @cached_property
    def lines(self) -> Lines:
        """The compiler's."""
        return Lines(self.body)

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(end.end() for end in _LINE_END.finditer(self.body))]

    def position(self, offset: int) -> Position:
        line = bisect_right(self._starts, offset) - 1
        before = self._units(self.body[self._starts[line] : offset])
        return Position(line, before + (0 if line else self._mark))

    def offset(self, position: Position) -> int:
        """A position beyond the end of its line, or of the text, stands for that end."""
        if position.line >= len(self._starts):
            return len(self.body)
        offset = self._starts[position.line]
        units = position.character - (0 if position.line else self._mark)
        while units > 0 and offset < len(self.body) and self.body[offset] not in "\r\n":
            units -= self._units(self.body[offset])
            offset += 1
        return offset

    def offsets(self, span: Span) -> tuple[int, int]:
        """A span that has no columns stands for all the code on its line."""
        if span.is_empty:
            number = max(span.line, 1)
            line = self.body[(start := self.lines.start(number)) : self.lines.end(number)].rstrip()
            return start + len(line) - len(line.lstrip()), start + len(line)
        start = self.lines.offset(span.line, span.column)
        return start, self.lines.offset(span.end_line, span.end_column)

    def range(self, span: Span) -> Range:
        return Range(*map(self.position, self.offsets(span)))

    def touches(self, span: Span, start: int, end: int) -> bool:
        first, last = self.offsets(span)
        return first <= end and start <= last


class Edit:
    """What lies between the start and the end that two versions of a text have in common."""

    def __init__(self, before: Text, after: Text) -> None:
        self._before, self._after = before, after
        self._start = len(commonprefix([before.body, after.body]))  # noqa: RUF071
        rests = [text.body[self._start :][::-1] for text in (before, after)]
        self._end = len(before.body) - len(commonprefix(rests))  # noqa: RUF071

    def moved(self, span: Span) -> Span:
        """Where the span's text has gone, or `NO_SPAN` if the edit has changed it."""
        if span == NO_SPAN:
            return span
        start, end = self._before.offsets(span)
        if end <= self._start:
            return span
        if start < self._end:
            return NO_SPAN
        growth = len(self._after.body) - len(self._before.body)
        return self._after.lines.span(start + growth, end + growth)
