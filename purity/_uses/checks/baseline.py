"""The baseline: the findings that a codebase lives with, and the methods that must stay pure.

Entries are keyed by documentation-comment ID, so moving code changes none.
"""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Annotated, Final, Self

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from purity._analysis.verdicts.definitions import forbidden_by
from purity._base.errors import InputError
from purity._base.files import BASELINE
from purity._base.vocabulary import (
    EFFECTS_AND_KINDS,
    EffectOrKind,
    StoredEffectOrKind,
    effect_of,
)
from purity._project.workspace.text import read_source
from purity._scan.records import Method, Report
from purity._uses.checks.findings import Finding

FORMAT: Final = 1

_QUALIFIER: Final = re.compile(r"(?:\w+\.)+")
_NULLABLE: Final = re.compile(r"\bNullable\{|\}")
_INTERFACE: Final = re.compile(r"(?<=\.)(?P<verb>[gs]et_|add_|remove_)?\w[^.]*#(?=[^.]*$)")


class Entry(Struct, frozen=True, order=True, omit_defaults=True):
    rule: str
    member: str
    subject: str = ""
    doubtful: bool = False
    count: Annotated[int, Meta(ge=1)] = 1


class _Header(Struct, frozen=True):
    format: Annotated[int, Meta(ge=1)]


class Baseline(_Header, frozen=True):
    allowed: tuple[StoredEffectOrKind, ...]
    """What pure meant when it was made."""
    findings: tuple[Entry, ...]
    pure: tuple[str, ...]
    folders: tuple[str, ...] = ()
    """Where its code is, from its own folder, unless it is all in there."""
    projects: dict[str, tuple[StoredEffectOrKind, ...]] = {}
    """What pure meant in the projects where that was not `allowed`."""
    impure: tuple[str, ...] | None = None
    """The namesakes of pure methods that were not pure, and so are no later form of one.

    `None` if it does not say, as those of release 0.1 do not.
    """

    def __post_init__(self) -> None:
        for name in chain(self.allowed, *self.projects.values()):
            if name not in EFFECTS_AND_KINDS:
                raise ValueError(f"no effect {name!r}")

    def require_same_meaning(self, file: Path, report: Report, *, is_update: bool = False) -> None:
        """Under a stricter definition, methods would seem to lose a purity that they never had.

        Under a looser one, an update would drop findings that are not mended.
        """
        lost = self.no_longer_allowed(report)
        gained = self.newly_allowed(report) if is_update else []
        if lost or gained:
            difference = f"have {', '.join(lost)}" if lost else f"not have {', '.join(gained)}"
            raise InputError(
                f"{file}: it was made when a pure method could {difference}\n"
                "Use the same definition, or delete it and run 'purity check --update-baseline'."
            )

    def no_longer_allowed(self, report: Report) -> list[EffectOrKind]:
        """A project's own settings count only if some of its methods were pure."""
        pure = set(self.pure)
        bound = (m for m in report.methods if m.allowed is None or m.id in pure)
        lost = {
            word
            for project, allowed in _meanings(bound, report).items()
            for word in _lost(self.projects.get(project, self.allowed), allowed)
        }
        return [word for word in EFFECTS_AND_KINDS.values() if word in lost]

    def newly_allowed(self, report: Report) -> list[EffectOrKind]:
        """What would excuse findings that it holds, though they are not mended."""
        faulted = {entry.member for entry in self.findings}
        bound = (method for method in report.methods if method.id in faulted)
        gained = {
            word
            for project, allowed in _meanings(bound, report).items()
            for word in _lost(
                allowed,
                map(EFFECTS_AND_KINDS.__getitem__, self.projects.get(project, self.allowed)),
            )
        }
        return [word for word in EFFECTS_AND_KINDS.values() if word in gained]

    def with_meanings(self, report: Report) -> Self:
        meanings = sorted((self.projects | _meanings(report.methods, report)).items())
        return replace(self, projects={name: own for name, own in meanings if own != self.allowed})

    def beyond(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        """Those that it does not hold. Of more like findings than there were, the last are new.

        To have accepted a suspicion is not to have accepted its proof.
        """
        room = _room_in(self.findings)
        for finding in findings:
            own = _likeness(_entry(finding))
            entry = own if room[own] > 0 else replace(own, doubtful=False)
            room[entry] -= 1
            if room[entry] < 0:
                yield finding

    def apart_from(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """Its entries, less as many findings as these have of the same kind."""
        room = _room_in(entries)
        for entry in self.findings:
            matched = min(entry.count, room[_likeness(entry)])
            room[_likeness(entry)] -= matched
            if matched < entry.count:
                yield replace(entry, count=entry.count - matched)

    def as_spelled(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """These entries, each with the IDs that it has here if a restore is all that differs."""
        entries = list(entries)
        taken = {(entry.member, entry.subject) for entry in entries}
        free = (entry for entry in self.findings if (entry.member, entry.subject) not in taken)
        spellings = {replace(_likeness(entry), doubtful=False): entry for entry in free}
        held = {(entry.member, entry.subject) for entry in self.findings}
        for entry in entries:
            old = spellings.get(replace(_likeness(entry), doubtful=False))
            is_respelled = (entry.member, entry.subject) not in held
            yield (
                replace(entry, member=old.member, subject=old.subject)
                if old and is_respelled
                else entry
            )

    def with_findings(self, entries: Iterable[Entry]) -> Self:
        counts: Counter[Entry] = Counter()
        for entry in entries:
            counts[replace(entry, count=1)] += entry.count
        merged = (replace(entry, count=count) for entry, count in counts.items())
        return replace(self, findings=tuple(sorted(merged)))


def _meanings(methods: Iterable[Method], report: Report) -> dict[str, tuple[EffectOrKind, ...]]:
    """What is allowed throughout each project."""
    meanings: dict[str, tuple[EffectOrKind, ...]] = {}
    for project, own in {(method.project, method.allowed) for method in methods}:
        allowed = report.allowed if own is None else own
        meanings[project] = tuple(w for w in meanings.get(project, allowed) if w in allowed)
    return meanings


def _lost(then: Collection[str], now: Iterable[EffectOrKind]) -> Iterator[EffectOrKind]:
    """An effect that is now forbidden whole stands for its kinds."""
    forbidden = forbidden_by(frozenset(now))
    for word in forbidden:
        if word in then or (effect_of(word) in then and effect_of(word) not in forbidden):
            yield word


def entries_of(findings: Iterable[Finding]) -> list[Entry]:
    return list(map(_entry, findings))


def _room_in(entries: Iterable[Entry]) -> Counter[Entry]:
    room: Counter[Entry] = Counter()
    for entry in entries:
        room[_likeness(entry)] += entry.count
    return room


def _entry(finding: Finding) -> Entry:
    return Entry(*finding.identity, finding.fault.is_doubtful)


def _likeness(entry: Entry) -> Entry:
    """A package's types have their full names only after a restore, which CI may not have run."""
    return replace(
        entry, member=unqualified(entry.member), subject=unqualified(entry.subject), count=1
    )


def unqualified(member_id: str) -> str:
    """An ID without what is known of a package's types only after a restore.

    That is their namespaces, in parameters and in the name of an explicit implementation, and
    whether `T?` is a `Nullable<T>`. Every closing brace goes with that one's.
    """
    if not member_id.startswith("M:"):
        return member_id  # A path or a contract's name may have brackets too.
    name, opening, parameters = member_id.partition("(")
    name = _INTERFACE.sub(r"#\g<verb>", name)
    return name + opening + _NULLABLE.sub("", _QUALIFIER.sub("", parameters))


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


def encoded(baseline: Baseline) -> str:
    """One entry to a line, so that it diffs and merges well."""

    def compact(value: object) -> str:
        return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()

    def rows(values: Iterable[object]) -> str:
        return "[" + ",".join(f"\n    {compact(value)}" for value in values) + "\n  ]"

    folders = f'  "folders": {rows(baseline.folders)},\n' if baseline.folders else ""
    projects = f'  "projects": {compact(baseline.projects)},\n' if baseline.projects else ""
    impure = "" if baseline.impure is None else f',\n  "impure": {rows(baseline.impure)}'
    return (
        f'{{\n  "format": {baseline.format},\n'
        f'  "allowed": {compact(baseline.allowed)},\n{projects}{folders}'
        f'  "findings": {rows(baseline.findings)},\n'
        f'  "pure": {rows(baseline.pure)}{impure}\n}}\n'
    )
