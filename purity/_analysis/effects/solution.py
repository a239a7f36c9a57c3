"""Solves a whole program, or one that differs from a solved one, and says what each member does.

A solution never changes. One that is made from another equals a fresh one, and shares with the
other all that the difference has not touched.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from copy import copy
from typing import Self, TypeAlias

from purity._analysis.effects.behaviour import Behaviour, behaviour_of
from purity._analysis.effects.conclusions import Conclusions, conclude
from purity._analysis.effects.propagation import Reach
from purity._analysis.ir.program import Procedure, Role, TypeOutline
from purity._analysis.linking.edits import Edits
from purity._analysis.linking.linker import Linker
from purity._analysis.solver.encoding import Memo
from purity._analysis.solver.fixpoint import Solver
from purity._analysis.solver.frame import Environment
from purity._analysis.solver.reuse import Memory, Solved
from purity._analysis.solver.summary import Summary
from purity._analysis.solver.units import Unit
from purity._base.vocabulary import EffectOrKind

Schedule: TypeAlias = Callable[[Solver, Sequence[str]], None]
"""Has a solver solve some roots, in order. It may report progress, or get help."""


def in_order(solver: Solver, roots: Sequence[str]) -> None:
    for key in roots:
        solver.solve(key)


class Solution:
    def __init__(
        self,
        linker: Linker,
        roots: Sequence[str],
        forbidden: frozenset[EffectOrKind],
        schedule: Schedule = in_order,
        memo: Memo | None = None,
    ) -> None:
        """Solves the procedures with the given keys, and all that they call."""
        environment = Environment.of(linker, forbidden)
        memory = Memory.of(memo, environment, {}) if memo else None
        self.solved = _solve(environment, roots, schedule, memory)
        self.linker, self._forbidden = linker, forbidden
        self._conclusions = conclude(linker, self.solved.units)
        applied_to = self._conclusions.applied_to
        self.units = {key: applied_to(unit) for key, unit in self.solved.units.items()}
        self._reach = Reach(self.units, self.mutable_statics, forbidden)
        self.revisited = self._reach.spread(self.solved.components, {*self.units})
        """The keys of the units whose behaviour may differ from that in the earlier solution."""

    @property
    def mutable_statics(self) -> frozenset[str]:
        return self._conclusions.mutable_statics

    @property
    def changed_statics(self) -> frozenset[str]:
        return self._conclusions.changed_statics

    def revised(
        self,
        procedures: Iterable[Procedure],
        types: Sequence[TypeOutline],
        unread: Collection[str],
        roots: Sequence[str],
        schedule: Schedule = in_order,
    ) -> Self:
        """The solution of another program, with the same libraries and declarations."""
        earlier, scanned = self.linker, {procedure.key: procedure for procedure in procedures}
        edits = Edits.between(earlier.scanned, scanned)
        has_same_types = (types, unread) == (earlier.types, earlier.unread)
        is_alike = has_same_types and earlier.still_holds(scanned, edits)
        if is_alike:
            linker = earlier.revised(scanned, edits.replaced)
        else:
            linker = Linker(
                scanned.values(), types, earlier.libraries, earlier.declarations, unread
            )
        environment = self.solved.environment.for_program(linker)
        memory = Memory.after(self.solved, environment, edits.replaced if is_alike else None)
        solved = _solve(environment, roots, schedule, memory)
        evaluated = _evaluated(self.solved, solved)
        conclusions = is_alike and self._conclusions.carried_over(
            scanned, edits.bodies, solved.units, _changed(self.solved, solved, evaluated)
        )
        return self._succeeded_by(solved, conclusions or conclude(linker, solved.units), evaluated)

    def extended(self, procedures: Iterable[Procedure], roots: Sequence[str]) -> Self:
        """Also solves some procedures that nothing calls, and that leave all else as it is."""
        added = {procedure.key: procedure for procedure in procedures}
        linker = self.linker.extended(added)
        solver = Solver(self.solved.environment._replace(linker=linker), start=self.solved)
        in_order(solver, roots)
        solved = solver.solved()
        return self._succeeded_by(
            solved, self._conclusions, solved.units.keys() - self.units.keys()
        )

    def _succeeded_by(self, solved: Solved, conclusions: Conclusions, evaluated: set[str]) -> Self:
        earlier, known = self._conclusions, self.solved.units
        stale = evaluated | _resting_on(
            solved.units,
            earlier.refuted ^ conclusions.refuted,
            earlier.mutable_statics ^ conclusions.mutable_statics,
        )
        other = copy(self)
        other.solved, other._conclusions = solved, conclusions
        other.linker = solved.environment.linker
        other.units = {
            key: self.units[key]
            if known.get(key) is unit and key not in stale
            else conclusions.applied_to(unit)
            for key, unit in solved.units.items()
        }
        other._reach = Reach(other.units, other.mutable_statics, self._forbidden, self._reach)
        other.revisited = other._reach.spread(solved.components, stale)
        return other

    def behaviour(self, key: str) -> Behaviour:
        return behaviour_of(key, self._reach, self.linker, self._forbidden)

    def summary(self, key: str) -> Summary:
        return self.units[key].summary

    def callees(self, key: str) -> Iterator[str]:
        """The members that a member calls, through any stubs and lambdas."""
        pending, seen = [self.units[key]], {key}
        for unit in pending:
            for callee in (edge.callee for edge in unit.facts.calls if edge.callee not in seen):
                seen.add(callee)
                if self.units[callee].procedure.role in (Role.STUB, Role.LAMBDA):
                    pending.append(self.units[callee])
                else:
                    yield self.units[callee].procedure.member


def _solve(
    environment: Environment, roots: Sequence[str], schedule: Schedule, memory: Memory | None
) -> Solved:
    solver = Solver(environment, memory)
    schedule(solver, roots)
    return solver.solved()


def _evaluated(earlier: Solved, solved: Solved) -> set[str]:
    """The keys of the units that were not taken over."""
    known = earlier.units
    return {
        key
        for key, unit in solved.units.items()
        if key not in known or known[key].facts is not unit.facts
    }


def _changed(earlier: Solved, solved: Solved, evaluated: Iterable[str]) -> set[str]:
    """The keys of the units that have come out otherwise, or are gone."""
    known, units = earlier.units, solved.units
    changed = {key for key in evaluated if key not in known or not known[key].is_like(units[key])}
    return changed | (known.keys() - units.keys())


def _resting_on(
    units: dict[str, Unit], caches: frozenset[str], statics: frozenset[str]
) -> set[str]:
    return {
        key
        for key, unit in (units.items() if caches or statics else ())
        if not (caches.isdisjoint(unit.facts.fills) and statics.isdisjoint(unit.facts.statics_read))
    }
