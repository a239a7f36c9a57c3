"""Outlines types for the solver: their supertypes, their virtual tables and their fields."""

import re
from typing import Final

from purity._analysis.ir.instructions import SERVING
from purity._analysis.ir.program import FieldOutline, TypeOutline, id_of
from purity._csharp.library import layout
from purity._csharp.library.overrides import overrides_served
from purity._csharp.lowering.protocols import protocols_of
from purity._csharp.lowering.reflected import is_reflected
from purity._csharp.lowering.serialization import subclass_slots
from purity._csharp.lowering.structural import fieldwise_key, fieldwise_procedures
from purity._csharp.symbols import core
from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.hierarchy import virtual_table
from purity._csharp.symbols.members import CONSTRUCTOR, Field, Member, Method
from purity._csharp.symbols.source_types import SourceType
from purity._csharp.symbols.types import (
    Accessibility,
    ArrayType,
    NamedType,
    Type,
    TypeDefinition,
    find_attribute,
)

_FACTORY_KEEPERS: Final = ("System.Lazy`1", "System.Threading.ThreadLocal`1")
_COM_ATTRIBUTES: Final = (
    "System.Runtime.InteropServices.ComImportAttribute",
    "System.Runtime.InteropServices.Marshalling.GeneratedComInterfaceAttribute",
)
_SEEN_FROM_OUTSIDE: Final = (
    Accessibility.PUBLIC,
    Accessibility.PROTECTED,
    Accessibility.PROTECTED_INTERNAL,
)


def outline_of(definition: TypeDefinition, *, is_test: bool = False) -> TypeOutline:
    members = definition.all_members if definition.is_source else ()
    table = virtual_table(definition)
    partial_bases = [
        base.definition
        for base in definition.supertypes
        if base.definition.is_partial and not base.definition.is_interface
    ]
    implementations = {
        slot.key: _keys(targets) or _left_to_pack(partial_bases, slot)
        for slot, targets in table.items()
    }
    protocols = {
        protocol.value: (*found,) for protocol, found in protocols_of(definition, table).items()
    }
    implementations.update((name, _keys(targets)) for name, targets in protocols.items())
    if definition.is_source:
        served = overrides_served(definition, table)
        implementations |= {SERVING + key: _keys((*found,)) for key, found in served.items()}
    if fieldwise := fieldwise_procedures(definition):
        for name, targets in (
            *((slot.key, found) for slot, found in table.items()),
            *protocols.items(),
        ):
            implementations[name] += tuple(
                filter(None, (fieldwise_key(definition, target) for target in targets))
            )
    if isinstance(definition, SourceType) and definition.compilation.adviser:
        implementations |= subclass_slots(definition)
    missing = sorted((each.name for each in definition.missing_ancestors), key=_seems_interface)
    partial = _partial_ancestors(definition) if members else ()
    return TypeOutline(
        definition.key,
        supertypes=tuple(map(layout.type_ref, definition.supertypes)),
        implementations=implementations,
        is_source=definition.is_source,
        is_sealed=definition.is_sealed,
        is_abstract=definition.is_abstract,
        missing_base=missing[0] if missing else "",
        lacks_base_class=bool(missing) and not _seems_interface(missing[0]),
        fields=tuple(
            _outline_field(each)
            for each in members
            if isinstance(each, Field) and not each.is_const
        ),
        is_test=is_test,
        is_exposed=_is_type_exposed(definition),
        is_imported=is_imported(definition),
        stray_overrides=tuple(member.key for member in members if missing and _is_stray(member)),
        fieldwise=fieldwise,
        partial_ancestors=partial,
        unslotted=_unslotted(definition) if partial else (),
        bounds=tuple(
            tuple(map(layout.type_ref, parameter.constraints))
            for parameter in (definition.type_parameters if definition.is_source else ())
        ),
    )


def _left_to_pack(classes: list[TypeDefinition], slot: Method) -> tuple[str, ...]:
    """A pack's class need not repeat its interfaces' members, whose entries then stand for it."""
    contract = slot.owner.definition
    is_left = (
        classes and contract.is_interface and any(contract in base.ancestors for base in classes)
    )
    return (slot.key,) if is_left else ()


def _partial_ancestors(definition: TypeDefinition) -> tuple[str, ...]:
    if not (isinstance(definition, SourceType) and definition.compilation.adviser):
        return ()
    return (
        *(missing.name.rpartition(".")[2] for missing in definition.missing_ancestors),
        *(base.definition.name for base in definition.supertypes if base.definition.is_partial),
    )


def _unslotted(definition: TypeDefinition) -> tuple[str, ...]:
    owners = (definition, *(base.definition for base in definition.supertypes))
    return tuple(
        member.key
        for owner in owners
        for member in (owner.all_members if owner.is_source else ())
        if isinstance(member, Method) and not (member.is_static or member.is_abstract)
        if member.is_override
        or member.explicit_interface
        or (member.accessibility is Accessibility.PUBLIC and member.name != CONSTRUCTOR)
    )


def is_imported(definition: TypeDefinition) -> bool:
    attributes = definition.attributes if definition.is_source else ()
    return any(find_attribute(attributes, name) for name in _COM_ATTRIBUTES)


def _is_stray(member: Member) -> bool:
    if not (isinstance(member, Method) and member.is_override):
        return False
    return member.overridden is None or _is_stray(member.overridden)


@remembered
def _keys(methods: tuple[Method, ...]) -> tuple[str, ...]:
    """A scanned type's abstract members run nothing, but a library's stand for their contract."""
    return tuple(each.key for each in methods if not (each.is_abstract and each.source))


def _seems_interface(name: str) -> bool:
    return re.match(r"I[A-Z]", name.rpartition(".")[2]) is not None


def _outline_field(field: Field) -> FieldOutline:
    # Reflection assigns a readonly field too, unless it is static.
    is_readonly = field.is_readonly and (field.is_static or not is_reflected(field))
    is_table = field.is_static and not is_exposed(field) and _is_table_of_delegates(field.type)
    return FieldOutline(
        field.key,
        layout.type_ref(field.type).name,
        is_readonly=is_readonly,
        is_open=not is_readonly and is_exposed(field),
        holds_delegate=_is_delegate_like(field.type) or is_table,
        is_table=is_table,
        is_event=field.is_event,
        is_static=field.is_static,
        is_exposed=is_exposed(field),
        types=types_within(field.type),
        is_collection=_is_changeable_collection(field.type),
    )


def _is_changeable_collection(type_: Type) -> bool:
    name = id_of(layout.type_ref(type_).name)
    is_generic = name.startswith("System.Collections.Generic.") and "Comparer" not in name
    return name == "System.Array" or (is_generic and "ReadOnly" not in name)


@remembered
def types_within(type_: Type | None) -> tuple[str, ...]:
    """The keys of a type, and of its elements and type arguments at any depth."""
    if isinstance(type_, ArrayType):
        inner: tuple[Type, ...] = (type_.element,)
    elif layout.is_named(type_, layout.FORMATTABLE_STRING):
        inner = (core.keyword_type("object"),)
    elif isinstance(type_, NamedType) and not layout.is_delegate(type_):
        inner = type_.arguments
    else:
        return ()
    held = (key for part in inner for key in types_within(part))
    return (layout.type_ref(type_).name, *dict.fromkeys(held))


def _is_delegate_like(type_: Type) -> bool:
    return layout.is_delegate(type_) or layout.is_named(type_, *_FACTORY_KEEPERS)


def _is_table_of_delegates(type_: Type, depth: int = 2) -> bool:
    if not depth or (isinstance(type_, NamedType) and type_.definition.is_source):
        return False
    contents = (held for _, held in layout.slots(type_)) if not _is_delegate_like(type_) else ()
    return any(
        layout.is_delegate(held) or _is_table_of_delegates(held, depth - 1) for held in contents
    )


def is_exposed(member: Member) -> bool:
    """Whether code in another assembly can name it, or reaches it by reflection."""
    if is_reflected(member):
        return True
    return member.accessibility in _SEEN_FROM_OUTSIDE and _is_type_exposed(member.owner.definition)


@remembered
def _is_type_exposed(definition: TypeDefinition) -> bool:
    return all(type_.accessibility in _SEEN_FROM_OUTSIDE for type_ in definition.enclosing_types)
