"""All that an evaluation asks about the whole program.

Each question is noted, so that after an edit only those who would get another answer are evaluated
again.
"""

from collections.abc import Sequence
from typing import TypeAlias

from purity._analysis.ir.instructions import TypeRef
from purity._analysis.ir.program import Procedure
from purity._analysis.linking.hierarchy import Request
from purity._analysis.linking.linker import Linker

Topic: TypeAlias = str | Request
"""The key of a type or a field, or a dispatched call."""


def answer_to(topic: Topic, linker: Linker) -> object:
    """As plain data, all that `Lookups` could say of it."""
    if isinstance(topic, Request):
        target = linker.dispatch(topic)
        return target and target.key
    field = linker.fields.get(topic)
    if field is None:
        return linker.hierarchy.standing_of(topic)
    held = linker.held_by(topic) if field.holds_delegate else None
    return field.type, field.is_event, None if held is None else [one.key for one in held]


class Lookups:
    __slots__ = ("_hierarchy", "_is_test", "_linker", "_topics")

    def __init__(self, linker: Linker, asker: Procedure, topics: set[Topic]) -> None:
        self._linker, self._hierarchy = linker, linker.hierarchy
        self._is_test = asker.is_test
        self._topics = topics

    def dispatch(self, callee: str, receiver: TypeRef, is_exact: bool) -> Procedure | None:
        self._topics.add(request := Request(callee, receiver, is_exact, self._is_test))
        return self._linker.dispatch(request)

    def held_by(self, field: str) -> Sequence[Procedure] | None:
        self._topics.add(field)
        return self._linker.held_by(field)

    def is_event(self, field: str) -> bool:
        self._topics.add(field)
        return self._linker.fields[field].is_event

    def type_of(self, field: str) -> str:
        outline = self._linker.fields.get(field)
        self._topics.add(field)
        return outline.type if outline else ""

    def is_scanned(self, type_: str) -> bool:
        self._topics.add(type_)
        return self._hierarchy.is_scanned(type_)

    def is_sealed(self, type_: str) -> bool:
        self._topics.add(type_)
        return self._hierarchy.is_sealed(type_)

    def may_be_overridden(self, type_: str) -> bool:
        self._topics.add(type_)
        return self._hierarchy.may_be_overridden(type_)

    def is_below(self, type_: str, ancestor: str) -> bool:
        self._topics.add(type_)
        return self._hierarchy.is_below(type_, ancestor)

    def may_derive(self, type_: str, ancestor: str) -> bool:
        self._topics.update((type_, ancestor))
        return self._hierarchy.may_derive(type_, ancestor)
