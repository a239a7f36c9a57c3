"""Types as they are used (`List<int>[]`) and as they are declared (`List<T>`).

Source and libraries share this one model, and each fills in a `TypeDefinition` on demand. `void`
is no type: it is `None`. Conversions between types are the binder's business.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from enum import Enum, IntEnum, auto
from functools import partial
from typing import TYPE_CHECKING, Final, NamedTuple, TypeAlias, cast
from weakref import ref

from msgspec import Struct
from msgspec.structs import replace

from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.lazy import lazy
from purity._csharp.symbols.member_sets import member_set
from purity._csharp.syntax import limits
from purity._csharp.syntax.limits import LimitError

if TYPE_CHECKING:
    from purity._csharp.symbols.members import Member, Method, Property, RefKind

ConstantValue: TypeAlias = bool | int | float | str | None
"""A `char` is its code, and an enum member is its number."""

Substitution: TypeAlias = "Mapping[TypeParameter, Type]"

TUPLE_REST: Final = 7
"""How many elements a `ValueTuple` holds before it nests another."""


class TypeKind(Enum):
    CLASS = auto()
    STRUCT = auto()
    INTERFACE = auto()
    ENUM = auto()
    DELEGATE = auto()


class Accessibility(IntEnum):
    PRIVATE = auto()
    PRIVATE_PROTECTED = auto()
    PROTECTED = auto()
    INTERNAL = auto()
    PROTECTED_INTERNAL = auto()
    PUBLIC = auto()


class Variance(Enum):
    INVARIANT = auto()
    OUT = auto()
    IN = auto()


class Attribute(NamedTuple):
    name: str
    """The class's full name. If it is missing, the name as written, ending in `Attribute`."""
    arguments: tuple[ConstantValue | Type, ...] = ()
    """The positional ones, with arrays spread. One that cannot be evaluated is `None`."""
    named_types: tuple[Type, ...] = ()
    """The operands of `typeof` among the named arguments."""


def find_attribute(attributes: Iterable[Attribute], name: str) -> Attribute | None:
    """Finds an attribute by its full name.

    One whose class is missing is known by as much of that name as was written.
    """
    for attribute in attributes:
        if attribute.name == name or name.endswith(f".{attribute.name}"):
            return attribute
    return None


class NamedType:
    """A class, struct, interface, enum or delegate with its type arguments.

    Get one from `TypeDefinition.construct`, which shares instances so that they share caches.
    """

    def __init__(
        self,
        definition: TypeDefinition,
        arguments: tuple[Type, ...],
        element_names: tuple[str | None, ...] = (),
    ) -> None:
        self.definition: Final = definition
        self.arguments: Final = arguments
        """The outer types' arguments come first."""
        self.element_names: Final = element_names
        """A tuple's names, one for each of `tuple_elements`, or none. Equality ignores them."""
        self.is_open = False
        """Whether a type parameter occurs in it."""
        self.has_missing_part = False
        self._size = len(arguments)
        for argument in arguments:
            self._size += _size_of(argument)
            self.is_open |= argument.is_open
            self.has_missing_part |= argument.has_missing_part
        if self._size > limits.LARGEST_TYPE:
            raise LimitError(f"a type has more than {limits.LARGEST_TYPE:,} type arguments")
        self.is_value_type: Final = definition.is_value_type
        self.is_reference_type: Final = not definition.is_value_type
        is_nullable = definition.full_name == "System.Nullable`1"
        self.nullable_underlying: Final = arguments[0] if is_nullable else None
        self._hash = hash((definition, arguments))
        self._members: dict[str, tuple[Member, ...]] = {}

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, NamedType)
            and self.definition is other.definition
            and self.arguments == other.arguments
        )

    def __repr__(self) -> str:
        arguments = f"<{', '.join(map(repr, self.arguments))}>" if self.arguments else ""
        return self.definition.full_name + arguments

    @lazy
    def tuple_elements(self) -> tuple[Type, ...]:
        """The elements of a value tuple, however long. Empty for any other type."""
        if not self.definition.full_name.startswith("System.ValueTuple`"):
            return ()
        if len(self.arguments) > TUPLE_REST and isinstance(rest := self.arguments[-1], NamedType):
            return self.arguments[:TUPLE_REST] + rest.tuple_elements
        return self.arguments

    @lazy
    def substitution(self) -> Substitution:
        """Maps the definition's type parameters to the arguments. Empty if they are the same."""
        pairs = zip(self.definition.type_parameters, self.arguments, strict=True)
        return {parameter: argument for parameter, argument in pairs if parameter is not argument}

    def substitute(self, substitution: Substitution) -> NamedType:
        if not (self.is_open and substitution):
            return self
        arguments = tuple([argument.substitute(substitution) for argument in self.arguments])
        return self.definition.construct(arguments, self.element_names)

    @property
    def containing_type(self) -> NamedType | None:
        outer = self.definition.containing_type
        return outer.construct(self.arguments[: len(outer.type_parameters)]) if outer else None

    @lazy
    def base_type(self) -> NamedType | None:
        """`None` for `object` and interfaces. A missing base class is replaced by `object`."""
        base = self.definition.base_type
        return base and base.substitute(self.substitution)

    @lazy
    def interfaces(self) -> tuple[NamedType, ...]:
        """The interfaces in its own base list."""
        return tuple(each.substitute(self.substitution) for each in self.definition.interfaces)

    @lazy
    def supertypes(self) -> tuple[NamedType, ...]:
        """Every base class, nearest first, then every interface. Not the type itself."""
        return tuple(each.substitute(self.substitution) for each in self.definition.supertypes)

    @lazy
    def constructions(self) -> dict[str, tuple[NamedType, ...]]:
        """Itself and its supertypes, by full name. An interface may have several constructions."""
        found: dict[str, tuple[NamedType, ...]] = {}
        for each in (self, *self.supertypes):
            name = each.definition.full_name
            found[name] = (*found.get(name, ()), each)
        return found

    def members(self, name: str) -> tuple[Member, ...]:
        """The members of that name which this type itself declares, substituted."""
        found = self._members.get(name)
        if found is None:
            found = self.definition.members(name)
            if self.substitution:
                found = tuple([member.as_member_of(self) for member in found])
            found = self._members[name] = member_set(found)
        return found

    @lazy
    def delegate_signature(self) -> Method | None:
        """A delegate's `Invoke`."""
        invoke = self.definition.delegate_signature
        return invoke and invoke.as_member_of(self)


def _size_of(type_: Type) -> int:
    while type(type_) is ArrayType:
        type_ = type_.element
    return type_._size if type(type_) is NamedType else 0


class ArrayType(Struct, frozen=True):
    element: Type
    rank: int = 1

    is_value_type = False
    is_reference_type = True

    @property
    def is_open(self) -> bool:
        return self.element.is_open

    @property
    def has_missing_part(self) -> bool:
        return self.element.has_missing_part

    def substitute(self, substitution: Substitution) -> ArrayType:
        element = self.element.substitute(substitution)
        return self if element is self.element else array_of(element, self.rank)


def array_of(element: Type, rank: int = 1) -> ArrayType:
    """Shares instances, for the sake of the caches that go by identity."""
    return _shared_array(element, id(element), rank)


@remembered
def _shared_array(element: Type, _identity: int, rank: int) -> ArrayType:
    return ArrayType(element, rank)


class PointerType(Struct, frozen=True):
    element: Type | None
    """`None` for `void*`."""

    is_value_type = True
    is_reference_type = False

    @property
    def is_open(self) -> bool:
        return self.element is not None and self.element.is_open

    @property
    def has_missing_part(self) -> bool:
        return self.element is not None and self.element.has_missing_part

    def substitute(self, substitution: Substitution) -> PointerType:
        return PointerType(self.element.substitute(substitution)) if self.element else self


class FunctionPointerType(Struct, frozen=True):
    parameters: tuple[Type, ...]
    ref_kinds: tuple[RefKind, ...]
    return_type: Type | None

    is_value_type = True
    is_reference_type = False

    @property
    def is_open(self) -> bool:
        return any(part.is_open for part in (*self.parameters, self.return_type) if part)

    @property
    def has_missing_part(self) -> bool:
        return any(part.has_missing_part for part in (*self.parameters, self.return_type) if part)

    def substitute(self, substitution: Substitution) -> FunctionPointerType:
        return FunctionPointerType(
            tuple(parameter.substitute(substitution) for parameter in self.parameters),
            self.ref_kinds,
            self.return_type and self.return_type.substitute(substitution),
        )


class TypeParameter(Struct, eq=False, dict=True):
    """Compared by identity. A nested type shares the parameters of the types around it."""

    name: str
    ordinal: int
    """Counted across outer types. A method's parameters count from zero."""
    is_method_parameter: bool = False
    variance: Variance = Variance.INVARIANT
    has_class_constraint: bool = False
    has_struct_constraint: bool = False
    """Also set by `unmanaged`."""
    has_constructor_constraint: bool = False
    resolve_constraints: Callable[[], tuple[Type, ...]] = tuple

    is_open = True
    has_missing_part = False

    def __repr__(self) -> str:
        return self.name

    @lazy
    def constraints(self) -> tuple[Type, ...]:
        """The types after `where T :`, unsubstituted. An override inherits them."""
        return self.resolve_constraints()

    @lazy
    def bounds(self) -> tuple[NamedType | MissingType, ...]:
        """The constraints, with those of any type parameter among them in its place."""
        reached: list[Type] = [self]
        for each in reached:
            if isinstance(each, TypeParameter):
                reached += [bound for bound in each.constraints if bound not in reached]
        return tuple(each for each in reached if isinstance(each, NamedType | MissingType))

    @property
    def is_value_type(self) -> bool:
        return self.has_struct_constraint

    @property
    def is_reference_type(self) -> bool:
        return self.has_class_constraint or any(
            isinstance(bound, NamedType)
            and bound.definition.kind is TypeKind.CLASS
            and bound.definition.full_name not in ("System.Enum", "System.ValueType")
            for bound in self.bounds
        )

    def substitute(self, substitution: Substitution) -> Type:
        return substitution.get(self, self)


class MissingType(Struct, frozen=True, eq=False):
    """A name that resolves to no type. Equality goes by the name and the arguments alone."""

    name: str
    """Dotted, as far as it is known: `ILogger`, `Serilog.ILogger`."""
    arguments: tuple[Type, ...] = ()
    qualifier: Type | None = None
    """The type in which it was sought, if it was written `Outer<T>.Name`."""
    is_annotated: bool = False
    """Whether it was written `Name?`, which may or may not mean `Nullable<Name>`."""

    is_value_type = False
    is_reference_type = False
    has_missing_part = True

    def __hash__(self) -> int:
        return hash((self.name, self.arguments))

    def __eq__(self, other: object) -> bool:
        return (
            type(other) is MissingType
            and self.name == other.name
            and self.arguments == other.arguments
        )

    @property
    def is_open(self) -> bool:
        return any(argument.is_open for argument in self.arguments)

    def substitute(self, substitution: Substitution) -> MissingType:
        if not self.is_open:
            return self
        arguments = tuple(argument.substitute(substitution) for argument in self.arguments)
        return replace(self, arguments=arguments)


class DynamicType(Struct, frozen=True):
    is_value_type = False
    is_reference_type = True
    is_open = False
    has_missing_part = False

    def substitute(self, substitution: Substitution) -> DynamicType:
        return self


DYNAMIC: Final = DynamicType()

Type: TypeAlias = (
    NamedType
    | ArrayType
    | PointerType
    | FunctionPointerType
    | TypeParameter
    | MissingType
    | DynamicType
)


class TypeDefinition(ABC):
    """A declared type, compared by identity. Whatever needs a look-up is found on first use."""

    is_source = False
    """Whether its code is read, from C# or from IL, and not taken from the catalogue."""
    is_partial = False
    """Whether it may have members beyond those that are listed, as a pack's type may."""
    is_sealed = False
    """Also true of structs, enums, delegates and static classes."""
    is_abstract = False
    """Also true of interfaces. Not of static classes."""
    is_static = False
    is_readonly = False
    is_ref = False
    is_record = False

    def __init__(
        self,
        *,
        assembly: str,
        namespace: str,
        containing_type: TypeDefinition | None,
        name: str,
        own_type_parameters: tuple[TypeParameter, ...],
        kind: TypeKind,
        accessibility: Accessibility,
    ) -> None:
        self.assembly: Final = assembly
        """Empty for the base library."""
        self.namespace: Final = namespace
        self.containing_type: Final = containing_type
        self.name: Final = name
        self.arity: Final = len(own_type_parameters)
        inherited = containing_type.type_parameters if containing_type else ()
        self.type_parameters: Final[tuple[TypeParameter, ...]] = inherited + own_type_parameters
        """The outer types' come first."""
        self.kind: Final = kind
        self.is_value_type: Final = kind in (TypeKind.STRUCT, TypeKind.ENUM)
        self.is_interface: Final = kind is TypeKind.INTERFACE
        self.accessibility = accessibility
        prefix = containing_type.full_name if containing_type else namespace
        own_name = name_with_arity(name, self.arity)
        self.full_name: Final[str] = f"{prefix}.{own_name}" if prefix else own_name
        """As in documentation IDs: ``System.Collections.Generic.List`1.Enumerator``."""
        self.key_prefix: str = containing_type.key_prefix if containing_type else f"{assembly}|"
        """What makes the keys of this type and its members unique in a scan."""

    def __repr__(self) -> str:
        return self.full_name

    @lazy
    def key(self) -> str:
        return self.key_prefix + self.full_name

    @lazy
    def enclosing_types(self) -> tuple[TypeDefinition, ...]:
        """Itself, then the types around it from the inside out."""
        return (self, *(self.containing_type.enclosing_types if self.containing_type else ()))

    @lazy
    def type(self) -> NamedType:
        """The type as its own members see it, with its parameters for arguments."""
        return NamedType(self, self.type_parameters)

    @lazy
    def _instances(self) -> dict[tuple[object, ...], ref[NamedType]]:
        # Weak, because the base library outlives the compilations whose types it is applied to.
        return {tuple(map(id, self.type_parameters)): ref(self.type)}

    def construct(
        self, arguments: tuple[Type, ...], element_names: tuple[str | None, ...] = ()
    ) -> NamedType:
        """Applies the definition to one argument for each of `type_parameters`."""
        if not arguments:
            return self.type
        # Keyed by identity, since equality would confuse tuples that differ only in their names.
        key = (*map(id, arguments), *element_names)
        known = self._instances.get(key)
        instance = known() if known else None
        if instance is None:
            instance = NamedType(self, arguments, element_names)
            self._instances[key] = ref(instance, partial(self._instances.pop, key))
        return instance

    @property
    @abstractmethod
    def bases(self) -> Bases:
        """What it derives from directly. Following these never leads back to it."""

    @property
    def declared_bases(self) -> Bases:
        """Like `bases`, but safe to ask for while names are being resolved. It may be cyclic."""
        return self.bases

    @property
    def base_type(self) -> NamedType | None:
        """`None` for `object` and interfaces. A missing base class is replaced by `object`."""
        return self.bases.base_type

    @property
    def interfaces(self) -> tuple[NamedType, ...]:
        return self.bases.interfaces

    @lazy
    def supertypes(self) -> tuple[NamedType, ...]:
        """Every base class, nearest first, then every interface. Not the type itself."""
        direct = (self.base_type, *self.interfaces)
        found = dict.fromkeys(each for base in direct if base for each in (base, *base.supertypes))
        return tuple(sorted(found, key=lambda each: each.definition.is_interface))

    @lazy
    def ancestors(self) -> frozenset[TypeDefinition]:
        """The definitions of the supertypes."""
        return frozenset(each.definition for each in self.supertypes)

    @lazy
    def missing_ancestors(self) -> tuple[MissingType, ...]:
        lineage = (self, *(each.definition for each in self.supertypes))
        return tuple(dict.fromkeys(base for each in lineage for base in each.bases.missing))

    @property
    def has_missing_ancestor(self) -> bool:
        return bool(self.missing_ancestors)

    @abstractmethod
    def id_of(self, member: Member) -> str:
        """The documentation-comment ID of one of its own members."""

    @abstractmethod
    def overridden_by(self, method: Method) -> Method | None:
        """The base class's method that one of its own overrides."""

    @abstractmethod
    def members(self, name: str) -> tuple[Member, ...]:
        """Its own members of that name, in order.

        Constructors are `.ctor` and `.cctor`, indexers `this[]`, operators `op_Addition` and so
        on. Accessors, explicit implementations and unnameable fields are only in `all_members`.
        """

    @abstractmethod
    def extension_members(self, name: str) -> tuple[Method | Property, ...]:
        """Its members of that name which extend another type."""

    @property
    @abstractmethod
    def all_members(self) -> tuple[Member, ...]:
        """Its own members, with their accessors and backing fields."""

    @abstractmethod
    def nested_type(self, name: str, arity: int = 0) -> TypeDefinition | None:
        """One that it declares itself."""

    @property
    @abstractmethod
    def nested_types(self) -> tuple[TypeDefinition, ...]: ...

    @property
    @abstractmethod
    def attributes(self) -> tuple[Attribute, ...]: ...

    @property
    @abstractmethod
    def enum_underlying_type(self) -> Type | None: ...

    @lazy
    def delegate_signature(self) -> Method | None:
        """A delegate's `Invoke`."""
        found = self.members("Invoke") if self.kind is TypeKind.DELEGATE else ()
        return cast("Method", found[0]) if found else None


class Bases(NamedTuple):
    base_type: NamedType | None = None
    interfaces: tuple[NamedType, ...] = ()
    missing: tuple[MissingType, ...] = ()


def name_with_arity(name: str, arity: int) -> str:
    return f"{name}`{arity}" if arity else name
