"""Which fields are state: the statics that change, and the would-be caches that are no caches.

Both are questions about the whole program, so they are asked once the summaries are known.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from purity._effects.facts import Facts
from purity._effects.linker import Linker
from purity._effects.units import Unit
from purity._ir import instructions as ir
from purity._ir.program import Role, id_of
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


def mutable_statics(units: Mapping[str, Unit], linker: Linker) -> set[str]:
    """Those that outsiders can assign, or that anything changes after its type is initialised."""
    mutable = {key for key, field in linker.fields.items() if field.is_open}
    read = {field for unit in units.values() for field in unit.facts.statics_read}
    mutable.update(filter(linker.may_change, read))
    running = _reached_after_initialisation(units)
    changed: set[str] = set()
    for unit in running:
        mutable.update(unit.facts.statics_written, unit.facts.statics_doubted)
        changed.update(unit.facts.fields_written_through)
    kept = (pair for unit in units.values() for pair in unit.facts.statics_kept)
    mutable.update(
        static for static, holder in kept if holder in changed and holder in linker.fields
    )
    return mutable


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
