"""Finds every lambda and method that scanned code stores in a delegate field or a static table.

It searches backwards from each store, through copies, returns and the parameters of members that
outsiders cannot call. A table is also followed forwards, to all that is ever put into it. Wherever
the trail goes cold, the field is open.
"""

from collections.abc import Iterator
from typing import TypeAlias

from msgspec import Struct

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import FieldOutline, Procedure, is_key
from purity._analysis.linking.program import Program
from purity._analysis.linking.unseen_uses import Doubts
from purity._analysis.linking.uses import Value
from purity._base.graphs import reachable


class _Table(Struct, frozen=True):
    """A variable that holds a table, and whose uses are wanted."""

    procedure: str
    variable: ir.Variable


_Lead: TypeAlias = str | Value | _Table | ir.Closure
"""Somewhere that a delegate may come from. A string is a field's key."""


class _OpenError(Exception):
    """The delegate may come from anywhere."""


class DelegateFields:
    def __init__(self, program: Program) -> None:
        self._program, self._uses, self._fields = program, program.uses, program.fields
        self._doubts = Doubts(program.uses.ledger)

    def held_by(self, field: str) -> tuple[str, ...] | None:
        """The procedures that a field's delegates run, or `None` if they are not all known."""
        try:
            return self._search(field)
        except _OpenError:
            return None

    def _outline(self, field: str) -> FieldOutline | None:
        outline = self._fields.get(field)
        return outline if outline and outline.holds_delegate else None

    def _search(self, field: str) -> tuple[str, ...]:
        leads: list[_Lead] = reachable([field], self._follow)
        return tuple(sorted({lead.procedure for lead in leads if isinstance(lead, ir.Closure)}))

    def _follow(self, lead: _Lead) -> Iterator[_Lead]:
        match lead:
            case str():
                outline = self._outline(lead)
                if (
                    not outline
                    or outline.is_open
                    or outline.is_event
                    or self._uses.addresses(lead)
                    or self._doubts.may_touch(lead)
                ):
                    raise _OpenError
                yield from self._uses.stores(lead)
                if outline.is_table:
                    reads = self._uses.reads(lead)
                    yield from (_Table(read.procedure, read.variable) for read in reads)
            case Value() if lead.variable != ir.NOTHING:
                yield from self._sources(self._uses.heading(lead.procedure), lead.variable)
            case _Table():
                yield from self._deposits(self._uses.heading(lead.procedure), lead.variable)

    def _sources(self, procedure: Procedure, variable: ir.Variable) -> Iterator[_Lead]:
        key = procedure.key
        if variable < len(procedure.formals):
            yield from self._passed_to(procedure, variable)
        for step in self._uses.mentioning(procedure, variable):
            if getattr(step, "target", None) != variable:
                continue
            match step:
                case ir.Closure():
                    yield step
                case ir.Copy():
                    yield from (Value(key, source) for source in step.sources)
                case ir.Load() | ir.Static():
                    yield step.field
                case ir.Call():
                    yield from self._returned_by(key, step)
                case ir.New():
                    yield _Table(key, variable)
                case ir.TypeToken():
                    pass
                case _:
                    raise _OpenError

    def _passed_to(self, procedure: Procedure, parameter: int) -> Iterator[_Lead]:
        if procedure.is_exposed or self._doubts.may_call(procedure):
            raise _OpenError
        for caller, call in self._uses.calls(procedure.key):
            if procedure.is_test or not caller.is_test:
                yield Value(caller.key, call.arguments[parameter])

    def _returned_by(self, caller: str, call: ir.Call) -> Iterator[_Lead]:
        callee = self._program.procedure(call.callee) if self._uses.has(call.callee) else None
        if callee and call.dispatch is ir.Dispatch.DIRECT:
            returns = (step for step in callee.instructions if isinstance(step, ir.Return))
            yield from (Value(callee.key, step.source) for step in returns)
        elif callee is None and ".#ctor" in call.callee:
            yield from (Value(caller, argument) for argument in call.arguments)
        else:
            raise _OpenError

    def _deposits(self, procedure: Procedure, table: ir.Variable) -> Iterator[_Lead]:
        """What is put into a collection, or into a `Lazy<T>`, here or wherever it is passed."""
        key = procedure.key
        for step in self._uses.mentioning(procedure, table):
            match step:
                case ir.Copy() if table in step.sources:
                    yield _Table(key, step.target)
                case ir.Store() if step.base == table and not self._outline(step.field):
                    yield Value(key, step.source)
                case ir.Store() if step.source == table:
                    yield step.field
                case ir.Call() if table in step.arguments:
                    yield from self._deposits_by(key, step, table)
                case ir.Return() if step.source == table:
                    if procedure.is_exposed:
                        raise _OpenError
                    calls = self._uses.calls(key)
                    yield from (_Table(caller.key, call.target) for caller, call in calls)
                case ir.Invoke(arguments=handed) | ir.Opaque(operands=handed) if table in handed:
                    raise _OpenError
                case ir.Opaque() if step.receiver == table:
                    raise _OpenError

    def _deposits_by(self, caller: str, call: ir.Call, table: ir.Variable) -> Iterator[_Lead]:
        position = call.arguments.index(table)
        if self._uses.has(call.callee):
            if call.dispatch is not ir.Dispatch.DIRECT:
                raise _OpenError
            yield _Table(call.callee, position)
        elif is_key(call.callee):
            model = self._program.procedure(call.callee).instructions
            if any(isinstance(step, ir.Return) and step.source == position for step in model):
                yield _Table(caller, call.target)
            if any(isinstance(step, ir.Store) and step.base == position for step in model):
                yield from (Value(caller, given) for given in call.arguments if given != table)
