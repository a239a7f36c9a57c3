"""Runs tree-sitter-c-sharp on a skeleton, and mends the valid C# that it cannot read."""

import mmap
import re
from collections.abc import Mapping
from typing import TypeVar

import tree_sitter_c_sharp
from tree_sitter import Language, Node, Parser, Point

_Value = TypeVar("_Value")

_LANGUAGE = Language(tree_sitter_c_sharp.language())

# Each repair keeps the length. Conversion reads spellings from the file, so it sees the old name.
_REPAIRS = (
    # A contextual keyword where only a name can stand.
    (
        re.compile(
            rb"\b[a-z](?<![@\w].)(?=(?:sync|wait|ith|ar|coped|artial|equired|ile|ecord|rom|ield)\b"
            rb"\s*(?:[-+*/%^&|<>=?.,;:)\]}]|!=|(?:in|is|as|switch)\b))"
        ),
        b"X",
    ),
    # A range variable named `_`.
    (re.compile(rb"(\b(?:from|let|join|into)\s+)_\b"), rb"\1X"),
    (re.compile(rb"\b_(?=\s+in\b)"), b"X"),
    # `*p++ = x`: a call can be assigned to. `pieces` tells it from a real one.
    (re.compile(rb"(?:\+\+|--)(?=\s*(?:[-+*/%^&|]|<<|>>>?)?=(?!=))"), b"()"),
    # `*--p = x`: likewise, as `**p = x`.
    (re.compile(rb"\*(?:\+\+|--)(?=[\w.]+\s*[-+*/%^&|]?=(?!=))"), b"** "),
    # A call of something named `async`.
    (re.compile(rb"\basync(?=\s*\((?:[^()]|\([^()]*\))*+\)(?!\s*=>))"), b"Xsync"),
    # `x! = y`.
    (re.compile(rb"!(?=\s+=(?!=)|\s*(?:[-+*/%^&|]|\?\?)=)"), b" "),
)

# The grammar reserves no word, so it may read `(a) is -1` as a cast of a variable named `is`.
_AFTER_PARENTHESIS = re.compile(
    rb"\)\s*+(?:(?P<anywhere>is\b|as\b|&&)|(?P<constant_pattern>and|or|when)\b"
    rb"|(?P<query_expression>from|let|where|join|on|equals|into|orderby|ascending|descending"
    rb"|select|group|by)\b)"
)
_MAX_REREADS = 8
_CHUNK_BYTES = 1 << 14
_SPARE_BYTES = 1 << 25
"""The tree of one chunk has been seen to take up to half of this."""


def read(code: bytes) -> Node:
    """The root of the grammar's tree. If it `has_error`, nothing in it can be trusted."""
    root = _parse(code)
    for _ in range(_MAX_REREADS):
        mended = _without_false_casts(code, root)
        if root.has_error:
            for pattern, replacement in _REPAIRS:
                mended = pattern.sub(replacement, mended)
        if mended == code:
            break
        code, root = mended, _parse(mended)
    return root


def size_of(code: bytes) -> int:
    """How many of a skeleton's characters are not blank."""
    return len(code) - code.count(b" ") - code.count(b"\n")


def _parse(code: bytes) -> Node:
    """Tree-sitter crashes the process if it is refused memory, so it is stopped before that."""
    is_starved = False

    def chunk_at(offset: int, _point: Point) -> bytes:
        nonlocal is_starved
        is_starved = is_starved or (offset < len(code) and not _can_allocate(_SPARE_BYTES))
        return b"" if is_starved else code[offset : offset + _CHUNK_BYTES]

    root = Parser(_LANGUAGE).parse(chunk_at).root_node
    if is_starved:
        raise MemoryError
    return root


def _can_allocate(size: int) -> bool:
    try:
        mmap.mmap(-1, size).close()
    except OSError:
        return False
    return True


def _without_false_casts(code: bytes, root: Node) -> bytes:
    """Blanks their parentheses: what can pass for a type needs none."""
    mended = bytearray(code)
    for found in _AFTER_PARENTHESIS.finditer(code):
        node = root.descendant_for_byte_range(*found.span())
        if (
            node is not None
            and node.type == "cast_expression"
            and (found.lastgroup == "anywhere" or _is_inside(node, found.lastgroup))
        ):
            mended[node.start_byte] = mended[found.start()] = ord(" ")
    return bytes(mended)


def _is_inside(node: Node | None, kind: str | None) -> bool:
    while node is not None and node.type != kind:
        node = node.parent
    return node is not None


def first_error(root: Node) -> Node:
    """The first place where a tree that `has_error` goes wrong."""
    node = root
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node


def is_deeper_than(node: Node, limit: int) -> bool:
    pending = [(node, limit)]
    while pending:
        current, allowed = pending.pop()
        if allowed == 0:
            return True
        if current.descendant_count > allowed:
            pending.extend((child, allowed - 1) for child in current.children)
    return False


def kind_id(name: str) -> int:
    """The number of a kind of node, which is quicker to read and compare than its name."""
    found = _LANGUAGE.id_for_node_kind(name, True) or _LANGUAGE.id_for_node_kind(name, False)
    if not found:
        raise LookupError(f"the grammar has no node named {name}")
    return found


def by_kind(table: Mapping[str, _Value]) -> dict[int, _Value]:
    return {kind_id(name): value for name, value in table.items()}
