"""Element access: arrays, pointers, indexers, and the patterns behind indices and ranges."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from purity._base.spans import PackedSpan
from purity._csharp.binding import bound, calls, lookup, overloads, shapes, versions
from purity._csharp.binding.arguments import (
    arrange,
    as_operands,
    bind_arguments,
    is_late_bound,
    join,
    positional,
)
from purity._csharp.binding.bound import Node
from purity._csharp.binding.by_name import Sought, advised
from purity._csharp.binding.candidates import Candidate, Request
from purity._csharp.binding.coercion import classify, convert
from purity._csharp.binding.context import Context
from purity._csharp.binding.names import member_of
from purity._csharp.binding.operands import (
    Argument,
    integer,
    known,
    sequence,
    settle,
    spill,
    spill_receiver,
    type_of,
    unresolved,
)
from purity._csharp.symbols import core
from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.member_sets import member_set
from purity._csharp.symbols.members import INDEXER, Member, Method, Property
from purity._csharp.symbols.types import ArrayType, PointerType, Type
from purity._csharp.syntax import tree

INDEX: Final = "System.Index"
RANGE: Final = "System.Range"


def bind_element_access(context: Context, syntax: tree.ElementAccess) -> Node:
    receiver = context.value(syntax.receiver)
    arguments = bind_arguments(context, syntax.arguments)
    is_base = type(syntax.receiver) is tree.Base
    return element(context, syntax.span, receiver, arguments, is_base=is_base)


def bind_range(context: Context, syntax: tree.Range) -> Node:
    ends = tuple(_position(context.bind(each)) for each in (syntax.start, syntax.end) if each)
    return bound.Operation(syntax.span, core.well_known(RANGE), "..", ends)


def from_end(span: PackedSpan, distance: Node) -> Node:
    return bound.Operation(span, core.well_known(INDEX), "^", (_position(distance),))


def _position(value: Node) -> Node:
    """An array index, which may be of any integer type."""
    if shapes.keyword(value.type) or shapes.full_name(value.type) in (INDEX, RANGE):
        return settle(value)
    targets = (core.keyword_type("int"), core.keyword_type("long"), core.well_known(INDEX))
    return convert(value, next((each for each in targets if classify(value, each)), None))


def element(
    context: Context,
    span: PackedSpan,
    receiver: Node,
    arguments: Sequence[Argument],
    *,
    is_base: bool = False,
) -> Node:
    container = type_of(receiver)
    if type(container) is ArrayType or type(container) is PointerType:
        return _cell(span, receiver, container.element, arguments, container)
    if inline := shapes.inline_array_element(container):
        return _cell(span, receiver, inline, arguments, core.well_known(shapes.SPAN, inline))
    is_dynamic = is_late_bound(arguments)
    members = () if is_dynamic else lookup.find(context.scope, container, INDEXER)
    stand_ins, indexers = _stand_ins(members)
    request = Request(arguments, version=context.version)
    candidates = versions.resolve(context, stand_ins, arguments)
    if not candidates:
        if len(arguments) == 1 and (
            found := _by_pattern(context, span, receiver, arguments[0].value)
        ):
            return found
        if not (shapes.is_unseen(container) or shapes.unseen_base(container) or is_dynamic):
            context.frame.flaws += 1
            candidates = overloads.sole(stand_ins, request)
    if not candidates:
        subject = shapes.describe_member(container, "Item")
        node = unresolved(span, subject, receiver, as_operands(arguments))
        return advised(context, node, Sought(container, "Item", (), arguments))

    def build(candidate: Candidate, receiver: Node | None, given: Sequence[Argument]) -> Node:
        indexer = indexers[candidate.method]
        values = arrange(context, span, candidate, given)
        is_virtual = indexer.is_overridable and not is_base
        return bound.PropertyAccess(
            span, known(indexer.type), receiver, indexer, values, is_virtual
        )

    return join(candidates, receiver, arguments, build)


@remembered
def _stand_ins(members: tuple[Member, ...]) -> tuple[tuple[Method, ...], dict[Method, Property]]:
    indexers = {_as_method(member): member for member in members if type(member) is Property}
    return member_set(indexers), indexers


@remembered
def _as_method(indexer: Property) -> Method:
    """A stand-in that overload resolution can work with."""
    original = _as_method(indexer.original) if indexer.original else None
    introducer = indexer
    while introducer.is_override and introducer.overridden:
        introducer = introducer.overridden
    return Method(
        name=INDEXER,
        owner=introducer.owner,
        parameters=indexer.parameters,
        attributes=indexer.attributes,
        original=original,
    )


def _cell(
    span: PackedSpan,
    container: Node,
    type_: Type | None,
    arguments: Sequence[Argument],
    slice_type: Type,
) -> Node:
    indices = tuple([_position(each.value) for each in arguments])
    cell = bound.Element(span, known(type_), container, indices)
    if not (indices and shapes.full_name(indices[0].type) == RANGE):
        return cell
    if type(slice_type) is ArrayType:
        return bound.NewArray(span, slice_type, (cell,))
    return bound.Convert(span, slice_type, bound.AddressOf(span, cell.type, cell))


def _by_pattern(context: Context, span: PackedSpan, receiver: Node, position: Node) -> Node | None:
    """Indexes a type that has a length and either an `int` indexer or a `Slice`."""
    kind = shapes.full_name(position.type)
    if kind not in (INDEX, RANGE) or not length_name(context, type_of(receiver)):
        return None
    steps: list[Node] = []
    receiver = spill_receiver(receiver, steps)
    operands = (length(context, span, receiver), settle(position))
    offset = spill(bound.Operation(span, core.keyword_type("int"), "-", operands), steps)
    if kind == INDEX:
        found = element(context, span, receiver, positional(offset))
    else:
        name = "Substring" if shapes.keyword(receiver.type) == "string" else "Slice"
        found = calls.call_member(context, receiver, name, offset, integer(span))
    return sequence(steps, found)


def length_name(context: Context, type_: Type) -> str | None:
    for name in ("Length", "Count"):
        members = lookup.find(context.scope, type_, name)
        if members and type(members[0]) is Property and shapes.keyword(members[0].type) == "int":
            return name
    return None


def length(context: Context, span: PackedSpan, collection: Node) -> Node:
    name = length_name(context, type_of(collection)) or "Length"
    return member_of(context, span, collection, name)
