"""Works out what a scanned path asks for: which projects, and which files to report on."""

from collections.abc import Iterable, Iterator, Set
from contextlib import suppress
from pathlib import PurePath

from msgspec import Struct
from msgspec.structs import replace

from purity._base.errors import InputError, Notice
from purity._base.files import TEST_PROJECT
from purity._base.recipes import RAZOR_SUFFIXES, is_razor
from purity._project.workspace.apps import starts_with_statement
from purity._project.workspace.builds import Properties
from purity._project.workspace.disk import Disk
from purity._project.workspace.ignore import Ignores, is_repository
from purity._project.workspace.paths import ancestors, is_within, join, name_of, parent
from purity._project.workspace.reader import ProjectReader
from purity._project.workspace.solution_configurations import imposed_by
from purity._project.workspace.solution_files import SOLUTION_SUFFIXES, solution_projects
from purity._project.workspace.unity.layout import is_unity_project

_SHARED_SETTINGS = ("Directory.Build.props", "Directory.Build.targets")
_SOUGHT = (".cs", ".csproj", ".asmdef", *SOLUTION_SUFFIXES, *RAZOR_SUFFIXES)


class Selection(Struct, frozen=True):
    projects: tuple[str, ...] = ()
    """The projects whose every source was asked for."""
    enclosing: tuple[str, ...] = ()
    """Projects around the scanned path that compile some of `files`."""
    files: frozenset[str] = frozenset()
    """C# and Razor files that were asked for, whether or not a project compiles them."""
    notices: tuple[Notice, ...] = ()
    imposed: tuple[tuple[str, Properties], ...] = ()
    """Projects, each with the properties that a solution builds it with."""


class Selector(Struct, frozen=True):
    disk: Disk
    ignores: Ignores
    reader: ProjectReader

    def folder(self, folder: str) -> Selection:
        """`.gitignore` narrows the search, and hides nothing that what is found builds."""
        found = self._search(folder)
        projects = [*self._projects_among(found, folder), *self._unity_among(found, folder)]
        builds = (build for project in projects for build in self.reader.builds(project))
        outputs = {output for build in builds for output in build.outputs}
        outputs.update(map(parent, filter(self._tests_loose_files, projects)))
        outputs = {output for output in outputs if not is_within(folder, output)}
        if outputs:
            found = [file for file in found if outputs.isdisjoint(ancestors(parent(file)))]
            projects = [path for path in projects if outputs.isdisjoint(ancestors(parent(path)))]
        files = set(_ending(found, ".cs", *RAZOR_SUFFIXES))
        claimed = self.compiled_by(projects)

        enclosing = []
        for candidates in self._around(folder):
            for project in (project for project in candidates if project not in projects):
                own = {file for file in self.compiled_by([project]) if is_within(file, folder)}
                if own - claimed:
                    enclosing.append(project)
                    files |= own
            if enclosing or self.disk.listing(folder).ending(".csproj"):
                break
        projects += self._apps_among(files - claimed - self.compiled_by(enclosing))
        projects = self._with_references(projects, folder)
        imposed = self._imposed_by(_ending(found, *SOLUTION_SUFFIXES))
        return Selection(tuple(projects), tuple(enclosing), frozenset(files), imposed=imposed)

    def file(self, file: str) -> Selection:
        match PurePath(file).suffix.lower():
            case ".cs" if self.reader.directives(file):
                return Selection((file,))
            case ".cs" | ".razor" | ".cshtml":
                for candidates in self._around(parent(file)):
                    if owners := [one for one in candidates if file in self.compiled_by([one])]:
                        return Selection((), tuple(owners), frozenset([file]))
                shared = (self.disk.above(parent(file), name) for name in _SHARED_SETTINGS)
                if any(shared) and not is_razor(file) and starts_with_statement(file):
                    return Selection((file,))
                return Selection(files=frozenset([file]))
            case ".csproj":
                return self._whole([file])
            case suffix if suffix in SOLUTION_SUFFIXES:
                found = solution_projects(file, self.disk)
                missing = (entry for entry, project in found.items() if project is None)
                messages = (f"the project {entry} was not found" for entry in missing)
                notices = tuple(Notice(file, message, unread=True) for message in messages)
                whole = self._whole(list(filter(None, found.values())), notices)
                return replace(whole, imposed=self._imposed_by([file]))
        kinds = ".cs, .razor, .cshtml, .csproj, .sln, .slnx or .slnf"
        raise InputError(f"{file}: expected a folder, or a {kinds} file")

    def compiled_by(self, projects: Iterable[str]) -> set[str]:
        builds = (build for project in projects for build in self.reader.builds(project))
        return {file for build in builds for file in build.files}

    def _whole(self, projects: list[str], notices: tuple[Notice, ...] = ()) -> Selection:
        sources = tuple(dict.fromkeys(map(self._source_of, projects)))
        return Selection(sources, notices=notices)

    def _imposed_by(self, solutions: Iterable[str]) -> tuple[tuple[str, Properties], ...]:
        imposed = []
        for solution in solutions:
            with suppress(InputError):  # One that cannot be read builds nothing.
                imposed += imposed_by(solution, self.disk)
        return tuple(imposed)

    def _tests_loose_files(self, project: str) -> bool:
        """Whether `testgen` wrote it for files of no project, which it must not take over."""
        return (
            name_of(project) == TEST_PROJECT
            and any(not is_within(file, parent(project)) for file in self.compiled_by([project]))
            and not self.reader.builds(project)[0].references
        )

    def _search(self, folder: str) -> list[str]:
        files = _ending(self.disk.walk(folder, self.ignores.enters), *_SOUGHT)
        return [file for file in files if not self.ignores.by_git(file)]

    def _projects_among(self, files: list[str], folder: str) -> list[str]:
        """With those under the folder that a solution names, which git may ignore."""
        projects = _ending(files, ".csproj")
        for solution in _ending(files, *SOLUTION_SUFFIXES):
            with suppress(InputError):  # The solution itself was not asked for.
                named = solution_projects(solution, self.disk).values()
                projects += (path for path in named if path and self._is_ignored(path, folder))
        return [path for path in dict.fromkeys(projects) if not self._is_generated(path)]

    def _is_generated(self, project: str) -> bool:
        """Whether Unity wrote this project, for one of its assemblies or a package it fetched."""
        if not is_unity_project(top := parent(project), self.disk):
            return False
        is_fetched = (is_within(file, join(top, "Library")) for file in self.compiled_by([project]))
        return self._source_of(project) != project or any(is_fetched)

    def _unity_among(self, files: list[str], folder: str) -> list[str]:
        """The assemblies of whole Unity projects, and of packages that are in none."""
        tops: dict[str, None] = {}
        for inner in dict.fromkeys(map(parent, _ending(files, ".cs", ".asmdef"))):
            top = self._unity_around(inner)
            if top and is_within(top, folder):
                tops[top] = None
            elif not top and self.disk.listing(inner).ending(".asmdef"):
                tops[self._package_around(folder) or folder] = None
        assemblies = (path for top in tops for path in self.reader.unity_assemblies(top))
        return [path for path in dict.fromkeys(assemblies) if is_within(path, folder)]

    def _apps_among(self, files: Set[str]) -> list[str]:
        """A file with directives is an app, unless another includes it."""
        sources = _ending(sorted(files), ".cs")
        apps = {file: self.compiled_by([file]) for file in filter(self.reader.directives, sources)}
        return [
            app
            for app, own in apps.items()
            if not any(app in theirs and other not in own for other, theirs in apps.items())
        ]

    def _with_references(self, projects: list[str], folder: str) -> list[str]:
        """Adds the projects and apps under the folder that the search did not find as such."""
        found = dict.fromkeys(projects)
        pending = list(found)
        while pending:
            builds = self.reader.builds(pending.pop())
            for path in (path for build in builds for path in build.references):
                is_app = path.lower().endswith(".cs") and is_within(path, folder)
                if path not in found and (is_app or self._is_ignored(path, folder)):
                    found[path] = None
                    pending.append(path)
        return list(found)

    def _is_ignored(self, path: str, folder: str) -> bool:
        return is_within(path, folder) and self.ignores.by_git(path)

    def _source_of(self, project: str) -> str:
        """A `.csproj` that Unity generated shows one of its builds, so the assembly is read."""
        if is_unity_project(top := parent(project), self.disk):
            name = PurePath(project).stem.removesuffix(".Player")
            for path in self.reader.unity_assemblies(top):
                if self.reader.builds(path)[0].assembly == name:
                    return path
        return project

    def _around(self, start: str) -> Iterator[list[str]]:
        """The projects that may compile a folder's files, the nearest first."""
        top = self._unity_around(start) or self._package_around(start)
        unity = list(self.reader.unity_assemblies(top)) if top else []
        for folder in ancestors(start):
            names = self.disk.listing(folder).ending(".csproj")
            projects = (join(folder, name) for name in names)
            yield [*(path for path in projects if not self._is_generated(path)), *unity]
            if is_repository(self.disk, folder):
                return

    def _unity_around(self, start: str) -> str | None:
        folders = (folder for folder in ancestors(start) if is_unity_project(folder, self.disk))
        return next(folders, None)

    def _package_around(self, start: str) -> str | None:
        """The top of a Unity package that is in no project, if an `.asmdef` governs the folder."""
        defining = None
        for folder in ancestors(start):
            listing = self.disk.listing(folder)
            defining = folder if listing.ending(".asmdef") else defining
            if defining and "package.json" in listing.files:
                return folder
            if is_repository(self.disk, folder):
                break
        return defining


def _ending(files: Iterable[str], *suffixes: str) -> list[str]:
    return [file for file in files if file.lower().endswith(suffixes)]
