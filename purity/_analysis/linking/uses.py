"""Indexes the scanned code by the fields that it uses and the members that it calls."""

from collections.abc import Container, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure


class Value(Struct, frozen=True, gc=False):
    """A variable, with its procedure's key."""

    procedure: str
    variable: ir.Variable


class Index(NamedTuple):
    stores: dict[str, list[Value]]
    """The values that are stored, by field. The next two are by field too."""
    reads: dict[str, list[Value]]
    addresses: dict[str, list[Value]]
    calls: dict[str, list[tuple[Procedure, ir.Call]]]
    """The calls, by the callee that each names before dispatch."""
    closures: dict[str, list[Value]]
    """The variables that are given a closure, by its lambda's key."""


class Uses:
    def __init__(self, procedures: Mapping[str, Procedure], fields: Container[str]) -> None:
        self.procedures = procedures
        self._fields = fields
        self._mentions: dict[str, dict[ir.Variable, list[ir.Instruction]]] = {}

    def mentioning(self, procedure: Procedure, variable: ir.Variable) -> Sequence[ir.Instruction]:
        mentions = self._mentions.get(procedure.key)
        if mentions is None:
            mentions = self._mentions[procedure.key] = {}
            for instruction in procedure.instructions:
                for mentioned in {*ir.variables_of(instruction)} - {ir.NOTHING}:
                    mentions.setdefault(mentioned, []).append(instruction)
        return mentions.get(variable, ())

    def definitions(self, value: Value) -> list[ir.Instruction]:
        """What gives a scanned variable its objects, directly or by way of copies."""
        procedure, found = self.procedures[value.procedure], []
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

    @cached_property
    def index(self) -> Index:
        index, fields = Index({}, {}, {}, {}, {}), self._fields
        for key, procedure in self.procedures.items():
            for use in procedure.instructions:
                if type(use) is ir.Call:
                    index.calls.setdefault(use.callee, []).append((procedure, use))
                elif type(use) is ir.Store:
                    if use.field in fields:
                        index.stores.setdefault(use.field, []).append(Value(key, use.source))
                elif type(use) is ir.Load or (type(use) is ir.Static and use.is_read):
                    if use.target != ir.NOTHING and use.field in fields:
                        index.reads.setdefault(use.field, []).append(Value(key, use.target))
                elif type(use) is ir.Address:
                    index.addresses.setdefault(use.field, []).append(Value(key, use.target))
                elif type(use) is ir.Closure:
                    index.closures.setdefault(use.procedure, []).append(Value(key, use.target))
        return index
