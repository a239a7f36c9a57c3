"""Which would-be caches are state instead: a question about the whole program."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import chain

from purity._analysis.effects.exposure import changed_unseen
from purity._analysis.effects.statics import closure, stored_by
from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Role
from purity._analysis.linking.flow import Flow, InField, InVariable
from purity._analysis.linking.linker import Linker
from purity._analysis.solver.facts import Facts
from purity._analysis.solver.units import Unit
from purity._base.vocabulary import Effect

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
        for step in procedure.instructions:
            if type(step) is ir.Call:
                callers[step.callee].add(procedure.member)
            if type(step) is ir.Call or type(step) is ir.Store:
                if step.cache:
                    fillers[step.cache].add(procedure.member)
            elif type(step) is ir.Load or type(step) is ir.Address:
                if is_reader:
                    readers[step.field].add(procedure.member)
            elif type(step) is ir.Static and is_reader and step.is_read:
                readers[step.field].add(procedure.member)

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
    loose = _loosely_keyed(linker) if fillers else set()
    return {
        field: filler
        for field, (filler, *others) in fillers.items()
        if not (others or field in loose or linker.doubts.may_touch(field))
        and (filler in useful or not procedures[filler].returns_nothing)
        and all(serves(reader, filler, field) for reader in readers.get(field, ()))
    }


def _loosely_keyed(linker: Linker) -> set[str]:
    """The fields with a table that may answer one key with the value computed for another."""
    sites = chain.from_iterable(linker.program.uses.index.calls.values())
    makers = [(caller, call) for caller, call in sites if call.is_loose]
    tables = [
        InVariable(caller.key, call.arguments[0] if ".#ctor" in call.callee else call.target)
        for caller, call in makers
    ]
    # A scanned class that gives its base class the comparer is such a table wherever it is made.
    classes = {
        subtype
        for caller, call in makers
        if call.on_this and ".#ctor" in call.callee
        for subtype in (caller.owner, *linker.hierarchy.scanned_subtypes(caller.owner))
    }
    tables += [
        InVariable(key, made.target)
        for key, procedure in (linker.scanned.items() if classes else ())
        for made in procedure.instructions
        if type(made) is ir.New and made.type in classes
    ]
    flow = Flow(linker.program, with_parts=False)
    flow.follow(tables)
    fields = (place for place in flow.successors if type(place) is InField)
    return {place.field for place in fields if not place.is_inside}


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
        if unit.is_unfinished:
            mutable.update(stored_by(unit))
        if procedure.role is Role.CONSTRUCTOR:
            shared.update(facts.fields_shared)
            if procedure.is_exposed:
                outlines = filter(None, map(linker.fields.get, facts.fields_shared))
                mutable.update(field.key for field in outlines if field.is_collection)
    mutable |= _inputs_open_to_change(caches, units, linker)
    mutable = {field for field in mutable if field in linker.fields and field not in caches}

    def is_unstable(unit: Unit) -> bool:
        varies = not (unit.procedure.is_hash or _UNSTABLE.isdisjoint(unit.facts.effects))
        return varies or not statics.isdisjoint(unit.facts.statics_read)

    varying = _with_callers(
        units,
        is_unstable,
        lambda facts: (edge.callee for edge in facts.calls if ir.INSTABILITY not in edge.muted),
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
    computing = closure(fillers, lambda unit: map(units.__getitem__, unit.facts.sharing_calls))
    read = {field for unit in computing for field in unit.facts.fields_read}
    inputs = sorted(field for field in read if field in linker.fields and field not in caches)
    return changed_unseen(inputs, Flow(linker.program, with_parts=True), linker)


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
    return closure(filter(has, units.values()), lambda unit: callers.get(unit, ()))
