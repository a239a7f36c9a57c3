"""Computes every procedure's summary, callees first, and iterates where they recurse.

The call graph is only discovered by evaluating, since what a call runs depends on the objects that
reach it. So this is a depth-first search that evaluates a callee when it is first asked for, and
that settles each strongly connected component as the search leaves it, as in Tarjan's algorithm.
"""

from collections.abc import Iterable
from heapq import heappop, heappush
from itertools import count
from operator import attrgetter

from msgspec.structs import replace

from purity._analysis.ir.program import Procedure
from purity._analysis.solver import limits
from purity._analysis.solver.budget import TOO_LARGE, TOO_RECURSIVE, Account, Grain, OverBudgetError
from purity._analysis.solver.evaluation import evaluate
from purity._analysis.solver.facts import HEADING, Action, Facts, Sighting, Trace
from purity._analysis.solver.frame import Environment, Frame
from purity._analysis.solver.reuse import ComponentRecord, Memory
from purity._analysis.solver.summary import Summary
from purity._analysis.solver.units import Component, Unit
from purity._analysis.solver.widening import FULL_PRECISION, widen
from purity._base.vocabulary import Blocker, Cause


class StaleMemoryError(BaseException):
    """An edit has closed a cycle, so the search cannot go as it would have without the memory.

    It must pass through the guard that confines a crash to one procedure.
    """


class Solver:
    def __init__(self, environment: Environment, memory: Memory | None = None) -> None:
        self.units: dict[str, Unit] = {}
        """In the order of settling, which is the same with a memory as without."""
        self.components: list[Component] = []
        self.evaluations = 0
        self._environment = environment
        self._memory = memory
        self._unsettled: list[Unit] = []
        self._asked: list[Unit] = []
        """What the unsettled units have asked for, in order."""
        self._awaited: set[str] = set()
        """The members of the remembered components whose needs are being checked."""
        self._queue: list[tuple[int, int, str]] = []
        self._clock = count(1)
        self._round = 0
        self._account = Account()
        """The steps that the unsettled units are allowed, and have taken."""

    def solve(self, procedure: Procedure) -> None:
        if procedure.key not in self.units:
            self._meet(procedure)
            self._drain(0, self._account)

    def reconsider(self, units: Iterable[Unit]) -> None:
        """Evaluates some units again, and then whatever depends on them."""
        self._memory = None
        for unit in units:
            self._invalidate(unit, 0)
        opening = self._account
        self._account = opening.joined_by(unit.procedure for unit in self.units.values())
        self._drain(0, opening)
        self._account = opening

    def _meet(self, procedure: Procedure) -> Unit:
        if procedure.key in self._awaited:
            raise StaleMemoryError
        if self._memory and (unit := self._recall(procedure, self._memory)):
            return unit
        return self._enter(procedure)

    def _recall(self, procedure: Procedure, memory: Memory) -> Unit | None:
        """Takes over a component from an earlier solution, if its callees' summaries are the same.

        The callees are solved in the order in which evaluating it would ask for them.
        """
        component = memory.component_entered_at(procedure.key)
        if component is None:
            return None
        units, link = self.units, self._environment.linker.procedure
        records = [memory.units[each] for each in component.members]
        keys = [each.key for each in records]
        if not (units.keys().isdisjoint(keys) and self._awaited.isdisjoint(keys)):
            return None
        self._awaited.update(keys)
        needs = self._needs_met(component, memory)
        self._awaited.difference_update(keys)
        if needs is None:
            return None
        members = [memory.restore(each, link(each.key)) for each in records]
        self._settle(Component(members[keys.index(procedure.key)], members, needs))
        for member, record in zip(members, records, strict=True):
            for callee in record.callees:
                units[memory.units[callee].key].callers[member] = None
        return units[procedure.key]

    def _needs_met(self, component: ComponentRecord, memory: Memory) -> list[Unit] | None:
        needs = []
        for number in component.needs:
            key = memory.units[number].key
            need = self.units.get(key)
            if need is None:
                need = self._meet(self._environment.linker.procedure(key))
                if not need.is_settled:
                    raise StaleMemoryError
            if not (need.is_settled and memory.is_as_before(need)):
                return None
            needs.append(need)
        return needs

    def _enter(self, procedure: Procedure) -> Unit:
        now = next(self._clock)
        unit = self.units[procedure.key] = Unit(procedure, now, now)
        outer, self._queue = self._queue, []
        depth, first_asked = len(self._unsettled), len(self._asked)
        self._unsettled.append(unit)
        opening, self._account = self._account, self._account.joined_by([procedure])
        self._update(unit)
        if unit.lowest == unit.entered:
            self._drain(unit.entered, opening)
            # Settling may have found new calls, and through them a way back to an earlier unit.
            unit.lowest = min(each.lowest for each in self._unsettled[depth:])
        if unit.lowest == unit.entered:
            members = sorted(self._unsettled[depth:], key=attrgetter("left"))
            needs = [each for each in dict.fromkeys(self._asked[first_asked:]) if each.is_settled]
            del self._unsettled[depth:], self._asked[first_asked:]
            self._settle(Component(unit, members, needs))
            self._account = opening
        smaller, self._queue = sorted((outer, self._queue), key=len)
        for entry in smaller:
            heappush(self._queue, entry)
        return unit

    def _settle(self, component: Component) -> None:
        self.components.append(component)
        for member in component.members:
            member.is_settled, member.left = True, next(self._clock)
            self.units.pop(member.procedure.key, None)
            self.units[member.procedure.key] = member

    def _drain(self, since: int, opening: Account) -> None:
        """Updates the stale units, in rounds, each round in the order that the search left them.

        They are those entered since a time, at which the account stood at `opening`.
        """
        deferred = []
        outer_round = self._round
        while self._queue:
            entry = heappop(self._queue)
            unit = self.units[entry[2]]
            if unit.is_running or unit.entered < since:
                deferred.append(entry)
            else:
                self._round, unit.is_stale = entry[0], False
                self._update(unit, self._account.overdraft_since(opening))
        self._queue, self._round = deferred, outer_round

    def _invalidate(self, unit: Unit, cause_left: int) -> None:
        if not unit.is_stale:
            unit.is_stale = True
            is_ahead = unit.left > cause_left
            left = unit.left or next(self._clock)
            heappush(self._queue, (self._round + (not is_ahead), left, unit.procedure.key))

    def _update(self, unit: Unit, overdraft: int = 0) -> None:
        self.evaluations += 1
        unit.is_running = True
        try:
            summary = _freeze(unit) if overdraft > 1 else self._summarise(unit, bool(overdraft))
        except MemoryError:
            raise
        except Exception as error:
            summary = _abandon(unit, error)
        unit.is_running = False
        unit.left = unit.left or next(self._clock)
        previous, unit.summary = unit.summary, summary
        if previous is None or not summary.says_the_same_as(previous):
            unit.changes += 1
            for caller in unit.callers:
                self._invalidate(caller, unit.left)

    def _evaluate(self, unit: Unit) -> Frame:
        """Evaluates a unit, at the finest grain that keeps within the budget."""

        def summary_of(procedure: Procedure) -> Summary | None:
            callee = self.units.get(procedure.key) or self._meet(procedure)
            if not callee.is_settled:
                unit.lowest, unit.recurses = min(unit.lowest, callee.lowest), True
            if unit not in callee.callers:
                callee.callers[unit] = None
                self._asked.append(callee)
            return callee.summary

        while True:
            frame = Frame(unit.procedure, self._environment, summary_of, unit.grain)
            try:
                evaluate(frame)
            except OverBudgetError:
                if unit.grain is Grain.NONE:
                    raise
                # A procedure that defers is only worth having while it is precise.
                unit.grain = Grain.NONE if unit.procedure.defers else Grain(unit.grain + 1)
            else:
                return frame
            finally:
                self._account = self._account.charged(frame.budget.spent)

    def _summarise(self, unit: Unit, is_overdrawn: bool) -> Summary:
        frame = self._evaluate(unit)
        earlier, unit.facts, previous = unit.facts, frame.facts, unit.summary
        is_impatient = unit.changes > limits.PATIENCE or is_overdrawn
        if (
            previous
            and previous.is_never_pure
            and not (frame.summary.is_never_pure or is_impatient)
        ):
            # It was never pure only while the callees that it recurses through were unfinished.
            previous, unit.precision = None, FULL_PRECISION
        elif previous and previous.is_never_pure:
            unit.facts.remember(earlier)
        if unit.recurses:
            unit.precision = unit.precision._replace(forgets_calls=True)
        if is_overdrawn:
            is_never_pure = frame.summary.is_never_pure or bool(previous and previous.is_never_pure)
            unit.precision = unit.precision.least(is_never_pure=is_never_pure)
        parts = (
            (frame.summary,)
            if previous is None
            else (_regraded(previous, frame.summary), frame.summary)
        )
        universe = self._environment.universe
        summary, unit.precision = widen(parts, unit.precision, universe)
        is_impatient |= summary.is_never_pure and unit.changes > limits.NEVER_PURE_PATIENCE
        if is_impatient and previous and not summary.says_the_same_as(previous):
            coarser = unit.precision.coarser(is_never_pure=summary.is_never_pure)
            summary, unit.precision = widen((summary,), coarser, universe)
        return summary


def _regraded(previous: Summary, latest: Summary) -> Summary:
    """The last summary, with the traces that the latest has found to be less certain."""
    writes = {
        write: newer
        for write, trace in previous.writes.items()
        if (newer := latest.writes.get(write))
        and trace.certainty < newer.certainty
        and not newer.is_in_doubt
    }
    return replace(previous, writes=previous.writes | writes) if writes else previous


def _freeze(unit: Unit) -> Summary:
    """Makes a procedure unknown without evaluating it again. What it was seen to do stands."""
    assert unit.summary
    trace = Trace(unit.procedure.key, HEADING, Action.IS_BLOCKED)
    unit.facts.blockers.setdefault(TOO_RECURSIVE, Sighting(trace))
    return replace(unit.summary, is_never_pure=True)


def _abandon(unit: Unit, error: Exception) -> Summary:
    """Makes a procedure unknown. This must not fail, however little stack is left."""
    cause = Cause.LIMIT if isinstance(error, RecursionError) else Cause.INTERNAL_ERROR
    crash = Blocker(cause, f"{type(error).__name__}: {error}")
    unit.failure = TOO_LARGE if isinstance(error, OverBudgetError) else crash
    trace = Trace(unit.procedure.key, HEADING, Action.IS_BLOCKED)
    unit.facts = Facts(blockers={unit.failure: Sighting(trace)})
    return Summary(is_never_pure=True)
