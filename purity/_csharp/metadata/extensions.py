"""Recovers C# 14 extension blocks from the form in which the compiler emits them.

Each member of a block becomes an ordinary static method. A nested grouping type repeats the
member as it was declared, and points to a marker type whose one method declares the receiver.
"""

from __future__ import annotations

from typing import Final

from msgspec.structs import replace

from purity._csharp.metadata.attributes import Attributes, map_parts
from purity._csharp.metadata.members import read_method, read_methods, take_properties
from purity._csharp.metadata.records import (
    ExtensionRecord,
    MethodRecord,
    ParameterRecord,
    PropertyRecord,
    TypeReference,
    Variable,
)
from purity._csharp.metadata.tables import Table, Tables

_SPECIAL_NAME: Final = 0x400


def is_grouping_type(tables: Tables, number: int) -> bool:
    is_special = tables.row(Table.TypeDef, number).Flags & _SPECIAL_NAME
    return bool(is_special) and Attributes(tables, Table.TypeDef, number).has("Extension")


def take_extension_members(
    tables: Tables, group: int, methods: dict[int, MethodRecord]
) -> list[PropertyRecord]:
    """Marks the group's members in its container's `methods`, and moves the accessors out."""
    arity = len(tables.generic_parameters(Table.TypeDef, group))
    name = tables.string(tables.row(Table.TypeDef, group).TypeName_StringIndex).partition("`")[0]
    receivers = _receivers(tables, group)
    members: dict[int, MethodRecord] = {}
    implementations: dict[int, int] = {}
    for number, declared in read_methods(tables, group, in_interface=False).items():
        marker = Attributes(tables, Table.MethodDef, number).arguments("ExtensionMarker")
        receiver = receivers.get(marker[0]) if marker else None
        if receiver is None:
            continue
        block = ExtensionRecord(arity, replace(receiver, type=_lift(receiver.type, arity)), name)
        implementation = _find_implementation(declared, block, methods)
        if implementation is not None:
            implementations[number] = implementation
            members[number] = replace(
                methods.pop(implementation),
                block=block,
                is_extension=not declared.is_static,
                is_special=declared.is_special,
            )
    properties = take_properties(tables, group, members)
    methods.update({implementations[number]: member for number, member in members.items()})
    return properties


def _receivers(tables: Tables, group: int) -> dict[object, ParameterRecord]:
    return {
        tables.string(tables.row(Table.TypeDef, marker).TypeName_StringIndex): parameter
        for marker in tables.nested_types(group)
        for method in tables.methods_of(marker)
        for parameter in read_method(tables, method, "public", in_interface=False).parameters
    }


def _find_implementation(
    declared: MethodRecord, block: ExtensionRecord, methods: dict[int, MethodRecord]
) -> int | None:
    parameters = [_lift(each.type, block.arity) for each in declared.parameters]
    if not declared.is_static:
        parameters.insert(0, block.receiver.type)
    for number, method in methods.items():
        if (
            method.name == declared.name
            and len(method.type_parameters) == block.arity + len(declared.type_parameters)
            and [each.type for each in method.parameters] == parameters
        ):
            return number
    return None


def _lift(declared: TypeReference, arity: int) -> TypeReference:
    """Renumbers type parameters, so that the block's become the method's first."""
    if isinstance(declared, Variable):
        return Variable(declared.ordinal + (arity if declared.of_method else 0), of_method=True)
    return map_parts(declared, lambda part: _lift(part, arity))
