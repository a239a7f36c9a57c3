"""What there is to analyse: projects, and what the compiler would be given for each."""

from pathlib import Path

from msgspec import Struct

from purity._errors import Notice
from purity._workspace.frameworks import nearest


class Source(Struct, frozen=True):
    """One C# file. Several projects may share it."""

    path: Path
    """Absolute."""
    name: str
    """Relative to the workspace's root, with `/`. It starts with `../` for a file outside it."""
    listed: bool
    """False for a file that is analysed only as context, and whose methods are not reported."""


class Target(Struct, frozen=True):
    """One compilation of a project. Every field is complete, not a difference."""

    framework: str
    """A short name such as `net8.0`, or empty where nothing states one."""
    symbols: frozenset[str]
    usings: tuple[str, ...]
    """Whole directives: `global using System.Linq;`."""
    sources: tuple[Source, ...]
    references: tuple[str, ...]
    """Names of the projects referenced directly."""
    assemblies: tuple[Path, ...]


class Project(Struct, frozen=True):
    """A project file, or the files that belong to none.

    `sources`, `references` and `assemblies` are the unions over `targets`.
    """

    name: str
    """Unique in the workspace."""
    path: Path
    """The project file; for loose files, their folder or the lone file."""
    sources: tuple[Source, ...]
    references: tuple[str, ...]
    targets: tuple[Target, ...]
    """Never empty; the newest framework comes first."""
    is_test: bool
    assemblies: tuple[Path, ...]
    """Existing DLLs named by a `HintPath` or by a past restore."""
    assembly: str = ""
    """The name of the assembly that it builds."""

    @property
    def listed_sources(self) -> list[Source]:
        return [source for source in self.sources if source.listed]

    def target_for(self, framework: str) -> Target:
        """The target that a project built for `framework` compiles against."""
        targets = {target.framework: target for target in self.targets}
        return targets[nearest(framework, targets)]


class Workspace(Struct, frozen=True):
    root: Path
    """The scanned folder, or the folder of the scanned file. Absolute."""
    projects: tuple[Project, ...]
    """Each comes after those that it references."""
    notices: tuple[Notice, ...]
