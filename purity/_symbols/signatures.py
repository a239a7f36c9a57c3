"""Reads the pieces that declarations share: modifiers, attributes and parameter lists."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from purity._symbols import constants, type_syntax
from purity._symbols.members import Parameter
from purity._symbols.types import (
    Accessibility,
    Attribute,
    ConstantValue,
    MissingType,
    NamedType,
    Type,
    TypeDefinition,
)
from purity._syntax import tree

if TYPE_CHECKING:
    from purity._symbols.scopes import Scope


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
    parameter = Parameter(
        syntax.name,
        type_syntax.parameter_type(scope, syntax),
        type_syntax.ref_kind(syntax.modifiers),
        is_params="params" in syntax.modifiers,
        attributes=read_attributes(scope, syntax.attributes),
    )
    if syntax.default:
        default = partial(constants.evaluate, scope, syntax.default)
        return replace(parameter, is_optional=True, evaluate_default=default)
    optional = "System.Runtime.InteropServices.OptionalAttribute"
    if any(attribute.name == optional for attribute in parameter.attributes):
        return replace(parameter, is_optional=True)
    return parameter


def read_attributes(scope: Scope, syntax: Sequence[tree.Attribute]) -> tuple[Attribute, ...]:
    """Leaves out those on a return value."""
    if not syntax:
        return ()
    return tuple(
        Attribute(
            _attribute_name(scope, each.name),
            tuple(_arguments(scope, (a.value for a in each.arguments if a.name is None))),
        )
        for each in syntax
        if each.target != "return"
    )


def _attribute_name(scope: Scope, written: tree.Name) -> str:
    suffixed = scope.resolve_type(replace(written, identifier=f"{written.identifier}Attribute"))
    found = suffixed if isinstance(suffixed, NamedType) else scope.resolve_type(written)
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
