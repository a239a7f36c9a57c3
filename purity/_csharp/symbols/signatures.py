"""Reads the pieces that declarations share: modifiers, attributes and parameter lists."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Final

from msgspec.structs import replace

from purity._csharp.symbols import constants, type_syntax
from purity._csharp.symbols.members import Parameter
from purity._csharp.symbols.scopes import Scope
from purity._csharp.symbols.types import (
    Accessibility,
    Attribute,
    ConstantValue,
    MissingType,
    NamedType,
    Type,
    TypeDefinition,
    find_attribute,
)
from purity._csharp.syntax import tree

_OPTIONAL: Final = "System.Runtime.InteropServices.OptionalAttribute"


def default_accessibility(container: TypeDefinition | None) -> Accessibility:
    if container is None:
        return Accessibility.INTERNAL
    return Accessibility.PUBLIC if container.is_interface else Accessibility.PRIVATE


def accessibility(modifiers: Sequence[str], default: Accessibility) -> Accessibility:
    if "public" in modifiers:
        return Accessibility.PUBLIC
    if "protected" in modifiers:
        if "private" in modifiers:
            return Accessibility.PRIVATE_PROTECTED
        is_internal = "internal" in modifiers
        return Accessibility.PROTECTED_INTERNAL if is_internal else Accessibility.PROTECTED
    if "internal" in modifiers:
        return Accessibility.INTERNAL
    return Accessibility.PRIVATE if "private" in modifiers else default


def read_parameters(scope: Scope, syntax: Iterable[tree.Parameter]) -> tuple[Parameter, ...]:
    """Leaves out `__arglist`."""
    return tuple([read_parameter(scope, each) for each in syntax if each.name != "__arglist"])


def read_parameter(scope: Scope, syntax: tree.Parameter) -> Parameter:
    type_ = type_syntax.parameter_type(scope, syntax)
    if not (syntax.modifiers or syntax.attributes or syntax.default):
        return Parameter(syntax.name, type_)
    attributes = read_attributes(scope, syntax.attributes)
    parameter = Parameter(
        syntax.name,
        type_,
        type_syntax.ref_kind(syntax.modifiers),
        is_params="params" in syntax.modifiers,
        is_optional=bool(syntax.default or find_attribute(attributes, _OPTIONAL)),
        attributes=attributes,
    )
    if syntax.default is None:
        return parameter
    return replace(parameter, evaluate_default=partial(constants.evaluate, scope, syntax.default))


def read_attributes(scope: Scope, syntax: Sequence[tree.Attribute]) -> tuple[Attribute, ...]:
    """Leaves out those on a return value."""
    if not syntax:
        return ()
    return tuple(
        Attribute(
            _attribute_name(scope, each.name),
            tuple(_arguments(scope, (a.value for a in each.arguments if a.name is None))),
            tuple(
                scope.resolve_type(argument.value.type)
                for argument in each.arguments
                if argument.name and isinstance(argument.value, tree.TypeOf)
            ),
        )
        for each in syntax
        if each.target != "return"
    )


def _attribute_name(scope: Scope, written: tree.Name) -> str:
    in_full = f"{written.identifier}Attribute"
    found = scope.resolve_type(replace(written, identifier=in_full))
    is_alias = isinstance(found, MissingType) and not written.qualifier and found.name != in_full
    if not (isinstance(found, NamedType) or is_alias):
        found = scope.resolve_type(written)
    if isinstance(found, NamedType):
        return found.definition.full_name
    name = found.name if isinstance(found, MissingType) else written.identifier
    return f"{name.removesuffix('Attribute')}Attribute"


def _arguments(scope: Scope, syntax: Iterable[tree.Expression]) -> Iterator[ConstantValue | Type]:
    for each in syntax:
        match each:
            case tree.TypeOf():
                yield scope.resolve_type(each.type)
            case (
                tree.NewArray(initializer=tree.Initializer(elements=elements))
                | tree.Collection(elements=elements)
            ):
                yield from _arguments(scope, elements)
            case _:
                # Attributes are read while members are being built, so none can be looked up.
                yield constants.evaluate(None, each)
