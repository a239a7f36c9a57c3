"""Blanks the rows of a large literal table that only repeat an earlier row.

The grammar's tree takes a hundred times the memory of a table's text. Yet two elements of one
initialiser that differ only in their literals call the same members, and the analysis does not
count calls. So of each *shape* of element the first is kept: a shape is the element's text, with
each literal replaced by what overload resolution can see of it. An element with an operator, a
lambda or anything else that is more than data has no shape, and is always kept.
"""

import re
from bisect import bisect
from collections.abc import Hashable
from enum import Enum, auto
from functools import lru_cache
from typing import Final

from purity._csharp.syntax import limits
from purity._csharp.syntax.scanner import BLANKS

_ALWAYS_KEPT: Final = 32
"""Elements at the start of each list. The values in a short one may be read, as routes are."""
_DEEPEST: Final = 50
_THRESHOLDS: Final = sorted(
    {1, *(2**bits + step for bits in (7, 8, 15, 16, 31, 32, 63, 64) for step in (0, 1))}
)
"""Integers between the same two of these fit the same types, and so do their negations."""

_STRETCH: Final = re.compile(rb"(?<![^;])[^;]{1000,}+")
_OPENER: Final = re.compile(rb"[(\[{]")
_NUMERIC_CAST: Final = rb"\((?:s?byte|u?short|n?u?int|u?long|char|float|double|decimal)\)"
_TYPES: Final = rb"<(?:[\w\s,.?]++|\[,*+\]|\([\w\s,.?]*+\)%s)*+>"
_TYPE_ARGUMENTS: Final = _TYPES % (b"|" + _TYPES % (b"|" + _TYPES % b""))
_TEXT: Final = re.compile(rb"(?:[^,()\[\]{}<]++|%s|%s|<[<=])*+" % (_NUMERIC_CAST, _TYPE_ARGUMENTS))
_FLAT_ELEMENTS: Final = re.compile(rb"(?:(?:[^,()\[\]{}<=]++|%s)*+,){2,512}+" % _NUMERIC_CAST)
_DATUM: Final = re.compile(
    rb"""\s*+(?P<prefix>(?:(?:[A-Za-z_]\w*+\s*+)?[=:]\s*+)?(?:%s\s*+)?-?)(?:
        (?P<integer>0[xX][0-9a-fA-F]{1,16}+|0[bB][01]{1,64}+|[0-9]{1,20}+)(?P<width>[uUlL]{0,2}+)
        | (?P<real>[0-9]*+\.?[0-9]++(?:[eE][-+]?[0-9]++)?|[0-9]++)(?P<precision>[fFdDmM]?)
        | (?P<string>@?"\s*+")(?P<encoding>[uU]8)?
        | (?P<character>'[^']++')
        | (?P<name>(?:new\b\s*+)?(?:[.@]?[A-Za-z_][\w.]*+\??(?:%s|%s)?)?)
    )\s*+"""
    % (_NUMERIC_CAST, _TYPE_ARGUMENTS, _NUMERIC_CAST),
    re.VERBOSE,
)
_NESTED: Final = rb"[(\[{](?:[^()\[\]{}]++%s)*+[)\]}]"
_ROW: Final = re.compile(
    rb"(?:[^,()\[\]{}<]++|%s|%s)++,"
    % (_TYPE_ARGUMENTS, _NESTED % (b"|" + _NESTED % (b"|" + _NESTED % b"")))
)
_NUMBER: Final = re.compile(rb"[0-9](?<![\w.].)[\w.]*+")
_MOST_OUTLINES: Final = 1 << 12
_OPERAND: Final = re.compile(rb"\s*+[-(\w]")
_BEFORE_ARRAY: Final = re.compile(rb"\](?:\??\s*+@?\w++\s*+=)?\s*+\Z")
_BEFORE_COLLECTION: Final = re.compile(rb"(?:\A|[=:]|=>|\breturn)\s*+\Z")
_AFTER_COLLECTION: Final = re.compile(rb"\s*+[,;)\]}]")
_LOOK_BEHIND: Final = 200


class _Kind(Enum):
    """What a pair of brackets holds."""

    ARGUMENTS = auto()
    """Or anything else in which an element's position matters."""
    ARRAY = auto()
    INITIALIZER = auto()
    """The initialiser of an object or a collection."""
    COLLECTION = auto()


def without_repeats(code: bytes) -> bytes:
    """The skeleton with the same length and lines."""
    if len(code) < limits.SHORTEST_THINNED_FILE:
        return code
    thinned = bytearray(code)
    for stretch in _STRETCH.finditer(code):
        for start, end in _Stretch(code, *stretch.span()).find_repeats():
            thinned[start:end] = code[start:end].translate(BLANKS)
    _shape_of.cache_clear()
    return bytes(thinned)


@lru_cache(1 << 12)
def _shape_of(text: bytes) -> Hashable | None:
    """The shape of the text between two brackets or commas, if that is only a datum."""
    datum = _DATUM.fullmatch(text)
    if datum is None:
        return None
    prefix, integer, width, real, precision, string, encoding, character, name = datum.groups()
    if integer:
        value = int(integer, 10 if integer.isdigit() else 0)
        return prefix, bisect(_THRESHOLDS, value), width
    if real:
        return prefix, "real", precision
    if string or character:
        return prefix, "string" if string else "character", encoding
    return None if prefix.endswith(b"-") else (prefix, name)


def _outline_of(row: bytes) -> Hashable:
    """Quicker to find than a shape. Rows with the same outline have the same shape."""
    numbers = [_shape_of(number) or number for number in _NUMBER.findall(row)]
    return *_NUMBER.sub(b"0", row).split(), *numbers


class _Stretch:
    """Code without a `;`. Each `_read` method returns the offset at which it stopped."""

    def __init__(self, code: bytes, start: int, end: int) -> None:
        self._code = code
        self._start, self._end = start, end
        self._repeats: list[tuple[int, int]] = []

    def find_repeats(self) -> list[tuple[int, int]]:
        position = self._start
        while opener := _OPENER.search(self._code, position, self._end):
            kind = self._kind(self._start, opener.start(), _Kind.ARGUMENTS)
            position, _ = self._read_list(opener.end(), kind, 0)
        return self._repeats

    def _kind(self, start: int, opening: int, outer: _Kind) -> _Kind:
        """The kind of the list at `opening`, in an element that began at `start`."""
        bracket = self._code[opening]
        if bracket == ord("("):
            return _Kind.ARGUMENTS
        before = self._code[max(start, opening - _LOOK_BEHIND) : opening].rstrip()
        is_bare = not before and not self._code[start:opening].strip()
        if not (before or is_bare):
            return _Kind.ARGUMENTS
        if bracket == ord("["):
            return _Kind.COLLECTION if _BEFORE_COLLECTION.search(before) else _Kind.ARGUMENTS
        if is_bare or before.endswith(b","):
            # A row of a rectangular array, or else the arguments of an `Add`.
            return _Kind.ARRAY if outer is _Kind.ARRAY else _Kind.ARGUMENTS
        return _Kind.ARRAY if _BEFORE_ARRAY.search(before) else _Kind.INITIALIZER

    def _read_list(self, position: int, kind: _Kind, depth: int) -> tuple[int, Hashable | None]:
        """Reads from after the opening bracket to after the closing one."""
        code, earlier = self._code, len(self._repeats)
        shapes = _Shapes(kind)
        repeated: set[Hashable] = set()
        while True:
            if flat := _FLAT_ELEMENTS.match(code, position, self._end):
                self._read_flat(position, flat[0], shapes)
                position = flat.end()
                continue
            start = position
            row = _ROW.match(code, start, self._end) if shapes.may_drop else None
            outline = row and _outline_of(row[0])
            if row and outline in repeated:
                self._drop(start, position := row.end())
                continue
            position, shape = self._read_element(start, kind, depth)
            mark = code[position : position + 1]
            position += 1
            if shapes.add(shape) and mark == b",":
                self._drop(start, position)
                if row and row.end() == position and len(repeated) < _MOST_OUTLINES:
                    repeated.add(outline)
            elif mark == b"<":
                shapes.is_positional = True  # The commas that follow may separate types.
            elif mark != b",":
                break
        if position > self._end:
            return self._end, None
        if kind is _Kind.COLLECTION and not _AFTER_COLLECTION.match(code, position):
            # These were attributes, or the indices in `[a, b] = c`.
            del self._repeats[earlier:]
            shapes.is_positional = True
        return position, shapes.whole(mark)

    def _read_flat(self, position: int, elements: bytes, shapes: "_Shapes") -> None:
        """The quick way through elements that have no brackets. Each ends with a comma."""
        texts = elements.split(b",")[:-1]
        if shapes.has_all({*map(_shape_of, set(texts))}):
            self._drop(position, position + len(elements))
            return
        for text in texts:
            start, position = position, position + len(text) + 1
            if shapes.add(_shape_of(text)):
                self._drop(start, position)

    def _read_element(self, start: int, kind: _Kind, depth: int) -> tuple[int, Hashable | None]:
        code, position = self._code, start
        parts: list[Hashable | None] = []
        while text := _TEXT.match(code, position, self._end):
            # Outside an initialiser, `=` assigns a variable, and the order of those matters.
            is_assignment = kind is not _Kind.INITIALIZER and b"=" in text[0]
            parts.append(None if is_assignment else _shape_of(text[0]))
            position = text.end()
            if position == self._end or code[position] not in b"([{":
                break
            if depth == _DEEPEST:
                return self._end, None
            inner = self._kind(start, position, kind)
            position, shape = self._read_list(position + 1, inner, depth + 1)
            # After `)`, a number may be cast to an enum or be a part of a larger constant.
            is_operand = code[position - 1] == ord(")") and _OPERAND.match(code, position)
            parts.append(None if is_operand else shape)
        if None in parts:
            return position, None
        return position, parts[0] if len(parts) == 1 else tuple(parts)

    def _drop(self, start: int, end: int) -> None:
        while self._repeats and self._repeats[-1][1] >= start:
            start = min(start, self._repeats.pop()[0])
        self._repeats.append((start, end))


class _Shapes:
    """The shapes of one list's elements."""

    def __init__(self, kind: _Kind) -> None:
        self.is_positional = kind is _Kind.ARGUMENTS
        self._first: list[Hashable | None] = []
        self._distinct: set[Hashable | None] = set()

    def add(self, shape: Hashable | None) -> bool:
        """Returns whether the element can be left out."""
        is_repeat = shape in self._distinct
        self._distinct.add(shape)
        if len(self._first) < _ALWAYS_KEPT:
            self._first.append(shape)
            return False
        return is_repeat and shape is not None and not self.is_positional

    @property
    def may_drop(self) -> bool:
        return len(self._first) == _ALWAYS_KEPT and not self.is_positional

    def has_all(self, shapes: set[Hashable | None]) -> bool:
        return self.may_drop and None not in shapes and shapes <= self._distinct

    def whole(self, closer: bytes) -> Hashable | None:
        """The shape of the list."""
        if None in self._distinct:
            return None
        if not self.is_positional:
            return closer, frozenset(self._distinct)
        return (closer, *self._first) if len(self._first) < _ALWAYS_KEPT else None
