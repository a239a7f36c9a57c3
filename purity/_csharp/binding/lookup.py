"""Finds a type's members by name: inherited, not hidden, and accessible from where the code is."""

from __future__ import annotations

from typing import Final, TypeAlias, TypeVar

from purity._csharp.binding import shapes
from purity._csharp.symbols import core
from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.member_sets import member_set
from purity._csharp.symbols.members import CONSTRUCTOR, Member, Method, Property
from purity._csharp.symbols.scopes import ExtensionGroups, Scope
from purity._csharp.symbols.types import (
    Accessibility,
    ArrayType,
    NamedType,
    Type,
    TypeDefinition,
    TypeParameter,
)

_Extension = TypeVar("_Extension", Method, Property)
_Access: TypeAlias = tuple[Accessibility, TypeDefinition]

_PUBLIC: Final = {Accessibility.PUBLIC}
_INTERNAL: Final = (Accessibility.INTERNAL, Accessibility.PROTECTED_INTERNAL)


def find(scope: Scope, type_: Type, name: str, *, invoked: bool = False) -> tuple[Member, ...]:
    """Overloads, most derived first, or else one member of another kind."""
    found, is_final = _named(type_, id(type_), name)
    if is_final and not (invoked and found and type(found[0]) is not Method):
        return found
    return _usable(scope, found, invoked)


@remembered
def _usable(scope: Scope, members: tuple[Member, ...], invoked: bool) -> tuple[Member, ...]:
    samples = _access_samples(members).items()
    usable = frozenset(access for access, member in samples if is_accessible(scope, member))
    return _with_access(members, usable, invoked)


@remembered
def _access_samples(members: tuple[Member, ...]) -> dict[_Access, Member]:
    """One member for each kind of access, since many scopes may ask about many overloads."""
    return {_access_of(member): member for member in members}


def _access_of(member: Member) -> _Access:
    return member.accessibility, member.owner.definition


@remembered
def _with_access(
    members: tuple[Member, ...], usable: frozenset[_Access], invoked: bool
) -> tuple[Member, ...]:
    suitable = [member for member in members if not invoked or _is_invocable(member)]
    return _unhidden([member for member in suitable if _access_of(member) in usable])


def find_inaccessible(type_: Type, name: str) -> tuple[Member, ...]:
    """The last resort, since the attribute that grants access to internals may be generated."""
    found = _named(type_, id(type_), name)[0]
    return _unhidden([each for each in found if each.accessibility in _INTERNAL])


def methods(
    scope: Scope, type_: Type, name: str, is_static: bool | None = None
) -> tuple[Method, ...]:
    return methods_among(find(scope, type_, name, invoked=True), is_static)


@remembered
def methods_among(members: tuple[Member, ...], is_static: bool | None) -> tuple[Method, ...]:
    """The static ones, the others, or for `None` both."""
    found = (member for member in members if type(member) is Method)
    return member_set(method for method in found if is_static in (None, method.is_static))


@remembered
def generic_among(members: tuple[Member, ...]) -> tuple[Method, ...]:
    return member_set(method for method in methods_among(members, None) if method.type_parameters)


@remembered
def extensions(scope: Scope, name: str) -> ExtensionGroups:
    return scope.extension_members(name)


@remembered
def extensions_of_kind(
    scope: Scope, name: str, kind: type[_Extension], has_receiver: bool
) -> tuple[tuple[_Extension, ...], ...]:
    groups = (_of_kind(group, kind, has_receiver) for group in extensions(scope, name))
    return tuple(filter(None, groups))


@remembered
def _of_kind(
    group: tuple[Method | Property, ...], kind: type[_Extension], has_receiver: bool
) -> tuple[_Extension, ...]:
    found = (member for member in group if type(member) is kind)
    return member_set(member for member in found if member.is_extension == has_receiver)


def constructors(scope: Scope, type_: NamedType) -> tuple[Method, ...]:
    declared = type_.members(CONSTRUCTOR)
    return methods_among(_usable(scope, declared, True) or declared, None)


@remembered
def _named(type_: Type, _identity: int, name: str) -> tuple[tuple[Member, ...], bool]:
    """Every member of that name that is not overridden, and whether any code may use them all.

    The cache goes by identity, because equal types may differ in the names of tuple elements.
    """
    if type(type_) is NamedType and (base := type_.base_type) and not _declared(type_, name):
        return _named(base, id(base), name)  # Many subclasses then share one set of overloads.
    found: list[Member] = []
    overridden: set[Member] = set()
    for owner in _searched(type_, id(type_)):
        for member in _declared(owner, name):
            if member.definition not in overridden:
                found.append(member)
            if member.is_override and isinstance(member, Method | Property) and member.overridden:
                overridden.add(member.overridden.definition)
    is_public = {each.accessibility for each in found} <= _PUBLIC
    return member_set(found), is_public and len(_unhidden(found)) == len(found)


def _declared(owner: NamedType, name: str) -> tuple[Member, ...]:
    """A type's own members of a name, with the accessors of extension properties.

    Code may call those as static methods.
    """
    if not (owner.definition.is_static and name.startswith(("get_", "set_"))):
        return owner.members(name)
    accessors = (
        accessor
        for member in owner.definition.extension_members(name.partition("_")[2])
        if type(member) is Property
        for accessor in member.accessors
        if accessor.name == name
    )
    return (*owner.members(name), *accessors)


@remembered
def _searched(type_: Type, _identity: int) -> list[NamedType]:
    if type(type_) is ArrayType:
        type_ = core.well_known("System.Array")
    lineage = shapes.lineage(type_)
    classes = [each for each in lineage if not each.definition.is_interface]
    if type(type_) is not TypeParameter and not (lineage and lineage[0].definition.is_interface):
        return classes
    interfaces = [each for each in lineage if each.definition.is_interface]
    interfaces.sort(key=lambda each: -len(each.supertypes))
    own_classes = [each for each in classes if shapes.keyword(each) != "object"]
    return [*own_classes, *interfaces, core.keyword_type("object")]


def _unhidden(members: list[Member]) -> tuple[Member, ...]:
    if len(members) < 2:
        return tuple(members)
    first = members[0]
    if type(first) is Method or (type(first) is Property and first.is_indexer):
        return member_set(member for member in members if type(member) is type(first))
    return (first,)


def _is_invocable(member: Member) -> bool:
    return isinstance(member, Method) or shapes.is_invocable(member.type)


def is_accessible(scope: Scope, member: Member) -> bool:
    access = member.accessibility
    if access is Accessibility.PUBLIC:
        return True
    owner = member.owner.definition
    if scope.is_within(owner):
        return True
    if access in _INTERNAL and scope.compilation.sees_internals(owner.assembly):
        return True
    if access in (Accessibility.PRIVATE, Accessibility.INTERNAL) or not scope.containing_type:
        return False
    return any(owner in each.ancestors for each in scope.containing_type.enclosing_types)
