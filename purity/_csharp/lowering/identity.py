"""Recognises a branch that works in place only when its source is also its destination.

In `if (ReferenceEquals(this, result)) ScaleInPlace();` the write to `this` is a write to `result`.
Charging it to `result` is as true, and leaves pure the callers that pass a fresh one.
"""

from typing import NamedTuple

from purity._csharp.binding import bound
from purity._csharp.library import layout
from purity._csharp.lowering.context import Context
from purity._csharp.symbols.members import Method


class IdentityTest(NamedTuple):
    arm: int
    """The one that runs when the two are one object."""
    pair: tuple[bound.Local, bound.Local]
    """The source, then the destination, which by convention is declared later."""


def identity_test(context: Context, branch: bound.Branch) -> IdentityTest | None:
    condition, arm = branch.condition, 0
    while type(condition) is bound.Operation and condition.operator == "!":
        condition, arm = condition.operands[0], 1 - arm
    match condition:
        case bound.Call(arguments=operands) if _is_reference_equals(condition.method):
            pass
        case bound.Operation(operator="==" | "!=", operands=operands):
            arm ^= condition.operator == "!="
        case _:
            return None
    pair = [local for each in operands if (local := _object_variable(context, each))]
    if len(pair) != 2:
        return None
    order = (context.member.plan.this, *context.function.parameters, *pair)
    source, destination = sorted(pair, key=order.index)
    return IdentityTest(arm, (source, destination))


def _is_reference_equals(method: Method) -> bool:
    return method.name == "ReferenceEquals" and layout.is_object(method.owner)


def _object_variable(context: Context, node: bound.Node) -> bound.Local | None:
    while type(node) is bound.Convert:
        node = node.operand
    if node.type is None or not node.type.is_reference_type or layout.is_delegate(node.type):
        return None
    if isinstance(node, bound.This):
        return context.member.plan.this
    return node.local if isinstance(node, bound.Variable) else None
