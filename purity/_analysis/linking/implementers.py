"""Joins a pack's word on a member that has no signature with the scanned code that implements it.

No virtual table has a slot for such a member, so types and members are matched by simple name.
"""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.builder import Builder
from purity._analysis.ir.program import Procedure, TypeOutline, name_of


class Implementers:
    def __init__(self, outlines: Iterable[TypeOutline], scanned: Mapping[str, Procedure]) -> None:
        self._scanned = scanned
        self._by_name: dict[tuple[str, str], list[str]] = {}
        for outline in (outline for outline in outlines if not outline.is_test):
            for key in outline.unslotted:
                for ancestor in outline.partial_ancestors:
                    self._by_name.setdefault((ancestor, _last_name(key)), []).append(key)

    def joined(self, sketch: Procedure) -> Procedure:
        owner, _, member = name_of(sketch.key).rpartition(".")
        keys = self._by_name.get((owner.rpartition(".")[2].partition("`")[0], member), ())
        if not (keys and sketch.formals and sketch.formals[0].is_receiver):
            return sketch
        builder, count = Builder(sketch.variable_count), len(sketch.formals)
        for callee in filter(None, map(self._scanned.get, keys)):
            if (omitted := len(callee.formals) - count) >= 0:
                arguments = (*range(count), *[ir.NOTHING] * omitted)
                builder.emit(ir.Call(result := builder.variable(), callee.key, arguments, 0))
                builder.give_back(result)
        instructions = (*sketch.instructions, *builder.instructions)
        return replace(sketch, variable_count=builder.variable_count, instructions=instructions)


def _last_name(key: str) -> str:
    """An explicit implementation's name follows that of its interface."""
    return name_of(key).rpartition(".")[2].rpartition("#")[2]
