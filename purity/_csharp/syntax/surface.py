"""What the code of other files can tell about a file.

If an edit leaves that the same, only the types that the file declares need binding again. A stage
that comes to read anything more of another member must add it here.
"""

from collections.abc import Iterator
from functools import cache
from typing import Final

from msgspec import Struct, msgpack

from purity._csharp.syntax import tree
from purity._csharp.syntax.declarations import (
    CompilationUnit,
    EnumMember,
    ExtensionBlock,
    FieldDeclaration,
    MethodDeclaration,
    NamespaceDeclaration,
    TypeDeclaration,
)

_POSITIONS: Final = frozenset(("span", "extent", "problems"))


def surface_of(unit: CompilationUnit) -> bytes:
    """The declarations, without their positions and with few of their bodies."""
    parts: list[object] = []
    _flatten(unit, parts, shows_code=False)
    return msgpack.encode(parts)


def _flatten(value: object, parts: list[object], *, shows_code: bool) -> None:
    if isinstance(value, Struct):
        shows_code = shows_code or _shows_code(value)
        parts.append(type(value).__name__)
        for name in _fields_of(type(value)):
            if field := getattr(value, name):
                parts.append(name)
                _flatten(field, parts, shows_code=shows_code)
            else:
                parts.append(repr(field))
    elif isinstance(value, tuple):
        parts.append(len(value))
        for each in value:
            _flatten(each, parts, shows_code=shows_code)
    elif not isinstance(value, bytes):
        parts.append(value)
    elif shows_code:
        _flatten(tree.decode(value), parts, shows_code=True)


def _shows_code(node: Struct) -> bool:
    """Constants are folded where they are used, and a `ref` helper may fill its caller's cache."""
    if isinstance(node, MethodDeclaration):
        return any("ref" in each.modifiers for each in node.parameters)
    if isinstance(node, ExtensionBlock):
        return "ref" in node.receiver.modifiers
    if isinstance(node, FieldDeclaration):
        return "const" in node.modifiers
    return isinstance(node, EnumMember)


@cache
def _fields_of(kind: type[Struct]) -> tuple[str, ...]:
    return tuple(name for name in kind.__struct_fields__ if name not in _POSITIONS)


def outermost_types(unit: CompilationUnit) -> tuple[str, ...]:
    """Full names, without arities. Files that have none in common share no partial type."""
    return (*_names(unit.members, ""), *(("Program",) if unit.statements else ()))


def _names(
    members: tuple[NamespaceDeclaration | TypeDeclaration, ...], prefix: str
) -> Iterator[str]:
    for member in members:
        if isinstance(member, TypeDeclaration):
            yield prefix + member.name
        else:
            yield from _names(member.members, f"{prefix}{'.'.join(member.name)}.")
