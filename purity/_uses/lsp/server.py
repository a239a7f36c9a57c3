"""Joins the protocol's messages to the analyst. Nothing here waits for an analysis to end."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from io import BufferedWriter, FileIO
from pathlib import Path
from typing import BinaryIO, Final, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from purity._base.errors import InputError
from purity._base.vocabulary import EFFECTS_AND_KINDS
from purity._scan.resident.watching import matters
from purity._uses.lsp.actions import DECLARE
from purity._uses.lsp.analyst import Analyst
from purity._uses.lsp.client import Client
from purity._uses.lsp.declaring import declare, settings_file
from purity._uses.lsp.folder import Flags, Folder
from purity._uses.lsp.snapshot import Document
from purity._uses.lsp.text import Text
from purity._uses.lsp.watching import REGISTRATION, changes_in
from purity._uses.reports.text import printable

_Answer = TypeVar("_Answer")

_PATIENCE_SECONDS: Final = 5
"""An editor may hold back the C# server's hover and actions until it has these too."""
_WATCH: Final = "workspace.did_change_watched_files.dynamic_registration"
_BUSY: Final = types.Hover("purity is still analysing.")


def serve(
    path: Path | None, flags: Flags, version: str, requests: BinaryIO, replies: BinaryIO
) -> bool:
    """Returns whether it was shut down in order. With no path, it scans the client's folders."""
    # With whole texts, pygls never applies a range, whose lines it would miscount.
    server = LanguageServer("purity", version, types.TextDocumentSyncKind.Full)
    session = _Session(server, path, flags)
    features: dict[str, tuple[Callable[..., object], object]] = {
        types.INITIALIZE: (session.initialize, None),
        types.INITIALIZED: (session.initialized, None),
        types.SHUTDOWN: (session.shut_down, None),
        types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: (session.folders_changed, None),
        types.WORKSPACE_DID_CHANGE_WATCHED_FILES: (session.files_changed, None),
        types.TEXT_DOCUMENT_DID_OPEN: (session.opened, None),
        types.TEXT_DOCUMENT_DID_CHANGE: (session.edited, None),
        types.TEXT_DOCUMENT_DID_SAVE: (session.saved, None),
        types.TEXT_DOCUMENT_DID_CLOSE: (session.closed, None),
        types.TEXT_DOCUMENT_HOVER: (session.hover, None),
        types.TEXT_DOCUMENT_INLAY_HINT: (session.hints, None),
        types.TEXT_DOCUMENT_CODE_ACTION: (
            session.actions,
            types.CodeActionOptions([types.CodeActionKind.QuickFix]),
        ),
    }
    # pygls sets attributes on each handler, which a bound method does not take.
    for name, (handler, options) in features.items():
        server.feature(name, options)(partial(handler))
    server.command(DECLARE)(partial(session.declare))
    server.start_io(requests, _KeptOpen(FileIO(replies.fileno(), "w", closefd=False)))
    return session.is_shut_down


class _KeptOpen(BufferedWriter):
    """pygls closes its output at `exit`, while messages may still be queued.

    It reports a failed write by writing again, and would do so without end.
    """

    def close(self) -> None:
        pass


def _path_of(uri: str) -> Path | None:
    """`None` for what is no file, such as an untitled buffer."""
    return Path(path) if (path := to_fs_path(uri)) else None


class _Session:
    _client: Client
    _analyst: Analyst

    def __init__(self, server: LanguageServer, path: Path | None, flags: Flags) -> None:
        self._server, self._path, self._flags = server, path, flags
        self._folders: dict[Path, Folder] = {}
        self._watchers: dict[Path, asyncio.Task[None]] = {}
        self._open: dict[str, Path] = {}
        self.is_shut_down = False

    def initialize(self, _: types.InitializeParams) -> None:
        self._client = Client(self._server)
        self._analyst = Analyst(self._client)

    def initialized(self, _: types.InitializedParams) -> None:
        if self._client.can(_WATCH):
            self._server.client_register_capability(REGISTRATION)
        self._follow_folders()

    def shut_down(self, _: None) -> None:
        self.is_shut_down = True

    def folders_changed(self, _: types.DidChangeWorkspaceFoldersParams) -> None:
        self._follow_folders()

    def files_changed(self, message: types.DidChangeWatchedFilesParams) -> None:
        changes = ((_path_of(change.uri), change.type) for change in message.changes)
        is_baseline = self._flags.is_baseline
        self._analyst.changed_on_disk(
            [path for path, how in changes if path and (matters(path, how) or is_baseline(path))]
        )

    def opened(self, message: types.DidOpenTextDocumentParams) -> None:
        document = message.text_document
        if path := _path_of(document.uri):
            self._open[document.uri] = path
            self._set_text(document.uri, document.version, document.text)
            self._follow_folders()

    def edited(self, message: types.DidChangeTextDocumentParams) -> None:
        document = message.text_document
        if document.uri in self._open and message.content_changes:
            self._set_text(document.uri, document.version, message.content_changes[-1].text)

    def saved(self, message: types.DidSaveTextDocumentParams) -> None:
        if path := _path_of(message.text_document.uri):
            self._analyst.changed_on_disk([path])

    def closed(self, message: types.DidCloseTextDocumentParams) -> None:
        self._open.pop(message.text_document.uri, None)
        self._analyst.close_document(message.text_document.uri)
        self._follow_folders()

    async def hover(self, request: types.HoverParams) -> types.Hover | None:
        uri = request.text_document.uri
        with suppress(TimeoutError):
            return await self._ask(lambda one: one.hover(uri, request.position), _PATIENCE_SECONDS)
        return _BUSY

    async def hints(self, request: types.InlayHintParams) -> list[types.InlayHint] | None:
        uri = request.text_document.uri
        return await self._ask(lambda one: one.hints(uri, request.range), None)

    async def actions(self, request: types.CodeActionParams) -> list[types.CodeAction] | None:
        uri, kinds = request.text_document.uri, request.context.only
        if not kinds or types.CodeActionKind.QuickFix in kinds:
            with suppress(TimeoutError):
                return await self._ask(
                    lambda one: one.actions(uri, request.range), _PATIENCE_SECONDS
                )
        return None

    def declare(self, caller: str, name: str, effects: list[str]) -> None:
        source, roots = _path_of(caller), [folder.root for folder in self._folders.values()]
        if not (source and roots and name and EFFECTS_AND_KINDS.keys() >= set(effects)):
            raise JsonRpcInvalidParams(f"{DECLARE} takes a file's URI, a name and its effects")
        file = settings_file(source, next(filter(source.is_relative_to, roots), roots[0]))
        try:
            declare(file, name, effects)
        except InputError as error:
            self._client.complain(printable(str(error)))
        else:
            self._client.inform(printable(f"Declared {name} in {file}"))
            self._analyst.changed_on_disk([file])

    async def _ask(
        self, question: Callable[[Folder], _Answer | None], seconds: float | None
    ) -> _Answer | None:
        return await asyncio.wait_for(asyncio.wrap_future(self._analyst.ask(question)), seconds)

    def _set_text(self, uri: str, version: int, text: str) -> None:
        self._analyst.set_document(
            Document(uri, self._open[uri], version, Text(text, self._client.units))
        )

    def _follow_folders(self) -> None:
        wanted = set(self._paths_to_scan())
        for path in self._folders.keys() - wanted:
            self._analyst.remove(self._folders.pop(path))
            if watcher := self._watchers.pop(path, None):
                watcher.cancel()
        for path in sorted(wanted - self._folders.keys()):
            self._folders[path] = Folder(path, self._flags, self._client)
            self._analyst.add(self._folders[path], self._client.progress_bar("purity"))
            if not self._client.can(_WATCH):
                self._watchers[path] = asyncio.create_task(self._watch(self._folders[path]))

    async def _watch(self, folder: Folder) -> None:
        try:
            async for paths in changes_in(folder, self._flags.baseline):
                self._analyst.changed_on_disk(paths)
        except InputError as error:
            self._client.complain(printable(str(error)))

    def _paths_to_scan(self) -> Iterable[Path]:
        """With no folder open, each file is scanned as `purity scan FILE` would."""
        if self._path:
            return [self._path]
        workspace = self._server.workspace
        uris = [folder.uri for folder in workspace.folders.values()] or [workspace.root_uri or ""]
        folders = set(filter(None, map(_path_of, uris)))
        outermost = [folder for folder in folders if folders.isdisjoint(folder.parents)]
        return outermost or self._open.values()
