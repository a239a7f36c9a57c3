"""Replays the tests of a folder, to find what has changed and what they cover.

They call today's code, and the user may have edited them. So each is judged first, as any member
is before it is called, and runs under the same confinement.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Final, NamedTuple

from msgspec import Struct, field

from purity._scan.running.options import Progress
from purity._uses.testing.coverage import Probed, hits
from purity._uses.testing.generation.admission import Admission, CompiledTest
from purity._uses.testing.generation.compiling import PartId, Rejection, compile_tests
from purity._uses.testing.generation.failures import Failure, run_test
from purity._uses.testing.generation.manifest import Standing, Standings
from purity._uses.testing.generation.omissions import Omission, Reason
from purity._uses.testing.generation.project import left_out, references_to
from purity._uses.testing.generation.replay import ELSEWHERE
from purity._uses.testing.generation.stored import Authorship, TestFile, read_text
from purity._uses.testing.provenance import provenances
from purity._uses.testing.runner import Runner

_MISSING_NAME: Final = re.compile(r"CS(0012|0103|0234|0246|0400):")


class Change(NamedTuple):
    """Why a test that once passed does so no longer. With no more said, it crashed or hung."""

    failures: Sequence[Failure] = ()
    rejection: Rejection | None = None
    setting: str = ""
    """The culture and the time zone, if it fails only in others than the machine's."""
    hazard: Omission | None = None
    """The input or output that it would do now."""


class Check(Struct, frozen=True):
    passed: dict[PartId, frozenset[int]] = field(default_factory=dict)
    """The probes that each test hit."""
    changes: dict[PartId, Change] = field(default_factory=dict)
    skipped: dict[PartId, str] = field(default_factory=dict)
    """Why each of the others was not replayed, in words that follow "it"."""
    broken_helpers: set[str] = field(default_factory=set)
    """The generated files without tests, such as stubs, that no longer compile."""

    @property
    def covered(self) -> frozenset[int]:
        return frozenset[int]().union(*self.passed.values())


class Checker:
    def __init__(
        self, probed: Probed, folder: Path, progress: Progress, *, may_do_io: bool
    ) -> None:
        """Unless generated tests `may_do_io`, one that would do some shows a change."""
        self._may_do_io = may_do_io
        self._probed, self._session, self._progress = probed, probed.session, progress
        session = probed.session
        built = {name for build in provenances(session.runner) for name in build.types}
        self.standings = Standings(session, built, folder)
        self._admission = Admission(session)
        references = references_to(session.assemblies, probed.originals, folder)
        projects = map(read_text, filter(Path.is_file, folder.glob("*.csproj")))
        self._is_partial = any(left_out(project, references, folder) for project in projects)
        """Whether the tests' project refers to code that this run was not given."""

    def check(self, files: Sequence[TestFile], *, is_thorough: bool = True) -> Check:
        """If it is thorough, generated tests also run elsewhere, on assemblies without probes."""
        check = Check()
        if all(file.authorship is Authorship.USER for file in files):
            return check
        self._progress("Compiling", 0, 1)
        assembly, rejections = compile_tests(self._session, files, self._probed.originals)
        self._sort_rejections({file.name: file for file in files}, rejections, check)
        setting = ELSEWHERE[0]
        with self._session.new_runner({"TZ": setting[1]}, assembly) as elsewhere:
            agenda = list(self._admitted(elsewhere, files, check))
            with self._probed.new_runner({}, assembly) as runner:
                for done, (file, test) in enumerate(agenda):
                    self._progress("Replaying", done, len(agenda))
                    with self._admission.isolation(runner, test):
                        passes, hit = self._passes(runner, file, test, check), hits(runner)
                    if passes:
                        check.passed[PartId(file.name, test.method)] = hit
            # A test that the user has edited need pass only on the user's machine.
            for done, (file, test) in enumerate(reversed(agenda) if is_thorough else ()):
                self._progress("Replaying", done, len(agenda))
                part = PartId(file.name, test.method)
                if part in check.passed and file.authorship is Authorship.GENERATED:
                    with self._admission.isolation(elsewhere, test):
                        if not self._passes(elsewhere, file, test, check, setting):
                            del check.passed[part]
        return check

    def _sort_rejections(
        self, files: dict[str, TestFile], rejections: dict[PartId, Rejection], check: Check
    ) -> None:
        """Only what the generator wrote is known to have compiled here before."""
        is_partial = self._is_partial or any(
            files[part.file].authorship is not Authorship.GENERATED
            for part in rejections
            if not part.name
        )
        for part, rejection in rejections.items():
            file = files[part.file]
            standings = set(map(self.standings.of, file.subjects))
            is_missing = is_partial and _MISSING_NAME.match(rejection.message)
            if file.authorship is Authorship.USER:
                continue
            if file.authorship is Authorship.EDITED or (file.tests and not part.name):
                check.skipped[part] = f"does not compile for replay: {rejection.message}"
            elif Standing.HIDDEN in standings or (is_missing and Standing.LOST not in standings):
                if part.name.isidentifier():
                    check.skipped[part] = f"needs code that this run lacks: {rejection.message}"
            elif part.name:
                check.changes[part] = Change(rejection=rejection)
            else:
                check.broken_helpers.add(part.file)

    def _admitted(
        self, runner: Runner, files: Sequence[TestFile], check: Check
    ) -> Iterator[tuple[TestFile, CompiledTest]]:
        hidden = {
            file.name: {
                subject.member
                for subject in file.subjects
                if self.standings.of(subject) is Standing.HIDDEN
            }
            for file in files
        }
        for test in self._admission.tests_in(runner):
            file = _file_of(test, files)
            if file is None or file.authorship is Authorship.USER:
                continue
            absence = self._admission.absence(test, hidden[file.name])
            if obstacle := absence or self._admission.risk(test):
                self._hold_back(file, test, obstacle, check)
            else:
                yield file, test

    def _hold_back(
        self, file: TestFile, test: CompiledTest, obstacle: Omission | str, check: Check
    ) -> None:
        part = PartId(file.name, test.method)
        was_harmless = file.authorship is Authorship.GENERATED and not self._may_do_io
        if isinstance(obstacle, str):
            check.skipped[part] = obstacle
        elif was_harmless and obstacle.reason in (Reason.IO, Reason.BLOCKED):
            check.changes[part] = Change(hazard=obstacle)
        else:
            check.skipped[part] = obstacle.sentence

    def _passes(
        self,
        runner: Runner,
        file: TestFile,
        test: CompiledTest,
        check: Check,
        setting: tuple[str, str] | None = None,
    ) -> bool:
        """Otherwise it notes why not. `setting` has a culture and the runner's time zone."""
        culture = setting[0] if setting else None
        ending = run_test(runner, test.type, test.method, culture)
        if ending is None and not runner.attempt:  # What an earlier test left may be to blame.
            ending = run_test(runner, test.type, test.method, culture)
        failures = ending.failures if ending else None
        if runner.attempt:
            self._hold_back(file, test, Omission(Reason.BLOCKED, runner.attempt), check)
        elif failures != []:
            change = Change(failures or (), setting=", ".join(setting or ()))
            check.changes[PartId(file.name, test.method)] = change
        return failures == []


def _file_of(test: CompiledTest, files: Sequence[TestFile]) -> TestFile | None:
    """A class may be partial, and may inherit the test."""
    name = re.split(r"[.+]", test.type)[-1]
    holders = [file for file in files if name in file.classes]
    declaring = (file for file in holders if holders[1:] and f" {test.method}(" in file.code)
    return next(declaring, holders[0] if holders else None)
