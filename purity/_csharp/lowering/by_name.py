"""Lowers what a pack says of a member that could not be bound, as a call of its sketch."""

from collections.abc import Sequence

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.instructions import NOTHING, Variable
from purity._csharp.binding import bound
from purity._csharp.binding.by_name import homes_of
from purity._csharp.library import layout
from purity._csharp.library.pack_members.sketches import Operand, sketch_key
from purity._csharp.lowering.context import Context
from purity._csharp.symbols.advice import Advice
from purity._csharp.symbols.scopes import scope_of


def follow_advice(
    context: Context,
    advice: Advice,
    receiver: Variable | None,
    arguments: Sequence[tuple[bound.Node, Variable]],
    result: Variable,
) -> None:
    builder = context.builder
    operands = [] if receiver is None else [(Operand.RECEIVER, receiver)]
    operands += ((_kind_of(argument), value) for argument, value in arguments)
    key = sketch_key(advice, [kind for kind, _ in operands])
    values = tuple(value for _, value in operands)
    builder.emit(
        ir.Call(result, key, values, builder.span, builder.muted, is_static=receiver is None)
    )
    for argument, address in arguments if advice.is_vouched else ():
        if type(argument) is bound.AddressOf and address != NOTHING:
            builder.store(address)


def homes(context: Context, node: bound.Unresolved) -> tuple[str, ...]:
    source = context.member.method.source
    return homes_of(scope_of(source), node) if source else ()


def _kind_of(argument: bound.Node) -> Operand:
    if type(argument) is bound.Lambda:
        return Operand.VALUE if argument.is_expression_tree else Operand.DELEGATE
    if type(argument) is bound.MethodReference or layout.is_delegate(argument.type):
        return Operand.DELEGATE
    return Operand.SEQUENCE if layout.is_sequence_interface(argument.type) else Operand.VALUE
