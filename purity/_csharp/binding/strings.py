"""Interpolation and concatenation, where each operand that is no string is formatted."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from purity._base.spans import PackedSpan
from purity._csharp.binding import bound, conversions, shapes
from purity._csharp.binding.bound import Node
from purity._csharp.binding.candidates import HANDLER
from purity._csharp.binding.coercion import classify, convert
from purity._csharp.binding.context import Context
from purity._csharp.binding.conversions import Conversion
from purity._csharp.binding.operands import Pending, settle, unresolved
from purity._csharp.symbols import core
from purity._csharp.symbols.types import NamedType, Type, TypeKind
from purity._csharp.syntax import tree

DEFERRED_STRINGS = ("System.FormattableString", "System.IFormattable")


class Interpolated(Pending):
    context: Context
    syntax: tree.InterpolatedString
    holes: tuple[Node, ...]

    def traits(self) -> Hashable:
        return bool(self.holes)

    def fit(self, target: Type) -> Conversion | None:
        if shapes.full_name(target) in DEFERRED_STRINGS or shapes.has_attribute(target, HANDLER):
            return conversions.OTHER
        return conversions.standard(core.keyword_type("string"), target)

    def preference(self, first: Type, second: Type) -> int | None:
        order = shapes.has_attribute(first, HANDLER) - shapes.has_attribute(second, HANDLER)
        return order if order and self.holes else None

    def complete(self, target: Type) -> Node:
        if shapes.has_attribute(target, HANDLER):
            return self.handled(target, False)
        if shapes.full_name(target) in DEFERRED_STRINGS:
            # The culture is chosen later, by whatever turns the result into text.
            return self._joined(target, True)
        return convert(self._joined(core.keyword_type("string"), False), target)

    def handled(self, handler: Type, has_provider: bool, extra: Sequence[Node] = ()) -> Node:
        if isinstance(handler, NamedType) and handler.definition.is_source:
            fill = self.context.body.binders.handler
            return fill(self.context, self.syntax, self.holes, handler, extra)
        return self._joined(handler, has_provider)

    def _joined(self, type_: Type, invariant: bool) -> Node:
        is_kept = shapes.full_name(type_) in DEFERRED_STRINGS
        parts = tuple(
            formatted(value, invariant, hole.format or "", is_kept=is_kept)
            for value, hole in zip(self.holes, self.syntax.holes, strict=True)
        )
        return bound.Operation(self.span, type_, "+", parts, self.syntax.texts)


def bind_interpolation(context: Context, syntax: tree.InterpolatedString) -> Node:
    holes = tuple(context.value(each.value) for each in syntax.holes)
    return Interpolated(syntax.span, core.keyword_type("string"), context, syntax, holes)


def formatted(
    value: Node, invariant: bool = False, specifier: str = "", *, is_kept: bool = False
) -> Node:
    """The text of a value."""
    string = core.keyword_type("string")
    if value.type is string or (type(value) is bound.Constant and value.type is None):
        return value
    if value.type is None or _has_unseen_text(value.type):
        subject = shapes.describe_member(value.type, "ToString")
        return unresolved(value.span, subject, value, is_call=True, type_=string)
    return bound.Format(value.span, string, value, invariant, specifier, is_kept)


def _has_unseen_text(type_: Type) -> bool:
    if shapes.is_unseen(type_):
        return True
    if shapes.is_kind(type_, TypeKind.INTERFACE) or shapes.unseen_base(type_) is None:
        return False
    scanned = (each for each in shapes.lineage(type_) if each.definition.is_source)
    return not any(member.is_override for each in scanned for member in each.members("ToString"))


def concatenate(span: PackedSpan, left: Node, right: Node) -> Node:
    string = core.keyword_type("string")
    return bound.Operation(span, string, "+", (_operand(left, string), _operand(right, string)))


def _operand(value: Node, string: Type) -> Node:
    value = settle(value)
    conversion = classify(value, string)
    return convert(value, string) if conversion and conversion.operator else formatted(value)
