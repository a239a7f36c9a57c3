"""Finds the types that a compilation's files declare, and gathers the parts of partial ones.

A file is read when one of its types is first wanted, with every file that declares a namesake. No
name is resolved meanwhile, so a type is whole before it is found.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Final

from purity._csharp.symbols.directory import Directory
from purity._csharp.symbols.lazy import lazy
from purity._csharp.symbols.namespaces import Homes, qualify
from purity._csharp.symbols.scopes import Environment, Imports, NamespaceScope, Scope
from purity._csharp.symbols.source_types import SourceType
from purity._csharp.symbols.types import TypeDefinition, name_with_arity
from purity._csharp.syntax.declarations import (
    CompilationUnit,
    NamespaceDeclaration,
    TopLevelStatements,
    TypeDeclaration,
)


class SourceAssembly:
    def __init__(
        self,
        compilation: Environment,
        directory: Directory,
        unit_of: Callable[[str], CompilationUnit],
        global_imports: Imports,
    ) -> None:
        self.assembly: Final = compilation.assembly
        self.namespaces: Final = directory.namespaces
        self.files: Final = directory.contents.keys()
        self.friends: Final = directory.friends
        """The assemblies named by `InternalsVisibleTo` attributes in source."""
        self._compilation = compilation
        self._directory, self._unit_of = directory, unit_of
        self._global_imports = global_imports
        self._shared: dict[str, SourceType] = {}
        """By full name, the types that every file can see."""
        self._by_file: dict[str, list[SourceType]] = {}

    @property
    def homes(self) -> Homes:
        return self._directory.homes

    @property
    def files_read(self) -> int:
        return len(self._by_file)

    @lazy
    def types(self) -> tuple[SourceType, ...]:
        files = map(self.types_in, self.files)
        return tuple(dict.fromkeys(definition for types in files for definition in types))

    def types_in(self, file: str) -> Sequence[SourceType]:
        """The types that have a part in the file."""
        if file not in self._by_file:
            files, seen = [file], {file}
            for known in files:
                files += (new for new in self._directory.sharing.get(known, ()) if new not in seen)
                seen.update(files[len(seen) :])
            for name in self._directory.in_order(files):
                self._by_file[name] = [*_FileReader(self, name).read(self._unit_of(name))]
        return self._by_file[file]

    def find_type(self, full_name: str) -> TypeDefinition | None:
        if files := self._directory.declaring.get(full_name):
            self.types_in(files[0])
        return self._shared.get(full_name)

    def extension_containers(self, name: str) -> Sequence[TypeDefinition]:
        containers = {
            definition
            for file in self._directory.extending.get(name, ())
            for definition in self.types_in(file)
            if definition.is_static and self._shared.get(definition.full_name) is definition
            if name in definition.extension_names
        }
        return sorted(containers, key=self._first_appearance)

    def _first_appearance(self, definition: SourceType) -> tuple[int, int]:
        file = definition.parts[0].file
        return self._directory.positions[file], self._by_file[file].index(definition)


class _FileReader:
    def __init__(self, assembly: SourceAssembly, file: str) -> None:
        self._assembly = assembly
        self._file = file
        self._local: dict[str, SourceType] = {}
        self._declared: dict[SourceType, None] = {}

    def read(self, unit: CompilationUnit) -> Iterable[SourceType]:
        """Declares the file's types, and gives those of which it holds a part."""
        compilation = self._assembly._compilation
        usings = (using for using in unit.usings if not using.is_global)
        bare = NamespaceScope(compilation, None, "", (), self._local)
        imports = (Imports(bare, usings), self._assembly._global_imports)
        scope = NamespaceScope(compilation, None, "", imports, self._local)
        if unit.statements:
            self._declare_program(unit.statements, scope)
        self._read_namespace(unit.members, scope)
        return self._declared

    def _read_namespace(
        self, members: Iterable[NamespaceDeclaration | TypeDeclaration], scope: NamespaceScope
    ) -> None:
        for member in members:
            if isinstance(member, TypeDeclaration):
                self._add_part(self._top_level_type(member, scope.name), member, scope)
                continue
            inner = scope
            for depth, name in enumerate(member.name, 1):
                inner = inner.enter(name, member.usings if depth == len(member.name) else ())
            self._read_namespace(member.members, inner)

    def _declare_program(self, statements: TopLevelStatements, scope: NamespaceScope) -> None:
        # A folder of scripts has several entry points. Each gets a `Program` of its own.
        taken = self._assembly._shared.get("Program")
        modifiers = ("partial", "file") if taken and taken.top_level_statements else ("partial",)
        syntax = TypeDeclaration(
            statements.span, "Program", statements.extent, modifiers, (), "class"
        )
        program = self._top_level_type(syntax, "")
        self._add_part(program, syntax, scope)
        program.top_level_statements = (statements, program.parts[-1])

    def _top_level_type(self, syntax: TypeDeclaration, namespace: str) -> SourceType:
        full_name = qualify(namespace, name_with_arity(syntax.name, len(syntax.type_parameters)))
        shared = self._assembly._shared
        if found := self._local.get(full_name):
            return found
        found = shared.get(full_name)
        is_file_local = "file" in syntax.modifiers
        if found and not is_file_local and (found.accepts_part(syntax) or found in self._declared):
            return found
        created = SourceType(self._assembly._compilation, namespace, None, syntax)
        # Two types of one name do not compile, but loose files often have them. The later is
        # treated as a `file` type, so that each file's code means its own.
        if found or is_file_local:
            created.confine_to(self._file)
            self._local[full_name] = created
        else:
            shared[full_name] = created
        return created

    def _add_part(self, definition: SourceType, syntax: TypeDeclaration, outer: Scope) -> None:
        self._declared[definition] = None
        part = definition.add_part(self._file, syntax, outer)
        for member in syntax.members:
            if isinstance(member, TypeDeclaration):
                nested = definition.declare_nested(member)
                if not nested.is_file_local:
                    self._assembly._shared.setdefault(nested.full_name, nested)
                self._add_part(nested, member, part.scope)
