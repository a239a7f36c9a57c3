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
"""The most of the budget that one type may take, where the code does not fit whole."""


class _File(Struct, frozen=True):
    lines: int
    mentions: frozenset[str]
    is_generated: bool


def excerpt(workspace: Workspace, budget: int) -> Workspace:
    """At most `budget` lines outside test projects, for one framework."""
    production = [project for project in workspace.projects if not project.is_test]
    workspace = keep_files(workspace, paths_in(production))
    paths: set[Path] = set()
    projects = []
    for project in workspace.projects:
        new = paths_in([project]) - paths
        # Otherwise it is another build of files that are already taken.
        if not project.is_test and len(new) * 2 >= len(project.sources):
            projects.append(project)
            paths |= new
    files = {path: _survey(path) for path in sorted(paths, key=Path.as_posix)}
    if sum(file.lines for file in files.values()) > budget:
        paths = _core(files, budget)
    return keep_files(replace(workspace, projects=tuple(projects)), paths)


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


def users_of_types(paths: Iterable[Path]) -> defaultdict[str, set[Path]]:
    """The files that have each capitalised word."""
    users = defaultdict(set)
    for path in paths:
        for name in _survey(path).mentions:
            users[name].add(path)
    return users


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


def _core(files: dict[Path, _File], budget: int) -> set[Path]:
    """The types that are mentioned most and then, in rounds, those that they serve best.

    The first make calls resolve. The rest are their users, such as an application's services.
    """
    parts: defaultdict[str, list[Path]] = defaultdict(list)
    for path, file in files.items():
        if not file.is_generated:
            parts[type_named_by(path)].append(path)
    sizes = {name: sum(files[path].lines for path in paths) for name, paths in parts.items()}
    named = {
        name: {other for path in paths for other in files[path].mentions if other in parts} - {name}
        for name, paths in parts.items()
    }
    mentions = Counter(other for others in named.values() for other in others)
    kept: set[str] = set()
    spent = 0

    def fit(name: str) -> int:
        return len(named[name] & kept) - 2 * len(named[name] - kept)

    for share, merit in ((0.4, mentions.__getitem__), *((share, fit) for share in (0.6, 0.8, 1))):
        for name in sorted(parts.keys() - kept, key=lambda name: (-merit(name), name)):
            if sizes[name] <= min(budget * share - spent, budget * _LARGEST_SHARE):
                kept.add(name)
                spent += sizes[name]
    return {path for name in kept for path in parts[name]}
