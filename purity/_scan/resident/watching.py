"""Learns of the changes on disk that can alter an answer."""

from collections.abc import Collection, Generator, Iterable
from os.path import isdir, lexists
from pathlib import Path
from typing import Final, NamedTuple

from watchfiles import Change, watch

from purity._base.errors import InputError
from purity._base.files import BASELINE, PROJECT_FOLDER
from purity._project.workspace.model import Workspace

_INPUTS: Final = (
    *(".cs", ".razor", ".cshtml", ".xaml", ".axaml", ".proto", ".pack", ".dll"),
    *("proj", ".projitems", ".props", ".targets", ".sln", ".slnx", ".slnf", ".rsp"),
    *(".asmdef", ".asmref", ".meta", ".asset", ".gitignore", "packages.config"),
    *("project.assets.json", "global.json", "manifest.json", "purity.toml", BASELINE),
)
_WAIT_MILLISECONDS: Final = 50


def matters(path: Path, change: int) -> bool:
    """`change` is numbered as watchfiles and the language server protocol both number it."""
    if ".git" in path.parts:
        return False
    if is_input(path):
        return True
    # What is gone may have been a folder.
    return change == Change.deleted or (change == Change.added and isdir(path))  # noqa: PTH112


def is_input(path: Path) -> bool:
    return path.name.lower().endswith(_INPUTS) or path.parent.name == PROJECT_FOLDER


class Folders(NamedTuple):
    deep: frozenset[Path]
    shallow: frozenset[Path]
    """Those of which only the files directly inside count, as settings above a project do."""


def folders_of(root: Path, workspace: Workspace | None, files: Iterable[Path] = ()) -> Folders:
    """Where a workspace's inputs and some further files are. `root` is the scanned folder."""
    projects = workspace.projects if workspace else ()
    homes = {root, *(project.path.parent for project in projects if project.path != root)}
    deep = frozenset(home for home in homes if homes.isdisjoint(home.parents))
    linked = {source.path.parent for project in projects for source in project.sources}
    linked.update(file.parent for file in files)
    outside = (folder for folder in linked if deep.isdisjoint((folder, *folder.parents)))
    return Folders(deep, frozenset(outside).union(*(home.parents for home in deep)))


class Watcher:
    """It starts no thread of Python's. Changes wait in the system until they are asked for."""

    def __init__(self, folders: Folders) -> None:
        self.folders: Final = folders
        self._watches = [
            _watch(group, recursive=group is folders.deep)
            for group in folders
            if any(map(isdir, group))
        ]
        self._early = self._poll()  # A watch begins only when it is first asked.

    def changes(self) -> set[Path]:
        """Those since the last call. It waits only briefly for any."""
        found, self._early = self._early | self._poll(), set()
        return found

    def close(self) -> None:
        for changes in self._watches:
            changes.close()

    def _poll(self) -> set[Path]:
        try:
            events = {event for changes in self._watches for event in next(changes)}
        except OSError as error:
            raise InputError(f"{min(self.folders.deep)}: cannot be watched: {error}") from error
        # Editors and purity itself write by way of a file that comes and goes.
        fleeting = {name for change, name in events if change == Change.added and not lexists(name)}
        paths = ((Path(name), change) for change, name in events)
        return {
            path
            for path, change in paths
            if matters(path, change) and (is_input(path) or str(path) not in fleeting)
            if is_input(path) or path.parent not in self.folders.shallow
        }


def _watch(
    folders: Collection[Path], *, recursive: bool
) -> Generator[set[tuple[Change, str]], None, None]:
    return watch(
        *filter(isdir, folders),
        watch_filter=None,
        step=_WAIT_MILLISECONDS,
        rust_timeout=_WAIT_MILLISECONDS,
        yield_on_timeout=True,
        recursive=recursive,
        ignore_permission_denied=True,
    )
