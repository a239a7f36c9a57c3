"""Runs an `IQueryable`, as its origins say. `ir/queries.py` describes the representation."""

from typing import Final

from purity._analysis.ir import instructions as ir
from purity._analysis.ir import queries
from purity._analysis.ir.program import is_key, name_of
from purity._analysis.solver.application import Application, Site
from purity._analysis.solver.facts import Action
from purity._analysis.solver.frame import Frame
from purity._analysis.solver.invocation import invoke
from purity._analysis.solver.nodes import (
    FORGOTTEN,
    HERE,
    LIBRARY_SHAPE,
    Fresh,
    Node,
    Nodes,
    Outside,
    Token,
)
from purity._analysis.solver.summary import RUN, Pending
from purity._base.vocabulary import Assumption, Blocker, Cause, Kind

_MOST_PARAMETERS: Final = 3
"""The most parameters that a query operator's expression has."""


def unknown_query(node: Node) -> Blocker:
    if isinstance(node, Outside):
        field = node.path[-1] if node.path else node.root.field
        if node.root.blocker:
            return node.root.blocker
        if is_key(field) and not node.is_deep:
            return Blocker(Cause.UNRESOLVED, f"the provider of the query {name_of(field)}")
    return Blocker(Cause.UNRESOLVED, "the provider of a query")


def is_origin(node: Node) -> bool:
    return type(node) is Token and node.type in queries.ORIGINS


def query_parts(frame: Frame, values: Nodes) -> Nodes:
    """The origins and the steps among values of any type."""
    return {node: None for node in values if is_origin(node) or _is_step(frame, node)}


def run_query(app: Application, query: Nodes, site: Site) -> dict[str, Nodes]:
    """Gives the protocols that running it calls, each with its receivers."""
    frame = app.frame
    steps = {node: None for node in query if _is_step(frame, node)}
    asked: Nodes = {}
    for node in query:
        if type(node) is Outside and node.is_callers:
            asked[node] = None
        elif not (node in steps or type(node) is Token or _is_forgotten(node)):
            frame.block(unknown_query(node), site.trace(frame, Action.IS_BLOCKED))
    if asked:
        trace = site.trace(frame, Action.INVOKES, RUN.callee)
        frame.summary.add_pending(RUN, Pending((asked | steps,), site.muted, trace))
    if frame.universe.token(queries.DATABASE) in query:
        frame.perform(Kind.DATABASE, site.trace(frame, Action.PERFORMS, Kind.DATABASE))
        frame.facts.assumptions[Assumption.PACK] = None
    is_in_memory = frame.universe.token(queries.MEMORY) in query
    return _run_in_memory(app, steps, site) if is_in_memory else {}


def _is_step(frame: Frame, node: Node) -> bool:
    return type(node) is Fresh and bool(frame.heap.stored({node: None}, (queries.STEP,)))


def _is_forgotten(node: Node) -> bool:
    return type(node) is Outside and node.root == FORGOTTEN


def _run_in_memory(app: Application, steps: Nodes, site: Site) -> dict[str, Nodes]:
    """The steps have no order, so each expression is given whatever any of them may yield."""
    frame, heap = app.frame, app.frame.heap
    sequences = heap.stored(steps, (queries.SEQUENCES,))
    elements = heap.load(steps | sequences, ir.CONTENT)
    expressions = heap.stored(steps, (queries.EXPRESSIONS,))
    results = invoke(app, expressions, [elements] * _MOST_PARAMETERS, site)
    heap.link(steps, ir.CONTENT, elements | results)
    if heap.stored(steps, (queries.REGROUPS,)):
        group = frame.make(HERE, LIBRARY_SHAPE)
        heap.link(group, ir.ANY_FIELD, elements)
        heap.link(steps, ir.CONTENT, group | heap.load(results, ir.CONTENT))
        sequences |= results
    calls = {ir.Protocol.ENUMERATE.value: sequences}
    for protocol in queries.COMPARISONS:
        if types := heap.stored(steps, (protocol,)):
            calls[protocol] = types | elements
    return {
        protocol: {node: None for node in receivers if not is_origin(node)}
        for protocol, receivers in calls.items()
    }
