"""All that is to be analysed, as plain data from which any process makes the symbols it needs."""

import gc
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Final

from purity._csharp.il.assemblies import Assembly
from purity._csharp.library.pack_members.advice import PackAdviser
from purity._csharp.library.packs.symbols import PackSet
from purity._csharp.symbols.caching import forget
from purity._csharp.symbols.compilation import Compilation
from purity._csharp.symbols.library import base_library
from purity._csharp.symbols.source_types import SourceType
from purity._csharp.syntax.declarations import CompilationUnit
from purity._scan.compiling.libraries import LibraryIndex
from purity._scan.compiling.twins import TwinnedIndex
from purity._scan.reading.build_sets import Build, BuildSet
from purity._scan.reading.packs import PackChoice
from purity._scan.reading.parsing import Parsed, Reading
from purity._scan.reading.references import References
from purity._scan.running.options import Options

_MOST_FILES_HELD: Final = 2000


@dataclass(frozen=True, eq=False)
class Codebase:
    build_sets: tuple[BuildSet, ...]
    builds: tuple[Build, ...]
    """Each comes after those that it references."""
    parsed: Mapping[Reading, Parsed]
    references: References
    packs: PackChoice
    options: Options

    def __getstate__(self) -> dict[str, object]:
        """A worker that is not forked is sent the data, and none of the symbols."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def compilation(self, build: Build) -> Compilation:
        if build not in self._compilations:
            packs = self.packs.by_project[build.project.name]
            self._compilations[build] = Compilation(
                build.project.name,
                [(each.source.name, self._unit(each)) for each in build.readings],
                global_usings=build.target.usings,
                references=[self.compilation(each) for each in build.references],
                libraries=[
                    *(self._assemblies[name] for name in self.references.names_for(build.target)),
                    *self._packs.libraries(packs),
                ],
                adviser=PackAdviser(self._packs, packs) if packs else None,
                language=build.target.language,
                aliases=self.references.aliases_for(build.target),
            )
        return self._compilations[build]

    def types_in(self, build: Build, file: str) -> Iterable[SourceType]:
        """The types that have a part in the file."""
        if build not in self._types:
            files = self._types[build] = dict[str, dict[SourceType, None]]()
            for each in self.compilation(build).source_types:
                for part in each.parts:
                    files.setdefault(part.file, {})[each] = None
        return self._types[build].get(file, ())

    def unread_in(self, build_set: BuildSet) -> frozenset[str]:
        """The names of the members that syntax errors may have hidden, outside test projects."""
        builds = (each for each in build_set.builds if not each.project.is_test)
        files = (self.parsed[each] for build in builds for each in build.readings)
        return frozenset(name for each in files for name in each.unread)

    def make_room_for(self, build: Build) -> None:
        """In a large codebase, lets go of the symbols that a build cannot name."""
        held = self._compilations
        if build in held or sum(len(each.readings) for each in held) < _MOST_FILES_HELD:
            return
        needed = [build]
        for each in needed:
            needed += (other for other in each.references if other not in needed)
        if unneeded := held.keys() - set(needed):
            for each in unneeded:
                del held[each]
            self._types.clear()
            self._units.clear()
            forget()
            gc.collect()

    @cached_property
    def libraries(self) -> LibraryIndex:
        libraries = [base_library(), *self._assemblies.values()]
        twins = [
            LibraryIndex([base_library(), *other], self.packs.link(other))
            for other in self.references.link_twins()
        ]
        if twins:
            return TwinnedIndex(libraries, twins, self.references.twinned, self._packs)
        return LibraryIndex(libraries, self._packs)

    def _unit(self, reading: Reading) -> CompilationUnit:
        if reading not in self._units:
            self._units[reading] = self.parsed[reading].unit()
        return self._units[reading]

    @cached_property
    def _assemblies(self) -> dict[str, Assembly]:
        return self.references.link()

    @cached_property
    def _packs(self) -> PackSet:
        return self.packs.link([*self._assemblies.values()])

    @cached_property
    def _compilations(self) -> dict[Build, Compilation]:
        return {}

    @cached_property
    def _types(self) -> dict[Build, dict[str, dict[SourceType, None]]]:
        return {}

    @cached_property
    def _units(self) -> dict[Reading, CompilationUnit]:
        return {}
