"""Runs the generator of each attribute that has one."""

from collections.abc import Callable, Iterator, Mapping
from typing import Final

from msgspec.structs import replace

from purity._csharp.generators.attributes import framework, mvvm, refit
from purity._csharp.generators.attributes.spelling import name_of
from purity._csharp.syntax.declarations import (
    CompilationUnit,
    Member,
    NamespaceDeclaration,
    TypeDeclaration,
)

ON_MEMBERS: Final[Mapping[str, Callable[[Member, TypeDeclaration], Iterator[Member]]]] = {
    "GeneratedRegex": framework.generated_regex,
    "LibraryImport": framework.library_import,
    "LoggerMessage": framework.logger_message,
    "ObservableProperty": mvvm.observable_property,
    "RelayCommand": mvvm.relay_command,
    **dict.fromkeys(refit.VERBS, refit.request),
}
ON_TYPES: Final[Mapping[str, Callable[[TypeDeclaration], Iterator[Member]]]] = {
    "INotifyPropertyChanged": mvvm.observable_object,
    "JsonSerializable": framework.json_context,
    "ObservableObject": mvvm.observable_object,
}


def completed(unit: CompilationUnit) -> CompilationUnit:
    return replace(unit, members=tuple(map(_outer, unit.members)))


def _outer(
    member: NamespaceDeclaration | TypeDeclaration,
) -> NamespaceDeclaration | TypeDeclaration:
    if isinstance(member, TypeDeclaration):
        return _type(member)
    return replace(member, members=tuple(map(_outer, member.members)))


def _type(owner: TypeDeclaration) -> TypeDeclaration:
    members = [_type(one) if isinstance(one, TypeDeclaration) else one for one in owner.members]
    for name in _asked(owner, ON_TYPES) if "partial" in owner.modifiers else ():
        members += ON_TYPES[name](owner)
    for member in (member for member in owner.members if member.attributes):
        for name in _asked(member, ON_MEMBERS):
            members += ON_MEMBERS[name](member, owner)
    return replace(owner, members=tuple(members))


def _asked(member: Member, generators: Mapping[str, object]) -> list[str]:
    return [name for name in dict.fromkeys(map(name_of, member.attributes)) if name in generators]
