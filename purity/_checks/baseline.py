"""The baseline: the findings that a codebase lives with, and the methods that must stay pure.

Everything is keyed by documentation-comment ID, so no line, file or project is named in it.
"""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Final

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from purity._checks.findings import Finding, Outcome
from purity._errors import InputError
from purity._files import BASELINE
from purity._reports.records import Report
from purity._vocabulary import Basis, Effect, Verdict
from purity._workspace.text import read_source

FORMAT: Final = 1

_QUALIFIER: Final = re.compile(r"(?:\w+\.)+")


class Entry(Struct, frozen=True, order=True, omit_defaults=True):
    rule: str
    member: str
    subject: str = ""
    doubtful: bool = False
    count: Annotated[int, Meta(ge=1)] = 1


class _Header(Struct, frozen=True):
    format: Annotated[int, Meta(ge=1)]


class Baseline(_Header, frozen=True):
    allowed: tuple[Effect, ...]
    """What pure meant when it was made."""
    findings: tuple[Entry, ...]
    pure: tuple[str, ...]

    def beyond(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        """Those that it does not hold. Of more like findings than there were, the last are new.

        To have accepted a suspicion is not to have accepted its proof.
        """
        room: Counter[Entry] = Counter()
        for each in self.findings:
            room[_likeness(each)] += each.count
        for finding in findings:
            own = _likeness(_entry(finding))
            entry = own if room[own] > 0 else replace(own, doubtful=False)
            room[entry] -= 1
            if room[entry] < 0:
                yield finding


def _entry(finding: Finding) -> Entry:
    return Entry(*finding.identity, finding.fault.is_doubtful)


def _likeness(entry: Entry) -> Entry:
    """A package's types have their full names only after a restore, which CI may not have run."""
    return replace(
        entry, member=_unqualified(entry.member), subject=_unqualified(entry.subject), count=1
    )


def _unqualified(member_id: str) -> str:
    name, opening, parameters = member_id.partition("(")
    return name + opening + _QUALIFIER.sub("", parameters)


def nearest_baseline(folder: Path) -> Path | None:
    folder = Path(os.path.realpath(folder))
    candidates = (outer / BASELINE for outer in (folder, *folder.parents))
    # `lexists`, so that a broken link is reported and not passed over.
    return next(filter(os.path.lexists, candidates), None)


def read_baseline(path: Path) -> Baseline:
    text = read_source(path)
    try:
        # The version goes first: in a newer file, it explains whatever else is amiss.
        if (version := msgspec.json.decode(text, type=_Header).format) > FORMAT:
            raise InputError(
                f"{path}: format {version} is newer than this purity reads ({FORMAT}); "
                "upgrade purity"
            )
        return msgspec.json.decode(text, type=Baseline)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(
            f"{path}: not a baseline, or a damaged one: {error}\n"
            "Restore it, or delete it and run 'purity check --update-baseline'."
        ) from error


def baseline_of(
    report: Report, outcome: Outcome, earlier: Baseline | None, *, is_partial: bool
) -> Baseline:
    """The earlier word stands on rules that are off and, after a partial scan, on other code."""
    scanned = {each.id for each in report.methods}
    pure = scanned - {
        each.id
        for each in report.methods
        if each.verdict not in (Verdict.PURE, Verdict.CONDITIONAL) or each.basis is Basis.PREDICTED
    }
    counts = Counter(map(_entry, outcome.findings))
    entries = [replace(each, count=count) for each, count in counts.items()]
    ran = {each.code for each in outcome.rules}
    for each in earlier.findings if earlier else ():
        if each.rule not in ran or (is_partial and each.member not in scanned):
            entries.append(each)
    if earlier and is_partial:
        pure |= set(earlier.pure) - scanned
    return Baseline(FORMAT, report.allowed, tuple(sorted(entries)), tuple(sorted(pure)))


def encoded(baseline: Baseline) -> str:
    """One entry to a line, so that it diffs and merges well."""

    def compact(value: object) -> str:
        return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()

    def rows(values: Iterable[object]) -> str:
        return "[" + ",".join(f"\n    {compact(each)}" for each in values) + "\n  ]"

    return (
        f'{{\n  "format": {baseline.format},\n'
        f'  "allowed": {compact(baseline.allowed)},\n'
        f'  "findings": {rows(baseline.findings)},\n'
        f'  "pure": {rows(baseline.pure)}\n}}\n'
    )
