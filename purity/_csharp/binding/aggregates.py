"""Tuples and anonymous objects as values: their types, their fields, and how one is built."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from purity._base.spans import PackedSpan
from purity._csharp.binding import bound, shapes
from purity._csharp.binding.anonymous import AnonymousType
from purity._csharp.binding.bound import Node
from purity._csharp.binding.operands import known, type_of, unresolved
from purity._csharp.symbols.members import Field
from purity._csharp.symbols.types import (
    TUPLE_REST,
    NamedType,
)

_anonymous_type = cache(AnonymousType)


def new_anonymous(span: PackedSpan, names: tuple[str, ...], values: Sequence[Node]) -> Node:
    type_ = _anonymous_type(names).construct(tuple(map(type_of, values)))
    fields = [_field(type_, name) for name in names]
    return bound.NewAggregate(span, type_, tuple(zip(fields, values, strict=True)))


def anonymous_members(value: Node) -> dict[str, Node]:
    """Reads each member of an anonymous object."""
    type_ = value.type
    if not (isinstance(type_, NamedType) and isinstance(type_.definition, AnonymousType)):
        return {}
    return {each.name: _read(value, each.name) for each in type_.definition.all_members}


def new_tuple(span: PackedSpan, type_: NamedType, values: Sequence[Node]) -> Node:
    head = values[:TUPLE_REST]
    fields = [(_field(type_, f"Item{number}"), value) for number, value in enumerate(head, 1)]
    if len(values) > TUPLE_REST and isinstance(rest := type_.arguments[-1], NamedType):
        fields.append((_field(type_, "Rest"), new_tuple(span, rest, values[TUPLE_REST:])))
    return bound.NewAggregate(span, type_, tuple(fields))


def tuple_item(value: Node, index: int) -> Node:
    if index >= TUPLE_REST:
        return tuple_item(_read(value, "Rest"), index - TUPLE_REST)
    return _read(value, f"Item{index + 1}")


def tuple_items(value: Node) -> list[Node]:
    """Reads each element of a tuple, which must be simple enough to share."""
    count = len(value.type.tuple_elements) if isinstance(value.type, NamedType) else 0
    return [tuple_item(value, index) for index in range(count)]


def tuple_index(type_: NamedType, name: str) -> int | None:
    """Which element a name means: one that was given to it, or `ItemN`."""
    if name in type_.element_names:
        return type_.element_names.index(name)
    number = name.removeprefix("Item")
    if number != name and number.isdecimal() and 0 < int(number) <= len(type_.tuple_elements):
        return int(number) - 1
    return None


def _field(type_: NamedType, name: str) -> Field:
    return next(each for each in type_.members(name) if isinstance(each, Field))


def _read(value: Node, name: str) -> Node:
    if not isinstance(value.type, NamedType):
        return unresolved(value.span, shapes.describe_member(value.type, name), value)
    field = _field(value.type, name)
    return bound.FieldAccess(value.span, known(field.type), value, field)
