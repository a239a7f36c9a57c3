"""Evaluates constant expressions. Whatever it cannot work out exactly is `None`."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator
from typing import Any, Final, NamedTuple

from purity._csharp.symbols import core
from purity._csharp.symbols.members import Field
from purity._csharp.symbols.scopes import Scope
from purity._csharp.symbols.types import ConstantValue, NamedType, Type
from purity._csharp.syntax import tree

_KEYWORDS: Final = {full_name: keyword for keyword, full_name in core.KEYWORD_TYPES.items()}
_INTEGERS: Final = {
    "sbyte": range(-(2**7), 2**7),
    "byte": range(2**8),
    "short": range(-(2**15), 2**15),
    "ushort": range(2**16),
    "char": range(2**16),
    "int": range(-(2**31), 2**31),
    "uint": range(2**32),
    "long": range(-(2**63), 2**63),
    "ulong": range(2**64),
}
_REALS: Final = ("float", "double", "decimal")
_PROMOTIONS: Final = ("int", "uint", "long", "ulong", *_REALS)


def _divide(left: float, right: float) -> float:
    if isinstance(left, int) and isinstance(right, int):
        return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
    return left / right


def _remainder(left: float, right: float) -> float:
    is_integral = isinstance(left, int) and isinstance(right, int)
    return left - _divide(left, right) * right if is_integral else math.fmod(left, right)


_UNARY: Final[dict[str, Callable[[Any], Any]]] = {
    "+": operator.pos,
    "-": operator.neg,
    "~": operator.invert,
    "!": operator.not_,
}
_BINARY: Final[dict[str, Callable[[Any, Any], Any]]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": _remainder,
    "&": operator.and_,
    "&&": operator.and_,
    "|": operator.or_,
    "||": operator.or_,
    "^": operator.xor,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class _Value(NamedTuple):
    value: Any
    keyword: str


class _NotConstantError(Exception):
    pass


def evaluate(scope: Scope | None, syntax: tree.Node, target: Type | None = None) -> ConstantValue:
    """Without a scope, no name is followed. Real numbers are computed as doubles."""
    try:
        found = _evaluate(scope, syntax)
        value: ConstantValue = (
            _convert(found.value, _keyword(target)).value if target else found.value
        )
    except (_NotConstantError, ArithmeticError, TypeError, ValueError, RecursionError):
        # Python's own errors are raised for what C# rejects too, such as `"a" - "b"`.
        return None
    return value


class LazyConstant:
    """A field's value, computed once. A constant that depends on itself has none."""

    def __init__(self, scope: Scope, body: tree.Body | None, declared: Type | None) -> None:
        self._pending = (scope, body, declared) if isinstance(body, bytes) else None
        self._value: ConstantValue = None

    def __call__(self) -> ConstantValue:
        if self._pending:
            (scope, body, declared), self._pending = self._pending, None
            self._value = evaluate(scope, tree.decode(body), declared)
        return self._value


def _evaluate(scope: Scope | None, syntax: tree.Node) -> _Value:
    match syntax:
        case tree.Literal():
            return _Value(syntax.value, syntax.kind)
        case tree.SizeOf(type=tree.PredefinedType(keyword=keyword)) if keyword in _INTEGERS:
            values = _INTEGERS[keyword]
            return _Value((values.stop - values.start).bit_length() // 8, "int")
        case tree.InterpolatedString():
            holes = [_evaluate(scope, hole.value).value for hole in syntax.holes]
            return _Value("".join(map(operator.add, syntax.texts, (*holes, ""))), "string")
        case tree.Checked():
            return _evaluate(scope, syntax.operand)
        case tree.Invocation(
            callee=tree.Name(identifier="nameof", qualifier=None),
            arguments=[tree.Argument(value=tree.Name(identifier=name))],
        ):
            return _Value(name, "string")
        case tree.Unary() if syntax.operator in _UNARY:
            operand = _evaluate(scope, syntax.operand)
            negates_uint = (syntax.operator, operand.keyword) == ("-", "uint")
            keyword = "long" if negates_uint else _promote(operand)
            return _convert(_UNARY[syntax.operator](operand.value), keyword)
        case tree.Binary():
            left, right = _evaluate(scope, syntax.left), _evaluate(scope, syntax.right)
            return _binary(syntax.operator, left, right)
        case tree.Conditional():
            holds = _evaluate(scope, syntax.condition).value
            return _evaluate(scope, syntax.when_true if holds else syntax.when_false)
        case tree.Cast() if scope:
            target = _keyword(scope.resolve_type(syntax.type))
            return _convert(_evaluate(scope, syntax.operand).value, target)
        case tree.Name() if scope:
            return _named_constant(scope, syntax)
    raise _NotConstantError


def _binary(symbol: str, left: _Value, right: _Value) -> _Value:
    if symbol in ("<<", ">>", ">>>"):
        keyword = _promote(left)
        bits = 64 if keyword.endswith("long") else 32
        shift = operator.lshift if symbol == "<<" else operator.rshift
        shifted = left.value % 2**bits if symbol == ">>>" else left.value
        return _convert(shift(shifted, right.value % bits), keyword)
    if symbol not in _BINARY or isinstance(left.value, str) != isinstance(right.value, str):
        raise _NotConstantError
    result = _BINARY[symbol](left.value, right.value)
    return _convert(result, "bool" if isinstance(result, bool) else _promote(left, right))


def _promote(*operands: _Value) -> str:
    keywords = [each.keyword for each in operands]
    if not all(keyword in _INTEGERS or keyword in _REALS for keyword in keywords):
        return keywords[0]
    widest = max(
        (each for each in ("int", *keywords) if each in _PROMOTIONS), key=_PROMOTIONS.index
    )
    return "long" if widest == "uint" and any(each.value < 0 for each in operands) else widest


def _convert(value: Any, keyword: str) -> _Value:
    if values := _INTEGERS.get(keyword):
        value = (int(value) - values.start) % (values.stop - values.start) + values.start
    return _Value(float(value) if keyword in _REALS else value, keyword)


def _keyword(declared: Type) -> str:
    if isinstance(declared, NamedType):
        declared = declared.definition.enum_underlying_type or declared
    if isinstance(declared, NamedType) and declared.definition.full_name in _KEYWORDS:
        return _KEYWORDS[declared.definition.full_name]
    raise _NotConstantError


def _named_constant(scope: Scope, syntax: tree.Name) -> _Value:
    for container in _containers(scope, syntax.qualifier):
        for each in (container, *container.supertypes):
            match each.members(syntax.identifier):
                case [Field(is_const=True) as field] if field.value is not None:
                    return _Value(field.value, _keyword(field.type))
                case [_, *_]:
                    raise _NotConstantError
    raise _NotConstantError


def _containers(scope: Scope, qualifier: tree.Expression | None) -> Iterator[NamedType]:
    if qualifier:
        if isinstance(found := scope.resolve(qualifier), NamedType):
            yield found
        return
    if scope.containing_type:
        yield from (each.type for each in scope.containing_type.enclosing_types)
    for group in scope.static_imports:
        yield from (each for each in group if isinstance(each, NamedType))
