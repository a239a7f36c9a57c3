"""Sequences of calls, and what comes of running them. Each step's result is a variable."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from typing import Final, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from purity._uses.testing.operations import Operation, Type
from purity._uses.testing.runner import Runner

BLANK_TEXTS: Final = frozenset(("0", "-0", "", "NaN", "Infinity", "-Infinity"))


class Variable(Struct, frozen=True):
    index: int
    """The index of the step that made it."""


class Constant(Struct, frozen=True):
    type: Type
    text: str
    """As the invariant culture prints it; a string or a character is escaped as in C#."""


class Null(Struct, frozen=True):
    """Also stands for an `out` argument."""


class Collection(Struct, frozen=True):
    """A new array or list. An array of two dimensions is square."""

    type: Type
    items: tuple[Input, ...]


class Function(Struct, frozen=True):
    """A lambda that returns one of its parameters, or its one item, or nothing."""

    type: Type
    index: int | None = None
    items: tuple[Input, ...] = ()


Input: TypeAlias = Variable | Constant | Null | Collection | Function


class Step(Struct, frozen=True, cache_hash=True):
    operation: Operation | None
    """`None` for a step that only puts a collection in a variable."""
    inputs: tuple[Input, ...]
    """The receiver, if there is one, comes first."""

    @property
    def type(self) -> str | None:
        """The type of its variable."""
        if self.operation:
            return self.operation.result
        assert isinstance(self.inputs[0], Collection)
        return self.inputs[0].type.name

    @property
    def uses(self) -> list[int]:
        return list(_variables(self.inputs))

    @property
    def blanks(self) -> int:
        """How many of its inputs are null, zero, empty or no number."""
        return sum(
            isinstance(each, Null)
            or (isinstance(each, Collection) and len(each.items) < 2)
            or (isinstance(each, Constant) and each.text in BLANK_TEXTS)
            for each in self.inputs
        )


Steps: TypeAlias = tuple[Step, ...]


class Value(Struct, frozen=True):
    exact: str | None = None
    """The handle of its type, or `None` for null."""
    text: str | None = None
    """The text of a `Constant`, if it is one."""
    items: tuple[str, ...] | None = None
    """The elements of a short array or list of constants."""
    digest: int = 0
    """A hash of its nearest state."""


class Thrown(Struct, frozen=True):
    type: str
    is_public: bool
    is_deliberate: bool
    """False for the likes of `NullReferenceException` and `OutOfMemoryException`."""


class Outcome(Struct, frozen=True, kw_only=True):
    values: tuple[Value, ...]
    """Each variable as it was at the end, up to the step that threw."""
    changed: tuple[int, ...]
    """The variables whose digests the last step changed."""
    thrown: Thrown | None = None
    probes: tuple[Value | None, ...]
    """`None` for one that threw."""


def run(runner: Runner, steps: Steps, probes: Iterable[Step] = ()) -> Outcome | None:
    """Each probe is one more step, run after all the steps. `None` if the process was lost."""
    return runner.ask("run", {"steps": encoded(steps), "probes": encoded(probes)}, Outcome)


def encoded(steps: Iterable[Step]) -> list[object]:
    """As the runner's `Step[]`."""
    return [
        {
            "member": step.operation and step.operation.handle,
            "exact": step.operation and step.operation.exact,
            "inputs": list(map(_encoded, step.inputs)),
        }
        for step in steps
    ]


def calls_any(steps: Steps, members: Container[str]) -> bool:
    return any(step.operation and step.operation.id in members for step in steps)


def shifted(steps: Steps, offset: int) -> Steps:
    """The same steps, to follow `offset` others."""
    return tuple(Step(each.operation, _shifted(each.inputs, offset)) for each in steps)


def _encoded(given: Input) -> dict[str, object]:
    match given:
        case Variable(index):
            return {"kind": "variable", "index": index}
        case Constant(type_, text):
            return {"kind": "constant", "type": type_.handle, "text": text}
        case Collection(type_, items):
            return {"kind": "collection", "type": type_.handle, "items": [*map(_encoded, items)]}
        case Function(type_, index, items):
            results = [*map(_encoded, items)]
            return {"kind": "function", "type": type_.handle, "index": index, "items": results}
        case Null():
            return {"kind": "null"}


def _shifted(inputs: tuple[Input, ...], offset: int) -> tuple[Input, ...]:
    return tuple(
        Variable(each.index + offset)
        if isinstance(each, Variable)
        else replace(each, items=_shifted(each.items, offset))
        if isinstance(each, Collection | Function)
        else each
        for each in inputs
    )


def _variables(inputs: tuple[Input, ...]) -> Iterator[int]:
    for each in inputs:
        if isinstance(each, Variable):
            yield each.index
        elif isinstance(each, Collection | Function):
            yield from _variables(each.items)
