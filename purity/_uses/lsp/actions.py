"""The fixes on offer at a place: ignore a finding, declare an unseen member, add `[Pure]`."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Final

from lsprotocol.types import (
    CodeAction,
    CodeActionKind,
    Command,
    OptionalVersionedTextDocumentIdentifier,
    Range,
    TextDocumentEdit,
    TextEdit,
    WorkspaceEdit,
)

from purity._base.recipes import is_razor
from purity._base.spans import unpack
from purity._base.vocabulary import Basis, Effect, Verdict
from purity._project.settings.model import CheckSettings
from purity._project.workspace.lines import lines_in
from purity._scan.running.local_settings import LocalSettings
from purity._uses.annotation.edits import Insertion, UnannotatableError
from purity._uses.annotation.planning import plan
from purity._uses.annotation.requests import requests_in
from purity._uses.checks.findings import Finding
from purity._uses.checks.sources import Sources
from purity._uses.claims.attributes import own_claim
from purity._uses.lsp.answers import Member
from purity._uses.lsp.diagnostics import as_diagnostic
from purity._uses.lsp.snapshot import Snapshot
from purity._uses.reports.names import short_name, subject_name
from purity._uses.reports.summary import is_undecided, unseen_members
from purity._uses.reports.text import printable

DECLARE: Final = "purity.declare"
"""A command. Its arguments are the file that makes the call, the member's name, and its effects."""

_DECLARATIONS: Final = {"has no effects": [], "does I/O": [Effect.IO.value]}


class Actions:
    def __init__(self, snapshot: Snapshot, file: str, selection: Range) -> None:
        self._snapshot, self._file = snapshot, file
        self._text = snapshot.text(file)
        self._selection = self._text.offset(selection.start), self._text.offset(selection.end)

    def ignoring(self, findings: Iterable[Finding]) -> Iterator[CodeAction]:
        for finding in findings:
            is_selected = self._text.touches(finding.fault.place.span, *self._selection)
            if is_selected and (comment := self._comment_for(finding)):
                yield CodeAction(
                    f"Ignore {finding.rule.code} here",
                    CodeActionKind.QuickFix,
                    diagnostics=[as_diagnostic(finding, self._snapshot)],
                    edit=self._edit([comment]),
                )

    def declaring(self, members: Iterable[Member]) -> Iterator[CodeAction]:
        """On an undecided method's name, and on each call that leads to what it cannot see."""
        callers: dict[str, str] = {}
        for record, span, explanation, _ in members:
            declarable = unseen_members(record) if is_undecided(record) else set()
            for blocker, chain in explanation.blockers:
                name = subject_name(blocker.subject)
                spans = (span, *(step.span for step in chain[:1] if step.file == self._file))
                # `*` would be a wildcard, and `?.Name` any member of that name.
                is_exact = name in declarable and "*" not in name and not name.startswith("?")
                if is_exact and any(self._text.touches(one, *self._selection) for one in spans):
                    files = (step.file for step in reversed(chain) if step.file)
                    callers.setdefault(name, next(files, self._file))
        for name, caller in callers.items():
            for wording, effects in _DECLARATIONS.items():
                title = printable(f"Declare that {name} {wording}")
                command = Command(
                    title, DECLARE, arguments=[self._snapshot.uri(caller), name, effects]
                )
                yield CodeAction(title, CodeActionKind.QuickFix, command=command)

    def annotating(self, settings: CheckSettings) -> Iterator[CodeAction]:
        """On the name of a method that `purity annotate` would mark."""
        snapshot, file = self._snapshot, self._file
        local = LocalSettings(settings, snapshot.analysis.options.regions)
        for judgement, record in snapshot.methods_in(file):
            is_pure = (record.verdict, record.basis) == (Verdict.PURE, Basis.STATIC)
            is_named = record.kind == "method" and self._text.touches(
                judgement.span, *self._selection
            )
            if not (is_pure and is_named):
                continue
            if own_claim(snapshot.analysis.subject(judgement), local.pure_attributes(file)):
                continue
            builds = [
                candidate
                for candidate in snapshot.candidates
                if (source := candidate.method.source)
                and (source.file, unpack(source.span)) == (file, judgement.span)
            ]
            request = requests_in(snapshot.scan, builds, local).get(file)
            with suppress(UnannotatableError):
                if request and (changes := plan(self._text.body, request)):
                    title = printable(f"Add [Pure] to {short_name(record.id)}")
                    yield CodeAction(
                        title, CodeActionKind.QuickFix, edit=self._edit(changes.insertions)
                    )

    def _comment_for(self, finding: Finding) -> Insertion | None:
        """Above the finding or, if that line starts inside a string, above its member's name."""
        request = f"purity: ignore {finding.rule.code}"
        comment = f"@* {request} *@" if is_razor(self._file) else f"// {request}"
        body, lines = self._text.body, self._text.lines
        line_end = "\r\n" if "\r\n" in body else "\n"
        for number in (finding.fault.place.line, *finding.fault.heading[-1:]):
            start = lines.start(number)
            line = body[start : lines.end(number)]
            addition = line.removesuffix(line.lstrip()) + comment + line_end
            if self._has_comment_on(number, body[:start] + addition + body[start:]):
                return Insertion(start, addition)
        return None

    def _has_comment_on(self, number: int, text: str) -> bool:
        analysis = self._snapshot.analysis
        sources = Sources(analysis.path_of, self._snapshot.scan.root, lambda _: lines_in(text))
        return any(remark.line == number for remark in sources.remarks(self._file))

    def _edit(self, insertions: Sequence[Insertion]) -> WorkspaceEdit:
        """In both forms. A client that reads versions prefers that one, and refuses it if stale."""
        places = (
            (self._text.position(offset), addition) for offset, addition in sorted(insertions)
        )
        edits = [TextEdit(Range(place, place), addition) for place, addition in places]
        document = self._snapshot.documents[self._file]
        versioned = OptionalVersionedTextDocumentIdentifier(document.uri, document.version)
        return WorkspaceEdit({document.uri: edits}, [TextDocumentEdit(versioned, edits)])
