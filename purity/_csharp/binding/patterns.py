"""Patterns, as the reads, calls and assignments that matching one performs.

Tests of a type or against a constant run no code, so they stay resolved whatever is missing.
"""

from __future__ import annotations

from typing import Final, NamedTuple

from purity._base.spans import PackedSpan
from purity._csharp.binding import bound, calls, indexing, names, shapes
from purity._csharp.binding.arguments import positional
from purity._csharp.binding.assignments import components
from purity._csharp.binding.bound import Local, Node
from purity._csharp.binding.context import Context
from purity._csharp.binding.operands import (
    Argument,
    Undeclared,
    integer,
    known,
    sequence,
    settle,
    spill,
    store,
    test,
    type_of,
)
from purity._csharp.binding.operators import condition
from purity._csharp.symbols import core
from purity._csharp.symbols.members import RefKind
from purity._csharp.symbols.namespaces import Namespace
from purity._csharp.symbols.types import Type
from purity._csharp.syntax import tree

_ITUPLE: Final = "System.Runtime.CompilerServices.ITuple"


class Match(NamedTuple):
    test: Node
    narrowed: Node
    """The subject, as a pattern after `and` sees it."""


def bind_is(context: Context, syntax: tree.Is) -> Node:
    steps: list[Node] = []
    subject = spill(context.value(syntax.operand), steps)
    return sequence(steps, match(context, syntax.pattern, subject).test)


def match(context: Context, pattern: tree.Pattern, subject: Node) -> Match:
    """`subject` must be simple enough to share, or else a conversion of something that is."""
    span = pattern.span
    match pattern:
        case tree.DiscardPattern():
            return Match(bound.Constant(span, core.keyword_type("bool"), True), subject)
        case tree.ConstantPattern():
            return _constant_or_type(context, pattern, subject)
        case tree.TypePattern():
            type_ = pattern.type and context.scope.resolve_type(pattern.type)
            narrowed = _narrow(subject, type_) if type_ else subject
            return Match(
                _all(span, subject, _capture(context, pattern.variable, narrowed)), narrowed
            )
        case tree.RelationalPattern():
            limit = _constant(context.value(pattern.value))
            return Match(test(span, pattern.operator, subject, limit), subject)
        case tree.NotPattern():
            return Match(test(span, "!", match(context, pattern.operand, subject).test), subject)
        case tree.BinaryPattern():
            left = match(context, pattern.left, subject)
            if pattern.operator == "or":
                right = match(context, pattern.right, subject)
                return Match(test(span, "||", left.test, right.test), subject)
            right = match(context, pattern.right, left.narrowed)
            return Match(test(span, "&&", left.test, right.test), right.narrowed)
        case tree.RecursivePattern():
            return _recursive(context, pattern, subject)
        case tree.ListPattern():
            return _list(context, pattern, subject)
    return Match(context.value(pattern), subject)


def _constant_or_type(context: Context, pattern: tree.ConstantPattern, subject: Node) -> Match:
    span, syntax = pattern.span, pattern.value
    found = names.meaning(context, syntax)
    if isinstance(found, Node) and (_is_constant(found) or not isinstance(syntax, tree.Name)):
        return Match(test(span, "==", subject, _constant(settle(found))), subject)
    # A member may share its name with the type that is meant.
    if isinstance(found, Node | names.EventAccess | Namespace):
        found = context.scope.resolve_type(syntax)
    return Match(test(span, "is", subject), _narrow(subject, found))


def _is_constant(node: Node) -> bool:
    return type(node) is bound.Constant or (type(node) is bound.FieldAccess and node.field.is_const)


def _constant(value: Node) -> Node:
    """What a pattern compares with is a constant, even if it could not be resolved."""
    return value if _is_constant(value) else bound.Constant(value.span, value.type)


def _narrow(subject: Node, type_: Type) -> Node:
    return subject if subject.type is type_ else bound.Convert(subject.span, known(type_), subject)


def _capture(context: Context, name: str | None, value: Node) -> list[Node]:
    if name is None:
        return []
    local = context.declare(name, value.type)
    return [store(bound.Variable(value.span, local.type, local), value)]


def _all(span: PackedSpan, subject: Node, steps: list[Node]) -> Node:
    return sequence(steps, test(span, "is", subject))


def _match_part(context: Context, pattern: tree.Pattern, part: Node, steps: list[Node]) -> None:
    shared = spill(part, steps)
    steps.append(match(context, pattern, shared).test)


def _recursive(context: Context, pattern: tree.RecursivePattern, subject: Node) -> Match:
    written = pattern.type and context.scope.resolve_type(pattern.type)
    narrowed = _narrow(subject, written or shapes.strip_nullable(type_of(subject)))
    steps: list[Node] = []
    value = spill(narrowed, steps)
    if pattern.positional is not None:
        parts = _positional_parts(context, value, len(pattern.positional), steps)
        for subpattern, part in zip(pattern.positional, parts, strict=True):
            _match_part(context, subpattern.pattern, part, steps)
    for subpattern in pattern.properties:
        part = value
        for name in subpattern.path:
            holder = _narrow(part, shapes.strip_nullable(type_of(part)))
            part = names.member_of(context, subpattern.span, holder, name)
        _match_part(context, subpattern.pattern, part, steps)
    steps += _capture(context, pattern.variable, value)
    return Match(_all(pattern.span, subject, steps), narrowed)


def _positional_parts(context: Context, value: Node, count: int, steps: list[Node]) -> list[Node]:
    if not _is_read_by_index(context, value, count):
        return components(context, value, count, steps)
    indexed = _narrow(value, core.well_known(_ITUPLE))
    span = value.span
    steps.append(indexing.length(context, span, indexed))
    return [
        indexing.element(context, span, indexed, positional(integer(span, i))) for i in range(count)
    ]


def _is_read_by_index(context: Context, value: Node, count: int) -> bool:
    """Whether a positional pattern uses `ITuple`, which it does where nothing else serves."""
    type_ = type_of(value)
    if shapes.keyword(type_) == "object":
        return True
    if shapes.tuple_elements(type_) or not shapes.constructions(type_, _ITUPLE):
        return False
    outputs = [
        Argument(Undeclared(value.span, None, Local("", None)), None, RefKind.OUT)
        for _ in range(count)
    ]
    deconstructors = calls.instance_group(context, value, "Deconstruct")
    return deconstructors.is_complete and not deconstructors.select(outputs).candidates


def _list(context: Context, pattern: tree.ListPattern, subject: Node) -> Match:
    span = pattern.span
    steps: list[Node] = []
    value = spill(_narrow(subject, shapes.strip_nullable(type_of(subject))), steps)
    steps.append(indexing.length(context, span, value))
    for each in pattern.elements:
        inner, position = each, indexing.INDEX
        if isinstance(each, tree.SlicePattern):
            inner, position = each.pattern or tree.DiscardPattern(span), indexing.RANGE
        if not isinstance(inner, tree.DiscardPattern):
            index = bound.Constant(span, core.well_known(position))
            _match_part(
                context, inner, indexing.element(context, span, value, positional(index)), steps
            )
    steps += _capture(context, pattern.variable, value)
    return Match(_all(span, subject, steps), value)


def guarded(
    context: Context, pattern: tree.Pattern | None, guard: tree.Expression | None, subject: Node
) -> list[Node]:
    """The tests with which an arm or a section of a `switch` starts."""
    tests = [match(context, pattern, subject).test] if pattern else []
    return [*tests, condition(context, guard)] if guard else tests
