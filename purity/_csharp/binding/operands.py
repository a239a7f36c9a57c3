"""Expressions on their way to being bound, and the small nodes that every module builds.

Some expressions mean nothing until the type that they are converted to is known. They are
`Pending`, and never part of a finished tree: `coercion.convert` or `settle` replaces each.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from purity._base.spans import PackedSpan
from purity._base.vocabulary import Cause
from purity._csharp.binding import bound, conversions, origins, shapes
from purity._csharp.binding.bound import Local, Node
from purity._csharp.binding.conversions import Conversion
from purity._csharp.binding.shapes import UNKNOWN
from purity._csharp.symbols import core
from purity._csharp.symbols.members import Parameter, RefKind
from purity._csharp.symbols.types import DYNAMIC, DynamicType, MissingType, Type


class Pending(Node):
    """An expression that awaits a target. `type` is its natural type, if it has one."""

    def fit(self, target: Type) -> Conversion | None:
        """The built-in conversion to `target`, which is no missing type."""
        return conversions.OTHER

    def complete(self, target: Type) -> Node:
        """The finished node. It must cope with a target that is missing or does not fit."""
        raise NotImplementedError

    def settle(self) -> Node:
        """The finished node where there is no target."""
        return self.complete(self.type or UNKNOWN)

    def traits(self) -> Hashable | None:
        """All but its class and its types that overload resolution can see, if that can be said."""
        return None

    def come_from(self, origin: str) -> None:
        """Says which missing member, if any, supplies the variables that it declares."""

    def parts(self, target: Type) -> Iterable[tuple[Node, Type]] | None:
        """Its elements with their targets, if type inference is to look at those instead."""
        return None

    def matches_exactly(self, target: Type) -> bool:
        return self.type is not None and conversions.identical(self.type, target)

    def preference(self, first: Type, second: Type) -> int | None:
        """1 or -1 if a rule of its own makes one target better, 0 if neither, else `None`."""
        return None


class PendingFunction(Pending):
    """A lambda or a method group."""

    @property
    def declared_types(self) -> tuple[Type, ...] | None:
        """The types of its parameters, if they do not depend on the target."""
        return None

    def result(self, parameters: Sequence[Parameter], wanted: Type | None = None) -> Type | None:
        """What it returns for those parameters. `wanted` only chooses an async lambda's task."""
        raise NotImplementedError

    def natural_type(self) -> Type | None:
        raise NotImplementedError

    def fit_naturally(self, target: Type) -> Conversion | None:
        """The conversion to `Delegate`, `object` or the like."""
        if shapes.full_name(target) in _FUNCTION_ROOTS or target == DYNAMIC:
            return conversions.NATURAL_FUNCTION if self.natural_type() else None
        return None

    def settle(self) -> Node:
        return self.complete(self.natural_type() or UNKNOWN)


_FUNCTION_ROOTS = frozenset(
    {
        "System.Object",
        "System.Delegate",
        "System.MulticastDelegate",
        "System.Linq.Expressions.Expression",
        "System.Linq.Expressions.LambdaExpression",
    }
)


class Featureless(Pending):
    """One that fits wherever any other of its class does."""

    def traits(self) -> Hashable:
        return ()


class Default(Featureless):
    def complete(self, target: Type) -> Node:
        return bound.Constant(self.span, known(target))


class Null(Featureless):
    def fit(self, target: Type) -> Conversion | None:
        return conversions.OTHER if shapes.admits_null(target) else None

    def complete(self, target: Type) -> Node:
        return bound.Constant(self.span, None)


class Thrown(Featureless):
    """A throw expression, which converts to anything."""

    throw: bound.Throw

    def complete(self, target: Type) -> Node:
        return self.throw


class Undeclared(Featureless):
    """`var x` or a discard, which takes the type of whatever is stored in it."""

    local: Local

    def come_from(self, origin: str) -> None:
        self.local.origin = origin

    def complete(self, target: Type) -> Node:
        self.local.type = known(target)
        return bound.Variable(self.span, self.local.type, self.local)


class Argument(Struct):
    value: Node
    name: str | None = None
    ref_kind: RefKind = RefKind.VALUE


def settle(node: Node) -> Node:
    return node.settle() if isinstance(node, Pending) else node


def type_of(node: Node) -> Type:
    return node.type or UNKNOWN


def known(type_: Type | None) -> Type | None:
    """The type as a node records it."""
    return None if type(type_) is MissingType and type_ == UNKNOWN else type_


def is_unseen(node: Node) -> bool:
    return shapes.is_unseen(node.type) and not isinstance(node, Pending)


def is_void(node: Node) -> bool:
    """Whether it certainly has no value, as against one of unknown type."""
    if node.type is not None:
        return False
    match node:
        case bound.Call():
            return node.method.return_type is None
        case bound.Invoke():
            called = shapes.signature(node.callee.type)
            return called is not None and called.return_type is None
        case bound.Await():
            return not shapes.is_unseen(node.operand.type) and not shapes.task_result(
                node.operand.type
            )
        case bound.Sequence():
            return node.value is None or is_void(node.value)
        case bound.Branch():
            return any(map(is_void, node.arms))
        case bound.Ambiguous():
            return all(map(is_void, node.candidates))
    return False


def integer_value(node: Node) -> int | None:
    """The value of an integer, character or enum constant."""
    if type(node) is bound.Constant:
        value = node.value
    elif type(node) is bound.FieldAccess and node.field.is_const:
        value = node.field.value
    else:
        return None
    if type(value) is str and shapes.keyword(node.type) == "char":
        return ord(value)
    return value if type(value) is int else None


def unresolved(
    span: PackedSpan,
    subject: str,
    receiver: Node | None = None,
    operands: Iterable[Node] = (),
    *,
    is_call: bool = False,
    type_: Type | None = None,
) -> bound.Unresolved:
    receiver = receiver and settle(receiver)
    settled = tuple(map(settle, operands))
    subject = origins.qualified(subject, (receiver,) if receiver else settled)
    if DynamicType in [type(each.type) for each in (receiver, *settled) if each]:
        return bound.Unresolved(
            span, type_ or DYNAMIC, Cause.DYNAMIC, subject, receiver, settled, is_call
        )
    return bound.Unresolved(
        span, known(type_), Cause.UNRESOLVED, subject, receiver, settled, is_call
    )


def test(span: PackedSpan, operator: str, *operands: Node) -> Node:
    return bound.Operation(span, core.keyword_type("bool"), operator, operands)


def integer(span: PackedSpan, value: int | None = None) -> Node:
    return bound.Constant(span, core.keyword_type("int"), value)


def sequence(steps: Sequence[Node], value: Node) -> Node:
    """`value`, after any steps."""
    return bound.Sequence(value.span, value.type, tuple(steps), value) if steps else value


def block(span: PackedSpan, steps: Iterable[Node]) -> Node:
    return bound.Sequence(span, None, tuple(steps))


def store(place: Node, value: Node) -> Node:
    origins.record(place, value)
    return bound.Assign(place.span, place.type, place, value)


def temporary(span: PackedSpan, type_: Type | None) -> bound.Variable:
    return bound.Variable(span, type_, Local("", type_))


def is_simple(node: Node | None) -> bool:
    """Whether it runs no code, so that several parents may share it."""
    while type(node) is bound.FieldAccess:
        node = node.receiver
    return node is None or type(node) in (bound.Variable, bound.This, bound.Constant)


def spill(node: Node, steps: list[Node]) -> Node:
    """A node that yields the same value and may be shared, once `steps` have run."""
    if is_simple(node):
        return node
    variable = temporary(node.span, node.type)
    steps.append(store(variable, node))
    return variable


def stabilize(place: Node, steps: list[Node]) -> Node:
    """Like `spill`, but for a place: the result still names the same storage."""
    if is_simple(place):
        return place
    span, type_ = place.span, place.type
    match place:
        case bound.FieldAccess(receiver=Node() as receiver):
            return bound.FieldAccess(span, type_, spill_receiver(receiver, steps), place.field)
        case bound.Element():
            container = spill_receiver(place.container, steps)
            indices = tuple(spill(each, steps) for each in place.indices)
            return bound.Element(span, type_, container, indices)
        case bound.PropertyAccess():
            return bound.PropertyAccess(
                span,
                type_,
                place.receiver and spill_receiver(place.receiver, steps),
                place.property,
                tuple(spill(each, steps) for each in place.arguments),
                place.is_virtual,
                place.qualifier,
            )
        case bound.Unresolved():
            receiver_again = place.receiver and spill_receiver(place.receiver, steps)
            operands = tuple(spill(each, steps) for each in place.operands)
            return replace(place, receiver=receiver_again, operands=operands)
        case bound.Sequence(value=Node() as value):
            steps += place.steps
            return stabilize(value, steps)
    alias = bound.Variable(span, type_, Local("", type_, RefKind.REF))
    steps.append(bound.Assign(span, type_, alias, bound.AddressOf(span, type_, place), True))
    return alias


def spill_receiver(receiver: Node, steps: list[Node]) -> Node:
    """Spills a reference, but never copies a struct that a member may then write."""
    if receiver.type is None or receiver.type.is_reference_type or not _is_storage(receiver):
        return spill(receiver, steps)
    return stabilize(receiver, steps)


def _is_storage(node: Node) -> bool:
    match node:
        case bound.PropertyAccess():
            return node.property.returns_ref
        case bound.Call():
            return node.method.returns_ref
        case bound.Invoke():
            called = shapes.signature(node.callee.type)
            return called is None or called.returns_ref
        case bound.Sequence(value=Node() as value):
            return _is_storage(value)
    return isinstance(node, bound.Variable | bound.This | bound.FieldAccess | bound.Element)
