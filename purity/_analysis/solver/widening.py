"""Keeps summaries small, so that replaying one is cheap and recursion comes to an end.

A summary that outgrows its budget is widened: paths are cut short and fresh objects are merged.
That only ever makes a node stand for more, so nothing is lost but precision.

The summary of a procedure that no caller can find pure is abridged instead: it forgets the objects
that it makes. Merging them would invent writes, and call a method impure that is merely unknown. It
keeps its closures and pending calls, through which its callers may reach further effects, unless it
is in or above a large recursion, where those would cost many times more than all the rest.
"""

from collections.abc import Callable, Iterable
from enum import IntEnum, auto
from functools import cache
from itertools import chain
from typing import Final, NamedTuple, TypeGuard

from purity._analysis.ir import instructions as ir
from purity._analysis.ir import links, queries
from purity._analysis.ir.program import is_key
from purity._analysis.solver import limits
from purity._analysis.solver.heap import BASE
from purity._analysis.solver.nodes import (
    ANY_SHAPE,
    ANY_TYPE,
    FORGOTTEN,
    MERGED,
    SOME_FOREIGN,
    Fresh,
    Kind,
    Node,
    Nodes,
    Origin,
    Outside,
    Root,
    Shape,
    Token,
    Universe,
    without_type,
)
from purity._analysis.solver.summary import RUN, Invocation, Pending, Question, Summary


class Merging(IntEnum):
    NONE = auto()
    BY_SHAPE = auto()
    OBJECTS = auto()
    """Scanned objects lose their types."""
    EVERYTHING = auto()
    """Closures become objects, and objects forget which field held what."""


class Precision(NamedTuple):
    """How much a procedure's summaries may say. It only ever decreases."""

    path_length: int = limits.LONGEST_PATH
    merging: Merging = Merging.NONE
    merges_statics: bool = False
    is_abridged: bool = False
    merges_tokens: bool = False
    forgets_calls: bool = False
    """Whether abridging also drops closures, and the pending calls that are not on a parameter."""

    def coarser(self, *, is_never_pure: bool) -> "Precision":
        if is_never_pure and not self.is_abridged:
            return self._replace(path_length=min(self.path_length, 1), is_abridged=True)
        if is_never_pure:
            return self.least(is_never_pure=True)
        merging = Merging(min(self.merging + 1, Merging.EVERYTHING))
        return self._replace(path_length=max(self.path_length - 1, 0), merging=merging)

    def least(self, *, is_never_pure: bool) -> "Precision":
        merging = Merging.EVERYTHING
        return self._replace(
            path_length=0, merging=merging, merges_statics=True, is_abridged=is_never_pure
        )

    def fitting(self, summary: Summary) -> "Precision":
        """The next step down, or this same precision if the summary is within its budget."""
        if summary.size <= min(limits.MOST_NEVER_PURE_PATHS, limits.MOST_STATICS):
            return self
        paths = statics = fresh = tokens = 0
        for node in set(summary.nodes()):
            if type(node) is Fresh:
                fresh += 1
            elif not isinstance(node, Outside):
                tokens += 1
            elif node.is_callers:
                paths += 1
            else:
                statics += 1
        if tokens > limits.MOST_TOKENS and not self.merges_tokens:
            return self._replace(merges_tokens=True)
        most_paths = limits.MOST_NEVER_PURE_PATHS if summary.is_never_pure else limits.MOST_PATHS
        edges = sum(map(len, summary.edges.values()))
        is_dense = edges > (
            limits.MOST_NEVER_PURE_LINKS if summary.is_never_pure else limits.MOST_LINKS
        )
        if not (
            is_dense
            or paths > most_paths
            or fresh > limits.MOST_FRESH
            or statics > limits.MOST_STATICS
        ):
            return self
        coarser = self.coarser(is_never_pure=summary.is_never_pure)
        return Precision(
            coarser.path_length if paths > most_paths or is_dense else self.path_length,
            coarser.merging if fresh > limits.MOST_FRESH or is_dense else self.merging,
            self.merges_statics or statics > limits.MOST_STATICS or (is_dense and statics > 1),
            coarser.is_abridged,
            self.merges_tokens,
            self.forgets_calls or (self.is_abridged and fresh > limits.MOST_FRESH),
        )


FULL_PRECISION: Final = Precision()


def widen(
    summaries: tuple[Summary, ...], precision: Precision, universe: Universe
) -> tuple[Summary, Precision]:
    """Joins summaries at the best precision, no better than the one given, that fits the budget."""
    while True:
        if len(summaries) == 1 and precision is FULL_PRECISION:
            joined = summaries[0]
        else:
            joined = _join(summaries, precision, _renaming(precision, universe))
        fitting = precision.fitting(joined)
        if fitting == precision:
            return joined, precision
        summaries, precision = (joined,), fitting


def _join(
    summaries: Iterable[Summary], precision: Precision, rename: Callable[[Node], Node]
) -> Summary:
    def renamed(nodes: Nodes) -> Nodes:
        return dict.fromkeys(map(rename, nodes))

    def outside(node: Outside) -> Outside:
        result = rename(node)
        assert isinstance(result, Outside)
        return result

    joined = Summary()
    blurs = precision.merging is Merging.EVERYTHING and not precision.is_abridged
    for summary in summaries:
        joined.returns = joined.returns | renamed(summary.returns)
        joined.exposed |= summary.exposed
        joined.is_never_pure |= summary.is_never_pure
        joined.fills_statics |= summary.fills_statics
        joined.is_rough |= summary.is_rough
        for (source, name), targets in (
            _captures(summary) if precision.is_abridged else summary.edges.items()
        ):
            merged = rename(source)
            if precision.is_abridged and type(merged) is not Fresh:
                continue
            is_blurred = blurs and _can_blur(merged, name)
            joined.add_edge(merged, ir.ANY_FIELD if is_blurred else name, renamed(targets))
        for (node, change), trace in summary.writes.items():
            joined.add_write(outside(node), change, trace)
        for question, pending in summary.pending.items():
            if precision.is_abridged and precision.forgets_calls and not _is_on_parameter(question):
                continue
            if isinstance(question, Invocation):
                question = Invocation(outside(question.delegate))
            arguments = tuple(map(renamed, pending.arguments))
            joined.add_pending(question, Pending(arguments, pending.muted, pending.trace))
        for parameter, distance in summary.guesses.items():
            joined.add_guess(parameter, distance)
    joined.drop_moot_fills()
    return joined


def _is_on_parameter(question: Question) -> bool:
    if question == RUN:
        return True
    return isinstance(question, Invocation) and not (
        question.delegate.is_deep or question.delegate.last
    )


def _captures(summary: Summary) -> list[tuple[tuple[Node, str], Nodes]]:
    """The edges that leave the closures which a caller is given, or which those capture."""
    given = (nodes for pending in summary.pending.values() for nodes in pending.arguments)
    closures = dict.fromkeys(filter(_is_closure, chain(summary.returns, *given)))
    found: list[tuple[tuple[Node, str], Nodes]] = []
    known = 0
    while len(closures) > known:
        known = len(closures)
        found = [edge for edge in summary.edges.items() if edge[0][0] in closures]
        closures |= {node: None for _, targets in found for node in filter(_is_closure, targets)}
    return found


def _is_closure(node: Node) -> TypeGuard[Fresh]:
    return type(node) is Fresh and node.shape.kind is Kind.CLOSURE


def _can_blur(source: Node, name: str) -> bool:
    """A store through an address must keep its field, or it would not reach what is addressed."""
    may_be_address = not isinstance(source, Fresh) or source.shape.kind is Kind.ADDRESS
    followed = (ir.ORIGINAL, BASE, *links.CONSEQUENCES, links.CONCURRENT, *queries.FIELDS)
    return name not in followed and not (may_be_address and name == ir.CONTENT)


def _renaming(precision: Precision, universe: Universe) -> Callable[[Node], Node]:
    """The universe remembers it, since a large recursion widens the same nodes many times."""

    def rename(node: Node) -> Node:
        if isinstance(node, Outside):
            return _widened_outside(node, precision, universe)
        return _widened_fresh(node, precision, universe)

    if precision not in universe.renamings:
        universe.renamings[precision] = cache(rename)
    return universe.renamings[precision]


def _widened_outside(node: Outside, precision: Precision, universe: Universe) -> Outside:
    if node.last and precision.merging is Merging.EVERYTHING:
        node = universe.outside(node.root, node.path, is_deep=node.is_callers)
    if node.is_callers:
        return universe.shortened(node, precision.path_length)
    if not precision.merges_statics or node.last or node.root == FORGOTTEN:
        return node
    if node.root.origin is Origin.STATIC:
        return universe.outside(Root(Origin.STATIC))
    return universe.foreign(SOME_FOREIGN)


def _widened_fresh(node: Fresh | Token, precision: Precision, universe: Universe) -> Node:
    merging = precision.merging
    if precision.is_abridged and not (isinstance(node, Token) and node.type == queries.DATABASE):
        if _is_closure(node) and not precision.forgets_calls:
            return universe.fresh(MERGED, 0, node.shape)
        return universe.outside(FORGOTTEN)
    if isinstance(node, Token):
        is_merged = precision.merges_tokens and is_key(node.type.name)
        return universe.token(ANY_TYPE) if is_merged else node
    if merging is Merging.NONE:
        return node
    return universe.fresh(MERGED, 0, _merged_shape(node.shape, merging))


def _merged_shape(shape: Shape, merging: Merging) -> Shape:
    if shape.kind is Kind.CLOSURE and merging is Merging.EVERYTHING:
        return ANY_SHAPE
    return without_type(shape) if merging >= Merging.OBJECTS else shape
