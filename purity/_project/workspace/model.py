"""What there is to analyse: projects, and what the compiler would be given for each."""

from collections.abc import Iterable, Mapping, Sequence, Set
from pathlib import Path

from msgspec import Struct

from purity._base.errors import Notice
from purity._base.language import Language
from purity._base.recipes import Recipe
from purity._project.workspace.frameworks import nearest
from purity._project.workspace.questions import Answers, agree


class Source(Struct, frozen=True):
    """One file of C#, or from which C# is generated. Several projects may share it."""

    path: Path
    """Absolute."""
    name: str
    """Relative to the workspace's root, with `/`. It starts with `../` for a file outside it."""
    listed: bool
    """False for a file that is analysed only as context, and whose methods are not reported."""
    recipe: Recipe | None = None
    """How it becomes C#, if it is not."""


class Alternative(Struct, frozen=True):
    """Symbols that depend on a question."""

    question: str
    answers: tuple[frozenset[str], ...]
    """What each answer defines."""

    @classmethod
    def of_presence(cls, question: str, symbols: Iterable[str]) -> "Alternative":
        """They may be defined or not."""
        return cls(question, (frozenset(), frozenset(symbols)))


class Variation(Struct, frozen=True):
    """When a compilation happens, and how it may differ from what is stated of it."""

    answers: Answers = ()
    """It happens only where these questions are answered so."""
    alternatives: tuple[Alternative, ...] = ()
    """The stated symbols are those of each one's first answer."""
    constraints: tuple[tuple[str, ...], ...] = ()
    """It has sources only if some term of each holds. A term is `SYMBOL` or `!SYMBOL`."""
    has_unknown_symbols: bool = False
    """Whether it may define any others."""
    is_unsettled: bool = False
    """Whether its sources and references vary in too many ways to list."""

    def admits(self, symbols: Set[str], unsure: Set[str] = frozenset()) -> bool:
        """Whether the constraints hold, or may as the `unsure` symbols turn out."""

        def may_hold(term: str) -> bool:
            symbol = term.removeprefix("!")
            return symbol in unsure or (symbol in symbols) == (symbol == term)

        return all(any(map(may_hold, clause)) for clause in self.constraints)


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
    """The assemblies whose types it can name."""
    stubs: tuple[Path, ...] = ()
    """Those of `assemblies` that are not the code that runs, and so give signatures only."""
    runtime_assemblies: tuple[Path, ...] = ()
    """Others that may run: its packages' own dependencies, and their builds for one platform."""
    variation: Variation = Variation()
    language: Language = Language()
    aliases: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """The extern aliases of each reference that has some, by its project's name or DLL's path."""


class Dependencies(Struct, frozen=True):
    """The names of the libraries that a project asks for, whether or not they are at hand."""

    packages: tuple[str, ...] = ()
    frameworks: tuple[str, ...] = ()
    """Also its SDKs, build tools and references to assemblies."""
    are_complete: bool = False
    """False where no project file says, as for loose files."""

    @classmethod
    def union(cls, several: Sequence["Dependencies"]) -> "Dependencies":
        return cls(
            tuple(sorted({name for one in several for name in one.packages})),
            tuple(sorted({name for one in several for name in one.frameworks})),
            all(one.are_complete for one in several),
        )


class Project(Struct, frozen=True):
    """A project file, or the files that belong to none.

    `sources`, `references` and `assemblies` are the unions over `targets`.
    """

    name: str
    """Unique in the workspace."""
    path: Path
    """The `.csproj`, `.asmdef` or file-based app; for loose files, their folder or the lone file.

    An assembly that Unity predefines has the path of an `.asmdef` that does not exist.
    """
    sources: tuple[Source, ...]
    references: tuple[str, ...]
    targets: tuple[Target, ...]
    """Never empty; the newest framework comes first. A framework may have several variants."""
    is_test: bool
    assemblies: tuple[Path, ...]
    """Existing DLLs named by a `HintPath` or by a past restore."""
    assembly: str = ""
    """The name of the assembly that it builds."""
    dependencies: Dependencies = Dependencies()

    @property
    def listed_sources(self) -> list[Source]:
        return [source for source in self.sources if source.listed]

    def target_for(self, framework: str | None, answers: Mapping[str, int]) -> Target:
        """The target that a project built for `framework` compiles against, or else the newest."""
        possible = [target for target in self.targets if agree(target.variation.answers, answers)]
        targets = {target.framework: target for target in reversed(possible or self.targets)}
        return targets[nearest(framework or self.targets[0].framework, targets)]


class Workspace(Struct, frozen=True):
    root: Path
    """The scanned folder, or the folder of the scanned file. Absolute."""
    projects: tuple[Project, ...]
    """Each comes after those that it references."""
    notices: tuple[Notice, ...]
    build_files: tuple[Path, ...] = ()
    """The project files and imports that were looked for. Some are missing, or are patterns."""
