"""Describes a member of which only the signature is known."""

from msgspec.structs import replace

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.builder import Builder
from purity._analysis.ir.program import Procedure, name_of
from purity._base.vocabulary import Cause


def unseen_call(
    signature: Procedure, result: ir.Variable, cause: Cause, subject: str = ""
) -> ir.Opaque:
    formals = list(enumerate(signature.formals))
    name = name_of(signature.key)
    accessor = name.rpartition(".")[2][:4]
    if accessor in ("get_", "set_"):
        use = ir.Use.READ if accessor == "get_" else ir.Use.ASSIGNMENT
    else:
        use = ir.Use.DISCARDED_CALL if signature.returns_nothing else ir.Use.CALL
    return ir.Opaque(
        result,
        cause,
        subject or name,
        signature.span,
        use,
        receiver=next((index for index, each in formals if each.is_receiver), ir.NOTHING),
        operands=tuple(
            index
            for index, each in formals
            if not each.is_receiver and (each.holds_references or each.is_address)
        ),
        delegates=tuple(index for index, each in formals if each.is_delegate),
    )


def emit_results(builder: Builder, signature: Procedure, result: ir.Variable) -> None:
    builder.give_back(result)
    for index, formal in enumerate(signature.formals):
        if formal.is_out:
            builder.store(index, source=result)


def unseen(signature: Procedure, cause: Cause, subject: str = "") -> Procedure:
    """The procedure, with a body that may do anything added to the one that it has."""
    builder = Builder(signature.variable_count)
    builder.span = signature.span
    builder.emit(call := unseen_call(signature, builder.variable(), cause, subject))
    emit_results(builder, signature, call.target)
    instructions = (*signature.instructions, *builder.instructions)
    return replace(signature, variable_count=builder.variable_count, instructions=instructions)
