"""What an earlier solution of nearly the same program can still say.

A component is taken over if its code is unchanged, the search enters it where it did before, and
each summary that it needs comes out the same. Evaluating it could then give nothing else, so a
solution with a memory equals one without.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Final, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from purity._analysis.ir.program import Procedure, Role
from purity._analysis.linking.linker import base_key
from purity._analysis.solver.budget import Grain
from purity._analysis.solver.encoding import Decoder, Encoder, FactsRecord, SummaryRecord, Tables
from purity._analysis.solver.frame import Environment
from purity._analysis.solver.units import Component, Unit
from purity._analysis.solver.widening import Precision
from purity._base.vocabulary import Blocker


class UnitRecord(Struct, frozen=True, array_like=True, gc=False):
    key: str
    summary: SummaryRecord
    facts: FactsRecord
    precision: Precision
    changes: int
    failure: Blocker | None
    grain: Grain
    callees: list[int]


class ComponentRecord(Struct, frozen=True, array_like=True, gc=False):
    """A stored component. Its numbers are indexes into the memo's units."""

    entry: int
    members: list[int]
    needs: list[int]


class Memo(Struct, frozen=True, array_like=True, gc=False):
    """A solution as it stood before any cache was refuted."""

    caches: frozenset[str]
    held: dict[str, tuple[str, ...] | None]
    token_stubs: tuple[str, ...]
    unseen_code: tuple[str, ...]
    switches: dict[str, bool]
    stubs: list[Procedure]
    tables: Tables
    units: list[UnitRecord]
    components: list[ComponentRecord]


class Edits(NamedTuple):
    """The keys of the procedures that differ from the memo's in more than their lines."""

    bodies: Collection[str]
    headings: Collection[str]
    """The keys of those that differ in more than their bodies, as in their parameters."""

    @classmethod
    def between(cls, old: Iterable[Procedure], new: Iterable[Procedure]) -> "Edits":
        before, after = _by_key(old), _by_key(new)
        bodies, headings = set[str](), set[str]()
        for key in before.keys() | after.keys():
            versions = before.get(key, []), after.get(key, [])
            if versions[0] == versions[1]:
                continue
            old_ones, new_ones = ([*map(_without_lines, each)] for each in versions)
            if old_ones != new_ones:
                bodies.add(key)
            if [*map(_heading, old_ones)] != [*map(_heading, new_ones)]:
                headings.add(key)
        return cls(bodies, headings)


def _by_key(procedures: Iterable[Procedure]) -> dict[str, list[Procedure]]:
    found: dict[str, list[Procedure]] = {}
    for each in procedures:
        found.setdefault(each.key, []).append(each)
    return found


def _without_lines(procedure: Procedure) -> Procedure:
    code = (
        replace(each, span=0) if hasattr(each, "span") else each for each in procedure.instructions
    )
    return replace(
        procedure,
        instructions=tuple(code),
        file=None,
        span=0,
        borrowed=(),
        tests=(),
        sets=(),
        sets_for_caller=(),
        mentions=(),
    )


def _heading(procedure: Procedure) -> Procedure:
    return replace(procedure, instructions=(), variable_count=0, prepared_by=(), looks_up=())


class Memory:
    def __init__(self, memo: Memo, edits: Edits, environment: Environment) -> None:
        self.units: Final = memo.units
        self._edits = edits
        self._decoder = Decoder(memo.tables, environment.universe)
        self._components = {memo.units[each.entry].key: each for each in memo.components}
        self._summaries = {each.key: each.summary for each in memo.units}
        self._unchanged: set[Unit] = set()
        environment.linker.admit(memo.stubs)

    def component_entered_at(self, key: str) -> ComponentRecord | None:
        """`None` too if any member's code has changed."""
        component = self._components.get(key)
        if component is None:
            return None
        keys = (self.units[each].key for each in component.members)
        return None if any(base_key(key) in self._edits.bodies for key in keys) else component

    def is_as_before(self, unit: Unit) -> bool:
        if unit in self._unchanged:
            return True
        key = unit.procedure.key
        assert unit.summary is not None
        before = self._decoder.summary(self._summaries[key])
        if base_key(key) in self._edits.headings or not unit.summary.is_twin_of(before):
            return False
        self._unchanged.add(unit)
        return True

    def restore(self, record: UnitRecord, procedure: Procedure) -> Unit:
        summary, facts = self._decoder.summary(record.summary), self._decoder.facts(record.facts)
        unit = Unit(
            procedure, 0, 0, summary, facts, record.precision, record.changes, record.failure
        )
        unit.grain = record.grain
        self._unchanged.add(unit)
        return unit


def still_applies(memo: Memo, edits: Edits, environment: Environment) -> bool:
    """Whether all that an evaluation asks of the whole program, its types apart, is as it was."""
    linker = environment.linker
    # A stub is made from its targets' headings. Those of lambdas show in `held`.
    for record in memo.units if edits.headings else ():
        procedure = linker.scanned.get(record.key) if record.key in edits.headings else None
        if procedure and procedure.role is not Role.LAMBDA:
            return False
    if (memo.token_stubs, memo.unseen_code) != (linker.token_stubs, linker.unseen_code):
        return False
    if any(linker.configuration.calls(member) != is_on for member, is_on in memo.switches.items()):
        return False
    for field in memo.held:
        linker.held_by(field)
    return memo.caches == environment.caches and memo.held.items() <= linker.held.items()


def memo_of(components: Sequence[Component], environment: Environment) -> Memo:
    units = [each for component in components for each in component.members]
    numbers = {unit: number for number, unit in enumerate(units)}
    callees: Mapping[Unit, list[int]] = {unit: [] for unit in units}
    for unit, number in numbers.items():
        for caller in unit.callers:
            callees[caller].append(number)
    encoder = Encoder()
    records = [_record_of(each, encoder, callees[each]) for each in units]
    number_of = numbers.__getitem__
    return Memo(
        frozenset(environment.caches),
        {**environment.linker.held},
        environment.linker.token_stubs,
        environment.linker.unseen_code,
        dict(sorted(environment.linker.configuration.answers.items())),
        [each.procedure for each in units if _is_stub(each.procedure)],
        encoder.tables(),
        records,
        [
            ComponentRecord(numbers[entry], [*map(number_of, members)], [*map(number_of, needs)])
            for entry, members, needs in components
        ],
    )


def _record_of(unit: Unit, encoder: Encoder, callees: list[int]) -> UnitRecord:
    assert unit.summary is not None
    summary, facts = encoder.summary(unit.summary), encoder.facts(unit.facts)
    return UnitRecord(
        unit.procedure.key,
        summary,
        facts,
        unit.precision,
        unit.changes,
        unit.failure,
        unit.grain,
        callees,
    )


def _is_stub(procedure: Procedure) -> bool:
    return procedure.role is Role.STUB and not procedure.defers
