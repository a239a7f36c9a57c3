"""Finds what a written call runs, from the solved program, so that no body need be bound."""

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from purity._analysis.effects.call_graph import CallGraph
from purity._analysis.effects.solution import Behaviour, Solution
from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Role, id_of, is_key
from purity._analysis.linking.linker import base_key
from purity._analysis.verdicts.evidence import explain
from purity._analysis.verdicts.judging import Listing, join, judge
from purity._analysis.verdicts.records import Explanation, Judgement
from purity._base.spans import NO_SPAN, Span, unpack
from purity._base.vocabulary import Basis, Blocker
from purity._scan.records import Method
from purity._scan.reporting import static_record
from purity._uses.claims.calls import procedures_of
from purity._uses.lsp.snapshot import WORST_FIRST, Snapshot
from purity._uses.reports.names import full_name, member_name


class Callee(NamedTuple):
    record: Method
    explanation: Explanation


class Word(NamedTuple):
    """An identifier in a file."""

    text: str
    file: str
    span: Span

    def names(self, member: str, site: ir.Call | ir.Opaque) -> bool:
        """Hidden calls, such as a conversion's, share their spans with the code around them."""
        *_, owner, name = ("", *full_name(member).split("."))
        span = unpack(site.span)
        is_inside = (span.line, span.column) <= (self.span.line, self.span.column) and (
            (self.span.end_line, self.span.end_column) <= (span.end_line, span.end_column)
        )
        name = member_name(name).rpartition(".")[2]
        spellings = (owner, "new") if name == "#ctor" else (name, name.partition("et_")[2])
        return is_inside and self.text in spellings


def callees_at(word: Word, snapshot: Snapshot) -> list[Callee]:
    """The worst comes first. A dispatched call is judged as all that it may reach, joined."""
    behaviours: dict[str, list[Behaviour]] = {}
    callers: dict[str, Judgement] = {}
    for caller, solution, key in _code_around(word, snapshot):
        instructions = solution.linker.procedure(key).instructions
        for link in CallGraph(solution).links(key):
            call = instructions[link.at]
            is_written = type(call) is ir.Call and is_key(call.callee) and not link.is_callback
            if is_written and word.names(member := id_of(base_key(call.callee)), call):
                callers[member] = caller
                behaviours.setdefault(member, []).append(solution.behaviour(link.callee))
    callees = (_callee(name, found, callers[name], snapshot) for name, found in behaviours.items())
    return sorted(callees, key=lambda callee: WORST_FIRST.index(callee.record.verdict))


def blockers_at(word: Word, snapshot: Snapshot) -> list[Blocker]:
    """The calls there that the analysis could not see."""
    found = (
        Blocker(step.cause, step.subject)
        for _, solution, key in _code_around(word, snapshot)
        for step in solution.linker.procedure(key).instructions
        if type(step) is ir.Opaque and word.names(step.subject, step)
    )
    return list(dict.fromkeys(found))


def _code_around(word: Word, snapshot: Snapshot) -> Iterator[tuple[Judgement, Solution, str]]:
    """The solved procedures of the members that span its line, their lambdas' included."""
    for judgement, _ in snapshot.methods_in(word.file):
        if judgement.first_line <= word.span.line <= judgement.last_line:
            for solution, member in snapshot.analysis.code_of(judgement):
                keys = (procedure.key for procedure in procedures_of(solution, member))
                yield from ((judgement, solution, key) for key in keys if key in solution.units)


def _callee(
    member: str, behaviours: list[Behaviour], caller: Judgement, snapshot: Snapshot
) -> Callee:
    analysis, procedure = snapshot.analysis, behaviours[0].procedure
    is_direct = {id_of(base_key(one.procedure.key)) for one in behaviours} == {member}
    if is_direct and procedure.file and procedure.role is not Role.STUB:
        for judgement, record in snapshot.methods_in(procedure.file):
            if record.id == member:
                return Callee(record, analysis.explain(judgement))
    allowed = analysis.policy_for(caller).tolerated
    listing = Listing(procedure.key, member, caller.file, NO_SPAN, NO_SPAN, "method", None, ())
    judgements = (judge(caller.project, listing, one, allowed, Basis.STATIC) for one in behaviours)
    judgement = reduce(lambda first, other: join(first, other, allowed), judgements)
    return Callee(static_record(judgement, analysis.options), explain(behaviours))
