"""Which conversion, if any, leads from one type to another.

Conversions that depend on the expression, and the nodes that perform them, are in `coercion`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import Final, NamedTuple

from purity._csharp.binding import index, shapes
from purity._csharp.binding.shapes import UNKNOWN, full_name, keyword, strip_nullable
from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.member_sets import member_set
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.types import (
    ArrayType,
    DynamicType,
    FunctionPointerType,
    MissingType,
    NamedType,
    PointerType,
    Type,
    TypeKind,
    TypeParameter,
    Variance,
)


class Kind(Enum):
    IDENTITY = auto()
    NUMERIC = auto()
    REFERENCE = auto()
    BOXING = auto()
    SPAN = auto()
    TUPLE = auto()
    OTHER = auto()
    """Nullable and pointer conversions, and those of an expression that takes its target's type."""
    NATURAL_FUNCTION = auto()
    """The conversion of a lambda or a method group to something that is no delegate type."""
    DYNAMIC = auto()
    USER_DEFINED = auto()
    DOUBTFUL = auto()
    """One that may exist, for all that is known of a missing type."""


class Conversion(NamedTuple):
    kind: Kind
    operator: Method | None = None
    flaws: int = 0
    """How many errors the body of a lambda has under this conversion."""


IDENTITY: Final = Conversion(Kind.IDENTITY)
NUMERIC: Final = Conversion(Kind.NUMERIC)
REFERENCE: Final = Conversion(Kind.REFERENCE)
BOXING: Final = Conversion(Kind.BOXING)
SPAN: Final = Conversion(Kind.SPAN)
TUPLE: Final = Conversion(Kind.TUPLE)
OTHER: Final = Conversion(Kind.OTHER)
NATURAL_FUNCTION: Final = Conversion(Kind.NATURAL_FUNCTION)
DYNAMIC: Final = Conversion(Kind.DYNAMIC)
DOUBTFUL: Final = Conversion(Kind.DOUBTFUL)

_WIDENINGS: Final = {
    source: frozenset(targets.split())
    for source, targets in {
        "sbyte": "short int long nint float double decimal",
        "byte": "short ushort int uint long ulong nint nuint float double decimal",
        "short": "int long nint float double decimal",
        "ushort": "int uint long ulong nint nuint float double decimal",
        "char": "ushort int uint long ulong nint nuint float double decimal",
        "int": "long nint float double decimal",
        "uint": "long ulong nuint float double decimal",
        "nint": "long float double decimal",
        "nuint": "ulong float double decimal",
        "long": "float double decimal",
        "ulong": "float double decimal",
        "float": "double",
    }.items()
}


@remembered
def implicit(source: Type, target: Type) -> Conversion | None:
    found = standard(source, target)
    if found and found is not DOUBTFUL:
        return found
    operator = user_defined(source, target, lambda each: encompasses(each, source))
    return Conversion(Kind.USER_DEFINED, operator) if operator else found


def is_certain(conversion: Conversion | None) -> bool:
    return conversion is not None and conversion.kind is not Kind.DOUBTFUL


def encompasses(target: Type, source: Type) -> bool:
    return is_certain(standard(source, target))


@remembered
def standard(source: Type, target: Type) -> Conversion | None:
    """An implicit conversion that is built into the language."""
    if UNKNOWN in (source, target):
        return DOUBTFUL
    if identical(source, target):
        return IDENTITY
    if type(source) is DynamicType:
        return DYNAMIC
    if keyword(target) in _WIDENINGS.get(keyword(source), ()):
        return NUMERIC
    if shapes.is_nullable(target):
        inner = standard(strip_nullable(source), strip_nullable(target))
        if inner in (IDENTITY, NUMERIC):
            return OTHER
        return inner if inner in (TUPLE, DOUBTFUL) else None
    if isinstance(source, PointerType | FunctionPointerType):
        return OTHER if target == PointerType(None) else None
    found = _inheritance(source, target) or _span(source, target) or _tuple(source, target)
    return found or (DOUBTFUL if _may_convert(source, target) else None)


def identical(left: Type, right: Type) -> bool:
    """Equality, except that `dynamic` is `object` and a missing type goes by its simple name."""
    if left == right:
        return True
    if type(left) is ArrayType and type(right) is ArrayType:
        return left.rank == right.rank and identical(left.element, right.element)
    if isinstance(left, NamedType | MissingType) and isinstance(right, NamedType | MissingType):
        return (
            _same_definition(left, right)
            and len(left.arguments) == len(right.arguments)
            and all(map(identical, left.arguments, right.arguments))
        )
    return _is_top(left) and _is_top(right)


def _same_definition(left: NamedType | MissingType, right: NamedType | MissingType) -> bool:
    if isinstance(left, NamedType) and isinstance(right, NamedType):
        # By name, so that a project's polyfill stands for the library's type.
        return left.definition.full_name == right.definition.full_name
    return name_of(left) == name_of(right)


def name_of(type_: NamedType | MissingType) -> str:
    return type_.definition.name if isinstance(type_, NamedType) else shapes.simple_name(type_)


def _is_top(type_: Type) -> bool:
    return type(type_) is DynamicType or keyword(type_) == "object"


def _inheritance(source: Type, target: Type) -> Conversion | None:
    if type(source) is NamedType and source.definition.is_ref:
        return None
    plain = strip_nullable(source)
    if (plain is not source and target.is_value_type) or not _inherits(plain, target):
        return None
    return REFERENCE if source.is_reference_type or type(source) is MissingType else BOXING


def _inherits(source: Type, target: Type) -> bool:
    if _is_top(target):
        return True
    if type(target) is TypeParameter:
        return type(source) is TypeParameter and _depends_on(source, target)
    if type(target) is MissingType:
        bases: tuple[NamedType | MissingType, ...] = (
            *shapes.lineage(source),
            *shapes.missing_ancestors(source),
        )
        return any(name_of(each) == name_of(target) for each in bases)
    if type(source) is ArrayType:
        if type(target) is ArrayType:
            return source.rank == target.rank and _is_subtype(source.element, target.element)
        if type(target) is NamedType and full_name(target) in shapes.ARRAY_INTERFACES:
            return source.rank == 1 and _is_subtype(source.element, target.arguments[0])
    if type(target) is not NamedType:
        return False
    return any(_varies(each, target) for each in shapes.constructions(source, full_name(target)))


def _depends_on(source: TypeParameter, target: TypeParameter) -> bool:
    reached = [source]
    for each in reached:
        reached += [c for c in each.constraints if type(c) is TypeParameter and c not in reached]
    return target in reached


def _is_subtype(source: Type, target: Type) -> bool:
    return standard(source, target) in (IDENTITY, REFERENCE)


def _varies(source: NamedType, target: NamedType) -> bool:
    for parameter, given, wanted in zip(
        target.definition.type_parameters, source.arguments, target.arguments, strict=True
    ):
        if not (
            identical(given, wanted)
            or (parameter.variance is Variance.OUT and _is_subtype(given, wanted))
            or (parameter.variance is Variance.IN and _is_subtype(wanted, given))
        ):
            return False
    return True


def _span(source: Type, target: Type) -> Conversion | None:
    wanted = shapes.span_element(target)
    if wanted is None:
        return None
    is_read_only = full_name(target) == shapes.READ_ONLY_SPAN
    if keyword(source) == "string":
        return SPAN if is_read_only and keyword(wanted) == "char" else None
    if type(source) is ArrayType and source.rank == 1:
        given: Type | None = source.element
    else:
        given = shapes.span_element(source) if is_read_only else None
    if given is None:
        return None
    if identical(given, wanted) or (is_read_only and _is_subtype(given, wanted)):
        return SPAN
    return DOUBTFUL if _may_agree(given, wanted) else None


def _tuple(source: Type, target: Type) -> Conversion | None:
    given, wanted = shapes.tuple_elements(source), shapes.tuple_elements(target)
    if not given or len(given) != len(wanted):
        return None
    return combine(map(implicit, given, wanted), TUPLE)


def combine(conversions: Iterable[Conversion | None], whole: Conversion) -> Conversion | None:
    """The conversion of something whose parts convert in these ways."""
    flaws = 0
    for each in conversions:
        if each is None:
            return None
        flaws += each.flaws
        if each.kind is Kind.DOUBTFUL:
            whole = DOUBTFUL
    return whole._replace(flaws=flaws) if flaws else whole


def _may_convert(source: Type, target: Type) -> bool:
    if type(source) is MissingType or type(target) is MissingType:
        return True
    if type(source) is ArrayType and type(target) is ArrayType:
        return source.rank == target.rank and _may_agree(source.element, target.element)
    if type(target) is not NamedType:
        return False
    definition = target.definition
    if shapes.missing_ancestors(source) and not (definition.is_source or definition.is_sealed):
        return definition.is_interface or shapes.unseen_base(source) is not None
    return any(
        all(map(_may_agree, each.arguments, target.arguments))
        for each in shapes.constructions(source, definition.full_name)
    )


def _may_agree(left: Type, right: Type) -> bool:
    """Whether two type arguments could be the same, or related by variance."""
    if identical(left, right) or UNKNOWN in (left, right):
        return True
    if not (_is_partly_seen(left) or _is_partly_seen(right)):
        return False
    if keyword(left) in shapes.NUMBERS or keyword(right) in shapes.NUMBERS:
        return False
    return bool(standard(left, right) or standard(right, left))


def _is_partly_seen(type_: Type) -> bool:
    return type_.has_missing_part or bool(shapes.missing_ancestors(type_))


def user_defined(
    source: Type | None, target: Type, accepts: Callable[[Type], bool], *, is_pending: bool = False
) -> Method | None:
    """The implicit operator that converts a value. `accepts` tells which types it converts to.

    A pending value may convert to more than its own type does.
    """
    operators = _declared(source, target, ("op_Implicit",), None if is_pending else source)
    if not operators:
        return None
    found = [
        each
        for each in operators
        if accepts(each.parameters[0].type) and encompasses(target, _result(each))
    ]
    if not found and source and shapes.is_nullable(source) and shapes.admits_null(target):
        underlying = strip_nullable(source)
        return user_defined(underlying, target, lambda each: encompasses(each, underlying))
    return _most_specific(found, source, target)


@remembered
def explicit_operator(source: Type, target: Type, is_checked: bool) -> Method | None:
    """The operator that a cast calls where there is no implicit conversion."""
    plain_source, plain_target = strip_nullable(source), strip_nullable(target)
    if encompasses(plain_source, plain_target) or (
        _is_scalar(plain_source) and _is_scalar(plain_target)
    ):
        return None
    names = ("op_CheckedExplicit",) * is_checked + ("op_Explicit", "op_Implicit")
    found = [
        each
        for each in _declared(source, target, names, source)
        if _related(each.parameters[0].type, source) and _related(_result(each), target)
    ]
    return _most_specific(found, plain_source, plain_target)


def _is_scalar(type_: Type) -> bool:
    return (
        keyword(type_) in shapes.NUMBERS
        or shapes.is_kind(type_, TypeKind.ENUM)
        or isinstance(type_, PointerType)
    )


def _related(left: Type, right: Type) -> bool:
    left, right = strip_nullable(left), strip_nullable(right)
    return encompasses(left, right) or encompasses(right, left)


def _result(operator: Method) -> Type:
    return operator.return_type or UNKNOWN


def _declared(
    source: Type | None, target: Type, names: tuple[str, ...], operand: Type | None
) -> list[Method]:
    """The operators of either type, less some that cannot take `operand` or give `target`."""
    if shapes.is_kind(source, TypeKind.INTERFACE) or shapes.is_kind(target, TypeKind.INTERFACE):
        return []
    sides = [strip_nullable(side) for side in (source, target) if side]
    return [
        operator
        for name in names
        for side in sides
        if not keyword(side)
        for owner in shapes.lineage(side)
        if type(side) is TypeParameter or not owner.definition.is_interface
        if owner.members(name)
        for operator in index.converting(_operators_of(owner, id(owner), name), operand, target)
    ]


@remembered
def _operators_of(owner: NamedType, _identity: int, name: str) -> tuple[Method, ...]:
    methods = (member for member in owner.members(name) if isinstance(member, Method))
    return member_set(method for method in methods if len(method.parameters) == 1)


def _most_specific(operators: list[Method], source: Type | None, target: Type) -> Method | None:
    if len(operators) > 1:
        inputs = [each.parameters[0].type for each in operators]
        wider = [each for each in inputs if source is None or encompasses(each, source)]
        best = _narrowest(wider) if wider else _widest(inputs)
        operators = [each for each in operators if each.parameters[0].type == best]
        outputs = [_result(each) for each in operators]
        narrower = [each for each in outputs if encompasses(target, each)]
        best = _widest(narrower) if narrower else _narrowest(outputs)
        operators = [each for each in operators if each.return_type == best]
    return next(iter(operators), None)


def _narrowest(types: list[Type]) -> Type:
    return max(types, key=lambda each: sum(encompasses(other, each) for other in types))


def _widest(types: list[Type]) -> Type:
    return max(types, key=lambda each: sum(encompasses(each, other) for other in types))
