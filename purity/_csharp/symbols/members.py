"""Methods, properties, fields and events, whether written, synthesised or read from a library.

Members are compared by identity, and substitution copies them: to ask whether two are the same
declaration, compare their `definition` or their `key`.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto
from typing import Final, Self, TypeAlias, cast

from msgspec import Struct
from msgspec.structs import replace

from purity._base.spans import PackedSpan, line_of
from purity._csharp.symbols.lazy import lazy
from purity._csharp.symbols.types import (
    Accessibility,
    Attribute,
    ConstantValue,
    NamedType,
    Substitution,
    Type,
    TypeParameter,
)
from purity._csharp.syntax import tree
from purity._csharp.syntax.declarations import Declaration, TopLevelStatements

CONSTRUCTOR: Final = ".ctor"
STATIC_CONSTRUCTOR: Final = ".cctor"
INDEXER: Final = "this[]"


class RefKind(Enum):
    VALUE = auto()
    REF = auto()
    OUT = auto()
    IN = auto()
    """Also `ref readonly`."""


class MethodKind(Enum):
    ORDINARY = auto()
    CONSTRUCTOR = auto()
    STATIC_CONSTRUCTOR = auto()
    FINALIZER = auto()
    OPERATOR = auto()
    CONVERSION = auto()
    GETTER = auto()
    SETTER = auto()
    """Also `init`."""
    ADDER = auto()
    REMOVER = auto()
    DELEGATE_INVOKE = auto()


class Synthesis(Enum):
    """What a member is that the compiler supplies, in whole or in its body."""

    DEFAULT_CONSTRUCTOR = auto()
    PRIMARY_CONSTRUCTOR = auto()
    STATIC_CONSTRUCTOR = auto()
    """Runs the static initialisers of a type that declares no static constructor."""
    TOP_LEVEL_STATEMENTS = auto()
    AUTOMATIC_ACCESSOR = auto()
    """Reads or writes `associated.backing_field`."""
    EVENT_ACCESSOR = auto()
    """Adds to or removes from `associated.backing_field`."""
    BACKING_FIELD = auto()
    CAPTURED_PARAMETER = auto()
    RECORD_PROPERTY = auto()
    RECORD_EQUALITY_CONTRACT = auto()
    """Modelled as an automatic property that nothing assigns."""
    RECORD_COPY_CONSTRUCTOR = auto()
    RECORD_DECONSTRUCT = auto()
    RECORD_EQUALS = auto()
    """`Equals(R)`, which compares the fields."""
    RECORD_EQUALS_OBJECT = auto()
    """`Equals(object)` and a derived record's `Equals(Base)`, which lead to `Equals(R)`."""
    RECORD_GET_HASH_CODE = auto()
    RECORD_TO_STRING = auto()
    RECORD_PRINT_MEMBERS = auto()
    RECORD_EQUALITY = auto()
    RECORD_INEQUALITY = auto()
    DELEGATE_MEMBER = auto()
    """A delegate's `Invoke`."""


class Source(Struct, frozen=True, eq=False):
    """Where a member is declared. A synthesised one points at what gives rise to it.

    `scopes.scope_of` gives the names that are visible there.
    """

    file: str
    span: PackedSpan
    syntax: Declaration | TopLevelStatements | tree.Parameter
    """Of a partial member, the implementing part. An accessor has its `Accessor`, a backing field
    its property or event, what stems from a primary constructor's parameter has that parameter,
    and any other synthesised member has its `TypeDeclaration`."""
    is_listed: bool = False
    """Whether it is a method with a written body, and so appears in reports."""
    body: tree.Body | None = None
    """A method's written body, or the initialiser of a field, a backing field included."""

    @property
    def line(self) -> int:
        return line_of(self.span)


def _no_value() -> ConstantValue:
    return None


class Parameter(Struct, frozen=True, eq=False):
    name: str
    type: Type
    ref_kind: RefKind = RefKind.VALUE
    is_params: bool = False
    is_optional: bool = False
    evaluate_default: Callable[[], ConstantValue] = _no_value
    attributes: tuple[Attribute, ...] = ()

    @property
    def default(self) -> ConstantValue:
        """`None` also stands for `default`, and for what cannot be evaluated."""
        return self.evaluate_default()

    def substitute(self, substitution: Substitution) -> Parameter:
        return replace(self, type=self.type.substitute(substitution)) if self.type.is_open else self


class _Member(Struct, kw_only=True, eq=False, dict=True):
    name: str
    """An explicit implementation's name is without its interface."""
    owner: NamedType
    accessibility: Accessibility = Accessibility.PUBLIC
    is_static: bool = False
    is_readonly: bool = False
    """A `readonly` field, or a struct's member that is marked so. See `Method.preserves_this`."""
    is_virtual: bool = False
    """Introduces a slot and gives it a body: neither abstract nor an override."""
    is_abstract: bool = False
    is_override: bool = False
    is_sealed: bool = False
    is_extern: bool = False
    explicit_interface: Type | None = None
    extended_type: Type | None = None
    """What an extension member extends, whether it is classic, instance or static."""
    attributes: tuple[Attribute, ...] = ()
    source: Source | None = None
    synthesis: Synthesis | None = None
    original: Self | None = None
    namesakes_before: int = 0
    """How many earlier members share its ID: they differ in function pointers, or are errors."""

    def __repr__(self) -> str:
        return self.id

    @property
    def definition(self) -> Self:
        """The member as declared, before any substitution."""
        return self.original or self

    @lazy
    def id(self) -> str:
        """The compiler's documentation-comment ID of the definition."""
        return (
            self.original.id if self.original else self.owner.definition.id_of(cast("Member", self))
        )

    @lazy
    def key(self) -> str:
        """`assembly|id`, which is unique in a scan."""
        if self.original:
            return self.original.key
        # What follows the last `|` must still read as an ID, in which `~` ends the name.
        suffix = f"~{self.namesakes_before}" if self.namesakes_before else ""
        return f"{self.owner.definition.key_prefix}{self.id}{suffix}"

    @property
    def is_nameable(self) -> bool:
        """Whether member look-up in its own type finds it by its name."""
        return self.explicit_interface is None

    @property
    def is_overridable(self) -> bool:
        """Whether a call of it must be dispatched."""
        return (
            (self.is_virtual or self.is_abstract or self.is_override)
            and not self.is_sealed
            and not self.owner.definition.is_sealed
        )


class Method(_Member, kw_only=True):
    """A member of an extension block is a static method: the block's type parameters come before
    its own, and the receiver, unless the member was declared `static`, before its parameters."""

    kind: MethodKind = MethodKind.ORDINARY
    parameters: tuple[Parameter, ...] = ()
    return_type: Type | None = None
    returns_ref: bool = False
    returns_readonly_ref: bool = False
    type_parameters: tuple[TypeParameter, ...] = ()
    type_arguments: tuple[Type, ...] = ()
    """Empty until the method is constructed."""
    is_extension: bool = False
    """Whether its first parameter is a receiver."""
    extension_block: ExtensionBlock | None = None
    is_init: bool = False
    is_async: bool = False
    is_vararg: bool = False
    is_unimplemented_partial: bool = False
    """Its body is either generated at build time or absent, with every call of it."""
    associated: Property | Event | None = None
    """The definition of the property or event whose accessor it is."""
    row: int = 0
    """Its number in its assembly, if that assembly's code can be read."""

    @property
    def preserves_this(self) -> bool:
        """Whether the compiler forbids this method of a struct to assign the struct's fields."""
        may_initialize = self.is_init or self.kind is MethodKind.CONSTRUCTOR
        return (self.is_readonly or self.owner.definition.is_readonly) and not may_initialize

    @property
    def substitution(self) -> Substitution:
        """From the definition's type parameters, and its type's, to this method's arguments."""
        own = zip(self.type_parameters, self.type_arguments, strict=False)
        return {**self.owner.substitution, **dict(own)}

    def construct(self, arguments: tuple[Type, ...]) -> Method:
        return self.definition._instantiate(self.owner, arguments)

    def as_member_of(self, owner: NamedType) -> Method:
        """The same method in another construction of its type."""
        return self.definition._instantiate(owner, self.type_arguments)

    def substitute(self, substitution: Substitution) -> Method:
        arguments = tuple(argument.substitute(substitution) for argument in self.type_arguments)
        return self.definition._instantiate(self.owner.substitute(substitution), arguments)

    def _instantiate(self, owner: NamedType, arguments: tuple[Type, ...]) -> Method:
        substitution = owner.substitution
        if arguments:
            substitution = {
                **substitution,
                **dict(zip(self.type_parameters, arguments, strict=True)),
            }
        if not substitution:
            return self
        return replace(
            self,
            original=self,
            owner=owner,
            type_arguments=arguments,
            parameters=tuple([each.substitute(substitution) for each in self.parameters]),
            return_type=self.return_type and self.return_type.substitute(substitution),
            extended_type=self.extended_type and self.extended_type.substitute(substitution),
        )

    @lazy
    def overridden(self) -> Method | None:
        """The nearest base class's method that this one overrides, as a member of that base."""
        return self.owner.definition.overridden_by(self) if self.is_override else None


class Field(_Member, kw_only=True):
    type: Type
    is_const: bool = False
    """Also true of enum members. Constants are static."""
    is_ref: bool = False
    is_volatile: bool = False
    is_fixed_buffer: bool = False
    is_event: bool = False
    """Whether it is the storage of a field-like event."""
    associated: Property | Event | None = None
    """The definition of the property or event whose storage it is."""
    evaluate: Callable[[], ConstantValue] = _no_value

    @property
    def value(self) -> ConstantValue:
        """A constant's value. `None` also stands for what cannot be evaluated."""
        return self.evaluate()

    @property
    def has_initializer(self) -> bool:
        """Whether a constructor has code, `source.body`, to run for it."""
        return not self.is_const and self.source is not None and self.source.body is not None

    def as_member_of(self, owner: NamedType) -> Field:
        original = self.definition
        if not owner.substitution:
            return original
        field_type = original.type.substitute(owner.substitution)
        return replace(original, original=original, owner=owner, type=field_type)


class Property(_Member, kw_only=True):
    """A property or an indexer.

    One from an extension block is static. Its accessors take the receiver, if there is one, first.
    """

    type: Type
    parameters: tuple[Parameter, ...] = ()
    getter: Method | None = None
    setter: Method | None = None
    """An override that declares one accessor inherits the other: see `overridden`."""
    backing_field: Field | None = None
    is_automatic: bool = False
    """Whether it has a backing field and no accessor has a written body."""
    returns_ref: bool = False
    is_extension: bool = False
    """Whether its accessors take a receiver."""
    extension_block: ExtensionBlock | None = None

    @property
    def is_nameable(self) -> bool:
        return self.explicit_interface is None and self.extension_block is None

    @property
    def is_indexer(self) -> bool:
        return self.name == INDEXER

    @property
    def accessors(self) -> tuple[Method, ...]:
        return tuple(filter(None, (self.getter, self.setter)))

    @property
    def type_parameters(self) -> tuple[TypeParameter, ...]:
        """The type parameters of its extension block."""
        return self.extension_block.type_parameters if self.extension_block else ()

    @lazy
    def overridden(self) -> Property | None:
        for accessor in self.accessors:
            if (base := accessor.overridden) and isinstance(base.associated, Property):
                return base.associated.as_member_of(base.owner)
        return None

    def construct(self, arguments: tuple[Type, ...]) -> Property:
        """Applies an extension property to its block's type arguments."""
        original = self.definition
        substitution = dict(zip(original.type_parameters, arguments, strict=True))
        return original._copy(self.owner, substitution, lambda each: each.construct(arguments))

    def as_member_of(self, owner: NamedType) -> Property:
        return self.definition._copy(
            owner, owner.substitution, lambda each: each.as_member_of(owner)
        )

    def _copy(
        self, owner: NamedType, substitution: Substitution, convert: Callable[[Method], Method]
    ) -> Property:
        if not substitution:
            return self
        return replace(
            self,
            original=self,
            owner=owner,
            type=self.type.substitute(substitution),
            parameters=tuple(each.substitute(substitution) for each in self.parameters),
            getter=self.getter and convert(self.getter),
            setter=self.setter and convert(self.setter),
            backing_field=self.backing_field and self.backing_field.as_member_of(owner),
            extended_type=self.extended_type and self.extended_type.substitute(substitution),
        )


class Event(_Member, kw_only=True):
    type: Type
    adder: Method | None = None
    remover: Method | None = None
    backing_field: Field | None = None
    """The storage of a field-like event in source."""

    @property
    def accessors(self) -> tuple[Method, ...]:
        return tuple(filter(None, (self.adder, self.remover)))

    def as_member_of(self, owner: NamedType) -> Event:
        original = self.definition
        if not owner.substitution:
            return original
        return replace(
            original,
            original=original,
            owner=owner,
            type=original.type.substitute(owner.substitution),
            adder=original.adder and original.adder.as_member_of(owner),
            remover=original.remover and original.remover.as_member_of(owner),
            backing_field=original.backing_field and original.backing_field.as_member_of(owner),
        )


class ExtensionBlock(Struct, frozen=True, eq=False):
    """The header of a C# 14 `extension<T>(Receiver r) { ... }`."""

    type_parameters: tuple[TypeParameter, ...]
    receiver: Parameter
    group_name: str
    """The name, less its arity, of the hidden type in which documentation IDs place its members."""


Member: TypeAlias = Method | Property | Field | Event
