"""Lists the C# projects of a `.sln`, `.slnx` or `.slnf` file."""

import re
from pathlib import Path

from msgspec import Struct

from purity._base.errors import InputError, NoCodeError
from purity._project.workspace.disk import Disk
from purity._project.workspace.json_files import read_json
from purity._project.workspace.msbuild.document import read_document
from purity._project.workspace.paths import join, parent
from purity._project.workspace.text import read_source

SOLUTION_SUFFIXES = (".sln", ".slnx", ".slnf")

_PROJECT_LINE = re.compile(r'\s*Project\("[^"]*"\)\s*=\s*"[^"]*"\s*,\s*"([^"]*)"')


class _Filtered(Struct):
    path: str
    projects: list[str] = []
    """Relative to the solution, not to the filter."""


class _Filter(Struct):
    solution: _Filtered


def filtered_solution(path: str, disk: Disk) -> tuple[str, list[str]]:
    """The path of a filter's solution, and the projects that it keeps, as they are written."""
    filtered = read_json(path, _Filter, "a solution filter").solution
    solution = disk.find(join(parent(path), filtered.path))
    if solution is None:
        raise InputError(f"{path}: the solution {filtered.path} was not found")
    return solution, filtered.projects


def solution_projects(path: str, disk: Disk) -> dict[str, str | None]:
    """Each as written, with its path if it exists. Raises `InputError` if there are none."""
    folder = parent(path)
    if path.lower().endswith(".slnf"):
        solution, entries = filtered_solution(path, disk)
        folder = parent(solution)
    elif path.lower().endswith(".slnx"):
        elements = read_document(path, "Solution").iter("Project")
        entries = [element.get("Path", "") for element in elements]
    else:
        lines = read_source(Path(path)).splitlines()
        entries = [found[1] for found in map(_PROJECT_LINE.match, lines) if found]
    projects = [entry for entry in entries if entry.lower().endswith(".csproj")]
    if not projects:
        raise NoCodeError(f"{path}: the solution names no C# project")
    return {entry: disk.find(join(folder, entry)) for entry in projects}
