"""Builds the workspace for a scanned path: its projects, their names, and the files to list.

Sources are only named here. Reading them, and reporting those that cannot be read, comes later.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import filterfalse
from pathlib import Path
from typing import Protocol

from msgspec.structs import replace

from purity._base.errors import InputError, NoCodeError, Notice
from purity._project.workspace.builds import Build, default_build
from purity._project.workspace.disk import Disk
from purity._project.workspace.frameworks import newest_first
from purity._project.workspace.ignore import Ignores
from purity._project.workspace.model import (
    Dependencies,
    Project,
    Source,
    Target,
    Variation,
    Workspace,
)
from purity._project.workspace.notices import attributed, relative_to
from purity._project.workspace.paths import (
    is_within,
    join,
    name_of,
    parent,
    readable,
    relative_name,
)
from purity._project.workspace.patterns import Patterns
from purity._project.workspace.reader import ProjectReader
from purity._project.workspace.references import Builds, follow_references, in_build_order
from purity._project.workspace.selection import Selector

LOOSE_PROJECT = "(no project)"
_BUILD_FILES = ("proj", ".projitems", ".props", ".targets")


class Choices(Protocol):
    """What the user has chosen for each project and file, which are named by absolute paths."""

    def defines_for(self, project: str) -> Sequence[str] | None: ...
    def framework_for(self, project: str) -> str | None: ...
    def is_excluded(self, file: str) -> bool: ...


def load_workspace(
    path: Path,
    *,
    defines: Sequence[str] | None = None,
    excludes: Sequence[str] = (),
    framework: str | None = None,
    choices: Choices | None = None,
) -> Workspace:
    """Load a folder, or a `.cs`, Razor, `.csproj`, `.sln`, `.slnx` or `.slnf` file.

    `defines` replaces every symbol. `excludes` are `.gitignore` patterns, relative to the root.
    With `framework`, each project keeps only the targets of its nearest framework.
    `choices` gives these three for each project or file, where they may differ from the root's.
    Raises `InputError` if the path is missing or holds no C#.
    """
    scanned, is_folder = _locate(path)
    root = scanned if is_folder else parent(scanned)
    framework = framework.lower() if framework else None
    disk = Disk()
    reader = ProjectReader(disk)
    selector = Selector(disk, Ignores(disk, root), reader)
    selection = selector.folder(scanned) if is_folder else selector.file(scanned)
    is_excluded = choices.is_excluded if choices else exclusion(excludes, root)
    defines_for = choices.defines_for if choices else lambda _: defines
    framework_for = choices.framework_for if choices else lambda _: framework
    whole, asked = frozenset(selection.projects), (*selection.projects, *selection.enclosing)

    def is_listed(project: str, file: str) -> bool:
        is_owner = project == scanned or project in selection.enclosing
        is_asked = project in whole or (is_owner and file in selection.files)
        return is_asked and not is_excluded(file)

    starts = [
        project
        for project in asked
        if any(is_listed(project, file) for file in selector.compiled_by([project]))
    ]
    builds = follow_references(starts, selection.imposed, reader, framework_for)
    notices = {*selection.notices}
    # Every framework counts here, so that choosing one does not orphan the others' files.
    loose = sorted(filterfalse(is_excluded, selection.files - selector.compiled_by(asked)))
    if loose:
        builds[scanned] = (default_build(tuple(loose), framework),)
    elif not starts:
        raise _nothing_found(path, notices.union(disk.notices, *reader.notices.values()), excludes)
    elif framework:
        bound = [one for one in starts if (framework_for(one) or "").lower() == framework]
        _check_framework(path, framework, bound, reader)
    builds, cycles = in_build_order(builds)

    # Folders above the root are only passed through, which needs no right to list them.
    unreadable = (n for n in disk.notices if n.file == root or not is_within(root, n.file))
    notices.update(cycles, unreadable, _project_notices(reader, asked, builds))
    projects = _projects(builds, scanned if loose else None, root, is_listed, defines_for)
    sought = sorted(file for file in disk.sought if file.lower().endswith(_BUILD_FILES))
    shown = _shown_notices(notices, root, is_excluded)
    return Workspace(Path(root), projects, shown, tuple(map(Path, sought)))


def _project_notices(reader: ProjectReader, asked: Sequence[str], builds: Builds) -> set[Notice]:
    """What a project lacks goes unread only if the project was asked for."""

    def about(projects: Iterable[str]) -> set[Notice]:
        return {
            attributed(notice, project)
            for project in projects
            for notice in reader.notices.get(project, ())
        }

    own = about(asked)
    return own | {replace(notice, unread=False) for notice in about(builds) - own}


def _shown_notices(
    notices: Iterable[Notice], root: str, is_excluded: Callable[[str], bool]
) -> tuple[Notice, ...]:
    def shown(notice: Notice) -> Notice:
        is_wanted = not (is_excluded(notice.file) or is_excluded(join(notice.file, "Any.cs")))
        return relative_to(root, replace(notice, unread=notice.unread and is_wanted))

    return tuple(sorted(set(map(shown, notices))))


def _locate(path: Path) -> tuple[str, bool]:
    try:
        if path.is_dir():
            return str(path.resolve()), True
        path.stat()
        # A linked file belongs to the project around the link, so only its folder is resolved.
        file = str(path.parent.resolve() / path.name)
    except FileNotFoundError as error:
        raise InputError(f"{path}: no such file or folder") from error
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    return Disk().find(file) or file, False


def exclusion(patterns: Sequence[str], root: str) -> Callable[[str], bool]:
    if not patterns:
        return lambda file: False
    excludes = Patterns(pattern.replace("\\", "/").removeprefix("./") for pattern in patterns)
    return cache(lambda file: excludes.covers(relative_name(file, root)))


def _nothing_found(path: Path, notices: Iterable[Notice], excludes: Sequence[str]) -> NoCodeError:
    causes = "".join(f"\n{notice.file}: {notice.message}" for notice in sorted(notices))
    outside = " outside the excludes" if excludes else ""
    return NoCodeError(f"{path}: no C# files found{outside}{causes}")


def _check_framework(path: Path, wanted: str, projects: list[str], reader: ProjectReader) -> None:
    offered = {build.framework for project in projects for build in reader.builds(project)}
    if offered and wanted not in offered and "" not in offered:
        choices = ", ".join(newest_first(offered))
        raise InputError(f"{path}: no project targets {wanted}; choose from {choices}")


def _projects(
    builds: Builds,
    loose: str | None,
    root: str,
    is_listed: Callable[[str, str], bool],
    defines_for: Callable[[str], Sequence[str] | None],
) -> tuple[Project, ...]:
    stems = {path: LOOSE_PROJECT if path == loose else _stem(path, builds[path]) for path in builds}
    names = _names(stems, root)
    source = cache(lambda file, *rest: Source(Path(file), _shown(file, root), *rest))

    def target_of(path: str, build: Build) -> Target:
        listing = dict.fromkeys(build.generated, False)
        listing |= {file: is_listed(path, file) for file in build.files}
        recipes, defines = dict(build.recipes), defines_for(path)
        given = Variation(build.variation.answers, is_unsettled=build.variation.is_unsettled)
        return Target(
            framework=build.framework,
            symbols=build.symbols if defines is None else frozenset(defines),
            usings=build.usings,
            sources=_by_name(source(file, listing[file], recipes.get(file)) for file in listing),
            references=tuple(sorted(names[reference] for reference in build.references)),
            assemblies=tuple(map(Path, build.assemblies)),
            stubs=tuple(map(Path, build.stubs)),
            runtime_assemblies=tuple(map(Path, build.runtime_assemblies)),
            variation=build.variation if defines is None else given,
            language=build.language,
            aliases=tuple((names.get(path, path), aliases) for path, aliases in build.aliases),
        )

    def project(path: str) -> Project:
        targets = tuple(target_of(path, build) for build in builds[path])
        return Project(
            name=names[path],
            path=Path(path),
            sources=_by_name(source for target in targets for source in target.sources),
            references=tuple(sorted({name for target in targets for name in target.references})),
            targets=targets,
            is_test=any(build.is_test for build in builds[path]),
            assemblies=tuple(
                sorted({dll for target in targets for dll in target.assemblies}, key=str)
            ),
            assembly=readable(builds[path][0].assembly) or stems[path],
            dependencies=Dependencies.union([build.dependencies for build in builds[path]]),
        )

    return tuple(map(project, builds))


def _names(stems: dict[str, str], root: str) -> dict[str, str]:
    """A project is called by its stem, or by its path if another shares the stem."""
    uses = Counter(stems.values())
    return {path: stem if uses[stem] == 1 else _shown(path, root) for path, stem in stems.items()}


def _stem(project: str, builds: Sequence[Build]) -> str:
    stem, _, extension = name_of(project).rpartition(".")
    return readable(builds[0].assembly if extension.lower() == "asmdef" else stem)


def _shown(path: str, root: str) -> str:
    return readable(relative_name(path, root))


def _by_name(sources: Iterable[Source]) -> tuple[Source, ...]:
    unique = {source.name: source for source in sources}
    return tuple(unique[name] for name in sorted(unique))
