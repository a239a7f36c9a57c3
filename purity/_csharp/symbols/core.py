"""The types that the language itself relies on. They always come from the base library."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Final

from purity._csharp.symbols.library import base_library
from purity._csharp.symbols.types import TUPLE_REST, NamedType, Type, TypeDefinition

KEYWORD_TYPES: Final = {
    "bool": "System.Boolean",
    "byte": "System.Byte",
    "char": "System.Char",
    "decimal": "System.Decimal",
    "double": "System.Double",
    "float": "System.Single",
    "int": "System.Int32",
    "long": "System.Int64",
    "nint": "System.IntPtr",
    "nuint": "System.UIntPtr",
    "object": "System.Object",
    "sbyte": "System.SByte",
    "short": "System.Int16",
    "string": "System.String",
    "uint": "System.UInt32",
    "ulong": "System.UInt64",
    "ushort": "System.UInt16",
    "void": "System.Void",
}


def well_known(full_name: str, *arguments: Type) -> NamedType:
    """A type that the base library is certain to have, such as ``System.Span`1``."""
    return _definition(full_name).construct(arguments)


@cache
def _definition(full_name: str) -> TypeDefinition:
    definition = base_library().find_type(full_name)
    if definition is None:
        raise LookupError(f"the base library has no type {full_name}")
    return definition


@cache
def keyword_type(keyword: str) -> NamedType:
    return well_known(KEYWORD_TYPES[keyword])


def nullable_of(underlying: Type) -> NamedType:
    return well_known("System.Nullable`1", underlying)


def tuple_of(elements: Sequence[Type], names: Sequence[str | None] = ()) -> NamedType:
    arguments = tuple(elements)
    if len(elements) > TUPLE_REST:
        arguments = (*elements[:TUPLE_REST], tuple_of(elements[TUPLE_REST:]))
    definition = well_known(f"System.ValueTuple`{len(arguments)}").definition
    return definition.construct(arguments, tuple(names) if any(names) else ())
