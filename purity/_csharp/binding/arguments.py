"""Turns the arguments as written into one node for each parameter of the chosen method."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Final

from msgspec.structs import replace

from purity._base.spans import PackedSpan
from purity._base.vocabulary import Cause
from purity._csharp.binding import bound, origins, shapes
from purity._csharp.binding.bound import Node
from purity._csharp.binding.candidates import HANDLER, Candidate
from purity._csharp.binding.coercion import convert
from purity._csharp.binding.context import Context
from purity._csharp.binding.operands import (
    Argument,
    Pending,
    Undeclared,
    is_simple,
    known,
    sequence,
    spill_receiver,
    stabilize,
    store,
    temporary,
    type_of,
)
from purity._csharp.binding.strings import Interpolated
from purity._csharp.binding.walk import children
from purity._csharp.symbols.members import Method, Parameter, RefKind
from purity._csharp.symbols.types import ArrayType, DynamicType, Type, find_attribute
from purity._csharp.syntax import tree

_HANDLER_ARGUMENT: Final = (
    "System.Runtime.CompilerServices.InterpolatedStringHandlerArgumentAttribute"
)
_BY_VALUE: Final = (RefKind.VALUE, RefKind.IN)
_REF_KINDS: Final = {None: RefKind.VALUE, "ref": RefKind.REF, "out": RefKind.OUT, "in": RefKind.IN}


def bind_arguments(context: Context, syntax: Iterable[tree.Argument]) -> list[Argument]:
    return [
        Argument(context.bind(each.value), each.name, _REF_KINDS[each.modifier]) for each in syntax
    ]


def positional(*values: Node) -> list[Argument]:
    return [Argument(each) for each in values]


def is_late_bound(arguments: Iterable[Argument]) -> bool:
    return DynamicType in [type(each.value.type) for each in arguments]


def supply(arguments: Sequence[Argument], subject: str) -> None:
    """Tells lambdas and `out var` which missing member will give them their values."""
    for each in arguments:
        if isinstance(each.value, Pending):
            each.value.come_from(origins.root_of(subject))


def as_operands(arguments: Iterable[Argument]) -> list[Node]:
    """The arguments of a call whose target is unknown."""
    return [
        _address(each, type_of(each.value))
        if each.ref_kind in (RefKind.REF, RefKind.OUT)
        else each.value
        for each in arguments
    ]


def arrange(
    context: Context,
    span: PackedSpan,
    candidate: Candidate,
    arguments: Sequence[Argument],
    receiver: Node | None = None,
) -> tuple[Node, ...]:
    """Converts and orders the arguments, packs `params` and fills in the defaults."""
    method = candidate.method
    parameters = method.parameters
    if candidate.is_plain:
        return tuple(map(_pass, arguments, parameters))
    packed_at = len(parameters) - 1 if candidate.is_expanded else None
    slots: list[Node | None] = [None] * len(parameters)
    packed: list[Node] = []
    for argument, index, target in zip(
        arguments, candidate.positions, candidate.targets, strict=True
    ):
        if index == packed_at:
            packed.append(convert(argument.value, target))
        elif type(argument.value) is Interpolated and shapes.has_attribute(target, HANDLER):
            operands = {"": receiver} | {
                each.name: slot for each, slot in zip(parameters, slots, strict=True)
            }
            slots[index] = _handle(argument.value, parameters[index], method, operands)
        else:
            slots[index] = _pass(argument, parameters[index])
    if packed_at is not None:
        slots[packed_at] = _pack(context, span, parameters[packed_at].type, packed)
    values = [
        slot or bound.Constant(span, known(parameter.type), parameter.default)
        for slot, parameter in zip(slots, parameters, strict=True)
    ]
    if any(each.name for each in arguments):
        _keep_written_order(values, list(dict.fromkeys(candidate.positions)))
    return tuple(values)


def _keep_written_order(values: list[Node], written: list[int]) -> None:
    """Named arguments run in the order written, which shows when one of them assigns a variable."""
    if written == sorted(written) or not any(map(_may_assign, values)):
        return
    steps: list[Node] = []
    for index in written:
        match value := values[index]:
            case bound.AddressOf():
                values[index] = replace(value, place=stabilize(value.place, steps))
            case bound.Constant() | bound.Lambda():
                pass
            case _:
                # Not `spill`: even a plain variable must be read before a later argument sets it.
                values[index] = temporary(value.span, value.type)
                steps.append(store(values[index], value))
    first = values[0]
    if type(first) is bound.AddressOf:
        values[0] = replace(first, place=sequence(steps, first.place))
    else:
        values[0] = sequence(steps, first)


def _may_assign(node: Node) -> bool:
    return type(node) is bound.Assign or any(
        type(each) is bound.AddressOf or _may_assign(each) for each in children(node)
    )


def _handle(
    text: Interpolated, parameter: Parameter, method: Method, operands: Mapping[str, Node | None]
) -> Node:
    """`operands` are the call's others, by the names that the parameter's attribute may list."""
    attribute = find_attribute(parameter.attributes, _HANDLER_ARGUMENT)
    extra = []
    for name in attribute.arguments if attribute else ():
        operand = operands.get(name) if isinstance(name, str) else None
        if operand is None or not is_simple(operand):
            operand = bound.Unresolved(text.span, None, Cause.UNSUPPORTED, "handler argument")
        extra.append(operand)
    types = (shapes.full_name(each.type) for each in method.parameters)
    return text.handled(parameter.type, "System.IFormatProvider" in types, extra)


def _pass(argument: Argument, parameter: Parameter) -> Node:
    if parameter.ref_kind in _BY_VALUE:
        return convert(argument.value, parameter.type)
    return _address(argument, parameter.type)


def _address(argument: Argument, type_: Type) -> Node:
    value = argument.value
    place = value.complete(type_) if isinstance(value, Pending) else value
    return bound.AddressOf(place.span, place.type, place, argument.ref_kind is RefKind.OUT)


def _pack(context: Context, span: PackedSpan, type_: Type, elements: list[Node]) -> Node:
    if type(type_) is ArrayType:
        return bound.NewArray(span, type_, tuple(elements))
    return context.body.binders.collection(context, span, type_, elements)


def join(
    candidates: Sequence[Candidate],
    receiver: Node | None,
    arguments: Sequence[Argument],
    build: Callable[[Candidate, Node | None, Sequence[Argument]], Node],
) -> Node:
    """The node for the one candidate, or for all of them over operands that they can share."""
    if len(candidates) == 1:
        return build(candidates[0], receiver, arguments)
    steps: list[Node] = []
    receiver = receiver and spill_receiver(receiver, steps)
    shared = [Argument(_shared(each, steps), each.name, each.ref_kind) for each in arguments]
    nodes = tuple(build(each, receiver, shared) for each in candidates)
    types = {each.type for each in nodes}
    type_ = nodes[0].type if len(types) == 1 else None
    for index, each in enumerate(arguments):
        if type(each.value) is Undeclared and not _agree(candidates, index):
            each.value.local.type = None
    return sequence(steps, bound.Ambiguous(nodes[0].span, type_, nodes))


def _agree(candidates: Sequence[Candidate], index: int) -> bool:
    return len({each.targets[index] for each in candidates}) == 1


def _shared(argument: Argument, steps: list[Node]) -> Node:
    value = argument.value
    if isinstance(value, Pending):
        return value
    if argument.ref_kind is RefKind.VALUE:
        return spill_receiver(value, steps)
    return stabilize(value, steps)
