"""`new` for objects, delegates and arrays, their initialisers, and `with`."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec.structs import replace

from purity._base.spans import PackedSpan
from purity._csharp.binding import bound, calls, conversions, shapes
from purity._csharp.binding.arguments import bind_arguments, positional
from purity._csharp.binding.assignments import assign
from purity._csharp.binding.bound import Node
from purity._csharp.binding.coercion import common_type, convert
from purity._csharp.binding.context import Context
from purity._csharp.binding.conversions import Conversion
from purity._csharp.binding.indexing import element
from purity._csharp.binding.names import member_of
from purity._csharp.binding.operands import (
    Featureless,
    Pending,
    PendingFunction,
    is_unseen,
    known,
    sequence,
    spill_receiver,
    store,
    temporary,
    type_of,
    unresolved,
)
from purity._csharp.binding.shapes import UNKNOWN
from purity._csharp.symbols import core
from purity._csharp.symbols.members import CONSTRUCTOR, Method
from purity._csharp.symbols.types import ArrayType, NamedType, PointerType, Type, array_of
from purity._csharp.syntax import tree


class _TargetTypedNew(Featureless):
    context: Context
    syntax: tree.New

    def complete(self, target: Type) -> Node:
        return convert(_create(self.context, self.syntax, shapes.strip_nullable(target)), target)


def bind_new(context: Context, syntax: tree.New) -> Node:
    if syntax.type is None:
        return _TargetTypedNew(syntax.span, None, context, syntax)
    return _create(context, syntax, context.scope.resolve_type(syntax.type))


def _create(context: Context, syntax: tree.New, type_: Type) -> Node:
    arguments = bind_arguments(context, syntax.arguments)
    if len(arguments) == 1 and shapes.signature(type_):
        return convert(arguments[0].value, type_)
    created = calls.construct(context, syntax.span, type_, arguments, is_written=True)
    if syntax.initializer is None:
        return created
    return _initialized(context, created, syntax.initializer.elements)


def _initialized(context: Context, created: Node, elements: Iterable[tree.Expression]) -> Node:
    target = temporary(created.span, created.type)
    steps = [store(target, created)]
    _initialize(context, target, elements, steps)
    return sequence(steps, target)


def _initialize(
    context: Context, target: Node, elements: Iterable[tree.Expression], steps: list[Node]
) -> None:
    for each in elements:
        if isinstance(each, tree.MemberInitializer):
            place = member_of(context, each.span, target, each.name)
        elif isinstance(each, tree.IndexInitializer):
            place = element(context, each.span, target, bind_arguments(context, each.arguments))
        else:
            items = each.elements if isinstance(each, tree.Initializer) else (each,)
            steps.append(add(context, each.span, target, *map(context.bind, items)))
            continue
        if isinstance(each.value, tree.Initializer):
            inner = spill_receiver(place, steps)
            _initialize(context, inner, each.value.elements, steps)
        elif isinstance(each.value, tree.Ref):
            steps.append(bound.Assign(each.span, place.type, place, context.bind(each.value), True))
        else:
            steps.append(assign(context, place, context.bind(each.value)))


def add(context: Context, span: PackedSpan, collection: Node, *items: Node) -> Node:
    group = calls.instance_group(context, collection, "Add")
    group.span = span
    return calls.call(group, positional(*items))


def bind_with(context: Context, syntax: tree.With) -> Node:
    original = context.value(syntax.operand)
    span, type_ = syntax.span, original.type
    if is_unseen(original):
        subject = shapes.describe_member(type_, "Clone")
        copy: Node = unresolved(span, subject, original, is_call=True, type_=type_)
    elif constructor := _written_copy_constructor(type_):
        copy = bound.New(span, type_, constructor, (original,))
    else:
        copy = bound.Clone(span, type_, original)
    return _initialized(context, copy, syntax.members)


def _written_copy_constructor(type_: Type | None) -> Method | None:
    """A record's copy constructor, if it or any that it chains to is written."""
    if type(type_) is not NamedType or type_.is_value_type:
        return None
    chain = [copy_constructor(each) for each in shapes.lineage(type_) if each.definition.is_record]
    # A compiled constructor does not say whether it was written, so its code is always read.
    is_written = any(each and each.synthesis is None for each in chain)
    return chain[0] if is_written else None


def copy_constructor(record: NamedType) -> Method | None:
    for each in record.members(CONSTRUCTOR):
        if type(each) is Method and [p.type for p in each.parameters] == [record]:
            return each
    return None


class _ArrayInitializer(Pending):
    """`{ a, b }` where an array is declared."""

    elements: list[Node]

    def complete(self, target: Type) -> Node:
        wanted = target.element if type(target) is ArrayType else None
        values = tuple([convert(each, wanted) for each in self.elements])
        return bound.NewArray(self.span, known(target), values)


def bind_initializer(context: Context, syntax: tree.Initializer) -> Node:
    return _ArrayInitializer(syntax.span, None, _cells(context, syntax))


def _cells(context: Context, syntax: tree.Initializer) -> list[Node]:
    cells: list[Node] = []
    for each in syntax.elements:
        if isinstance(each, tree.Initializer):
            cells += _cells(context, each)
        else:
            cells.append(context.bind(each))
    return cells


class StackAllocation(Pending):
    """A span, unless a pointer is wanted."""

    storage: bound.NewArray

    def fit(self, target: Type) -> Conversion | None:
        if type(target) is PointerType:
            return conversions.OTHER
        return conversions.standard(type_of(self), target)

    def complete(self, target: Type) -> Node:
        if type(target) is PointerType:
            return replace(self.storage, type=target)
        return convert(self.storage, target)


def bind_new_array(context: Context, syntax: tree.NewArray) -> Node:
    sizes = tuple(map(context.value, syntax.sizes))
    cells = _cells(context, syntax.initializer) if syntax.initializer else []
    if syntax.element_type:
        wanted = context.scope.resolve_type(syntax.element_type)
    else:
        natural = (each.natural_type() for each in cells if isinstance(each, PendingFunction))
        wanted = common_type(cells) or next(filter(None, natural), UNKNOWN)
    values = tuple([convert(each, wanted) for each in cells])
    if not syntax.is_stackalloc:
        return bound.NewArray(syntax.span, array_of(wanted, syntax.rank), values, sizes)
    span_type = core.well_known(shapes.SPAN, wanted)
    return StackAllocation(
        syntax.span, span_type, bound.NewArray(syntax.span, span_type, values, sizes)
    )
