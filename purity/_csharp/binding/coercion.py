"""Converts expressions: tells whether one fits a type, and writes out the conversion."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from purity._csharp.binding import bound, conversions, shapes
from purity._csharp.binding.aggregates import new_tuple, tuple_items
from purity._csharp.binding.bound import Node
from purity._csharp.binding.conversions import DOUBTFUL, Conversion, Kind
from purity._csharp.binding.operands import (
    Null,
    Pending,
    PendingFunction,
    integer_value,
    known,
    sequence,
    spill,
    type_of,
    unresolved,
)
from purity._csharp.binding.shapes import UNKNOWN, keyword, strip_nullable
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.types import (
    DYNAMIC,
    MissingType,
    NamedType,
    Type,
    TypeKind,
    TypeParameter,
)

INTEGER_RANGES: Final = {
    "sbyte": range(-(2**7), 2**7),
    "byte": range(2**8),
    "short": range(-(2**15), 2**15),
    "ushort": range(2**16),
    "uint": range(2**32),
    "nuint": range(2**32),
    "ulong": range(2**64),
}


def classify(node: Node, target: Type) -> Conversion | None:
    """The implicit conversion of an expression, if it has one."""
    if isinstance(node, Pending):
        return _classify_pending(node, target)
    source = node.type
    if source is None:
        return DOUBTFUL
    if source is target and type(source) is NamedType:
        return conversions.IDENTITY
    found = conversions.implicit(source, target)
    if found is not None or (value := integer_value(node)) is None:
        return found
    if _holds(target, source, value):
        return conversions.NUMERIC
    operator = conversions.user_defined(source, target, lambda each: _holds(each, source, value))
    return Conversion(Kind.USER_DEFINED, operator) if operator else None


def _holds(target: Type, source: Type, value: int) -> bool:
    """Whether an integer constant converts to a type that is not wider than its own."""
    target, given = strip_nullable(target), keyword(source)
    if shapes.is_kind(target, TypeKind.ENUM):
        return value == 0 and given in shapes.INTEGERS and given != "char"
    wanted = keyword(target)
    is_convertible = given == "int" or (given, wanted) == ("long", "ulong")
    return is_convertible and value in INTEGER_RANGES.get(wanted, ())


def _classify_pending(node: Pending, target: Type) -> Conversion | None:
    if type(target) is MissingType:
        return DOUBTFUL
    found = node.fit(target)
    if found or not (node.type or node.parts(target) is None) or isinstance(node, PendingFunction):
        return found
    operator = conversions.user_defined(
        node.type, target, lambda each: bool(node.fit(each)), is_pending=True
    )
    return Conversion(Kind.USER_DEFINED, operator) if operator else None


def convert(node: Node, target: Type | None) -> Node:
    """Converts implicitly. Where no conversion exists, the value is passed on as it is."""
    if isinstance(node, Pending):
        target = target or UNKNOWN
        found = None if isinstance(node, PendingFunction) else _classify_pending(node, target)
        if found and found.operator:
            return _call_operator(found.operator, node, target)
        return node.settle() if target == UNKNOWN else node.complete(target)
    if node.type is target or known(target) is None or target is None:
        return node
    found = classify(node, target)
    if found is not None:
        if found.operator:
            return _call_operator(found.operator, node, target)
        if found.kind is Kind.IDENTITY or found.kind is Kind.NUMERIC:
            return node
        if found.kind is Kind.TUPLE:
            return _convert_tuple(node, target, is_cast=False)
        if found.kind is Kind.DYNAMIC or (found is DOUBTFUL and _needs_operator(node, target)):
            return _unseen_conversion(node, target, "op_Implicit")
    return bound.Convert(node.span, target, node)


def _needs_operator(node: Node, target: Type) -> bool:
    """Whether only an operator of a missing type can account for a conversion."""
    source = node.type
    if source is None or source == UNKNOWN or integer_value(node) == 0:
        return False
    if type(source) is MissingType:
        return type(target) is NamedType and target.definition.is_sealed
    return type(target) is MissingType and not shapes.missing_ancestors(source)


def _unseen_conversion(node: Node, target: Type, name: str) -> Node:
    owner = target if type(target) is MissingType else node.type
    subject = shapes.describe_member(owner, name)
    return unresolved(node.span, subject, None, (node,), is_call=True, type_=target)


def cast(node: Node, target: Type, is_checked: bool = False) -> Node:
    """Converts explicitly. The result has exactly the target type."""
    span, source = node.span, type_of(node)
    if isinstance(node, Pending):
        if node.type is None or classify(node, target):
            return _retyped(convert(node, target), target)
        node = node.settle()
    if (value := integer_value(node)) is not None and _is_integral(target):
        return bound.Constant(span, target, value)
    if conversions.is_certain(conversions.standard(source, target)):
        return _retyped(convert(node, target), target)
    if operator := conversions.explicit_operator(source, target, is_checked):
        return _retyped(_call_operator(operator, node, target), target)
    if shapes.tuple_elements(strip_nullable(source)):
        return _convert_tuple(node, target, is_cast=True)
    if MissingType in (type(source), type(target)) and not (
        _bars_operators(source) or _bars_operators(target)
    ):
        return _unseen_conversion(node, target, "op_Explicit")
    return bound.Convert(span, known(target), node)


def _is_integral(type_: Type) -> bool:
    return keyword(type_) in shapes.INTEGERS or shapes.is_kind(type_, TypeKind.ENUM)


def _bars_operators(type_: Type) -> bool:
    """Whether the language forbids user-defined conversions from and to a type."""
    return (
        keyword(type_) == "object" or type_ == DYNAMIC or shapes.is_kind(type_, TypeKind.INTERFACE)
    )


def _retyped(node: Node, target: Type) -> Node:
    return node if node.type is target else bound.Convert(node.span, known(target), node)


def _call_operator(operator: Method, node: Node, target: Type) -> Node:
    parameter = operator.parameters[0].type
    sides = (node.type, target)
    qualifier = next((each for each in sides if type(each) is TypeParameter), None)
    if isinstance(node, Pending):
        node = node.complete(parameter)
    elif node.type != parameter:
        node = bound.Convert(node.span, parameter, node)
    is_virtual = operator.is_overridable
    call = bound.Call(
        node.span,
        operator.return_type,
        operator,
        None,
        (node,),
        is_virtual,
        qualifier if is_virtual else None,
    )
    return call if call.type == target else bound.Convert(node.span, target, call)


def _convert_tuple(node: Node, target: Type, *, is_cast: bool) -> Node:
    source, plain_target = strip_nullable(type_of(node)), strip_nullable(target)
    wanted = shapes.tuple_elements(plain_target)
    if len(wanted) != len(shapes.tuple_elements(source)) or type(plain_target) is not NamedType:
        return bound.Convert(node.span, known(target), node)
    steps: list[Node] = []
    items = tuple_items(spill(_retyped(node, source), steps))
    converted = list(map(cast, items, wanted) if is_cast else map(convert, items, wanted))
    return _retyped(sequence(steps, new_tuple(node.span, plain_target, converted)), target)


def common_type(nodes: Sequence[Node]) -> Type | None:
    """The best common type of several expressions, such as the arms of a conditional."""
    types: list[Type] = []
    for node in nodes:
        if node.type is None and not isinstance(node, Pending):
            return UNKNOWN
        if node.type is not None and node.type not in types:
            types.append(node.type)
    if len(types) > 1:
        typed = [each for each in nodes if each.type]
        fitting = [t for t in types if all(conversions.is_certain(classify(n, t)) for n in typed)]
        if not fitting and any(each.has_missing_part for each in types):
            return UNKNOWN
        types = [t for t in fitting if all(conversions.implicit(o, t) for o in fitting)] or fitting
    if not types:
        return None
    if any(type(each) is Null for each in nodes) and not classify(Null(0, None), types[0]):
        return None
    return types[0]
