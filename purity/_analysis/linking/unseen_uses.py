"""Guesses, by name, which scanned members the code that cannot be seen may use.

Whole-program conclusions, such as that only one member reads a field, must not be drawn of those.
"""

from collections.abc import Iterable
from typing import Final

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure, owner_of, simple_name_of

_SETS_FIELD: Final = "|M:System.Reflection.FieldInfo.SetValue"


class Doubts:
    def __init__(self, procedures: Iterable[Procedure]) -> None:
        self._assigned: set[str] = set()
        self._called: set[str] = set()
        self._unread_names: set[str] = set()
        self._unread_types: set[str] = set()
        self._reflecting_types: set[str] = set()
        for procedure in procedures:
            for each in procedure.instructions:
                if type(each) is ir.Opaque:
                    self._note(each, procedure)
                elif type(each) is ir.Call and each.callee.startswith(_SETS_FIELD):
                    self._reflecting_types.add(procedure.owner)

    def _note(self, opaque: ir.Opaque, procedure: Procedure) -> None:
        name = opaque.subject.rpartition(".")[2]
        if opaque.cause.bars_prediction:
            self._unread_types.add(procedure.owner)
            self._assigned.update(opaque.names)
            self._unread_names.update(opaque.names)
            self._called.update(opaque.names, ["#ctor"] if opaque.names else [])
        elif opaque.use is ir.Use.ASSIGNMENT:
            self._assigned.add(name)
        elif opaque.delegates or opaque.operands:
            self._called.add(name)

    def may_touch(self, field: str) -> bool:
        name, owner = _field_name(field), owner_of(field)
        return (
            name in self._assigned or owner in self._unread_types or owner in self._reflecting_types
        )

    def may_reach(self, field: str) -> bool:
        """Whether a body that was not read names it, and so may change the object in it."""
        return _field_name(field) in self._unread_names

    def may_call(self, procedure: Procedure) -> bool:
        name = simple_name_of(procedure.key)
        is_named = name in self._called or name.removeprefix("set_") in self._assigned
        return is_named or procedure.owner in self._unread_types


def _field_name(key: str) -> str:
    """A field's simple name or, for a backing field, its property's."""
    return simple_name_of(key).removesuffix(">k__BackingField").removeprefix("<")
