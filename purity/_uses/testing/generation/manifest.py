"""The comment that ends a generated file, and names what it tests.

A later run may replace or delete the file only if it called all of that which still exists.
"""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Final, NamedTuple
from urllib.parse import quote, unquote

from purity._scan.observations.fingerprints import Texts
from purity._scan.observations.presence import Presence
from purity._uses.testing.generation.cases import Case
from purity._uses.testing.generation.project import relative_path
from purity._uses.testing.ids import outline
from purity._uses.testing.plan import Plan
from purity._uses.testing.session import Session

_HEADING: Final = "// What these tests call. A run that leaves any of it out keeps this file."
_LINE: Final = re.compile(r"// (\S+) in (\S+)")


class Subject(NamedTuple):
    member: str
    """Its ID."""
    source: Path


def manifest(session: Session, cases: Iterable[Case], folder: Path) -> str:
    members = {member for case in cases for member in _tested(case, session.plan)}
    lines = (
        f"// {member} in {quote(relative_path(source, folder), errors='surrogateescape')}\n"
        for member in sorted(members)
        for source in sorted(session.plan.entries[member].sources)
    )
    return f"\n{_HEADING}\n{''.join(lines)}"


def _tested(case: Case, plan: Plan) -> Iterator[str]:
    """The last call, and the observers of its type, which get no test of their own."""
    yield case.operation.id
    owner = plan.entries[case.operation.id].owner
    for observer in (observer for each in case.assertions for observer in each.observers):
        if observer.id in plan.entries and plan.entries[observer.id].owner == owner:
            yield observer.id


def subjects_in(text: str, folder: Path) -> list[Subject] | None:
    """`None` if the file does not say."""
    _, heading, rest = text.rpartition(_HEADING)
    subjects = (
        Subject(member, (folder.resolve() / unquote(path, errors="surrogateescape")).resolve())
        for member, path in _LINE.findall(rest)
    )
    return list(subjects) if heading else None


class Omissions:
    """Knows what a run left out."""

    def __init__(self, session: Session, called: Collection[str]) -> None:
        self._entries, self._called = session.plan.entries, called
        analysis = session.scan.analysis
        self._presence = Presence(analysis, Texts(analysis))
        sources = (source for each in analysis.workspace.projects for source in each.sources)
        self._names = {source.path.resolve(): source.name for source in sources}
        self._idle = {
            (outline(member), source)
            for member, entry in self._entries.items()
            if member not in called
            for source in entry.sources
        }

    def include(self, subject: Subject) -> bool:
        entry = self._entries.get(subject.member)
        if entry is not None and subject.source in entry.sources:
            return subject.member not in self._called
        if (outline(subject.member), subject.source) in self._idle:
            return True
        # It has gone, has moved, or has a namesake in another project.
        file = self._names.get(subject.source, os.fspath(subject.source))
        has_left = self._presence.has_lost(file, subject.member)
        return not has_left or (entry is not None and subject.member not in self._called)
