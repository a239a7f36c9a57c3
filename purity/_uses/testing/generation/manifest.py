"""What a generated file tests, and whether a later run still has it.

That tells a test of code that has gone from one of code that the run was not given.
"""

import os
from collections.abc import Collection, Iterable, Iterator
from enum import Enum, auto
from pathlib import Path
from urllib.parse import quote, unquote

from purity._scan.observations.fingerprints import Texts
from purity._scan.observations.presence import Presence
from purity._uses.testing.generation.cases import Case
from purity._uses.testing.generation.project import relative_path
from purity._uses.testing.generation.stored import Subject
from purity._uses.testing.ids import outline
from purity._uses.testing.plan import Plan
from purity._uses.testing.session import Session


class Standing(Enum):
    PRESENT = auto()
    LOST = auto()
    """It is no longer in the source."""
    HIDDEN = auto()
    """It still exists, but is in another project, is excluded, or is hidden by `#if`."""


def subjects_tested(cases: Iterable[Case], plan: Plan, folder: Path) -> frozenset[Subject]:
    members = {member for case in cases for member in _tested(case, plan)}
    return frozenset(subject for member in members for subject in as_subjects(member, plan, folder))


def as_subjects(member: str, plan: Plan, folder: Path) -> Iterator[Subject]:
    for source in plan.entries[member].sources if member in plan.entries else ():
        yield Subject(member, quote(relative_path(source, folder), errors="surrogateescape"))


def _tested(case: Case, plan: Plan) -> Iterator[str]:
    """The last call, and the observers of its type, which get no test of their own."""
    if (entry := plan.entries.get(case.operation.id)) is None:
        return
    yield case.operation.id
    for observer in (observer for said in case.assertions for observer in said.observers):
        if observer.id in plan.entries and plan.entries[observer.id].owner == entry.owner:
            yield observer.id


class Standings:
    def __init__(self, session: Session, built: Collection[str], folder: Path) -> None:
        """`built` has the full names of the types that are loaded."""
        self._folder = folder.resolve()
        self._entries = session.plan.entries
        self._built = built
        analysis = session.scan.analysis
        self._presence = Presence(analysis, Texts(analysis))
        sources = (source for project in analysis.workspace.projects for source in project.sources)
        self._names = {source.path.resolve(): source.name for source in sources}
        self._by_outline = {
            (outline(member), source): entry
            for member, entry in self._entries.items()
            for source in entry.sources
        }

    def of(self, subject: Subject) -> Standing:
        source = (self._folder / unquote(subject.source, errors="surrogateescape")).resolve()
        entry = self._entries.get(subject.member)
        if entry is None or source not in entry.sources:
            file = self._names.get(source, os.fspath(source))
            # A scan that lacks a library gives the member another ID. An overload looks the same.
            twin = self._by_outline.get((outline(subject.member), source))
            if twin is None and not self._presence.has_lost(file, subject.member):
                return Standing.HIDDEN
            if (entry := twin or entry) is None:
                return Standing.LOST
        return Standing.PRESENT if entry.owner in self._built else Standing.HIDDEN
