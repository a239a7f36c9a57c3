"""Computes every procedure's summary, callees first, and iterates where they recurse.

The call graph is only discovered by evaluating, since what a call runs depends on the objects that
reach it. So this is a depth-first search that evaluates a callee when it is first asked for, and
that settles each strongly connected component as the search leaves it, as in Tarjan's algorithm.
"""

from enum import Enum, auto
from heapq import heappop, heappush
from itertools import count
from operator import attrgetter
from typing import Final

from purity._analysis.ir.program import Procedure
from purity._analysis.solver.budget import Account
from purity._analysis.solver.drafts import Draft
from purity._analysis.solver.frame import Environment
from purity._analysis.solver.reuse import Memory, Solved
from purity._analysis.solver.summary import Summary
from purity._analysis.solver.units import Component, Unit


class _NewCycleError(BaseException):
    """An edit has closed a cycle through a remembered component, which must then be evaluated.

    It has to pass through the guard that confines a crash to one procedure.
    """


class _Recall(Enum):
    TAKEN_OVER = auto()
    MISSED = auto()
    CYCLIC = auto()
    """It leads to an unsettled visit, and so do the remembered components that wait for it."""


_TAKEN_OVER, _MISSED, _CYCLIC = _Recall


class _Visit:
    """The search's record of a procedure whose component has not settled."""

    __slots__ = ("callers", "draft", "entered", "is_running", "is_stale", "left", "lowest")

    def __init__(self, draft: Draft, depth: int) -> None:
        self.draft: Final = draft
        self.entered = self.lowest = depth
        """How many visits came before it, and before the earliest that it is known to reach."""
        self.left = 0
        self.callers: dict[_Visit, set[int]] = {}
        """With the instructions that have used its summary."""
        self.is_running = self.is_stale = False


class Solver:
    def __init__(
        self, environment: Environment, memory: Memory | None = None, start: Solved | None = None
    ) -> None:
        """`start` is a part of the same program's solution, from which to go on."""
        self.units: Final[dict[str, Unit]] = {**start.units} if start else {}
        self.components: Final[list[Component]] = [*start.components] if start else []
        self.memories: Final = [memory] if memory else []
        self._environment = environment
        self._visits: dict[str, _Visit] = {}
        """In the order of entering."""
        self._asked: list[str] = []
        """The settled units that the visits have asked for, in order."""
        self._awaited: set[str] = set()
        """The members of the remembered components whose needs are being checked."""
        self._queue: list[tuple[int, int, str]] = []
        self._clock = count(1)
        self._round = self._evaluated = 0
        self._account = Account()
        """The steps that the visits are allowed, and have taken."""

    def solve(self, key: str) -> None:
        while key not in self.units:
            try:
                self._meet(key)
            except _NewCycleError:
                self._start_again()

    def solved(self) -> Solved:
        return Solved(self._environment, self.units, self.components, self._evaluated)

    def _start_again(self) -> None:
        """Drops the unsettled visits. A search without a memory would settle the same others."""
        for memory in self.memories:
            memory.forget(self._awaited)
        for visit in self._visits.values():
            visit.draft.discard()
        self._visits, self._asked, self._awaited, self._queue = {}, [], set(), []
        self._round, self._account = 0, Account()

    def _meet(self, key: str) -> None:
        if self._recall(key) is not _TAKEN_OVER:
            self._enter(self._environment.linker.procedure(key))

    def _recall(self, key: str) -> _Recall:
        if key in self._awaited:
            raise _NewCycleError
        units = self.units
        for memory in self.memories:
            component = memory.components.get(key)
            if component is None:
                continue
            members = component.members
            if len(members) > 1 and any(map(self._is_met, members)):
                continue
            self._awaited.update(members)
            outcome = self._check_needs(component, memory)
            self._awaited.difference_update(members)
            if outcome is _TAKEN_OVER:
                self.components.append(component)
                for member in members:
                    units[member] = memory.units[member]
                return outcome
            if outcome is _CYCLIC:
                memory.forget((key,))
                return outcome
        return _MISSED

    def _check_needs(self, component: Component, memory: Memory) -> _Recall:
        """Solves the component's needs, in the order in which evaluating it would ask for them."""
        units, before = self.units, memory.units
        for key in component.needs:
            if key not in units:
                outcome = _CYCLIC if key in self._visits else self._recall(key)
                if outcome is _CYCLIC:
                    return outcome
                if outcome is not _TAKEN_OVER:
                    self._enter(self._environment.linker.procedure(key))
                    if key not in units:
                        raise _NewCycleError
            if units[key] is not before.get(key) and not memory.is_as_before(units[key]):
                return _MISSED
        return _TAKEN_OVER

    def _is_met(self, key: str) -> bool:
        return key in self.units or key in self._visits or key in self._awaited

    def _enter(self, procedure: Procedure) -> None:
        draft = Draft(procedure, self._environment, self._summary_of)
        depth, first_asked = len(self._visits), len(self._asked)
        visit = self._visits[procedure.key] = _Visit(draft, depth)
        outer, self._queue = self._queue, []
        opening, self._account = self._account, self._account.joined_by(procedure)
        self._update(visit)
        if draft.recurses and visit.lowest == visit.entered:
            self._converge(visit, opening)
        if visit.lowest == visit.entered:
            self._settle(procedure.key, depth, first_asked)
            self._account = opening
        if len(outer) > len(self._queue):
            outer, self._queue = self._queue, outer
        for entry in outer:
            heappush(self._queue, entry)

    def _summary_of(self, draft: Draft, procedure: Procedure) -> Summary | None:
        key = procedure.key
        unit = self.units.get(key)
        if unit is None and key not in self._visits:
            self._meet(key)
            unit = self.units.get(key)
        if unit is not None:
            self._asked.append(key)
            return unit.summary
        caller, callee = self._visits[draft.procedure.key], self._visits[key]
        caller.lowest = min(caller.lowest, callee.lowest)
        call = draft.note_recursion(len(self._visits) - caller.lowest)
        callee.callers.setdefault(caller, set()).add(call)
        return callee.draft.summary_so_far()

    def _converge(self, root: _Visit, opening: Account) -> None:
        """Updates the visits since the root's until none is stale, or one reaches an earlier."""
        while True:
            self._drain(root.entered, opening)
            members = self._visits_since(root.entered)
            root.lowest = min(member.lowest for member in members)
            waiting = [member for member in members if member.draft.awaits_receivers]
            if root.lowest < root.entered or not waiting:
                return
            for member in waiting:
                member.draft.distrusts_emptiness = True
                self._invalidate(member, 0)

    def _visits_since(self, depth: int) -> list[_Visit]:
        latest = reversed(self._visits.values())
        return [next(latest) for _ in range(len(self._visits) - depth)]

    def _settle(self, entry: str, depth: int, first_asked: int) -> None:
        members = [self._visits.popitem()[1] for _ in range(len(self._visits) - depth)]
        members.sort(key=attrgetter("left"))
        self._evaluated += len(members)
        topics = members[-1].draft.topics
        for member in members:
            self.units[member.draft.procedure.key] = member.draft.settled()
            member.callers.clear()
            topics |= member.draft.topics
        keys = tuple([member.draft.procedure.key for member in members])
        needs = tuple(dict.fromkeys(self._asked[first_asked:]))
        del self._asked[first_asked:]
        self.components.append(Component(keys, entry, needs, tuple(topics)))

    def _drain(self, since: int, opening: Account) -> None:
        """Updates the stale visits, in rounds, each round in the order that the search left them.

        They are those from some depth on, at which the account stood at `opening`.
        """
        deferred = []
        outer_round = self._round
        while self._queue:
            entry = heappop(self._queue)
            visit = self._visits[entry[2]]
            if visit.is_running or visit.entered < since:
                deferred.append(entry)
            else:
                self._round, visit.is_stale = entry[0], False
                self._update(visit, self._account.overdraft_since(opening))
        self._queue, self._round = deferred, outer_round

    def _invalidate(self, visit: _Visit, cause_left: int) -> None:
        if not visit.is_stale:
            visit.is_stale = True
            is_ahead = visit.left > cause_left
            left = visit.left or next(self._clock)
            heappush(self._queue, (self._round + (not is_ahead), left, visit.draft.procedure.key))

    def _update(self, visit: _Visit, overdraft: int = 0) -> None:
        draft, spent = visit.draft, visit.draft.spent
        visit.is_running = True
        has_changed = draft.improve(overdraft)
        visit.is_running = False
        self._account = self._account.charged(draft.spent - spent)
        visit.left = visit.left or next(self._clock)
        for caller, calls in visit.callers.items() if has_changed else ():
            caller.draft.changed_calls |= calls
            self._invalidate(caller, visit.left)
