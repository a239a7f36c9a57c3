"""One project under one target framework: its source, and all that its source can name.

Creating a compilation reads no file. Types are declared, and names resolved, on demand.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Final

from purity._base.language import Language
from purity._csharp.symbols.advice import Adviser
from purity._csharp.symbols.cycles import Cycles
from purity._csharp.symbols.directory import Directory, contents_of
from purity._csharp.symbols.extern_aliases import as_aliased
from purity._csharp.symbols.lazy import lazy
from purity._csharp.symbols.library import Library, base_library
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.namespaces import MergedNamespaces
from purity._csharp.symbols.scopes import Imports, NamespaceScope
from purity._csharp.symbols.source_assembly import SourceAssembly
from purity._csharp.symbols.source_types import SourceType
from purity._csharp.symbols.types import TypeDefinition
from purity._csharp.syntax.declarations import CompilationUnit, UsingDirective
from purity._csharp.syntax.parser import parse


class Compilation:
    def __init__(
        self,
        assembly: str,
        files: list[tuple[str, CompilationUnit]]
        | tuple[Directory, Callable[[str], CompilationUnit]],
        *,
        global_usings: Iterable[str | UsingDirective] = (),
        references: Iterable[Compilation] = (),
        libraries: Iterable[Library] = (),
        adviser: Adviser | None = None,
        language: Language | None = None,
        aliases: Mapping[str, tuple[str, ...]] | None = None,
    ) -> None:
        """
        `files` are named trees, or else a directory with a way to decode each of its files.
        The references' own references and libraries are added, and so is the base library.
        `aliases` has the extern aliases of references and libraries, by their names.
        """
        self.assembly: Final = assembly
        self.language: Final = language or Language()
        self.adviser: Final = adviser
        """Speaks for its packs, if it has any."""
        directory, unit_of = _listed(dict(files)) if isinstance(files, list) else files
        direct = tuple(references)
        indirect = (each for reference in direct for each in reference.references)
        self.references: Final[tuple[Compilation, ...]] = (*dict.fromkeys((*direct, *indirect)),)
        inherited = (each for reference in direct for each in reference.libraries)
        given = dict.fromkeys((*libraries, *inherited))
        given.pop(base_library(), None)
        self.libraries: Final[tuple[Library, ...]] = (*given, base_library())
        self.types_resolving_bases: Final[set[TypeDefinition]] = set()
        """While any is, inherited names are not all known, and look-ups must not be cached."""
        self.cycles: Final = Cycles()

        usings = [each for given_using in global_usings for each in _directives(given_using)]
        usings += directory.global_usings
        self.global_scope: Final = NamespaceScope(self, None, "")
        """The global namespace, without any using directive."""
        self.global_imports: Final = Imports(self.global_scope, usings)
        self.source: Final = SourceAssembly(self, directory, unit_of, self.global_imports)
        trusting = (each.assembly for each in self.references if assembly in each.source.friends)
        self.namespaces: Final = MergedNamespaces(
            self.source,
            as_aliased((*(one.source for one in self.references), *self.libraries), aliases or {}),
            {assembly, *trusting},
        )

    def __repr__(self) -> str:
        return f"Compilation({self.assembly!r})"

    @property
    def source_types(self) -> tuple[SourceType, ...]:
        """Every type declared here, nested ones included, in order of first appearance."""
        return self.source.types

    @lazy
    def methods(self) -> tuple[Method, ...]:
        """Every method declared or synthesised here, type by type."""
        return tuple(
            member
            for definition in self.source_types
            for member in definition.all_members
            if isinstance(member, Method)
        )

    def sees_internals(self, assembly: str) -> bool:
        return assembly == self.assembly or any(
            reference.assembly == assembly and self.assembly in reference.source.friends
            for reference in self.references
        )

    def find_type(self, full_name: str) -> TypeDefinition | None:
        """The type that source would get by writing this name out: a polyfill, if any."""
        return self.namespaces.find_type(full_name)


def _listed(
    units: Mapping[str, CompilationUnit],
) -> tuple[Directory, Callable[[str], CompilationUnit]]:
    return Directory({file: contents_of(unit) for file, unit in units.items()}), units.__getitem__


@cache
def _directives(using: str | UsingDirective) -> tuple[UsingDirective, ...]:
    return parse(using, frozenset()).usings if isinstance(using, str) else (using,)
