"""The solved call graph with every call site, and what each procedure does by itself.

The solver keeps only the first instruction that makes each call, which is enough for a verdict.
To report every cause, the other sites are found again here, from the IR. All is worked out on
demand, so a question about a few members costs only what they reach.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Final, NamedTuple

from purity._analysis.effects.solution import Solution
from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure, Role, is_key, owner_of, simple_name_of
from purity._analysis.linking.linker import base_key
from purity._analysis.solver.facts import Action, Trace
from purity._analysis.solver.frame import AMBIGUITY
from purity._analysis.solver.nodes import Origin
from purity._analysis.solver.summary import RUN, Change, Virtual
from purity._base.vocabulary import Blocker, Effect, EffectOrKind, Kind

_RELATIVE: Final = (Effect.USES_THIS, Effect.WRITES_THIS, Effect.WRITES_ARGUMENT)
"""The effects that a caller need not share, since it may pass a new object."""


class Link(NamedTuple):
    """One instruction's call of one procedure."""

    at: int
    callee: str
    muted: ir.Effects
    rival: ir.Rival | None
    is_callback: bool
    """Whether the instruction names another member, which in turn runs this one."""


class Deed(NamedTuple):
    """An effect or a blocker that arises in a procedure, and is not just passed on by it."""

    subject: EffectOrKind | Blocker
    trace: Trace
    """It is longer than one step where a callee acts on what this procedure hands it."""


class CallGraph:
    def __init__(self, solution: Solution) -> None:
        self.solution: Final = solution
        self.procedure: Final = solution.linker.procedure
        self.links: Final = cache(self._links)
        self.lambdas: Final = cache(self._lambdas)
        self.deeds: Final = cache(self._deeds)
        self.targets: Final = cache(self._targets)

    def _links(self, key: str) -> Sequence[Link]:
        """Its calls after dispatch, at each site, in the order of the instructions."""
        instructions = self.procedure(key).instructions
        links = [
            Link(
                at,
                edge.callee,
                edge.muted,
                edge.rival,
                not self._names(instructions[at], edge.callee),
            )
            for edge, at in self.solution.units[key].facts.calls.items()
        ]
        answered = {link.at for link in links if not link.is_callback}
        by_name: dict[str, dict[str, None]] = {}
        for link in links:
            for name in self._spellings(link, instructions[link.at]):
                by_name.setdefault(name, {})[link.callee] = None
        for at, call in enumerate(instructions):
            if type(call) is ir.Call and at not in answered:
                callees = by_name.get(_spelling(call)) or by_name.get(call.callee, {})
                links += (Link(at, callee, call.muted, call.rival, False) for callee in callees)
        return sorted(links, key=lambda link: link.at)

    def _names(self, instruction: ir.Instruction, callee: str) -> bool:
        """Whether the procedure is what the instruction calls, or an override of that."""
        if type(instruction) is not ir.Call:
            return True
        if instruction.dispatch is ir.Dispatch.DIRECT:
            return base_key(callee) == base_key(instruction.callee)
        targets = self.targets(callee)
        if instruction.callee.startswith("$") or not targets:
            return self.procedure(callee).role is not Role.LAMBDA
        return _last_name(instruction.callee) in map(_last_name, targets)

    def _spellings(self, link: Link, instruction: ir.Instruction) -> Iterator[str]:
        """The other calls that would have left no edge of their own, since this one came first."""
        yield base_key(link.callee)
        if type(instruction) is ir.Call and not link.is_callback:
            yield _spelling(instruction)
        for target in self.targets(link.callee):
            yield from filter(is_key, self.slots(target))

    def deferrers(self, key: str, callback: Link) -> Iterator[str]:
        """The callees that have left a virtual call for this caller to resolve to the callback."""
        names = set(map(_last_name, self.targets(callback.callee)))
        for link in self.links(key):
            if link.at == callback.at and not link.is_callback:
                pending = self.solution.summary(link.callee).pending
                if any(
                    type(call) is Virtual and _last_name(call.callee) in names for call in pending
                ):
                    yield from self.targets(link.callee)

    def slots(self, key: str) -> Sequence[str]:
        """The virtual members that a member implements or overrides."""
        if self.procedure(key).file is None:
            return ()
        return self.solution.linker.hierarchy.slots_of(owner_of(key), key)

    def _targets(self, key: str) -> Sequence[str]:
        """The members that a stub stands for. Any other procedure stands for itself."""
        procedure = self.procedure(key)
        if procedure.role is not Role.STUB:
            return (base_key(key),)
        calls = (step for step in procedure.instructions if type(step) is ir.Call)
        return [call.callee for call in calls if call.dispatch is ir.Dispatch.DIRECT]

    def _lambdas(self, key: str) -> Sequence[Link]:
        """Each use of a lambda that it makes, whether or not anything is seen to invoke that."""
        instructions = self.procedure(key).instructions
        held = {
            step.target: {step.procedure}
            for step in instructions
            if type(step) is ir.Closure and step.procedure in self.solution.units
        }
        if not held:
            return ()
        _follow_copies(held, [step for step in instructions if type(step) is ir.Copy])
        return [
            Link(at, callee, getattr(step, "muted", ir.NO_EFFECTS), None, is_callback=True)
            for at, step in enumerate(instructions)
            for variable in _handed_on(step)
            for callee in sorted(held.get(variable, ()))
        ]

    def _deeds(self, key: str) -> Sequence[Deed]:
        """Those that every caller shares, unless it mutes them."""
        facts, procedure = self.solution.units[key].facts, self.procedure(key)
        deeds = [Deed(word, trace) for word, trace in facts.effects.items()]
        if first := facts.effects.get(Kind.DATABASE):
            others = (trace for trace in self._query_runs(procedure) if trace.at != first.at)
            deeds += (Deed(word, run) for run in others for word in (Effect.IO, Kind.DATABASE))
        is_initializer = procedure.role is Role.TYPE_INITIALIZER
        deeds += (
            Deed(Effect.WRITES_STATIC, trace)
            for field, trace in facts.statics_written.items()
            if not (is_initializer and owner_of(field) == procedure.owner)
        )
        deeds += (
            Deed(Effect.READS_STATIC, Trace(key, at, Action.READS, field))
            for field, at in facts.statics_read.items()
            if field in self.solution.mutable_statics
        )
        deeds += (Deed(blocker, seen.trace) for blocker, seen in facts.blockers.items())
        return deeds

    def _query_runs(self, procedure: Procedure) -> Iterator[Trace]:
        """Where it runs a query. If one is a database's, the others are taken to be so too."""
        if procedure.role is Role.LIBRARY:
            return
        for at, step in enumerate(procedure.instructions):
            if type(step) is ir.Call and step.callee == RUN.callee:
                yield Trace(procedure.key, at, Action.PERFORMS, Kind.DATABASE)
        for link in self.links(procedure.key):
            if run := self.solution.summary(link.callee).pending.get(RUN):
                yield run.trace.called_from(procedure, link.at)

    def relative_deeds(self, key: str) -> Iterator[Deed]:
        """What a member does to the objects that it is given, which only it can answer for."""
        behaviour = self.solution.behaviour(key)
        if trace := behaviour.effects.get(Effect.USES_THIS):
            yield Deed(Effect.USES_THIS, trace)
        procedure = behaviour.procedure
        for (node, change), trace in self.solution.summary(key).writes.items():
            formal = procedure.formals[node.root.number]
            is_result = formal.is_out and not (node.path or node.is_deep or node.last)
            is_new = procedure.role is Role.CONSTRUCTOR and formal.is_receiver
            is_unknown = trace.is_in_doubt or node.root.origin is Origin.RESULT
            if is_result or is_new or (is_unknown and change != Change.FILL_CACHE):
                continue
            for word in _words_for(change, formal.is_receiver):
                if word in behaviour.effects or word in behaviour.kinds:
                    yield Deed(word, trace)
        shared = self.solution.units[key].facts.blockers
        for blocker, blocked in behaviour.blockers.items():
            is_own = blocked.sighting.trace.procedure == key and blocker not in shared
            if is_own and (blocker != AMBIGUITY or last_of(blocked.trace).action is Action.WRITES):
                yield Deed(blocker, blocked.trace)


def is_relative(word: EffectOrKind) -> bool:
    return word in _RELATIVE


def steps_of(trace: Trace) -> Iterator[Trace]:
    step: Trace | None = trace
    while step:
        yield step
        step = step.next


def last_of(trace: Trace) -> Trace:
    *_, last = steps_of(trace)
    return last


def _words_for(change: str, is_receiver: bool) -> tuple[EffectOrKind, ...]:
    if change == Change.DISPOSE:
        return Effect.IO, Kind.OTHER
    if change == Change.FILL_CACHE:
        return (Effect.FILLS_CACHE,)
    return (Effect.WRITES_THIS if is_receiver else Effect.WRITES_ARGUMENT,)


def _spelling(call: ir.Call) -> str:
    if call.dispatch is ir.Dispatch.DIRECT:
        return base_key(call.callee)
    if call.dispatch is ir.Dispatch.BY_TYPE:
        return f"{call.callee} {call.arguments[0]}"
    return f"{call.callee} {call.receiver_type.name}"


def _last_name(key: str) -> str:
    """An explicit implementation's name follows that of its interface."""
    return simple_name_of(key).rpartition("#")[2]


def _follow_copies(held: dict[ir.Variable, set[str]], copies: Sequence[ir.Copy]) -> None:
    has_grown = True
    while has_grown:
        has_grown = False
        for copy in copies:
            lambdas = {key for source in copy.sources for key in held.get(source, ())}
            if not lambdas <= held.get(copy.target, set()):
                held.setdefault(copy.target, set()).update(lambdas)
                has_grown = True


def _handed_on(step: ir.Instruction) -> Sequence[ir.Variable]:
    match step:
        case ir.Store() | ir.Return():
            return (step.source,)
        case ir.Call() | ir.Invoke() | ir.Opaque():
            return ir.variables_of(step)[1:]
    return ()
