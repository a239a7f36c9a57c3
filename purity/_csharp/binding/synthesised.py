"""The bodies of automatic accessors and of the members that the compiler gives a record."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from msgspec import Struct

from purity._base.spans import PackedSpan
from purity._csharp.binding import bound, calls, names, shapes
from purity._csharp.binding.arguments import positional
from purity._csharp.binding.assignments import assign
from purity._csharp.binding.bound import Node
from purity._csharp.binding.constructors import call_base, field_of
from purity._csharp.binding.context import Context
from purity._csharp.binding.operands import block, sequence, store, temporary, test, type_of
from purity._csharp.binding.strings import formatted
from purity._csharp.symbols import core
from purity._csharp.symbols.members import Field, Method, MethodKind, Property, Synthesis
from purity._csharp.symbols.types import Accessibility, NamedType, TypeKind


class Site(Struct, frozen=True):
    """A synthesised method, with its receiver and parameters as nodes."""

    context: Context
    span: PackedSpan
    parameters: tuple[Node, ...]

    @property
    def method(self) -> Method:
        return self.context.body.method

    @property
    def this(self) -> Node:
        return bound.This(self.span, self.method.owner)

    @property
    def fields(self) -> list[Field]:
        return [
            each
            for each in self.method.owner.definition.all_members
            if isinstance(each, Field) and not each.is_static and not _is_contract(each)
        ]

    def result(self, value: Node) -> Node:
        return bound.Return(self.span, None, value)

    def call_base(self, *arguments: Node) -> list[Node]:
        """The call of the base record's version of this method, if there is a base record."""
        base = self.method.owner.base_type
        if base is None or not base.definition.is_record:
            return []
        group = calls.instance_group(self.context, bound.This(self.span, base), self.method.name)
        group.is_base = True
        as_base = [
            bound.Convert(self.span, base, each) if each.type == self.method.owner else each
            for each in arguments
        ]
        return [calls.call(group, positional(*as_base))]


def _is_contract(field: Field) -> bool:
    member = field.associated
    return member is not None and member.synthesis is Synthesis.RECORD_EQUALITY_CONTRACT


def _storage(site: Site) -> Node:
    member = site.method.associated
    assert member and member.backing_field
    return field_of(None if member.is_static else site.this, member.backing_field, site.span)


def _automatic_accessor(site: Site) -> Node:
    storage = _storage(site)
    if site.method.kind is not MethodKind.GETTER:
        return store(storage, site.parameters[-1])
    if isinstance(storage, bound.FieldAccess) and _is_contract(storage.field):
        return site.result(bound.Constant(site.span, storage.type))
    return site.result(storage)


def _event_accessor(site: Site) -> Node:
    storage = _storage(site)
    operator = "+" if site.method.kind is MethodKind.ADDER else "-"
    combined = bound.Operation(site.span, storage.type, operator, (storage, site.parameters[-1]))
    return store(storage, combined)


def _copy(site: Site) -> Node:
    original, base = site.parameters[0], site.method.owner.base_type
    steps: list[Node] = []
    if base and base.definition.is_record:
        as_base = bound.Convert(site.span, base, original)
        steps += call_base(site.context, site.this, positional(as_base))
    steps += [store(field_of(site.this, each), field_of(original, each)) for each in site.fields]
    return block(site.span, steps)


def _deconstruct(site: Site) -> Node:
    pairs = zip(site.parameters, site.method.parameters, strict=True)
    steps = [
        assign(site.context, place, names.member_of(site.context, site.span, site.this, each.name))
        for place, each in pairs
    ]
    return block(site.span, steps)


def _equals(site: Site) -> Node:
    other = site.parameters[0]
    tests = site.call_base(other)
    for each in site.fields:
        left, right = field_of(site.this, each), field_of(other, each)
        if _is_primitive(each):
            tests.append(test(site.span, "==", left, right))
        else:
            tests.append(_compare(site, _unwrapped(left), _unwrapped(right)))
    return site.result(test(site.span, "&&", *tests))


def _compare(site: Site, left: Node, right: Node) -> Node:
    """Calls what the default equality comparer would."""
    type_ = type_of(left)
    equatable = core.well_known("System.IEquatable`1", type_)
    if equatable in shapes.lineage(type_):
        (method,) = equatable.members("Equals")
        assert isinstance(method, Method)
        return calls.call_exactly(site.span, method, left, right)
    boxed = bound.Convert(site.span, core.keyword_type("object"), right)
    return calls.call_member(site.context, left, "Equals", boxed)


def _is_primitive(field: Field) -> bool:
    plain = shapes.strip_nullable(field.type)
    return shapes.keyword(plain) not in ("", "object") or shapes.is_kind(plain, TypeKind.ENUM)


def _unwrapped(value: Node) -> Node:
    if isinstance(value.type, NamedType) and value.type.nullable_underlying:
        return bound.Convert(value.span, value.type.nullable_underlying, value)
    return value


def _equals_other(site: Site) -> Node:
    """Narrows the argument. A base record's overload goes by way of `object`, to the same end."""
    narrowed = bound.Convert(site.span, site.method.owner, site.parameters[0])
    return site.result(_call_equals(site, site.this, narrowed))


def _call_equals(site: Site, left: Node, right: Node) -> Node:
    record = site.method.owner
    for each in record.members("Equals"):
        if isinstance(each, Method) and [p.type for p in each.parameters] == [record]:
            return calls.call_exactly(site.span, each, left, right)
    return calls.call_member(site.context, left, "Equals", right)


def _equality(site: Site) -> Node:
    return site.result(_call_equals(site, *site.parameters))


def _hash(site: Site) -> Node:
    parts = site.call_base()
    for each in site.fields:
        value = _unwrapped(field_of(site.this, each))
        parts.append(calls.call_member(site.context, value, "GetHashCode"))
    return site.result(bound.Operation(site.span, core.keyword_type("int"), "+", tuple(parts)))


def _to_string(site: Site) -> Node:
    type_ = core.well_known("System.Text.StringBuilder")
    builder = temporary(site.span, type_)
    steps = [
        store(builder, calls.construct(site.context, site.span, type_, ())),
        calls.call_member(site.context, site.this, "PrintMembers", builder),
    ]
    return site.result(sequence(steps, calls.call_member(site.context, builder, "ToString")))


def _print_members(site: Site) -> Node:
    builder = site.parameters[0]
    steps = site.call_base(builder)
    for each in site.method.owner.definition.all_members:
        is_readable = isinstance(each, Field) or (
            isinstance(each, Property) and each.getter and not (each.is_indexer or each.is_override)
        )
        is_public = each.accessibility is Accessibility.PUBLIC and each.is_nameable
        if is_readable and is_public and not each.is_static:
            text = formatted(names.member_of(site.context, site.span, site.this, each.name))
            steps.append(calls.call_member(site.context, builder, "Append", text))
    return site.result(sequence(steps, bound.Constant(site.span, core.keyword_type("bool"), True)))


SYNTHESISED: Final[dict[Synthesis | None, Callable[[Site], Node]]] = {
    Synthesis.AUTOMATIC_ACCESSOR: _automatic_accessor,
    Synthesis.EVENT_ACCESSOR: _event_accessor,
    Synthesis.RECORD_COPY_CONSTRUCTOR: _copy,
    Synthesis.RECORD_DECONSTRUCT: _deconstruct,
    Synthesis.RECORD_EQUALITY: _equality,
    Synthesis.RECORD_EQUALS: _equals,
    Synthesis.RECORD_EQUALS_OBJECT: _equals_other,
    Synthesis.RECORD_GET_HASH_CODE: _hash,
    Synthesis.RECORD_INEQUALITY: _equality,
    Synthesis.RECORD_PRINT_MEMBERS: _print_members,
    Synthesis.RECORD_TO_STRING: _to_string,
}
