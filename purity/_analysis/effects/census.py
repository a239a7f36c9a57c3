"""What all the solved units do between them. The ledger notes each question."""

from collections.abc import Iterator, Mapping
from typing import Final

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Role
from purity._analysis.linking.ledger import Ledger
from purity._analysis.linking.linker import base_key
from purity._analysis.solver.facts import Facts
from purity._analysis.solver.units import Unit

ALWAYS: Final = ""
"""The condition of the facts that rest on no cache."""
_NEVER_ENTERED: Final = (Role.TYPE_INITIALIZER, Role.LIBRARY, Role.STUB)


class Census:
    def __init__(self, units: Mapping[str, Unit]) -> None:
        self.ledger: Final = Ledger(units)
        self.refuted: Final[set[str]] = set()
        """The would-be caches that have so far proved to be none."""
        self.callers: Final = self.ledger.index(_callees_of)
        """By a `base_key`, the units that call any version of the procedure."""
        self._changers = self.ledger.index(_fields_changed_by)
        self._entries = self.ledger.index(_as_entry)
        self._running: dict[str, bool] = {}

    def holds(self, condition: str) -> bool:
        return condition == ALWAYS or condition in self.refuted

    def is_solved(self, key: str) -> bool:
        return bool(self._entries[key])

    def is_changed(self, field: str) -> bool:
        """Whether some unit assigns it in an old object, or changes what it leads to."""
        return any(self.holds(condition) for _, condition in self._changers[field])

    def changers(self, field: str) -> set[str]:
        return {key for key, condition in self._changers[field] if self.holds(condition)}

    def runs_after_initialisation(self, key: str) -> bool:
        """Whether anything but a type's initialiser may call it."""
        known, reached, seen = self._running, [key], {key}
        for callee in reached:
            if known.get(callee) or (callee not in known and self._is_entry(callee)):
                known[key] = True
                return True
            callers = () if callee in known else self.callers[base_key(callee)]
            reached += [caller for caller in callers if caller not in seen]
            seen.update(callers)
        known.update(dict.fromkeys(reached, False))
        return False

    def _is_entry(self, key: str) -> bool:
        for role, is_exposed in self._entries[key]:
            if role not in _NEVER_ENTERED:
                own, is_open = base_key(key), is_exposed and role is not Role.LAMBDA
                return is_open or all(base_key(caller) == own for caller in self.callers[own])
        return False


def conditional_facts(unit: Unit) -> Iterator[tuple[str, Facts]]:
    """Its facts, each with the cache that must be false for them to hold."""
    yield ALWAYS, unit.facts
    yield from unit.facts.fills.items()


def stored_by(unit: Unit) -> Iterator[str]:
    """The fields that its instructions assign or take the address of, in whatever object."""
    instructions = unit.procedure.instructions
    return (step.field for step in instructions if isinstance(step, ir.Store | ir.Address))


def _as_entry(unit: Unit) -> tuple[tuple[str, tuple[Role, bool]]]:
    procedure = unit.procedure
    return ((procedure.key, (procedure.role, procedure.is_exposed)),)


def _callees_of(unit: Unit) -> list[tuple[str, str]]:
    key = unit.procedure.key
    return [(base_key(edge.callee), key) for edge in unit.facts.calls]


def _fields_changed_by(unit: Unit) -> Iterator[tuple[str, tuple[str, str]]]:
    key = unit.procedure.key
    for condition, facts in conditional_facts(unit):
        for field in facts.fields_written_through:
            yield field, (key, condition)
        for field in filter(None, facts.fields_assigned):
            yield field, (key, condition)
    for field in stored_by(unit) if unit.is_unfinished else ():
        yield field, (key, ALWAYS)
