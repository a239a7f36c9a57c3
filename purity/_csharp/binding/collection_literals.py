"""Collection expressions, and the collections that `params` builds."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from purity._base.spans import PackedSpan
from purity._csharp.binding import bound, calls, conversions, indexing, lookup, shapes
from purity._csharp.binding.arguments import positional
from purity._csharp.binding.betterness import compare_collections, compare_conversions, dominance
from purity._csharp.binding.bound import Node
from purity._csharp.binding.coercion import classify, convert
from purity._csharp.binding.context import Context
from purity._csharp.binding.conversions import Conversion
from purity._csharp.binding.creation import add
from purity._csharp.binding.groups import MethodGroup
from purity._csharp.binding.operands import (
    Pending,
    known,
    sequence,
    spill,
    store,
    temporary,
    type_of,
    unresolved,
)
from purity._csharp.binding.protocols import enumerate_over
from purity._csharp.symbols import core
from purity._csharp.symbols.members import CONSTRUCTOR, Method
from purity._csharp.symbols.types import (
    ArrayType,
    NamedType,
    Type,
    TypeKind,
    TypeParameter,
    find_attribute,
)
from purity._csharp.syntax import tree


class _Collection(Pending):
    context: Context
    elements: list[Node]
    """A spread stands for any one of its elements."""

    def parts(self, target: Type) -> Iterable[tuple[Node, Type]] | None:
        wanted = shapes.collection_element(target)
        return [(each, wanted) for each in self.elements] if wanted else []

    def fit(self, target: Type) -> Conversion | None:
        wanted = shapes.collection_element(target)
        if wanted is None or not _is_constructible(shapes.strip_nullable(target)):
            return conversions.DOUBTFUL if shapes.missing_ancestors(target) else None
        fits = (classify(each, wanted) for each in self.elements)
        return conversions.combine(fits, conversions.OTHER)

    def preference(self, first: Type, second: Type) -> int | None:
        one, other = shapes.collection_element(first), shapes.collection_element(second)
        if one is None or other is None or conversions.identical(one, other):
            return compare_collections(first, second)
        return dominance(self._compare(each, one, other) for each in self.elements)

    @staticmethod
    def _compare(value: Node, first: Type, second: Type) -> int | None:
        to_first, to_second = classify(value, first), classify(value, second)
        if to_first is None or to_second is None:
            return None
        return compare_conversions(value, first, to_first, second, to_second)

    def complete(self, target: Type) -> Node:
        plain = shapes.strip_nullable(target)
        return convert(build_collection(self.context, self.span, plain, self.elements), target)


def bind_collection(context: Context, syntax: tree.Collection) -> Node:
    elements = [
        _spread(context, each) if isinstance(each, tree.Spread) else context.bind(each)
        for each in syntax.elements
    ]
    return _Collection(syntax.span, None, context, elements)


def _spread(context: Context, syntax: tree.Spread) -> Node:
    steps: list[Node] = []
    collection = context.value(syntax.operand)
    if _may_count_in_scanned_code(context, type_of(collection)):
        collection = spill(collection, steps)
        steps.append(indexing.length(context, syntax.span, collection))
    enumeration = enumerate_over(context, collection)
    if enumeration.advance is None:
        return sequence([*steps, *enumeration.setup], enumeration.current)
    item = temporary(syntax.span, enumeration.current.type)
    return sequence([*steps, enumeration.loop(syntax.span, store(item, enumeration.current))], item)


def _may_count_in_scanned_code(context: Context, type_: Type) -> bool:
    """The compiler sizes the result by the `Length` or `Count` of each spread that has one."""
    owners = shapes.lineage(type_)[:1]
    is_open = any(owner.definition.is_source or owner.definition.is_interface for owner in owners)
    return (is_open or type(type_) is TypeParameter) and bool(indexing.length_name(context, type_))


def _is_storage(type_: Type) -> bool:
    """Whether the compiler itself chooses what holds the elements."""
    return (
        type(type_) is ArrayType
        or shapes.span_element(type_) is not None
        or shapes.full_name(type_) in shapes.ARRAY_INTERFACES
    )


def _is_constructible(type_: Type) -> bool:
    if _is_storage(type_) or shapes.has_attribute(type_, shapes.COLLECTION_BUILDER):
        return True
    if type(type_) is not NamedType or type_.definition.kind is TypeKind.STRUCT:
        return True
    return not type_.definition.is_abstract and any(
        type(each) is Method and all(p.is_optional or p.is_params for p in each.parameters)
        for each in type_.members(CONSTRUCTOR)
    )


def build_collection(
    context: Context, span: PackedSpan, type_: Type, elements: Sequence[Node]
) -> Node:
    wanted = shapes.collection_element(type_)
    if shapes.is_unseen(type_) or wanted is None:
        subject = shapes.describe_member(type_, "Add")
        return unresolved(span, subject, None, elements, is_call=True, type_=type_)
    if _is_storage(type_):
        return bound.NewArray(span, type_, tuple([convert(each, wanted) for each in elements]))
    if factory := _factory(context, span, type_):
        span_type = core.well_known(shapes.READ_ONLY_SPAN, wanted)
        items = bound.NewArray(span, span_type, tuple([convert(each, wanted) for each in elements]))
        return convert(calls.call(factory, positional(items)), type_)
    target = temporary(span, known(type_))
    steps = [store(target, calls.construct(context, span, type_, ()))]
    steps += [add(context, span, target, each) for each in elements]
    return sequence(steps, target)


def _factory(context: Context, span: PackedSpan, type_: Type) -> MethodGroup | None:
    """The methods that a `CollectionBuilder` attribute names."""
    if type(type_) is not NamedType:
        return None
    attribute = find_attribute(type_.definition.attributes, shapes.COLLECTION_BUILDER)
    match attribute and attribute.arguments:
        case (NamedType() as builder, str(name)):
            methods = lookup.methods(context.scope, builder, name)
            return MethodGroup(span, None, context, name, methods, None, builder, type_.arguments)
        case None:
            return None
    return MethodGroup(span, None, context, "Create", (), None, type_)
