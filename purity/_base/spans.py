"""Ranges of a user's file.

Lines and columns count from 1, and a range ends before its end column. A column counts UTF-16 code
units, as the compiler, SARIF, MSBuild and editors do: a tab is one, and an emoji is two.

Every node of a tree and many an instruction has a span, so there it is packed into one integer,
and unpacked only to be shown.
"""

import re
from bisect import bisect_left, bisect_right
from typing import Final, TypeAlias

from msgspec import Struct


class Span(Struct, frozen=True, order=True, array_like=True, gc=False):
    line: int
    column: int
    end_line: int
    end_column: int

    @classmethod
    def of_line(cls, line: int) -> "Span":
        """Stands for something on a line whose columns are not known, such as generated code."""
        return cls(line, 1, line, 1)

    @property
    def is_empty(self) -> bool:
        return self.line == self.end_line and self.column == self.end_column

    def through(self, last: "Span") -> "Span":
        return Span(self.line, self.column, last.end_line, last.end_column)


PackedSpan: TypeAlias = int
"""From the lowest bits up: line, column, further lines, end column. Or a line number alone."""
NOWHERE: Final[PackedSpan] = 0
"""The span of code that is in no file."""
NO_SPAN: Final = Span.of_line(0)

_COLUMN, _HEIGHT, _END = 22, 38, 48
"""The first bit of each part. The whole fits in the 64 bits that MessagePack allows."""
_LAST_LINE: Final = (1 << _COLUMN) - 1
_LAST_COLUMN: Final = (1 << (_HEIGHT - _COLUMN)) - 1
_GREATEST_HEIGHT: Final = (1 << (_END - _HEIGHT)) - 1
_LEAST_PACKED: Final = 1 << _END
_ONES: Final = 1 | 1 << _COLUMN | 1 << _END

LINE_END: Final = re.compile(r"\r\n|[\n\r\x85\u2028\u2029]")
"""The compiler's. `str.splitlines` also splits at form feeds, and so would miscount."""
_ASTRAL: Final = re.compile("[\U00010000-\U0010ffff]")


def pack(span: Span) -> PackedSpan:
    """Of a span that does not fit, only the line is kept."""
    return pack_points((span.line - 1, span.column - 1), (span.end_line - 1, span.end_column - 1))


def pack_points(start: tuple[int, int], end: tuple[int, int]) -> PackedSpan:
    """As `pack`, from two pairs of a line and a column that count from 0."""
    row, column = start
    end_row, end_column = end
    if row == end_row and column <= end_column < _LAST_COLUMN and row < _LAST_LINE:
        return row + (column << _COLUMN) + (end_column << _END) + _ONES
    if end_row >= _LAST_LINE or column >= _LAST_COLUMN or end_column >= _LAST_COLUMN:
        return row + 1
    if not 0 <= end_row - row <= _GREATEST_HEIGHT:
        return row + 1
    return row + (column << _COLUMN) + (end_row - row << _HEIGHT) + (end_column << _END) + _ONES


def unpack(span: PackedSpan) -> Span:
    if span < _LEAST_PACKED:
        return Span.of_line(span)
    line, height = span & _LAST_LINE, span >> _HEIGHT & _GREATEST_HEIGHT
    return Span(line, span >> _COLUMN & _LAST_COLUMN, line + height, span >> _END)


def line_of(span: PackedSpan) -> int:
    return span if span < _LEAST_PACKED else span & _LAST_LINE


def through(first: PackedSpan, last: PackedSpan) -> PackedSpan:
    """From the start of one span to the end of another. If that does not fit, just the first."""
    if first < _LEAST_PACKED or last < _LEAST_PACKED:
        return first
    height = (last & _LAST_LINE) + (last >> _HEIGHT & _GREATEST_HEIGHT) - (first & _LAST_LINE)
    if not 0 <= height <= _GREATEST_HEIGHT:
        return first
    return first & (1 << _HEIGHT) - 1 | height << _HEIGHT | last >> _END << _END


def has_astral(text: str) -> bool:
    """Whether some character takes two columns."""
    return not text.isascii() and len(text.encode("utf-16-le", "surrogatepass")) > 2 * len(text)


class Lines:
    """Turns the offsets of a text's characters into lines and columns, and back."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._starts = [0, *[end.end() for end in LINE_END.finditer(text)]]
        self._astral = [] if text.isascii() else [found.start() for found in _ASTRAL.finditer(text)]

    def at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def start(self, line: int) -> int:
        return self._starts[min(line, len(self._starts)) - 1]

    def end(self, line: int) -> int:
        """The offset after a line's last character."""
        start = self.start(line)
        found = LINE_END.search(self._text, start)
        return found.start() if found else len(self._text)

    def offset(self, line: int, column: int) -> int:
        start = self.start(line)
        offset = start + column - 1
        for index in range(bisect_left(self._astral, start), len(self._astral)):
            if self._astral[index] >= offset:
                break
            offset -= 1
        return offset

    def span(self, start: int, end: int) -> Span:
        return Span(*self._position(start), *self._position(end))

    def packed(self, start: int, end: int) -> PackedSpan:
        return pack(self.span(start, end))

    def _position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset)
        start = self._starts[line - 1]
        doubles = bisect_left(self._astral, offset) - bisect_left(self._astral, start)
        return line, offset - start + doubles + 1
