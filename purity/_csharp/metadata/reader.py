"""Reads the signatures of the types in a .NET assembly. It never looks at a method's body."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from purity._base.errors import InputError
from purity._csharp.metadata import members
from purity._csharp.metadata.attributes import Attributes
from purity._csharp.metadata.blobs import referenced_type
from purity._csharp.metadata.extensions import is_grouping_type, take_extension_members
from purity._csharp.metadata.records import Access, Kind, Named, TypeRecord, TypeReference
from purity._csharp.metadata.tables import TYPE_DEF_OR_REF, MalformedError, Table, Tables

_ACCESS_MASK, _NESTED_PRIVATE, _INTERFACE, _ABSTRACT, _SEALED = 0x7, 0x3, 0x20, 0x80, 0x100
_ACCESS: Final[dict[int, Access]] = {1: "public", 2: "public", 4: "protected", 7: "protected"}
_KINDS_BY_BASE: Final[dict[TypeReference | None, Kind]] = {
    Named("System.Enum"): "enum",
    Named("System.ValueType"): "struct",
    Named("System.MulticastDelegate"): "delegate",
}
_DAMAGE: Final = (LookupError, ValueError, AttributeError, RecursionError, struct.error)


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Turns each way in which reading an assembly can fail into an `InputError`."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except MalformedError as error:
        raise InputError(f"{path}: not a valid .NET assembly: {error}") from error
    except _DAMAGE as error:
        # Any offset or row number in a damaged file may point nowhere, or back at itself.
        raise InputError(f"{path}: not a valid .NET assembly: its metadata is damaged") from error


def read_types(tables: Tables, *, whole: bool) -> list[TypeRecord]:
    """With `whole`, what is internal or private is kept too."""
    kept = (each for each in tables.numbers(Table.TypeDef) if _is_kept(tables, each, whole))
    return [_read_type(tables, number, whole) for number in kept]


def _is_kept(tables: Tables, number: int, whole: bool) -> bool:
    outer = tables.enclosing_type(number)
    return (whole or tables.row(Table.TypeDef, number).Flags & _ACCESS_MASK in _ACCESS) and (
        outer is None or (_is_kept(tables, outer, whole) and not is_grouping_type(tables, number))
    )


def _read_type(tables: Tables, number: int, whole: bool) -> TypeRecord:
    row = tables.row(Table.TypeDef, number)
    attributes = Attributes(tables, Table.TypeDef, number)
    full_name = tables.type_name(Table.TypeDef, number)
    base_type = None
    if row.Extends_CodedIndex:
        extends = TYPE_DEF_OR_REF.decode(row.Extends_CodedIndex)
        base_type = attributes.annotate(referenced_type(tables, *extends))
    kind = "interface" if row.Flags & _INTERFACE else _KINDS_BY_BASE.get(base_type, "class")
    if full_name == "System.Enum":
        kind = "class"

    nested = tables.nested_types(number)
    methods = members.read_methods(tables, number, in_interface=kind == "interface", whole=whole)
    properties = members.take_properties(tables, number, methods)
    events = members.take_events(tables, number, methods)
    for group in nested:
        if is_grouping_type(tables, group):
            properties += take_extension_members(tables, group, methods)
    fields = tuple(members.read_fields(tables, number, whole=whole))
    storage = next((each for each in fields if kind == "enum" and not each.is_static), None)

    outer = tables.enclosing_type(number)
    inherited = len(tables.generic_parameters(Table.TypeDef, outer)) if outer else 0
    is_static = row.Flags & (_ABSTRACT | _SEALED) == _ABSTRACT | _SEALED
    return TypeRecord(
        full_name,
        _namespace(tables, number),
        tables.string(row.TypeName_StringIndex).partition("`")[0],
        kind,
        tables.type_name(Table.TypeDef, outer) if outer else None,
        _access(row.Flags & _ACCESS_MASK),
        members.read_type_parameters(tables, Table.TypeDef, number)[inherited:],
        base_type,
        tuple(_interfaces(tables, number, whole)),
        is_sealed=bool(row.Flags & _SEALED),
        is_abstract=bool(row.Flags & _ABSTRACT) and not is_static,
        is_static=is_static,
        is_readonly=attributes.has("IsReadOnly"),
        is_ref=attributes.has("IsByRefLike"),
        is_record=any(method.name == "<Clone>$" for method in methods.values()),
        enum_underlying_type=storage.type if storage else None,
        attributes=attributes.kept,
        nested_types=tuple(
            tables.type_name(Table.TypeDef, each)
            for each in nested
            if _is_kept(tables, each, whole)
        ),
        fields=tuple(each for each in fields if each is not storage),
        methods=tuple(methods[each] for each in sorted(methods)),
        properties=tuple(properties),
        events=tuple(events),
    )


def _access(visibility: int) -> Access:
    return _ACCESS.get(visibility, "private" if visibility == _NESTED_PRIVATE else "internal")


def _namespace(tables: Tables, number: int) -> str:
    if outer := tables.enclosing_type(number):
        return _namespace(tables, outer)
    return tables.string(tables.row(Table.TypeDef, number).TypeNamespace_StringIndex)


def _interfaces(tables: Tables, type_number: int, whole: bool) -> Iterator[TypeReference]:
    for number in tables.where(Table.InterfaceImpl, "Class_Index", type_number):
        coded = tables.row(Table.InterfaceImpl, number).Interface_CodedIndex
        interface = referenced_type(tables, *TYPE_DEF_OR_REF.decode(coded))
        # A public type may implement an internal interface, which is no missing ancestor.
        own = tables.types_by_name.get(interface.name) if isinstance(interface, Named) else None
        if own is None or _is_kept(tables, own, whole):
            yield Attributes(tables, Table.InterfaceImpl, number).annotate(interface)
