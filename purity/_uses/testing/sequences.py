"""Sequences of calls. Each step's result is a variable."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from typing import Final, TypeAlias

from msgspec import Struct

from purity._uses.testing.operations import Operation, Parameter, Type

DEFAULT: Final = "default($T)"
TO_ARRAY: Final = "$0.[System.Linq]ToArray()"
"""The texts of two formulas."""


class Variable(Struct, frozen=True):
    index: int
    """The index of the step that made it."""


class Constant(Struct, frozen=True):
    type: Type
    text: str
    """As the invariant culture prints it; a string or a character is escaped as in C#."""


class Null(Struct, frozen=True):
    """Also stands for an `out` argument that is discarded."""


class Collection(Struct, frozen=True):
    """A new array or list. An array of two dimensions is square."""

    type: Type
    items: tuple[Input, ...]


class Function(Struct, frozen=True):
    """A lambda. Its one item is its body, and with none it does nothing."""

    type: Type
    items: tuple[Input, ...] = ()


class Argument(Struct, frozen=True):
    """A parameter of the lambda that it is in."""

    index: int


class Formula(Struct, frozen=True):
    """An expression that runs only the framework's code, as in `data/runner/Execution`."""

    type: Type | None
    text: str
    """C#, with `$0` for an item, `$*` for all of them, `$=` for all as a dictionary's entries,
    `$T` for its type and `$E` for that type's argument. An extension method has its namespace
    before it, as in `$0.[System.Linq]Count()`."""
    items: tuple[Input, ...] = ()


class Stub(Struct, frozen=True):
    """A new object of a generated class that implements an interface."""

    type: Type
    name: str
    """Of the class."""
    properties: tuple[str, ...]
    """Those that say what its members return. Each gets one of the items."""
    items: tuple[Input, ...]


class Call(Struct, frozen=True):
    """A call of an observer, within an assertion."""

    operation: Operation
    items: tuple[Input, ...]
    """The receiver comes first."""


Compound: TypeAlias = Collection | Function | Formula | Stub | Call
Input: TypeAlias = Variable | Constant | Null | Argument | Compound


class Step(Struct, frozen=True, cache_hash=True):
    operation: Operation | None
    """`None` for a step that only puts its one input in a variable."""
    inputs: tuple[Input, ...]
    """The receiver, if there is one, comes first."""

    @property
    def type(self) -> str | None:
        """The type of its variable."""
        return self.operation.result if self.operation else type_of(self.inputs[0])

    @property
    def uses(self) -> list[int]:
        return [part.index for part in parts_of(self.inputs) if isinstance(part, Variable)]

    @property
    def arguments(self) -> list[tuple[Parameter, Input]]:
        if self.operation is None:
            return []
        given = self.inputs[bool(self.operation.receiver) :]
        return list(zip(self.operation.parameters, given, strict=True))


Steps: TypeAlias = tuple[Step, ...]


def type_of(given: Input) -> str | None:
    """`None` if it has none by itself: it is null or a lambda, or it names something else."""
    match given:
        case Constant(type_) | Collection(type_) | Stub(type_) | Formula(Type() as type_):
            return type_.name
        case Call(operation):
            return operation.result
    return None


def parts_of(inputs: Iterable[Input]) -> Iterator[Input]:
    """The inputs, and all the expressions in them."""
    for given in inputs:
        yield given
        if isinstance(given, Compound):
            yield from parts_of(given.items)


def calls_any(steps: Steps, members: Container[str]) -> bool:
    return any(step.operation and step.operation.id in members for step in steps)
