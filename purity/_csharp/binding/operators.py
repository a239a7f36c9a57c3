"""Unary and binary operators: which method one calls, or else the type that it yields."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import Final

from purity._base.spans import PackedSpan
from purity._csharp.binding import bound, lookup, predefined, shapes, versions
from purity._csharp.binding.aggregates import tuple_items
from purity._csharp.binding.arguments import arrange, join, positional
from purity._csharp.binding.bound import Node
from purity._csharp.binding.by_name import Sought, advised
from purity._csharp.binding.candidates import Candidate
from purity._csharp.binding.coercion import cast, classify, convert
from purity._csharp.binding.context import Context
from purity._csharp.binding.conversions import IDENTITY
from purity._csharp.binding.operands import (
    Argument,
    Default,
    Null,
    Pending,
    is_unseen,
    known,
    sequence,
    settle,
    spill,
    test,
    type_of,
    unresolved,
)
from purity._csharp.binding.shapes import strip_nullable
from purity._csharp.binding.strings import concatenate
from purity._csharp.binding.tuples import PendingTuple
from purity._csharp.symbols import core, operators
from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.member_sets import member_set
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.types import NamedType, Type, TypeKind, TypeParameter
from purity._csharp.syntax import tree

_EQUALITY: Final = ("==", "!=")


def binary(context: Context, span: PackedSpan, operator: str, left: Node, right: Node) -> Node:
    """Any binary operator but `&&`, `||` and `??`."""
    if shapes.keyword(left.type) in shapes.NUMBERS and shapes.keyword(right.type) in shapes.NUMBERS:
        return predefined.arithmetic(span, operator, left, right)
    name = operators.BINARY[operator]
    is_null_test = operator in _EQUALITY and Null in (type(left), type(right))
    if is_null_test and not _has_class_operand(left, right):
        return test(span, operator, settle(left), settle(right))
    if found := user_defined(context, span, name, (left, right)):
        return found
    if operator == "+" and "string" in (shapes.keyword(left.type), shapes.keyword(right.type)):
        return concatenate(span, left, right)
    if not is_null_test and (obscure := _obscure_operand(left, right)):
        type_ = core.keyword_type("bool") if operator in predefined.COMPARISONS else None
        subject = shapes.describe_member(obscure.type, name)
        node = unresolved(span, subject, None, (left, right), is_call=True, type_=type_)
        return advised(context, node, Sought(obscure.type, name))
    if operator in _EQUALITY and (found := _compare_tuples(context, span, operator, left, right)):
        return found
    return (
        predefined.binary(span, operator, left, right)
        or extension(context, span, name, (left, right))
        or _no_operator(context, span, name, (left, right))
    )


def _has_class_operand(*operands: Node) -> bool:
    """Whether comparing with `null` could call an operator."""
    return any(
        each.type and not shapes.is_nullable(each.type) and not is_unseen(each) for each in operands
    )


def _obscure_operand(*operands: Node) -> Node | None:
    """One whose type may have operators that cannot be seen."""
    for each in operands:
        if is_unseen(each) or (each.type and _inherits_operators(each.type)):
            return each
    return None


def _inherits_operators(type_: Type) -> bool:
    return not shapes.is_kind(type_, TypeKind.INTERFACE) and shapes.unseen_base(type_) is not None


def _no_operator(context: Context, span: PackedSpan, name: str, operands: Sequence[Node]) -> Node:
    context.frame.flaws += 1
    subject = shapes.describe_member(operands[0].type, name)
    node = unresolved(span, subject, None, operands, is_call=True)
    return advised(context, node, Sought(operands[0].type, name))


def _compare_tuples(
    context: Context, span: PackedSpan, operator: str, left: Node, right: Node
) -> Node | None:
    if type(left) is Default or type(right) is Default:
        left, right = predefined.typed(left, right), predefined.typed(right, left)
    steps: list[Node] = []
    sides = [_tuple_operands(each, steps) for each in (left, right)]
    if not sides[0] or len(sides[0]) != len(sides[1]):
        return None
    pairs = [binary(context, span, operator, *pair) for pair in zip(*sides, strict=True)]
    return sequence(steps, test(span, "&&" if operator == "==" else "||", *pairs))


def _tuple_operands(value: Node, steps: list[Node]) -> list[Node]:
    if isinstance(value, PendingTuple):
        return list(value.elements)
    plain = strip_nullable(type_of(value))
    if not shapes.tuple_elements(plain):
        return []
    return tuple_items(spill(cast(value, plain), steps))


def unary(context: Context, span: PackedSpan, operator: str, operand: Node) -> Node:
    """`+`, `-`, `!`, `~`, and the new value of `++` or `--`."""
    operand, name = settle(operand), operators.UNARY[operator]
    if operator == "!" and operand.type is core.keyword_type("bool"):
        return test(span, operator, operand)
    if found := user_defined(context, span, name, (operand,)):
        return found
    if is_unseen(operand):
        if operator == "!":
            return test(span, operator, truth(context, operand))
        subject = shapes.describe_member(operand.type, name)
        return unresolved(span, subject, None, (operand,), is_call=True)
    return (
        predefined.unary(span, operator, operand)
        or extension(context, span, name, (operand,))
        or _no_operator(context, span, name, (operand,))
    )


def condition(context: Context, syntax: tree.Expression) -> Node:
    return truth(context, context.bind(syntax))


def truth(context: Context, value: Node, name: str = "op_True") -> Node:
    """A value as a condition."""
    boolean = core.keyword_type("bool")
    if value.type is boolean and not isinstance(value, Pending):
        return value
    if classify(value, boolean):
        return convert(value, boolean)
    value = settle(value)
    operands = (value,)
    return (
        user_defined(context, value.span, name, operands)
        or extension(context, value.span, name, operands)
        or _no_operator(context, value.span, name, operands)
    )


def logical(context: Context, span: PackedSpan, operator: str, left: Node, right: Node) -> Node:
    """`&&` and `||`."""
    boolean = core.keyword_type("bool")
    if left.type is not boolean and not is_unseen(left):
        steps: list[Node] = []
        shared = spill(settle(left), steps)
        name = operators.BINARY[operator[0]]
        if combined := user_defined(context, span, name, (shared, right)):
            decider = "op_False" if operator == "&&" else "op_True"
            decided = user_defined(context, span, decider, (shared,)) or truth(context, shared)
            return sequence(steps, bound.Branch(span, combined.type, decided, (shared, combined)))
        left = sequence(steps, shared)
    return test(span, operator, truth(context, left), truth(context, right))


def user_defined(
    context: Context, span: PackedSpan, name: str, operands: Sequence[Node]
) -> Node | None:
    """The call of an operator that an operand's type declares."""
    for each in (operators.checked(name), name) if context.is_checked else (name,):
        declared: tuple[tuple[Method, ...], ...] = ()
        for operand in operands:
            if operand.type and not shapes.keyword(operand.type):
                plain = strip_nullable(operand.type)
                if methods := _declared(plain, id(plain), each):
                    declared += (methods,)
        if declared and (found := _call(context, span, _distinct(declared), operands)):
            return found
    return None


@remembered
def _distinct(declared: tuple[tuple[Method, ...], ...]) -> tuple[Method, ...]:
    methods = reversed([*chain.from_iterable(declared)])
    return member_set({(method.definition, method.owner): method for method in methods}.values())


def extension(
    context: Context, span: PackedSpan, name: str, operands: Sequence[Node]
) -> Node | None:
    for methods in lookup.extensions_of_kind(context.scope, name, Method, has_receiver=False):
        if found := _call(context, span, methods, operands):
            return found
    return None


@remembered
def _declared(type_: Type, _identity: int, name: str) -> tuple[Method, ...]:
    if shapes.keyword(type_) or shapes.signature(type_):
        return ()
    if type(type_) is NamedType and (base := type_.base_type) and not type_.members(name):
        return _declared(base, id(base), name)
    sees_interfaces = type(type_) is TypeParameter or shapes.is_kind(type_, TypeKind.INTERFACE)
    return member_set(
        member
        for owner in shapes.lineage(type_)
        if sees_interfaces or not owner.definition.is_interface
        for member in owner.members(name)
        if type(member) is Method and member.is_static
        if type(type_) is TypeParameter or not member.is_overridable
    )


def _call(
    context: Context, span: PackedSpan, methods: tuple[Method, ...], operands: Sequence[Node]
) -> Node | None:
    arguments = positional(*operands)
    candidates = versions.resolve(context, methods, arguments)
    is_lifted = not candidates and any(shapes.is_nullable(each.type) for each in operands)
    if is_lifted:
        arguments = positional(*map(_unwrapped, operands))
        candidates = versions.resolve(context, methods, arguments)
    if not candidates or not all(_is_sure(each, operands) for each in candidates):
        return None
    qualifier = next((each.type for each in operands if type(each.type) is TypeParameter), None)

    def build(candidate: Candidate, _: Node | None, given: Sequence[Argument]) -> Node:
        method = candidate.method
        values = arrange(context, span, candidate, given)
        is_virtual = method.is_overridable
        type_ = known(method.return_type)
        return bound.Call(
            span, type_, method, None, values, is_virtual, qualifier if is_virtual else None
        )

    found = join(candidates, None, arguments, build)
    if is_lifted and found.type and shapes.keyword(found.type) != "bool":
        return bound.Convert(span, shapes.lift(found.type), found)
    return found


def _is_sure(candidate: Candidate, operands: Sequence[Node]) -> bool:
    """An operand of a missing type may bring operators of its own, unless this one names it."""
    pairs = zip(operands, candidate.conversions, strict=True)
    return all(conversion is IDENTITY for operand, conversion in pairs if is_unseen(operand))


def _unwrapped(operand: Node) -> Node:
    if not shapes.is_nullable(operand.type):
        return operand
    return bound.Convert(operand.span, strip_nullable(type_of(operand)), settle(operand))
