"""Learns of changes on disk: from the client if it can watch, and otherwise by itself."""

import asyncio
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Final

from lsprotocol import types

from purity._scan.resident.watching import Watcher, folders_of
from purity._uses.lsp.folder import Folder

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


async def changes_in(folder: Folder, baseline: Path | None) -> AsyncIterator[set[Path]]:
    """Raises `InputError` if the system will not watch."""
    workspace, named = folder.workspace, [baseline] if baseline else []
    watcher = Watcher(folders_of(folder.root, workspace, named))
    while True:
        yield await asyncio.to_thread(watcher.changes)
        if folder.workspace is not workspace:
            workspace = folder.workspace
            if (folders := folders_of(folder.root, workspace, named)) != watcher.folders:
                # The old one ends only once the new one has begun, so that nothing is missed.
                old, watcher = watcher, await asyncio.to_thread(Watcher, folders)
                yield await asyncio.to_thread(old.changes)
                old.close()
