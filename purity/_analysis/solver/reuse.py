"""What an earlier solution of nearly the same program can still say.

A component is taken over if its code is unchanged, its questions about the program have the same
answers, the search enters it where it did before, and each summary that it needs comes out the
same. Evaluating it could then give nothing else, so a solution with a memory equals one without.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Final, NamedTuple

from msgspec import msgpack
from msgspec.structs import replace

from purity._analysis.ir.program import Procedure
from purity._analysis.linking.edits import body_of, heading_of
from purity._analysis.linking.linker import Linker, versions_of
from purity._analysis.solver.encoding import Decoder, Encoder, Memo
from purity._analysis.solver.frame import Environment
from purity._analysis.solver.lookups import Topic, answer_to
from purity._analysis.solver.units import Component, Unit
from purity._base.cache.keys import Digest, digest_of


class Solved(NamedTuple):
    environment: Environment
    units: dict[str, Unit]
    components: list[Component]
    """Callees come first. The order is the same with a memory as without."""
    evaluated: int
    """How many of the units were not taken over."""

    def memo(self, skipped: int = 0) -> Memo:
        """Leaves out the first components, if whoever reads it has those already."""
        linker, encoder = self.environment.linker, Encoder()
        units = (self.units[key] for one in self.components[skipped:] for key in one.members)
        records = [encoder.unit(unit, *_digests(unit.procedure)) for unit in units]
        components = [*map(encoder.component, self.components[skipped:])]
        answers = [_digest(answer_to(topic, linker)) for topic in encoder.topics]
        overview = linker.overview
        caches, keeps = {**overview.caches}, overview.has_kept_comparers
        fields = {key: field.holds_delegate for key, field in linker.fields.items()}
        return Memo(encoder.tables(), records, components, answers, caches, keeps, fields)


class Memory:
    def __init__(
        self,
        units: Mapping[str, Unit],
        components: Iterable[Component],
        stale: Collection[str] = (),
        topics: Collection[Topic] = (),
    ) -> None:
        """`stale` names the edited units, and `topics` those that now have another answer.

        `units` lacks the units whose headings have changed, so their callers are evaluated again.
        """
        self.units: Final = units
        stale, topics = {*stale}, {*topics}
        self.components: Final = {
            component.entry: component
            for component in components
            if stale.isdisjoint(component.members)
            if not topics or topics.isdisjoint(component.topics)
        }
        self._is_as_before: dict[str, bool] = {}

    @classmethod
    def after(
        cls, earlier: Solved, environment: Environment, replaced: Iterable[str] | None
    ) -> "Memory | None":
        """`replaced` names the only procedures that differ, if the linker concludes as it did."""
        old, linker = earlier.environment.linker, environment.linker
        keeps = old.overview.has_kept_comparers == linker.overview.has_kept_comparers
        if environment.universe is not earlier.environment.universe or not keeps:
            return None
        units, stale, topics = {**earlier.units}, set[str](), list[Topic]()
        if replaced is None:
            asked = {topic for component in earlier.components for topic in component.topics}
            topics = [topic for topic in asked if answer_to(topic, old) != answer_to(topic, linker)]
            stale = _fillers_among(units, old.overview.caches, linker)
            suspects = [*units]
        else:
            suspects = [key for base in replaced for key in versions_of(base) if key in units]
        for key in suspects:
            before, now = units[key].procedure, linker.find(key)
            if now is None or heading_of(now) != heading_of(before):
                del units[key]
                stale.add(key)
            elif now is not before:
                units[key] = replace(units[key], procedure=now)
                if now != before and body_of(now) != body_of(before):
                    stale.add(key)
        return cls(units, earlier.components, stale, topics)

    @classmethod
    def of(
        cls, memo: Memo, environment: Environment, skipped: Mapping[str, Unit]
    ) -> "Memory | None":
        linker = environment.linker
        has_retyped_field = any(
            memo.holds_delegate.get(key, field.holds_delegate) != field.holds_delegate
            for key, field in linker.fields.items()
        )
        if has_retyped_field or memo.has_kept_comparers != linker.overview.has_kept_comparers:
            return None
        answers = zip(memo.tables.topics, memo.answers, strict=True)
        topics = [topic for topic, was in answers if was != _digest(answer_to(topic, linker))]
        decoder, units, stale = Decoder(memo.tables, environment.universe), {**skipped}, set[str]()
        for record in memo.units:
            key = memo.tables.strings[record.key]
            procedure = linker.find(key)
            heading, body = _digests(procedure) if procedure else (None, None)
            if procedure and heading == record.heading:
                units[key] = decoder.unit(record, procedure)
            if (heading, body) != (record.heading, record.body):
                stale.add(key)
        stale |= _fillers_among(units, memo.caches, linker)
        return cls(units, map(decoder.component, memo.components), stale, topics)

    def is_as_before(self, unit: Unit) -> bool:
        key = unit.procedure.key
        if key not in self._is_as_before:
            before = self.units.get(key)
            self._is_as_before[key] = before is not None and unit.summary.is_twin_of(before.summary)
        return self._is_as_before[key]

    def forget(self, keys: Iterable[str]) -> None:
        for key in keys:
            self.components.pop(key, None)


def _fillers_among(
    units: Mapping[str, Unit], earlier_caches: Mapping[str, str], linker: Linker
) -> set[str]:
    """The units that fill a field which is a would-be cache in only one of the two programs."""
    members = {member for _, member in earlier_caches.items() ^ linker.overview.caches.items()}
    return {key for key, unit in units.items() if unit.procedure.member in members}


def _digests(procedure: Procedure) -> Sequence[Digest]:
    return _digest(heading_of(procedure)), _digest(body_of(procedure))


def _digest(value: object) -> Digest:
    return digest_of(msgpack.encode(value, order="deterministic"))
