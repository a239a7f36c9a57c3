"""Says whether a pure method is called only for its result, so that to drop it is a mistake."""

import re
from collections.abc import Iterator
from typing import Final

from purity._base.deep_stack import run_deep
from purity._csharp.binding import bound, shapes
from purity._csharp.binding.bodies import bind_body
from purity._csharp.binding.walk import children
from purity._csharp.symbols.members import Field, Method, MethodKind, RefKind
from purity._csharp.symbols.types import NamedType, Type, TypeKind, find_attribute

_DOES_NOT_RETURN: Final = "System.Diagnostics.CodeAnalysis.DoesNotReturnAttribute"
_GUARD_WORD: Final = re.compile(
    r"(?:Assert|Check|Demand|Ensure|Expect|Fail|Guard|Must|Requires?|Rethrow|Should|Throw"
    r"|Validate|Verify)(?![a-z])"
)


def needs_its_result(method: Method, *, throws: bool, trusts_constants: bool = False) -> bool:
    """`method` is known to be pure, and `throws` says whether it has that effect.

    One that always returns the same constant may be a stub. With `trusts_constants` it is taken
    for an answer, unless the method throws.
    """
    method = method.definition
    return (
        method.kind is MethodKind.ORDINARY
        and not _is_void(method.return_type)
        and not (method.is_async or shapes.is_task(method.return_type))
        and not any(each.ref_kind is RefKind.OUT for each in method.parameters)
        and not find_attribute(method.attributes, _DOES_NOT_RETURN)
        and not (throws and _GUARD_WORD.match(method.name))
        and not run_deep(_tells_nothing, method, trusts_constants and not throws)
    )


def _is_void(type_: Type | None) -> bool:
    """A struct with no fields has one value, and stands for `void` where generics need a type."""
    if not (isinstance(type_, NamedType) and type_.definition.kind is TypeKind.STRUCT):
        return type_ is None
    # A library's private fields are not known, so of its structs only the usual name counts.
    if not type_.definition.is_source:
        return type_.definition.name == "Unit"
    members = type_.definition.all_members
    return not any(isinstance(each, Field) and not each.is_static for each in members)


def _tells_nothing(method: Method, trusts_constants: bool) -> bool:
    """Whether callers know the result already, as that of a guard which returns its argument."""
    function = bind_body(method)
    if function is None or function.is_iterator:
        return False
    values = list(_results(function.body))
    if trusts_constants and any(isinstance(each, bound.Constant) for each in values):
        return False
    results = {_identity(each, function) for each in values}
    return len(results) <= 1 and None not in results


def _results(node: bound.Node, *, is_returned: bool = False) -> Iterator[bound.Node]:
    """The values that may be returned, with conversions, conditions and throws stripped away."""
    match node:
        case bound.Return(value=bound.Node() as value):
            yield from _results(value, is_returned=True)
        case _ if not is_returned:
            for child in children(node):
                yield from _results(child)
        case bound.Convert(operand=value) | bound.Sequence(value=bound.Node() as value):
            yield from _results(value, is_returned=True)
        case bound.Coalesce() | bound.Branch():
            for arm in node.arms if isinstance(node, bound.Branch) else children(node):
                yield from _results(arm, is_returned=True)
        case bound.Throw():
            pass
        case _:
            yield node


def _identity(value: bound.Node, function: bound.Function) -> object:
    """What tells apart `this`, each parameter and each constant. `None` for anything else."""
    match value:
        case bound.This():
            return bound.This
        case bound.Constant():
            return bound.Constant, value.value
        case bound.Variable(local=local) if local in function.parameters:
            return None if _is_assigned(local, function.body) else local
    return None


def _is_assigned(local: bound.Local, node: bound.Node) -> bool:
    """In whole or, as a struct can be, in part."""
    if isinstance(node, bound.Assign | bound.AddressOf):
        place: bound.Node | None = node.place
        while isinstance(place, bound.FieldAccess | bound.PropertyAccess):
            place = place.receiver
        if isinstance(place, bound.Variable) and place.local is local:
            return True
    return any(_is_assigned(local, child) for child in children(node))
