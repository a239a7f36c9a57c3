"""Turns the syntax of types and type parameters into symbols. Names are looked up by `scopes`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Final, TypeAlias

from msgspec.structs import replace

from purity._csharp.symbols import core
from purity._csharp.symbols.members import RefKind
from purity._csharp.symbols.namespaces import Namespace, qualify
from purity._csharp.symbols.types import (
    DYNAMIC,
    FunctionPointerType,
    MissingType,
    NamedType,
    PointerType,
    Type,
    TypeParameter,
    Variance,
    array_of,
)
from purity._csharp.syntax import tree

Meaning: TypeAlias = Namespace | Type
Clauses: TypeAlias = "Sequence[tuple[tree.TypeParameter, Resolver]]"

UNREADABLE: Final = MissingType("?")
"""Stands for syntax that is no type at all."""

_VARIANCES: Final = {"out": Variance.OUT, "in": Variance.IN, None: Variance.INVARIANT}


class Resolver(ABC):
    """Reads the syntax of types, given a way to look up a single name."""

    @abstractmethod
    def lookup(self, name: str, arity: int = 0) -> Meaning | None: ...

    @abstractmethod
    def lookup_in(self, container: Meaning, name: str, arity: int = 0) -> Meaning | None: ...

    @abstractmethod
    def lookup_alias(self, alias: str) -> Meaning: ...

    @staticmethod
    def with_arguments(found: Meaning, arguments: tuple[Type, ...]) -> Meaning:
        """Gives the result of a look-up the type arguments that were written after its name."""
        if not (arguments and isinstance(found, NamedType)):
            return found
        return found.definition.construct(found.arguments[: -len(arguments)] + arguments)

    def resolve(self, syntax: tree.Expression) -> Meaning:
        """The namespace or type that `syntax` names, or else a `MissingType`."""
        return resolve(self, syntax)

    def resolve_type(self, syntax: tree.Expression) -> Type:
        """`ref T` is `T`, `void` is `System.Void`, and `var` is missing unless it is declared."""
        found = resolve(self, syntax)
        return MissingType(found.name) if isinstance(found, Namespace) else found

    def resolve_return_type(self, syntax: tree.Expression | None) -> Type | None:
        """Like `resolve_type`, except that `void` is `None`."""
        if syntax is None or (isinstance(syntax, tree.PredefinedType) and syntax.keyword == "void"):
            return None
        return self.resolve_type(syntax)


def resolve(scope: Resolver, syntax: tree.Expression) -> Meaning:
    match syntax:
        case tree.Name():
            return _resolve_name(scope, syntax)
        case tree.PredefinedType():
            return core.keyword_type(syntax.keyword)
        case tree.ArrayType():
            return array_of(scope.resolve_type(syntax.element), syntax.rank)
        case tree.NullableType():
            element = scope.resolve_type(syntax.element)
            if isinstance(element, MissingType):
                return replace(element, is_annotated=True)
            return core.nullable_of(element) if element.is_value_type else element
        case tree.TupleType():
            return core.tuple_of([*map(scope.resolve_type, syntax.elements)], syntax.names)
        case tree.RefType():
            return scope.resolve_type(syntax.element)
        case tree.PointerType():
            return PointerType(scope.resolve_return_type(syntax.element))
        case tree.FunctionPointerType():
            return FunctionPointerType(
                tuple(parameter_type(scope, each) for each in syntax.parameters),
                tuple(ref_kind(each.modifiers) for each in syntax.parameters),
                scope.resolve_return_type(syntax.returns),
            )
        case tree.Alias():
            return scope.lookup_alias(syntax.identifier)
    return UNREADABLE


def _resolve_name(scope: Resolver, syntax: tree.Name) -> Meaning:
    name, arity = syntax.identifier, len(syntax.type_arguments)
    container = resolve(scope, syntax.qualifier) if syntax.qualifier else None
    if container is None:
        found = scope.lookup(name, arity) or (None if arity else _contextual_keyword(name))
    else:
        found = scope.lookup_in(container, name, arity)
    if found and (not arity or isinstance(syntax.type_arguments[0], tree.OmittedType)):
        return found
    arguments = tuple(map(scope.resolve_type, syntax.type_arguments))
    return scope.with_arguments(found, arguments) if found else _missing(container, name, arguments)


def _contextual_keyword(name: str) -> Type | None:
    if name in ("nint", "nuint"):
        return core.keyword_type(name)
    return DYNAMIC if name == "dynamic" else None


def _missing(container: Meaning | None, name: str, arguments: tuple[Type, ...]) -> MissingType:
    match container:
        case Namespace():
            return MissingType(qualify(container.name, name), arguments)
        case MissingType():
            return MissingType(f"{container.name}.{name}", arguments, container)
        case NamedType():
            return MissingType(f"{container.definition.full_name}.{name}", arguments, container)
    return MissingType(name, arguments)


def parameter_type(scope: Resolver, syntax: tree.Parameter) -> Type:
    return scope.resolve_type(syntax.type) if syntax.type else UNREADABLE


def ref_kind(modifiers: Sequence[str]) -> RefKind:
    if "ref" in modifiers:
        return RefKind.IN if "readonly" in modifiers else RefKind.REF
    if "out" in modifiers:
        return RefKind.OUT
    return RefKind.IN if "in" in modifiers else RefKind.VALUE


def declare_type_parameter(
    syntax: tree.TypeParameter, ordinal: int, clauses: Clauses, *, of_method: bool
) -> TypeParameter:
    """`clauses` has an entry for each part of a partial type. It is read only on demand."""

    def constraints() -> tuple[Type, ...]:
        found = (
            scope.resolve_type(each)
            for clause, scope in clauses
            for each in clause.constraint_types
        )
        return tuple(dict.fromkeys(found))

    variance = _VARIANCES[syntax.variance]
    parameter = TypeParameter(
        syntax.name, ordinal, of_method, variance, resolve_constraints=constraints
    )
    constrain(parameter, syntax)
    return parameter


def constrain(parameter: TypeParameter, syntax: tree.TypeParameter) -> None:
    keywords = syntax.constraint_keywords
    parameter.has_class_constraint |= "class" in keywords
    parameter.has_struct_constraint |= "struct" in keywords or "unmanaged" in keywords
    parameter.has_constructor_constraint |= "new" in keywords
