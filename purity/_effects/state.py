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
_UNSTABLE = frozenset((Effect.NONDETERMINISTIC, Effect.READS_CULTURE, Effect.READS_STATIC))


def private_caches(procedures: Mapping[str, Procedure]) -> dict[str, str]:
    """The fields that one member fills as a cache and no other reveals, each with that member."""
    fillers: dict[str, set[str]] = {}
    readers: dict[str, set[str]] = {}
    callers: dict[str, set[str]] = {}
    for procedure in procedures.values():
        for each in procedure.instructions:
            if isinstance(each, ir.Store | ir.Call) and each.cache:
                fillers.setdefault(each.cache, set()).add(procedure.member)
            if isinstance(each, ir.Call):
                callers.setdefault(each.callee, set()).add(procedure.member)
            elif (field := _field_read_by(each)) and procedure.role not in _INITIALISERS:
                readers.setdefault(field, set()).add(procedure.member)

    def serves(reader: str, filler: str, field: str) -> bool:
        """A helper that only the filler calls may look other keys up."""
        helper = procedures[reader]
        is_private = not helper.is_exposed and callers.get(reader) == {filler}
        return reader == filler or (is_private and field in helper.looks_up)

    return {
        field: filler
        for field, (filler, *others) in fillers.items()
        if not others and all(serves(each, filler, field) for each in readers.get(field, ()))
    }


def _field_read_by(instruction: ir.Instruction) -> str:
    match instruction:
        case ir.Load() | ir.Address() | ir.Static(is_read=True):
            return instruction.field
    return ""


def mutable_statics(units: Mapping[str, Unit], linker: Linker) -> set[str]:
    """Those that outsiders can assign, or that anything changes after its type is initialised."""
    mutable = {key for key, field in linker.fields.items() if field.is_open}
    read = {field for unit in units.values() for field in unit.facts.statics_read}
    mutable.update(filter(linker.may_change, read))
    running = _reached_after_initialisation(units)
    changed: set[str] = set()
    for unit in running:
        mutable.update(unit.facts.statics_written)
        changed |= unit.facts.fields_written_through
    kept = (pair for unit in units.values() for pair in unit.facts.statics_kept)
    mutable.update(
        static for static, holder in kept if holder in changed and holder in linker.fields
    )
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
            each not in caches for unit in inputs for each in unit.facts.fields_read & mutable
        )

    return {field for field, member in caches.items() if is_false(field, units[member])}


def _unstable_units(units: Mapping[str, Unit], mutable_statics: set[str]) -> set[Unit]:
    """Those whose result may differ between two calls in one process."""

    def is_source(unit: Unit) -> bool:
        # A hash code differs between processes only.
        varies = (
            not _UNSTABLE.isdisjoint(unit.facts.effects) and "HashCode" not in unit.procedure.key
        )
        return varies or not mutable_statics.isdisjoint(unit.facts.statics_read)

    unstable = list(filter(is_source, units.values()))
    seen = set(unstable)
    for unit in unstable:
        for caller in unit.callers:
            edges = (each for each in caller.facts.calls if each.callee == unit.procedure.key)
            if caller not in seen and any(ir.INSTABILITY not in each.muted for each in edges):
                seen.add(caller)
                unstable.append(caller)
    return seen
