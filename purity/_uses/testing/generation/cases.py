"""A test, before it is written in any framework's style."""

from collections.abc import Container
from enum import Enum
from typing import NamedTuple, TypeAlias

from msgspec import Struct

from purity._uses.testing.operations import Operation
from purity._uses.testing.sequences import (
    Call,
    Collection,
    Constant,
    Formula,
    Input,
    Null,
    Steps,
    calls_any,
    parts_of,
)


class Raises(Struct, frozen=True):
    """Expects that enumerating a lazy result throws."""

    type: str


Expected: TypeAlias = Constant | Collection | Null | Formula | Raises


class Source(Enum):
    """The weakest means that shows the asserted member to be pure."""

    NONE = "no purity"
    """An exception, or the result of an impure call, needs none."""
    LOCAL = "method-local check"
    STATIC = "static analysis"
    DECLARED = "declarations"
    FOREST = "forest"


class Grounds(NamedTuple):
    source: Source
    confidence: float = 1.0


class Assertion(Struct, frozen=True):
    variable: int
    """The one that `actual` starts from."""
    actual: Input
    expected: Expected
    grounds: Grounds
    is_unchanged: bool = False
    """Whether it held before the call under test too. Such assertions come last."""

    @property
    def observers(self) -> tuple[Operation, ...]:
        """The members that it calls, innermost first."""
        calls = [part.operation for part in parts_of([self.actual]) if isinstance(part, Call)]
        return tuple(reversed(calls))


class Case(Struct, frozen=True, cache_hash=True):
    """Its last step is the call under test."""

    steps: Steps
    assertions: tuple[Assertion, ...] = ()
    throws: str | None = None
    """The type of exception that the last step throws."""
    culture: str | None = None
    """The name of the culture that it must run in, if it must. The invariant one's is empty."""
    pure: frozenset[int] = frozenset()
    """The indices of the steps that change nothing, and so may be moved past one another."""
    complaint: str = ""
    """The first line of the exception's message, escaped as in C#."""

    @property
    def operation(self) -> Operation:
        operation = self.steps[-1].operation
        assert operation is not None
        return operation

    def calls_any(self, members: Container[str]) -> bool:
        observers = (observer for each in self.assertions for observer in each.observers)
        return calls_any(self.steps, members) or any(each.id in members for each in observers)
