"""Lowers a `sends` clause: a call of whatever scanned code the message's static type selects."""

from collections.abc import Sequence

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.instructions import NOTHING, Variable
from purity._analysis.ir.routes import Route
from purity._csharp.binding import bound
from purity._csharp.library import layout
from purity._csharp.library.conventions import is_named_in
from purity._csharp.library.entries import Entry
from purity._csharp.lowering.context import Context
from purity._csharp.symbols import core
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.types import NamedType, Type, TypeParameter


def send(
    context: Context, method: Method, entry: Entry, operands: Sequence[bound.Node], call: ir.Call
) -> Variable:
    """Gives the response. `operands` are the call's, with any receiver first."""
    builder, first = context.builder, 0 if method.is_static else 1
    response = builder.variable() if call.target != NOTHING else NOTHING
    for index, (operand, value) in enumerate(zip(operands, call.arguments, strict=False)):
        is_receiver = index < first
        if (
            "this" in entry.sends
            if is_receiver
            else is_named_in(entry.sends, method, index - first)
        ):
            type_ = _narrowest_type(operand)
            builder.emit(
                ir.Call(
                    response,
                    Route(entry.handlers, entry.stages).callee,
                    (call.arguments[0], value),
                    builder.line,
                    builder.muted,
                    ir.Dispatch.VIRTUAL,
                    receiver_type=layout.type_ref(_upper_bound(type_)),
                    is_static=True,
                    rival=call.rival,
                    qualifier=layout.type_ref(type_) if type(type_) is TypeParameter else None,
                )
            )
    return response


def _narrowest_type(message: bound.Node) -> Type | None:
    """The narrowest of the types that it is converted from and to."""
    while type(message) is bound.Convert and _widens(message.operand.type, message.type):
        message = message.operand
    return message.type


def _widens(source: Type | None, target: Type | None) -> bool:
    if isinstance(source, NamedType) and isinstance(target, NamedType):
        return layout.is_object(target) or target.definition in source.definition.ancestors
    return source is not None


def _upper_bound(type_: Type | None) -> Type | None:
    if not isinstance(type_, TypeParameter):
        return type_
    bounds = (bound_ for bound_ in type_.bounds if isinstance(bound_, NamedType))
    return next(bounds, core.keyword_type("object"))
