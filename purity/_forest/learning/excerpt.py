"""Cuts a workspace down to what training can afford to analyse several times."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Set
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from purity._base.errors import InputError
from purity._project.workspace.model import Project, Workspace
from purity._project.workspace.text import read_source

_TYPE_NAME = re.compile(r"\b[A-Z]\w+")
_GENERATED = re.compile(r"<auto-?generated|\[GeneratedCode|// Generated (from|by)", re.IGNORECASE)
_LARGEST_SHARE = 0.1
"""The most of the budget that one type may take, in a project that does not fit whole."""


class _File(Struct, frozen=True):
    lines: int
    mentions: frozenset[str]
    is_generated: bool


def excerpt(workspace: Workspace, budget: int) -> Workspace:
    """At most `budget` lines, for one framework.

    Libraries come before tests, and those that others use come first. Projects are taken whole
    while they fit; of one that does not, the types that it mentions most.
    """
    workspace = keep_files(workspace, paths_in(workspace.projects))
    files = {path: _survey(path) for path in paths_in(workspace.projects)}
    kept: set[Path] = set()
    chosen: set[str] = set()
    for project in _by_priority(workspace.projects, files):
        paths = paths_in([project]) - kept
        if len(paths) * 2 < len(project.sources):
            continue  # It is another build of files that are already taken.
        room = budget - _lines(kept, files)
        if _lines(paths, files) > room:
            paths = _core(paths, files, room, int(budget * _LARGEST_SHARE))
        kept |= paths
        chosen.add(project.name)
        if budget - _lines(kept, files) < budget * _LARGEST_SHARE:
            break
    projects = tuple(project for project in workspace.projects if project.name in chosen)
    return keep_files(replace(workspace, projects=projects), kept)


def keep_files(workspace: Workspace, paths: Set[Path]) -> Workspace:
    """The workspace with only these files, and only the newest framework of each project."""
    projects: dict[str, Project] = {}
    for project in workspace.projects:
        target = project.targets[0]
        if any(source.path in paths for source in target.sources):
            sources = tuple(
                each
                for each in target.sources
                if each.path in paths or has_global_usings(each.path)
            )
            references = tuple(name for name in target.references if name in projects)
            projects[project.name] = replace(
                project,
                sources=sources,
                references=references,
                targets=(replace(target, sources=sources, references=references),),
            )
    return replace(workspace, projects=tuple(projects.values()))


def paths_in(projects: Iterable[Project]) -> set[Path]:
    return {source.path for project in projects for source in project.sources}


def type_named_by(path: Path) -> str:
    """By convention, `Matrix.Arithmetic.cs` and `Matrix{T}.cs` hold parts of `Matrix`."""
    return re.split(r"\W", path.name, maxsplit=1)[0]


def has_global_usings(path: Path) -> bool:
    """Whether it is named like a file of global usings, which all the others need."""
    return path.stem.casefold().endswith("usings")


def _survey(path: Path) -> _File:
    try:
        text = read_source(path)
    except InputError:
        # The file is kept, so that the analysis reports it.
        text = ""
    lines = sum(1 for line in text.splitlines() if line.lstrip()[:2] not in ("", "//"))
    return _File(lines, frozenset(_TYPE_NAME.findall(text)), bool(_GENERATED.search(text[:2000])))


def _lines(paths: Iterable[Path], files: dict[Path, _File]) -> int:
    return sum(files[path].lines for path in paths)


def _by_priority(projects: tuple[Project, ...], files: dict[Path, _File]) -> list[Project]:
    users: defaultdict[str, set[str]] = defaultdict(set)
    for project in reversed(projects):
        for name in project.references:
            users[name] |= {project.name, *users[project.name]}
    return sorted(
        projects,
        key=lambda each: (each.is_test, -len(users[each.name]), -_lines(paths_in([each]), files)),
    )


def _core(paths: set[Path], files: dict[Path, _File], room: int, largest: int) -> set[Path]:
    mentions = Counter(name for path in paths for name in files[path].mentions)
    parts: defaultdict[str, list[Path]] = defaultdict(list)
    for path in paths:
        if not files[path].is_generated:
            parts[type_named_by(path)].append(path)
    core: set[Path] = set()
    for name in sorted(parts, key=lambda name: (-mentions[name], name)):
        if (size := _lines(parts[name], files)) <= min(room, largest):
            core.update(parts[name])
            room -= size
    return core
