"""Finds, among very many overloads, the few that an argument's type could suit.

A value converts to a type only if each class, struct or interface that occurs in that type is
*within reach* of the value's: it occurs there too, or in a supertype or the result of a conversion
operator of something within reach. So each overload is filed under the rarest name that its
parameter needs. Whatever is left out here would have been rejected anyway.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Final, TypeAlias

from purity._csharp.binding import shapes
from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.types import (
    ArrayType,
    NamedType,
    Type,
    TypeDefinition,
    TypeKind,
    TypeParameter,
    Variance,
)

MANY: Final = 24
"""Fewer overloads than this are quicker to try one by one."""

_ANYTHING: Final = "<anything>"
"""Within reach of every type."""
_NUMBER: Final = "<number>"
"""Stands for each numeric type, since they convert to one another."""
_UNSEEN: Final = "<unseen>"
"""Within reach of a type that has a missing ancestor."""

_Needs: TypeAlias = list[str]
"""Names that must all be within reach for one way of converting."""


class _Shelves:
    """The positions of methods, by a name that each needs."""

    def __init__(self, ways: Sequence[Sequence[_Needs]]) -> None:
        """`ways` has, for each method, the ways in which it can take a value."""
        counts = Counter(name for method in ways for needs in method for name in needs)
        self._positions: dict[str, list[int]] = {}
        for position, method in enumerate(ways):
            for needs in method:
                rarest = min(needs, key=counts.__getitem__, default=_ANYTHING)
                self._positions.setdefault(rarest, []).append(position)

    def within(self, reach: frozenset[str]) -> list[list[int]]:
        return [self._positions[name] for name in self._positions.keys() & reach]


def taking(
    methods: tuple[Method, ...],
    arguments: Iterable[tuple[int | str, Type]],
    *,
    has_receiver: bool = False,
) -> tuple[Method, ...]:
    """The methods that may take values of these types, each given by position or by name."""
    options = [
        _by_parameter(methods, place, has_receiver and place == 0).within(reach)
        for place, type_ in arguments
        if (reach := _reach(type_))
    ]
    if not options:
        return methods
    fewest = min(options, key=lambda shelves: sum(map(len, shelves)))
    if sum(map(len, fewest)) >= len(methods):
        return methods
    return _at(methods, chain.from_iterable(fewest))


def converting(
    operators: tuple[Method, ...], source: Type | None, target: Type
) -> Sequence[Method]:
    """Those whose parameter may be related to `source`, and their result to `target`.

    Either of two related types may be the wider, as a cast allows.
    """
    if len(operators) < MANY:
        return operators
    options = [
        shelves
        for type_, is_result in ((source, False), (target, True))
        if type_ and (shelves := _related(operators, type_, is_result)) is not None
    ]
    if not options:
        return operators
    fewest = min(options, key=lambda shelves: sum(map(len, shelves)))
    return _at(operators, chain.from_iterable(fewest))


def _at(methods: tuple[Method, ...], positions: Iterable[int]) -> tuple[Method, ...]:
    return tuple([methods[position] for position in sorted(set(positions))])


def _related(operators: tuple[Method, ...], type_: Type, is_result: bool) -> list[list[int]] | None:
    reach, needs = _standard_reach(type_), _needs(type_)
    if not (reach and needs):
        return None
    wider, narrower = _by_side(operators, is_result)
    reaching = min((narrower.get(name, []) for name in needs), key=len)
    return [*wider.within(reach), reaching, narrower.get("", [])]


@remembered
def _by_side(
    operators: tuple[Method, ...], is_result: bool
) -> tuple[_Shelves, dict[str, list[int]]]:
    """Indexes operators by what one side needs, and by each name within that side's reach.

    An unknown reach is filed under the empty name.
    """
    sides = [
        (operator.return_type if is_result else operator.parameters[0].type) or shapes.UNKNOWN
        for operator in operators
    ]
    by_reach: dict[str, list[int]] = {}
    for position, side in enumerate(sides):
        for name in _standard_reach(side) or ("",):
            by_reach.setdefault(name, []).append(position)
    return _Shelves([[*_standard_ways(side)] for side in sides]), by_reach


@remembered
def _by_parameter(methods: tuple[Method, ...], place: int | str, is_receiver: bool) -> _Shelves:
    return _Shelves(
        [
            [needs for target in _targets(method, place) for needs in _ways(target, is_receiver)]
            for method in methods
        ]
    )


def _targets(method: Method, place: int | str) -> Iterator[Type]:
    """The types to which the argument in that place might be converted."""
    for position, parameter in enumerate(method.parameters):
        is_packed = parameter.is_params and isinstance(place, int) and place > position
        if place in (position, parameter.name) or is_packed:
            yield parameter.type
            if parameter.is_params:
                yield shapes.collection_element(parameter.type) or shapes.UNKNOWN


def _ways(target: Type, is_receiver: bool) -> Iterator[_Needs]:
    if type(target) is TypeParameter and is_receiver and target.is_method_parameter:
        # A receiver takes no user-defined conversion, so it must meet the constraints itself.
        yield from _standard_ways(target.bounds[0]) if target.bounds else ([],)
        return
    yield from _standard_ways(target)
    for operator in _implicit_operators(shapes.strip_nullable(target)):
        yield from _standard_ways(operator.parameters[0].type)


def _standard_ways(target: Type) -> Iterator[_Needs]:
    yield _needs(target)
    plain = shapes.strip_nullable(target)
    if shapes.is_kind(plain, TypeKind.ENUM):
        yield [_NUMBER]  # The constant zero.
    if type(plain) is not NamedType or plain.arguments or not plain.definition.is_source:
        yield [_UNSEEN]


def _needs(target: Type, is_inner: bool = False) -> _Needs:
    target = shapes.strip_nullable(target)
    if target.has_missing_part:
        return []
    if type(target) is ArrayType:
        return _needs(target.element, True)
    if element := shapes.span_element(target):
        return [] if shapes.keyword(element) == "char" else _needs(element, True)
    if type(target) is not NamedType or shapes.keyword(target) == "object":
        return []
    # A tuple's elements take user-defined conversions, and what is partly seen may vary either way.
    if is_inner and (target.definition.has_missing_ancestor or any(_implicit_operators(target))):
        return []
    needs = [_name(target.definition)]
    for parameter, argument in zip(
        target.definition.type_parameters, target.arguments, strict=True
    ):
        if parameter.variance is not Variance.IN:
            needs += _needs(argument, True)
    return needs


def _standard_reach(source: Type) -> frozenset[str]:
    """A type's reach by built-in conversions. A tuple's may apply operators to its elements."""
    return _reach(source, bool(shapes.tuple_elements(shapes.strip_nullable(source))))


@remembered
def _reach(source: Type, with_operators: bool = True) -> frozenset[str]:
    """Empty if the type may convert to anything."""
    names = {_ANYTHING}
    seen: set[TypeDefinition | TypeParameter] = set()
    pending = [source]
    for type_ in pending:
        for part in shapes.parts(type_):
            if type(part) is ArrayType:
                pending += shapes.lineage(shapes.lineage(part)[0])
                names |= shapes.ARRAY_INTERFACES
            elif type(part) is TypeParameter:
                if part not in seen:
                    seen.add(part)
                    pending += (*part.bounds, *shapes.lineage(part))
            elif type(part) is not NamedType:
                return frozenset()
            elif part.definition not in seen:
                seen.add(definition := part.definition)
                names.add(_name(definition))
                if definition.has_missing_ancestor:
                    names.add(_UNSEEN)
                pending += definition.supertypes
                if with_operators:
                    pending += _conversion_results(definition)
    return frozenset(names)


def _conversion_results(definition: TypeDefinition) -> Iterator[Type]:
    for member in definition.members("op_Implicit"):
        if type(member) is Method and member.return_type:
            yield member.return_type


def _name(definition: TypeDefinition) -> str:
    return _NUMBER if shapes.keyword(definition.type) in shapes.NUMBERS else definition.full_name


def _implicit_operators(type_: Type) -> Iterator[Method]:
    for owner in () if shapes.keyword(type_) else shapes.lineage(type_):
        for member in owner.members("op_Implicit"):
            if type(member) is Method and member.parameters:
                yield member
