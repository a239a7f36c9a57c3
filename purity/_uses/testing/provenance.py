"""Ties the assemblies that will run to the source that is scanned, by what their PDBs record."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PureWindowsPath
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from purity._base.errors import InputError
from purity._project.workspace.model import Project, Source, Target, Variation, Workspace
from purity._scan.scanning import Scan
from purity._uses.testing.building import Assembly
from purity._uses.testing.runner import Runner

_ALGORITHMS: Final = {40: "sha1", 64: "sha256", 96: "sha384", 128: "sha512"}
"""By the length of a checksum."""
_LINE_END: Final = re.compile(rb"\r?\n")


class Document(Struct, frozen=True):
    """A file that the compiler read."""

    path: str
    """On the machine that built it."""
    checksum: str
    """In hexadecimal. Empty for a file that only `#line` names."""
    is_embedded: bool
    """A source generator's output is."""

    @property
    def file(self) -> PureWindowsPath:
        """That flavour takes either separator."""
        return PureWindowsPath(self.path)


class Provenance(Struct, frozen=True):
    """What one loaded assembly was built from. Without a portable PDB, that is not known."""

    path: str
    name: str
    types: frozenset[str]
    documents: tuple[Document, ...] | None = None
    symbols: frozenset[str] | None = None

    def documents_of(self, path: Path) -> list[Document]:
        """The documents with this file's text. Git may have changed its line ends since."""
        namesakes = [each for each in self.documents or () if each.file.name == path.name]
        try:
            data = path.read_bytes() if namesakes else b""
        except OSError:
            return []
        texts = (data, _LINE_END.sub(b"\n", data), _LINE_END.sub(b"\r\n", data))
        return [document for document in namesakes if _is_checksum(document.checksum, texts)]


def provenances(runner: Runner) -> list[Provenance]:
    return runner.demand("provenance", {}, list[Provenance])


def as_built(workspace: Workspace, loaded: Sequence[Provenance]) -> Workspace:
    """Leaves each project that one of these is a build of with one target: the one built."""
    return replace(
        workspace, projects=tuple(_as_built(each, loaded) for each in workspace.projects)
    )


def _as_built(project: Project, loaded: Sequence[Provenance]) -> Project:
    for build in sorted(loaded, key=lambda build: build.name != project.assembly):
        if build.symbols is not None:
            target = _nearest(project.targets, build)
            if any(build.documents_of(source.path) for source in target.sources) and (
                build.name == project.assembly or not _missing(target, build)
            ):
                built = replace(target, symbols=build.symbols, variation=Variation())
                return replace(project, targets=(built,))
    return project


def check_sources(
    scan: Scan, assemblies: Sequence[Assembly], loaded: Sequence[Provenance]
) -> list[Provenance]:
    """Refuses a build of other source. Returns those of the user's that have no PDB to tell by."""
    given = {each.path for each in assemblies if not (each.project or each.sources)}
    named = {each.path for each in assemblies}
    unconfirmed = []
    for build in loaded:
        targets = _targets_behind(build, scan, is_named=Path(build.path) in named)
        if targets and build.documents is None:
            unconfirmed += [build] if given else []
        elif targets:
            differences = _differences(_nearest(targets, build), build, is_given=bool(given))
            if difference := next(differences, None):
                raise InputError(
                    f"{build.path}: is not a build of this source, since {difference}; "
                    "build it again, as with dotnet build --no-incremental"
                )
    return unconfirmed


def _targets_behind(build: Provenance, scan: Scan, *, is_named: bool) -> list[Target]:
    """Those of the projects of its name, or else of those whose types it has.

    A package may share a type with a project, as when both copy an attribute that .NET lacked.
    """
    programs = scan.analysis.programs
    namesakes = [each.target for each in programs if each.project.assembly == build.name]
    if namesakes or not is_named:
        return namesakes
    return [
        program.target
        for program in programs
        if any(
            each.owner.definition.full_name in build.types for each in program.compilation.methods
        )
    ]


def _nearest(targets: Iterable[Target], build: Provenance) -> Target:
    symbols = build.symbols or frozenset()
    return min(targets, key=lambda each: (len(_missing(each, build)), len(each.symbols ^ symbols)))


def _missing(target: Target, build: Provenance) -> list[Source]:
    written = (source for source in target.sources if _is_written(PureWindowsPath(source.name)))
    return [source for source in written if not build.documents_of(source.path)]


def _differences(target: Target, build: Provenance, *, is_given: bool) -> Iterator[str]:
    """A build that was made just now may rightly lack a file that the scan took to be compiled."""
    documents = [each for each in build.documents or () if each.checksum]
    found = {each: source for source in target.sources for each in build.documents_of(source.path)}
    others = [document for document in documents if document not in found]
    for source in _missing(target, build):
        if any(document.file.name == source.path.name for document in others):
            yield f"{source.name} has changed"
        elif is_given:
            yield f"{source.name} is not in it"
    # The scan may have left a file out, so each other one is sought beside those that were found.
    folders = {document.file.parent: source.path.parent for document, source in found.items()}
    for document in (each for each in others if not each.is_embedded):
        known = next((each for each in document.file.parents if each in folders), None)
        if known and _is_written(inner := document.file.relative_to(known)):
            path = folders[known].joinpath(*inner.parts)
            if document not in build.documents_of(path):
                yield f"{path} has {'changed' if path.exists() else 'gone'}"


def _is_written(file: PureWindowsPath) -> bool:
    """Whether it is C# that no build has generated or fetched."""
    return file.suffix == ".cs" and {"obj", "artifacts", ".nuget"}.isdisjoint(file.parts)


def _is_checksum(checksum: str, texts: Iterable[bytes]) -> bool:
    algorithm = _ALGORITHMS.get(len(checksum))
    return algorithm is not None and any(
        hashlib.new(algorithm, text, usedforsecurity=False).hexdigest() == checksum
        for text in texts
    )
