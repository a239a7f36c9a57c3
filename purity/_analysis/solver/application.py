"""Applies a callee at a call site, by replaying its summary on the caller's heap."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import chain, zip_longest
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from purity._analysis.ir import instructions as ir
from purity._analysis.ir import links
from purity._analysis.ir.program import Procedure, Role, is_key
from purity._analysis.solver import limits
from purity._analysis.solver.blurring import blurred
from purity._analysis.solver.budget import Grain
from purity._analysis.solver.facts import STATIC_STATE, Action, Certainty, Edge, Trace
from purity._analysis.solver.frame import Frame
from purity._analysis.solver.nodes import EMPTY, Fresh, Kind, Node, Nodes, Origin, Outside
from purity._analysis.solver.replay import Replay
from purity._analysis.solver.summary import (
    TYPE_ARGUMENTS,
    Change,
    Invocation,
    Pending,
    Question,
    Summary,
    Write,
)
from purity._base.vocabulary import Blocker, Cause

_TOO_HARD: Final = Blocker(Cause.LIMIT, "too many calls through delegates")
_STEPS_PER_CALL: Final = 20
"""Applying a callee takes about as long as visiting this many nodes."""
_LAMBDA, _LIBRARY, _STUB = Role.LAMBDA, Role.LIBRARY, Role.STUB
_MUTATE: Final = Change.MUTATE


class Site(Struct, frozen=True, gc=False):
    """How the running instruction comes to make a call."""

    muted: ir.Effects
    on_this: bool = False
    cache: str = ""
    rival: ir.Rival | None = None
    via: Trace | None = None
    """Where a callee made the call, if it was left pending there."""
    is_on_type: bool = False
    """Whether a type argument picks its target, and not an object."""

    @property
    def distance(self) -> int:
        return self.via.length if self.via else 0

    def trace(self, frame: Frame, action: Action, subject: str = "") -> Trace:
        if self.via:
            return self.via.called_from(frame.procedure, frame.agenda.running)
        return frame.trace(action, subject)


class _Callback(Struct, gc=False):
    """The calls that one instruction makes of one procedure in answering questions."""

    arguments: tuple[Nodes, ...]
    result: Nodes = {}
    is_running: bool = False
    was_reentered: bool = False
    last_pass: int = -1


class Application:
    def __init__(
        self,
        frame: Frame,
        answer: Callable[[Application, Question, Pending, Replay, Site], None],
        react: Callable[[Application, Replay, Outside, str, Trace, Site], Nodes],
    ) -> None:
        """`answer` resolves a call that a callee left pending. `react` follows up its writes."""
        self.frame = frame
        self.without_receivers: set[int] = set()
        """The instructions that have made a virtual call on no object at all."""
        self.distrusts_emptiness = False
        """Whether such a call is dispatched by its static type."""
        self._answer = answer
        self._react = react
        self.effort = 0
        self._callbacks: dict[tuple[int, str, ir.Generics, ir.Effects], _Callback] = {}
        self._rival_writes: dict[ir.Rival, dict[Write, Trace]] = {}

    def call(
        self, callee: Procedure, generics: ir.Generics, arguments: Sequence[Nodes], site: Site
    ) -> Nodes:
        """Does here what a call of the procedure would do, and gives what it would return."""
        if site.via is None and callee.role is not _LAMBDA:
            return self._apply(callee, generics, arguments, site)
        # A summary can lead back to the same call, as that of a recursive lambda does.
        agenda = self.frame.agenda
        key = (agenda.running, callee.key, generics, site.muted)
        callback = self._callbacks.get(key)
        if callback is None:
            callback = self._callbacks[key] = _Callback(tuple(arguments))
            has_grown = True
        else:
            pairs = zip_longest(callback.arguments, arguments, fillvalue=EMPTY)
            joined = tuple([known | given for known, given in pairs])
            has_grown, callback.arguments = joined != callback.arguments, joined
        if callback.is_running:
            callback.was_reentered = True
            if has_grown:
                agenda.repeat((agenda.running,))
        elif has_grown or callback.last_pass != agenda.pass_number:
            callback.is_running, callback.last_pass = True, agenda.pass_number
            result = callback.result | self._apply(callee, generics, callback.arguments, site)
            if callback.was_reentered and len(result) > len(callback.result):
                agenda.repeat((agenda.running,))
            callback.is_running, callback.result = False, result
        return callback.result

    def _apply(
        self, callee: Procedure, generics: ir.Generics, arguments: Sequence[Nodes], site: Site
    ) -> Nodes:
        frame = self.frame
        summary = frame.summary_of(callee)
        frame.budget.spend(_STEPS_PER_CALL + sum(map(len, arguments)))
        if frame.is_never_pure and not frame.summary.is_rough:
            frame.economise(summary)
        if summary and summary.guesses and not frame.heap.is_rough:
            if self._can_do_better(callee, summary, generics, arguments):
                deferring = frame.linker.deferring(callee)
                better = frame.summary_of(deferring)
                if not (better and better.is_never_pure):
                    callee, summary = deferring, better
            if summary and summary.guesses:
                self._inherit_guesses(summary, generics, arguments)
        picks = self._note_call(callee, generics, arguments, site)
        if summary is None:
            return EMPTY
        if summary.is_never_pure and not frame.is_never_pure:
            frame.is_never_pure = True
            frame.economise(summary)
        if summary.fills_statics:
            frame.summary.fills_statics = True
        if summary.is_empty:
            return EMPTY
        # A write's path is all that leads to an old object inside a new one.
        if frame.summary.is_rough or (frame.heap.is_rough and not self._wraps_old(arguments)):
            if summary.blurred is None:
                summary.blurred = blurred(summary)
            summary = summary.blurred
        return self._replay(summary, generics, arguments, site, picks)

    def _wraps_old(self, arguments: Sequence[Nodes]) -> bool:
        made: Nodes = {node: None for nodes in arguments for node in nodes if type(node) is Fresh}
        return bool(made) and self.frame.heap.leads_outside(made, set())

    def _note_call(
        self, callee: Procedure, generics: ir.Generics, arguments: Sequence[Nodes], site: Site
    ) -> bool:
        """Adds the call to the facts, and says whether the procedure may pick its overrides."""
        frame, facts, key = self.frame, self.frame.facts, callee.key
        edge = Edge(key, site.muted, site.on_this, site.rival)
        facts.calls.setdefault(edge, frame.agenda.running)
        if site.rival:
            self._rival_writes.setdefault(site.rival, {})
        is_library = callee.role is _LIBRARY  # It leaves its calls pending, and joins nothing.
        if not (is_library or key in facts.sharing_calls):
            if Outside in map(type, chain.from_iterable(arguments)):
                facts.sharing_calls[key] = None
            else:
                for nodes in filter(None, arguments):
                    frame.handed_new.setdefault(key, {}).update(nodes)
        if key in facts.picking_calls:
            return True
        picks = site.is_on_type or (not is_library and self._may_pick(callee, generics, arguments))
        if picks:
            facts.picking_calls[key] = None
        return picks

    def _may_pick(
        self, callee: Procedure, generics: ir.Generics, arguments: Sequence[Nodes]
    ) -> bool:
        """Whether this call may decide which override runs, where the callee joins them all."""
        frame = self.frame
        if callee.role is _STUB:
            return bool(arguments) and frame.holds_new(arguments[0])
        if any(map(frame.holds_new, arguments)):
            return True
        if not (generics.of_type or generics.of_method):
            return False
        types = (*(generics.of_type or ()), *(generics.of_method or ()))
        return any(frame.lookups.is_scanned(type_.name) for type_ in types)

    def _can_do_better(
        self, callee: Procedure, summary: Summary, generics: ir.Generics, arguments: Sequence[Nodes]
    ) -> bool:
        """Whether this call knows, or can ask its caller, what the callee had to guess."""
        caller = self.frame.procedure
        if self.effort > limits.MOST_EFFORT_TO_DEFER or self.frame.grain >= Grain.KINDS:
            return False
        may_be_impure = summary.is_never_pure or summary.writes or summary.fills_statics
        if not (may_be_impure or summary.pending or caller.is_test):
            return False
        for index in summary.guesses:
            if index == TYPE_ARGUMENTS:
                given = (*(generics.of_type or ()), *(generics.of_method or ()))
                if caller.defers or any(is_key(type_.name) for type_ in given):
                    return True
            elif index < len(arguments) and any(
                self._is_telling(node, callee, index) for node in arguments[index]
            ):
                return True
        return False

    def _is_telling(self, node: Node, callee: Procedure, index: int) -> bool:
        """Whether an argument says more of its type than the callee's parameter does."""
        frame = self.frame
        if not isinstance(node, Outside):
            return isinstance(node, Fresh) and node.shape.kind is not Kind.CLOSURE
        if frame.procedure.defers:
            return node.is_callers
        if callee.role is Role.STUB and index == 0:
            return False  # Each target knows its own receiver at least as well.
        declared, types = frame.declared_type(node), callee.parameter_types
        expected = types[index] if index < len(types) else ""
        return bool(declared) and (not expected or frame.lookups.is_below(declared, expected))

    def _inherit_guesses(
        self, summary: Summary, generics: ir.Generics, arguments: Sequence[Nodes]
    ) -> None:
        for index, distance in summary.guesses.items():
            if index == TYPE_ARGUMENTS:
                if generics != ir.NO_GENERICS:
                    self.note_guess(TYPE_ARGUMENTS, distance + 1)
            elif index < len(arguments):
                self.note_guesses(arguments[index], distance + 1)

    def note_guesses(self, receivers: Nodes, distance: int) -> None:
        """Notes that a call was resolved for any object, where a caller may know which it is."""
        for node in () if self.frame.is_never_pure else receivers:
            if isinstance(node, Outside) and node.root.origin is Origin.PARAMETER:
                self.note_guess(node.root.number, distance + len(node.path))

    def note_guess(self, index: int, distance: int) -> None:
        """Once the frame is never pure, no later guess can help a caller to avoid that."""
        frame = self.frame
        is_of_use = not (frame.procedure.defers or frame.is_never_pure)
        if is_of_use and distance < limits.FURTHEST_QUESTION:
            frame.summary.add_guess(index, distance)

    def _replay(
        self,
        summary: Summary,
        generics: ir.Generics,
        arguments: Sequence[Nodes],
        site: Site,
        picks: bool,
    ) -> Nodes:
        frame = self.frame
        is_hasty = summary.is_never_pure or (frame.heap.is_rough and not summary.pending)
        replay = Replay(frame, arguments, generics, not is_hasty)
        for (source, name), targets in summary.edges.items():
            if linked := replay.nodes(targets):
                frame.heap.link(replay[source], name, linked)
        for question, pending in summary.pending.items():
            if not self._can_afford(question, site):
                continue
            muted = site.muted | pending.muted if pending.muted else site.muted
            inner = Site(muted, rival=site.rival, via=pending.trace)
            self._answer(self, question, pending, replay, inner)
        if summary.writes:
            self._replay_writes(summary, replay, site, picks)
        for index in summary.exposed:
            if index == STATIC_STATE:
                frame.summary.exposed |= {STATIC_STATE}
            elif index < len(arguments):
                frame.expose(arguments[index])
        return replay.nodes(summary.returns) if summary.returns else EMPTY

    def _replay_writes(self, summary: Summary, replay: Replay, site: Site, picks: bool) -> None:
        frame = self.frame
        may_react = frame.heap.is_reactive or links.CONCURRENT in site.muted
        for (node, change), trace in summary.writes.items():
            changed = (
                self._react(self, replay, node, change, trace, site) if may_react else replay[node]
            )
            written = frame.old_objects(changed) if changed else None
            if written and frame.heap.is_rough:
                written = [
                    old for old in written if old[1] or (old[0], change) not in frame.written
                ]
            if not written:
                continue
            certainty = trace.certainty
            if picks or frame.joins:
                certainty = certainty.through(joins=frame.joins, picks=picks)
            # A new object lies inside an old one only if that was written to put it there.
            if frame.holds_new(replay[node.top]):
                certainty = max(certainty, frame.certainty_of_writing(changed, node.is_deep))
            here = trace.called_from(frame.procedure, frame.agenda.running, certainty)
            for target, name in written:
                made = self._as_fill(site.cache, name, change, trace) if site.cache else change
                if site.rival:
                    self._rival_writes[site.rival].setdefault((target, made), here)
                else:
                    frame.write(target, name, made, here)

    def _as_fill(self, cache: str, field: str, change: str, trace: Trace) -> str:
        """Scanned code may write other things than the field whose address it was given."""
        frame = self.frame
        if change is not _MUTATE or cache not in frame.caches:
            return change
        is_fill = field == cache or frame.linker.procedure(trace.procedure).role is _LIBRARY
        return cache if is_fill else change

    def _can_afford(self, question: Question, site: Site) -> bool:
        """Counts a question, and says whether to follow it. Answers may lead to ever more."""
        frame = self.frame
        self.effort += site.via is not None
        if self.effort > limits.MOST_EFFORT and not frame.is_never_pure:
            frame.block(_TOO_HARD, site.trace(frame, Action.IS_BLOCKED))
        # An effect may hide behind a delegate. Object methods are taken on trust if need be.
        is_wanted = not frame.is_never_pure or isinstance(question, Invocation)
        return self.effort <= (limits.MOST_EFFORT if is_wanted else limits.MOST_NEVER_PURE_EFFORT)

    def settle_rivals(self) -> None:
        """A write by one of several ambiguous candidates is certain only if each of them writes."""
        for (group, _, count), writes in self._rival_writes.items():
            rivals = (ir.Rival(group, number, count) for number in range(count))
            is_certain = all(map(self._rival_writes.get, rivals))
            for (node, change), trace in writes.items():
                certainty = trace.certainty if is_certain else Certainty.AMBIGUOUS
                self.frame.write(node, "", change, replace(trace, certainty=certainty))
