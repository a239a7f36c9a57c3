"""Builds calls: of method groups, delegates, local functions and constructors."""

from __future__ import annotations

from collections.abc import Sequence

from purity._base.spans import PackedSpan
from purity._csharp.binding import bound, lookup, origins, overloads, shapes, versions
from purity._csharp.binding.arguments import arrange, as_operands, is_late_bound, join, supply
from purity._csharp.binding.bound import Node
from purity._csharp.binding.by_name import Sought, advised
from purity._csharp.binding.candidates import Candidate, Request
from purity._csharp.binding.context import Context
from purity._csharp.binding.functions import delegate_type
from purity._csharp.binding.groups import MethodGroup
from purity._csharp.binding.operands import Argument, known, type_of, unresolved
from purity._csharp.symbols.members import CONSTRUCTOR, Method
from purity._csharp.symbols.types import NamedType, Type


def instance_group(
    context: Context, receiver: Node, name: str, type_arguments: tuple[Type, ...] = ()
) -> MethodGroup:
    """The methods that `receiver.name` may mean, for a call that the compiler adds."""
    container = type_of(receiver)
    usable = lookup.methods(context.scope, container, name, is_static=False)
    return MethodGroup(
        receiver.span, None, context, name, usable, receiver, container, type_arguments, True
    )


def call_member(context: Context, receiver: Node, name: str, *arguments: Node) -> Node:
    return call(instance_group(context, receiver, name), [Argument(each) for each in arguments])


def call(group: MethodGroup, arguments: Sequence[Argument], *, is_written: bool = False) -> Node:
    context, span = group.context, group.span
    if group.container and shapes.is_unseen(group.container):
        supply(arguments, origins.origin_of(group.receiver) or group.subject)
    if group.local_function is None and is_late_bound(arguments):
        return _unresolved_call(group, arguments)
    selection = group.select(arguments)
    if not selection.candidates:
        context.frame.flaws += group.is_complete
        selection = group.fallback(arguments)
        if not selection.candidates:
            return _unresolved_call(group, arguments)
    candidates = selection.candidates
    for version in versions.older_versions(context, group.methods, candidates):
        older = group.select(arguments, version=version)
        rivals = versions.rivals(candidates, older.candidates)
        if rivals and older.is_extension != selection.is_extension:
            return _unresolved_call(group, arguments)
        candidates = [*candidates, *rivals]
    receiver = group.receiver
    if selection.is_extension and receiver:
        arguments = [Argument(receiver), *arguments]
        receiver = None

    def build(candidate: Candidate, receiver: Node | None, given: Sequence[Argument]) -> Node:
        method = candidate.method
        values = arrange(context, span, candidate, given, receiver)
        type_ = known(method.return_type)
        if group.local_function:
            callee_type = delegate_type(method.parameters, method.return_type)
            callee = bound.Lambda(span, callee_type, group.local_function, False, True)
            return bound.Invoke(span, type_, callee, values)
        if receiver and method.name == "Invoke" and shapes.signature(method.owner):
            return bound.Invoke(span, type_, receiver, values)
        return bound.Call(
            span,
            type_,
            method,
            None if method.is_static else receiver,
            values,
            group.dispatches(method),
            group.qualifier_of(method),
            is_written and not context.body.is_initializer,
        )

    return join(candidates, receiver, arguments, build)


def _unresolved_call(group: MethodGroup, arguments: Sequence[Argument]) -> Node:
    operands = as_operands(arguments)
    node = unresolved(group.span, group.subject, group.receiver, operands, is_call=True)
    sought = Sought(group.container, group.name, group.type_arguments, arguments, group.namesakes)
    return advised(group.context, node, sought)


def invoke(context: Context, span: PackedSpan, callee: Node, arguments: Sequence[Argument]) -> Node:
    """Calls a value: a delegate or a function pointer."""
    signature = shapes.signature(callee.type)
    found = choose(context, (signature,), arguments) if signature else []
    if not found:
        subject = shapes.describe_member(callee.type, "Invoke")
        return unresolved(span, subject, callee, as_operands(arguments), is_call=True)
    values = arrange(context, span, found[0], arguments)
    return bound.Invoke(span, known(found[0].method.return_type), callee, values)


def choose(
    context: Context, methods: tuple[Method, ...], arguments: Sequence[Argument]
) -> list[Candidate]:
    """Resolves among overloads that are all known. The last resort is the only possible one."""
    found = versions.resolve(context, methods, arguments)
    if found:
        return found
    context.frame.flaws += 1
    return overloads.sole(methods, Request(arguments, version=context.version))


def construct(
    context: Context,
    span: PackedSpan,
    type_: Type,
    arguments: Sequence[Argument],
    *,
    is_written: bool = False,
) -> Node:
    """`new T(arguments)`, without any initialiser."""
    is_written = is_written and not context.body.is_initializer
    constructors = lookup.constructors(context.scope, type_) if type(type_) is NamedType else ()
    is_default = not (arguments or shapes.is_unseen(type_)) and (
        type(type_) is not NamedType
        or (type_.is_value_type and all(each.parameters for each in constructors))
    )
    if is_default:
        return bound.New(span, type_, None, (), is_written)

    def build(candidate: Candidate, _: Node | None, given: Sequence[Argument]) -> Node:
        values = arrange(context, span, candidate, given)
        return bound.New(span, type_, candidate.method, values, is_written)

    is_bindable = constructors and not is_late_bound(arguments)
    if candidates := choose(context, constructors, arguments) if is_bindable else []:
        return join(candidates, None, arguments, build)
    subject = f"{shapes.describe(type_) or origins.NAMELESS}.#ctor"
    node = unresolved(span, subject, None, as_operands(arguments), is_call=True, type_=type_)
    return advised(context, node, Sought(type_, CONSTRUCTOR, (), arguments, constructors))


def call_exactly(span: PackedSpan, method: Method, receiver: Node | None, *arguments: Node) -> Node:
    """Calls a method that needs no resolving, with arguments that need no converting."""
    type_ = known(method.return_type)
    return bound.Call(span, type_, method, receiver, arguments, method.is_overridable)
