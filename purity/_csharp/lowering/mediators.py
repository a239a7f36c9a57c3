"""Lowers a `sends` clause: a call of whatever scanned code the message's static type selects."""

from collections.abc import Sequence

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.instructions import NOTHING, Variable
from purity._analysis.ir.routes import REGISTERED, Route
from purity._csharp.binding import bound
from purity._csharp.library import layout
from purity._csharp.library.conventions import is_named_in
from purity._csharp.library.entries import Entry
from purity._csharp.library.packs.symbols import PackType
from purity._csharp.lowering.context import Context
from purity._csharp.symbols import core
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.source_types import SourceType
from purity._csharp.symbols.types import MissingType, NamedType, Type, TypeParameter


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
                    Route(entry.handlers, entry.stages, entry.constructs).callee,
                    (call.arguments[0], value),
                    builder.span,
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


def note_registration(
    context: Context, method: Method, entry: Entry, written: Sequence[bound.Node]
) -> None:
    """Marks a call that registers a class which is not scanned, since a mediator may run it.

    A call that names a pack's type and then a class is taken to register the one as the other.
    """
    named = (argument.named for argument in written if type(argument) is bound.Constant)
    types = [*method.type_arguments, *filter(None, named)]
    if not (types and _is_unseen(types[-1])):
        return
    services = (type_.definition for type_ in types[:-1] if isinstance(type_, NamedType))
    for name in (
        *entry.registers,
        *(service.name for service in services if isinstance(service, PackType)),
    ):
        context.builder.type_token(ir.TypeRef(REGISTERED + name, (layout.type_ref(types[-1]),)))


def _is_unseen(type_: Type) -> bool:
    """Whether it is missing, or is known only from an assembly."""
    if isinstance(type_, NamedType):
        return type_.definition.is_source and not isinstance(type_.definition, SourceType)
    return isinstance(type_, MissingType)


def _upper_bound(type_: Type | None) -> Type | None:
    if not isinstance(type_, TypeParameter):
        return type_
    bounds = (bound_ for bound_ in type_.bounds if isinstance(bound_, NamedType))
    return next(bounds, core.keyword_type("object"))
