"""Marks storage that is seen as a type that it was not written as.

Its fields then hold references that nothing was seen to put there, and a write through one of
those blocks the verdict.
"""

from typing import Final

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.instructions import Variable
from purity._base.vocabulary import Cause
from purity._csharp.binding import bound
from purity._csharp.library import layout
from purity._csharp.lowering.context import Context
from purity._csharp.symbols.members import RefKind
from purity._csharp.symbols.types import NamedType, PointerType, Type

_UNSAFE: Final = "System.Runtime.CompilerServices.Unsafe"
_SUBJECT: Final = "memory that is seen as another type"


def cast_pointer(
    context: Context, pointer: Variable, source: Type | None, target: Type | None
) -> None:
    if isinstance(source, PointerType) and isinstance(target, PointerType) and source != target:
        elements = filter(None, (source.element, target.element))
        if any(isinstance(element, PointerType) for element in elements) or (
            target.element and _has_reference_fields(target.element)
        ):
            _spoil(context, pointer)


def after_call(context: Context, node: bound.Call, call: ir.Call) -> None:
    method, builder = node.method, context.builder
    if not layout.is_named(method.owner, _UNSAFE) or not method.type_arguments:
        return
    target, operand = method.type_arguments[-1], node.arguments[0] if node.arguments else None
    while type(operand) is bound.Convert:
        operand = operand.operand
    if method.name == "SkipInit" and _is_out_parameter(operand):
        _spoil(context, call.arguments[0])  # It keeps what the caller had there.
    elif method.name in ("As", "BitCast") and operand and _are_unrelated(operand.type, target):
        if method.returns_ref:
            _spoil(context, call.target)
        else:
            builder.copy(call.target, builder.foreign(Cause.POINTER, _SUBJECT))


def _is_out_parameter(node: bound.Node | None) -> bool:
    place = node.place if type(node) is bound.AddressOf else None
    return type(place) is bound.Variable and place.local.ref_kind is RefKind.OUT


def _are_unrelated(source: Type | None, target: Type) -> bool:
    """Whether no cast leads from one to the other, and the result can be written through."""
    if not (isinstance(source, NamedType) and isinstance(target, NamedType)):
        return False
    one, other = source.definition, target.definition
    is_cast = one is other or one in other.ancestors or other in one.ancestors
    return not (is_cast or one.is_interface or other.is_interface) and layout.holds_references(
        target
    )


def _has_reference_fields(type_: Type) -> bool:
    return (
        isinstance(type_, NamedType)
        and type_.definition.is_source
        and layout.holds_references(type_)
    )


def _spoil(context: Context, address: Variable) -> None:
    context.builder.link(address, ir.CONTENT, context.builder.foreign(Cause.POINTER, _SUBJECT))
