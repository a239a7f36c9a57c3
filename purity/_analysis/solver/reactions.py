"""What a callee's write sets off: writes to wrapped objects, event handlers, and races.

Only links that the analysed code made are followed. An object that existed before the call may have
others, but writing it is an effect already.
"""

from typing import Final

from purity._analysis.ir import instructions as ir
from purity._analysis.ir import links
from purity._analysis.ir.program import Procedure, Role
from purity._analysis.solver.application import Application, Site
from purity._analysis.solver.dispatch import call_by_type
from purity._analysis.solver.facts import Action, Trace
from purity._analysis.solver.frame import Frame
from purity._analysis.solver.invocation import invoke
from purity._analysis.solver.nodes import HERE, LIBRARY_SHAPE, Fresh, Nodes, Origin, Outside
from purity._analysis.solver.replay import Replay
from purity._analysis.solver.summary import Change
from purity._base.vocabulary import Kind

_DISPOSE: Final = "|M:System.IDisposable.Dispose"


def react(
    app: Application, replay: Replay, node: Outside, change: str, trace: Trace, site: Site
) -> Nodes:
    """Runs what the callee's write of `node` sets off, and gives every object that it changes."""
    frame, written = app.frame, replay[node]
    if node.root.origin is Origin.PARAMETER:
        callee = frame.linker.procedure(trace.procedure)
        if _races(frame, callee, replay, node, site):
            race = Trace(callee.key, trace.at, Action.PERFORMS, Kind.THREAD)
            effects = frame.facts_if(change).effects
            for word in (Kind.THREAD.effect, Kind.THREAD):
                effects.setdefault(word, _from_here(frame, race))
        if _initialises(callee, node):
            return written
    # Most objects have no links. Asking still has this instruction run again if they gain one.
    if not frame.heap.stored(written, links.CONSEQUENCES):
        return written
    inner = Site(site.muted, rival=site.rival, via=trace)
    is_disposal = change is Change.DISPOSE
    fields = (links.WRAPPED, links.OWNED) if is_disposal else (links.WRAPPED,)
    beneath = _linked_from(frame, written, fields)
    made: Nodes = {target: None for target in beneath if type(target) is Fresh}
    if made:
        overridden = _DISPOSE if is_disposal else ir.Protocol.REACT.value
        call_by_type(app, overridden, ir.NO_GENERICS, [made], inner)
    written = written | beneath
    if is_disposal:
        for buffer, field in frame.old_objects(frame.heap.stored(written, (links.FLUSHED,))):
            frame.write(buffer, field, Change.MUTATE, _from_here(frame, trace))
    _run_handlers(app, written, inner)
    return written


def _from_here(frame: Frame, trace: Trace) -> Trace:
    return trace.called_from(frame.procedure, frame.agenda.running)


def _initialises(callee: Procedure, node: Outside) -> bool:
    """Whether this is a constructor's write of its own object, which sets nothing off."""
    is_this = not (node.root.number or node.path or node.is_deep or node.last)
    return is_this and ".#ctor" in callee.key and callee.role is not Role.LAMBDA


def _races(frame: Frame, callee: Procedure, replay: Replay, node: Outside, site: Site) -> bool:
    """Whether the callee may run beside other code that can reach `node` too."""
    is_concurrent = links.CONCURRENT in site.muted
    is_captured = (
        node.root.number == 0
        and callee.role in (Role.LAMBDA, Role.STUB)
        and (node.path[0].startswith("^") if node.path else node.is_deep)
    )
    if not (is_concurrent or is_captured):
        return False
    argument = replay[node.top]
    is_marked = bool(frame.heap.stored(argument, (links.CONCURRENT,)))
    if not is_captured:
        return is_marked
    is_exclusive = node.path and frame.heap.stored(argument, (links.exclusive(node.path[0]),))
    return (is_concurrent or is_marked) and not is_exclusive


def _linked_from(frame: Frame, starts: Nodes, fields: tuple[str, ...]) -> Nodes:
    """All that one or more of these links lead to."""
    found: Nodes = {}
    while starts:
        following = frame.heap.stored(starts, fields)
        starts = {node: None for node in following if node not in found}
        found |= starts
    return found


def _run_handlers(app: Application, changed: Nodes, site: Site) -> None:
    frame, heap = app.frame, app.frame.heap
    senders = changed | _linked_from(frame, changed, (links.LISTENERS,))
    subscriptions = heap.stored(senders, (links.SUBSCRIPTIONS,))
    if not subscriptions:
        return
    # A handler is given the sender, and event data that shows the sender's contents.
    data = frame.make(HERE, LIBRARY_SHAPE)
    heap.link(data, ir.CONTENT, senders | heap.load(senders, ir.CONTENT))
    invoke(app, heap.load(subscriptions, ir.KEPT), [senders, data], site)
