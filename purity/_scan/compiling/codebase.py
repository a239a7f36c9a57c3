"""All that is to be analysed, as plain data from which any process makes the symbols it needs."""

import gc
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Final

from purity._base.cache.keys import Digest
from purity._csharp.il.assemblies import Assembly
from purity._csharp.library.pack_members.advice import PackAdviser
from purity._csharp.library.packs.symbols import PackSet
from purity._csharp.symbols.caching import forget
from purity._csharp.symbols.compilation import Compilation
from purity._csharp.symbols.directory import Directory
from purity._csharp.symbols.library import base_library
from purity._csharp.symbols.source_types import SourceType
from purity._csharp.syntax.declarations import CompilationUnit
from purity._csharp.syntax.surface import Surface
from purity._scan.compiling.dependencies import Surfaces
from purity._scan.compiling.libraries import LibraryIndex
from purity._scan.compiling.twins import TwinnedIndex
from purity._scan.reading.build_sets import Build, BuildSet
from purity._scan.reading.packs import PackChoice
from purity._scan.reading.parsing import Parsed, Reading
from purity._scan.reading.planning import Plan
from purity._scan.reading.references import References

_MOST_FILES_HELD: Final = 2000


class Codebase:
    def __init__(
        self, plan: Plan, parsed: Mapping[Reading, Parsed], earlier: "Codebase | None" = None
    ) -> None:
        """It takes over from `earlier` whatever is still right."""
        self.plan: Final = plan
        self.build_sets: Final = plan.build_sets
        self.builds: Final = plan.builds
        self.references: Final = plan.references
        self.packs: Final = plan.packs
        self.options: Final = plan.options
        self.parsed: Final = parsed
        self._linked = _Linked(plan.references, plan.packs)
        self._trees = _Trees()
        self._files: dict[Build, dict[str, Parsed]] = {}
        self._directories: dict[Build, Directory] = {}
        self._surfaces: dict[Build, Surfaces] = {}
        self._compilations: dict[Build, Compilation] = {}
        if earlier:
            self._take_over(earlier)

    def __reduce__(self) -> tuple[object, ...]:
        """A worker that is not forked is sent the data, and none of the symbols."""
        return Codebase, (self.plan, self.parsed)

    @property
    def libraries(self) -> LibraryIndex:
        return self._linked.index

    def files(self, build: Build) -> dict[str, Parsed]:
        """By name, in order. It is the same object as the earlier codebase's if it is equal."""
        if build not in self._files:
            parsed = self.parsed
            self._files[build] = {one.source.name: parsed[one] for one in build.readings}
        return self._files[build]

    def directory(self, build: Build) -> Directory:
        if build not in self._directories:
            files = self.files(build).items()
            self._directories[build] = Directory({name: file.contents for name, file in files})
        return self._directories[build]

    def surface(self, parsed: Parsed) -> Surface:
        return self._trees.surface(parsed)

    def surfaces(self, build: Build) -> Surfaces:
        if build not in self._surfaces:
            files, trees = self.files(build), self._trees
            self._surfaces[build] = Surfaces(
                self.directory(build), lambda name: trees.surface(files[name]), build.target.usings
            )
        return self._surfaces[build]

    def compilation(self, build: Build) -> Compilation:
        if build not in self._compilations:
            packs, linked = self.packs.by_project[build.project.name], self._linked
            files, trees = self.files(build), self._trees
            self._compilations[build] = Compilation(
                build.project.name,
                (self.directory(build), lambda name: trees.unit(files[name])),
                global_usings=build.target.usings,
                references=[self.compilation(reference) for reference in build.references],
                libraries=[
                    *(linked.assemblies[name] for name in self.references.names_for(build.target)),
                    *linked.packs.libraries(packs),
                ],
                adviser=PackAdviser(linked.packs, packs) if packs else None,
                language=build.target.language,
                aliases=self.references.aliases_for(build.target),
            )
        return self._compilations[build]

    def types_in(self, build: Build, file: str) -> Iterable[SourceType]:
        """The types that have a part in the file."""
        return self.compilation(build).source.types_in(file)

    def unread_in(self, build_set: BuildSet) -> frozenset[str]:
        """The names of the members that syntax errors may have hidden, outside test projects."""
        builds = (build for build in build_set.builds if not build.project.is_test)
        files = (file for build in builds for file in self.files(build).values())
        return frozenset(name for file in files for name in file.unread)

    def make_room_for(self, build: Build) -> None:
        """In a large codebase, lets go of the symbols that a build cannot name."""
        held = self._compilations
        if build in held or sum(one.source.files_read for one in held.values()) < _MOST_FILES_HELD:
            return
        if unneeded := held.keys() - set(build.visible):
            for other in unneeded:
                del held[other]
            self._trees.keep_only(())
            forget()
            gc.collect()

    def _take_over(self, earlier: "Codebase") -> None:
        self._trees = earlier._trees
        self._trees.keep_only([file.key for file in earlier.parsed.values()])
        if self._linked.digests == earlier._linked.digests:
            self._linked = earlier._linked
        if self.plan is not earlier.plan:
            return
        unchanged: set[Build] = set()
        for build in self.builds:
            old, new = earlier.files(build), self.files(build)
            edited = [name for name, file in new.items() if file is not old[name]]
            if all(new[name].contents == old[name].contents for name in edited):
                self._directories[build] = earlier.directory(build)
            if not edited:
                self._files[build] = old
                if unchanged.issuperset(build.references):
                    unchanged.add(build)
        for build in unchanged & earlier._compilations.keys():
            self._compilations[build] = earlier._compilations[build]


class _Trees:
    """The files that have been decoded."""

    def __init__(self) -> None:
        self._units: dict[Digest, CompilationUnit] = {}
        self._surfaces: dict[Digest, Surface] = {}

    def unit(self, parsed: Parsed) -> CompilationUnit:
        if parsed.key not in self._units:
            self._units[parsed.key] = parsed.unit()
        return self._units[parsed.key]

    def surface(self, parsed: Parsed) -> Surface:
        if parsed.key not in self._surfaces:
            self._surfaces[parsed.key] = Surface(self.unit(parsed))
        return self._surfaces[parsed.key]

    def keep_only(self, keys: Iterable[Digest]) -> None:
        for key in self._units.keys() - keys:
            del self._units[key]
            self._surfaces.pop(key, None)


class _Linked:
    """The symbols of the assemblies and the packs."""

    def __init__(self, references: References, packs: PackChoice) -> None:
        self._references, self._choice = references, packs
        self.digests: Final = references.digest, packs.digest

    @cached_property
    def assemblies(self) -> dict[str, Assembly]:
        return self._references.link()

    @cached_property
    def packs(self) -> PackSet:
        return self._choice.link([*self.assemblies.values()])

    @cached_property
    def index(self) -> LibraryIndex:
        libraries = [base_library(), *self.assemblies.values()]
        twins = [
            LibraryIndex([base_library(), *other], self._choice.link(other))
            for other in self._references.link_twins()
        ]
        if twins:
            return TwinnedIndex(libraries, twins, self._references.twinned, self.packs)
        return LibraryIndex(libraries, self.packs)
