"""Tuple literals and anonymous objects."""

from __future__ import annotations

from collections.abc import Iterable

from purity._csharp.binding import conversions, shapes
from purity._csharp.binding.aggregates import new_anonymous, new_tuple
from purity._csharp.binding.bound import Node
from purity._csharp.binding.coercion import classify, convert
from purity._csharp.binding.context import Context
from purity._csharp.binding.conversions import Conversion
from purity._csharp.binding.operands import Pending, settle, type_of
from purity._csharp.symbols import core
from purity._csharp.symbols.types import NamedType, Type
from purity._csharp.syntax import tree


class PendingTuple(Pending):
    elements: tuple[Node, ...]
    names: tuple[str | None, ...]

    def parts(self, target: Type) -> Iterable[tuple[Node, Type]] | None:
        wanted = shapes.tuple_elements(shapes.strip_nullable(target))
        if len(wanted) != len(self.elements):
            return None
        return list(zip(self.elements, wanted, strict=True))

    def fit(self, target: Type) -> Conversion | None:
        if (parts := self.parts(target)) is None:
            return conversions.standard(self.type, target) if self.type else None
        return conversions.combine((classify(*part) for part in parts), conversions.TUPLE)

    def complete(self, target: Type) -> Node:
        parts, plain = self.parts(target), shapes.strip_nullable(target)
        if parts is None or type(plain) is not NamedType:
            return convert(self.settle(), target)
        return convert(new_tuple(self.span, plain, [convert(*part) for part in parts]), target)

    def settle(self) -> Node:
        values = [settle(each) for each in self.elements]
        type_ = core.tuple_of([type_of(each) for each in values], self.names)
        return new_tuple(self.span, type_, values)


def bind_tuple(context: Context, syntax: tree.Tuple) -> Node:
    elements = tuple(context.bind(each.value) for each in syntax.elements)
    names = tuple(each.name or _inferred_name(each.value) for each in syntax.elements)
    names = tuple(name if names.count(name) == 1 else None for name in names)
    is_typed = all(each.type or not isinstance(each, Pending) for each in elements)
    type_ = core.tuple_of([type_of(each) for each in elements], names) if is_typed else None
    return PendingTuple(syntax.span, type_, elements, names)


def bind_anonymous(context: Context, syntax: tree.NewAnonymous) -> Node:
    names = tuple(each.name or _inferred_name(each.value) or "" for each in syntax.members)
    return new_anonymous(syntax.span, names, [context.value(each.value) for each in syntax.members])


def _inferred_name(syntax: tree.Expression) -> str | None:
    while isinstance(syntax, tree.ConditionalAccess):
        syntax = syntax.access
    return syntax.identifier if isinstance(syntax, tree.Name) else None
