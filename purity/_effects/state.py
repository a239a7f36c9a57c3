"""Which fields are state: the statics that change, and the would-be caches that are no caches.

Both are questions about the whole program, so they are asked once the summaries are known.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import partial

from purity._effects.exposure import (
    Mutability,
    has_library_mutator,
    lent_to_unseen_code,
    open_to_change,
)
from purity._effects.facts import HEADING, Action, Facts, Trace
from purity._effects.flow import Fate, Flow, InField
from purity._effects.linker import Linker
from purity._effects.units import Unit
from purity._ir import instructions as ir
from purity._ir.program import Role, id_of, owner_of
from purity._vocabulary import Effect

_INITIALISERS = (Role.CONSTRUCTOR, Role.TYPE_INITIALIZER)
_UNSTABLE = frozenset((Effect.NONDETERMINISTIC, Effect.READS_CULTURE, Effect.READS_STATIC))


def private_caches(linker: Linker) -> dict[str, str]:
    """The fields that one member fills as a cache and no other reveals, each with that member."""
    procedures = linker.scanned
    fillers: dict[str, set[str]] = defaultdict(set)
    readers: dict[str, set[str]] = defaultdict(set)
    callers: dict[str, set[str]] = defaultdict(set)
    for procedure in procedures.values():
        is_reader = procedure.role not in _INITIALISERS
        for each in procedure.instructions:
            if type(each) is ir.Call:
                callers[each.callee].add(procedure.member)
            if type(each) is ir.Call or type(each) is ir.Store:
                if each.cache:
                    fillers[each.cache].add(procedure.member)
            elif type(each) is ir.Load or type(each) is ir.Address:
                if is_reader:
                    readers[each.field].add(procedure.member)
            elif type(each) is ir.Static and is_reader and each.is_read:
                readers[each.field].add(procedure.member)

    def serves(reader: str, filler: str, field: str) -> bool:
        """A reader may have the filler run first, and the filler's own helper may look keys up."""
        procedure = procedures[reader]
        is_helper = not procedure.is_exposed and callers.get(reader) == {filler}
        is_prepared = reader == filler or filler in procedure.prepared_by
        return is_prepared or (is_helper and field in procedure.looks_up)

    # A `void` method whose stores nobody reads back is just setting a flag.
    useful = {
        key for field, keys in fillers.items() if readers.get(field, keys) - keys for key in keys
    }
    return {
        field: filler
        for field, (filler, *others) in fillers.items()
        if not (others or linker.doubts.may_touch(field))
        and (filler in useful or not procedures[filler].returns_nothing)
        and all(serves(each, filler, field) for each in readers.get(field, ()))
    }


class Statics:
    """Those that can change after their type is initialised."""

    def __init__(self, units: Mapping[str, Unit], linker: Linker, caches: Container[str]) -> None:
        self._units, self._linker = units, linker
        read = {field for unit in units.values() for field in unit.facts.statics_read}
        running = _reached_after_initialisation(units)
        self.changing = {key for key, field in linker.fields.items() if field.is_open}
        """Without those that only outsiders' calls of scanned members can change."""
        self.changing.update(filter(linker.may_change, read))
        for unit in running:
            self.changing.update(unit.facts.statics_written, unit.facts.statics_doubted)
        self._others = sorted(field for field in read - self.changing if field in linker.fields)
        self._flow = Flow(linker.program, with_parts=True, caches=caches)
        self.changing |= _changed_unseen(self._others, self._flow, linker)
        self.changing |= self._changed_through_aliases({unit.procedure.key for unit in running})

    def _changed_through_aliases(self, running: Container[str]) -> set[str]:
        """A change through the static itself has been traced, and more precisely."""
        flow = self._flow
        changes = (place for place in flow.fates[Fate.CHANGED] if place.procedure in running)
        aliases = [place for place in flow.leading_to(changes) if type(place) is InField]
        sources = flow.leading_to(flow.before(aliases))
        return {place.field for place in sources if type(place) is InField} & {*self._others}

    def mutable(self) -> set[str]:
        is_mutable = Mutability(self._units, self._linker).of
        return self.changing | open_to_change(self._others, self._flow, is_mutable, self._linker)


def _changed_unseen(fields: Sequence[str], flow: Flow, linker: Linker) -> set[str]:
    """Those that outsiders or unseen code can assign, or change by a library's members."""
    assignable = {field for field in fields if not linker.fields[field].is_readonly}
    return {
        *(field for field in assignable if linker.fields[field].is_open),
        *filter(linker.doubts.may_touch, assignable),
        *lent_to_unseen_code(assignable, linker),
        *open_to_change(fields, flow, partial(has_library_mutator, linker=linker), linker),
    }


def foreign_change(initializer: Unit, units: Mapping[str, Unit], linker: Linker) -> Trace | None:
    """Where a type's initialiser changes another type's static, having stored it in a field."""
    reached = _closure(
        [initializer], lambda unit: (units[edge.callee] for edge in unit.facts.calls)
    )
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
    return _closure(entries, lambda unit: (units[edge.callee] for edge in unit.facts.calls))


def _closure(starts: Iterable[Unit], following: Callable[[Unit], Iterable[Unit]]) -> set[Unit]:
    pending = list(starts)
    seen = set(pending)
    while pending:
        found = set(following(pending.pop())) - seen
        seen |= found
        pending += found
    return seen


def false_caches(
    caches: Mapping[str, str], statics: set[str], units: Mapping[str, Unit], linker: Linker
) -> set[str]:
    """The would-be caches whose value depends on when they are filled, or whose store is shared."""
    if not caches:
        return set()
    mutable, shared = {*statics, *filter(linker.doubts.may_touch, linker.fields)}, set[str]()
    for unit in units.values():
        facts, procedure = unit.facts, unit.procedure
        mutable.update(facts.fields_assigned, facts.fields_written_through)
        if procedure.role is Role.CONSTRUCTOR:
            shared.update(facts.fields_shared)
            if procedure.is_exposed:
                mutable.update(each for each in facts.fields_shared if _is_collection(each, linker))
    mutable |= _inputs_open_to_change(caches, units, linker)
    mutable = {each for each in mutable if each in linker.fields and each not in caches}

    def is_unstable(unit: Unit) -> bool:
        # A hash code differs between processes only.
        is_hash = unit.procedure.role is Role.LIBRARY and "HashCode" in unit.procedure.key
        varies = not (is_hash or _UNSTABLE.isdisjoint(unit.facts.effects))
        return varies or not statics.isdisjoint(unit.facts.statics_read)

    varying = _with_callers(
        units,
        is_unstable,
        lambda facts: (each.callee for each in facts.calls if ir.INSTABILITY not in each.muted),
    ) | _with_callers(
        units,
        lambda unit: not mutable.isdisjoint(unit.facts.fields_read),
        lambda facts: facts.sharing_calls,
    )
    return {
        field
        for field, member in caches.items()
        if units[member] in varying or (field in shared and linker.fields[field].is_readonly)
    }


def _inputs_open_to_change(
    caches: Mapping[str, str], units: Mapping[str, Unit], linker: Linker
) -> set[str]:
    """The fields that caches are computed from, and that outsiders or unseen code can change."""
    fillers = (units[member] for member in caches.values())
    computing = _closure(fillers, lambda unit: map(units.__getitem__, unit.facts.sharing_calls))
    read = {field for unit in computing for field in unit.facts.fields_read}
    inputs = sorted(field for field in read if field in linker.fields and field not in caches)
    return _changed_unseen(inputs, Flow(linker.program, with_parts=True), linker)


def _is_collection(field: str, linker: Linker) -> bool:
    """Whether whoever supplied the field's value can still add to it."""
    name = id_of(linker.fields[field].type) if field in linker.fields else ""
    is_generic = name.startswith("System.Collections.Generic.") and "Comparer" not in name
    return name == "System.Array" or (is_generic and "ReadOnly" not in name)


def _with_callers(
    units: Mapping[str, Unit],
    has: Callable[[Unit], bool],
    callees: Callable[[Facts], Iterable[str]],
) -> set[Unit]:
    """The units that have some property, and those that reach one by calls of some kind."""
    callers: dict[Unit, list[Unit]] = {}
    for unit in units.values():
        for key in callees(unit.facts):
            callers.setdefault(units[key], []).append(unit)
    return _closure(filter(has, units.values()), lambda unit: callers.get(unit, ()))
