"""The one thread that analyses, since symbols are made on demand and are not safe to share.

It does first what someone waits for: a scan after a change, then questions, and last the
predictions and the other files' findings. A change cancels whatever it has made stale.
"""

import threading
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, Final, TypeAlias, TypeVar

from purity._base.deep_stack import run_deep
from purity._base.errors import InputError, NoCodeError
from purity._scan.resident.session import Cancelled
from purity._scan.running.options import Progress
from purity._uses.lsp.folder import Editor, Folder
from purity._uses.lsp.snapshot import Document
from purity._uses.reports.text import printable

_Answer = TypeVar("_Answer")

ProgressBar: TypeAlias = AbstractContextManager[Progress | None]

_QUIET_SECONDS: Final = 0.4
"""The forest cannot be interrupted, so it is asked only once the editor has been quiet so long."""


class Analyst:
    """The public methods are for the protocol's thread, and never block."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._changed = threading.Condition()
        self._stale = threading.Event()
        """Set while any folder waits for a scan."""
        self._documents: dict[str, Document] = {}
        self._folders: list[Folder] = []
        self._unscanned: dict[Folder, set[Path]] = {}
        """Each with what has changed on disk."""
        self._bars: dict[Folder, ProgressBar] = {}
        """Of the folders that have had no scan yet."""
        self._unchecked: list[Folder] = []
        self._questions: deque[tuple[Callable[[], Any], Future[Any]]] = deque()
        self._complaints: dict[Folder, str] = {}
        threading.Thread(target=run_deep, args=(self._work,), daemon=True).start()

    @property
    def folders(self) -> list[Folder]:
        return list(self._folders)

    def add(self, folder: Folder, bar: ProgressBar) -> None:
        with self._changed:
            self._folders.append(folder)
            self._bars[folder] = bar
            self._outdate([folder])

    def remove(self, folder: Folder) -> None:
        with self._changed:
            self._folders.remove(folder)
            self._outdate([folder])

    def set_document(self, document: Document) -> None:
        with self._changed:
            self._documents[document.uri] = document
            self._outdate(self._folders)

    def close_document(self, uri: str) -> None:
        """The disk may have changed while the document stood in for it."""
        with self._changed:
            if document := self._documents.pop(uri, None):
                self.changed_on_disk([document.path])

    def changed_on_disk(self, paths: Collection[Path]) -> None:
        """Any folder may refer to a project in another, so all are told."""
        with self._changed:
            self._outdate(self._folders if paths else (), *paths)

    def ask(self, question: Callable[[Folder], _Answer | None]) -> Future[_Answer | None]:
        """The first answer that any folder gives, once it has seen every change so far."""

        def ask_each() -> _Answer | None:
            answers = map(question, self.folders)
            return next((answer for answer in answers if answer is not None), None)

        future: Future[_Answer | None] = Future()
        with self._changed:
            self._questions.append((ask_each, future))
            self._changed.notify()
        return future

    def _outdate(self, folders: Iterable[Folder], *on_disk: Path) -> None:
        for folder in folders:
            self._unscanned.setdefault(folder, set()).update(on_disk)
            self._stale.set()
            self._changed.notify()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(
                    lambda: self._unscanned or self._questions or self._unchecked
                )
            with suppress(Cancelled):
                self._rescan()
                self._pause()
                self._await_quiet()
                self._check()

    def _rescan(self) -> None:
        with self._changed:
            pending, self._unscanned = self._unscanned, {}
            documents = dict(self._documents)
            self._stale.clear()
        for folder, paths in pending.items():
            folder.changed_on_disk(paths)
        try:
            for folder in list(pending):
                self._rescan_one(folder, documents)
                del pending[folder]
        finally:
            with self._changed:
                self._outdate(pending)

    def _rescan_one(self, folder: Folder, documents: dict[str, Document]) -> None:
        self._unchecked = [other for other in self._unchecked if other is not folder]
        bar = self._bars.pop(folder, None)
        with bar or nullcontext() as progress, self._guarded(folder):
            if folder not in self._folders:
                folder.withdraw()
                self._complaints.pop(folder, None)
                return
            # A first scan is long, and all later ones build on it, so typing does not cancel it.
            folder.rescan(documents, progress, threading.Event() if bar else self._stale)
            self._unchecked.append(folder)

    def _await_quiet(self) -> None:
        while any(folder.awaits_forest for folder in self._unchecked):
            with self._changed:
                if not self._changed.wait_for(
                    lambda: self._unscanned or self._questions, _QUIET_SECONDS
                ):
                    return
            self._pause()

    def _check(self) -> None:
        while self._unchecked:
            folder = self._unchecked[0]
            with self._guarded(folder):
                folder.check_all(self._pause)
                self._complaints.pop(folder, None)
            del self._unchecked[0]

    def _pause(self) -> None:
        """Answers the questions that are waiting, unless there is a change to see to."""
        while not self._stale.is_set():
            if not self._questions:
                return
            question, future = self._questions.popleft()
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(question())
                except Exception as error:
                    future.set_exception(error)
        raise Cancelled

    @contextmanager
    def _guarded(self, folder: Folder) -> Iterator[None]:
        """A failure withdraws the folder's answers, and is told once. A change may mend it."""
        try:
            yield
        except Exception as error:
            folder.withdraw()
            message = str(error)
            if not isinstance(error, InputError):
                message = f"{folder.path}: a bug in purity stopped it: {error!r}"
            if self._complaints.get(folder) != message:
                self._complaints[folder] = message
                tell = self._editor.log if isinstance(error, NoCodeError) else self._editor.complain
                tell("\n".join(map(printable, message.split("\n"))))
