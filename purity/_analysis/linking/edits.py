"""Compares two versions of a program's procedures. Where a procedure stands is no difference."""

from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Any, Final, NamedTuple, get_args

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure

_PLACE: Final = ("span", "file", "borrowed", "mentions", "tests", "sets", "sets_for_caller")
"""The fields that only explanations read."""
_BODY: Final = ("instructions", "variable_count", "prepared_by", "looks_up")
_OPERANDS: Final[Mapping[type[ir.Instruction], Callable[[Any], object]]] = {
    kind: attrgetter("__class__.__name__", *(n for n in kind.__struct_fields__ if n not in _PLACE))
    for kind in get_args(ir.Instruction)
}

heading_of: Final[Callable[[Procedure], object]] = attrgetter(
    *(name for name in Procedure.__struct_fields__ if name not in (*_PLACE, *_BODY))
)
"""What a caller, or a stub, can tell about a procedure without its summary."""


def body_of(procedure: Procedure) -> object:
    code = [_OPERANDS[type(step)](step) for step in procedure.instructions]
    return code, procedure.variable_count, procedure.prepared_by, procedure.looks_up


class Edits(NamedTuple):
    """The keys of the procedures that differ."""

    replaced: set[str]
    """In any way, if only in where they stand."""
    bodies: set[str]
    """In what they do. This has those that are new or gone."""
    headings: set[str]
    """Those of both versions that callers can tell apart."""

    @classmethod
    def between(cls, old: Mapping[str, Procedure], new: Mapping[str, Procedure]) -> "Edits":
        replaced = {key for key, now in new.items() if old.get(key) is not now}
        edits = cls(replaced | (old.keys() - new.keys()), set(), set())
        for key in edits.replaced:
            before, after = old.get(key), new.get(key)
            if before and after and heading_of(before) != heading_of(after):
                edits.headings.add(key)
            elif before and after and (before == after or body_of(before) == body_of(after)):
                continue
            edits.bodies.add(key)
        return edits
