"""Finds where the scanned code uses a field, a member or a type. The ledger notes each question."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Any, Final

from msgspec import Struct

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure
from purity._analysis.linking.ledger import Ledger

FILLS: Final = "$fills"
"""The name under which the instructions that fill a would-be cache are found."""
LOOSE: Final = "$loose"
"""That of the calls which give the library a comparer that may take two keys for one."""
_SUBJECTS: Final[Mapping[type[ir.Instruction], Callable[[Any], str]]] = {
    ir.Address: attrgetter("field"),
    ir.Call: attrgetter("callee"),
    ir.Closure: attrgetter("procedure"),
    ir.Load: attrgetter("field"),
    ir.New: attrgetter("type"),
    ir.Static: attrgetter("field"),
    ir.Store: attrgetter("field"),
    ir.TypeToken: attrgetter("type.name"),
}


class Value(Struct, frozen=True, gc=False):
    """A variable, with its procedure's key."""

    procedure: str
    variable: ir.Variable


class Uses:
    def __init__(self, ledger: Ledger[Procedure]) -> None:
        self.ledger: Final = ledger
        self.naming: Final = ledger.index(_subjects_in)
        """The instructions that name a field, a callee before dispatch, a type or a lambda."""
        self.members: Final = ledger.index(_owner_of)
        """The keys of each type's procedures."""
        self._mentions: dict[str, dict[ir.Variable, list[ir.Instruction]]] = {}

    def has(self, key: str) -> bool:
        return key in self.ledger.items

    def heading(self, key: str) -> Procedure:
        """A procedure, for a reader who looks at none of its instructions."""
        return self.ledger.items[key]

    def stores(self, field: str) -> list[Value]:
        """The values that are stored in it."""
        return [Value(key, use.source) for key, use in self.naming[field] if type(use) is ir.Store]

    def reads(self, field: str) -> list[Value]:
        return [
            Value(key, use.target)
            for key, use in self.naming[field]
            if type(use) is ir.Load or (type(use) is ir.Static and use.is_read)
            if use.target != ir.NOTHING
        ]

    def addresses(self, field: str) -> list[Value]:
        return self._targets(field, ir.Address)

    def closures(self, lambda_: str) -> list[Value]:
        return self._targets(lambda_, ir.Closure)

    def objects(self, type_: str) -> list[Value]:
        return self._targets(type_, ir.New)

    def tokens(self, type_: str) -> list[Value]:
        return self._targets(type_, ir.TypeToken)

    def _targets(
        self, name: str, kind: type[ir.Address | ir.Closure | ir.New | ir.TypeToken]
    ) -> list[Value]:
        return [Value(key, use.target) for key, use in self.naming[name] if isinstance(use, kind)]

    def calls(self, callee: str) -> list[tuple[Procedure, ir.Call]]:
        """Each with its caller's `heading`."""
        procedures = self.ledger.items
        return [(procedures[key], use) for key, use in self.naming[callee] if type(use) is ir.Call]

    def callees(self, is_wanted: Callable[[str], object]) -> list[str]:
        """The keys of the members that are called, and that pass a test."""
        return self.naming.select(lambda name: "|M:" in name and is_wanted(name))

    def mentioning(self, procedure: Procedure, variable: ir.Variable) -> Sequence[ir.Instruction]:
        mentions = self._mentions.get(procedure.key)
        if mentions is None:
            code = self.ledger[procedure.key] if self.has(procedure.key) else procedure
            mentions = self._mentions[procedure.key] = {}
            for instruction in code.instructions:
                for mentioned in ir.variables_of(instruction):
                    if mentioned not in mentions:
                        mentions[mentioned] = [instruction]
                    elif mentions[mentioned][-1] is not instruction:
                        mentions[mentioned].append(instruction)
            mentions.pop(ir.NOTHING, None)
        return mentions.get(variable, ())

    def definitions(self, value: Value) -> list[ir.Instruction]:
        """What gives a scanned variable its objects, directly or by way of copies."""
        procedure, found = self.heading(value.procedure), []
        variables, seen = [value.variable], {value.variable}
        for variable in variables:
            for instruction in self.mentioning(procedure, variable):
                if getattr(instruction, "target", None) != variable:
                    continue
                if type(instruction) is ir.Copy:
                    variables += [source for source in instruction.sources if source not in seen]
                    seen.update(instruction.sources)
                else:
                    found.append(instruction)
        return found


def _subjects_in(procedure: Procedure) -> Iterator[tuple[str, tuple[str, ir.Instruction]]]:
    key = procedure.key
    for step in procedure.instructions:
        if subject_of := _SUBJECTS.get(type(step)):
            yield subject_of(step), (key, step)
            if (type(step) is ir.Call or type(step) is ir.Store) and step.cache:
                yield FILLS, (key, step)
            if type(step) is ir.Call and step.is_loose:
                yield LOOSE, (key, step)


def _owner_of(procedure: Procedure) -> tuple[tuple[str, str]]:
    return ((procedure.owner, procedure.key),)
