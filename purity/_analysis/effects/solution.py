"""Solves a whole program, and says what each member does in the terms that users see."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Final

from purity._analysis.effects.caches import false_caches, private_caches
from purity._analysis.effects.propagation import Blocked, propagate
from purity._analysis.effects.statics import Statics, foreign_change, types_with_aliases
from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure, Role, owner_of
from purity._analysis.linking.linker import Linker
from purity._analysis.solver.budget import MERGED_WRITE, TOO_RECURSIVE
from purity._analysis.solver.dispatch import NEW_T, assumptions_about
from purity._analysis.solver.facts import HEADING, STATIC_STATE, Action, Sighting, Trace
from purity._analysis.solver.fixpoint import Solver, StaleMemoryError
from purity._analysis.solver.frame import Environment, doubt_behind
from purity._analysis.solver.invocation import open_delegate
from purity._analysis.solver.nodes import Origin, Outside, Root, Universe, is_slot
from purity._analysis.solver.queries import unknown_query
from purity._analysis.solver.reuse import Edits, Memo, Memory, memo_of, still_applies
from purity._analysis.solver.summary import ByType, Change, Invocation, Summary, Virtual
from purity._analysis.solver.units import Unit
from purity._base.vocabulary import Assumption, Blocker, Cause, Effect, EffectOrKind, Kind

_CHANGED_RESULT: Final = Blocker(Cause.OPEN_DELEGATE, "a change to what a delegate returned")
_MOST_OVERTAKEN: Final = 0.2
_CHANGES: Final = {Change.DISPOSE: Effect.IO, Change.FILL_CACHE: Effect.FILLS_CACHE}


@dataclass(slots=True)
class Behaviour:
    """All that a member does, for any caller."""

    procedure: Procedure
    effects: dict[Effect, Trace]
    kinds: dict[Kind, Trace]
    blockers: dict[Blocker, Blocked]
    assumptions: set[Assumption]
    conditions: dict[str, None]
    """The delegate parameters that it invokes, and the queries that it runs."""
    exposed: frozenset[int]
    failure: Blocker | None
    procedure_keyed: Callable[[str], Procedure]
    """Finds a procedure that a trace names."""
    written_arguments: tuple[str, ...] = ()
    """The parameters whose objects it changes, that of the effect's trace first."""

    def state_of(self, exposed: frozenset[int]) -> frozenset[str]:
        """Names parameters, and `STATIC_STATE`, as `this`, `argument` and `static`."""
        formals = self.procedure.formals
        return frozenset(
            "static"
            if index == STATIC_STATE
            else "this"
            if formals[index].is_receiver
            else "argument"
            for index in exposed
            if index or self.procedure.role is not Role.CONSTRUCTOR
        )

    def block(self, blocker: Blocker, trace: Trace) -> None:
        self.blockers.setdefault(blocker, Blocked(trace, Sighting(trace), trace.length - 1))


class Solution:
    def __init__(
        self,
        linker: Linker,
        roots: Sequence[str],
        forbidden: frozenset[EffectOrKind],
        progress: Callable[[int, int], None],
        *,
        earlier: tuple[Memo, Edits] | None = None,
        remembers: bool = False,
    ) -> None:
        """Solves the procedures with the given keys, and all that they call.

        `earlier` is of a program with the same types.
        """
        caches = private_caches(linker)
        universe = Universe(linker.delegate_fields)
        environment = Environment(linker, universe, set(caches), forbidden, cache(Virtual.given))
        solver = _solve(roots, environment, progress, earlier)
        is_wanted = remembers and solver.evaluations > _MOST_OVERTAKEN * len(solver.units)
        self.memo = memo_of(solver.components, environment) if is_wanted else None
        """For a later solution to reuse. `None` if the earlier memo still covers most units."""
        caches = {field: member for field, member in caches.items() if member in solver.units}
        self.linker, self.units, self._forbidden = linker, solver.units, forbidden
        # Every cache was taken on trust. Each that proves false may in turn refute others.
        statics = Statics(self.units, linker, caches)
        while refuted := false_caches(caches, statics.changing, self.units, linker):
            environment.caches.difference_update(refuted)
            members = {caches.pop(field) for field in refuted}
            fillers = [unit for unit in self.units.values() if unit.procedure.member in members]
            solver.reconsider(fillers)
            statics = Statics(self.units, linker, caches)
        self.mutable_statics = statics.mutable()
        self._reach = propagate(self.units, self.mutable_statics, forbidden)

    def behaviour(self, key: str) -> Behaviour:
        unit = self.units[key]
        reach, summary = self._reach[unit], self.summary(key)
        behaviour = Behaviour(
            unit.procedure,
            {word: trace for word, trace in reach.effects.items() if isinstance(word, Effect)},
            {word: trace for word, trace in reach.effects.items() if isinstance(word, Kind)},
            dict(reach.blockers),
            set(reach.assumptions),
            {},
            summary.exposed,
            unit.failure,
            self.linker.procedure,
        )
        _add_writes(behaviour, summary)
        _add_questions(behaviour, summary)
        if unit.procedure.role is Role.LAMBDA:
            _add_captures(behaviour)
        is_impure = not self._forbidden.isdisjoint((*behaviour.effects, *behaviour.kinds))
        if is_impure:
            behaviour.blockers.pop(MERGED_WRITE, None)  # One more write would change nothing.
        if summary.is_never_pure and not is_impure and not behaviour.blockers:
            # Its summary was cut short because it seemed impure, yet no effect was traced.
            behaviour.block(TOO_RECURSIVE, Trace(key, HEADING, Action.IS_BLOCKED))
        if unit.procedure.role is Role.TYPE_INITIALIZER:
            self._excuse_initialisation(behaviour, unit)
        return behaviour

    def summary(self, key: str) -> Summary:
        summary = self.units[key].summary
        assert summary is not None
        return summary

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

    def _excuse_initialisation(self, behaviour: Behaviour, initializer: Unit) -> None:
        """A type's initialiser may write, and read back, that type's own statics."""
        owner = initializer.procedure.owner
        if Effect.WRITES_STATIC not in behaviour.effects:
            return
        del behaviour.effects[Effect.WRITES_STATIC]
        called_at: dict[Unit, tuple[Unit, int] | None] = {initializer: None}
        writers = [initializer]
        for unit in writers:
            for field, trace in unit.facts.statics_written.items():
                if owner_of(field) != owner:
                    caller = unit
                    while call := called_at[caller]:
                        caller, at = call
                        trace = trace.called_from(caller.procedure, at)
                    behaviour.effects[Effect.WRITES_STATIC] = trace
                    return
            for edge, at in unit.facts.calls.items():
                callee = self.units[edge.callee]
                if callee not in called_at and Effect.WRITES_STATIC in self._reach[callee].effects:
                    called_at[callee] = unit, at
                    writers.append(callee)
        has_aliases = owner in self._types_with_aliases
        if has_aliases and (change := foreign_change(initializer, self.units, self.linker)):
            behaviour.effects[Effect.WRITES_STATIC] = change

    @cached_property
    def _types_with_aliases(self) -> set[str]:
        return types_with_aliases(self.units, self.linker)


def _solve(
    roots: Sequence[str],
    environment: Environment,
    progress: Callable[[int, int], None],
    earlier: tuple[Memo, Edits] | None,
) -> Solver:
    def run(solver: Solver) -> Solver:
        for done, key in enumerate(roots, 1):
            solver.solve(environment.linker.procedure(key))
            progress(done, len(roots))
        return solver

    if earlier and still_applies(*earlier, environment):
        with suppress(StaleMemoryError):
            return run(Solver(environment, Memory(*earlier, environment)))
    return run(Solver(environment))


def _is_under_construction(node: Outside, procedure: Procedure) -> bool:
    return procedure.role is Role.CONSTRUCTOR and node.root == Root(Origin.PARAMETER, 0)


def _add_writes(behaviour: Behaviour, summary: Summary) -> None:
    procedure = behaviour.procedure
    for (node, change), trace in sorted(summary.writes.items(), key=lambda item: item[1].rank):
        formal = procedure.formals[node.root.number]
        is_result = formal.is_out and not (node.path or node.is_deep or node.last)
        if is_result or _is_under_construction(node, procedure):
            continue
        if change is Change.FILL_CACHE and (node, Change.MUTATE) in summary.writes:
            continue
        if trace.is_in_doubt and change is not Change.FILL_CACHE:
            behaviour.block(doubt_behind(trace), trace)
        elif node.root.origin is Origin.RESULT and change is not Change.FILL_CACHE:
            behaviour.block(_CHANGED_RESULT, trace)
        else:
            written = Effect.WRITES_THIS if formal.is_receiver else Effect.WRITES_ARGUMENT
            behaviour.effects.setdefault(_CHANGES.get(change, written), trace)
            if change is Change.MUTATE and not formal.is_receiver:
                behaviour.written_arguments += (formal.name,)
            if change is Change.DISPOSE:
                behaviour.kinds.setdefault(Kind.OTHER, trace)


def _add_captures(behaviour: Behaviour) -> None:
    """To a lambda that is judged by itself, the variables that it captures are its own object."""
    procedure = behaviour.procedure
    for at, instruction in enumerate(procedure.instructions):
        if isinstance(instruction, ir.Load) and instruction.base == 0:
            trace = Trace(procedure.key, at, Action.PERFORMS, Effect.USES_THIS)
            behaviour.effects.setdefault(Effect.USES_THIS, trace)


def _add_questions(behaviour: Behaviour, summary: Summary) -> None:
    """Turns pending calls into conditions, blockers or assumptions: no caller will answer them."""
    for question, pending in summary.pending.items():
        match question:
            case ByType(ir.Protocol.CONSTRUCT.value):
                behaviour.block(NEW_T, pending.trace)
            case ByType(ir.Protocol.QUERY.value):
                for query in pending.arguments[0]:
                    if isinstance(query, Outside) and query.is_callers:
                        _add_condition(behaviour, query, unknown_query(query), pending.trace)
            case ByType(callee):
                behaviour.assumptions.update(assumptions_about(callee))
            case Invocation(node):
                _add_condition(behaviour, node, open_delegate(node), pending.trace)


def _add_condition(behaviour: Behaviour, node: Outside, otherwise: Blocker, trace: Trace) -> None:
    """Only a delegate or a query that the member is handed can be a condition."""
    if _is_under_construction(node, behaviour.procedure):
        return
    formal = behaviour.procedure.formals[node.root.number]
    is_handed = not (node.is_deep or node.last) and all(map(is_slot, node.path))
    if is_handed and not formal.is_receiver:
        behaviour.conditions[formal.name] = None
    else:
        behaviour.block(otherwise, trace)
