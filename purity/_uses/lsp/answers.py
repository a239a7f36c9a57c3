"""What the editor is told of members and findings. It is plain data, and so outlasts its scan.

A member that is half typed does not parse, which leaves it unknown, and its callers too. These keep
the last answers that they had, which are marked as such and follow the edits.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Final, NamedTuple

from msgspec.structs import replace

from purity._analysis.verdicts.records import Explanation, Step
from purity._base.spans import NO_SPAN, Span
from purity._base.vocabulary import Basis, Cause, Verdict
from purity._project.settings.model import Severity
from purity._scan.records import Method
from purity._uses.checks.findings import Finding
from purity._uses.checks.rules import unchecked_code
from purity._uses.lsp.snapshot import Snapshot
from purity._uses.lsp.text import Edit

_LATE: Final = (Basis.PREDICTED, Basis.OBSERVED)
_UNEXPLAINED: Final = Explanation((), (), ())


class Member(NamedTuple):
    record: Method
    span: Span
    """That of its name."""
    explanation: Explanation
    is_kept: bool = False
    """Whether the answer is from before a syntax error."""


class Answers:
    def __init__(self) -> None:
        self.members: dict[str, list[Member]] = {}
        """By file, for those that are open."""
        self.findings: dict[str, list[Finding]] = {}

    def follow(self, edits: Mapping[str, Edit]) -> None:
        """Moves each span to where the edits of its file have put it."""
        for file in edits.keys() & self.members.keys():
            self.members[file] = [
                member._replace(
                    span=edits[file].moved(member.span),
                    explanation=_moved_explanation(member.explanation, edits),
                )
                for member in self.members[file]
            ]
        for findings in self.findings.values():
            findings[:] = filter(None, (_moved_finding(finding, edits) for finding in findings))

    def renew_members(self, snapshot: Snapshot, file: str, *, explains: bool) -> None:
        """Tracing takes time, which findings need not wait for."""
        earlier = [old for old in self.members.get(file, ()) if not _is_half_typed(old.record)]
        by_id, by_span = (
            {old.record.id: old for old in earlier},
            {old.span: old for old in earlier},
        )
        members = {}
        for judgement, record in snapshot.methods_in(file):
            span, old = judgement.span, by_id.get(record.id) or by_span.get(judgement.span)
            if old and _is_half_typed(record):
                members[span] = old._replace(span=span, is_kept=True)
            else:
                explanation = snapshot.analysis.explain(judgement) if explains else _UNEXPLAINED
                members[span] = Member(record, span, explanation)
        if any(notice.unread and notice.file == file for notice in snapshot.scan.report.notices):
            # The error may have swallowed whole members.
            for span in by_span.keys() - {*members, NO_SPAN}:
                members[span] = by_span[span]._replace(is_kept=True)
        self.members[file] = [members[span] for span in sorted(members)]

    def renew_findings(
        self,
        snapshot: Snapshot,
        found: Iterable[Finding],
        files: Collection[str] | None,
        *,
        is_static: bool,
    ) -> None:
        """`found` are all that there are in `files`, or with `None` in any file.

        If the scan `is_static` so far, what rests on a prediction or a witness stays meanwhile.
        """
        kept = [member for members in self.members.values() for member in members if member.is_kept]
        half_typed = {member.record.id for member in kept}
        if kept:
            half_typed.update(
                one.id for one in filter(_is_half_typed, snapshot.scan.report.methods)
            )
        being_typed = {member.record.file for member in kept}

        renewed: dict[str, list[Finding]] = {
            file: [] for file in (self.findings if files is None else files)
        }
        for finding in found:
            fault = finding.fault
            if _is_unchecked(finding) and (
                fault.place.file in being_typed or fault.member in half_typed
            ):
                # The syntax error itself is the C# server's to report.
                finding = replace(finding, severity=Severity.NOTE)
            renewed.setdefault(fault.place.file, []).append(finding)
        for file, findings in renewed.items():
            identities = {finding.identity for finding in findings}
            findings += (
                old
                for old in self.findings.get(file, ())
                if old.identity not in identities
                if _rests_on(old, half_typed) or (is_static and old.fault.basis in _LATE)
            )
        self.findings.update(renewed)


def _is_half_typed(record: Method) -> bool:
    """Whether a syntax error, in it or in what it calls, is what leaves it unknown."""
    blockers = filter(None, (record.failure, *record.blockers))
    return record.verdict is Verdict.UNKNOWN and any(
        blocker.cause is Cause.SYNTAX_ERROR for blocker in blockers
    )


def _is_unchecked(finding: Finding) -> bool:
    return finding.rule.code == unchecked_code.RULE.code


def _rests_on(finding: Finding, members: Collection[str]) -> bool:
    fault = finding.fault
    involved = (fault.member, fault.subject, *(step.member for step in fault.chain))
    return not _is_unchecked(finding) and any(member in members for member in involved)


def _moved_chain(chain: Sequence[Step], edits: Mapping[str, Edit]) -> tuple[Step, ...]:
    """A step whose code has been changed keeps only its line."""

    def moved(step: Step) -> Step:
        if step.file is None or step.file not in edits:
            return step
        span = edits[step.file].moved(step.span)
        return replace(step, span=Span.of_line(step.line) if span == NO_SPAN else span)

    return tuple(map(moved, chain))


def _moved_explanation(explanation: Explanation, edits: Mapping[str, Edit]) -> Explanation:
    return replace(
        explanation,
        effects=tuple((word, _moved_chain(chain, edits)) for word, chain in explanation.effects),
        kinds=tuple((word, _moved_chain(chain, edits)) for word, chain in explanation.kinds),
        blockers=tuple((word, _moved_chain(chain, edits)) for word, chain in explanation.blockers),
    )


def _moved_finding(finding: Finding, edits: Mapping[str, Edit]) -> Finding | None:
    """`None` if the code that it marks has been changed."""
    fault, place = finding.fault, finding.fault.place
    if place.file in edits:
        place = replace(place, span=edits[place.file].moved(place.span))
    elif not any(step.file in edits for step in fault.chain):
        return finding
    moved = replace(fault, place=place, chain=_moved_chain(fault.chain, edits))
    return None if place.span == NO_SPAN else replace(finding, fault=moved)
