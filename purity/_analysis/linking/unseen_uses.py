"""Guesses, by name, which scanned members the code that cannot be seen may use.

Whole-program conclusions, such as that only one member reads a field, must not be drawn of those.
"""

from collections.abc import Iterator
from typing import Final

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure, owner_of, simple_name_of
from purity._analysis.linking.ledger import Ledger

_SETS_FIELD: Final = "|M:System.Reflection.FieldInfo.SetValue"
_ASSIGNED, _CALLED, _UNREAD = "assigned", "called", "unread"


class Doubts:
    def __init__(self, ledger: Ledger[Procedure]) -> None:
        self._uses = ledger.index(_unseen_uses)

    def _is(self, use: str, name: str) -> bool:
        return use in self._uses[name]

    def may_touch(self, field: str) -> bool:
        return self._is(_ASSIGNED, _field_name(field)) or bool(self._uses[owner_of(field)])

    def may_reach(self, field: str) -> bool:
        """Whether a body that was not read names it, and so may change the object in it."""
        return self._is(_UNREAD, _field_name(field))

    def may_call(self, procedure: Procedure) -> bool:
        name = simple_name_of(procedure.key)
        is_named = self._is(_CALLED, name) or self._is(_ASSIGNED, name.removeprefix("set_"))
        return is_named or self._is(_UNREAD, procedure.owner)


def _unseen_uses(procedure: Procedure) -> Iterator[tuple[str, str]]:
    """Simple names, and the keys of types, each with what may be done to it unseen."""
    for step in procedure.instructions:
        if type(step) is ir.Call:
            if step.callee.startswith(_SETS_FIELD):
                yield procedure.owner, _ASSIGNED
        elif type(step) is not ir.Opaque:
            continue
        elif step.cause.bars_prediction:
            yield procedure.owner, _UNREAD
            yield from ((name, use) for name in step.names for use in (_ASSIGNED, _CALLED, _UNREAD))
            if step.names:
                yield "#ctor", _CALLED
        elif step.use is ir.Use.ASSIGNMENT:
            yield step.subject.rpartition(".")[2], _ASSIGNED
        elif step.delegates or step.operands:
            yield step.subject.rpartition(".")[2], _CALLED


def _field_name(key: str) -> str:
    """A field's simple name or, for a backing field, its property's."""
    return simple_name_of(key).removesuffix(">k__BackingField").removeprefix("<")
