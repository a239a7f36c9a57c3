"""The operators that are built into the language, and the folding of integer constants."""

from __future__ import annotations

import operator as arithmetic_of
from collections.abc import Callable
from typing import Final

from purity._base.spans import PackedSpan
from purity._csharp.binding import bound, shapes
from purity._csharp.binding.bound import Node
from purity._csharp.binding.coercion import classify, convert
from purity._csharp.binding.operands import Null, Pending, integer_value, settle, test, type_of
from purity._csharp.binding.shapes import NUMBERS, keyword, strip_nullable
from purity._csharp.binding.strings import concatenate
from purity._csharp.symbols import core
from purity._csharp.symbols.types import FunctionPointerType, NamedType, PointerType, Type, TypeKind

COMPARISONS: Final = frozenset({"==", "!=", "<", ">", "<=", ">="})
_SHIFTS: Final = frozenset({"<<", ">>", ">>>"})
_SMALL: Final = frozenset({"sbyte", "byte", "short", "ushort", "char"})
_SIGNED: Final = frozenset({"sbyte", "short", "int", "nint"})
_RANKS: Final = ("decimal", "double", "float", "ulong", "long", "nuint", "nint", "uint")
_RANKED: Final = frozenset({*_RANKS, "int"})
_OPERAND_TYPES: Final = (
    "int",
    "uint",
    "long",
    "ulong",
    "float",
    "double",
    "decimal",
    "bool",
    "string",
)
_FOLDS: Final[dict[str, Callable[[int, int], int]]] = {
    "+": arithmetic_of.add,
    "-": arithmetic_of.sub,
    "*": arithmetic_of.mul,
    "&": arithmetic_of.and_,
    "|": arithmetic_of.or_,
    "^": arithmetic_of.xor,
    "<<": lambda left, right: left << (right & 63),
    ">>": lambda left, right: left >> (right & 63),
    "/": lambda left, right: abs(left) // abs(right) * (-1 if (left < 0) != (right < 0) else 1),
    "%": lambda left, right: abs(left) % abs(right) * (-1 if left < 0 else 1),
}
_FOLDED: Final = range(-(2**63), 2**64)


def arithmetic(span: PackedSpan, operator: str, left: Node, right: Node) -> Node:
    """An operator over two numbers, either of which may be nullable."""
    left, right = settle(left), settle(right)
    if operator in COMPARISONS:
        return test(span, operator, left, right)
    values = integer_value(left), integer_value(right)
    type_ = _arithmetic_type(operator, left, right, values)
    if values[0] is not None and values[1] is not None and operator in _FOLDS:
        is_defined = values[1] != 0 or operator not in "/%"
        if is_defined and (value := _FOLDS[operator](values[0], values[1])) in _FOLDED:
            return bound.Constant(span, type_, value)
    return bound.Operation(span, _lifted(type_, left, right), operator, (left, right))


def _arithmetic_type(
    operator: str, left: Node, right: Node, values: tuple[int | None, int | None]
) -> Type:
    if left.type is right.type and left.type and keyword(left.type) in _RANKED:
        return left.type
    words = [keyword(strip_nullable(type_of(each))) for each in (left, right)]
    if operator in _SHIFTS:
        words[1] = "int" if words[0] in _SMALL else words[0]
    return core.keyword_type(_promote(words, values))


def _promote(words: list[str], values: tuple[int | None, int | None]) -> str:
    widest = next((each for each in _RANKS if each in words), "int")
    may_be_negative = any(
        word in _SIGNED and (value is None or value < 0 or word != "int")
        for word, value in zip(words, values, strict=True)
    )
    return "long" if "uint" in words and may_be_negative and widest in ("uint", "nint") else widest


def _lifted(type_: Type, *operands: Node) -> Type:
    for each in operands:
        if shapes.is_nullable(each.type):
            return shapes.lift(type_)
    return type_


def binary(span: PackedSpan, operator: str, left: Node, right: Node) -> Node | None:
    left, right = typed(left, right), typed(right, left)
    first, second = strip_nullable(type_of(left)), strip_nullable(type_of(right))
    if operator in ("==", "!=") and not (first.is_value_type or second.is_value_type):
        if "string" in (keyword(first), keyword(second)):
            left, right = _as_predefined(left), _as_predefined(right)
        return test(span, operator, left, right)
    if not (_is_predefined(first) and _is_predefined(second)):
        if operator in ("==", "!=") and None in (left.type, right.type):
            return test(span, operator, left, right)
        left, right = _as_predefined(left), _as_predefined(right)
        first, second = strip_nullable(type_of(left)), strip_nullable(type_of(right))
    if keyword(first) in NUMBERS and keyword(second) in NUMBERS:
        return arithmetic(span, operator, left, right)
    if operator == "+" and "string" in (keyword(first), keyword(second)):
        return concatenate(span, left, right)
    type_ = _result(operator, first, second)
    if type_ is None:
        return None
    if operator in COMPARISONS:
        return test(span, operator, left, right)
    return bound.Operation(span, _lifted(type_, left, right), operator, (left, right))


def typed(operand: Node, other: Node) -> Node:
    """Gives an operand that has no type of its own the type of the other."""
    if not isinstance(operand, Pending):
        return operand
    if type(operand) is Null or operand.type or other.type is None:
        return operand.settle()
    return convert(operand, other.type)


def _result(operator: str, first: Type, second: Type) -> Type | None:
    """The type of an operator over enums, truth values, pointers or delegates."""
    if shapes.span_element(first) and first == second and operator == "+":
        return first
    if not (_is_predefined(first) and _is_predefined(second)):
        return None
    if operator == "-" and first == second:
        if type(first) is NamedType and first.definition.enum_underlying_type:
            return first.definition.enum_underlying_type
        if type(first) is PointerType:
            return core.keyword_type("long")
    if shapes.signature(first) and operator not in ("+", "-", "==", "!="):
        return None
    if "string" in (keyword(first), keyword(second)):
        return None
    return second if keyword(first) in NUMBERS else first


def _is_predefined(type_: Type) -> bool:
    return (
        keyword(type_) not in ("", "object")
        or shapes.is_kind(type_, TypeKind.ENUM)
        or shapes.is_kind(type_, TypeKind.DELEGATE)
        or type(type_) in (PointerType, FunctionPointerType)
    )


def _as_predefined(operand: Node) -> Node:
    """Applies the implicit operator, if any, by which a value joins in a built-in operator."""
    source = type_of(operand)
    if operand.type is None or _is_predefined(strip_nullable(source)):
        return operand
    for word in _OPERAND_TYPES:
        plain = core.keyword_type(word)
        for target in (plain, shapes.lift(plain)):
            conversion = classify(operand, target)
            if conversion and conversion.operator:
                return convert(operand, target)
    return operand


def unary(span: PackedSpan, operator: str, operand: Node) -> Node | None:
    operand = _as_predefined(operand)
    plain = strip_nullable(type_of(operand))
    if not _is_predefined(plain) or shapes.signature(plain) or keyword(plain) == "string":
        return None
    word = keyword(plain)
    if operator in ("+", "-", "~") and word in NUMBERS:
        is_negated_uint = operator == "-" and word == "uint"
        value = integer_value(operand)
        if word in _SMALL or (is_negated_uint and value == 2**31):
            plain = core.keyword_type("int")
        elif is_negated_uint or (operator == "-" and word == "ulong"):
            plain = core.keyword_type("long")
        if value is not None:
            return bound.Constant(span, plain, {"+": value, "-": -value, "~": ~value}[operator])
    return bound.Operation(span, _lifted(plain, operand), operator, (operand,))
