"""What a procedure does to the objects that it is given, in a form that any caller can replay.

A summary that outgrows its budget is widened: paths are cut short and fresh objects are merged.
Widening only ever makes a node stand for more, so nothing is lost but precision.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum, auto
from itertools import zip_longest
from typing import Final, NamedTuple

from purity._effects.facts import Trace
from purity._effects.heap import ANY_FIELD, BASE
from purity._effects.nodes import (
    ANY_SHAPE,
    EMPTY,
    LIBRARY_SHAPE,
    LONGEST_PATH,
    Fresh,
    Kind,
    Node,
    Nodes,
    Origin,
    Outside,
    Root,
    Token,
    Universe,
)
from purity._ir import instructions as ir
from purity._vocabulary import Blocker, Cause

_MOST_PATHS: Final = 24
_MOST_FRESH: Final = 16
_MOST_EDGES: Final = 64
_MOST_STATICS: Final = 12
_MERGED: Final = -2
"""The site of fresh objects that have been merged."""
_SOME_FOREIGN: Final = Blocker(Cause.UNRESOLVED, "a change to an object that unseen code made")


class Change(IntEnum):
    MUTATE = auto()
    DISPOSE = auto()
    FILL_CACHE = auto()
    DOUBTFUL = auto()
    """Made by some of a call's ambiguous candidates, and not by all."""


class Question(NamedTuple):
    """Identifies a call that only a caller can resolve."""

    delegate: Outside | None
    """What is invoked, or `None` for a call that is dispatched by type."""
    callee: str = ""
    types: frozenset[ir.TypeRef] = frozenset()
    """The type parameters that its receiver may have."""


@dataclass(slots=True)
class Pending:
    arguments: tuple[Nodes, ...]
    """A receiver is the first; an invoked delegate is not among them."""
    muted: ir.Effects
    trace: Trace = field(compare=False)

    def joined(self, other: Pending) -> Pending:
        pairs = zip_longest(self.arguments, other.arguments, fillvalue=EMPTY)
        arguments = tuple(mine | theirs for mine, theirs in pairs)
        return Pending(arguments, self.muted & other.muted, self.trace)


@dataclass(slots=True, eq=False)
class Summary:
    returns: Nodes = field(default_factory=dict)
    edges: dict[tuple[Node, str], Nodes] = field(default_factory=dict)
    writes: dict[tuple[Outside, Change], Trace] = field(default_factory=dict)
    pending: dict[Question, Pending] = field(default_factory=dict)
    exposed: frozenset[int] = frozenset()
    """The parameters that reach unseen code."""

    @property
    def is_empty(self) -> bool:
        return not (self.returns or self.edges or self.writes or self.pending or self.exposed)

    def says_the_same_as(self, other: Summary) -> bool:
        """Traces do not count, or recursion would lengthen them for ever."""
        return (
            self.writes.keys() == other.writes.keys()
            and self.returns == other.returns
            and self.edges == other.edges
            and self.pending == other.pending
            and self.exposed == other.exposed
        )

    def add_write(self, node: Outside, change: Change, trace: Trace) -> None:
        known = self.writes.get((node, change))
        if known is None or trace.length < known.length:
            self.writes[node, change] = trace

    def add_pending(self, question: Question, pending: Pending) -> None:
        known = self.pending.get(question)
        self.pending[question] = known.joined(pending) if known else pending

    def add_edge(self, source: Node, name: str, targets: Nodes) -> None:
        known = self.edges.get((source, name))
        self.edges[source, name] = known | targets if known else targets

    def absorb(
        self, other: Summary, rename: Callable[[Node], Node], *, blurs: bool = False
    ) -> None:
        """Adds all that another summary says, with its nodes renamed."""

        def renamed(nodes: Nodes) -> Nodes:
            return dict.fromkeys(map(rename, nodes))

        self.returns = self.returns | renamed(other.returns)
        self.exposed |= other.exposed
        for (source, name), targets in other.edges.items():
            merged = rename(source)
            is_blurred = blurs and _is_blob(merged) and name not in (ir.ORIGINAL, BASE)
            self.add_edge(merged, ANY_FIELD if is_blurred else name, renamed(targets))
        for (node, change), trace in other.writes.items():
            written = rename(node)
            assert isinstance(written, Outside)
            self.add_write(written, change, trace)
        for question, pending in other.pending.items():
            delegate = question.delegate and rename(question.delegate)
            assert delegate is None or isinstance(delegate, Outside)
            arguments = tuple(map(renamed, pending.arguments))
            self.add_pending(
                question._replace(delegate=delegate),
                Pending(arguments, pending.muted, pending.trace),
            )

    def nodes(self) -> Iterator[Node]:
        yield from self.returns
        for (source, _), targets in self.edges.items():
            yield source
            yield from targets
        for node, _ in self.writes:
            yield node
        for question, pending in self.pending.items():
            if question.delegate:
                yield question.delegate
            for argument in pending.arguments:
                yield from argument

    def keep_visible(self, edges: dict[Node, dict[str, Nodes]]) -> None:
        """Takes from a heap the edges that a caller could ever follow."""
        starts = (node for node in edges if isinstance(node, Outside))
        pending = list(dict.fromkeys((*starts, *self.nodes())))
        seen = set(pending)
        for node in pending:
            for name, targets in edges.get(node, {}).items():
                self.edges[node, name] = targets
                pending += [target for target in targets if target not in seen]
                seen.update(targets)


def _is_blob(node: Node) -> bool:
    return isinstance(node, Fresh) and node.site == _MERGED and node.shape.kind is Kind.OBJECT


class Merging(IntEnum):
    NONE = auto()
    BY_SHAPE = auto()
    OBJECTS = auto()
    """Scanned objects lose their types."""
    EVERYTHING = auto()
    """Closures and tokens become objects, and objects forget which field held what."""


class Precision(NamedTuple):
    """How much a procedure's summaries may say. It only ever decreases."""

    path_length: int = LONGEST_PATH
    merging: Merging = Merging.NONE
    merges_statics: bool = False

    def coarser(self) -> Precision:
        merging = Merging(min(self.merging + 1, Merging.EVERYTHING))
        return self._replace(path_length=max(self.path_length - 1, 0), merging=merging)

    def fitting(self, nodes: Iterable[Node], edge_count: int) -> Precision:
        """The next step down, or this same precision if the nodes are few enough."""
        paths = statics = fresh = 0
        for node in set(nodes):
            if not isinstance(node, Outside):
                fresh += 1
            elif node.is_callers:
                paths += 1
            else:
                statics += 1
        coarser = self.coarser()
        is_dense = edge_count > _MOST_EDGES
        return Precision(
            coarser.path_length if paths > _MOST_PATHS or is_dense else self.path_length,
            coarser.merging if fresh > _MOST_FRESH or is_dense else self.merging,
            self.merges_statics or statics > _MOST_STATICS,
        )


FULL_PRECISION: Final = Precision()


def widen(
    summaries: tuple[Summary, ...], precision: Precision, universe: Universe
) -> tuple[Summary, Precision]:
    """Joins summaries at the best precision, no better than the one given, that fits the budget."""
    while True:
        if len(summaries) == 1 and precision == FULL_PRECISION:
            joined = summaries[0]
        else:
            joined = Summary()
            for each in summaries:
                blurs = precision.merging is Merging.EVERYTHING
                joined.absorb(each, _renaming(precision, universe), blurs=blurs)
        fitting = precision.fitting(joined.nodes(), len(joined.edges))
        if fitting == precision:
            return joined, precision
        summaries, precision = (joined,), fitting


def _renaming(precision: Precision, universe: Universe) -> Callable[[Node], Node]:
    length, merging, merges_statics = precision

    def rename(node: Node) -> Node:
        if isinstance(node, Outside):
            if node.is_callers:
                return universe.shortened(node, length)
            if not merges_statics or node.last:
                return node
            if node.root.origin is Origin.STATIC:
                return universe.outside(Root(Origin.STATIC))
            return universe.foreign(_SOME_FOREIGN)
        if merging is Merging.NONE:
            return node
        if isinstance(node, Token):
            is_kept = merging is not Merging.EVERYTHING or node.type.is_parameter
            return node if is_kept else universe.fresh(_MERGED, 0, ANY_SHAPE)
        shape = node.shape
        loses_shape = {Kind.OBJECT: Merging.OBJECTS, Kind.CLOSURE: Merging.EVERYTHING}.get(
            shape.kind
        )
        if loses_shape and merging >= loses_shape and shape != LIBRARY_SHAPE:
            shape = (
                LIBRARY_SHAPE
                if shape.kind is Kind.OBJECT and shape.name.startswith("|")
                else ANY_SHAPE
            )
        return universe.fresh(_MERGED, 0, shape)

    return rename
