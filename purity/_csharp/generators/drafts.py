"""Parses generated C#, and moves each node to the place in the user's file that it stems from."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple, TypeVar, cast

from msgspec import Struct
from msgspec.structs import astuple, replace

from purity._base.spans import Lines, PackedSpan, Span, line_of, pack, unpack
from purity._csharp.syntax import tree
from purity._csharp.syntax.declarations import (
    CompilationUnit,
    Declaration,
    Extent,
    Member,
    Problem,
    TypeDeclaration,
)
from purity._csharp.syntax.parser import parse

_Tree = TypeVar("_Tree")


class Piece(NamedTuple):
    """Some C#. Each piece starts a line, so that no line stems from two places."""

    text: str
    line: int
    offset: int | None = None
    """Where the user wrote it. `None` if it is generated."""


def parse_pieces(
    pieces: Sequence[Piece], original: str, symbols: frozenset[str]
) -> CompilationUnit:
    text = "\n".join(piece.text for piece in pieces)
    starts = list(accumulate((len(piece.text) + 1 for piece in pieces[:-1]), initial=0))
    drafted, written = Lines(text), Lines(original)

    def origin(start: int, end: int) -> Span:
        """A range keeps its columns as far as the piece in which it starts is the user's."""
        index = bisect_right(starts, start) - 1
        piece = pieces[index]
        if piece.offset is None:
            return Span.of_line(piece.line)
        first, length = start - starts[index], len(piece.text)
        own = piece.offset + min(first, length)
        return written.span(own, max(own, own_offset(end) or piece.offset + length))

    def own_offset(offset: int) -> int | None:
        index = bisect_right(starts, offset) - 1
        own = pieces[index].offset
        return None if own is None else own + offset - starts[index]

    def moved_span(span: Span) -> Span:
        start = drafted.offset(span.line, span.column)
        moved = origin(start, drafted.offset(span.end_line, span.end_column))
        return Span.of_line(moved.line) if span.is_empty else moved

    def extent_of(extent: Extent) -> Extent:
        line = origin(extent.name_offset, extent.name_offset).line
        span, last = moved_span(extent.span), moved_span(Span.of_line(extent.last_line)).line
        name, start = own_offset(extent.name_offset), own_offset(extent.offset)
        if name is None or start is None or span.line > line or span.end_line < max(line, last):
            first, last = min(line, span.line), max(line, last)
            span = written.span(written.start(first), written.end(last))
        if name is None:
            start = written.start(span.line)
            return Extent(span, start, start, is_generated=True)
        return Extent(span, name if start is None else start, name)

    return _moved(parse(text, symbols), lambda span: pack(moved_span(unpack(span))), extent_of)


def members_from(text: str, origin: Declaration) -> tuple[Member, ...]:
    """Generated members, placed at the declaration that asks for them."""
    holder = parse(f"class Generated {{ {text} }}", frozenset()).members[0]
    assert isinstance(holder, TypeDeclaration)
    extent = replace(origin.extent, is_generated=True)
    return _moved(holder.members, lambda _: origin.span, lambda _: extent)


def _moved(
    root: _Tree, span_of: Callable[[PackedSpan], PackedSpan], extent_of: Callable[[Extent], Extent]
) -> _Tree:
    def move(value: object) -> object:
        if isinstance(value, bytes):
            return tree.encode(cast("tree.Block", move(tree.decode(value))))
        if isinstance(value, tuple):
            return tuple(map(move, value))
        if isinstance(value, Extent):
            return extent_of(value)
        if isinstance(value, Problem):
            return replace(value, line=line_of(span_of(value.line)))
        if not isinstance(value, Struct):
            return value
        moved = type(value)(*map(move, astuple(value)))
        if isinstance(value, tree.Node | tree.Failure):
            moved = replace(moved, span=span_of(value.span))
        return moved

    return cast("_Tree", move(root))
