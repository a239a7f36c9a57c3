"""Which method overrides or implements which, and so what a dispatched call runs on each type.

Where a missing type leaves a match in doubt, every possibility is kept: to drop an override would
hide its effects. Which types a receiver may have is left to the analysis.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum, auto
from itertools import chain
from typing import NamedTuple, TypeAlias, TypeVar

from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.ids import member_id, type_id
from purity._csharp.symbols.lazy import lazy
from purity._csharp.symbols.members import Event, Member, Method, MethodKind, Property, RefKind
from purity._csharp.symbols.types import Accessibility, NamedType, Type, TypeDefinition

VirtualTable: TypeAlias = Mapping[Method, tuple[Method, ...]]

_T = TypeVar("_T")


def virtual_table(definition: TypeDefinition) -> VirtualTable:
    """What runs on an instance of exactly this type, for each method that a call could name.

    The keys are the overridable and interface methods of the type and its ancestors. Keys and
    targets are definitions. A method left abstract has no target. One has several if its generic
    interface is implemented more than once, or if a missing type leaves a doubt.
    """
    return _dispatch(definition).table


class HierarchyType(TypeDefinition):
    """The base of every definition, whether from source or a library. It compares signatures."""

    def id_of(self, member: Member) -> str:
        return member_id(member)

    def overridden_by(self, method: Method) -> Method | None:
        found = _overridden(method.definition).methods
        return found[0].substitute(method.owner.substitution) if found else None

    @lazy
    def dispatch(self) -> Dispatch:
        """Kept on the type, so that the tables are freed with it."""
        return Dispatch(self)


def _dispatch(definition: TypeDefinition) -> Dispatch:
    assert isinstance(definition, HierarchyType)
    return definition.dispatch


def inherit_constraints(method: Method) -> None:
    """Copies to an override or an explicit implementation the constraints that it cannot repeat."""
    declared = _overridden(method).methods
    for interface in method.owner.supertypes:
        if interface == method.explicit_interface:
            declared = _matching(method, _namesakes(interface, method)).methods
    for base in declared[:1]:
        substitution = base.construct(method.type_parameters).substitution
        for own, inherited in zip(method.type_parameters, base.type_parameters, strict=True):
            own.has_class_constraint = inherited.has_class_constraint
            own.has_struct_constraint = inherited.has_struct_constraint
            own.has_constructor_constraint = inherited.has_constructor_constraint
            own.constraints = tuple(each.substitute(substitution) for each in inherited.constraints)


class Dispatch:
    """One type's tables. Each is built from its base class's, which is why they are kept."""

    def __init__(self, definition: TypeDefinition) -> None:
        self._type = definition.type
        self._methods = [each for each in definition.all_members if isinstance(each, Method)]
        self._base = _dispatch(definition.base_type.definition) if definition.base_type else None

    @lazy
    def table(self) -> VirtualTable:
        overrides = self._overrides
        table = dict(overrides)
        for declared, found in self._implementations.items():
            if len(found) == 1 and len(last := overrides.get(found[0], found)) == 1:
                table[declared] = last
            else:
                lasts = (overrides.get(target, (target,)) for target in found)
                table[declared] = _unique(chain.from_iterable(lasts))
        return {declared: _concrete(targets) for declared, targets in table.items()}

    @lazy
    def _overrides(self) -> VirtualTable:
        """For each virtual method of the class and its bases, the last override."""
        table = dict(self._base._overrides) if self._base else {}
        for method in self._methods:
            if method.is_virtual or method.is_abstract or method.is_override:
                table[method] = (method,)
            for declared, is_certain in _all_overridden(method) if method.is_override else ():
                table[declared] = (method,) if is_certain else (*table.get(declared, ()), method)
        return table

    @lazy
    def _implementations(self) -> VirtualTable:
        """For each interface method, what it is mapped to, before any override of that."""
        table = dict(self._base._implementations) if self._base else {}
        relisted = {each.definition for each in self._listed}
        mapped: dict[Method, list[Method]] = {}
        for interface in self._interfaces:
            if interface.definition in relisted:
                slots = _dispatch(interface.definition)._slots
                classes = self._classes_mapping(interface) if slots else ()
                for declared in slots:
                    found = self._implement(declared.as_member_of(interface), classes)
                    mapped.setdefault(declared, []).extend([target.definition for target in found])
        return table | {declared: _unique(found) for declared, found in mapped.items()}

    @lazy
    def _slots(self) -> list[Method]:
        return [each for each in self._methods if each.is_overridable and each.is_nameable]

    @lazy
    def _explicit(self) -> dict[tuple[str, MethodKind], list[Method]]:
        found: dict[tuple[str, MethodKind], list[Method]] = {}
        for method in self._methods:
            if method.explicit_interface:
                found.setdefault(_slot_name(method), []).append(method)
        return found

    @lazy
    def _listed(self) -> list[NamedType]:
        """The interfaces that the type implements afresh, whatever its base class does."""
        # An explicit implementation reveals an interface that is inherited through a missing one.
        named = (each.explicit_interface for each in self._methods)
        direct = _unique((*self._type.interfaces, *(n for n in named if isinstance(n, NamedType))))
        return [each for interface in direct for each in (interface, *interface.supertypes)]

    @lazy
    def _interfaces(self) -> tuple[NamedType, ...]:
        found = (*self._type.supertypes, *self._listed)
        return _unique(each for each in found if each.definition.is_interface)

    @lazy
    def _slot_names(self) -> frozenset[str]:
        return frozenset(_slot_name(method)[0] for method in self._methods)

    @lazy
    def _overriding_interfaces(self) -> list[NamedType]:
        return [listed for listed in self._interfaces if _dispatch(listed.definition)._explicit]

    def _classes_mapping(self, interface: NamedType) -> list[tuple[NamedType, frozenset[str]]]:
        """The last class that lists the interface, then its bases, each with its slots' names."""
        classes = [self._type, *_base_classes(self._type)]
        start = next((i for i, owner in enumerate(classes) if _lists(owner, interface)), 0)
        return [(owner, _dispatch(owner.definition)._slot_names) for owner in classes[start:]]

    def _implement(
        self, declared: Method, classes: Iterable[tuple[NamedType, frozenset[str]]]
    ) -> list[Method]:
        """Interface mapping. The first certain match ends the search."""
        name, _ = _slot_name(declared)
        targets: list[Method] = []
        for owner, names in classes:
            if name in names:
                found = _implementations_in(owner, declared)
                targets += found.methods
                if found.is_certain:
                    return targets
        return targets + self._defaults(declared)

    def _defaults(self, declared: Method) -> list[Method]:
        """The most specific of the bodies that interfaces give the method."""
        found = [declared]
        for interface in self._overriding_interfaces:
            found += _matching(declared, _explicit_for(interface, declared)).methods
        if len(found) == 1:
            return found
        superseded = {base for each in found for base in each.owner.supertypes}
        return [each for each in found if each.owner not in superseded]


@remembered
def _implementations_in(owner: NamedType, declared: Method) -> _Matches:
    """Remembered, since each subclass that lists an interface again asks its bases again."""
    explicit = _matching(declared, _explicit_for(owner, declared), with_result=True)
    if explicit.is_certain or owner.definition.is_interface:
        return explicit
    namesakes = _namesakes(owner, declared)
    public = (method for method in namesakes if method.accessibility is Accessibility.PUBLIC)
    implicit = _matching(declared, public, with_result=True)
    return _Matches(explicit.methods + implicit.methods, implicit.is_certain)


def _concrete(methods: tuple[Method, ...]) -> tuple[Method, ...]:
    if len(methods) == 1:
        return () if methods[0].is_abstract else methods
    return tuple([each for each in methods if not each.is_abstract])


def _lists(owner: NamedType, interface: NamedType) -> bool:
    listed = _dispatch(owner.definition)._listed
    return any(
        each.definition is interface.definition and each.substitute(owner.substitution) == interface
        for each in listed
    )


def _explicit_for(owner: NamedType, declared: Method) -> Iterator[Method]:
    for method in _dispatch(owner.definition)._explicit.get(_slot_name(declared), ()):
        named = method.explicit_interface
        if (
            isinstance(named, NamedType)
            and named.definition is declared.owner.definition
            and _compare(named.substitute(owner.substitution), declared.owner) > _Likeness.DIFFERENT
        ):
            yield method.as_member_of(owner)


def _base_classes(start: NamedType) -> Iterator[NamedType]:
    return (each for each in start.supertypes if not each.definition.is_interface)


def _slot_name(method: Method) -> tuple[str, MethodKind]:
    # An indexer's accessors may be named differently from those that they implement.
    return (method.associated or method).name, method.kind


def _namesakes(owner: NamedType, method: Method) -> Iterator[Method]:
    name, kind = _slot_name(method)
    for member in owner.members(name):
        for each in member.accessors if isinstance(member, (Property, Event)) else (member,):
            if isinstance(each, Method) and each.kind is kind:
                yield each


class _Matches(NamedTuple):
    methods: tuple[Method, ...]
    is_certain: bool


def _overridden(method: Method) -> _Matches:
    """The nearest method that this one certainly overrides, and any nearer that it might."""
    doubtful: tuple[Method, ...] = ()
    for base in _base_classes(method.owner) if method.is_override else ():
        virtual = (
            each
            for each in _namesakes(base, method)
            if each.is_virtual or each.is_abstract or each.is_override
        )
        found = _matching(method, virtual)
        if found.is_certain and not doubtful:
            return found
        doubtful += found.methods
        if found.is_certain:
            break
    return _Matches(doubtful, is_certain=False)


def _all_overridden(method: Method) -> Iterable[tuple[Method, bool]]:
    """The definitions that it overrides, directly or not, each with whether that is certain."""
    reached: dict[Method, bool] = {}
    pending = [(method, True)]
    for current, is_certain in pending:
        found = _overridden(current)
        for each in found.methods:
            if each.definition not in reached:
                reached[each.definition] = is_certain and found.is_certain
                pending.append((each.definition, reached[each.definition]))
    return reached.items()


class _Likeness(IntEnum):
    DIFFERENT = auto()
    DOUBTFUL = auto()
    SAME = auto()


def _matching(
    method: Method, candidates: Iterable[Method], *, with_result: bool = False
) -> _Matches:
    """The candidates that have the method's signature or, failing any, those that might."""
    rated = [(each, _compare_signatures(method, each, with_result)) for each in candidates]
    if same := tuple(each for each, likeness in rated if likeness is _Likeness.SAME):
        return _Matches(same, is_certain=True)
    doubtful = tuple(each for each, likeness in rated if likeness is _Likeness.DOUBTFUL)
    return _Matches(doubtful, is_certain=False)


def _compare_signatures(method: Method, other: Method, with_result: bool) -> _Likeness:
    if _shape(method) != _shape(other):
        return _Likeness.DIFFERENT
    if other.type_parameters:
        other = other.construct(method.type_parameters)
    pairs = zip(method.parameters, other.parameters, strict=True)
    found = [_compare(left.type, right.type) for left, right in pairs]
    if with_result:
        found.append(_compare(method.return_type, other.return_type))
    return min(found, default=_Likeness.SAME)


def _shape(method: Method) -> object:
    by_value = [each.ref_kind is RefKind.VALUE for each in method.parameters]
    return method.is_static, len(method.type_parameters), by_value


def _compare(left: Type | None, right: Type | None) -> _Likeness:
    if left == right:
        return _Likeness.SAME
    if left and right and (left.has_missing_part or right.has_missing_part):
        return _Likeness.DOUBTFUL
    # `dynamic` is `object`, and a polyfill stands for the library's type of its name.
    return _Likeness.SAME if type_id(left) == type_id(right) else _Likeness.DIFFERENT


def _unique(items: Iterable[_T]) -> tuple[_T, ...]:
    return tuple(dict.fromkeys(items))
