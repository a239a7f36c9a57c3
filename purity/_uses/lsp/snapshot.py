"""One scan, with the open documents that it saw, in the terms that an editor asks in."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from functools import cached_property
from operator import attrgetter
from os.path import normpath
from pathlib import Path
from typing import Final, NamedTuple

from lsprotocol.types import Location

from purity._analysis.verdicts.records import Step
from purity._base.vocabulary import Verdict
from purity._scan.scanning import Scan
from purity._uses.checks.inspection import Judged
from purity._uses.claims.proofs import Candidate, candidates
from purity._uses.lsp.text import Text, Units

WORST_FIRST: Final = (Verdict.IMPURE, Verdict.UNKNOWN, Verdict.CONDITIONAL, Verdict.PURE)


class Document(NamedTuple):
    """A file that is open in the editor."""

    uri: str
    path: Path
    version: int
    text: Text


class Snapshot:
    """A file is named as in the scan's report. Its evidence lasts until the next scan begins."""

    def __init__(
        self, scan: Scan, documents: Mapping[str, Document], folder: Path, units: Units
    ) -> None:
        """`folder` is the scan's root as the editor spells it, which may be through a link."""
        self.scan: Final = scan
        self.analysis: Final = scan.analysis
        self.documents: Final = documents
        """By file."""
        self._folder, self._units = folder, units
        self._texts = {file: document.text for file, document in documents.items()}

    def of(self, scan: Scan) -> "Snapshot":
        """For another scan of the same documents."""
        return Snapshot(scan, self.documents, self._folder, self._units)

    def text(self, file: str) -> Text:
        if file not in self._texts:
            source = self.analysis.text_of(file) or "\n".join(self.analysis.lines_of(file))
            self._texts[file] = Text(source, self._units)
        return self._texts[file]

    def uri(self, file: str) -> str:
        if document := self.documents.get(file):
            return document.uri
        path = Path(normpath(self.analysis.path_of(file)))
        if path.is_relative_to(self.scan.root):
            path = self._folder / path.relative_to(self.scan.root)
        return path.as_uri()

    def location(self, step: Step) -> Location | None:
        """`None` in a library."""
        if step.file is None:
            return None
        return Location(self.uri(step.file), self.text(step.file).range(step.span))

    def methods_in(self, file: str) -> list[Judged]:
        """Of a method that several projects compile, the worst answer."""
        judgements, key = self.analysis.judgements, attrgetter("file")
        own = slice(bisect_left(judgements, file, key=key), bisect_right(judgements, file, key=key))
        methods = sorted(
            map(Judged, judgements[own], self.scan.report.methods[own]),
            key=lambda method: -WORST_FIRST.index(method.record.verdict),
        )
        worst = {method.judgement.span: method for method in methods}
        return [worst[span] for span in sorted(worst)]

    @cached_property
    def candidates(self) -> list[Candidate]:
        """For `[Pure]`. It reads the whole program, so it is left until it is needed."""
        return candidates(self.scan, binds_tests=True)
