"""Compiled libraries as symbols. A type is decoded when named, and a member when asked for."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import Final

from purity._csharp.metadata import records
from purity._csharp.metadata.store import Records, Store, base_library_path
from purity._csharp.symbols.hierarchy import HierarchyType
from purity._csharp.symbols.lazy import lazy
from purity._csharp.symbols.library_members import (
    ACCESSIBILITIES,
    Linker,
    MemberRecord,
    member_name,
)
from purity._csharp.symbols.members import Event, Member, Method, Property
from purity._csharp.symbols.namespaces import Homes, homes_of
from purity._csharp.symbols.types import (
    Attribute,
    Bases,
    MissingType,
    NamedType,
    Type,
    TypeDefinition,
    TypeKind,
    name_with_arity,
)


@cache
def base_library() -> Library:
    """The .NET reference pack."""
    return Library("", Store.open(base_library_path()), ())


class Library:
    has_code = False
    """Whether its private members and its bodies are known, as those of source are."""
    is_partial = False
    """Whether it lists only some of the real library's types and members, as a pack does."""

    def __init__(self, assembly: str, store: Records, dependencies: Sequence[Library]) -> None:
        self.assembly: Final = assembly
        self._store = store
        self._dependencies = dependencies
        self._types: dict[str, LibraryType] = {}

    @property
    def namespaces(self) -> Collection[str]:
        return self._store.index.namespaces

    @property
    def type_names(self) -> Collection[str]:
        """Every full name, sorted. Listing them decodes no type."""
        return self._store.index.types.keys()

    @lazy
    def homes(self) -> Homes:
        return homes_of((*self.namespaces, *self.type_names))

    def types(self) -> Iterator[LibraryType]:
        return filter(None, map(self.find_type, self.type_names))

    def find_type(self, full_name: str) -> LibraryType | None:
        """One that other code can mean by that name."""
        return self.defined_type(full_name)

    def defined_type(self, full_name: str) -> LibraryType | None:
        found = self._types.get(full_name)
        if found is None and (record := self._store.read(full_name)):
            found = self._types[full_name] = LibraryType(self, record)
        return found

    def find_referenced_type(self, full_name: str) -> TypeDefinition | None:
        """A type that one of this library's signatures names."""
        for library in (self, *self._dependencies):
            if found := library.find_type(full_name):
                return found
        return None

    def extension_containers(self, name: str) -> Sequence[TypeDefinition]:
        return [*filter(None, map(self.find_type, self._store.index.extensions.get(name, ())))]


class LibraryType(HierarchyType):
    def __init__(self, library: Library, record: records.TypeRecord) -> None:
        outer = library.defined_type(record.containing_type) if record.containing_type else None
        around = outer.type_parameters if outer else ()
        self._linker = Linker(library.find_referenced_type, around).declare(
            record.type_parameters, of_method=False
        )
        super().__init__(
            assembly=library.assembly,
            namespace=record.namespace,
            containing_type=outer,
            name=record.name,
            own_type_parameters=self._linker.type_parameters[len(around) :],
            kind=TypeKind[record.kind.upper()],
            accessibility=ACCESSIBILITIES[record.access],
        )
        self.is_source = library.has_code
        self.is_partial = library.is_partial
        self.is_sealed = record.is_sealed
        self.is_abstract = record.is_abstract
        self.is_static = record.is_static
        self.is_readonly = record.is_readonly
        self.is_ref = record.is_ref
        self.is_record = record.is_record
        self._library = library
        self._record = record
        self._members: dict[str, tuple[Member, ...]] = {}

    @lazy
    def bases(self) -> Bases:
        base = self._linker.optional_type(self._record.base_type)
        interfaces = [self._linker.type(each) for each in self._record.interfaces]
        missing = tuple(each for each in (base, *interfaces) if isinstance(each, MissingType))
        if isinstance(base, MissingType):
            base = self._linker.type(records.Named("System.Object"))
        return Bases(
            base if isinstance(base, NamedType) else None,
            tuple(each for each in interfaces if isinstance(each, NamedType)),
            missing,
        )

    @lazy
    def _records(self) -> dict[str, list[MemberRecord]]:
        record = self._record
        named: dict[str, list[MemberRecord]] = {}
        every: list[MemberRecord] = [
            *record.fields,
            *record.methods,
            *record.properties,
            *record.events,
        ]
        for each in every:
            named.setdefault(member_name(each), []).append(each)
        return named

    def _declared(self, name: str) -> tuple[Member, ...]:
        if name not in self._members:
            found = self._records.get(name, ())
            self._members[name] = tuple(self._linker.member(self.type, each) for each in found)
        return self._members[name]

    def members(self, name: str) -> tuple[Member, ...]:
        if name not in self._records:
            return ()
        return tuple(each for each in self._declared(name) if each.is_nameable)

    def extension_members(self, name: str) -> tuple[Method | Property, ...]:
        found = (each for each in self._declared(name) if isinstance(each, Method | Property))
        return tuple(each for each in found if each.extended_type)

    @lazy
    def all_members(self) -> tuple[Member, ...]:
        found: list[Member] = []
        for member in (each for name in self._records for each in self._declared(name)):
            found.append(member)
            if isinstance(member, Property | Event):
                found += member.accessors
        return tuple(found)

    def nested_type(self, name: str, arity: int = 0) -> TypeDefinition | None:
        if not self._record.nested_types:
            return None
        return self._library.find_type(f"{self.full_name}.{name_with_arity(name, arity)}")

    @property
    def nested_types(self) -> tuple[TypeDefinition, ...]:
        return tuple(filter(None, map(self._library.find_type, self._record.nested_types)))

    @lazy
    def attributes(self) -> tuple[Attribute, ...]:
        return self._linker.attributes(self._record.attributes)

    @lazy
    def enum_underlying_type(self) -> Type | None:
        return self._linker.optional_type(self._record.enum_underlying_type)
