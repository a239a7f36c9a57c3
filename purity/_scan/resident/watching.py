"""Learns of the changes on disk that can alter an answer."""

from collections.abc import Collection, Generator, Iterable
from os.path import isdir, islink, lexists, realpath
from pathlib import Path
from typing import Final, NamedTuple, TypeAlias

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

_Watch: TypeAlias = Generator[set[tuple[Change, str]], None, None]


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
    files: frozenset[Path]
    """Inputs that may have any name, as a baseline may."""

    @property
    def all(self) -> frozenset[Path]:
        """Some may not exist yet. Each one's parent is among them, so its coming is seen."""
        return self.deep | self.shallow


def folders_of(root: Path, workspace: Workspace | None, files: Iterable[Path] = ()) -> Folders:
    """Where a workspace's inputs and some further files are. `root` is the scanned folder."""
    projects = workspace.projects if workspace else ()
    homes = {root, *(project.path.parent for project in projects if project.path != root)}
    deep = frozenset(home for home in homes if homes.isdisjoint(home.parents))
    named = frozenset(Path(realpath(file)) for file in files)
    inputs = {source.path for project in projects for source in project.sources}
    inputs.update(workspace.build_files if workspace else (), named)
    inputs.update([Path(realpath(link)) for link in filter(islink, inputs)])
    linked = {file.parent for file in inputs}
    outside = {folder for folder in linked if deep.isdisjoint((folder, *folder.parents))}
    above = (folder.parents for folder in deep | outside)
    return Folders(deep, frozenset(outside).union(*above), named)


class Watcher:
    """It starts no thread of Python's. Changes wait in the system until they are asked for."""

    def __init__(self, folders: Folders) -> None:
        self.folders: Final = folders
        self._watches: list[_Watch] = []
        self._early = self._begin()

    def changes(self) -> set[Path]:
        """Those since the last call. It waits only briefly for any."""
        found, self._early = self._early | self._poll(self._watches), set()
        if not found.isdisjoint(self.folders.all):
            # The system watches a folder and not its name, so one that is made anew is unwatched.
            self._early = self._begin()
        return found

    def close(self) -> None:
        for changes in self._watches:
            changes.close()

    def _begin(self) -> set[Path]:
        """Replaces the watches, and gives the changes that it meets in doing so."""
        groups = ((self.folders.deep, True), (self.folders.shallow, False))
        watches = [
            _watch(group, recursive=deep) for group, deep in groups if any(map(isdir, group))
        ]
        found = self._poll([*watches, *self._watches])  # A watch begins when it is first asked.
        self.close()
        self._watches = watches
        return found

    def _poll(self, watches: Iterable[_Watch]) -> set[Path]:
        folders = self.folders
        try:
            events = {event for changes in watches for event in next(changes)}
        except OSError as error:
            raise InputError(f"{min(folders.deep)}: cannot be watched: {error}") from error
        # Editors and purity itself write by way of a file that comes and goes.
        fleeting = {name for change, name in events if change == Change.added and not lexists(name)}

        def counts(path: Path, change: Change) -> bool:
            if path in folders.files:
                return True
            if path in folders.deep or path in folders.shallow:
                return change != Change.modified
            is_noise = str(path) in fleeting or path.parent in folders.shallow
            return matters(path, change) and (is_input(path) or not is_noise)

        return {Path(name) for change, name in events if counts(Path(name), change)}


def _watch(folders: Collection[Path], *, recursive: bool) -> _Watch:
    return watch(
        *filter(isdir, folders),
        watch_filter=None,
        step=_WAIT_MILLISECONDS,
        rust_timeout=_WAIT_MILLISECONDS,
        yield_on_timeout=True,
        recursive=recursive,
        ignore_permission_denied=True,
    )
