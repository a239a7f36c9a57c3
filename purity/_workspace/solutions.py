"""Lists the C# projects of a `.sln` or `.slnx` file."""

import re
from pathlib import Path

from purity._errors import InputError
from purity._workspace.msbuild.document import read_document
from purity._workspace.text import read_source

_PROJECT_LINE = re.compile(r'\s*Project\("[^"]*"\)\s*=\s*"[^"]*"\s*,\s*"([^"]*)"')


def solution_projects(path: str) -> list[str]:
    """Return the paths as written. Raises `InputError` if there are none."""
    if path.lower().endswith(".slnx"):
        entries = [
            entry.get("Path", "") for entry in read_document(path, "Solution").iter("Project")
        ]
    else:
        lines = read_source(Path(path)).splitlines()
        entries = [found[1] for found in map(_PROJECT_LINE.match, lines) if found]
    projects = [entry for entry in entries if entry.lower().endswith(".csproj")]
    if not projects:
        raise InputError(f"{path}: the solution names no C# project")
    return projects
