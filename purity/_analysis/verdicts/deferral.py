"""Says whether an effect waits until a sequence is enumerated.

The solver charges an iterator's and a query's effects where they are created. That is right for a
verdict, but a reader needs to know that the call alone does not have them.
"""

from collections.abc import Callable
from typing import Final

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure, Role, is_key
from purity._analysis.solver.facts import HEADING, Trace

_LINQ: Final = "|M:System.Linq."
"""Other libraries' members may do their work at once, and only return it as a sequence."""


class Deferral:
    def __init__(self, procedure_keyed: Callable[[str], Procedure]) -> None:
        self._procedure = procedure_keyed

    def awaits_own_result(self, trace: Trace) -> bool:
        """Whether it happens only when the result of the trace's own procedure is enumerated."""
        procedure = self._procedure(trace.procedure)
        if _is_lazy(procedure):
            return True
        if not self.awaits_call_result(trace):
            return False
        call = procedure.instructions[trace.at]
        assert isinstance(call, ir.Call | ir.Invoke)
        return self._is_only_returned(procedure, call.target, frozenset())

    def awaits_call_result(self, trace: Trace) -> bool:
        """The same for the result of the call with which the trace starts."""
        if trace.next is None or trace.at == HEADING:
            return False
        call = self._procedure(trace.procedure).instructions[trace.at]
        if type(call) is not ir.Call:
            return type(call) is ir.Invoke and self.awaits_own_result(trace.next)
        if not is_key(call.callee):
            return False
        callee = self._procedure(call.callee)
        if call.dispatch is ir.Dispatch.DIRECT and _is_lazy(callee):
            return True
        if self._procedure(trace.next.procedure).role is not Role.LAMBDA:
            return self.awaits_own_result(trace.next)
        delegates = [number for number, formal in enumerate(callee.formals) if formal.is_delegate]
        return bool(delegates) and all(
            self._is_only_returned(callee, number, frozenset()) for number in delegates
        )

    def _is_only_returned(
        self, procedure: Procedure, variable: ir.Variable, callers: frozenset[str]
    ) -> bool:
        """Whether a sequence or a delegate becomes a part of the result, and is not run here."""
        if variable == ir.NOTHING or procedure.key in callers:
            return False
        holders, is_returned = [variable], False
        for holder in holders:
            for step in procedure.instructions:
                if type(step) is ir.Return:
                    is_returned |= step.source == holder
                elif holder not in ir.variables_of(step)[1:] or self._only_checks(step):
                    continue
                elif not self._passes_on(step, holder, callers | {procedure.key}):
                    return False
                elif (target := ir.variables_of(step)[0]) not in (ir.NOTHING, *holders):
                    holders.append(target)
        return is_returned

    def _passes_on(self, step: ir.Instruction, given: ir.Variable, callers: frozenset[str]) -> bool:
        if type(step) is not ir.Call or not is_key(step.callee):
            return type(step) is ir.Copy
        callee = self._procedure(step.callee)
        return _is_lazy(callee) or self._is_only_returned(
            callee, step.arguments.index(given), callers
        )

    def _only_checks(self, step: ir.Instruction) -> bool:
        """Whether it calls a guard against `null`, or the like, which can do nothing but throw."""
        if type(step) is not ir.Call or step.target != ir.NOTHING or not is_key(step.callee):
            return False
        acts = ir.Call | ir.Invoke | ir.Opaque | ir.Store
        callee = self._procedure(step.callee)
        is_direct = step.dispatch is ir.Dispatch.DIRECT
        return is_direct and not any(isinstance(inner, acts) for inner in callee.instructions)


def _is_lazy(procedure: Procedure) -> bool:
    is_library = procedure.role is Role.LIBRARY
    return procedure.is_lazy and (not is_library or procedure.member.startswith(_LINQ))
