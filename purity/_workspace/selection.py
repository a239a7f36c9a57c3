"""Works out what a scanned path asks for: which projects, and which files to report on."""

from pathlib import PurePath

from msgspec import Struct

from purity._errors import InputError, Notice
from purity._workspace.builds import ProjectReader
from purity._workspace.disk import Disk
from purity._workspace.ignore import Ignores, is_repository
from purity._workspace.paths import ancestors, join, parent
from purity._workspace.solutions import solution_projects


class Selection(Struct, frozen=True):
    projects: tuple[str, ...] = ()
    """Project files whose every source was asked for."""
    enclosing: tuple[str, ...] = ()
    """Project files above the scanned path that compile some of `files`."""
    files: frozenset[str] = frozenset()
    """C# files that were asked for, whether or not a project compiles them."""
    notices: tuple[Notice, ...] = ()


def select_folder(folder: str, disk: Disk, ignores: Ignores, reader: ProjectReader) -> Selection:
    found = [
        file
        for file in disk.walk(folder, ignores.enters)
        if file.lower().endswith((".cs", ".csproj")) and not ignores.by_git(file)
    ]
    projects = tuple(file for file in found if file.lower().endswith(".csproj"))
    files = frozenset(found).difference(projects)
    unclaimed = files - compiled_by(projects, reader)
    if not unclaimed or disk.listing(folder).ending(".csproj"):
        return Selection(projects, files=files)
    return Selection(projects, _enclosing(folder, unclaimed, disk, reader), files)


def select_file(file: str, disk: Disk, reader: ProjectReader) -> Selection:
    match PurePath(file).suffix.lower():
        case ".cs":
            files = frozenset([file])
            return Selection((), _enclosing(parent(file), files, disk, reader), files)
        case ".csproj":
            return Selection((file,))
        case ".sln" | ".slnx":
            folder = parent(file)
            found = {entry: disk.find(join(folder, entry)) for entry in solution_projects(file)}
            missing = (entry for entry, project in found.items() if project is None)
            notices = (
                Notice(file, f"the project {entry} was not found", unread=True) for entry in missing
            )
            return Selection(tuple(filter(None, found.values())), notices=tuple(notices))
    raise InputError(f"{file}: expected a folder, or a .cs, .csproj, .sln or .slnx file")


def compiled_by(projects: tuple[str, ...], reader: ProjectReader) -> set[str]:
    return {file for path in projects for build in reader.builds(path) for file in build.files}


def _enclosing(
    start: str, files: frozenset[str], disk: Disk, reader: ProjectReader
) -> tuple[str, ...]:
    for folder in ancestors(start):
        candidates = (join(folder, name) for name in disk.listing(folder).ending(".csproj"))
        owners = tuple(path for path in candidates if files & compiled_by((path,), reader))
        if owners or is_repository(disk, folder):
            return owners
    return ()
