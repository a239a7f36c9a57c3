"""Which statics can change: a question about the whole program, asked once it is solved."""

from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping

from purity._analysis.effects.exposure import (
    Mutability,
    changed_unseen,
    open_to_casts,
    open_to_change,
)
from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Role, owner_of
from purity._analysis.linking.flow import Fate, Flow, InField
from purity._analysis.linking.linker import Linker
from purity._analysis.solver.facts import HEADING, UNNAMED, Action, Trace
from purity._analysis.solver.units import Unit


class Statics:
    """The static fields that can change after their type is initialised."""

    def __init__(self, units: Mapping[str, Unit], linker: Linker, caches: Container[str]) -> None:
        self._units, self._linker = units, linker
        read = {field for unit in units.values() for field in unit.facts.statics_read}
        running = _reached_after_initialisation(units)
        self.changing = {key for key, field in linker.fields.items() if field.is_open}
        """The statics that change, less those that only outsiders' calls of scanned members do."""
        self.changing.update(filter(linker.may_change, read))
        for unit in running:
            self.changing.update(unit.facts.statics_written, unit.facts.statics_doubted)
        self._others = sorted(field for field in read - self.changing if field in linker.fields)
        self._flow = Flow(linker.program, with_parts=True, caches=caches)
        self.changing |= changed_unseen(self._others, self._flow, linker)
        self.changing |= self._changed_through_aliases({unit.procedure.key for unit in running})
        self.changing |= self._changed_untraced(running)

    def _changed_untraced(self, running: Collection[Unit]) -> set[str]:
        """Where a summary has lost track of what is written, the coarser flow stands in for it."""
        unfinished = [unit for unit in running if unit.is_unfinished]
        vague = closure(unfinished, lambda unit: unit.callers) | {
            unit
            for unit in running
            if UNNAMED in unit.facts.statics_written or UNNAMED in unit.facts.statics_doubted
        }
        keys = {unit.procedure.key for unit in vague}
        changes = [place for place in self._flow.fates[Fate.CHANGED] if place.procedure in keys]
        sources = self._flow.leading_to(changes) if changes else ()
        changed = {place.field for place in sources if type(place) is InField}
        return changed.union(*map(stored_by, unfinished)) & {*self._others}

    def _changed_through_aliases(self, running: Container[str]) -> set[str]:
        """A change through the static itself has been traced, and more precisely."""
        flow = self._flow
        changes = (place for place in flow.fates[Fate.CHANGED] if place.procedure in running)
        aliases = [place for place in flow.leading_to(changes) if type(place) is InField]
        sources = flow.leading_to(flow.before(aliases))
        return {place.field for place in sources if type(place) is InField} & {*self._others}

    def mutable(self) -> set[str]:
        is_mutable = Mutability(self._units, self._linker).of
        return (
            self.changing
            | open_to_change(self._others, self._flow, is_mutable, self._linker)
            | open_to_casts(self._others, is_mutable, self._linker)
        )


def stored_by(unit: Unit) -> Iterator[str]:
    """The fields that its instructions assign or take the address of, in whatever object."""
    instructions = unit.procedure.instructions
    return (step.field for step in instructions if isinstance(step, ir.Store | ir.Address))


def types_with_aliases(units: Mapping[str, Unit], linker: Linker) -> set[str]:
    """The types with a field that gets an object from some static, and changes it.

    Only their initialisers can have a `foreign_change`, which costs a flow of its own to find.
    """
    read = {field for unit in units.values() for field in unit.facts.statics_read}
    flow = Flow(linker.program, with_parts=True)
    flow.follow(InField(field) for field in sorted(read) if field in linker.fields)
    changed = flow.leading_to(flow.fates[Fate.CHANGED])
    return {
        owner_of(place.field)
        for place in changed
        if type(place) is InField and flow.before([place])
    }


def foreign_change(initializer: Unit, units: Mapping[str, Unit], linker: Linker) -> Trace | None:
    """Where a type's initialiser changes another type's static, having stored it in a field."""
    reached = closure([initializer], lambda unit: (units[edge.callee] for edge in unit.facts.calls))
    keys, owner = {unit.procedure.key for unit in reached}, initializer.procedure.owner

    read = {field for unit in reached for field in unit.facts.statics_read}
    foreign = [
        InField(key) for key in sorted(read) if key in linker.fields and owner_of(key) != owner
    ]
    flow = Flow(linker.program, with_parts=True, within=keys)
    flow.follow(foreign)
    changed = (
        place for place in flow.leading_to(flow.fates[Fate.CHANGED]) if type(place) is InField
    )
    sources = {*flow.leading_to(place for place in changed if owner_of(place.field) == owner)}
    field = next((place.field for place in foreign if place in sources), None)
    return Trace(initializer.procedure.key, HEADING, Action.WRITES, field) if field else None


def _reached_after_initialisation(units: Mapping[str, Unit]) -> set[Unit]:
    def is_entry(unit: Unit) -> bool:
        procedure = unit.procedure
        if procedure.role in (Role.TYPE_INITIALIZER, Role.LIBRARY, Role.STUB):
            return False
        is_called = any(caller is not unit for caller in unit.callers)
        return not is_called or (procedure.is_exposed and procedure.role is not Role.LAMBDA)

    entries = filter(is_entry, units.values())
    return closure(entries, lambda unit: (units[edge.callee] for edge in unit.facts.calls))


def closure(starts: Iterable[Unit], following: Callable[[Unit], Iterable[Unit]]) -> set[Unit]:
    pending = list(starts)
    seen = set(pending)
    while pending:
        found = set(following(pending.pop())) - seen
        seen |= found
        pending += found
    return seen
