"""A type's initialiser may write, and read back, that type's own statics. It may write no other."""

from collections.abc import Mapping

from msgspec.structs import replace

from purity._analysis.effects.propagation import Reach
from purity._analysis.ir.program import Procedure, owner_of
from purity._analysis.linking.flow import Fate, Flow, InField
from purity._analysis.linking.ledger import Ledger
from purity._analysis.linking.linker import Linker, base_key
from purity._analysis.linking.program import Program
from purity._analysis.linking.uses import Uses
from purity._analysis.solver.facts import HEADING, Action, Trace
from purity._analysis.solver.units import Unit
from purity._base.graphs import reachable
from purity._base.vocabulary import Effect


def foreign_write(initialiser: Unit, reach: Reach, linker: Linker) -> Trace | None:
    owner, units, changes_own = initialiser.procedure.owner, reach.units, False
    called_at: dict[Unit, tuple[Unit, int] | None] = {initialiser: None}
    writers = [initialiser]
    for unit in writers:
        for field, trace in unit.facts.statics_written.items():
            if owner_of(field) != owner:
                caller = unit
                while call := called_at[caller]:
                    caller, at = call
                    trace = trace.called_from(caller.procedure, at)
                return trace
            changes_own |= field in unit.facts.fields_written_through
        for edge, at in unit.facts.calls.items():
            callee = units[edge.callee]
            if callee not in called_at and reach.has(edge.callee, Effect.WRITES_STATIC):
                called_at[callee] = unit, at
                writers.append(callee)
    return _write_through_alias(initialiser, units, linker) if changes_own else None


def _write_through_alias(
    initialiser: Unit, units: Mapping[str, Unit], linker: Linker
) -> Trace | None:
    """Where it changes another type's static, having stored that in a field of its own."""
    key, owner = initialiser.procedure.key, initialiser.procedure.owner
    reached = reachable([key], lambda caller: (edge.callee for edge in units[caller].facts.calls))
    read = {field for callee in reached for field in units[callee].facts.statics_read}
    foreign = [
        InField(field) for field in sorted(read & linker.fields.keys()) if owner_of(field) != owner
    ]
    if not foreign:
        return None
    flow = Flow(_part_of(linker, [*map(base_key, reached)]), with_parts=True)
    flow.follow(foreign)
    changed = (
        place for place in flow.leading_to(flow.fates[Fate.CHANGED]) if type(place) is InField
    )
    sources = flow.leading_to(place for place in changed if owner_of(place.field) == owner)
    field = next((place.field for place in foreign if place in sources), None)
    return Trace(key, HEADING, Action.WRITES, field) if field else None


def _part_of(linker: Linker, keys: list[str]) -> Program:
    """The program in which the other scanned procedures do nothing."""

    def outside(key: str) -> Procedure:
        idle = linker.scanned.get(key)
        return replace(idle, instructions=()) if idle else linker.libraries.procedure(key)

    code = Ledger({key: linker.scanned[key] for key in keys if key in linker.scanned})
    return Program(Uses(code), linker.fields, linker.hierarchy, outside)
