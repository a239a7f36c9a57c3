"""Chooses each project's packs, from what its project file names and what its code imports."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Final

from purity._base.cache.keys import key_of
from purity._csharp.il.assemblies import Assembly
from purity._csharp.library.pack_members.checking import check_pack
from purity._csharp.library.packs.coverage import CoverageIndex, shipped_coverage
from purity._csharp.library.packs.format import Pack, shipped_packs
from purity._csharp.library.packs.symbols import PackSet
from purity._csharp.symbols.library import base_library
from purity._project.workspace.model import Project
from purity._scan.reading.inputs import Inputs
from purity._scan.running.options import PackFile

_USING: Final = rb"using\s+(?:static\s+)?(?:\w+\s*=\s*)?(?:global::)?([\w.]+)[^;\n(]*;"
_QUALIFIED_NAME: Final = rb"(?<![\w.])\w++(?:\.\w++)++"
_WITHOUT_CODE: Final = r"(?i)netstandard\.library|microsoft\.(csharp|net\..*|bcl\..*)"


class PackChoice:
    """Which packs each project uses. It is plain data until `link` is called."""

    def __init__(
        self, inputs: Inputs, own: Sequence[PackFile], missing: frozenset[str] = frozenset()
    ) -> None:
        self._own, self._missing = tuple(own), missing
        if missing:
            self._own = own = tuple(file for file in own if file.name in self._known)
        self.by_project: dict[str, tuple[str, ...]] = {}
        self._check_own()
        projects = inputs.workspace.projects
        self._reads_names = not all(project.dependencies.are_complete for project in projects)
        for project in projects:
            inherited = (name for other in project.references for name in self.by_project[other])
            named = (f.name for f in own if f.projects is None or project.name in f.projects)
            wanted = {*named, *inherited}
            self.by_project[project.name] = self._with_needs(self._chosen(project, inputs, wanted))
        self.used = tuple(sorted({name for names in self.by_project.values() for name in names}))
        self.digest = key_of("packs", self._own, self.used, missing)
        listed = sorted((p for p in projects if p.listed_sources), key=lambda p: p.is_test)
        lacking = (package for project in listed for package in self._uncovered(project))
        self.uncovered = tuple(dict.fromkeys(lacking))
        """The packages that have neither pack nor DLL, those of test projects last."""

    def __getstate__(self) -> dict[str, object]:
        return {
            name: value for name, value in vars(self).items() if name not in ("_known", "_index")
        }

    def needs(self) -> dict[str, Sequence[str]]:
        """The packs that each of those in use needs."""
        return {name: self._known[name].needs for name in self.used}

    def suggested_by(self, text: bytes) -> object:
        """Two texts for which this is equal lead to the same choice."""
        index = self._index
        imported = set[str]().union(*map(index.for_namespace, _found_in([text], _USING)))
        named = _found_in([text], _QUALIFIED_NAME) if self._reads_names else ()
        return imported, imported.union(*map(index.for_qualified_name, named))

    def link(self, assemblies: Sequence[Assembly]) -> PackSet:
        """Packs that share stored signatures each describe a part of them, so all are linked."""
        if not self.used:
            return PackSet(())
        stores = {store for name in self.used for store in self._known[name].stores}
        sharing = (name for name, pack in self._known.items() if stores.intersection(pack.stores))
        names = self._with_needs({*self.used, *sharing})
        packs = PackSet((self._known[name] for name in names), assemblies)
        for assembly in assemblies:
            assembly.stand_ins = packs.libraries(names)
        return packs

    @cached_property
    def _known(self) -> Mapping[str, Pack]:
        """All packs, by name. The user's come first, and replace shipped ones of the same name."""
        own = {file.name: Pack(file.name, file.file, file.text) for file in self._own}
        known = own | {name: pack for name, pack in shipped_packs().items() if name not in own}
        lost = set(self._missing)
        while lost:  # A pack cannot be had without those that it needs.
            known = {name: pack for name, pack in known.items() if name not in lost}
            lost = {name for name, pack in known.items() if lost.intersection(pack.needs)}
        return known

    @cached_property
    def _index(self) -> CoverageIndex:
        """A user's pack is for the projects that name it, unless it replaces a shipped one."""
        shipped = shipped_coverage()
        if self._missing:
            shipped = {name: shipped[name] for name in shipped if name in self._known}
        own = {file.name: self._known[file.name].coverage for file in self._own}
        return CoverageIndex({name: own.get(name, shipped[name]) for name in shipped})

    def _check_own(self) -> None:
        for file in self._own:
            packs = PackSet(self._known[name] for name in self._with_needs({file.name}))
            check_pack(packs, self._known[file.name])

    def _with_needs(self, names: Iterable[str]) -> tuple[str, ...]:
        found = sorted(names)
        for pack in map(self._known.__getitem__, found) if found else ():
            for needed in pack.needs:
                if needed not in self._known:
                    raise pack.places[needed].error(f"no pack is called {needed!r}")
                if needed not in found:
                    found.append(needed)
        return tuple(name for name in self._known if name in found) if found else ()

    def _chosen(self, project: Project, inputs: Inputs, wanted: set[str]) -> set[str]:
        stated = project.dependencies
        names = (*stated.packages, *stated.frameworks, *(dll.stem for dll in project.assemblies))
        if stated.are_complete and not (names or wanted):
            return wanted
        # A package brings others with it, and only the code shows which of those are used.
        files = (inputs.sources[s.path].data for s in project.sources if s.path in inputs.sources)
        texts = [*files, *{using.encode() for target in project.targets for using in target.usings}]
        index = self._index
        chosen = wanted.union(*map(index.for_package, names))
        chosen.update(*map(index.for_namespace, _found_in(texts, _USING)))
        if not stated.are_complete:
            chosen.update(*map(index.for_qualified_name, _found_in(texts, _QUALIFIED_NAME)))
        return chosen

    def _uncovered(self, project: Project) -> Iterable[str]:
        """The project's packages that have neither a pack nor a DLL.

        A restore puts each package's DLLs in a folder that has its name, perhaps with a version.
        """
        parts = {part.lower() for dll in project.assemblies for part in (*dll.parts, dll.stem)}
        folders = {re.sub(r"(\.\d+)+(-.*)?$", "", part) for part in parts}
        return (
            package
            for package in project.dependencies.packages
            if package.lower() not in folders
            and not _is_in_base_library(package)
            and not any(self._index.for_package(package))
            and not any(self._known[file.name].coverage.has_package(package) for file in self._own)
        )


def _found_in(texts: Iterable[bytes], pattern: bytes) -> Iterable[str]:
    return map(bytes.decode, set[bytes]().union(*map(re.compile(pattern).findall, texts)))


def _is_in_base_library(package: str) -> bool:
    library = base_library()
    is_part = package in library.namespaces or package in library.type_names
    return is_part or re.fullmatch(_WITHOUT_CODE, package) is not None
