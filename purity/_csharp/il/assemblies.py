"""Referenced assemblies as libraries whose code can be read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Final, NamedTuple

from purity._csharp.metadata.images import Code, Image
from purity._csharp.metadata.store import Store
from purity._csharp.symbols.library import Library, LibraryType, base_library
from purity._csharp.symbols.members import Member
from purity._csharp.symbols.types import NamedType, TypeDefinition

_PLATFORM_PREFIXES: Final = ("System", "Microsoft", "mscorlib", "netstandard", "WindowsBase")


def is_of_platform(image: Image) -> bool:
    """Whether it is .NET's own, or a backport. Another's type only shares a name with .NET's."""
    return image.name.partition(".")[0] in _PLATFORM_PREFIXES


class AssemblyFile(NamedTuple):
    image: Image
    data: bytes


def link_assemblies(files: Iterable[AssemblyFile]) -> tuple[Assembly, ...]:
    """Assemblies of different names, which may refer to each other and to the base library."""
    linked: list[Assembly] = []
    linked += [Assembly(file, linked) for file in files]
    return tuple(linked)


class Assembly(Library):
    has_code = True

    def __init__(self, file: AssemblyFile, peers: Sequence[Assembly]) -> None:
        image = file.image
        super().__init__(image.name, Store(image.signatures, image.name), ())
        self.image: Final = image
        self.data: Final = file.data
        self.peers: Final = peers
        self.stand_ins: Sequence[Library] = ()
        """The packs' types, for those that it names and that no peer has."""
        self._referenced: dict[str, TypeDefinition | None] = {}

    @cached_property
    def code(self) -> Code:
        return self.image.read_code()

    def find_type(self, full_name: str) -> LibraryType | None:
        """A backport of a public type of the base library is left to the base library."""
        return None if self.repeats_base_library(full_name) else super().find_type(full_name)

    def repeats_base_library(self, full_name: str) -> bool:
        is_shared = full_name in self.type_names and full_name in base_library().type_names
        return is_shared and is_of_platform(self.image) and self._exports(full_name)

    def find_referenced_type(self, full_name: str) -> TypeDefinition | None:
        if full_name not in self._referenced:
            self._referenced[full_name] = next(filter(None, self._namesakes(full_name)), None)
        return self._referenced[full_name]

    def _namesakes(self, full_name: str) -> Iterator[TypeDefinition | None]:
        yield self.find_type(full_name)
        yield base_library().find_type(full_name)
        if self._closes_cycle(full_name):
            return
        holders = [each for each in self.peers if full_name in each.type_names]
        for peer in sorted(holders, key=lambda each: not each._exports(full_name)):
            yield peer.find_type(full_name)
        yield from (library.defined_type(full_name) for library in self.stand_ins)

    def _closes_cycle(self, base: str) -> bool:
        """Assemblies built against older versions of each other may each hold the other's base."""
        below: set[str] = set()
        found = set(self.image.subtypes.get(base, ()))
        while found:
            below |= found
            tables = (peer.image.subtypes for peer in self.peers)
            found = {each for table in tables for name in found for each in table.get(name, ())}
            found -= below
        return base in below

    def _exports(self, full_name: str) -> bool:
        """Whether the type, or the outermost one around it, is public."""
        while full_name and full_name not in self.image.public_types:
            full_name = full_name.rpartition(".")[0]
        return bool(full_name)

    def subtypes(self, definition: TypeDefinition) -> Iterator[TypeDefinition]:
        """The types here that derive from it directly."""
        names = self.image.subtypes.get(definition.full_name, ())
        found = filter(None, map(self.find_type, names))
        return (each for each in found if definition in each.ancestors)

    # What code here means by a member. The base library's own code needs other answers.

    def public_face(self, type_: NamedType) -> NamedType:
        """The type of `this` in a type's code."""
        return type_

    def declarers(self, type_: NamedType, user: TypeDefinition) -> Iterator[NamedType]:
        """Where to look. A member may have moved to a base class since `user` was compiled."""
        yield type_
        yield from (each for each in type_.supertypes if not each.definition.is_interface)

    def can_call(self, member: Member) -> bool:
        return True
