"""Finds every lambda and method that scanned code stores in a delegate field.

It searches backwards from each store, through copies, returns and the parameters of members that
outsiders cannot call. Wherever the trail goes cold, the field is open.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple, TypeAlias

from purity._ir import instructions as ir
from purity._ir.program import FieldOutline, Procedure

_Holder: TypeAlias = str | tuple[str, ir.Variable]
"""A field, or a variable of a procedure."""


class _OpenError(Exception):
    """The delegate may come from anywhere."""


class _Index(NamedTuple):
    stores: dict[str, list[tuple[str, ir.Variable]]]
    addressed: set[str]
    calls: dict[str, list[tuple[Procedure, ir.Call]]]


class DelegateFields:
    def __init__(
        self, procedures: Mapping[str, Procedure], fields: Mapping[str, FieldOutline]
    ) -> None:
        self._procedures = procedures
        self._fields = fields
        self._held: dict[str, tuple[str, ...] | None] = {}

    def held_by(self, field: str) -> tuple[str, ...] | None:
        """The procedures that a field's delegates run, or `None` if they are not all known."""
        if field not in self._held:
            try:
                self._held[field] = self._search(field)
            except _OpenError:
                self._held[field] = None
        return self._held[field]

    def _search(self, field: str) -> tuple[str, ...]:
        found: dict[str, None] = {}
        holders: list[_Holder] = [field]
        seen = set(holders)
        for holder in holders:
            sources = (
                self._stored_in(holder)
                if isinstance(holder, str)
                else self._defining(*holder, found)
            )
            for source in sources:
                if source not in seen:
                    seen.add(source)
                    holders.append(source)
        return tuple(found)

    def _stored_in(self, field: str) -> list[tuple[str, ir.Variable]]:
        outline = self._fields.get(field)
        if outline is None or outline.is_open or outline.is_event or field in self._index.addressed:
            raise _OpenError
        return self._index.stores.get(field, [])

    def _defining(
        self, key: str, variable: ir.Variable, found: dict[str, None]
    ) -> Iterator[_Holder]:
        if variable == ir.NOTHING:
            return
        procedure = self._procedures[key]
        if variable < len(procedure.formals):
            yield from self._passed_to(procedure, variable)
        for instruction in procedure.instructions:
            if getattr(instruction, "target", None) != variable:
                continue
            match instruction:
                case ir.Closure():
                    found[instruction.procedure] = None
                case ir.Copy():
                    yield from ((key, source) for source in instruction.sources)
                case ir.Load() | ir.Static():
                    yield instruction.field
                case ir.Call():
                    yield from self._returned_by(key, instruction)
                case ir.New() | ir.Witness():
                    pass
                case _:
                    raise _OpenError

    def _passed_to(self, procedure: Procedure, parameter: int) -> Iterator[_Holder]:
        if procedure.is_exposed:
            raise _OpenError
        for caller, call in self._index.calls.get(procedure.key, ()):
            if procedure.is_test or not caller.is_test:
                yield caller.key, call.arguments[parameter]

    def _returned_by(self, caller: str, call: ir.Call) -> Iterator[_Holder]:
        callee = self._procedures.get(call.callee)
        if callee is None and ".#ctor(System.Func{" in call.callee:
            # A `Lazy<T>` stands for the factory that it keeps.
            yield caller, call.arguments[1]
        elif callee is None or call.dispatch is not ir.Dispatch.DIRECT:
            raise _OpenError
        else:
            returns = (each for each in callee.instructions if isinstance(each, ir.Return))
            yield from ((callee.key, each.source) for each in returns)

    @cached_property
    def _index(self) -> _Index:
        index = _Index({}, set(), {})
        for procedure in self._procedures.values():
            for each in procedure.instructions:
                if isinstance(each, ir.Call):
                    index.calls.setdefault(each.callee, []).append((procedure, each))
                elif isinstance(each, ir.Store) and each.field in self._fields:
                    index.stores.setdefault(each.field, []).append((procedure.key, each.source))
                elif isinstance(each, ir.Address):
                    index.addressed.add(each.field)
        return index
