"""Reads the tests that the runner has written, as cases."""

from __future__ import annotations

from collections.abc import Sequence

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from purity._uses.testing.generation.cases import Assertion, Case, Raises
from purity._uses.testing.generation.knowledge import Knowledge
from purity._uses.testing.generation.stubs import StubClass
from purity._uses.testing.ids import ScannedIds
from purity._uses.testing.operations import Operation, Type
from purity._uses.testing.runner import Runner
from purity._uses.testing.sequences import (
    Argument,
    Call,
    Collection,
    Constant,
    Formula,
    Function,
    Input,
    Null,
    Step,
    Stub,
    Variable,
)


class _Input(Struct):
    """As the runner's `Input`. A type is given by its handle, and a callee by its key."""

    kind: str
    type: str = ""
    text: str = ""
    index: int = 0
    items: tuple[_Input, ...] = ()
    callee: str = ""


class _Sequence(Struct):
    steps: list[_Input]
    culture: str


class _Observation(Struct):
    variable: int
    actual: _Input
    expected: _Input | None = None
    throws: str = ""
    is_unchanged: bool = False


class _Test(Struct):
    sequence: _Sequence
    assertions: list[_Observation]
    needs_culture: bool
    throws: str = ""
    complaint: str = ""


class _Glossary(Struct):
    operations: dict[str, Operation]
    types: list[Type]
    stubs: list[StubClass]


class Reader:
    def __init__(
        self, runner: Runner, tests: Sequence[Raw], ids: ScannedIds, knowledge: Knowledge
    ) -> None:
        """The runner must have been briefed, and have described nothing yet."""
        glossary = runner.demand("describe", tests, _Glossary)
        self._knowledge = knowledge
        self._by_handle = {type_.handle: type_ for type_ in glossary.types}
        self._operations = {
            key: replace(operation, id=ids.matching(operation.id))
            for key, operation in glossary.operations.items()
        }
        self.types = {type_.name: type_ for type_ in glossary.types}
        self.stubs = {stub.interface: stub for stub in glossary.stubs}
        self.cases = [self._case(msgspec.json.decode(test, type=_Test)) for test in tests]

    def _case(self, test: _Test) -> Case:
        steps = tuple(map(self._step, test.sequence.steps))
        tested, is_pure = steps[-1].operation, self._knowledge.is_pure
        assert tested is not None
        return Case(
            steps,
            tuple(self._assertion(observation, tested) for observation in test.assertions),
            throws=self._by_handle[test.throws].name if test.throws else None,
            complaint=test.complaint,
            culture=test.sequence.culture if test.needs_culture else None,
            pure=frozenset(
                index
                for index, step in enumerate(steps)
                if step.operation is None or is_pure(step.operation)
            ),
        )

    def _step(self, given: _Input) -> Step:
        match self._input(given):
            case Call(operation, items):
                return Step(operation, items)
            case value:
                return Step(None, (value,))

    def _assertion(self, observation: _Observation, tested: Operation) -> Assertion:
        expected = (
            self._input(observation.expected)
            if observation.expected
            else Raises(self._by_handle[observation.throws].name)
        )
        assert isinstance(expected, Constant | Collection | Null | Formula | Raises)
        grounds = self._knowledge.grounds([tested])
        said = Assertion(observation.variable, self._input(observation.actual), expected, grounds)
        grounds = self._knowledge.grounds(said.observers or [tested])
        return replace(said, grounds=grounds, is_unchanged=observation.is_unchanged)

    def _operation(self, call: _Input) -> Operation:
        """Less the members that this call's object initialiser leaves alone."""
        operation = self._operations[call.callee]
        pairs = zip(operation.parameters, call.items[bool(operation.receiver) :], strict=True)
        given = tuple(parameter for parameter, item in pairs if item.kind != "omitted")
        return replace(operation, parameters=given)

    def _input(self, given: _Input) -> Input:
        items = tuple(self._input(item) for item in given.items if item.kind != "omitted")
        type_ = self._by_handle.get(given.type)
        match given.kind, type_:
            case "variable", _:
                return Variable(given.index)
            case "parameter", _:
                return Argument(given.index)
            case "call", _:
                return Call(self._operation(given), items)
            case "formula", _ if given.text == "typeof($0)":
                return Formula(type_, f"typeof({self._by_handle[given.items[0].type].name})")
            case "formula", _:
                return Formula(type_, given.text, items)
            case "constant", Type():
                return Constant(type_, given.text)
            case "collection", Type():
                return Collection(type_, items)
            case "function", Type():
                return Function(type_, items)
            case "stub", Type():
                stub = self.stubs[type_.name]
                return Stub(type_, stub.name, (*stub.properties.values(),), items)
        return Null()
