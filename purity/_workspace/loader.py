"""Builds the workspace for a scanned path: its projects, their names, and the files to list.

Sources are only named here. Reading them, and reporting those that cannot be read, comes later.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from purity._errors import InputError, Notice
from purity._workspace.builds import Build, ProjectReader, default_build
from purity._workspace.disk import Disk
from purity._workspace.frameworks import newest_first
from purity._workspace.ignore import Ignores
from purity._workspace.model import Project, Source, Target, Workspace
from purity._workspace.paths import is_within, join, name_of, parent, readable, relative_name
from purity._workspace.patterns import Patterns
from purity._workspace.references import Builds, follow_references, in_build_order
from purity._workspace.selection import Selection, compiled_by, select_file, select_folder

LOOSE_PROJECT = "(no project)"


def load_workspace(
    path: Path,
    *,
    defines: Sequence[str] | None = None,
    excludes: Sequence[str] = (),
    framework: str | None = None,
) -> Workspace:
    """Load a folder, or a `.cs`, `.csproj`, `.sln` or `.slnx` file.

    `defines` replaces every symbol. `excludes` are `.gitignore` patterns, relative to the root.
    With `framework`, each project keeps only its nearest target.
    Raises `InputError` if the path is missing or holds no C#.
    """
    scanned, is_folder = _locate(path)
    root = scanned if is_folder else parent(scanned)
    framework = framework.lower() if framework else None
    disk = Disk()
    ignores, reader = Ignores(disk, root), ProjectReader(disk)
    if is_folder:
        selection = select_folder(scanned, disk, ignores, reader)
    else:
        selection = select_file(scanned, disk, reader)

    is_excluded = _exclusion(excludes, root)
    whole = frozenset(selection.projects)

    def is_listed(project: str, file: str) -> bool:
        if project in whole:
            return not ignores.by_git(file) and not is_excluded(file)
        is_owner = project == scanned or project in selection.enclosing
        return is_owner and file in selection.files and not is_excluded(file)

    starts = [
        project
        for project in (*selection.projects, *selection.enclosing)
        if any(is_listed(project, file) for file in compiled_by((project,), reader))
    ]
    builds = follow_references(starts, reader, framework)
    if loose := tuple(sorted(file for file in _loose(selection, reader) if not is_excluded(file))):
        builds[scanned] = (default_build(loose, framework),)
    elif not starts:
        raise _nothing_found(path, selection, reader, disk, bool(excludes))
    elif framework:
        _check_framework(path, framework, starts, reader)
    builds, notices = in_build_order(builds)

    # Folders above the root are only passed through, which needs no right to list them.
    unreadable = (n for n in disk.notices if n.file == root or not is_within(root, n.file))
    notices.update(selection.notices, unreadable)
    asked = {*selection.enclosing, *whole}
    for project in {*builds, *whole}:
        own = reader.notices.get(project, ())
        notices.update(own if project in asked else (replace(n, unread=False) for n in own))
    notices -= {replace(notice, unread=False) for notice in notices if notice.unread}

    def is_left_out(path: str) -> bool:
        return is_excluded(path) or is_excluded(join(path, "Any.cs"))

    named = (
        Notice(_shown(n.file, root), readable(n.message), n.unread and not is_left_out(n.file))
        for n in notices
    )
    return Workspace(Path(root), _projects(builds, root, is_listed, defines), tuple(sorted(named)))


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


def _exclusion(patterns: Sequence[str], root: str) -> Callable[[str], bool]:
    if not patterns:
        return lambda file: False
    excludes = Patterns(pattern.replace("\\", "/").removeprefix("./") for pattern in patterns)
    return cache(lambda file: excludes.covers(relative_name(file, root)))


def _loose(selection: Selection, reader: ProjectReader) -> frozenset[str]:
    """Every framework counts here, so that choosing one does not orphan the others' files."""
    return selection.files - compiled_by((*selection.projects, *selection.enclosing), reader)


def _nothing_found(
    path: Path, selection: Selection, reader: ProjectReader, disk: Disk, has_excludes: bool
) -> InputError:
    notices = sorted({*selection.notices, *disk.notices}.union(*reader.notices.values()))
    causes = "".join(f"\n{notice.file}: {notice.message}" for notice in notices)
    outside = " outside the excludes" if has_excludes else ""
    return InputError(f"{path}: no C# files found{outside}{causes}")


def _check_framework(path: Path, wanted: str, projects: list[str], reader: ProjectReader) -> None:
    offered = {build.framework for project in projects for build in reader.builds(project)}
    if wanted not in offered and "" not in offered:
        choices = ", ".join(newest_first(offered))
        raise InputError(f"{path}: no project targets {wanted}; choose from {choices}")


def _projects(
    builds: Builds, root: str, is_listed: Callable[[str, str], bool], defines: Sequence[str] | None
) -> tuple[Project, ...]:
    names = _names(builds, root)
    source = cache(lambda file, listed: Source(Path(file), _shown(file, root), listed))

    def target(path: str, build: Build) -> Target:
        listing = dict.fromkeys(build.generated, False)
        listing |= {file: is_listed(path, file) for file in build.files}
        return Target(
            framework=build.framework,
            symbols=build.symbols if defines is None else frozenset(defines),
            usings=build.usings,
            sources=_by_name(source(file, listed) for file, listed in listing.items()),
            references=tuple(sorted(names[reference] for reference in build.references)),
            assemblies=tuple(map(Path, build.assemblies)),
        )

    def project(path: str) -> Project:
        targets = tuple(target(path, build) for build in builds[path])
        return Project(
            name=names[path],
            path=Path(path),
            sources=_by_name(source for each in targets for source in each.sources),
            references=tuple(sorted({name for each in targets for name in each.references})),
            targets=targets,
            is_test=any(build.is_test for build in builds[path]),
            assemblies=tuple(sorted({dll for each in targets for dll in each.assemblies}, key=str)),
            assembly=readable(builds[path][0].assembly) or _stem(path),
        )

    return tuple(map(project, builds))


def _names(projects: Collection[str], root: str) -> dict[str, str]:
    """A project is called by its file's stem, or by its path if another shares the stem."""
    stems = {path: _stem(path) for path in projects}
    uses = Counter(stems.values())
    return {path: stem if uses[stem] == 1 else _shown(path, root) for path, stem in stems.items()}


def _stem(project: str) -> str:
    stem, _, extension = name_of(project).rpartition(".")
    return readable(stem) if extension.lower() == "csproj" else LOOSE_PROJECT


def _shown(path: str, root: str) -> str:
    return readable(relative_name(path, root))


def _by_name(sources: Iterable[Source]) -> tuple[Source, ...]:
    unique = {source.name: source for source in sources}
    return tuple(unique[name] for name in sorted(unique))
