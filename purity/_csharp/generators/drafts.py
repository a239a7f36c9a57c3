"""Parses generated C#, and moves each node to the place in the user's file that it stems from."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Final, NamedTuple, TypeVar, cast

from msgspec import Struct
from msgspec.structs import astuple, replace

from purity._csharp.syntax import tree
from purity._csharp.syntax.declarations import (
    CompilationUnit,
    Declaration,
    Extent,
    Member,
    Problem,
    TopLevelStatements,
    TypeDeclaration,
)
from purity._csharp.syntax.parser import parse

_LINE_END: Final = re.compile(r"\r\n|[\n\r\x85\u2028\u2029]")
_Tree = TypeVar("_Tree")


class Piece(NamedTuple):
    """Some C#. Each piece starts a line, so that no line stems from two places."""

    text: str
    line: int
    offset: int | None = None
    """Where the user wrote it. `None` if it is generated."""


class Lines:
    def __init__(self, text: str) -> None:
        self._starts = [0, *(end.end() for end in _LINE_END.finditer(text))]

    def at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def start(self, line: int) -> int:
        return self._starts[min(line, len(self._starts)) - 1]


def parse_pieces(
    pieces: Sequence[Piece], original: str, symbols: frozenset[str]
) -> CompilationUnit:
    text = "\n".join(piece.text for piece in pieces)
    starts = list(accumulate((len(piece.text) + 1 for piece in pieces[:-1]), initial=0))
    drafted, written = Lines(text), Lines(original)

    def origin(offset: int) -> tuple[int, int | None]:
        index = bisect_right(starts, offset) - 1
        piece = pieces[index]
        if piece.offset is None:
            return piece.line, None
        own = piece.offset + offset - starts[index]
        return written.at(own), own

    def line_of(line: int) -> int:
        return origin(drafted.start(line))[0]

    def extent_of(name_line: int, extent: Extent) -> Extent:
        line, name = origin(drafted.start(name_line) + extent.column - 1)
        first, last = min(line, line_of(extent.first_line)), max(line, line_of(extent.last_line))
        if name is None:
            return Extent(first, last, 1, written.start(first), is_generated=True)
        start = origin(extent.offset)[1]
        return Extent(first, last, name - written.start(line) + 1, name if start is None else start)

    return _moved(parse(text, symbols), line_of, extent_of)


def members_from(text: str, origin: Declaration) -> tuple[Member, ...]:
    """Generated members, placed at the declaration that asks for them."""
    holder = parse(f"class Generated {{ {text} }}", frozenset()).members[0]
    assert isinstance(holder, TypeDeclaration)
    extent = replace(origin.extent, is_generated=True)
    return _moved(holder.members, lambda _: origin.line, lambda *_: extent)


def _moved(
    root: _Tree, line_of: Callable[[int], int], extent_of: Callable[[int, Extent], Extent]
) -> _Tree:
    def move(value: object) -> object:
        if isinstance(value, bytes):
            return tree.encode(cast("tree.Block", move(tree.decode(value))))
        if isinstance(value, tuple):
            return tuple(map(move, value))
        if not isinstance(value, Struct) or isinstance(value, Extent):
            return value
        moved = type(value)(*map(move, astuple(value)))
        if isinstance(value, Declaration | TopLevelStatements):
            moved = replace(moved, extent=extent_of(value.line, value.extent))
        if isinstance(value, tree.Node | tree.Failure | Problem):
            moved = replace(moved, line=line_of(value.line))
        return moved

    return cast("_Tree", move(root))
