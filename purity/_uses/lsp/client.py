"""Tells the client things, from any thread. Only the protocol's own thread writes to it."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, nullcontext, suppress
from operator import attrgetter
from typing import Final
from uuid import uuid4

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from purity._scan.running.options import Progress
from purity._uses.lsp.analyst import ProgressBar
from purity._uses.lsp.text import Units

_GRANT_SECONDS: Final = 2
"""How long a scan waits for the client's leave to show its progress."""


class Client:
    def __init__(self, server: LanguageServer) -> None:
        self._server, self._loop = server, asyncio.get_running_loop()

    @property
    def units(self) -> Units:
        return self._server.workspace.position_codec.client_num_units

    def can(self, capability: str) -> bool:
        with suppress(AttributeError):  # A client may leave out a whole group.
            return bool(attrgetter(capability)(self._server.client_capabilities))
        return False

    def publish(self, diagnostics: types.PublishDiagnosticsParams) -> None:
        self._send(self._server.text_document_publish_diagnostics, diagnostics)

    def refresh_hints(self) -> None:
        if self.can("workspace.inlay_hint.refresh_support"):
            self._send(self._server.workspace_inlay_hint_refresh, None)

    def log(self, message: str) -> None:
        self._send(
            self._server.window_log_message, types.LogMessageParams(types.MessageType.Log, message)
        )

    def inform(self, message: str) -> None:
        self._show(types.MessageType.Info, message)

    def complain(self, message: str) -> None:
        self._show(types.MessageType.Error, message)

    def progress_bar(self, title: str) -> ProgressBar:
        """It is shown while it is entered, if the client can show one."""
        if not self.can("window.work_done_progress"):
            return nullcontext()
        token = uuid4().hex
        return self._bar(token, title, self._server.work_done_progress.create(token))

    @contextmanager
    def _bar(self, token: str, title: str, granted: Future[None]) -> Iterator[Progress | None]:
        if not wait([granted], _GRANT_SECONDS).done or granted.cancelled() or granted.exception():
            yield None
            return
        bar, shown = self._server.work_done_progress, ""

        def report(stage: str, done: int, total: int) -> None:
            nonlocal shown
            # Each stage counts from nought again, which the protocol's percentage may not.
            if (message := f"{stage}: {100 * done // max(total, 1)}%") != shown:
                shown = message
                self._send(bar.report, token, types.WorkDoneProgressReport(message=message))

        self._send(bar.begin, token, types.WorkDoneProgressBegin(title))
        try:
            yield report
        finally:
            self._send(bar.end, token, types.WorkDoneProgressEnd())

    def _show(self, kind: types.MessageType, message: str) -> None:
        self._send(self._server.window_show_message, types.ShowMessageParams(kind, message))

    def _send(self, send: Callable[..., object], *arguments: object) -> None:
        with suppress(RuntimeError):  # The client has gone, and the loop is closed.
            self._loop.call_soon_threadsafe(send, *arguments)
