"""The base library's own assemblies, as they are read to derive entries for the catalogue.

Each public type then exists twice. Its face is the shipped signature, which the table describes,
and which all code names. Its inside has the private members and the IL. A name means the face's
member where the table has an entry for that, so the table is applied before anything is solved.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from purity._csharp.il.assemblies import Assembly, AssemblyFile
from purity._csharp.il.raising import body_of
from purity._csharp.library.conventions import curated_entry
from purity._csharp.library.table import load_table
from purity._csharp.symbols.library import base_library
from purity._csharp.symbols.members import Member, Method
from purity._csharp.symbols.types import NamedType, TypeDefinition


def link_runtime(files: Iterable[AssemblyFile]) -> tuple[RuntimeAssembly, ...]:
    linked: list[Assembly] = []
    made = tuple(RuntimeAssembly(file, linked) for file in files)
    linked += made
    return made


class RuntimeAssembly(Assembly):
    def insides(self) -> Iterator[TypeDefinition]:
        """This assembly's own definitions of the base library's types."""
        names = (each for each in self.type_names if self.repeats_base_library(each))
        return filter(None, map(self.defined_type, names))

    def public_face(self, type_: NamedType) -> NamedType:
        name = type_.definition.full_name
        face = base_library().find_type(name) if self.repeats_base_library(name) else None
        return face.construct(type_.arguments) if face else type_

    def declarers(self, type_: NamedType, user: TypeDefinition) -> Iterator[NamedType]:
        for face in super().declarers(type_, user):
            yield face
            name = face.definition.full_name
            if not face.definition.is_source and _may_look_inside(name, user):
                holders = (each for each in self.peers if each.repeats_base_library(name))
                insides = filter(None, (each.defined_type(name) for each in holders))
                yield from (each.construct(face.arguments) for each in insides)

    def can_call(self, member: Member) -> bool:
        """Only a face has subtypes, so nothing can be dispatched on an inside."""
        if not isinstance(member, Method):
            return True
        owner = member.owner.definition
        if not owner.is_source:
            return member.is_overridable or curated_entry(member) is not None
        is_inside = owner.full_name in base_library().type_names
        return not (member.is_overridable and (is_inside or owner.is_interface))


def is_substantial(assembly: Assembly, method: Method) -> bool:
    """Whether it has code that neither always throws nor just returns a constant."""
    body = body_of(assembly, method)
    names = {instruction.name for instruction in body.instructions} if body else set()
    return "ret" in names and not names.isdisjoint(("ldarg", "ldarga", "ldsfld", "call", "newobj"))


def is_abstracted(full_name: str) -> bool:
    """Whether the table gives a type's values a layout in which its real fields have no place."""
    return load_table().is_view(full_name) or load_table().is_immutable(full_name)


def _may_look_inside(full_name: str, user: TypeDefinition) -> bool:
    """An object that the table's entries made has nothing in its real fields."""
    if not load_table().sections_of(full_name):
        return True
    lineage = (*user.enclosing_types, *user.ancestors)
    return not is_abstracted(full_name) and any(each.full_name == full_name for each in lineage)
