"""Which would-be caches are state instead: a question about the whole program."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Final

from purity._analysis.effects.census import Census
from purity._analysis.effects.exposure import Exposure
from purity._analysis.effects.statics import MutableStatics
from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Role
from purity._analysis.linking.flow import Fate, InField
from purity._analysis.linking.linker import base_key
from purity._analysis.solver.facts import UNNAMED, Facts
from purity._analysis.solver.units import Unit
from purity._base.vocabulary import Effect

_UNSTABLE: Final = frozenset((Effect.NONDETERMINISTIC, Effect.READS_CULTURE, Effect.READS_STATIC))


class Caches:
    """A cache is false if its value depends on when it is filled, or if its store is shared."""

    def __init__(self, fillers: Mapping[str, str], census: Census, exposure: Exposure) -> None:
        self._census, self._exposure = census, exposure
        self._fields = exposure.types.fields
        self._trusted = {
            field: member for field, member in fillers.items() if census.is_solved(member)
        }
        self._sharers = census.ledger.index(_fields_shared_by)
        self._followed: set[str] = set()
        self._open: set[str] = set()
        """The inputs that outsiders, unseen code or a write with no known path can change."""

    def refute(self, statics: MutableStatics) -> bool:
        """Adds to the census those that prove false, and says whether there were any."""
        has_refuted = False
        while refuted := self._varying(statics) or self._with_open_inputs(statics):
            self._census.refuted.update(refuted)
            self._exposure.wholes.distrust(refuted)
            self._trusted = {f: member for f, member in self._trusted.items() if f not in refuted}
            has_refuted = True
        return has_refuted

    def _varying(self, statics: MutableStatics) -> set[str]:
        def is_unstable(unit: Unit) -> bool:
            varies = not (unit.procedure.is_hash or _UNSTABLE.isdisjoint(unit.facts.effects))
            return varies or not statics.changing.isdisjoint(unit.facts.statics_read)

        def reads_state(unit: Unit) -> bool:
            return any(self._is_state(field, statics.changing) for field in unit.facts.fields_read)

        unstable = _Search(self._census, is_unstable, _unmuted_callees)
        stateful = _Search(self._census, reads_state, self._readers_of_old(statics.exposed))
        return {
            field
            for field, member in self._trusted.items()
            if (self._fields[field].is_readonly and self._sharers[field])
            or stateful.succeeds_from(member)
            or unstable.succeeds_from(member)
        }

    def _readers_of_old(self, exposed: set[str]) -> Callable[[Facts], Iterable[str]]:
        """The callees that are handed old objects, or that fetch one from these statics."""
        fetching = _Search(
            self._census,
            lambda unit: not exposed.isdisjoint(unit.facts.statics_read),
            _unmuted_callees,
        )

        def callees(facts: Facts) -> Iterator[str]:
            yield from facts.sharing_calls
            yield from filter(fetching.succeeds_from, _unmuted_callees(facts)) if exposed else ()

        return callees

    def _is_state(self, field: str, statics: Collection[str]) -> bool:
        outline = self._fields.get(field)
        if outline is None or field in self._trusted:
            return False
        return (
            outline.is_open
            or field in statics
            or field in self._open
            or self._census.is_changed(field)
            or self._exposure.doubts.may_touch(field)
            or (outline.is_collection and any(self._sharers[field]))
        )

    def _with_open_inputs(self, statics: MutableStatics) -> set[str]:
        """Following the inputs is dear, so it waits until no cheaper reason is left."""
        computing = _Search(self._census, lambda _: False, self._readers_of_old(statics.exposed))
        for member in self._trusted.values():
            computing.succeeds_from(member)
        units = map(self._census.ledger.__getitem__, computing.failed)
        read = {field for unit in units for field in unit.facts.fields_read}
        inputs = sorted((read & self._fields.keys()) - self._trusted.keys())
        changed = self._changed_off_path(inputs)
        if unasked := [field for field in inputs if field not in self._followed]:
            changed |= self._exposure.changed_unseen(unasked)
        self._followed.update(unasked)
        self._open |= changed
        return self._varying(statics) if changed else set()

    def _changed_off_path(self, fields: Iterable[str]) -> set[str]:
        """A write names no field behind a static or a path cut short, so the flow is asked."""
        vague = {*map(base_key, self._census.changers(UNNAMED))}
        flow, starts = self._exposure.wholes, [InField(field) for field in fields]
        flow.follow(starts if vague else ())
        reaching = flow.leading_to(
            place for place in flow.fates[Fate.CHANGED] if place.procedure in vague
        )
        return {start.field for start in starts if start in reaching}


class _Search:
    """Looks for a unit with some property, along calls of some kind."""

    def __init__(
        self, census: Census, has: Callable[[Unit], bool], callees: Callable[[Facts], Iterable[str]]
    ) -> None:
        self._units, self._has, self._callees = census.ledger, has, callees
        self._succeeded: set[str] = set()
        self.failed: set[str] = set()

    def succeeds_from(self, start: str) -> bool:
        if start in self.failed:
            return False
        called_by: dict[str, str | None] = {start: None}
        pending = [start]
        for key in pending:
            if key in self._succeeded or self._has(unit := self._units[key]):
                on_path: str | None = key
                while on_path:
                    self._succeeded.add(on_path)
                    on_path = called_by[on_path]
                return True
            for callee in self._callees(unit.facts):
                if callee not in called_by and callee not in self.failed:
                    called_by[callee] = key
                    pending.append(callee)
        self.failed.update(pending)
        return False


def _unmuted_callees(facts: Facts) -> Iterable[str]:
    return (edge.callee for edge in facts.calls if ir.INSTABILITY not in edge.muted)


def _fields_shared_by(unit: Unit) -> Iterator[tuple[str, bool]]:
    """The fields that a constructor gives an old object, and whether outsiders may supply that."""
    if unit.procedure.role is Role.CONSTRUCTOR:
        yield from ((field, unit.procedure.is_exposed) for field in unit.facts.fields_shared)
