"""Decides which caches are false and which statics can change, once the program is solved.

Solving has left both questions open, so no answer here makes it start again.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from purity._analysis.effects.caches import Caches
from purity._analysis.effects.census import Census
from purity._analysis.effects.exposure import Exposure
from purity._analysis.effects.statics import Statics
from purity._analysis.ir.program import Procedure
from purity._analysis.linking.ledger import Ledger
from purity._analysis.linking.linker import Linker
from purity._analysis.solver.facts import Facts
from purity._analysis.solver.summary import Change
from purity._analysis.solver.units import Unit
from purity._base.vocabulary import Effect


class Conclusions(NamedTuple):
    refuted: frozenset[str]
    mutable_statics: frozenset[str]
    changed_statics: frozenset[str]
    """Those that scanned code changes. The other mutable ones are only open to change."""
    code: Ledger[Procedure]
    """With `units`, all that they rest on, beyond the types and the linker's overview."""
    units: Ledger[Unit]

    def carried_over(
        self,
        scanned: Mapping[str, Procedure],
        edited: Collection[str],
        units: Mapping[str, Unit],
        changed: Collection[str],
    ) -> "Conclusions | None":
        """The same for a program in which some procedures and units differ, if that is right."""
        if self.code.is_affected_by(edited, scanned) or self.units.is_affected_by(changed, units):
            return None
        return self._replace(code=self.code.over(scanned), units=self.units.over(units))

    def applied_to(self, unit: Unit) -> Unit:
        """The unit, with each fill of a would-be cache made either a true fill or a mutation."""
        if not unit.facts.fills:
            return unit
        summary = replace(unit.summary, writes={}, blurred=None)
        for (node, change), trace in unit.summary.writes.items():
            if type(change) is not Change:
                made = Change.MUTATE if change in self.refuted else Change.FILL_CACHE
                summary.add_write(node, made, trace)
            else:
                summary.add_write(node, change, trace)
        facts = replace(unit.facts, fills={})
        for cache, otherwise in unit.facts.fills.items():
            facts = facts.joined(otherwise if cache in self.refuted else _as_fill(otherwise))
        return replace(unit, summary=summary, facts=facts)


def conclude(linker: Linker, units: Mapping[str, Unit]) -> Conclusions:
    """Every cache is first taken on trust. Each that proves false may in turn refute others."""
    code, census, fillers = Ledger(linker.scanned), Census(units), linker.overview.caches
    exposure = Exposure(linker.program(code), fillers, linker.libraries.has_mutator)
    statics, caches = Statics(census, exposure, linker), Caches(fillers, census, exposure)
    found = statics.mutable()
    while caches.refute(found):
        earlier, found = found, statics.mutable()
        if found == earlier:
            break
    mutable = frozenset(found.changing | found.exposed)
    changed = frozenset(found.changed)
    return Conclusions(frozenset(census.refuted), mutable, changed, code, census.ledger)


def _as_fill(otherwise: Facts) -> Facts:
    """What would have been a write to a static is the filling of a true cache."""
    doubted = (sighting.trace for sighting in otherwise.blockers.values())
    trace = next(iter((*otherwise.statics_written.values(), *doubted)), None)
    return Facts(effects={Effect.FILLS_CACHE: trace} if trace else {})
