"""One folder or solution that the editor has open: its resident analysis, and what was said of it.

Only the analyst's thread calls this. A round is `rescan`, and then `check_all`.
"""

import os
import threading
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path
from typing import Final, NamedTuple, Protocol

from lsprotocol.types import (
    CodeAction,
    Diagnostic,
    Hover,
    InlayHint,
    Position,
    PublishDiagnosticsParams,
    Range,
)

from purity._base.errors import Notice
from purity._base.files import BASELINE
from purity._project.settings.discovery import settings_for
from purity._project.settings.model import CheckSettings, ForestChoice, Settings
from purity._project.workspace.model import Workspace
from purity._scan.preparing import folder_of
from purity._scan.resident.session import Resident
from purity._scan.resident.watching import is_input
from purity._scan.running.options import Progress
from purity._scan.scanning import Scan, with_forest
from purity._uses.checks.baseline import Baseline, nearest_baseline, read_baseline
from purity._uses.checks.checking import check
from purity._uses.checks.focus import Focus
from purity._uses.checks.rules import RULE_CODES
from purity._uses.lsp.actions import Actions
from purity._uses.lsp.answers import Answers
from purity._uses.lsp.diagnostics import as_diagnostic, mistakes_in
from purity._uses.lsp.hints import hints_in
from purity._uses.lsp.hover import hover_at
from purity._uses.lsp.revisions import Revisions
from purity._uses.lsp.snapshot import Document, Snapshot
from purity._uses.lsp.text import Edit, Units
from purity._uses.reports.text import counted, printable


class Editor(Protocol):
    """What a folder needs of the client. Any thread may call it."""

    @property
    def units(self) -> Units: ...

    def publish(self, diagnostics: PublishDiagnosticsParams) -> None: ...

    def refresh_hints(self) -> None: ...

    def log(self, message: str) -> None: ...

    def complain(self, message: str) -> None: ...


class Flags(NamedTuple):
    """What the command line has chosen."""

    overrides: Settings
    forest: ForestChoice | None
    baseline: Path | None

    def is_baseline(self, path: Path) -> bool:
        """It may have any name, and so is not told by one as the other inputs are."""
        chosen = self.baseline
        return chosen is not None and os.path.realpath(path) == os.path.realpath(chosen)


class _Gate(NamedTuple):
    """What `check` reads beside the scan."""

    settings: CheckSettings
    baseline: Baseline | None
    baseline_file: Path


class Folder:
    def __init__(self, path: Path, flags: Flags, editor: Editor) -> None:
        self.path: Final = path
        self.root: Final = folder_of(path)
        self._flags, self._editor = flags, editor
        self._resident = Resident(path, flags.overrides, None, RULE_CODES)
        self._given: Mapping[str, Document] = {}
        """By URI, the documents that the resident analysis has been given."""
        self._answered: Mapping[str, Document] = {}
        """By file, the documents that the answers' spans lie in."""
        self._gate: _Gate | None = None
        self.workspace: Workspace | None = None
        """That of the last scan, unless it failed. Any thread may read it."""
        self._files: dict[str, str] = {}
        """The names of the workspace's sources, by their real paths."""
        self._parents: set[Path] = set()
        """The folders around the workspace's sources."""
        self._snapshot: Snapshot | None = None
        self._unrevised: Scan | None = None
        """The last scan, until the forest has been asked about it."""
        self._revisions: Revisions | None = None
        self._is_checked = False
        """Whether every file has been checked since the last scan."""
        self._answers = Answers()
        self._published: dict[str, PublishDiagnosticsParams] = {}
        """By file."""
        self._logged: Collection[Notice] = ()

    @property
    def awaits_forest(self) -> bool:
        return self._unrevised is not None

    def changed_on_disk(self, paths: Iterable[Path]) -> None:
        for path in paths:
            # Editors make and delete files of their own at each save, and loading projects is slow.
            # `Path.is_dir` raises for a name that cannot be looked up.
            is_folder = os.path.isdir(path) or self._had_sources(path)  # noqa: PTH112
            if not (is_folder or is_input(path) or self._flags.is_baseline(path)):
                continue
            self._resident.changed_on_disk([path])
            self._snapshot = None
            if path.suffix != ".cs":
                self._gate = None

    def rescan(
        self, documents: Mapping[str, Document], progress: Progress | None, stop: threading.Event
    ) -> None:
        """Publishes the findings in the edited files. Raises as `Resident.scan` does.

        The forest takes longer than the analysis of an edit, so `check_all` asks it, and its last
        answers serve meanwhile. A first scan has none, and asks it here.
        """
        scan, self._snapshot = self._scan_that_saw(documents), None
        self._give(documents)
        gate = self._gate = self._gate or self._read_gate()
        if scan is None:
            self._is_checked = False
            scan = self._resident.scan(progress, stop)
            self._unrevised = scan if self._flags.forest else None
        if gate.baseline:
            gate.baseline.require_same_meaning(gate.baseline_file, scan.report)
        opened = self._by_file(documents.values(), scan.analysis.workspace)
        snapshot = Snapshot(scan, opened, self.root, self._editor.units)
        edited = frozenset(file for file in opened if opened[file] is not self._answered.get(file))
        self._follow(opened, edited)
        for file in edited:
            self._answers.renew_members(snapshot, file, explains=False)
        if edited:
            self._check(snapshot, Focus(edited), is_static=self.awaits_forest)
        if self._unrevised and self._revisions:
            snapshot = snapshot.of(self._revisions.carried_to(self._unrevised))
        elif self._unrevised:
            snapshot = self._revised(snapshot)
        self._answer_from(snapshot)

    def check_all(self, pause: Callable[[], None]) -> None:
        """`pause` is called often, and may ask questions or raise."""
        assert self._snapshot
        if self._unrevised:
            self._answer_from(self._revised(self._snapshot))
            pause()
        if not self._is_checked:
            self._check(self._snapshot, Focus(None, pause))
            self._is_checked = True
            pause()
            self._resident.collect_garbage()
        count = sum(map(len, self._answers.findings.values()))
        self._editor.log(f"Checked {self.path}: {counted(count, 'finding')}")

    def withdraw(self) -> None:
        """Takes back all that it has said, until its next scan."""
        for published in self._published.values():
            self._editor.publish(PublishDiagnosticsParams(published.uri, []))
        self._snapshot, self._answers = None, Answers()
        self._published, self._answered, self.workspace = {}, {}, None
        self._unrevised = self._revisions = None
        self._editor.refresh_hints()

    def hover(self, uri: str, position: Position) -> Hover | None:
        if not (self._snapshot and (file := self._file_of(uri))):
            return None
        return hover_at(position, file, self._answers.members[file], self._snapshot)

    def hints(self, uri: str, shown: Range) -> list[InlayHint] | None:
        if not (self._snapshot and (file := self._file_of(uri))):
            return None
        text, report = self._snapshot.text(file), self._snapshot.scan.report
        return hints_in(shown, text, self._answers.members[file], report)

    def actions(self, uri: str, selection: Range) -> list[CodeAction] | None:
        if not (self._snapshot and self._gate and (file := self._file_of(uri))):
            return None
        actions = Actions(self._snapshot, file, selection)
        return [
            *actions.annotating(self._gate.settings),
            *actions.declaring(self._answers.members[file]),
            *actions.ignoring(self._answers.findings.get(file, ())),
        ]

    def _revised(self, snapshot: Snapshot) -> Snapshot:
        assert self._unrevised
        assert self._flags.forest
        scan = with_forest(self._unrevised, self._flags.forest)
        self._revisions, self._unrevised = Revisions(self._unrevised, scan), None
        return snapshot.of(scan)

    def _answer_from(self, snapshot: Snapshot) -> None:
        for file in snapshot.documents:
            self._answers.renew_members(snapshot, file, explains=True)
        self._snapshot = snapshot
        self._editor.refresh_hints()

    def _had_sources(self, folder: Path) -> bool:
        real = Path(os.path.realpath(folder))
        return self.workspace is None or real in self._parents

    def _file_of(self, uri: str) -> str | None:
        return next((file for file, one in self._answered.items() if one.uri == uri), None)

    def _scan_that_saw(self, documents: Mapping[str, Document]) -> Scan | None:
        """The last one, if it still holds. Opening a file seldom changes its text."""
        if not (self._snapshot and self._given.keys() <= documents.keys()):
            return None
        for uri, document in documents.items():
            if document is not self._given.get(uri):
                file = self._files.get(os.path.realpath(document.path))
                if not file or self._snapshot.analysis.text_of(file) != document.text.body:
                    return None
        return self._snapshot.scan

    def _give(self, documents: Mapping[str, Document]) -> None:
        for uri in self._given.keys() - documents.keys():
            self._resident.revert(self._given[uri].path)
        for uri, document in documents.items():
            if document is not self._given.get(uri):
                self._resident.edit(document.path, document.text.body)
        self._given = documents

    def _read_gate(self) -> _Gate:
        file = self._flags.baseline or nearest_baseline(self.root)
        settings = settings_for(self.root, RULE_CODES).check
        return _Gate(settings, read_baseline(file) if file else None, file or self.root / BASELINE)

    def _by_file(self, documents: Iterable[Document], workspace: Workspace) -> dict[str, Document]:
        """Those that the scan reports on."""
        if workspace is not self.workspace:
            sources = (
                source for project in workspace.projects for source in project.listed_sources
            )
            self._files = {os.path.realpath(source.path): source.name for source in sources}
            homes = {source.path.parent for one in workspace.projects for source in one.sources}
            self._parents = homes.union(*(home.parents for home in homes))
            self.workspace = workspace
        named = ((self._files.get(os.path.realpath(one.path)), one) for one in documents)
        return {file: document for file, document in named if file}

    def _follow(self, opened: Mapping[str, Document], edited: Iterable[str]) -> None:
        earlier, self._answered = self._answered, opened
        self._answers.follow(
            {
                file: Edit(earlier[file].text, opened[file].text)
                for file in edited
                if file in earlier
            }
        )
        for file in earlier.keys() - opened.keys():
            self._answers.members.pop(file, None)

    def _check(self, snapshot: Snapshot, focus: Focus, *, is_static: bool = False) -> None:
        gate = self._gate
        assert gate
        home = Path(os.path.realpath(gate.baseline_file)).parent
        outcome = check(snapshot.scan, gate.settings, gate.baseline, home, focus)
        found = (*outcome.findings, *mistakes_in(outcome.contracts))
        self._answers.renew_findings(snapshot, found, focus.files, is_static=is_static)
        for file in focus.files or list(self._answers.findings):
            findings = self._answers.findings[file]
            self._publish(
                file,
                [as_diagnostic(one, snapshot) for one in findings],
                snapshot,
                is_awaited=focus.files is not None,
            )
        if focus.files is None:
            for notice in outcome.notices:
                if not notice.unread and notice not in self._logged:
                    self._editor.log(printable(f"{notice.file}: {notice.message}"))
            self._logged = set(outcome.notices)

    def _publish(
        self, file: str, diagnostics: list[Diagnostic], snapshot: Snapshot, *, is_awaited: bool
    ) -> None:
        """Only what has changed is sent, but an edited or opened document always gets its own."""
        document = snapshot.documents.get(file)
        said = PublishDiagnosticsParams(
            snapshot.uri(file), diagnostics, document and document.version
        )
        earlier = self._published.get(file)
        if earlier and earlier.uri != said.uri:  # An editor may spell a URI in its own way.
            self._editor.publish(PublishDiagnosticsParams(earlier.uri, []))
        if said != earlier or is_awaited:
            self._published[file] = said
            self._editor.publish(said)
