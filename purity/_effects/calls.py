"""Resolves calls against the objects that reach them, and replays each callee's summary.

A call that cannot be resolved here, because it is made on something that the caller supplies,
becomes a pending question in this procedure's own summary.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Final, NamedTuple

from purity._effects.facts import STATIC_STATE, Action, Edge, Trace
from purity._effects.frame import Frame
from purity._effects.hierarchy import Request
from purity._effects.nodes import (
    ANY_SHAPE,
    EMPTY,
    FORGOTTEN,
    HERE,
    LIBRARY_SHAPE,
    Fresh,
    Kind,
    Node,
    Nodes,
    Origin,
    Outside,
    Root,
    Token,
)
from purity._effects.replay import Replay
from purity._effects.summary import Change, Pending, Question, Summary
from purity._ir import instructions as ir
from purity._ir.program import Procedure, Role, name_of
from purity._vocabulary import Assumption, Blocker, Cause, Effect

_MOST_QUESTIONS: Final = 8
_FURTHEST_QUESTION: Final = 4
NEW_T: Final = Blocker(Cause.UNRESOLVED, "the constructor that `new T()` runs")


class Site(NamedTuple):
    """The instruction on whose behalf something is called."""

    index: int
    line: int
    muted: ir.Effects
    generics: ir.Generics = ir.NO_GENERICS
    on_this: bool = False
    cache: str = ""
    rival: tuple[int, int, int] | None = None
    via: Trace | None = None
    """Where a callee made the call, if it was left pending there."""


@dataclass(slots=True)
class _Callback:
    """The calls that one site makes of one procedure through delegates or by type."""

    arguments: tuple[Nodes, ...] = ()
    result: Nodes = field(default_factory=dict)
    is_running: bool = False
    was_reentered: bool = False
    last_pass: int = -1


def open_delegate(node: Node) -> Blocker:
    named = node.last if isinstance(node, Outside) else ""
    return Blocker(Cause.OPEN_DELEGATE, name_of(named) if named else "a delegate of unknown origin")


class Calls:
    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self._callbacks: dict[tuple[int, str, ir.Generics, ir.Effects], _Callback] = {}
        self._rival_writes: dict[tuple[int, int, int], dict[tuple[Outside, Change], Trace]] = {}
        self.pass_number = 0
        self.is_provisional = False
        """Whether a callee's summary was not there yet."""
        self.met_no_receiver = False
        self.distrusts_emptiness = False
        """Whether a virtual call on no object at all is dispatched by its static type."""

    def virtual(self, call: ir.Call, arguments: Sequence[Nodes], site: Site) -> Nodes:
        declared = call.receiver_type
        if call.is_static:
            return self._dispatch(call.callee, declared, False, arguments, site)
        receivers, rest = arguments[0], arguments[1:]
        if not receivers:
            self.met_no_receiver = True
        exact: dict[ir.TypeRef, Nodes] = {}
        unknown: Nodes = {}
        from_library: Nodes = {}
        is_open = not receivers and self.distrusts_emptiness
        for node in receivers:
            if isinstance(node, Token):
                is_open |= node.type.is_parameter
                if self._is_sealed(node.type):
                    exact.setdefault(node.type, {})
            elif isinstance(node, Outside) or node.shape == ANY_SHAPE or node.shape.mode:
                unknown[node] = None
            elif node.shape == LIBRARY_SHAPE or node.shape.kind is Kind.CLOSURE:
                from_library[node] = None
            else:
                known = node.shape.name == declared.name
                exact.setdefault(declared if known else ir.TypeRef(node.shape.name), {})[node] = (
                    None
                )
        result: Nodes = {}
        for type_, nodes in exact.items():
            if self._admits(declared, type_):
                held = nodes or unknown | from_library
                result |= self._dispatch(call.callee, type_, True, (held, *rest), site)
        if unknown or is_open:
            result |= self._dispatch(call.callee, declared, False, (unknown, *rest), site)
        if from_library and not self._is_scanned(declared):
            result |= self._dispatch(call.callee, declared, True, (from_library, *rest), site)
        return result

    def by_type(self, callee: str, arguments: Sequence[Nodes], site: Site) -> None:
        receivers, rest = arguments[0], arguments[1:]
        exact: dict[str, Nodes] = {}
        untyped: Nodes = {}
        types: dict[ir.TypeRef, None] = {}
        parameters: Nodes = {}
        for node in receivers:
            if isinstance(node, Token):
                if node.type.is_parameter:
                    parameters[node] = None
                else:
                    types[node.type] = None
            elif (
                isinstance(node, Fresh)
                and node.shape.kind is Kind.OBJECT
                and "|" in node.shape.name
            ):
                exact.setdefault(node.shape.name, {})[node] = None
            else:
                untyped[node] = None
        for name, nodes in exact.items():
            type_ = next((each for each in types if each.name == name), ir.TypeRef(name))
            self._dispatch(callee, type_, True, (nodes, *rest), site, calls_back=True)
        for type_ in types:
            is_sealed = self._is_sealed(type_)
            if untyped or (is_sealed and type_.name not in exact) or type_.is_missing:
                self._dispatch(callee, type_, is_sealed, (untyped, *rest), site, calls_back=True)
        self._ask_by_type(callee, parameters, untyped, rest, site, is_answered=bool(types))

    def _ask_by_type(
        self,
        callee: str,
        parameters: Nodes,
        untyped: Nodes,
        rest: Sequence[Nodes],
        site: Site,
        *,
        is_answered: bool,
    ) -> None:
        frame = self._frame
        near = {
            node: None
            for node in untyped
            if parameters or (isinstance(node, Outside) and node.is_callers and not node.is_deep)
        }
        if near or parameters:
            types = frozenset(each.type for each in parameters if isinstance(each, Token))
            trace = self._trace(site, Action.INVOKES, callee)
            pending = Pending((near | parameters, *rest), site.muted, trace)
            frame.summary.add_pending(Question(None, callee, types), pending)
        elif is_answered or not untyped:
            return
        elif callee == ir.Protocol.CONSTRUCT.value:
            frame.block(NEW_T, self._trace(site, Action.IS_BLOCKED))
        elif any(isinstance(node, Outside) for node in untyped):
            frame.facts.assumptions.add(assumption_about(callee))

    def invoke(self, delegates: Nodes, arguments: Sequence[Nodes], site: Site) -> Nodes:
        result: Nodes = {}
        pending = list(delegates)
        for node in pending:
            if isinstance(node, Outside):
                result |= self._invoke_outside(node, arguments, site)
            elif isinstance(node, Token):
                continue
            elif node.shape.kind is Kind.CLOSURE:
                # A closure shares its maker's type parameters, which only its maker can name.
                generics = ir.INHERITED if node.inner == HERE else ir.NO_GENERICS
                lambda_ = self._frame.linker.procedure(node.shape.name)
                given = ({node: None}, *arguments)
                result |= self._call_back(lambda_, given, site._replace(generics=generics))
            elif kept := self._frame.heap.load({node: None}, ir.KEPT):
                pending += [each for each in kept if each not in pending]
            if isinstance(node, Fresh) and node.shape in (ANY_SHAPE, LIBRARY_SHAPE):
                result |= self._give_up(open_delegate(node), arguments, site)
        return result

    def _invoke_outside(self, node: Outside, arguments: Sequence[Nodes], site: Site) -> Nodes:
        frame = self._frame
        if node.last and frame.linker.fields[node.last].is_event:
            frame.perform(Effect.RAISES_EVENT, self._trace(site, Action.INVOKES, node.last))
            return {frame.universe.foreign(open_delegate(node)): None}
        held = frame.linker.held_by(node.last) if node.last else None
        if held is not None:
            given = ({node: None}, *arguments)
            plain = site._replace(generics=ir.NO_GENERICS)
            return {each: None for stub in held for each in self._call_back(stub, given, plain)}
        question = Question(node)
        if node.root == FORGOTTEN:
            return {frame.universe.outside(FORGOTTEN): None}
        if not (node.is_callers and self._is_worth_asking(question, site)):
            return self._give_up(node.root.blocker or open_delegate(node), arguments, site)
        trace = self._trace(site, Action.INVOKES, node.last)
        frame.summary.add_pending(question, Pending(tuple(arguments), site.muted, trace))
        return {frame.universe.outside(Root(Origin.RESULT, node.root.index)): None}

    def _is_worth_asking(self, question: Question, site: Site) -> bool:
        """A delegate inside an object is known only to a caller that has just made that object."""
        procedure, pending = self._frame.procedure, self._frame.summary.pending
        node = question.delegate
        assert node is not None
        is_in_closure = procedure.role is Role.LAMBDA and node.root.index == 0
        if question in pending or not (node.last or (node.is_deep and not is_in_closure)):
            return True
        distance = site.via.length if site.via else 0
        return distance < _FURTHEST_QUESTION and len(pending) < _MOST_QUESTIONS

    def _give_up(self, blocker: Blocker, arguments: Sequence[Nodes], site: Site) -> Nodes:
        self._frame.block(blocker, self._trace(site, Action.IS_BLOCKED))
        for argument in arguments:
            self._frame.expose(argument)
        return {self._frame.universe.foreign(blocker): None}

    def _trace(self, site: Site, action: Action, subject: str = "") -> Trace:
        if site.via:
            return site.via.called_from(self._frame.procedure, site.line)
        return self._frame.trace(site.line, action, subject)

    def _is_sealed(self, type_: ir.TypeRef) -> bool:
        outline = self._frame.linker.hierarchy.outline(type_.name)
        return outline is not None and outline.is_sealed

    def _is_scanned(self, type_: ir.TypeRef) -> bool:
        outline = self._frame.linker.hierarchy.outline(type_.name)
        return outline is not None and outline.is_source

    def _admits(self, declared: ir.TypeRef, actual: ir.TypeRef) -> bool:
        """Merging can bring an object to a call that its type could never reach."""
        return self._frame.linker.hierarchy.may_derive(actual.name, declared.name)

    def _dispatch(
        self,
        callee: str,
        type_: ir.TypeRef,
        is_exact: bool,
        arguments: Sequence[Nodes],
        site: Site,
        *,
        calls_back: bool = False,
    ) -> Nodes:
        caller = self._frame.procedure
        outer = tuple(
            [ir.TypeRef("" if each.is_parameter else each.name) for each in type_.arguments]
        )
        request = Request(callee, ir.TypeRef(type_.name, outer), is_exact, caller.is_test)
        target = self._frame.linker.dispatch(request, caller)
        if target is None:
            return EMPTY
        site = site._replace(generics=ir.Generics(type_.arguments, site.generics.of_method))
        return (self._call_back if calls_back else self.apply)(target, arguments, site)

    def _call_back(self, callee: Procedure, arguments: Sequence[Nodes], site: Site) -> Nodes:
        """Like `apply`, for calls that a summary may lead back to, as a recursive lambda's does."""
        key = (site.index, callee.key, site.generics, site.muted)
        callback = self._callbacks.setdefault(key, _Callback())
        pairs = zip_longest(callback.arguments, arguments, fillvalue=EMPTY)
        joined = tuple([known | given for known, given in pairs])
        has_grown = joined != callback.arguments
        callback.arguments = joined
        if callback.is_running:
            callback.was_reentered = True
            self._frame.heap.is_stale |= has_grown
        elif has_grown or callback.last_pass != self.pass_number:
            callback.is_running, callback.last_pass = True, self.pass_number
            plain = site._replace(on_this=False, cache="")
            result = callback.result | self.apply(callee, joined, plain)
            if callback.was_reentered and len(result) > len(callback.result):
                self._frame.heap.is_stale = True
            callback.is_running, callback.result = False, result
        return callback.result

    def apply(self, callee: Procedure, arguments: Sequence[Nodes], site: Site) -> Nodes:
        """Does here what a call of the procedure would do."""
        frame = self._frame
        frame.facts.calls.setdefault(
            Edge(callee.key, site.muted, site.on_this, site.rival), site.line
        )
        if callee.role is not Role.LIBRARY and any(map(_has_outside, arguments)):
            frame.facts.sharing_calls.add(callee.key)
        if site.rival:
            self._rival_writes.setdefault(site.rival, {})
        summary = frame.summary_of(callee)
        if summary is None:
            self.is_provisional = True
            return EMPTY
        frame.summary.is_hopeless |= summary.is_hopeless
        if summary.is_empty:
            return EMPTY
        replay = Replay(frame, arguments, site.index, site.generics)
        for (source, name), targets in summary.edges.items():
            frame.heap.link(replay.node(source), name, replay.nodes(targets))
        for question, pending in summary.pending.items():
            self._answer(question, pending, replay, site)
        if summary.writes:
            self._replay_writes(summary, replay, site)
        for index in sorted(summary.exposed):
            if index == STATIC_STATE:
                frame.summary.exposed |= {STATIC_STATE}
            elif index < len(arguments):
                frame.expose(arguments[index])
        return replay.nodes(summary.returns)

    def _answer(self, question: Question, pending: Pending, replay: Replay, site: Site) -> None:
        arguments = [replay.nodes(each) for each in pending.arguments]
        inner = Site(
            site.index, site.line, site.muted | pending.muted, rival=site.rival, via=pending.trace
        )
        if question.delegate is None:
            self.by_type(question.callee, arguments, inner)
        else:
            result = self.invoke(replay.node(question.delegate), arguments, inner)
            replay.add_results(question.delegate.root.index, result)

    def _replay_writes(self, summary: Summary, replay: Replay, site: Site) -> None:
        frame = self._frame
        for (node, change), trace in summary.writes.items():
            if change is Change.MUTATE and site.cache in frame.caches:
                change = Change.FILL_CACHE
            for written, name in frame.old_objects(replay.node(node)):
                extended = trace.called_from(frame.procedure, site.line)
                if site.rival:
                    self._rival_writes[site.rival].setdefault((written, change), extended)
                else:
                    frame.write(written, name, change, extended)

    def settle_rivals(self) -> None:
        """A write by one of several ambiguous candidates is certain only if each of them writes."""
        for (group, _, count), writes in self._rival_writes.items():
            rivals = (self._rival_writes.get((group, number, count)) for number in range(count))
            is_certain = all(rivals)
            for (node, change), trace in writes.items():
                is_harmless = change is Change.FILL_CACHE
                self._frame.write(
                    node, "", change if is_certain or is_harmless else Change.DOUBTFUL, trace
                )


def assumption_about(callee: str) -> Assumption:
    enumerates = callee == ir.Protocol.ENUMERATE.value
    return Assumption.ENUMERATION if enumerates else Assumption.OBJECT_METHODS


def _has_outside(nodes: Nodes) -> bool:
    return any(isinstance(node, Outside) for node in nodes)
