"""Reads the rows of one type's members, and translates the runtime's flags into C#'s modifiers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, Literal

from msgspec.structs import replace

from purity._csharp.metadata.attributes import Attributes, method_parent
from purity._csharp.metadata.blobs import Blob, referenced_type
from purity._csharp.metadata.records import (
    Access,
    AttributeRecord,
    Constant,
    EventRecord,
    FieldRecord,
    MethodRecord,
    Named,
    ParameterRecord,
    Passing,
    PropertyRecord,
    Slot,
    TypeParameterRecord,
    TypeReference,
)
from purity._csharp.metadata.tables import (
    HAS_CONSTANT,
    HAS_SEMANTICS,
    METHOD_DEF_OR_REF,
    TYPE_DEF_OR_REF,
    MalformedError,
    Table,
    Tables,
)

_ACCESS_MASK: Final = 0x7
_ACCESS: Final[dict[int, Access]] = {4: "protected", 5: "protected", 6: "public"}
_HIDDEN: Final[dict[int, Access]] = {2: "internal", 3: "internal"}
_STATIC, _FINAL, _VIRTUAL, _NEW_SLOT, _ABSTRACT, _SPECIAL = 0x10, 0x20, 0x40, 0x100, 0x400, 0x800
_INIT_ONLY, _LITERAL = 0x20, 0x40
_IN, _OUT, _OPTIONAL = 0x1, 0x2, 0x10
_VARIANCE_MASK, _CLASS, _STRUCT, _CONSTRUCTOR = 0x3, 0x4, 0x8, 0x10
_VARIANCES: Final[dict[int, Literal["in", "out"]]] = {1: "out", 2: "in"}
_SETTER, _GETTER, _ADDER, _REMOVER = 0x1, 0x2, 0x8, 0x10

_IS_INIT: Final = Named("System.Runtime.CompilerServices.IsExternalInit")
_IS_VOLATILE: Final = Named("System.Runtime.CompilerServices.IsVolatile")
_EXPLICIT_LAYOUT: Final = 0x10
_FIELD_OFFSET: Final = AttributeRecord("System.Runtime.InteropServices.FieldOffsetAttribute")
"""The compiler turns the attribute into a flag and a table. The offset itself is not read."""


def _access(flags: int) -> Access:
    return _ACCESS.get(flags & _ACCESS_MASK) or _HIDDEN.get(flags & _ACCESS_MASK, "private")


def read_fields(tables: Tables, type_number: int, *, whole: bool) -> Iterator[FieldRecord]:
    is_explicit = whole and tables.row(Table.TypeDef, type_number).Flags & _EXPLICIT_LAYOUT
    for number in tables.fields_of(type_number):
        row = tables.row(Table.Field, number)
        if whole or row.Flags & _ACCESS_MASK in _ACCESS:
            slot = Blob(tables, row.Signature_BlobIndex).field_signature()
            attributes = Attributes(tables, Table.Field, number)
            is_const = bool(row.Flags & _LITERAL) or attributes.has("DecimalConstant")
            yield FieldRecord(
                tables.string(row.Name_StringIndex),
                _value_type(slot, attributes),
                _access(row.Flags),
                is_static=bool(row.Flags & _STATIC),
                is_readonly=bool(row.Flags & _INIT_ONLY) and not is_const,
                is_const=is_const,
                is_ref=slot.by_ref,
                is_volatile=_IS_VOLATILE in slot.modifiers,
                value=_constant(tables, Table.Field, number, attributes),
                attributes=(*attributes.kept, _FIELD_OFFSET) if is_explicit else attributes.kept,
            )


def read_methods(
    tables: Tables, type_number: int, *, in_interface: bool, whole: bool = False
) -> dict[int, MethodRecord]:
    """The methods, accessors included, by row number: all of them, or the visible ones."""
    found = {}
    for number in tables.methods_of(type_number):
        flags = tables.row(Table.MethodDef, number).Flags
        if whole:
            method = read_method(tables, number, _access(flags), in_interface=in_interface)
            found[number] = replace(method, row=number)
        elif (access := _ACCESS.get(flags & _ACCESS_MASK)) or _implemented(tables, number):
            access = access or "private"
            found[number] = read_method(tables, number, access, in_interface=in_interface)
    return found


def read_method(tables: Tables, number: int, access: Access, *, in_interface: bool) -> MethodRecord:
    row = tables.row(Table.MethodDef, number)
    signature = Blob(tables, row.Signature_BlobIndex).method_signature()
    attributes = Attributes(tables, Table.MethodDef, number)
    numbers = tables.run(Table.MethodDef, number, "ParamList_Index", Table.Param)
    positions = {tables.row(Table.Param, each).Sequence: each for each in numbers}
    result = signature.returns
    result_attributes = Attributes(tables, Table.Param, positions.get(0, 0))

    name, interface = tables.string(row.Name_StringIndex), None
    if access == "private" and (implemented := _implemented(tables, number)):
        name, interface = implemented
    is_dispatched = bool(row.Flags & _VIRTUAL) and interface is None
    # An override with a covariant return type takes a new slot, and fills the old one too.
    is_override = (is_dispatched and not in_interface) and (
        not row.Flags & _NEW_SLOT or attributes.has("PreserveBaseOverrides")
    )
    return MethodRecord(
        name,
        result.type and result_attributes.annotate(result.type),
        tuple(
            _read_parameter(tables, slot, positions.get(position, 0))
            for position, slot in enumerate(signature.parameters, 1)
        ),
        read_type_parameters(tables, Table.MethodDef, number),
        _passing(result, 0, result_attributes),
        access,
        is_static=bool(row.Flags & _STATIC),
        is_virtual=is_dispatched and not is_override and not row.Flags & (_FINAL | _ABSTRACT),
        is_abstract=bool(row.Flags & _ABSTRACT),
        is_override=is_override,
        is_sealed=is_override and bool(row.Flags & _FINAL),
        is_readonly=attributes.has("IsReadOnly"),
        is_special=bool(row.Flags & _SPECIAL) or (interface is not None and name.startswith("op_")),
        is_init=_IS_INIT in result.modifiers,
        is_vararg=signature.is_vararg,
        is_extension=attributes.has("Extension"),
        explicit_interface=interface,
        attributes=attributes.kept,
    )


def _implemented(tables: Tables, method: int) -> tuple[str, TypeReference] | None:
    """The name and the declarer of the method that this one implements explicitly."""
    body = METHOD_DEF_OR_REF.encode(Table.MethodDef, method)
    for row in tables.rows_where(Table.MethodImpl, "MethodBody_CodedIndex", body):
        table, number = METHOD_DEF_OR_REF.decode(row.MethodDeclaration_CodedIndex)
        name = tables.string(tables.row(table or Table.MemberRef, number).Name_StringIndex)
        return name, method_parent(tables, table, number)
    return None


def _read_parameter(tables: Tables, slot: Slot, number: int) -> ParameterRecord:
    row = tables.row(Table.Param, number) if number else None
    flags = row.Flags if row else 0
    attributes = Attributes(tables, Table.Param, number)
    return ParameterRecord(
        tables.string(row.Name_StringIndex) if row else "",
        _value_type(slot, attributes),
        _passing(slot, flags, attributes),
        is_params=attributes.is_params,
        is_optional=bool(flags & _OPTIONAL),
        default=_constant(tables, Table.Param, number, attributes),
        attributes=attributes.kept,
    )


def _value_type(slot: Slot, attributes: Attributes) -> TypeReference:
    if slot.type is None:
        raise MalformedError("a field or a parameter is void")
    return attributes.annotate(slot.type)


def _passing(slot: Slot, flags: int, attributes: Attributes) -> Passing:
    if not slot.by_ref:
        return "value"
    if attributes.has("IsReadOnly") or attributes.has("RequiresLocation"):
        return "in"
    return "out" if flags & (_IN | _OUT) == _OUT else "ref"


def _constant(tables: Tables, table: Table, number: int, attributes: Attributes) -> Constant:
    parent = HAS_CONSTANT.encode(table, number)
    for row in tables.rows_where(Table.Constant, "Parent_CodedIndex", parent):
        return Blob(tables, row.Value_BlobIndex).constant(row.Type)
    return attributes.decimal_constant


def read_type_parameters(
    tables: Tables, table: Table, owner: int
) -> tuple[TypeParameterRecord, ...]:
    return tuple(_type_parameter(tables, each) for each in tables.generic_parameters(table, owner))


def _type_parameter(tables: Tables, number: int) -> TypeParameterRecord:
    row = tables.row(Table.GenericParam, number)
    constraints = (
        referenced_type(tables, *TYPE_DEF_OR_REF.decode(each.Constraint_CodedIndex))
        for each in tables.rows_where(Table.GenericParamConstraint, "Owner_Index", number)
    )
    return TypeParameterRecord(
        tables.string(row.Name_StringIndex),
        _VARIANCES.get(row.Flags & _VARIANCE_MASK),
        is_class=bool(row.Flags & _CLASS),
        is_struct=bool(row.Flags & _STRUCT),
        has_constructor=bool(row.Flags & _CONSTRUCTOR) and not row.Flags & _STRUCT,
        constraints=tuple(each for each in constraints if each != Named("System.ValueType")),
    )


def take_properties(
    tables: Tables, type_number: int, methods: dict[int, MethodRecord]
) -> list[PropertyRecord]:
    """Moves the accessors out of `methods`, into their properties."""
    found = []
    for number in _listed(tables, type_number, Table.PropertyMap, Table.Property):
        accessors = _take_accessors(tables, Table.Property, number, methods)
        if _GETTER in accessors or _SETTER in accessors:
            name = _simple_name(tables, Table.Property, number)
            kept = Attributes(tables, Table.Property, number).kept
            found.append(PropertyRecord(name, accessors.get(_GETTER), accessors.get(_SETTER), kept))
    return found


def take_events(
    tables: Tables, type_number: int, methods: dict[int, MethodRecord]
) -> list[EventRecord]:
    """Moves the accessors out of `methods`, into their events."""
    found = []
    for number in _listed(tables, type_number, Table.EventMap, Table.Event):
        accessors = _take_accessors(tables, Table.Event, number, methods)
        if _ADDER in accessors and _REMOVER in accessors:
            name = _simple_name(tables, Table.Event, number)
            found.append(EventRecord(name, accessors[_ADDER], accessors[_REMOVER]))
    return found


def _listed(tables: Tables, type_number: int, index: Table, table: Table) -> Iterator[int]:
    for entry in tables.where(index, "Parent_Index", type_number):
        yield from tables.run(index, entry, f"{table.name}List_Index", table)


def _take_accessors(
    tables: Tables, table: Table, number: int, methods: dict[int, MethodRecord]
) -> dict[int, MethodRecord]:
    owner = HAS_SEMANTICS.encode(table, number)
    return {
        row.Semantics: methods.pop(row.Method_Index)
        for row in tables.rows_where(Table.MethodSemantics, "Association_CodedIndex", owner)
        if row.Method_Index in methods
    }


def _simple_name(tables: Tables, table: Table, number: int) -> str:
    return tables.string(tables.row(table, number).Name_StringIndex).rpartition(".")[2]
