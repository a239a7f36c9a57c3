"""Learns of the changes on disk that can alter an answer, from the client or else by itself."""

from collections.abc import AsyncIterator
from pathlib import Path
from typing import Final

from lsprotocol import types
from watchfiles import awatch

from purity._base.files import BASELINE, PROJECT_FOLDER

# A folder that is deleted or renamed is reported alone, so no pattern of file names would do.
REGISTRATION: Final = types.RegistrationParams(
    [
        types.Registration(
            "purity-files",
            types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
            types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")]),
        )
    ]
)

_INPUTS: Final = (
    *(".cs", ".razor", ".cshtml", ".xaml", ".axaml", ".proto", ".pack", ".dll"),
    *("proj", ".projitems", ".props", ".targets", ".sln", ".slnx", ".slnf", ".rsp"),
    *(".asmdef", ".asmref", ".meta", ".asset", ".gitignore", "packages.config"),
    *("project.assets.json", "global.json", "manifest.json", "purity.toml", BASELINE),
)


async def changes_in(folder: Path, *, recursive: bool) -> AsyncIterator[list[Path]]:
    """For a client that cannot watch. Raises `OSError` if the system will not."""
    watch = awatch(folder, watch_filter=None, recursive=recursive, ignore_permission_denied=True)
    async for changes in watch:
        # watchfiles numbers the three kinds of change as the protocol does.
        kinds = ((Path(path), types.FileChangeType(change)) for change, path in changes)
        yield [path for path, kind in kinds if matters(path, kind)]


def matters(path: Path, change: types.FileChangeType) -> bool:
    if ".git" in path.parts:
        return False
    if path.name.lower().endswith(_INPUTS) or path.parent.name == PROJECT_FOLDER:
        return True
    # What is gone may have been a folder.
    return change == types.FileChangeType.Deleted or (
        change == types.FileChangeType.Created and path.is_dir()
    )
