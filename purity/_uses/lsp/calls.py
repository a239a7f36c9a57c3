"""Finds what a written call runs, from the solved program, so that no body need be bound."""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from itertools import takewhile
from typing import Final, NamedTuple

from purity._analysis.effects.behaviour import Behaviour
from purity._analysis.effects.call_graph import CallGraph
from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure, Role, id_of, is_key
from purity._analysis.linking.linker import base_key
from purity._analysis.verdicts.evidence import explain
from purity._analysis.verdicts.judging import Listing, join, judge
from purity._analysis.verdicts.records import Explanation, Judgement
from purity._base.spans import NO_SPAN, Span, unpack
from purity._base.vocabulary import Basis, Blocker, EffectOrKind, Verdict
from purity._scan.records import Method
from purity._scan.reporting import static_record
from purity._uses.claims.calls import procedures_of
from purity._uses.lsp.snapshot import WORST_FIRST, Snapshot
from purity._uses.lsp.text import Text
from purity._uses.reports.names import full_name, member_name

_PROTOCOLS: Final = frozenset(protocol.value for protocol in ir.Protocol)


class Word(NamedTuple):
    """An identifier in a file."""

    text: str
    file: str
    span: Span


class Callee(NamedTuple):
    record: Method
    explanation: Explanation


class Call(NamedTuple):
    callees: list[Callee]
    """The worst comes first. A dispatched call is judged as all that it may reach, joined."""
    deeds: list[EffectOrKind | Blocker]
    """What arises only at this site, as when the query that is run is a database's."""


class _Site(NamedTuple):
    caller: Judgement
    graph: CallGraph
    procedure: Procedure
    steps: set[int]
    """The positions of its instructions."""
    member: str
    """The ID that it names, or the name of what cannot be seen."""


def call_at(word: Word, snapshot: Snapshot) -> Call:
    behaviours: dict[str, list[Behaviour]] = defaultdict(list)
    callers: dict[str, Judgement] = {}
    deeds: dict[EffectOrKind | Blocker, None] = {}
    named = set()
    for caller, graph, procedure, steps, member in _sites(word, snapshot):
        named.add(member)
        for link in graph.links(procedure.key):
            callee = graph.procedure(link.callee)
            # A lambda is in sight where it is written. What else is called back may not be.
            if link.at in steps and callee.role is not Role.LAMBDA:
                is_other = link.is_callback and callee.role is not Role.STUB
                name = id_of(base_key(callee.member)) if is_other else member
                callers[name] = caller
                behaviours[name].append(graph.solution.behaviour(link.callee))
        own = graph.deeds(procedure.key)
        deeds.update((deed.subject, None) for deed in own if deed.trace.at in steps)
        for step in map(procedure.instructions.__getitem__, sorted(steps)):
            if type(step) is ir.Opaque:
                deeds[Blocker(step.cause, step.subject)] = None
    callees = (_callee(name, found, callers[name], snapshot) for name, found in behaviours.items())
    telling = (
        one for one in callees if one.record.id in named or one.record.verdict is not Verdict.PURE
    )
    return Call(sorted(telling, key=lambda one: WORST_FIRST.index(one.record.verdict)), list(deeds))


def _sites(word: Word, snapshot: Snapshot) -> Iterator[_Site]:
    for caller, _ in snapshot.methods_in(word.file):
        if not caller.first_line <= word.span.line <= caller.last_line:
            continue
        for solution, key in snapshot.analysis.code_of(caller):
            graph = CallGraph(solution)
            solved = (one.key for one in procedures_of(solution, key) if one.key in solution.units)
            for procedure in map(graph.procedure, solved):
                for at, step in enumerate(procedure.instructions):
                    if member := _named_by(word, step):
                        steps = {at, *_companions(procedure, at, snapshot.text(word.file))}
                        yield _Site(caller, graph, procedure, steps, member)


def _companions(procedure: Procedure, at: int, text: Text) -> Iterator[int]:
    """The nameless calls that come with a call: a mediator's handlers, or running its query."""
    calls = {
        number: step
        for number, step in enumerate(procedure.instructions)
        if isinstance(step, ir.Call | ir.Opaque)
    }
    nameless = {
        number: step.callee
        for number, step in calls.items()
        if type(step) is ir.Call and not is_key(step.callee)
    }
    # A protocol has the span of its operand, so one with this span is run on the result.
    for number, callee in nameless.items():
        if calls[number].span == calls[at].span and callee not in _PROTOCOLS:
            yield number
    start, end = text.offsets(unpack(calls[at].span))
    for number in takewhile(nameless.__contains__, (n for n in reversed(calls) if n < at)):
        last = text.offsets(unpack(calls[number].span))[1]
        if last <= end and not text.body[last:start].strip(" \t\r\n.?!"):
            yield number


def _named_by(word: Word, step: ir.Instruction) -> str | None:
    """Hidden calls, such as a conversion's, share their spans with the code around them."""
    if type(step) is ir.Call and is_key(step.callee):
        member = id_of(base_key(step.callee))
    elif type(step) is ir.Opaque:
        member = step.subject
    else:
        return None
    span, inner = unpack(step.span), word.span
    if (span.line, span.column) > (inner.line, inner.column):
        return None
    if (span.end_line, span.end_column) < (inner.end_line, inner.end_column):
        return None
    *_, owner, name = ("", *full_name(member).split("."))
    name = member_name(name).rpartition(".")[2]
    accessed = name.removeprefix("get_").removeprefix("set_")
    return member if word.text in ((owner, "new") if name == "#ctor" else (accessed,)) else None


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
