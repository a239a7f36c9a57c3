"""What a procedure does to the objects that it is given, in a form that any caller can replay."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import zip_longest
from typing import Final, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from purity._analysis.ir import instructions as ir
from purity._analysis.ir import links
from purity._analysis.solver.facts import Trace
from purity._analysis.solver.nodes import (
    EMPTY,
    Node,
    Nodes,
    Origin,
    Outside,
    Root,
)


class Change(StrEnum):
    """What a write does. While solving, a cache's fill is known by that cache's key instead.

    Whether it really is a cache depends on the whole solution, so `effects/caches.py` says later.
    """

    MUTATE = "$mutate"
    DISPOSE = "$dispose"
    FILL_CACHE = "$fill"


Write: TypeAlias = tuple[Outside, str]
"""An object, and a `Change` or the key of a would-be cache."""


class Invocation(Struct, frozen=True, gc=False):
    """A pending call of a delegate that the caller supplies."""

    delegate: Outside

    @property
    def results(self) -> Root:
        return replace(self.delegate.root, origin=Origin.RESULT)


class ByType(Struct, frozen=True, array_like=True, tag=True, gc=False):
    """A pending call that is dispatched on whatever type the caller supplies."""

    callee: str
    types: frozenset[ir.TypeRef]
    """The type parameters that its receiver may have."""


class Virtual(Struct, frozen=True, array_like=True, tag=True, cache_hash=True, gc=False):
    """A virtual call, which is pending only in a procedure that defers."""

    callee: str
    declared: ir.TypeRef
    generics: ir.Generics
    qualifier: ir.TypeRef | None
    is_static: bool

    @property
    def results(self) -> Root:
        return Root(Origin.RESULT, field=self.callee)

    def given(self, generics: ir.Generics) -> Virtual:
        """The call in the terms of a caller that supplies these type arguments."""
        of_type, of_method, apply = self.generics.of_type, self.generics.of_method, generics.apply
        own = ir.Generics(
            generics.of_type if of_type is None else tuple(map(apply, of_type)),
            generics.of_method if of_method is None else tuple(map(apply, of_method)),
        )
        qualifier = self.qualifier and apply(self.qualifier)
        return Virtual(self.callee, apply(self.declared), own, qualifier, self.is_static)


Question: TypeAlias = Invocation | ByType | Virtual

RUN: Final = ByType(ir.Protocol.QUERY.value, frozenset())
"""The question of a procedure that runs a query which its caller supplies."""
TYPE_ARGUMENTS: Final = -1
"""The parameter number that means all the type parameters."""


@dataclass(slots=True)
class Pending:
    arguments: tuple[Nodes, ...]
    """A receiver is the first; an invoked delegate is not among them."""
    muted: ir.Effects
    trace: Trace = field(compare=False)

    def joined(self, other: Pending) -> Pending:
        pairs = zip_longest(self.arguments, other.arguments, fillvalue=EMPTY)
        arguments = tuple(mine | theirs for mine, theirs in pairs)
        # One concurrent call is enough for a race.
        concurrent = (self.muted | other.muted) & {links.CONCURRENT}
        return Pending(arguments, self.muted & other.muted | concurrent, self.trace)


class Summary(Struct, eq=False, gc=False):
    returns: Nodes = {}
    edges: dict[tuple[Node, str], Nodes] = {}
    writes: dict[Write, Trace] = {}
    pending: dict[Question, Pending] = {}
    exposed: frozenset[int] = frozenset()
    """The parameters that reach unseen code."""
    guesses: dict[int, int] = {}
    """The parameters on which a call joined all its possible targets, and how many calls down."""
    is_never_pure: bool = False
    """Whether no caller can be pure, since it is blocked or has a forbidden, global effect."""
    fills_statics: bool = False
    """Whether it would be never pure, should a static cache prove to be none."""
    is_rough: bool = False
    """Whether it is never pure and reaches a large recursion, so that its callers are rough too."""
    blurred: Summary | None = None
    """The copy that rough frames replay, once one has asked for it."""

    @property
    def is_empty(self) -> bool:
        return not (self.returns or self.edges or self.writes or self.pending or self.exposed)

    @property
    def size(self) -> int:
        """No fewer than the nodes that it names."""
        size = len(self.returns) + len(self.writes) + len(self.edges)
        for pending in self.pending.values():
            size += 1 + sum(map(len, pending.arguments))
        return size + sum(map(len, self.edges.values()))

    def says_the_same_as(self, other: Summary) -> bool:
        """Whether the two agree but for their traces, which recursion would lengthen for ever."""
        return (
            self._writes_in_doubt() == other._writes_in_doubt()
            and self.returns == other.returns
            and self.edges == other.edges
            and self.pending == other.pending
            and self.exposed == other.exposed
            and self.guesses == other.guesses
            and self.is_never_pure == other.is_never_pure
            and self.fills_statics == other.fills_statics
            and self.is_rough == other.is_rough
        )

    def _writes_in_doubt(self) -> dict[Write, bool]:
        return {write: trace.is_in_doubt for write, trace in self.writes.items()}

    def is_twin_of(self, other: Summary) -> bool:
        """Whether no caller could tell them apart, even by their traces or their order."""
        return self.says_the_same_as(other) and self._layout() == other._layout()

    def _layout(self) -> tuple[list[object], ...]:
        pending = [(question, call.trace) for question, call in self.pending.items()]
        return [*self.nodes()], [*self.edges], [*self.writes.items()], [*pending], [*self.guesses]

    def add_write(self, node: Outside, change: str, trace: Trace) -> None:
        known = self.writes.get((node, change))
        if known is None or trace.rank < known.rank:
            self.writes[node, change] = trace

    @property
    def fills(self) -> list[Write]:
        return [write for write in self.writes if type(write[1]) is not Change]

    def drop_moot_fills(self) -> None:
        """To fill a cache in an object that is changed anyway adds nothing, true or false."""
        for node, change in self.fills:
            mutation = self.writes.get((node, Change.MUTATE))
            if mutation and not mutation.is_in_doubt:
                del self.writes[node, change]

    def add_pending(self, question: Question, pending: Pending) -> None:
        known = self.pending.get(question)
        self.pending[question] = known.joined(pending) if known else pending

    def add_guess(self, parameter: int, distance: int) -> None:
        self.guesses[parameter] = min(distance, self.guesses.get(parameter, distance))

    def add_edge(self, source: Node, name: str, targets: Nodes) -> None:
        known = self.edges.get((source, name))
        self.edges[source, name] = known | targets if known else targets

    def nodes(self) -> Iterator[Node]:
        yield from self.returns
        for (source, _), targets in self.edges.items():
            yield source
            yield from targets
        for node, _ in self.writes:
            yield node
        for question, pending in self.pending.items():
            if isinstance(question, Invocation):
                yield question.delegate
            for argument in pending.arguments:
                yield from argument

    def keep_visible(self, edges: dict[Node, dict[str, Nodes]]) -> None:
        """Takes from a heap the edges that a caller could ever follow."""
        if not edges:
            return
        starts = (node for node in edges if isinstance(node, Outside))
        pending = list(dict.fromkeys((*starts, *self.nodes())))
        seen = set(pending)
        for node in pending:
            for name, targets in edges.get(node, {}).items():
                self.edges[node, name] = targets
                pending += [target for target in targets if target not in seen]
                seen.update(targets)
