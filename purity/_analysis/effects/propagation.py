"""Spreads each procedure's facts to its callers, a component at a time and callees first."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Final

from purity._analysis.effects.blockers import (
    Blocked,
    Blockers,
    circulate_blockers,
    inherit_blockers,
)
from purity._analysis.effects.passing import BITS, Mask, mask_of, own_mask, passed_on, unmuted
from purity._analysis.effects.tracing import Tracer
from purity._analysis.ir.program import Role
from purity._analysis.solver.facts import Sighting
from purity._analysis.solver.frame import AMBIGUITY
from purity._analysis.solver.units import Component, Unit
from purity._base.vocabulary import EFFECTS_AND_KINDS, Effect, EffectOrKind, effect_of

_TYPE_INITIALIZER: Final = Role.TYPE_INITIALIZER
_TRANSPARENT: Final = (Role.STUB, Role.LAMBDA)
"""What these call counts as called by their callers."""


class Reach:
    """What each procedure does, itself or through anything that it calls."""

    def __init__(
        self,
        units: Mapping[str, Unit],
        mutable_statics: frozenset[str],
        forbidden: frozenset[EffectOrKind],
        earlier: "Reach | None" = None,
    ) -> None:
        """It starts with what an earlier one knew, which `spread` must then correct."""
        self.units: Final = units
        self.masks: Final[dict[str, Mask]] = {**earlier.masks} if earlier else {}
        self.blockers: Final[dict[str, Blockers]] = {**earlier.blockers} if earlier else {}
        """Only of the units that have any."""
        self.trace: Final = Tracer(units, self.masks, mutable_statics).trace
        self._deep: set[str] = {*earlier._deep} if earlier else set()
        """The units whose behaviour rests on more of their callees than masks and blockers."""
        self._mutable_statics, self._forbidden = mutable_statics, forbidden
        self._forbidden_mask = mask_of(forbidden)
        for key in self.masks.keys() - units.keys():
            del self.masks[key]
            self.blockers.pop(key, None)
            self._deep.discard(key)

    def has(self, key: str, word: EffectOrKind) -> bool:
        return bool(self.masks[key] & BITS[word])

    def spread(self, components: Iterable[Component], stale: set[str]) -> set[str]:
        """Works out the stale units, and the callers of those that change. Gives all of these."""
        above = set[str]()  # The stale units, and all that call them however indirectly.
        changed, visited = set[str](), set[str]()
        for component in components:
            members = component.members
            is_stale = not stale.isdisjoint(members)
            if not is_stale and above.isdisjoint(component.needs):
                continue
            above.update(members)
            if (
                not is_stale
                and changed.isdisjoint(component.needs)
                and self._deep.isdisjoint(members)
            ):
                continue
            before = [(self.masks.get(key), self.blockers.pop(key, None)) for key in members]
            self._spread_into([self.units[key] for key in members])
            visited.update(members)
            for key, (mask, blockers) in zip(members, before, strict=True):
                is_alike = mask == self.masks[key] and _are_alike(blockers, self.blockers.get(key))
                if not is_alike or self.units[key].procedure.role in _TRANSPARENT:
                    changed.add(key)
        return visited

    def _spread_into(self, members: Sequence[Unit]) -> None:
        for unit in members:
            self.masks[unit.procedure.key] = own_mask(unit, self._mutable_statics)
            if unit.procedure.role is _TYPE_INITIALIZER:
                self._deep.add(unit.procedure.key)
        if len(members) == 1:
            self._gather(members[0])
        else:
            self._circulate(members)
        found = [
            inherit_blockers(unit, self._own_blockers(unit), self.units, self.blockers)
            for unit in members
        ]
        for unit, blockers in zip(members, found, strict=True):
            if blockers:
                self.blockers[unit.procedure.key] = blockers
        if len(members) > 1 and any(found):
            circulate_blockers(members, self.blockers)

    def _gather(self, unit: Unit) -> bool:
        """Says whether the unit has gained anything from its callees."""
        key = unit.procedure.key
        mask = before = self.masks[key]
        for _, passed in passed_on(unit, self.masks):
            mask |= passed
        self.masks[key] = mask
        return mask != before

    def _circulate(self, members: Sequence[Unit]) -> None:
        callers: dict[str, list[Unit]] = {unit.procedure.key: [] for unit in members}
        for unit in members:
            for edge in unit.facts.calls:
                if edge.callee in callers:
                    callers[edge.callee].append(unit)
        pending = dict.fromkeys(members)
        while pending:
            grown = [*filter(self._gather, pending)]
            pending = {caller: None for unit in grown for caller in callers[unit.procedure.key]}

    def _own_blockers(self, unit: Unit) -> Blockers:
        """An effect that only some candidates have is not traced, but nor is it ruled out."""
        sightings = unit.facts.blockers.items()
        blockers = {blocker: Blocked(seen.trace, seen, 0) for blocker, seen in sightings}
        for edge, at in unit.facts.calls.items():
            if not edge.rival or AMBIGUITY in blockers:
                continue
            lost = self.masks[edge.callee] & unmuted(edge.muted) & self._forbidden_mask
            for word in self._doubted(unit, lost) if lost else ():
                if edge.on_this or word is not Effect.USES_THIS:
                    trace = self.trace(edge.callee, word).called_from(unit.procedure, at)
                    blockers[AMBIGUITY] = Blocked(trace, Sighting(trace), 0)
                    self._deep.add(unit.procedure.key)
                    break
        return blockers

    def _doubted(self, unit: Unit, theirs: Mask) -> Iterable[EffectOrKind]:
        """A kind matters by itself only where its effect is not forbidden outright."""
        for word in EFFECTS_AND_KINDS.values():
            deciding = effect_of(word) if effect_of(word) in self._forbidden else word
            if theirs & BITS[word] and not self.has(unit.procedure.key, deciding):
                yield word


def _are_alike(first: Blockers | None, second: Blockers | None) -> bool:
    return [*(first or {}).items()] == [*(second or {}).items()]
