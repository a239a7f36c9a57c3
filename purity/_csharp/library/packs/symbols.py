"""Packs as libraries: their types, and the entry of each member that has a signature."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import Final

from msgspec.structs import replace

from purity._base.assets import asset_folder
from purity._base.vocabulary import Effect
from purity._csharp.library.packs.catalogue import Catalogue
from purity._csharp.library.packs.format import Meaning, Pack
from purity._csharp.library.packs.signatures import extension_names, type_record
from purity._csharp.metadata.records import TypeRecord
from purity._csharp.metadata.store import Index, Records, Store
from purity._csharp.symbols.library import Library, LibraryType, base_library
from purity._csharp.symbols.members import Field, Method, MethodKind
from purity._csharp.symbols.types import TypeDefinition

_MUTATORS: Final = (MethodKind.SETTER, MethodKind.ADDER, MethodKind.REMOVER)


class PackSet:
    """The packs of one scan, linked to each other and to its assemblies."""

    def __init__(self, packs: Iterable[Pack], assemblies: Sequence[Library] = ()) -> None:
        """Each pack that one of them needs must be among them."""
        self.packs: Final = {pack.name: pack for pack in packs}
        self.assemblies: Final = assemblies
        self.catalogue: Final = Catalogue(self.packs.values())
        self._libraries: dict[str, PackLibrary] = {}

    def libraries(self, names: Iterable[str]) -> list[PackLibrary]:
        """The libraries of some packs, and of the stored signatures that they use."""
        found: dict[str, None] = {}
        for pack in map(self.packs.__getitem__, names):
            own = f"pack {pack.name}"
            found |= dict.fromkeys((own, *(f"signatures {store}" for store in pack.stores)))
        return list(map(self._library, found))

    def _library(self, assembly: str) -> PackLibrary:
        if assembly not in self._libraries:
            kind, _, name = assembly.partition(" ")
            pack = self.packs[name] if kind == "pack" else None
            store = _Declared(pack, self) if pack else _stored(name)
            self._libraries[assembly] = PackLibrary(assembly, store, self, pack)
        return self._libraries[assembly]

    def visible_from(self, pack: Pack) -> list[PackLibrary]:
        names = [pack.name]
        for name in names:
            names += (needed for needed in self.packs[name].needs if needed not in names)
        return self.libraries(names)

    def kind_of(self, pack: Pack, full_name: str) -> str | None:
        """The kind, such as `class`, of a type which the pack's lines can name."""
        for library in self.visible_from(pack):
            if library.pack is None:
                if stored := library.defined_type(full_name):
                    return stored.kind.name.lower()
            elif declared := library.pack.declared.get(full_name):
                return declared[0].kind
        found = base_library().find_type(full_name)
        return found.kind.name.lower() if found else None

    def declares(self, full_name: str) -> bool:
        return any(full_name in library.type_names for library in self.libraries(self.packs))

    def own_type(self, full_name: str) -> PackType | None:
        """A pack's, even where an assembly has one of that name."""
        found = (library.defined_type(full_name) for library in self.libraries(self.packs))
        return next(filter(None, found), None)


class PackLibrary(Library):
    def __init__(self, assembly: str, store: Records, packs: PackSet, pack: Pack | None) -> None:
        """`pack` declares the types, unless they are stored signatures."""
        super().__init__(assembly, store, ())
        self.packs: Final = packs
        self.pack: Final = pack
        self.is_partial = pack is not None
        self._own: dict[str, PackType] = {}

    def find_type(self, full_name: str) -> LibraryType | None:
        """An assembly's type is the real one, and so stands in for the pack's."""
        if full_name not in self.type_names:
            return None
        real = (assembly.find_type(full_name) for assembly in self.packs.assemblies)
        return next(filter(None, real), None) or self.defined_type(full_name)

    def defined_type(self, full_name: str) -> PackType | None:
        if full_name not in self._own and (record := self._store.read(full_name)):
            self._own[full_name] = PackType(self, record)
        return self._own.get(full_name)

    def find_referenced_type(self, full_name: str) -> TypeDefinition | None:
        libraries = self.packs.visible_from(self.pack) if self.pack else [self]
        found = (library.find_type(full_name) for library in (*libraries, base_library()))
        return next(filter(None, found), None)


class PackType(LibraryType):
    def __init__(self, library: PackLibrary, record: TypeRecord) -> None:
        super().__init__(library, record)
        self.catalogue: Final = library.packs.catalogue
        self._section = library.pack.declared[self.full_name][1] if library.pack else None

    def meaning(self, member: Method | Field, parameter_types: Sequence[str]) -> Meaning | None:
        """The clauses after its signature, or else those of a line that names it."""
        if isinstance(member, Method) and self._section:
            signature = self._section.signatures.get(member.row)
            if signature and signature.meaning:
                return _for_accessor(signature.meaning, member)
        match = self.catalogue.match(self.full_name, member.name.replace(".", "#"), parameter_types)
        return match.meaning if match else None


class _Declared:
    """The types that a pack's own text declares."""

    def __init__(self, pack: Pack, packs: PackSet) -> None:
        self._pack, self._packs = pack, packs

    @cached_property
    def index(self) -> Index:
        declared = self._pack.declared
        namespaces: set[str] = set()
        extensions: dict[str, tuple[str, ...]] = {}
        for full_name, (_, section) in declared.items():
            namespace = full_name
            while namespace := namespace.rpartition(".")[0]:
                namespaces.add(namespace)
            for name in dict.fromkeys(extension_names(section)):
                extensions[name] = (*extensions.get(name, ()), full_name)
        types = dict.fromkeys(sorted(declared), 0)
        return Index(tuple(sorted(namespaces - declared.keys())), types, (), extensions)

    def read(self, full_name: str) -> TypeRecord | None:
        found = self._pack.declared.get(full_name)
        return type_record(*found, self._kind_of) if found else None

    def _kind_of(self, full_name: str) -> str | None:
        return self._packs.kind_of(self._pack, full_name)


@cache
def _stored(name: str) -> Store:
    return Store.open(asset_folder("data") / "dotnet" / f"{name}.bin")


def _for_accessor(meaning: Meaning, method: Method) -> Meaning:
    """One line declares both accessors, so it need not say that the setter changes something."""
    if method.kind not in _MUTATORS:
        return meaning
    entry = replace(meaning.entry, returns=(), keeps=(*meaning.entry.keeps, "value"))
    if method.is_static:
        effects = (entry.effects - {Effect.READS_STATIC}) | {Effect.WRITES_STATIC}
        return replace(meaning, entry=replace(entry, effects=effects))
    return replace(meaning, entry=replace(entry, writes=(*entry.writes, "this")))
