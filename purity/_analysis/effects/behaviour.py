"""Says what a member does in the terms that users see, from its summary and its reach."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Final, Generic, TypeVar

from purity._analysis.effects.blockers import Blocked
from purity._analysis.effects.initialisers import foreign_write
from purity._analysis.effects.passing import BITS, Mask
from purity._analysis.effects.propagation import Reach
from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure, Role
from purity._analysis.linking.linker import Linker
from purity._analysis.solver.budget import MERGED_WRITE, TOO_RECURSIVE
from purity._analysis.solver.dispatch import NEW_T, assumptions_about
from purity._analysis.solver.facts import HEADING, STATIC_STATE, Action, Sighting, Trace
from purity._analysis.solver.frame import doubt_behind
from purity._analysis.solver.invocation import open_delegate
from purity._analysis.solver.nodes import Origin, Outside, Root, is_slot
from purity._analysis.solver.queries import unknown_query
from purity._analysis.solver.summary import ByType, Change, Invocation, Summary
from purity._base.vocabulary import Assumption, Blocker, Cause, Effect, EffectOrKind, Kind

_CHANGED_RESULT: Final = Blocker(Cause.OPEN_DELEGATE, "a change to what a delegate returned")
_CHANGES: Final[Mapping[str, Effect]] = {
    Change.DISPOSE: Effect.IO,
    Change.FILL_CACHE: Effect.FILLS_CACHE,
}
_Word = TypeVar("_Word", Effect, Kind)


class Traces(Mapping[_Word, Trace], Generic[_Word]):
    """Effects or kinds. A verdict needs no trace, so one is only sought when it is read."""

    __slots__ = ("_seek", "known")

    def __init__(self, words: tuple[_Word, ...], seek: Callable[[_Word], Trace]) -> None:
        self.known: dict[_Word, Trace | None] = dict.fromkeys(words)
        self._seek: Callable[[_Word], Trace] = seek

    def __getitem__(self, word: _Word) -> Trace:
        return self.known[word] or self._seek(word)

    def __contains__(self, word: object) -> bool:
        return word in self.known

    def __iter__(self) -> Iterator[_Word]:
        return iter(self.known)

    def __len__(self) -> int:
        return len(self.known)


@dataclass(slots=True)
class Behaviour:
    """All that a member does, for any caller."""

    procedure: Procedure
    effects: Traces[Effect]
    kinds: Traces[Kind]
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


def behaviour_of(
    key: str, reach: Reach, linker: Linker, forbidden: frozenset[EffectOrKind]
) -> Behaviour:
    unit, seek = reach.units[key], partial(reach.trace, key)
    effects, kinds, assumptions = _words_in(reach.masks[key])
    behaviour = Behaviour(
        unit.procedure,
        Traces(effects, seek),
        Traces(kinds, seek),
        {**reach.blockers.get(key, {})},
        {*assumptions},
        {},
        unit.summary.exposed,
        unit.failure,
        linker.procedure,
    )
    _add_writes(behaviour, unit.summary)
    _add_questions(behaviour, unit.summary)
    if unit.procedure.role is Role.LAMBDA:
        _add_captures(behaviour)
    is_impure = not forbidden.isdisjoint((*behaviour.effects, *behaviour.kinds))
    if is_impure:
        behaviour.blockers.pop(MERGED_WRITE, None)  # One more write would change nothing.
    if unit.summary.is_never_pure and not is_impure and not behaviour.blockers:
        # Its summary was cut short because it seemed impure, yet no effect was traced.
        behaviour.block(TOO_RECURSIVE, Trace(key, HEADING, Action.IS_BLOCKED))
    if unit.procedure.role is Role.TYPE_INITIALIZER and Effect.WRITES_STATIC in effects:
        del behaviour.effects.known[Effect.WRITES_STATIC]
        if trace := foreign_write(unit, reach, linker):
            behaviour.effects.known[Effect.WRITES_STATIC] = trace
    return behaviour


@cache
def _words_in(mask: Mask) -> tuple[tuple[Effect, ...], tuple[Kind, ...], tuple[Assumption, ...]]:
    return (
        tuple(effect for effect in Effect if mask & BITS[effect]),
        tuple(kind for kind in Kind if mask & BITS[kind]),
        tuple(assumption for assumption in Assumption if mask & BITS[assumption]),
    )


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
            behaviour.effects.known.setdefault(_CHANGES.get(change, written), trace)
            if change is Change.MUTATE and not formal.is_receiver:
                behaviour.written_arguments += (formal.name,)
            if change is Change.DISPOSE:
                behaviour.kinds.known.setdefault(Kind.OTHER, trace)


def _add_captures(behaviour: Behaviour) -> None:
    """To a lambda that is judged by itself, the variables that it captures are its own object."""
    procedure = behaviour.procedure
    for at, instruction in enumerate(procedure.instructions):
        if isinstance(instruction, ir.Load) and instruction.base == 0:
            trace = Trace(procedure.key, at, Action.PERFORMS, Effect.USES_THIS)
            behaviour.effects.known.setdefault(Effect.USES_THIS, trace)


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
