"""Assignment in all its forms: simple, compound, of events, by reference and by deconstruction."""

from __future__ import annotations

from collections.abc import Sequence

from purity._base.language import Version
from purity._base.spans import NOWHERE, PackedSpan, line_of, through
from purity._csharp.binding import bound, calls, names, operators, shapes
from purity._csharp.binding.aggregates import new_tuple, tuple_items
from purity._csharp.binding.bound import Local, Node
from purity._csharp.binding.coercion import cast, convert
from purity._csharp.binding.context import Context
from purity._csharp.binding.operands import (
    Argument,
    Pending,
    Undeclared,
    is_unseen,
    sequence,
    settle,
    spill,
    stabilize,
    store,
    temporary,
    type_of,
    unresolved,
)
from purity._csharp.binding.tuples import PendingTuple
from purity._csharp.symbols import core
from purity._csharp.symbols.members import RefKind
from purity._csharp.symbols.operators import IN_PLACE, checked
from purity._csharp.symbols.types import MissingType, Type
from purity._csharp.syntax import tree


def bind_assignment(context: Context, syntax: tree.Assignment) -> Node:
    span, operator = syntax.span, syntax.operator
    if operator == "=":
        place, value = context.bind(syntax.target), context.bind(syntax.value)
        if isinstance(syntax.value, tree.Ref):
            return bound.Assign(span, place.type, settle(place), value, True)
        return assign(context, place, value, span)
    target = names.meaning(context, syntax.target)
    if isinstance(target, names.EventAccess) and operator in ("+=", "-="):
        return _subscribe(target, operator, context.bind(syntax.value))
    place = settle(names.as_value(context, span, target))
    if operator == "??=":
        return _assign_if_null(context, span, place, context.bind(syntax.value))
    return modify(context, span, operator, place, context.bind(syntax.value))


def assign(context: Context, place: Node, value: Node, written: PackedSpan = NOWHERE) -> Node:
    """Converts a value and stores it. The place may be a tuple, or have no type yet.

    `written` is the span of the assignment, if the source has one.
    """
    if isinstance(place, Pending):
        if type(place) is PendingTuple:
            return _deconstruct(context, place, value)
        value = settle(value)
        place = place.complete(type_of(value))
    if type(place) is bound.Sequence and place.value:
        return sequence(place.steps, assign(context, place.value, value, written))
    if type(place) is bound.Ambiguous:
        steps: list[Node] = []
        value = spill(settle(value), steps)
        choices = tuple(assign(context, rival, value, written) for rival in place.candidates)
        return sequence(steps, bound.Ambiguous(place.span, place.type, choices))
    stored = store(_writable(place), convert(value, place.type))
    stored.span = written if line_of(written) == place.line else through(place.span, written)
    return stored


def _writable(place: Node) -> Node:
    """A constructor assigns a property that has no setter by writing its field."""
    if type(place) is bound.PropertyAccess:
        member = place.property
        if member.setter is None and member.backing_field:
            return bound.FieldAccess(place.span, place.type, place.receiver, member.backing_field)
    return place


def _subscribe(access: names.EventAccess, operator: str, handler: Node) -> Node:
    event = access.event
    accessor = event.adder if operator == "+=" else event.remover
    handler = convert(handler, event.type)
    if accessor is None:
        subject = shapes.describe_member(event.owner, event.name)
        return unresolved(access.span, subject, access.receiver, (handler,), is_call=True)
    is_virtual = accessor.is_overridable and not access.is_base
    return bound.Call(access.span, None, accessor, access.receiver, (handler,), is_virtual)


def _assign_if_null(context: Context, span: PackedSpan, place: Node, value: Node) -> Node:
    steps: list[Node] = []
    place = stabilize(place, steps)
    type_ = (
        place.type
        if shapes.is_nullable(value.type)
        else place.type and shapes.strip_nullable(place.type)
    )
    stored = assign(context, place, value, span)
    return sequence(steps, bound.Coalesce(place.span, type_, place, stored))


def modify(
    context: Context, span: PackedSpan, operator: str, place: Node, operand: Node | None
) -> Node:
    """`place += operand` and the like; without an operand, `++` and `--`."""
    operands = [operand] if operand else []
    if not shapes.keyword(place.type) and (found := _in_place(context, operator, place, operands)):
        return found
    steps: list[Node] = []
    place = place if type(place) is bound.Ambiguous else stabilize(place, steps)
    if operand:
        value = operators.binary(context, span, operator[:-1], place, operand)
    else:
        value = operators.unary(context, span, operator, place)
    return sequence(steps, assign(context, place, value, span))


def _in_place(context: Context, operator: str, place: Node, operands: list[Node]) -> Node | None:
    """The call of an instance operator, which changes its receiver and stores nothing."""
    if is_unseen(place) or (type(place) is bound.PropertyAccess and not place.property.returns_ref):
        return None
    if context.version < Version.SPANS:
        return None
    name, arguments = IN_PLACE[operator], [Argument(each) for each in operands]
    for each in (checked(name), name) if context.is_checked else (name,):
        steps: list[Node] = []
        if calls.instance_group(context, place, each).select(arguments).candidates:
            shared = stabilize(place, steps)
            steps.append(calls.call(calls.instance_group(context, shared, each), arguments))
            return sequence(steps, shared)
    return None


def bind_declaration(context: Context, syntax: tree.DeclarationExpression) -> Node:
    type_ = declared_type(context, syntax.type)
    local = Local("", type_) if syntax.name == "_" else context.declare(syntax.name, type_)
    if type_ is None:
        return Undeclared(syntax.span, None, local)
    return bound.Variable(syntax.span, local.type, local)


def declared_type(context: Context, syntax: tree.Expression) -> Type | None:
    """The type of a variable, or `None` for `var`."""
    type_ = context.scope.resolve_type(syntax)
    return None if type(type_) is MissingType and type_.name == "var" else type_


def _deconstruct(context: Context, places: PendingTuple, value: Node) -> Node:
    steps: list[Node] = []
    stores: list[Node] = []
    result = _distribute(context, places, value, steps, stores)
    return sequence(steps + stores, result)


def _distribute(
    context: Context, place: Node, value: Node, steps: list[Node], stores: list[Node]
) -> Node:
    """Every value is read, in `steps`, before any is stored."""
    if type(place) is not PendingTuple:
        value = convert(value, place.type)
        held = temporary(value.span, value.type)
        steps.append(store(held, value))
        stores.append(assign(context, place, held))
        return held
    count = len(place.elements)
    if type(value) is PendingTuple and len(value.elements) == count:
        parts: Sequence[Node] = value.elements
    else:
        parts = components(context, spill(settle(value), steps), count, steps)
    held_parts = [
        _distribute(context, each, part, steps, stores)
        for each, part in zip(place.elements, parts, strict=True)
    ]
    return new_tuple(place.span, core.tuple_of([*map(type_of, held_parts)]), held_parts)


def components(context: Context, value: Node, count: int, steps: list[Node]) -> list[Node]:
    """The parts of a tuple, or what `Deconstruct` gives, once `steps` have run."""
    plain = shapes.strip_nullable(type_of(value))
    if len(shapes.tuple_elements(plain)) == count:
        return tuple_items(spill(cast(value, plain), steps))
    outputs = [Local("", None) for _ in range(count)]
    arguments = [
        Argument(Undeclared(value.span, None, each), None, RefKind.OUT) for each in outputs
    ]
    steps.append(calls.call(calls.instance_group(context, value, "Deconstruct"), arguments))
    return [bound.Variable(value.span, each.type, each) for each in outputs]
