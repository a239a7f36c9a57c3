"""Which of two applicable methods is the better, by §12.6.4 of the standard and its amendments.

Where a missing type could tip the balance, neither is.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Final

from purity._base.language import Version
from purity._csharp.binding import conversions, shapes
from purity._csharp.binding.bound import Node
from purity._csharp.binding.candidates import Candidate, Request
from purity._csharp.binding.conversions import Conversion, Kind
from purity._csharp.binding.operands import Pending, Undeclared
from purity._csharp.binding.shapes import full_name, keyword, strip_nullable
from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.members import RefKind
from purity._csharp.symbols.types import ArrayType, NamedType, Type, TypeParameter

_SIGNED: Final = ("sbyte", "short", "int", "nint", "long")
_UNSIGNED: Final = ("byte", "ushort", "uint", "nuint", "ulong")


def is_better(first: Candidate, second: Candidate, request: Request) -> bool:
    if first.is_expanded and second.is_expanded and _packs_unseen(second):
        return False
    wins, is_same = False, True
    for index, argument in enumerate(request.arguments):
        one, other = first.targets[index], second.targets[index]
        if one is other or conversions.identical(one, other) or type(argument.value) is Undeclared:
            continue
        is_same = False
        to_one, to_other = first.conversions[index], second.conversions[index]
        order = compare_conversions(argument.value, one, to_one, other, to_other)
        if request.version < Version.SPANS and Kind.SPAN in (to_one.kind, to_other.kind):
            # Such a conversion was a user-defined one, and the narrower target won.
            order = (
                _prefer(Kind.IDENTITY, (to_one.kind, to_other.kind))
                or _converts(one, other) - _converts(other, one)
                or order
            )
        if order is None or order < 0:
            return False
        wins |= order > 0
    if wins:
        return True
    return (_break_tie(first, second) if is_same else _compare_forms(first, second)) > 0


def _packs_unseen(candidate: Candidate) -> bool:
    return shapes.is_unseen(candidate.method.parameters[-1].type)


def compare_conversions(
    value: Node, first: Type, to_first: Conversion, second: Type, to_second: Conversion
) -> int | None:
    """Positive if the first is better, negative if the second is, `None` if it cannot be told."""
    kinds = (to_first.kind, to_second.kind)
    if Kind.DOUBTFUL in kinds:
        return _prefer(Kind.IDENTITY, kinds) or None
    if isinstance(value, Pending):
        if (order := value.preference(first, second)) is not None:
            return order
        order = value.matches_exactly(first) - value.matches_exactly(second)
    else:
        order = _prefer(Kind.IDENTITY, kinds)
    return (
        order
        or -_prefer(Kind.NATURAL_FUNCTION, kinds)
        or _prefer(Kind.SPAN, kinds)
        or compare_targets(first, second)
    )


def _prefer(kind: Kind, kinds: tuple[Kind, Kind]) -> int:
    return (kinds[0] is kind) - (kinds[1] is kind)


@remembered
def compare_targets(first: Type, second: Type) -> int:
    if first == second:
        return 0
    if order := compare_spans(first, second):
        return order
    if order := _converts(first, second) - _converts(second, first):
        return order
    if shapes.is_task(first) and shapes.is_task(second):
        results = shapes.task_result(first), shapes.task_result(second)
        return compare_targets(results[0], results[1]) if results[0] and results[1] else 0
    one, other = shapes.function_signature(first), shapes.function_signature(second)
    if one and other:
        if one.return_type and other.return_type:
            return compare_targets(one.return_type, other.return_type)
        return bool(one.return_type) - bool(other.return_type)
    left, right = keyword(strip_nullable(first)), keyword(strip_nullable(second))
    return (left in _SIGNED and right in _UNSIGNED) - (right in _SIGNED and left in _UNSIGNED)


def _converts(source: Type, target: Type) -> bool:
    return conversions.is_certain(conversions.implicit(source, target))


def compare_spans(first: Type, second: Type) -> int:
    """A read-only span is better than a span of the same elements."""
    element = shapes.span_element(first)
    if element is None or element != shapes.span_element(second):
        return 0
    return (full_name(second) == shapes.SPAN) - (full_name(first) == shapes.SPAN)


def compare_collections(first: Type, second: Type) -> int:
    """Between collection types that hold the same elements."""
    is_span = bool(shapes.span_element(first)), bool(shapes.span_element(second))
    if not any(is_span):
        return _converts(first, second) - _converts(second, first)
    if all(is_span):
        return compare_spans(first, second)
    other = second if is_span[0] else first
    is_array_like = type(other) is ArrayType or full_name(other) in shapes.ARRAY_INTERFACES
    return is_span[0] - is_span[1] if is_array_like else 0


def _compare_forms(first: Candidate, second: Candidate) -> int:
    """All that the compiler still considers when the parameter types differ."""
    if len(first.method.parameters) == len(second.method.parameters):
        return 0
    return second.is_expanded - first.is_expanded or second.uses_defaults - first.uses_defaults


def _break_tie(first: Candidate, second: Candidate) -> int:
    one, other = first.method, second.method
    both_expanded = first.is_expanded and second.is_expanded
    return (
        (
            0
            if first.is_expanded != second.is_expanded
            else second.uses_defaults - first.uses_defaults
        )
        or bool(other.type_parameters) - bool(one.type_parameters)
        or second.is_expanded - first.is_expanded
        or (len(one.parameters) - len(other.parameters) if both_expanded else 0)
        or _specificity(first.targets_in(one.definition), second.targets_in(other.definition))
        or _count_by_reference(second) - _count_by_reference(first)
        or (
            compare_collections(one.parameters[-1].type, other.parameters[-1].type)
            if both_expanded
            else 0
        )
    )


def _count_by_reference(candidate: Candidate) -> int:
    return sum(each.ref_kind is RefKind.IN for each in candidate.method.parameters)


def _specificity(first: Sequence[Type], second: Sequence[Type]) -> int:
    return dominance(map(_compare_specificity, first, second))


def _compare_specificity(first: Type, second: Type) -> int:
    if type(first) is TypeParameter or type(second) is TypeParameter:
        return (type(second) is TypeParameter) - (type(first) is TypeParameter)
    if type(first) is ArrayType and type(second) is ArrayType:
        return _compare_specificity(first.element, second.element)
    if type(first) is NamedType and type(second) is NamedType:
        return _specificity(first.arguments, second.arguments)
    return 0


def dominance(orders: Iterable[int | None]) -> int:
    """The side that is better somewhere and worse nowhere, if there is one."""
    found = set(orders)
    return 0 if None in found else (1 in found) - (-1 in found)
