"""What the language needs to know about one type: is it a number, a span, a delegate, missing?

How two types relate is left to `conversions`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Final

from purity._csharp.binding.origins import NAMELESS
from purity._csharp.symbols import core
from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.members import Field, Method, Parameter
from purity._csharp.symbols.type_syntax import UNREADABLE
from purity._csharp.symbols.types import (
    ArrayType,
    DynamicType,
    FunctionPointerType,
    MissingType,
    NamedType,
    PointerType,
    Type,
    TypeKind,
    TypeParameter,
    find_attribute,
)

UNKNOWN: Final = UNREADABLE
"""The type of a value that came from unresolved code. Unlike a missing type, it has no name."""

INTEGERS: Final = frozenset(
    {"sbyte", "byte", "short", "ushort", "int", "uint", "long", "ulong", "nint", "nuint", "char"}
)
NUMBERS: Final = INTEGERS | {"float", "double", "decimal"}

SPAN: Final = "System.Span`1"
READ_ONLY_SPAN: Final = "System.ReadOnlySpan`1"
ENUMERABLE: Final = "System.Collections.Generic.IEnumerable`1"
ARRAY_INTERFACES: Final = frozenset(
    f"System.Collections.Generic.{name}`1"
    for name in ("IEnumerable", "ICollection", "IList", "IReadOnlyCollection", "IReadOnlyList")
)
COLLECTION_BUILDER: Final = "System.Runtime.CompilerServices.CollectionBuilderAttribute"
EXPRESSION_TREE: Final = "System.Linq.Expressions.Expression`1"

_KEYWORDS: Final = {name: word for word, name in core.KEYWORD_TYPES.items()}
_INTERFACE_NAME: Final = re.compile(r"I[A-Z][a-z0-9]")


def full_name(type_: Type | None) -> str:
    return type_.definition.full_name if type(type_) is NamedType else ""


def keyword(type_: Type | None) -> str:
    """`int`, `string`, `object` and so on, or nothing."""
    return _KEYWORDS.get(type_.definition.full_name, "") if type(type_) is NamedType else ""


def describe(type_: Type | None) -> str:
    """A type's name, as the subject of something unresolved. Empty if it has none."""
    match type_:
        case NamedType():
            return type_.definition.full_name
        case MissingType() | TypeParameter() if type_ != UNKNOWN:
            return type_.name
        case ArrayType():
            return "System.Array"
        case DynamicType():
            return "dynamic"
    return ""


def describe_member(container: Type | None, name: str) -> str:
    """Where a member that was not found is most likely to be declared, and its name."""
    prefix = describe((container and unseen_base(container)) or container)
    return f"{prefix or NAMELESS}.{name}"


def is_unseen(type_: Type | None) -> bool:
    """Whether nothing is known of its members."""
    return type_ is None or type(type_) is MissingType or type(type_) is DynamicType


def is_kind(type_: Type | None, kind: TypeKind) -> bool:
    return type(type_) is NamedType and type_.definition.kind is kind


def is_nullable(type_: Type | None) -> bool:
    return type(type_) is NamedType and type_.nullable_underlying is not None


def strip_nullable(type_: Type) -> Type:
    return (type(type_) is NamedType and type_.nullable_underlying) or type_


def lift(type_: Type) -> Type:
    """The type that also admits `null`."""
    return core.nullable_of(type_) if type_.is_value_type and not admits_null(type_) else type_


def admits_null(type_: Type) -> bool:
    return (
        type_.is_reference_type
        or is_nullable(type_)
        or isinstance(type_, PointerType | FunctionPointerType)
    )


def tuple_elements(type_: Type | None) -> tuple[Type, ...]:
    return type_.tuple_elements if type(type_) is NamedType else ()


def span_element(type_: Type | None) -> Type | None:
    if type(type_) is NamedType and type_.definition.full_name in (SPAN, READ_ONLY_SPAN):
        return type_.arguments[0]
    return None


def inline_array_element(type_: Type | None) -> Type | None:
    if type(type_) is not NamedType or type_.definition.kind is not TypeKind.STRUCT:
        return None
    definition = type_.definition
    if not has_attribute(type_, "System.Runtime.CompilerServices.InlineArrayAttribute"):
        return None
    for member in definition.all_members:
        if isinstance(member, Field) and not member.is_static:
            return member.as_member_of(type_).type
    return type_.arguments[0] if type_.arguments else None


def has_attribute(type_: Type | None, name: str) -> bool:
    return type(type_) is NamedType and bool(find_attribute(type_.definition.attributes, name))


def task_result(type_: Type | None) -> Type | None:
    """What `return` hands to an async function of this type: the `T` of a `Task<T>` or the like."""
    if isinstance(type_, MissingType):
        return type_.arguments[-1] if type_.arguments else UNKNOWN if type_ == UNKNOWN else None
    return type_.arguments[-1] if type(type_) is NamedType and type_.definition.arity else None


def is_task(type_: Type | None) -> bool:
    return full_name(type_).startswith(
        ("System.Threading.Tasks.Task", "System.Threading.Tasks.ValueTask")
    ) or has_attribute(type_, "System.Runtime.CompilerServices.AsyncMethodBuilderAttribute")


def signature(type_: Type | None) -> Method | None:
    """How a delegate or a function pointer is called."""
    if type(type_) is NamedType:
        return type_.delegate_signature if type_.definition.kind is TypeKind.DELEGATE else None
    if type(type_) is FunctionPointerType:
        pairs = zip(type_.parameters, type_.ref_kinds, strict=True)
        return Method(
            name="Invoke",
            owner=core.keyword_type("object"),
            parameters=tuple(Parameter("", each, kind) for each, kind in pairs),
            return_type=type_.return_type,
        )
    return None


def is_invocable(type_: Type) -> bool:
    return is_unseen(type_) or signature(type_) is not None


def function_signature(type_: Type | None) -> Method | None:
    """Like `signature`, but also sees through an expression tree."""
    if type(type_) is NamedType and type_.definition.full_name == EXPRESSION_TREE:
        return signature(type_.arguments[0])
    return signature(type_)


def lineage(type_: Type) -> tuple[NamedType, ...]:
    """The named types that a value of this type is: classes first, nearest first."""
    if type(type_) is NamedType:
        return (type_, *type_.supertypes)
    if type(type_) is TypeParameter:
        return _parameter_lineage(type_)
    if type(type_) is not ArrayType:
        return ()
    return _array_lineage(type_, id(type_))


@remembered
def _array_lineage(array: ArrayType, _identity: int) -> tuple[NamedType, ...]:
    found = lineage(core.well_known("System.Array"))
    if array.rank == 1:
        found += tuple(core.well_known(name, array.element) for name in sorted(ARRAY_INTERFACES))
    return found


@remembered
def _parameter_lineage(parameter: TypeParameter) -> tuple[NamedType, ...]:
    root = core.well_known("System.ValueType" if parameter.is_value_type else "System.Object")
    found = dict.fromkeys(each for bound in (*parameter.bounds, root) for each in lineage(bound))
    return tuple(
        sorted(found, key=lambda each: (each.definition.is_interface, -len(each.supertypes)))
    )


def constructions(type_: Type, name: str) -> Sequence[NamedType]:
    """The constructions of one generic type that `type_` is or inherits."""
    if type(type_) is NamedType:
        return type_.constructions.get(name, ())
    return [each for each in lineage(type_) if each.definition.full_name == name]


def missing_ancestors(type_: Type) -> tuple[MissingType, ...]:
    if type(type_) is NamedType:
        return type_.definition.missing_ancestors
    if type(type_) is TypeParameter:
        return tuple(
            each
            for bound in type_.bounds
            for each in ((bound,) if isinstance(bound, MissingType) else missing_ancestors(bound))
        )
    return ()


def unseen_base(type_: Type) -> MissingType | None:
    """A missing type from which this one may inherit members."""
    missing = missing_ancestors(type_)
    if not missing:
        return None
    if type(type_) is not NamedType or type_.definition.is_interface:
        return missing[0]
    return next(filter(None, map(missing_base_class, lineage(type_))), None)


def is_partial(type_: Type) -> bool:
    """Whether it may have members that a pack does not list."""
    return any(base.definition.is_partial for base in lineage(type_))


def missing_base_class(type_: NamedType) -> MissingType | None:
    """The first missing type in a class's base list, unless it is named as an interface is."""
    definition = type_.definition
    if definition.kind is not TypeKind.CLASS or keyword(definition.base_type) != "object":
        return None
    first = next(iter(definition.bases.missing), None)
    return None if first is None or _INTERFACE_NAME.match(simple_name(first)) else first


def simple_name(type_: MissingType) -> str:
    return type_.name.rpartition(".")[2]


def parts(type_: Type | None) -> Iterator[Type]:
    """The type and every type that occurs in it."""
    pending = [type_]
    for each in pending:
        if each is None:
            continue
        yield each
        if isinstance(each, NamedType | MissingType):
            pending += each.arguments
        elif isinstance(each, ArrayType | PointerType):
            pending.append(each.element)
        elif isinstance(each, FunctionPointerType):
            pending += (*each.parameters, each.return_type)


def collection_element(type_: Type) -> Type | None:
    """The element type of what a collection expression or `params` can build."""
    type_ = strip_nullable(type_)
    if type(type_) is ArrayType:
        return type_.element if type_.rank == 1 else None
    if element := span_element(type_):
        return element
    if type(type_) is NamedType and has_attribute(type_, COLLECTION_BUILDER):
        for method in type_.members("GetEnumerator"):
            if isinstance(method, Method) and type(method.return_type) is NamedType:
                for current in method.return_type.members("Current"):
                    if not isinstance(current, Method):
                        return current.type
    elif is_kind(type_, TypeKind.INTERFACE) and full_name(type_) not in ARRAY_INTERFACES:
        return None
    if keyword(type_):
        return None
    if generic := constructions(type_, ENUMERABLE):
        return generic[0].arguments[0]
    is_enumerable = constructions(type_, "System.Collections.IEnumerable")
    return core.keyword_type("object") if is_enumerable else None
