"""Learns of the changes on disk that can alter an answer, from the client or else by itself."""

from collections.abc import AsyncIterator
from pathlib import Path
from typing import Final

from lsprotocol import types
from watchfiles import awatch

from purity._scan.resident.watching import matters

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


async def changes_in(folder: Path, *, recursive: bool) -> AsyncIterator[list[Path]]:
    """For a client that cannot watch. Raises `OSError` if the system will not."""
    watch = awatch(folder, watch_filter=None, recursive=recursive, ignore_permission_denied=True)
    async for changes in watch:
        yield [Path(path) for change, path in changes if matters(Path(path), change)]
