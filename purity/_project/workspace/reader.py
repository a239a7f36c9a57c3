"""Reads any kind of project into its builds.

It knows nothing of what was scanned: `loader` decides which files are listed.
"""

from functools import cache

from msgspec.structs import replace

from purity._base.errors import InputError, Notice
from purity._base.recipes import RAZOR_SUFFIXES
from purity._project.workspace.apps import directives_in, virtual_project
from purity._project.workspace.builds import Build, Properties, default_build
from purity._project.workspace.disk import Disk
from purity._project.workspace.model import Variation
from purity._project.workspace.msbuild.variants import MSBuild
from purity._project.workspace.paths import name_of, parent
from purity._project.workspace.text import cause_of
from purity._project.workspace.unity.assemblies import unity_builds


class ProjectReader:
    """A project is named by the path of its `.csproj`, its `.asmdef` or its app's `.cs` file."""

    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._msbuild = MSBuild(disk)
        self._unity: dict[str, Build] = {}
        self.builds = cache(self._builds)
        self.directives = cache(directives_in)
        self.unity_assemblies = cache(self._unity_assemblies)
        self.notices: dict[str, set[Notice]] = {}
        """By project, since a project that is read may turn out not to be needed."""

    def _unity_assemblies(self, top: str) -> tuple[str, ...]:
        """The assemblies of the Unity project in a folder, or else of the packages under it."""
        builds, notices = unity_builds(top, self._disk, self._generated_references)
        self._unity |= builds
        self.notices |= dict.fromkeys(builds, notices)
        return tuple(builds)

    def _generated_references(self, project: str) -> tuple[str, ...]:
        return self.builds(project)[0].assemblies

    def _builds(self, path: str, imposed: Properties = ()) -> tuple[Build, ...]:
        """The newest framework's first."""
        if path in self._unity:
            return (self._unity[path],)
        notices = self.notices.setdefault(path, set())
        is_app = path.lower().endswith(".cs")
        try:
            if is_app:
                return self._app_builds(path, notices)
            return self._msbuild.builds(path, self._msbuild.read(path), notices, imposed)
        except InputError as error:
            outcome = f"{'it' if is_app else 'its folder'} is scanned with default settings"
            self.notices[path] = {Notice(path, f"{cause_of(error, path)}; {outcome}", unread=True)}
            build = default_build((path,) if is_app else self._unclaimed(parent(path)), None)
            return (replace(build, variation=Variation(has_unknown_symbols=True)),)

    def _app_builds(self, app: str, notices: set[Notice]) -> tuple[Build, ...]:
        """The directives of a file that it includes count too, and may include more."""
        files = [app]
        while True:
            directives = (directive for file in files for directive in self.directives(file))
            builds = self._msbuild.builds(app, virtual_project(app, directives, notices), notices)
            included = {file for build in builds for file in build.files}.difference(files)
            if not (directing := sorted(filter(self.directives, included))):
                return builds
            files += directing

    def _unclaimed(self, top: str) -> tuple[str, ...]:
        def enters(folder: str) -> bool:
            is_output = name_of(folder).lower() in ("bin", "obj")
            return not is_output and not self._disk.listing(folder).ending(".csproj")

        files = self._disk.walk(top, enters)
        return tuple(file for file in files if file.lower().endswith((".cs", *RAZOR_SUFFIXES)))
