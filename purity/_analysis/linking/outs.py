"""Links a call whose `out` arguments have other names to a version of its callee that sees them.

Lowering treats an `out` parameter as a local, so that what the argument held before the call is
never blamed on the callee. That hides what is assigned to the same storage by another name.
"""

from typing import Final

from msgspec.structs import replace

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.builder import Builder
from purity._analysis.ir.program import Procedure

SHARING: Final = "sharing "
"""Begins the key of the version of a procedure that reads its `out` parameters' storage."""


def with_shared_outs(procedure: Procedure) -> Procedure:
    """The procedure, with each call that needs it sent to that version."""
    if not any(type(call) is ir.Call and call.shares_outs for call in procedure.instructions):
        return procedure
    code = (
        replace(call, callee=SHARING + call.callee)
        if type(call) is ir.Call and call.shares_outs
        else call
        for call in procedure.instructions
    )
    return replace(procedure, instructions=tuple(code))


def sharing_outs(procedure: Procedure) -> Procedure:
    builder = Builder(procedure.variable_count)
    outs = {number for number, formal in enumerate(procedure.formals) if formal.is_out}
    results = {
        store.source: store.base
        for store in procedure.instructions
        if type(store) is ir.Store and store.base in outs and store.source != ir.NOTHING
    }
    for instruction in procedure.instructions:
        builder.emit(instruction)
        # A parameter whose address is taken lives in a cell, from which its last value is read.
        if type(instruction) is ir.Load and instruction.target in results:
            builder.link(instruction.base, ir.CONTENT, builder.load(results[instruction.target]))
    for variable, address in results.items():
        builder.copy(variable, builder.load(address))
    return replace(builder.finish(procedure), key=SHARING + procedure.key)
