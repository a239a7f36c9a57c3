"""The signatures of an assembly's types, as plain data in C#'s terms.

Records refer to types by name alone. Linking the names is left to `symbols`.
"""

from __future__ import annotations

from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

Access: TypeAlias = Literal["public", "protected", "internal", "private"]
"""Unless an assembly is read whole, only explicit interface implementations are not visible."""
Passing: TypeAlias = Literal["value", "ref", "out", "in"]
Kind: TypeAlias = Literal["class", "struct", "interface", "enum", "delegate"]
Constant: TypeAlias = bool | int | float | str | None


class _Reference(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    pass


class Named(_Reference, frozen=True, tag=0):
    name: str
    """As in documentation IDs: ``System.Collections.Generic.List`1.Enumerator``."""
    arguments: tuple[TypeReference, ...] = ()
    element_names: tuple[str | None, ...] = ()


class Array(_Reference, frozen=True, tag=1):
    element: TypeReference
    rank: int = 1


class Pointer(_Reference, frozen=True, tag=2):
    element: TypeReference | None


class FunctionPointer(_Reference, frozen=True, tag=3):
    parameters: tuple[ParameterRecord, ...]
    returns: TypeReference | None


class Variable(_Reference, frozen=True, tag=4):
    """A type parameter. A type's are counted across the types around it."""

    ordinal: int
    of_method: bool = False


class Dynamic(_Reference, frozen=True, tag=5):
    pass


TypeReference: TypeAlias = Named | Array | Pointer | FunctionPointer | Variable | Dynamic


class Slot(NamedTuple):
    """The type of a parameter, a field or a return value."""

    type: TypeReference | None
    by_ref: bool
    modifiers: tuple[TypeReference, ...]


class MethodSignature(NamedTuple):
    returns: Slot
    parameters: tuple[Slot, ...]
    is_vararg: bool
    has_this: bool
    arity: int


class _Record(Struct, frozen=True, omit_defaults=True, gc=False):
    pass


class AttributeRecord(_Record, frozen=True):
    name: str
    arguments: tuple[Constant | Named, ...] = ()


class TypeParameterRecord(_Record, frozen=True):
    name: str
    variance: Literal["in", "out"] | None = None
    is_class: bool = False
    is_struct: bool = False
    has_constructor: bool = False
    constraints: tuple[TypeReference, ...] = ()


class ParameterRecord(_Record, frozen=True):
    name: str
    type: TypeReference
    passing: Passing = "value"
    is_params: bool = False
    is_optional: bool = False
    default: Constant = None
    attributes: tuple[AttributeRecord, ...] = ()


class ExtensionRecord(_Record, frozen=True):
    """Says that a static method implements a member of a C# 14 extension block."""

    arity: int
    """How many of the method's type parameters are the block's."""
    receiver: ParameterRecord
    group_name: str


class MethodRecord(_Record, frozen=True):
    name: str
    """An explicit implementation's name is without its interface."""
    returns: TypeReference | None = None
    parameters: tuple[ParameterRecord, ...] = ()
    type_parameters: tuple[TypeParameterRecord, ...] = ()
    return_passing: Passing = "value"
    access: Access = "public"
    is_static: bool = False
    is_virtual: bool = False
    is_abstract: bool = False
    is_override: bool = False
    is_sealed: bool = False
    is_readonly: bool = False
    is_special: bool = False
    """Whether it is an accessor, an operator or a constructor."""
    is_init: bool = False
    is_vararg: bool = False
    is_extension: bool = False
    """Whether its first parameter is a receiver."""
    block: ExtensionRecord | None = None
    explicit_interface: TypeReference | None = None
    attributes: tuple[AttributeRecord, ...] = ()
    row: int = 0
    """Its number in an assembly that was read whole."""


class FieldRecord(_Record, frozen=True):
    name: str
    type: TypeReference
    access: Access = "public"
    is_static: bool = False
    is_readonly: bool = False
    is_const: bool = False
    is_ref: bool = False
    is_volatile: bool = False
    value: Constant = None
    attributes: tuple[AttributeRecord, ...] = ()


class PropertyRecord(_Record, frozen=True):
    """Its type and its modifiers are those of its accessors."""

    name: str
    getter: MethodRecord | None = None
    setter: MethodRecord | None = None
    attributes: tuple[AttributeRecord, ...] = ()

    @property
    def accessors(self) -> tuple[MethodRecord, ...]:
        return tuple(accessor for accessor in (self.getter, self.setter) if accessor)


class EventRecord(_Record, frozen=True):
    name: str
    adder: MethodRecord
    remover: MethodRecord


class TypeRecord(_Record, frozen=True):
    full_name: str
    namespace: str
    name: str
    kind: Kind
    containing_type: str | None = None
    access: Access = "public"
    type_parameters: tuple[TypeParameterRecord, ...] = ()
    """Its own, without those of the types around it."""
    base_type: TypeReference | None = None
    interfaces: tuple[TypeReference, ...] = ()
    is_sealed: bool = False
    is_abstract: bool = False
    is_static: bool = False
    is_readonly: bool = False
    is_ref: bool = False
    is_record: bool = False
    enum_underlying_type: TypeReference | None = None
    attributes: tuple[AttributeRecord, ...] = ()
    nested_types: tuple[str, ...] = ()
    fields: tuple[FieldRecord, ...] = ()
    methods: tuple[MethodRecord, ...] = ()
    """Without accessors."""
    properties: tuple[PropertyRecord, ...] = ()
    events: tuple[EventRecord, ...] = ()

    @property
    def extension_names(self) -> set[str]:
        names = {method.name for method in self.methods if method.is_extension or method.block}
        return names | {each.name for each in self.properties if each.accessors[0].block}
