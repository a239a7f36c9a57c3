"""Works out what Unity gives the compiler for each assembly of a project or a package."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from purity._base.errors import InputError, Notice
from purity._base.language import Language
from purity._project.workspace.builds import Build
from purity._project.workspace.disk import Disk
from purity._project.workspace.model import Alternative, Dependencies, Variation
from purity._project.workspace.paths import join, name_of, parent
from purity._project.workspace.response_files import CompilerOptions, version_named
from purity._project.workspace.text import cause_of, read_source
from purity._project.workspace.unity.definitions import Definition
from purity._project.workspace.unity.layout import Layout, is_unity_project, read_layout
from purity._project.workspace.unity.packages import Packages, read_packages
from purity._project.workspace.unity.symbols import editor_version, unity_alternatives

_LANGUAGE = 9
"""The version of C# that the editor compiles."""
_RESPONSE_FILES = ("csc.rsp", "mcs.rsp")
_METADATA_SIGNATURE = b"BSJB"


def unity_builds(
    top: str, disk: Disk, references_of: Callable[[str], Sequence[str]]
) -> tuple[dict[str, Build], set[Notice]]:
    """By the path of each `.asmdef`, leaving out those that are never compiled.

    `references_of` gives the DLLs of a `.csproj` that the editor generated, the engine's included.
    """
    notices: set[Notice] = set()
    is_project = is_unity_project(top, disk)
    packages = read_packages(top, disk, notices) if is_project else Packages()
    folders = (join(top, "Assets"), *packages.folders) if is_project else (top,)
    layout = read_layout(top, folders, disk, notices)
    layout.libraries = list(filter(_is_managed, layout.libraries))
    version_text, settings = (
        _read_setting(join(top, f"ProjectSettings/{name}"), disk, notices)
        for name in ("ProjectVersion.txt", "ProjectSettings.asset")
    )
    version = editor_version(version_text or "")
    packages.versions["Unity"] = ".".join(map(str, version or ()))
    shared = unity_alternatives(version, settings or "")
    project = _Project(top, disk, layout, packages, shared, settings is not None, notices)

    builds = {path: project.build(path) for path in layout.scripts}
    builds = {path: build for path, build in builds.items() if _may_be_compiled(build)}
    for path, build in builds.items():
        generated = disk.find(join(top, f"{build.assembly}.csproj")) if is_project else None
        assemblies = {*build.assemblies, *(references_of(generated) if generated else ())}
        builds[path] = replace(
            build,
            references=tuple(other for other in build.references if other in builds),
            assemblies=tuple(sorted(assemblies)),
        )
    return builds, notices


class _Project(Struct, frozen=True):
    top: str
    disk: Disk
    layout: Layout
    packages: Packages
    alternatives: tuple[Alternative, ...]
    has_settings: bool
    notices: set[Notice]

    def build(self, path: str) -> Build:
        definition, paths = self.layout.definitions[path], self.layout.paths
        are_known = self.has_settings and path not in self.layout.damaged
        alternatives = [*self.alternatives, *self._version_defines(definition)]
        options = CompilerOptions()
        try:
            shared, own = self._response_files(parent(path))
            alternatives += _defined_by(shared, own)
            options = own or shared or options
        except InputError as error:
            self.notices.add(Notice(path, str(error)))
            are_known = False
        certain = frozenset[str]().union(
            *(frozenset.intersection(*alternative.answers) for alternative in alternatives)
        )
        varying = tuple(
            Alternative(alternative.question, tuple(one - certain for one in alternative.answers))
            for alternative in alternatives
            if any(answer - certain for answer in alternative.answers)
        )
        libraries = [
            file
            for file in self.layout.libraries
            if not definition.override_references
            or name_of(file) in definition.precompiled_references
        ]
        # Namesakes are one plug-in's builds for several platforms.
        firsts = {name_of(file): file for file in reversed(libraries)}.values()
        references = {paths[name] for name in definition.references if name in paths}
        return Build(
            framework="",
            symbols=certain.union(*(alternative.answers[0] for alternative in varying)),
            usings=(),
            files=tuple(self.layout.scripts[path]),
            references=tuple(sorted(references - {path})),
            assemblies=tuple(firsts),
            runtime_assemblies=tuple(sorted(set(libraries).difference(firsts))),
            is_test=definition.is_test,
            assembly=definition.name,
            language=Language(version_named(options.version, _LANGUAGE), bool(options.is_checked)),
            dependencies=Dependencies(frameworks=("UnityEngine",), are_complete=True),
            variation=Variation(
                alternatives=varying,
                constraints=definition.constraints(),
                has_unknown_symbols=not are_known,
            ),
        )

    def _version_defines(self, definition: Definition) -> Iterator[Alternative]:
        for entry in definition.version_defines:
            question = f"Unity: {entry.name} {entry.expression}"
            match self.packages.satisfy(entry.name, entry.expression):
                case True:
                    yield Alternative(question, (frozenset([entry.define]),))
                case None:
                    yield Alternative.of_presence(question, [entry.define])

    def _response_files(self, folder: str) -> tuple[CompilerOptions | None, CompilerOptions | None]:
        """The project's, and the assembly's own."""
        assets = join(self.top, "Assets")
        shared = self._response_file(assets)
        is_predefined = is_unity_project(folder, self.disk)
        own = None if is_predefined or folder == assets else self._response_file(folder)
        return shared, own

    def _response_file(self, folder: str) -> CompilerOptions | None:
        files = filter(None, (self.disk.find(join(folder, name)) for name in _RESPONSE_FILES))
        if (file := next(files, None)) is None:
            return None
        options = CompilerOptions()
        options.read(file, self.disk)
        return options


def _defined_by(
    shared: CompilerOptions | None, own: CompilerOptions | None
) -> Iterator[Alternative]:
    """Where an assembly has its own response file, the project's is taken to apply and not to."""
    yield Alternative("", (frozenset((own or shared or CompilerOptions()).symbols),))
    if own and shared and shared.symbols:
        yield Alternative.of_presence("Unity: Assets/csc.rsp", shared.symbols)


def _read_setting(path: str, disk: Disk, notices: set[Notice]) -> str | None:
    """Empty if the file is absent, and `None` if it cannot be read, as when it is binary."""
    try:
        return read_source(Path(found)) if (found := disk.find(path)) else ""
    except InputError as error:
        notices.add(Notice(path, cause_of(error, path)))
        return None


def _may_be_compiled(build: Build) -> bool:
    variation = build.variation
    answers = (answer for alternative in variation.alternatives for answer in alternative.answers)
    varying = frozenset[str]().union(*answers)
    return variation.has_unknown_symbols or variation.admits(build.symbols, varying)


def _is_managed(library: str) -> bool:
    """Native plug-ins are DLLs too. One that cannot be read is reported later."""
    try:
        return Path(library).is_file() and _METADATA_SIGNATURE in Path(library).read_bytes()
    except OSError:
        return True
