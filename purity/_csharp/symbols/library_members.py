"""Links a library's signature records into types and members."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Final, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from purity._csharp.metadata import records
from purity._csharp.symbols.accessors import event_of, property_of
from purity._csharp.symbols.members import (
    CONSTRUCTOR,
    INDEXER,
    Event,
    ExtensionBlock,
    Field,
    Member,
    Method,
    MethodKind,
    Parameter,
    Property,
    RefKind,
)
from purity._csharp.symbols.types import (
    DYNAMIC,
    Accessibility,
    Attribute,
    FunctionPointerType,
    MissingType,
    NamedType,
    PointerType,
    Type,
    TypeDefinition,
    TypeKind,
    TypeParameter,
    Variance,
    array_of,
)

MemberRecord: TypeAlias = (
    records.FieldRecord | records.MethodRecord | records.PropertyRecord | records.EventRecord
)

ACCESSIBILITIES: Final = {
    "public": Accessibility.PUBLIC,
    "protected": Accessibility.PROTECTED,
    "internal": Accessibility.INTERNAL,
    "private": Accessibility.PRIVATE,
}
_REF_KINDS: Final = {kind.name.lower(): kind for kind in RefKind}
_VARIANCES: Final = {"out": Variance.OUT, "in": Variance.IN, None: Variance.INVARIANT}
_CONVERSIONS: Final = ("op_Implicit", "op_Explicit", "op_CheckedExplicit")


def member_name(record: MemberRecord) -> str:
    if isinstance(record, records.PropertyRecord):
        accessor = record.accessors[0]
        if len(accessor.parameters) > accessor.is_extension + (accessor is record.setter):
            return INDEXER
    return record.name


class Linker(Struct, frozen=True):
    """Resolves references as they are meant inside one type or one method."""

    find_type: Callable[[str], TypeDefinition | None]
    type_parameters: tuple[TypeParameter, ...]
    method_parameters: tuple[TypeParameter, ...] = ()

    def declare(
        self, declared: tuple[records.TypeParameterRecord, ...], *, of_method: bool
    ) -> Linker:
        """The linker for inside a type or a method that has these type parameters."""
        if not declared:
            return self

        def constraints(record: records.TypeParameterRecord) -> tuple[Type, ...]:
            return tuple(map(inner.type, record.constraints))

        parameters = tuple(
            TypeParameter(
                each.name,
                ordinal,
                of_method,
                _VARIANCES[each.variance],
                has_class_constraint=each.is_class,
                has_struct_constraint=each.is_struct,
                has_constructor_constraint=each.has_constructor,
                resolve_constraints=partial(constraints, each),
            )
            for ordinal, each in enumerate(declared, 0 if of_method else len(self.type_parameters))
        )
        if of_method:
            inner = replace(self, method_parameters=parameters)
        else:
            inner = replace(self, type_parameters=self.type_parameters + parameters)
        return inner

    def type(self, reference: records.TypeReference) -> Type:
        match reference:
            case records.Named():
                name, arguments = reference.name, tuple(map(self.type, reference.arguments))
                definition = self.find_type(name)
                if definition and len(arguments) in (0, len(definition.type_parameters)):
                    return definition.construct(arguments, reference.element_names)
                return MissingType(name.rpartition("`")[0] or name, arguments)
            case records.Variable(ordinal, of_method):
                declared = self.method_parameters if of_method else self.type_parameters
                # Only a damaged assembly names one that is not declared.
                return declared[ordinal] if ordinal < len(declared) else MissingType("?")
            case records.Array(element, rank):
                return array_of(self.type(element), rank)
            case records.Pointer(target):
                return PointerType(self.optional_type(target))
            case records.FunctionPointer(parameters, returns):
                return FunctionPointerType(
                    tuple(self.type(each.type) for each in parameters),
                    tuple(_REF_KINDS[each.passing] for each in parameters),
                    self.optional_type(returns),
                )
            case records.Dynamic():
                return DYNAMIC

    def optional_type(self, reference: records.TypeReference | None) -> Type | None:
        return self.type(reference) if reference else None

    def attributes(self, found: tuple[records.AttributeRecord, ...]) -> tuple[Attribute, ...]:
        if not found:
            return ()
        return tuple(
            Attribute(
                each.name,
                tuple(self.type(a) if isinstance(a, records.Named) else a for a in each.arguments),
            )
            for each in found
        )

    def member(self, owner: NamedType, record: MemberRecord) -> Member:
        match record:
            case records.FieldRecord():
                return self._field(owner, record)
            case records.MethodRecord():
                return self._method(owner, record, _method_kind(owner, record))
            case records.PropertyRecord():
                return self._property(owner, record)
            case records.EventRecord():
                return self._event(owner, record)

    def _field(self, owner: NamedType, record: records.FieldRecord) -> Field:
        return Field(
            name=record.name,
            owner=owner,
            accessibility=ACCESSIBILITIES[record.access],
            type=self.type(record.type),
            is_static=record.is_static,
            is_readonly=record.is_readonly,
            is_const=record.is_const,
            is_ref=record.is_ref,
            is_volatile=record.is_volatile,
            evaluate=lambda: record.value,
            attributes=self.attributes(record.attributes),
        )

    def _property(self, owner: NamedType, record: records.PropertyRecord) -> Property:
        # The accessors of an extension property share their block's type parameters.
        inner = self.declare(record.accessors[0].type_parameters, of_method=True)
        getter = (
            inner._signature(owner, record.getter, MethodKind.GETTER) if record.getter else None
        )
        setter = (
            inner._signature(owner, record.setter, MethodKind.SETTER) if record.setter else None
        )
        return property_of(member_name(record), getter, setter, self.attributes(record.attributes))

    def _event(self, owner: NamedType, record: records.EventRecord) -> Event:
        adder = self._method(owner, record.adder, MethodKind.ADDER)
        return event_of(record.name, adder, self._method(owner, record.remover, MethodKind.REMOVER))

    def _method(self, owner: NamedType, record: records.MethodRecord, kind: MethodKind) -> Method:
        return self.declare(record.type_parameters, of_method=True)._signature(owner, record, kind)

    def _signature(
        self, owner: NamedType, record: records.MethodRecord, kind: MethodKind
    ) -> Method:
        parameters = tuple(map(self._parameter, record.parameters))
        block = self._block(record.block) if record.block else None
        receiver = block.receiver if block else parameters[0] if record.is_extension else None
        return Method(
            name=record.name,
            owner=owner,
            kind=kind,
            accessibility=ACCESSIBILITIES[record.access],
            parameters=parameters,
            type_parameters=self.method_parameters,
            return_type=self.optional_type(record.returns),
            returns_ref=record.return_passing != "value",
            returns_readonly_ref=record.return_passing == "in",
            is_static=record.is_static,
            is_virtual=record.is_virtual,
            is_abstract=record.is_abstract,
            is_override=record.is_override,
            is_sealed=record.is_sealed,
            is_readonly=record.is_readonly,
            is_init=record.is_init,
            is_vararg=record.is_vararg,
            is_extension=record.is_extension,
            extension_block=block,
            extended_type=receiver.type if receiver else None,
            explicit_interface=self.optional_type(record.explicit_interface),
            row=record.row,
            attributes=self.attributes(record.attributes),
        )

    def _block(self, record: records.ExtensionRecord) -> ExtensionBlock:
        type_parameters = self.method_parameters[: record.arity]
        return ExtensionBlock(type_parameters, self._parameter(record.receiver), record.group_name)

    def _parameter(self, record: records.ParameterRecord) -> Parameter:
        return Parameter(
            record.name,
            self.type(record.type),
            _REF_KINDS[record.passing],
            record.is_params,
            record.is_optional,
            lambda: record.default,
            self.attributes(record.attributes),
        )


def _method_kind(owner: NamedType, record: records.MethodRecord) -> MethodKind:
    if record.name == CONSTRUCTOR:
        return MethodKind.CONSTRUCTOR
    if record.is_special and record.name.startswith("op_"):
        return MethodKind.CONVERSION if record.name in _CONVERSIONS else MethodKind.OPERATOR
    if record.name == "Invoke" and owner.definition.kind is TypeKind.DELEGATE:
        return MethodKind.DELEGATE_INVOKE
    if record.name == "Finalize" and record.access == "protected" and not record.parameters:
        return MethodKind.FINALIZER
    return MethodKind.ORDINARY
