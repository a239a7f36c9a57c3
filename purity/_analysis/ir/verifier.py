"""Checks the rules that the solver relies on and that the types of the instructions cannot state.

The solver does nothing with a variable that holds nothing, so a slip in lowering would not crash
it. It would make a method look purer than it is. The tests verify all the IR that they produce.
"""

from collections.abc import Callable, Iterator

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.instructions import NOTHING
from purity._analysis.ir.program import Procedure


def faults(procedure: Procedure, find: Callable[[str], Procedure | None]) -> Iterator[str]:
    """`find` gives the procedure of a key, or `None` if there is none."""
    for number, each in enumerate(procedure.instructions):
        for fault in _faults_of(each, procedure, find):
            yield f"{procedure.key}, instruction {number}: {fault}: {each}"


def _faults_of(
    instruction: ir.Instruction, procedure: Procedure, find: Callable[[str], Procedure | None]
) -> Iterator[str]:
    if not all(NOTHING <= each < procedure.variable_count for each in ir.variables_of(instruction)):
        yield "a variable is out of range"
    match instruction:
        case ir.Load(base=ir.NOTHING) | ir.Store(base=ir.NOTHING) | ir.Address(base=ir.NOTHING):
            yield "there is no base"
        case ir.Closure() if find(instruction.procedure) is None:
            yield "the closure has no procedure"
        case ir.Call(dispatch=ir.Dispatch.DIRECT):
            callee = find(instruction.callee)
            if callee is None:
                yield "the callee has no procedure"
            elif len(callee.formals) != len(instruction.arguments):
                yield f"the callee takes {len(callee.formals)} arguments"
        case ir.Call(is_static=False, arguments=()):
            yield "there is no receiver to dispatch on"
