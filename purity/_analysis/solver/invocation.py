"""Resolves the invocation of delegates against the objects that reach it."""

from collections.abc import Sequence
from typing import Final

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Role, name_of
from purity._analysis.solver import limits
from purity._analysis.solver.application import Application, Site
from purity._analysis.solver.facts import Action
from purity._analysis.solver.frame import Frame
from purity._analysis.solver.nodes import (
    ANY_SHAPE,
    EMPTY,
    FORGOTTEN,
    HERE,
    LIBRARY_SHAPE,
    Fresh,
    Kind,
    Node,
    Nodes,
    Outside,
    Token,
)
from purity._analysis.solver.summary import Invocation, Pending
from purity._base.vocabulary import Blocker, Cause, Effect

_LAZY: Final = "|System.Lazy`1"


def open_delegate(node: Node) -> Blocker:
    named = node.last if isinstance(node, Outside) else ""
    return Blocker(Cause.OPEN_DELEGATE, name_of(named) if named else "a delegate of unknown origin")


def invoke(app: Application, delegates: Nodes, arguments: Sequence[Nodes], site: Site) -> Nodes:
    frame = app.frame
    result: Nodes = {}
    pending = list(delegates)
    for node in pending:
        if isinstance(node, Outside):
            result |= _invoke_outside(app, node, arguments, site)
        elif isinstance(node, Fresh) and node.shape.kind is Kind.CLOSURE:
            lambda_ = frame.linker.procedure(node.shape.name)
            for generics in _type_arguments(app, node):
                result |= app.call(lambda_, generics, ({node: None}, *arguments), site)
        elif isinstance(node, Fresh):
            kept = frame.heap.load({node: None}, ir.KEPT)
            pending += [inner for inner in kept if inner not in pending]
            if node.shape in (ANY_SHAPE, LIBRARY_SHAPE):
                result |= _give_up(app, open_delegate(node), arguments, site)
    return result


def _type_arguments(app: Application, closure: Fresh) -> list[ir.Generics]:
    """A closure shares its maker's type parameters. Others know them only from its tokens."""
    if closure.inner == HERE:
        return [ir.INHERITED]
    kept = app.frame.heap.load({closure: None}, ir.TYPE_ARGUMENTS)
    found = (ir.Generics.from_type(token.type) for token in kept if type(token) is Token)
    known = [generics for generics in found if generics is not None]
    return known or [ir.NO_GENERICS]


def _invoke_outside(
    app: Application, node: Outside, arguments: Sequence[Nodes], site: Site
) -> Nodes:
    frame = app.frame
    if node.last and frame.lookups.is_event(node.last):
        frame.perform(Effect.RAISES_EVENT, site.trace(frame, Action.INVOKES, node.last))
        return {frame.universe.foreign(open_delegate(node)): None}
    if frame.heap.is_rough and _is_no_delegate(frame, node):
        return EMPTY
    held = frame.lookups.held_by(node.last) if node.last else None
    if (held is None or frame.procedure.defers) and _is_worth_asking(app, node, site):
        question, trace = Invocation(node), site.trace(frame, Action.INVOKES, node.last)
        frame.summary.add_pending(question, Pending(tuple(arguments), site.muted, trace))
        return {frame.universe.outside(question.results): None}
    if held is not None:
        app.note_guesses({node: None}, site.distance)
        given: list[Nodes] = [{node: None}, *arguments]
        results = (app.call(stub, ir.NO_GENERICS, given, site) for stub in held)
        return {result: None for nodes in results for result in nodes}
    if node.root == FORGOTTEN:
        return frame.universe.forgotten.alone
    return _give_up(app, node.root.blocker or open_delegate(node), arguments, site)


def _is_no_delegate(frame: Frame, node: Outside) -> bool:
    """Blurring lets any object reach an invocation, though its declared type rules that out."""
    formals, type_ = frame.procedure.formals, frame.declared_type(node)
    if not type_ or node.path or formals[node.root.number].is_delegate:
        return False
    return not frame.lookups.is_below(type_, _LAZY)


def _is_worth_asking(app: Application, node: Outside, site: Site) -> bool:
    """A delegate inside an object is known only to a caller that has just made that object."""
    if not node.is_callers:
        return False
    procedure, pending = app.frame.procedure, app.frame.summary.pending
    is_captured = procedure.role is Role.LAMBDA and node.root.number == 0
    if Invocation(node) in pending or not (node.last or (node.is_deep and not is_captured)):
        return True
    return site.distance < limits.FURTHEST_QUESTION and len(pending) < limits.MOST_QUESTIONS


def _give_up(app: Application, blocker: Blocker, arguments: Sequence[Nodes], site: Site) -> Nodes:
    frame = app.frame
    frame.block(blocker, site.trace(frame, Action.IS_BLOCKED))
    for argument in arguments:
        frame.expose(argument)
    return {frame.universe.foreign(blocker): None}
