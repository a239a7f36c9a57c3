"""How values of each type are laid out in the IR's heap, and how types are named there."""

from typing import Final

from purity._analysis.ir import instructions as ir
from purity._csharp.binding.shapes import lineage
from purity._csharp.library.packs.symbols import PackType
from purity._csharp.library.table import load_table
from purity._csharp.symbols import core
from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.members import Field, Method
from purity._csharp.symbols.source_types import SourceType
from purity._csharp.symbols.types import (
    ArrayType,
    MissingType,
    NamedType,
    PointerType,
    Type,
    TypeDefinition,
    TypeKind,
    TypeParameter,
    find_attribute,
)

FORMATTABLE_STRING: Final = "System.FormattableString"
QUERYABLE: Final = "System.Linq.IQueryable"
_INLINE_ARRAY: Final = "System.Runtime.CompilerServices.InlineArrayAttribute"
_SEQUENCES: Final = frozenset(
    f"System.Collections.Generic.I{kind}Enumera{suffix}`1"
    for kind in ("", "Async")
    for suffix in ("ble", "tor")
)
_HASHED_IMPLEMENTATIONS: Final = {
    f"System.Collections.Immutable.{interface}": f"System.Collections.Immutable.{usual}"
    for interface, usual in (
        ("IImmutableSet`1", "ImmutableHashSet`1"),
        ("IImmutableDictionary`2", "ImmutableDictionary`2"),
    )
}
"""The interfaces that usually stand for a hashed collection. Their sorted classes do not."""
_UNTYPED_SEQUENCES: Final = frozenset(
    ("System.Collections.IEnumerable", "System.Collections.IEnumerator")
)
LAZY_SEQUENCES: Final = (
    "System.Collections.IEnumerable",
    "System.Collections.Generic.IEnumerable`1",
    "System.Collections.Generic.IAsyncEnumerable`1",
    "System.Linq.IOrderedEnumerable`1",
    "System.Linq.IOrderedAsyncEnumerable`1",
    "System.Linq.ParallelQuery`1",
    "System.Linq.OrderedParallelQuery`1",
)
"""The types as which the library returns a sequence that it has not worked out yet."""


def is_named(type_: Type | None, *full_names: str) -> bool:
    return type(type_) is NamedType and type_.definition.full_name in full_names


def has_trait(definition: TypeDefinition, trait: str) -> bool:
    table = definition.catalogue if isinstance(definition, PackType) else load_table()
    return table.has_trait(definition.full_name, trait)


def is_object(type_: Type | None) -> bool:
    return type(type_) is NamedType and type_.definition.full_name == "System.Object"


def is_delegate(type_: Type | None) -> bool:
    return type(type_) is NamedType and type_.definition.kind is TypeKind.DELEGATE


def is_view(type_: Type | None) -> bool:
    """Whether a value is the very storage that it shows, as a pointer or a span is."""
    if isinstance(type_, NamedType):
        return type_.is_value_type and has_trait(type_.definition, "view")
    return isinstance(type_, PointerType)


@remembered
def is_sink(type_: Type | None) -> bool:
    """Whether it is a stream or a writer, which may have an array beneath it."""
    return _inheriting(type_, "sink") is not None


@remembered
def is_unordered(type_: Type | None) -> bool:
    """Whether the order of its elements may differ from one process to the next."""
    return _unordered_collection(type_) is not None


def unordered_enumerators(definition: TypeDefinition) -> list[Method]:
    """The library's `GetEnumerator`, if the type is unordered. Its entry says when that shows."""
    collection = _unordered_collection(definition.type)
    members = collection.definition.members("GetEnumerator") if collection else ()
    return [member for member in members if isinstance(member, Method)]


def _unordered_collection(type_: Type | None) -> NamedType | None:
    name = type_.definition.full_name if isinstance(type_, NamedType) else ""
    hashed = _HASHED_IMPLEMENTATIONS.get(name)
    return core.well_known(hashed) if hashed else _inheriting(type_, "unordered")


def _inheriting(type_: Type | None, trait: str) -> NamedType | None:
    """The nearest of the library's types with that trait that a value of this type is."""
    if not isinstance(type_, NamedType):
        return None
    bases = (base for base in lineage(type_) if not base.definition.is_source)
    return next((base for base in bases if has_trait(base.definition, trait)), None)


def is_enumerator(type_: Type | None) -> bool:
    return isinstance(type_, NamedType) and type_.definition.name.endswith("Enumerator")


def is_library_interface(type_: Type | None) -> bool:
    definition = type_.definition if isinstance(type_, NamedType) else None
    return definition is not None and definition.is_interface and not definition.is_source


def is_sequence_interface(type_: Type | None) -> bool:
    """Whether it is one of the library's enumerable interfaces, which anything may implement."""
    return (
        isinstance(type_, NamedType)
        and is_library_interface(type_)
        and any(each.definition.name.endswith("Enumerable") for each in lineage(type_))
    )


@remembered
def is_queryable(type_: Type | None) -> bool:
    return type_ is not None and any(is_named(base, QUERYABLE) for base in lineage(type_))


def is_query_interface(type_: Type | None) -> bool:
    """Whether it is an `IQueryable` whose type says nothing of the code that would run it."""
    if not is_queryable(type_):
        return False
    if not isinstance(type_, NamedType):
        return True
    definition = type_.definition
    is_scanned = isinstance(definition, SourceType)
    return definition.is_interface and not (is_scanned or has_trait(definition, "database"))


@remembered
def holds_references(type_: Type | None) -> bool:
    """Whether anything mutable can be reached from a value. If not, it needs no variable."""
    return _holds_references(type_, ())


def _holds_references(type_: Type | None, around: tuple[TypeDefinition, ...]) -> bool:
    if not isinstance(type_, NamedType):
        return True
    definition = type_.definition
    if definition.kind is TypeKind.ENUM:
        return False
    if definition.is_source:
        if not definition.is_value_type or around.count(definition) > 1:
            return True
        return any(
            member.is_ref
            or member.is_fixed_buffer
            or _holds_references(member.type.substitute(type_.substitution), (*around, definition))
            for member in definition.all_members
            if isinstance(member, Field) and not member.is_static
        )
    is_transparent = type_.tuple_elements or type_.nullable_underlying
    is_immutable = definition.is_sealed and has_trait(definition, "immutable")
    # An immutable set or dictionary holds its comparer, which may be anything.
    if is_transparent or (is_immutable and not definition.members("KeyComparer")):
        return any(_holds_references(argument, around) for argument in type_.arguments)
    return True


@remembered
def slots(type_: Type) -> tuple[tuple[str, Type], ...]:
    """The fields in which a library's container is taken to keep its contents, with their types.

    A sequence keeps its elements in `CONTENT`, whichever of its interfaces it is seen through.
    """
    if isinstance(type_, ArrayType | PointerType):
        return ((ir.CONTENT, type_.element or core.keyword_type("object")),)
    if not isinstance(type_, NamedType) or is_delegate(type_):
        return ()
    declared = _declared_slots(type_.definition)
    return tuple((field, held.substitute(type_.substitution)) for field, held in declared)


def _declared_slots(definition: TypeDefinition) -> list[tuple[str, Type]]:
    parameters = definition.type_parameters
    members = definition.all_members if parameters and not definition.is_source else ()
    fields = (each for each in members if isinstance(each, Field) and not each.is_static)
    if shown := [(each.key, each.type) for each in fields if each.type.is_open]:
        return shown
    if element := _element_type(definition.type):
        others = (each for each in parameters if not mentions(element, each))
        return [(ir.CONTENT, element), *((f"#{each.ordinal}", each) for each in others)]
    if len(parameters) == 1:
        return [(ir.CONTENT, parameters[0])]
    return [(f"#{each.ordinal}", each) for each in parameters]


def _element_type(type_: NamedType) -> Type | None:
    for each in lineage(type_):
        if each.definition.full_name in _SEQUENCES:
            return each.arguments[0]
    if not type_.arguments and any(is_named(each, *_UNTYPED_SEQUENCES) for each in lineage(type_)):
        return core.keyword_type("object")
    return None


def mentions(type_: Type, parameter: TypeParameter) -> bool:
    if isinstance(type_, NamedType):
        return any(mentions(argument, parameter) for argument in type_.arguments)
    return (
        mentions(type_.element, parameter) if isinstance(type_, ArrayType) else type_ is parameter
    )


@remembered
def type_ref(type_: Type | None) -> ir.TypeRef:
    match type_:
        case NamedType():
            return ir.TypeRef(type_.definition.key, tuple(map(type_ref, type_.arguments)))
        case TypeParameter():
            return ir.TypeRef(f"{'!!' if type_.is_method_parameter else '!'}{type_.ordinal}")
        case ArrayType():
            return ir.TypeRef(core.well_known("System.Array").definition.key)
        case MissingType():
            return ir.TypeRef(f"?{type_.name}")
    return ir.UNKNOWN_TYPE


def generics_of(method: Method) -> ir.Generics:
    if not (method.owner.arguments or method.type_arguments):
        return ir.NO_GENERICS
    of_type = tuple(map(type_ref, method.owner.arguments))
    return ir.Generics(of_type, tuple(map(type_ref, method.type_arguments)))


def is_inline_array(type_: Type | None) -> bool:
    """Whether it is a struct that is its own array, so that its address is that of its cells."""
    return (
        isinstance(type_, NamedType)
        and type_.is_value_type
        and find_attribute(type_.definition.attributes, _INLINE_ARRAY) is not None
    )
