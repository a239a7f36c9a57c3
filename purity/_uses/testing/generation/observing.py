"""Runs a chosen trial again with the observers, and records what they return as assertions."""

from collections import Counter
from collections.abc import Iterator
from typing import Final

from purity._uses.testing.exploring import Trial
from purity._uses.testing.generation.cases import Assertion, Case, Expected, Grounds, Source
from purity._uses.testing.generation.knowledge import Knowledge
from purity._uses.testing.operations import Catalogue, Form, Operation, Shape
from purity._uses.testing.sequences import (
    Collection,
    Constant,
    Null,
    Step,
    Steps,
    Value,
    Variable,
    run,
)
from purity._uses.testing.session import Session

_MOST_ASSERTIONS: Final = 10
_FEW_OBSERVERS: Final = 2
"""An object with fewer is also observed through the objects that it returns."""
_LONGEST_TEXT: Final = 120


class Observing:
    def __init__(
        self, session: Session, catalogue: Catalogue, knowledge: Knowledge, blocked: dict[str, str]
    ) -> None:
        """`blocked` has what members tried that confinement refused, and gains the observers'."""
        self._blocked = blocked
        self._session, self._catalogue, self._knowledge = session, catalogue, knowledge
        self._uses: Counter[tuple[Operation, ...]] = Counter()

    def case_of(self, trial: Trial) -> Case | None:
        """`None` if there is nothing to assert."""
        steps, outcome = trial
        if outcome.thrown:
            return Case(steps, throws=outcome.thrown.type)
        last = len(steps) - 1
        direct, observed = [], []
        for variable in (last, *trial.changed(self._session.plan)):
            value = outcome.values[variable]
            if expected := self._expected(steps[variable].type, value):
                grounds = self._knowledge.grounds(trial.operation)
                direct.append(Assertion(variable, (), expected, grounds))
            else:
                observed += self._observe(steps, variable, value)
        kept = self._fewest(observed, _MOST_ASSERTIONS - len(direct))
        return Case(steps, (*direct, *kept)) if direct or kept else None

    def _fewest(self, assertions: list[Assertion], room: int) -> list[Assertion]:
        """Observers take turns. The method-local ones go first, so that the report is fair."""
        ranked = sorted(
            assertions,
            key=lambda each: (each.grounds.source is not Source.LOCAL, self._uses[each.observers]),
        )[: max(room, 0)]
        self._uses.update(each.observers for each in ranked)
        return [each for each in assertions if each in ranked]

    def _observe(
        self, steps: Steps, variable: int, value: Value, *, may_descend: bool = True
    ) -> list[Assertion]:
        name = steps[variable].type
        if name is None or value.exact is None or value.text is not None:
            return []
        queries = list(filter(self._is_query, self._catalogue.members(name, value.exact)))
        probes = [Step(each, (Variable(variable),)) for each in queries]
        outcome = run(self._session.runner, steps, probes) if probes else None
        if probes and self._session.runner.attempt and self._blames(steps, probes):
            return self._observe(steps, variable, value, may_descend=may_descend)
        if outcome is None or outcome.thrown:
            return []
        found: list[Assertion] = []
        returned = []
        for query, probe, result in zip(queries, probes, outcome.probes, strict=True):
            expected = result and self._expected(query.result, result)
            if isinstance(expected, Collection) and any(
                expected == each.expected for each in found
            ):
                continue
            if expected and not isinstance(expected, Null):
                grounds = self._knowledge.grounds(query)
                found.append(Assertion(variable, (query,), expected, grounds))
            elif result and query.result != name:
                returned.append((probe, result))
        if may_descend and len(found) < _FEW_OBSERVERS:
            for probe, result in returned:
                found += self._observe_through(steps, probe, result)
        return found

    def _blames(self, steps: Steps, probes: list[Step]) -> bool:
        """Finds out which of them try input or output, and says whether any does."""
        runner, known = self._session.runner, len(self._blocked)
        for probe in probes:
            if probe.operation and run(runner, steps, [probe]) is None and runner.attempt:
                self._blocked[probe.operation.id] = runner.attempt
        return len(self._blocked) > known

    def _observe_through(self, steps: Steps, probe: Step, result: Value) -> Iterator[Assertion]:
        assert probe.operation is not None
        first = self._knowledge.grounds(probe.operation)
        for inner in self._observe((*steps, probe), len(steps), result, may_descend=False):
            source = max(first.source, inner.grounds.source, key=list(Source).index)
            grounds = Grounds(source, first.confidence * inner.grounds.confidence)
            observers = (probe.operation, *inner.observers)
            yield Assertion(probe.uses[0], observers, inner.expected, grounds)

    def _is_query(self, operation: Operation) -> bool:
        return (
            operation.form in (Form.METHOD, Form.GETTER)
            and operation.result is not None
            and not (operation.parameters or operation.type_arguments)
            and operation.id not in self._blocked
            and self._knowledge.may_observe(operation)
        )

    def _expected(self, name: str | None, value: Value) -> Expected | None:
        if name is None:
            return None
        if value.exact is None:
            return Null()
        types = self._catalogue.types
        type_ = types[types[name].parts[0]] if types[name].shape is Shape.NULLABLE else types[name]
        if type_.is_literal and value.text is not None and len(value.text) <= _LONGEST_TEXT:
            return Constant(type_, value.text)
        if type_.shape is Shape.COLLECTION and value.items is not None:
            element, whole = (types[each] for each in type_.parts)
            if element.is_literal and sum(map(len, value.items)) <= _LONGEST_TEXT:
                return Collection(whole, tuple(Constant(element, each) for each in value.items))
        return None
