"""Expressions that choose: `?:`, `??`, `?.` and `switch`."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from purity._base.spans import PackedSpan
from purity._csharp.binding import bound, conversions, patterns, shapes
from purity._csharp.binding.bound import Local, Node
from purity._csharp.binding.coercion import classify, common_type, convert
from purity._csharp.binding.context import Context
from purity._csharp.binding.conversions import Conversion
from purity._csharp.binding.operands import (
    Pending,
    is_simple,
    known,
    sequence,
    settle,
    spill,
    spill_receiver,
    test,
    type_of,
)
from purity._csharp.binding.operators import condition
from purity._csharp.symbols.members import RefKind
from purity._csharp.symbols.types import Type
from purity._csharp.syntax import tree


class _Choice(Pending):
    """A conditional or a switch whose arms have no type in common."""

    arms: Sequence[Node]
    build: Callable[[Type | None, list[Node]], Node]

    def fit(self, target: Type) -> Conversion | None:
        return conversions.combine(
            (classify(each, target) for each in self.arms), conversions.OTHER
        )

    def complete(self, target: Type) -> Node:
        return self.build(known(target), [convert(each, target) for each in self.arms])


def _choose(
    span: PackedSpan, arms: Sequence[Node], build: Callable[[Type | None, list[Node]], Node]
) -> Node:
    choice = _Choice(span, None, arms, build)
    type_ = common_type(arms)
    if type_ is None or not all(classify(each, type_) for each in arms):
        return choice
    # An arm of unknown type says nothing of what another, such as `new()`, is to become.
    is_open = known(type_) is None and any(isinstance(each, Pending) for each in arms)
    return choice if is_open else choice.complete(type_)


def bind_conditional(context: Context, syntax: tree.Conditional) -> Node:
    decider = condition(context, syntax.condition)
    arms = [context.bind(syntax.when_true), context.bind(syntax.when_false)]
    if any(type(each) is bound.AddressOf for each in arms):
        # The branch yields an address, so the place is what that points to.
        type_ = common_type(arms)
        chosen = bound.Branch(syntax.span, known(type_), decider, tuple(map(settle, arms)))
        return _referent(chosen)
    return _choose(
        syntax.span, arms, lambda type_, done: bound.Branch(syntax.span, type_, decider, (*done,))
    )


def _referent(address: Node) -> Node:
    alias = bound.Variable(address.span, address.type, Local("", address.type, RefKind.REF))
    return sequence([bound.Assign(address.span, address.type, alias, address, True)], alias)


def bind_switch_expression(context: Context, syntax: tree.SwitchExpression) -> Node:
    steps: list[Node] = []
    subject = spill(context.value(syntax.subject), steps)
    tests, values = [], []
    for arm in syntax.arms:
        inner = context.nested()
        tests.append(patterns.guarded(inner, arm.pattern, arm.guard, subject))
        values.append(inner.bind(arm.value))

    def build(type_: Type | None, done: list[Node]) -> Node:
        arms = tuple(map(sequence, tests, done))
        return sequence(steps, bound.Branch(syntax.span, type_, subject, arms))

    return _choose(syntax.span, values, build)


def coalesce(span: PackedSpan, left: Node, right: Node) -> Node:
    left = settle(left)
    if left.type is None:
        right = settle(right)
        return bound.Coalesce(
            span, right.type if type(left) is bound.Constant else None, left, right
        )
    for type_ in (shapes.strip_nullable(left.type), left.type):
        if classify(right, type_):
            return bound.Coalesce(span, type_, left, convert(right, type_))
    right = settle(right)
    if shapes.is_nullable(left.type):
        left = bound.Convert(span, shapes.strip_nullable(left.type), left)
    return bound.Coalesce(span, right.type, convert(left, right.type), right)


def bind_conditional_access(context: Context, syntax: tree.ConditionalAccess) -> Node:
    span = syntax.span
    steps: list[Node] = []
    receiver = spill_receiver(context.value(syntax.receiver), steps)
    if not is_simple(receiver):
        receiver = spill(receiver, steps)
    present = receiver
    if shapes.is_nullable(receiver.type):
        present = bound.Convert(span, shapes.strip_nullable(type_of(receiver)), receiver)
    # Not a nested context: what the access declares stays in scope after it.
    access = replace(context, placeholder=present).value(syntax.access)
    type_ = access.type and shapes.lift(access.type)
    decider = test(span, "!=", receiver, bound.Constant(span, None))
    return sequence(steps, bound.Branch(span, type_, decider, (access,)))
