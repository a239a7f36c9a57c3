"""Spreads each procedure's facts to its callers.

Each search is breadth first, and an effect's takes the surest traces first. So the trace that a
caller keeps is one of the surest, and short.
"""

from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cache
from itertools import chain
from typing import Final, TypeAlias

from msgspec import Struct

from purity._analysis.ir.instructions import Rival
from purity._analysis.ir.program import Role
from purity._analysis.solver.facts import (
    HEADING,
    Action,
    Certainty,
    Edge,
    Sighting,
    Trace,
    joins_targets,
)
from purity._analysis.solver.frame import AMBIGUITY
from purity._analysis.solver.units import Unit
from purity._base.vocabulary import (
    EFFECTS_AND_KINDS,
    Assumption,
    Blocker,
    Effect,
    EffectOrKind,
    effect_of,
)

_MOST_BLOCKERS: Final = 8
"""A procedure keeps its nearest few, and beyond those one of each cause."""


class Blocked(Struct, frozen=True, gc=False):
    trace: Trace
    sighting: Sighting
    depth: int
    """How many scanned members lie between the procedure and the sighting."""


class Reach(Struct, gc=False):
    """What a procedure does, itself or through anything that it calls."""

    effects: dict[EffectOrKind, Trace]
    blockers: dict[Blocker, Blocked]
    assumptions: dict[Assumption, None]


_Caller: TypeAlias = tuple[Unit, Edge, int]
"""A calling unit, its call, and the number of the instruction that makes the call."""


def propagate(
    units: Mapping[str, Unit], mutable_statics: set[str], forbidden: frozenset[EffectOrKind]
) -> dict[Unit, Reach]:
    callers: dict[Unit, list[_Caller]] = {unit: [] for unit in units.values()}
    for unit in units.values():
        for edge, at in unit.facts.calls.items():
            callers[units[edge.callee]].append((unit, edge, at))
    reach = {unit: _own_reach(unit, mutable_statics) for unit in units.values()}
    joining = {unit for unit in units.values() if joins_targets(unit.procedure)}
    for effect in EFFECTS_AND_KINDS.values():
        _spread_effect(effect, units, reach, callers, joining)
    _doubt_rivals(units, reach, forbidden)
    _spread_blockers(reach, callers)
    for assumption in Assumption:
        _spread_assumption(assumption, reach, callers)
    return reach


def _own_reach(unit: Unit, mutable_statics: set[str]) -> Reach:
    facts = unit.facts
    effects = dict(facts.effects)
    for trace in facts.statics_written.values():
        effects.setdefault(Effect.WRITES_STATIC, trace)
    for key, at in facts.statics_read.items():
        if key in mutable_statics:
            effects.setdefault(
                Effect.READS_STATIC, Trace(unit.procedure.key, at, Action.READS, key)
            )
    if unit.procedure.role is Role.LIBRARY:
        # It has no effect on a caller unless the receiver is that caller's `this`.
        effects[Effect.USES_THIS] = Trace(
            unit.procedure.key, HEADING, Action.PERFORMS, Effect.USES_THIS
        )
    blockers = {each: Blocked(seen.trace, seen, 0) for each, seen in facts.blockers.items()}
    return Reach(effects, blockers, dict(facts.assumptions))


def _rival_callees(unit: Unit) -> dict[Rival | None, list[str]]:
    """The callees of each candidate of the ambiguous calls."""
    callees: dict[Rival | None, list[str]] = {}
    for edge in unit.facts.calls:
        callees.setdefault(edge.rival, []).append(edge.callee)
    return callees


def _spread_effect(
    effect: EffectOrKind,
    units: Mapping[str, Unit],
    reach: Mapping[Unit, Reach],
    callers: Mapping[Unit, list[_Caller]],
    joining: Container[Unit],
) -> None:
    queues: dict[Certainty, list[tuple[Unit, Trace]]] = {level: [] for level in Certainty}
    for unit, known in reach.items():
        if trace := known.effects.get(effect):
            queues[trace.certainty].append((unit, trace))
    if not any(queues.values()):
        return
    muted_as = effect_of(effect)
    needs_this, rival_callees = effect is Effect.USES_THIS, cache(_rival_callees)

    def all_candidates_have_it(unit: Unit, rival: Rival) -> bool:
        group, _, count = rival
        callees = rival_callees(unit)
        candidates = (callees.get(Rival(group, number, count), ()) for number in range(count))
        return all(any(effect in reach[units[key]].effects for key in keys) for keys in candidates)

    for callee, trace in chain.from_iterable(queues.values()):
        if reach[callee].effects[effect] is not trace:
            continue  # A surer one has taken its place.
        for unit, edge, at in callers[callee]:
            effects = reach[unit].effects
            held = effects.get(effect)
            if (held and held.certainty <= trace.certainty) or muted_as in edge.muted:
                continue
            picks = edge.callee in unit.facts.picking_calls
            certainty = trace.certainty.through(joins=unit in joining, picks=picks)
            if held and held.certainty <= certainty:
                continue
            if needs_this and (not edge.on_this or unit.procedure.role is Role.CONSTRUCTOR):
                continue
            if edge.rival and not all_candidates_have_it(unit, edge.rival):
                continue
            effects[effect] = trace.called_from(unit.procedure, at, certainty)
            queues[certainty].append((unit, effects[effect]))


def _doubt_rivals(
    units: Mapping[str, Unit], reach: Mapping[Unit, Reach], forbidden: frozenset[EffectOrKind]
) -> None:
    """An effect that only some candidates have is not traced, but nor is it ruled out."""
    for unit, known in reach.items():
        for edge, at in unit.facts.calls.items():
            if not edge.rival:
                continue
            theirs = reach[units[edge.callee]].effects
            for effect in EFFECTS_AND_KINDS.values():
                if effect not in theirs:
                    continue
                # A kind matters by itself only where its effect is not forbidden outright.
                whole = effect_of(effect)
                deciding = whole if whole in forbidden else effect
                is_lost = deciding not in known.effects and whole not in edge.muted
                if (
                    is_lost
                    and effect in forbidden
                    and (edge.on_this or effect is not Effect.USES_THIS)
                ):
                    trace = theirs[effect].called_from(unit.procedure, at)
                    known.blockers.setdefault(AMBIGUITY, Blocked(trace, Sighting(trace), 0))


def _passed_on(blockers: Iterable[Blocker]) -> Iterator[Blocker]:
    """The blockers that a caller could keep: see `_MOST_BLOCKERS`."""
    causes = set()
    for number, blocker in enumerate(blockers):
        if number < _MOST_BLOCKERS or blocker.cause not in causes:
            causes.add(blocker.cause)
            yield blocker


def _spread_blockers(reach: Mapping[Unit, Reach], callers: Mapping[Unit, list[_Caller]]) -> None:
    queue = [(unit, each) for unit, known in reach.items() for each in _passed_on(known.blockers)]
    causes = {unit: {each.cause for each in known.blockers} for unit, known in reach.items()}
    for callee, blocker in queue:
        blocked = reach[callee].blockers[blocker]
        trace, sighting, depth = blocked.trace, blocked.sighting, blocked.depth
        depth += callee.procedure.role not in (Role.LIBRARY, Role.STUB, Role.LAMBDA)
        for unit, _, at in callers[callee]:
            blockers = reach[unit].blockers
            is_full = len(blockers) >= _MOST_BLOCKERS and blocker.cause in causes[unit]
            if not is_full and blocker not in blockers:
                blockers[blocker] = Blocked(trace.called_from(unit.procedure, at), sighting, depth)
                causes[unit].add(blocker.cause)
                queue.append((unit, blocker))


def _spread_assumption(
    assumption: Assumption, reach: Mapping[Unit, Reach], callers: Mapping[Unit, list[_Caller]]
) -> None:
    queue = [unit for unit, known in reach.items() if assumption in known.assumptions]
    for callee in queue:
        for unit, _, _ in callers[callee]:
            if assumption not in reach[unit].assumptions:
                reach[unit].assumptions[assumption] = None
                queue.append(unit)
