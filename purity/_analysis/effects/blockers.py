"""Spreads blockers to callers. Each keeps its own, the nearest few, and one of each other cause."""

from collections.abc import Iterable, Mapping, MutableMapping, Sequence
from typing import Final, TypeAlias

from msgspec import Struct

from purity._analysis.ir.program import Role
from purity._analysis.solver.facts import Sighting, Trace
from purity._analysis.solver.units import Unit
from purity._base.vocabulary import Blocker

_MOST_BLOCKERS: Final = 8
_UNCOUNTED: Final = (Role.LIBRARY, Role.STUB, Role.LAMBDA)


class Blocked(Struct, frozen=True, gc=False):
    trace: Trace
    sighting: Sighting
    depth: int
    """How many scanned members lie between the procedure and the sighting."""


Blockers: TypeAlias = dict[Blocker, Blocked]


def inherit_blockers(
    unit: Unit, own: Blockers, units: Mapping[str, Unit], known: Mapping[str, Blockers]
) -> Blockers:
    """Adds to a unit's own blockers from those of its callees that are `known` to have any."""
    calls = [(edge.callee, at) for edge, at in unit.facts.calls.items() if edge.callee in known]
    if not calls:
        return own
    calls.sort(key=lambda call: next(iter(known[call[0]].values())).trace.length)
    offers = [
        (blocker, blocked, callee, at)
        for callee, at in calls[:_MOST_BLOCKERS]
        for blocker, blocked in known[callee].items()
    ]
    offers.sort(key=lambda offer: offer[1].trace.length)
    causes = {offer[0].cause for offer in offers}
    for callee, at in calls[_MOST_BLOCKERS:]:
        for blocker, blocked in known[callee].items():
            if blocker.cause not in causes:
                causes.add(blocker.cause)
                offers.append((blocker, blocked, callee, at))
    causes = {blocker.cause for blocker in own}
    for blocker, blocked, callee, at in offers:
        if (len(own) < _MOST_BLOCKERS or blocker.cause not in causes) and blocker not in own:
            own[blocker] = _passed(blocked, units[callee], unit, at)
            causes.add(blocker.cause)
    return own


def circulate_blockers(members: Sequence[Unit], known: MutableMapping[str, Blockers]) -> None:
    """Spreads them, breadth first, among units that call one another."""
    callers: dict[str, list[tuple[Unit, int]]] = {unit.procedure.key: [] for unit in members}
    for unit in members:
        for edge, at in unit.facts.calls.items():
            if edge.callee in callers:
                callers[edge.callee].append((unit, at))
    causes = {key: {blocker.cause for blocker in known.get(key, ())} for key in callers}
    queue = [(unit, blocker) for unit in members for blocker in _first_few(unit, known)]
    for callee, blocker in queue:
        blocked, cause = known[callee.procedure.key][blocker], blocker.cause
        for unit, at in callers[callee.procedure.key]:
            key = unit.procedure.key
            held = known.get(key, ())
            if (len(held) < _MOST_BLOCKERS or cause not in causes[key]) and blocker not in held:
                known.setdefault(key, {})[blocker] = _passed(blocked, callee, unit, at)
                causes[key].add(cause)
                queue.append((unit, blocker))


def _first_few(unit: Unit, known: Mapping[str, Blockers]) -> Iterable[Blocker]:
    """The blockers that a caller could keep."""
    causes = set()
    for number, blocker in enumerate(known.get(unit.procedure.key, ())):
        if number < _MOST_BLOCKERS or blocker.cause not in causes:
            causes.add(blocker.cause)
            yield blocker


def _passed(blocked: Blocked, callee: Unit, caller: Unit, at: int) -> Blocked:
    depth = blocked.depth + (callee.procedure.role not in _UNCOUNTED)
    return Blocked(blocked.trace.called_from(caller.procedure, at), blocked.sighting, depth)
