"""What a callee's write sets off: writes to wrapped objects, event handlers, and races.

Only links that the analysed code made are followed. An object that existed before the call may have
others, but writing it is an effect already.
"""

from typing import Final

from purity._effects.application import Application, Site
from purity._effects.dispatch import call_by_type
from purity._effects.facts import Action, Trace
from purity._effects.frame import Frame
from purity._effects.invocation import invoke
from purity._effects.nodes import HERE, LIBRARY_SHAPE, Fresh, Nodes, Origin, Outside
from purity._effects.replay import Replay
from purity._effects.summary import Change
from purity._ir import instructions as ir
from purity._ir import links
from purity._ir.program import Role
from purity._vocabulary import Effect

_DISPOSE: Final = "|M:System.IDisposable.Dispose"


def react(
    app: Application, replay: Replay, node: Outside, change: Change, trace: Trace, site: Site
) -> Nodes:
    """Runs what the callee's write of `node` sets off, and gives every object that it changes."""
    frame, written = app.frame, replay[node]
    if change is Change.FILL_CACHE:
        return written
    if node.root.number == 0 and node.root.origin is Origin.PARAMETER:
        callee = frame.linker.procedure(trace.procedure)
        if callee.role in (Role.LAMBDA, Role.STUB) and _races(frame, replay, node, site):
            race = Trace(callee.key, trace.at, Action.PERFORMS, Effect.NONDETERMINISTIC)
            here = race.called_from(frame.procedure, frame.agenda.running)
            frame.perform(Effect.NONDETERMINISTIC, here)
        if ".#ctor" in callee.key and callee.role is not Role.LAMBDA and _is_whole(node):
            return written  # Initialising an object sets nothing off.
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
    if not is_disposal:
        _run_handlers(app, written, inner)
    return written


def _is_whole(node: Outside) -> bool:
    return not (node.path or node.is_deep or node.last)


def _races(frame: Frame, replay: Replay, node: Outside, site: Site) -> bool:
    """Whether the callee is a delegate whose runs may overlap, and `node` is shared among them."""
    closures = replay[frame.universe.parameter(0)]
    is_concurrent = links.CONCURRENT in site.muted or (
        node.path and frame.heap.stored(closures, (links.CONCURRENT,))
    )
    if not is_concurrent or (node.path and not node.path[0].startswith("^")):
        return False
    return not (node.path and frame.heap.stored(closures, (links.exclusive(node.path[0]),)))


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
    # A handler is given the sender, its state, or event data that shows the sender's contents.
    data = frame.make(HERE, LIBRARY_SHAPE)
    heap.link(data, ir.CONTENT, senders | heap.load(senders, ir.CONTENT))
    state = heap.load(subscriptions, links.STATE)
    invoke(app, heap.load(subscriptions, ir.KEPT), [senders | state, data], site)
