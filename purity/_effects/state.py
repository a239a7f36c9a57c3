"""Which fields are state: the statics that change, and the would-be caches that are no caches.

Both are questions about the whole program, so they are asked once the summaries are known.
"""

from collections.abc import Iterable, Iterator, Mapping

from purity._effects.linker import Linker
from purity._effects.solver import Unit
from purity._ir import instructions as ir
from purity._ir.program import Procedure, Role
from purity._vocabulary import Effect

_INITIALISERS = (Role.CONSTRUCTOR, Role.TYPE_INITIALIZER)
_UNSTABLE = (Effect.NONDETERMINISTIC, Effect.READS_CULTURE, Effect.READS_STATIC)


def private_caches(procedures: Iterable[Procedure]) -> dict[str, str]:
    """The fields that one member fills as a cache and no other reads, each with that member."""
    fillers: dict[str, set[str]] = {}
    readers: dict[str, set[str]] = {}
    for procedure in procedures:
        for each in procedure.instructions:
            if isinstance(each, ir.Store | ir.Call) and each.cache:
                fillers.setdefault(each.cache, set()).add(procedure.member)
            is_read = isinstance(each, ir.Load | ir.Address) or (
                isinstance(each, ir.Static) and each.is_read
            )
            if is_read and procedure.role not in _INITIALISERS:
                readers.setdefault(each.field, set()).add(procedure.member)  # type: ignore[union-attr]
    return {
        field: next(iter(members))
        for field, members in fillers.items()
        if len(members | readers.get(field, set())) == 1
    }


def mutable_statics(units: Mapping[str, Unit], linker: Linker) -> set[str]:
    """Those that outsiders can assign, or that anything changes after its type is initialised."""
    mutable = {key for key, field in linker.fields.items() if field.is_open}
    running = _reached_after_initialisation(units)
    for unit in running:
        mutable.update(unit.facts.statics_written)
    return mutable


def _reached_after_initialisation(units: Mapping[str, Unit]) -> list[Unit]:
    def is_entry(unit: Unit) -> bool:
        procedure = unit.procedure
        if procedure.role in (Role.TYPE_INITIALIZER, Role.LIBRARY, Role.STUB):
            return False
        is_called = any(caller is not unit for caller in unit.callers)
        return not is_called or (procedure.is_exposed and procedure.role is not Role.LAMBDA)

    return list(_closure(units, filter(is_entry, units.values()), sharing_only=False))


def _closure(
    units: Mapping[str, Unit], starts: Iterable[Unit], *, sharing_only: bool
) -> Iterator[Unit]:
    reached = list(starts)
    seen = set(reached)
    for unit in reached:
        yield unit
        facts = unit.facts
        for key in facts.sharing_calls if sharing_only else [edge.callee for edge in facts.calls]:
            if units[key] not in seen:
                seen.add(units[key])
                reached.append(units[key])


def false_caches(caches: Mapping[str, str], units: Mapping[str, Unit], linker: Linker) -> set[str]:
    """The would-be caches whose value depends on when they are filled, or whose store is shared."""
    if not caches:
        return set()
    statics = mutable_statics(units, linker)
    mutable, shared = set(statics), set()
    for unit in units.values():
        mutable |= unit.facts.fields_assigned | unit.facts.fields_written_through
        if unit.procedure.role is Role.CONSTRUCTOR:
            shared |= unit.facts.fields_shared
    mutable = {each for each in mutable if each in linker.fields}
    unstable = _unstable_units(units, statics)

    def is_false(field: str, filler: Unit) -> bool:
        if filler in unstable or (field in shared and linker.fields[field].is_readonly):
            return True
        inputs = _closure(units, [filler], sharing_only=True)
        return any(
            each != field and caches.get(each) != unit.procedure.member
            for unit in inputs
            for each in unit.facts.fields_read & mutable
        )

    return {field for field, member in caches.items() if is_false(field, units[member])}


def _unstable_units(units: Mapping[str, Unit], mutable_statics: set[str]) -> set[Unit]:
    """Those whose result may differ between two calls in one process. A hash code does not."""
    unstable = [
        unit
        for unit in units.values()
        if not mutable_statics.isdisjoint(unit.facts.statics_read)
        or (
            any(each in unit.facts.effects for each in _UNSTABLE)
            and "HashCode" not in unit.procedure.key
        )
    ]
    seen = set(unstable)
    for unit in unstable:
        callers = [caller for caller in unit.callers if caller not in seen]
        seen.update(callers)
        unstable += callers
    return seen
