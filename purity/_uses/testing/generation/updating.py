"""One run of `testgen` on a folder: replay what is there, then test only what is newly untested."""

import os
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from purity._base.files import TEST_PROJECT
from purity._scan.running.options import Progress
from purity._uses.testing.coverage import Probed, instrument
from purity._uses.testing.generation.accepting import accept
from purity._uses.testing.generation.checking import Check, Checker
from purity._uses.testing.generation.compiling import PartId
from purity._uses.testing.generation.extending import Extension, Folder, extend
from purity._uses.testing.generation.gaps import Coverage, coverage_of, explained, gaps_in, is_new
from purity._uses.testing.generation.project import lacks_any, project_file, references_to
from purity._uses.testing.generation.record import RECORD, Gap, Record, read_record
from purity._uses.testing.generation.saving import Snapshot
from purity._uses.testing.generation.searching import Goal
from purity._uses.testing.generation.stored import (
    FACTORIES,
    Authorship,
    TestFile,
    is_untouched,
    read_files,
    read_text,
    stamped,
)
from purity._uses.testing.generation.styles import XUNIT, Style
from purity._uses.testing.generation.suite import Search, type_test
from purity._uses.testing.generation.surroundings import Surroundings, surroundings_of
from purity._uses.testing.risks import Risk
from purity._uses.testing.session import Session


class Request(NamedTuple):
    folder: Path
    style: Style | None = None
    """By default, that of the tests in the folder."""
    seed: int = 0
    seconds: float = 120
    accepts: bool = False
    extends: bool = False
    """Whether to search again for what earlier searches missed."""


class Update(Struct, frozen=True, kw_only=True):
    """What a run found and did. It did nothing if there is no `coverage`."""

    before: Check
    """Of the tests as they were."""
    after: Check
    coverage: Coverage | None = None
    extension: Extension | None = None
    """`None` if there was nothing to search for."""
    removed: int = 0
    """How many changed tests could not be given new values."""
    deleted: Sequence[str] = ()
    foreign: Sequence[str] = ()
    """The files that use another test framework."""
    is_project_kept: bool = False
    """Whether the project file lacks something, and could not be replaced since it was edited."""


def update(session: Session, request: Request, progress: Progress) -> Update:
    path = request.folder
    snapshot, stored, record = Snapshot(path), read_files(path), read_record(path)
    surroundings = surroundings_of(path, session.sdk.framework)
    probed = instrument(session)
    checker = Checker(probed, path, progress, may_do_io=record.may_do_io)
    before = checker.check(stored)
    if before.changes and not request.accepts:
        return Update(before=before, after=before)
    files, check, removed = accept(checker, stored, before, type_test(session))
    others = set(snapshot.names) - {file.name for file in stored}
    style = request.style or next(filter(None, (file.style for file in _ours(stored))), XUNIT)
    folder = _without_other_styles(Folder(path, files, check, others), style, session)
    is_restyled = len(folder.files) < len(files)
    conditions = _conditions(session, files)
    is_current = _holds(record, conditions) and not (request.extends or is_restyled)
    extension = None
    if goal := _goal(probed, folder, record.members if is_current else {}):
        search = Search(style, request.seed, request.seconds, goal, progress)
        extension = extend(probed, checker, folder, search)
        folder = extension.folder
    gaps = _explained(gaps_in(probed, folder.check.covered), record, extension)
    texts = _changed_texts(stored, folder.files)
    if RECORD not in snapshot.names:
        # Of earlier tests that could not be replayed, nothing is known.
        record = Record(may_do_io=bool(before.skipped))
    if _ours(folder.files) and (extension or texts or RECORD not in snapshot.names):
        texts[RECORD] = _renewed(record, conditions, gaps, session, folder.check).text
    references = references_to(session.assemblies, probed.originals, path)
    project = _project(folder, surroundings, references)
    is_project_kept = project is None and (path / TEST_PROJECT).is_file() and bool(texts)
    snapshot.save(texts | ({TEST_PROJECT: project} if project else {}))
    return Update(
        before=before,
        after=folder.check,
        coverage=coverage_of(probed, gaps),
        extension=extension,
        removed=removed,
        deleted=sorted(name for name, text in texts.items() if text is None),
        foreign=[file.name for file in _ours(folder.files) if file.style not in (None, style)],
        is_project_kept=is_project_kept
        and (is_restyled or lacks_any(read_text(path / TEST_PROJECT), references)),
    )


def _goal(probed: Probed, folder: Folder, recorded: Mapping[str, Gap]) -> Goal | None:
    """`None` if nothing is newly untested."""
    covered, factories = folder.check.covered, folder.path / FACTORIES
    gaps = gaps_in(probed, covered)
    wanted = frozenset(member for member in gaps if is_new(gaps[member], recorded.get(member)))
    if _ours(folder.files) and not wanted:
        return None
    members = wanted if folder.check.passed else None
    return Goal(covered, members, factories if factories.is_file() else None)


def _changed_texts(stored: Sequence[TestFile], files: Sequence[TestFile]) -> dict[str, str | None]:
    """`None` for a file to delete. One that is unchanged keeps even an earlier format's stamp."""
    gone = dict.fromkeys(file.name for file in set(stored) - set(files))
    return gone | {file.name: file.text for file in set(files) - set(stored)}


def _ours(files: Sequence[TestFile]) -> list[TestFile]:
    return [file for file in files if file.authorship is not Authorship.USER]


def _without_other_styles(folder: Folder, style: Style, session: Session) -> Folder:
    """A generated file for another framework goes if its tests pass, and can be written anew."""
    entries = session.plan.entries.values()
    is_whole = session.types >= {entry.owner for entry in entries if entry.is_listed}
    gone = {
        file.name
        for file in folder.files
        if is_whole
        and file.authorship is Authorship.GENERATED
        and file.style not in (None, style)
        and all(PartId(file.name, test.name) in folder.check.passed for test in file.tests)
        and all(session.selects(subject.member) for subject in file.subjects)
    }
    passed = {part: hit for part, hit in folder.check.passed.items() if part.file not in gone}
    files = [file for file in folder.files if file.name not in gone]
    return folder._replace(files=files, check=replace(folder.check, passed=passed))


def _conditions(session: Session, files: Sequence[TestFile]) -> Record:
    permits = sorted(risk.value for risk in session.plan.permitted - {Risk.UNPROVEN})
    factories = "".join(file.code for file in files if file.name == FACTORIES)
    return Record(tuple(permits), zlib.crc32(factories.encode(errors="replace")))


def _holds(record: Record, current: Record) -> bool:
    """Whether the recorded searches had all the means that this run has."""
    return {*current.permits} <= {*record.permits} and current.factories in (0, record.factories)


def _explained(
    gaps: Mapping[str, Gap], record: Record, extension: Extension | None
) -> dict[str, Gap]:
    """A member that was not searched this time keeps its recorded reason."""
    reasons = {member: gap.omission for member, gap in record.members.items()}
    if extension:
        searched = extension.goal.members
        fresh = (member for member in gaps if searched is None or member in searched)
        reasons |= {member: extension.omissions.get(member) for member in fresh}
    return {member: explained(gap, reasons.get(member)) for member, gap in gaps.items()}


def _renewed(
    record: Record, conditions: Record, gaps: dict[str, Gap], session: Session, check: Check
) -> Record:
    """It keeps the members of which this run has nothing to say, if they may still exist."""
    others = {
        member: gap
        for member, gap in record.members.items()
        if not session.selects(member) and (member in session.plan.entries or check.skipped)
    }
    may_do_io = record.may_do_io or Risk.IO in session.plan.permitted
    return replace(conditions, may_do_io=may_do_io, members=others | gaps)


def _project(folder: Folder, surroundings: Surroundings, references: Sequence[str]) -> str | None:
    """`None` if there are no tests, or the user has a project. `dotnet test` refuses two."""
    file = folder.path / TEST_PROJECT
    styles = {tests.style for tests in _ours(folder.files) if tests.style}
    if not styles or set(folder.path.glob("*.csproj")) - {file}:
        return None
    earlier = read_text(file) if file.is_file() else ""
    if os.path.lexists(file) and not is_untouched(folder.path, TEST_PROJECT, earlier):
        return None
    text = project_file(styles, surroundings, references, folder.path, earlier)
    return stamped(TEST_PROJECT, text)
