"""Decides which compiled tests and factories may be run, by their IL and by what they call.

A new test is judged like a stored one, since the compiler may bind a name in it to other code than
the search ran: `items.ToArray()` may be the user's own method.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Final

from msgspec import Struct

from purity._uses.reports.names import signature
from purity._uses.testing.generation.omissions import BARRED, Omission, Reason
from purity._uses.testing.hazards import Hazard
from purity._uses.testing.ids import ScannedIds
from purity._uses.testing.runner import Runner
from purity._uses.testing.session import Session

_HAZARDS: Final = {
    Hazard.IO: Reason.IO,
    Hazard.NATIVE: Reason.UNSEEN,
    Hazard.UNPROVEN: Reason.UNPROVEN,
}


class _Call(Struct):
    assembly: str
    targets: list[str]


class Code(Struct):
    """A method of the tests' assembly."""

    hazards: int
    calls: list[_Call]


class CompiledTest(Code):
    """As `StoredTest` in `data/runner/Replay/StoredTests.cs`."""

    type: str
    method: str
    needs_isolation: bool


class Admission:
    def __init__(self, session: Session) -> None:
        self._plan, self._is_confined = session.plan, session.unconfined is None
        self._matching = ScannedIds(session.plan.entries).matching
        self._scanned = {str(assembly.path) for assembly in session.assemblies}

    def tests_in(self, runner: Runner) -> list[CompiledTest]:
        request = {"tolerated": self._plan.tolerated.value}
        return runner.demand("tests", request, list[CompiledTest])

    def risk(self, code: Code) -> Omission | None:
        """What it needs a permit for, if it lacks one."""
        for hazard, reason in _HAZARDS.items():
            if hazard in Hazard(code.hazards) & ~self._plan.tolerated:
                return Omission(reason)
        for call in code.calls:
            members = [self._matching(target) for target in call.targets]
            risks = [self._plan.obstacle(m) if m in self._plan.entries else None for m in members]
            # Which override runs is not known here. The hazards are those of all that can.
            if all(risks) and (risk := next(iter(risks), None)):
                return Omission(BARRED[risk])
        return None

    def absence(self, code: Code, hidden: Collection[str] = ()) -> str | None:
        """What it calls that the scan lacks, in words that follow "it". `hidden` has IDs."""
        for call in code.calls:
            members = [self._matching(target) for target in call.targets]
            if namesake := next(filter(hidden.__contains__, members), None):
                return f"tests a {signature(namesake)} that this run lacks"
            is_unknown = len(members) == 1 and members[0] not in self._plan.entries
            if is_unknown and call.assembly in self._scanned:
                return f"calls {signature(members[0])}, which was not scanned"
        return None

    @contextmanager
    def isolation(self, runner: Runner, test: CompiledTest) -> Iterator[None]:
        """Gives the test a process of its own, if another's objects could make it do harm."""
        is_isolated = test.needs_isolation and not self._is_confined
        if is_isolated:
            runner.stop()
        yield
        if is_isolated:
            runner.stop()
