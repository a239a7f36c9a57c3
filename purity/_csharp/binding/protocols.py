"""The protocols that the compiler follows by name: enumerating, awaiting and disposing."""

from __future__ import annotations

from typing import Final, NamedTuple

from purity._base.spans import PackedSpan
from purity._csharp.binding import bound, calls, shapes
from purity._csharp.binding.bound import Node
from purity._csharp.binding.context import Context
from purity._csharp.binding.names import member_of
from purity._csharp.binding.operands import (
    is_unseen,
    known,
    sequence,
    spill,
    store,
    temporary,
    type_of,
    unresolved,
)
from purity._csharp.symbols import core
from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.types import ArrayType, NamedType, Type

_ASYNC_ENUMERABLE: Final = "System.Collections.Generic.IAsyncEnumerable`1"


class Enumeration(NamedTuple):
    """The pieces of a loop over a collection."""

    setup: tuple[Node, ...]
    advance: Node | None
    current: Node
    cleanup: Node | None = None

    def loop(self, span: PackedSpan, *body: Node) -> Node:
        parts = (self.advance, *body) if self.advance else body
        loop: Node = bound.Loop(span, None, parts)
        if self.cleanup:
            loop = bound.Try(span, None, loop, (self.cleanup,), False)
        return bound.Sequence(span, None, (*self.setup, loop))


def enumerate_over(
    context: Context, collection: Node, *, is_await: bool = False, by_reference: bool = False
) -> Enumeration:
    span = collection.span
    if shapes.is_nullable(collection.type):
        collection = bound.Convert(span, shapes.strip_nullable(type_of(collection)), collection)
    steps: list[Node] = []
    collection = spill(collection, steps)
    container = type_of(collection)
    if type(container) is ArrayType:
        return Enumeration(
            (*steps,), None, bound.Enumerate(span, known(container.element), collection)
        )
    if inline := shapes.inline_array_element(container):
        return Enumeration((*steps,), None, bound.Element(span, inline, collection))
    start = _get_enumerator(context, collection, is_await)
    enumerator = temporary(span, start.type)
    if type(start) is bound.Unresolved:
        steps.append(store(enumerator, start))
        subject = shapes.describe_member(None, "Current")
        unseen = unresolved(span, subject, enumerator, type_=_element_by_name(container))
        return Enumeration((*steps,), None, unseen)
    current = member_of(context, span, enumerator, "Current")
    if not (by_reference or _is_scanned(start, container)):
        return Enumeration((*steps,), None, bound.Enumerate(span, current.type, collection))
    advance = calls.call_member(context, enumerator, "MoveNextAsync" if is_await else "MoveNext")
    is_scanned = type(start.type) is NamedType and start.type.definition.is_source
    return Enumeration(
        (*steps, store(enumerator, start)),
        await_value(context, advance) if is_await else advance,
        current,
        dispose(context, enumerator, is_await, if_able=True) if is_scanned else None,
    )


def _get_enumerator(context: Context, collection: Node, is_await: bool) -> Node:
    name = "GetAsyncEnumerator" if is_await else "GetEnumerator"
    group = calls.instance_group(context, collection, name)
    group.is_qualified = False
    if len(group.select(()).candidates) != 1:
        container = type_of(collection)
        interfaces = (
            [_ASYNC_ENUMERABLE]
            if is_await
            else [shapes.ENUMERABLE, "System.Collections.IEnumerable"]
        )
        found = [
            each for interface in interfaces for each in shapes.constructions(container, interface)
        ]
        if found and not shapes.unseen_base(container):
            group.methods = tuple(each for each in found[0].members(name) if type(each) is Method)
        group.is_qualified = not found
    return calls.call(group, ())


def _is_scanned(start: Node, container: Type) -> bool:
    """Whether the enumerator comes from scanned code, as far as the static type tells."""
    if type(start) is not bound.Call or start.method.owner.definition.is_source:
        return True
    if type(container) is not NamedType or container.definition.is_interface:
        return False
    return container.definition.is_source and start.method.owner.definition.is_interface


def _element_by_name(container: Type) -> Type | None:
    found = shapes.constructions(container, shapes.ENUMERABLE)
    return found[0].arguments[0] if found else None


def await_value(context: Context, operand: Node) -> Node:
    span = operand.span
    start = calls.call_member(context, operand, "GetAwaiter")
    if is_unseen(start):
        return start
    awaiter = temporary(span, start.type)
    result = calls.call_member(context, awaiter, "GetResult")
    if type(start) is bound.Call and start.receiver and not start.method.owner.definition.is_source:
        return bound.Await(span, result.type, operand)
    continuation = bound.Constant(span, core.well_known("System.Action"))
    steps = [
        store(awaiter, start),
        member_of(context, span, awaiter, "IsCompleted"),
        calls.call_member(context, awaiter, "OnCompleted", continuation),
    ]
    return sequence(steps, result)


def dispose(
    context: Context, resource: Node, is_await: bool, *, if_able: bool = False
) -> Node | None:
    """The call that ends a `using`. With `if_able`, none for a type that is not disposable."""
    span = resource.span
    if resource.type is None and type(resource) is bound.Constant:
        return None
    if shapes.is_nullable(resource.type):
        resource = bound.Convert(span, shapes.strip_nullable(type_of(resource)), resource)
    type_ = type_of(resource)
    name = "DisposeAsync" if is_await else "Dispose"
    interface = core.well_known("System.IAsyncDisposable" if is_await else "System.IDisposable")
    is_disposable = interface in shapes.constructions(type_, interface.definition.full_name)
    group = calls.instance_group(context, resource, name)
    group.is_qualified = False
    has_method = bool(group.select(()).candidates)
    if is_disposable and (not has_method or _implements_explicitly(type_, interface)):
        group.methods = tuple(each for each in interface.members(name) if type(each) is Method)
    elif if_able and not is_disposable:
        is_by_name = is_await or (type(type_) is NamedType and type_.definition.is_ref)
        if not (has_method and (is_by_name or shapes.missing_ancestors(type_))):
            return None
    found = calls.call(group, ())
    return await_value(context, found) if is_await else found


@remembered
def _implements_explicitly(type_: Type, interface: NamedType) -> bool:
    return any(
        member.explicit_interface == interface
        for each in shapes.lineage(type_)
        if each.definition.is_source
        for member in each.definition.all_members
    )
