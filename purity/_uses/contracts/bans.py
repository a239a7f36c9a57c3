"""`forbid-calls`: finds where a procedure names, or runs, a forbidden member."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Final, NamedTuple

from purity._analysis.effects.call_graph import CallGraph
from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure, Role, id_of, is_key, owner_of
from purity._analysis.linking.linker import base_key
from purity._analysis.solver.facts import HEADING, Action, Certainty, Trace
from purity._base.spans import PackedSpan
from purity._base.vocabulary import Assumption
from purity._uses.contracts.gates import Gates
from purity._uses.contracts.patterns import (
    Pattern,
    fits_unseen,
    key_of_mentioned,
    names_in,
    names_of,
)

_DECLARED: Final = ir.Assume(Assumption.DECLARATION)


class BannedCall(NamedTuple):
    pattern: Pattern
    callee: str
    """An ID or, if it is unbound, a name as it is written."""
    at: int
    """`HEADING` if it has no instruction."""
    span: PackedSpan
    is_sure: bool = True
    rival: ir.Rival | None = None

    def trace_in(self, key: str) -> Trace:
        certainty = Certainty.CERTAIN if self.is_sure else Certainty.AMBIGUOUS
        return Trace(key, self.at, Action.CALLS, f"{self.span} {self.callee}", certainty=certainty)


class Bans:
    def __init__(self, graph: CallGraph, patterns: Iterable[str], gates: Gates) -> None:
        self._graph, self._gates = graph, gates
        self._hierarchy = graph.solution.linker.hierarchy
        self._patterns = [Pattern(text) for text in patterns]
        self._naming = cache(self._patterns_naming)

    def calls_in(self, key: str) -> Sequence[BannedCall]:
        """What a forbidden type or namespace does within itself does not count."""
        procedure = self._graph.procedure(key)
        if not self._patterns:
            return ()
        found = [*self._targets_run(procedure)]
        if procedure.role is not Role.LIBRARY:
            found += self._named(procedure)
        if not found or procedure.role is Role.STUB:
            return _with_doubts(found)
        own = names_of(procedure.member)[0]
        return _with_doubts([call for call in found if not call.pattern.encloses(own)])

    def _named(self, procedure: Procedure) -> Iterator[BannedCall]:
        for at, step in enumerate(procedure.instructions):
            yield from self._by_instruction(step, at)
        written = self._graph.solution.linker.scanned.get(base_key(procedure.key), procedure)
        if _DECLARED in procedure.instructions:
            # A declaration has replaced some of the code. It speaks of effects, and not of calls.
            for step in written.instructions:
                yield from self._by_instruction(step, HEADING)
        for mention in written.mentions:
            callee = key_of_mentioned(mention)
            for pattern in self._naming(callee, ""):
                yield BannedCall(pattern, id_of(callee), HEADING, mention.span)

    def _by_instruction(self, step: ir.Instruction, at: int) -> Iterator[BannedCall]:
        if type(step) is ir.Call and is_key(step.callee):
            for pattern in self._naming(step.callee, step.receiver_type.name):
                if _has_flag(pattern, step.flag):
                    yield BannedCall(pattern, id_of(step.callee), at, step.span, rival=step.rival)
        elif type(step) is ir.Opaque and not step.cause.bars_prediction:
            for pattern in self._patterns:
                fits = fits_unseen(pattern, step)
                if fits is not False and _has_flag(pattern, step.flag):
                    is_excused = any(fits_unseen(gate, step) for gate in self._gates.patterns)
                    if not is_excused or step.subject.endswith(f".{pattern.last}"):
                        yield BannedCall(pattern, step.subject, at, step.span, bool(fits))

    def _targets_run(self, procedure: Procedure) -> Iterator[BannedCall]:
        """The overrides and callbacks that it runs without naming them."""
        for link in self._graph.links(procedure.key):
            callee, step = self._graph.procedure(link.callee), procedure.instructions[link.at]
            is_named = type(step) is ir.Call and base_key(step.callee) == callee.member
            if is_named or callee.role in (Role.STUB, Role.LAMBDA):
                continue
            if procedure.role is Role.LIBRARY and callee.file is None:
                continue
            for pattern in self._naming(callee.member, ""):
                if pattern.flag is None and not self._gates.allow(procedure.key, link):
                    span = getattr(step, "span", procedure.span)
                    yield BannedCall(pattern, id_of(callee.member), link.at, span, rival=link.rival)

    def _patterns_naming(self, callee: str, receiver: str) -> Sequence[Pattern]:
        """Of a gate and a ban that both fit, the ban holds only if it alone spells the member."""
        names = names_of(callee) + (names_in(receiver, callee) if is_key(receiver) else ())
        slots = self._hierarchy.slots_of(owner_of(callee), callee) if callee[0] != "|" else ()
        filled = [name for slot in slots if is_key(slot) for name in names_of(slot)]
        fitting = [
            pattern
            for pattern in self._patterns
            if pattern.fits((*names, *filled)) or self._is_inherited(pattern, callee)
        ]
        gates = [gate for gate in self._gates.patterns if fitting and gate.fits(names)]
        if any(gate.spells(names) for gate in gates):
            return ()
        return [pattern for pattern in fitting if not gates or pattern.spells(names)]

    def _is_inherited(self, pattern: Pattern, callee: str) -> bool:
        """Whether it spells a member of a library's base class, which the callee overrides."""
        if callee[0] != "|" or not any(name.endswith(pattern.last) for name in names_of(callee)):
            return False
        outline = self._hierarchy.outline(owner_of(callee))
        bases = outline.supertypes if outline and "#ctor" not in callee else ()
        return any(pattern.spells(names_in(base.name, callee)) for base in bases)


def _has_flag(pattern: Pattern, flag: bool | None) -> bool:
    return pattern.flag is None or flag is None or flag == pattern.flag


def _with_doubts(calls: Sequence[BannedCall]) -> Sequence[BannedCall]:
    """An ambiguous call is surely forbidden only if each of its candidates is."""
    candidates = {(call.pattern, call.rival) for call in calls if call.rival}
    counts = Counter((pattern, rival.group) for pattern, rival in candidates if rival)
    return [
        call._replace(is_sure=counts[call.pattern, call.rival.group] == call.rival.total)
        if call.rival
        else call
        for call in calls
    ]
