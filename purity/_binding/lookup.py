"""Finds a type's members by name: inherited, not hidden, and accessible from where the code is."""

from __future__ import annotations

from functools import lru_cache
from typing import Final

from purity._binding import shapes
from purity._binding.shapes import CACHE_SIZE
from purity._symbols import core
from purity._symbols.compilation import Compilation
from purity._symbols.members import CONSTRUCTOR, Member, Method, Property
from purity._symbols.scopes import ExtensionGroups, Scope
from purity._symbols.types import Accessibility, ArrayType, NamedType, Type, TypeParameter

_INTERNAL: Final = (Accessibility.INTERNAL, Accessibility.PROTECTED_INTERNAL)


def find(scope: Scope, type_: Type, name: str, *, invoked: bool = False) -> tuple[Member, ...]:
    """Overloads, most derived first, or else one member of another kind."""
    found, is_final = _named(type_, id(type_), name)
    if is_final and not (invoked and found and not _is_invocable(found[0])):
        return found
    usable = [each for each in found if not invoked or _is_invocable(each)]
    return _unhidden([each for each in usable if is_accessible(scope, each)])


def find_inaccessible(type_: Type, name: str) -> tuple[Member, ...]:
    """The last resort, since the attribute that grants access to internals may be generated."""
    found = _named(type_, id(type_), name)[0]
    return _unhidden([each for each in found if each.accessibility in _INTERNAL])


def methods(scope: Scope, type_: Type, name: str) -> tuple[Method, ...]:
    return tuple([each for each in find(scope, type_, name, invoked=True) if type(each) is Method])


@lru_cache(CACHE_SIZE)
def extensions(scope: Scope, name: str) -> ExtensionGroups:
    return scope.extension_members(name)


def constructors(scope: Scope, type_: NamedType) -> tuple[Method, ...]:
    declared = [each for each in type_.members(CONSTRUCTOR) if type(each) is Method]
    return tuple([each for each in declared if is_accessible(scope, each)] or declared)


@lru_cache(CACHE_SIZE)
def _named(type_: Type, _identity: int, name: str) -> tuple[tuple[Member, ...], bool]:
    """Every member of that name that is not overridden, and whether any code may use them all.

    The cache goes by identity, because equal types may differ in the names of tuple elements.
    """
    found: list[Member] = []
    overridden: set[Member] = set()
    for owner in _searched(type_):
        for member in owner.members(name):
            if member.definition not in overridden:
                found.append(member)
            if isinstance(member, Method | Property) and member.is_override and member.overridden:
                overridden.add(member.overridden.definition)
    if all(each.accessibility is Accessibility.PUBLIC for each in found):
        unhidden = _unhidden(found)
        if len(unhidden) == len(found):
            return unhidden, True
    return tuple(found), False


def _searched(type_: Type) -> list[NamedType]:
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
        return tuple([each for each in members if type(each) is type(first)])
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
    if access in _INTERNAL and _sees_internals(scope.compilation, owner.assembly):
        return True
    if access in (Accessibility.PRIVATE, Accessibility.INTERNAL) or not scope.containing_type:
        return False
    return any(owner in each.ancestors for each in scope.containing_type.enclosing_types)


def _sees_internals(compilation: Compilation, assembly: str) -> bool:
    return assembly == compilation.assembly or any(
        each.assembly == assembly and compilation.assembly in each.source.friends
        for each in compilation.references
    )
